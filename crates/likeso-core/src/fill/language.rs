//! The language of fill rules. `docs/language.md` describes it for users.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::date::{Adjustment, Part, Reading};
use crate::text::number::{Decimal, Format, Notation, Rounding};
use crate::text::{Case, Escape, Selector, Token, is_default};

/// A list of branches. The first one that applies gives the result; with none, the row stays unfilled.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Program {
    /// The branches, in the order in which they are tried.
    pub branches: Vec<Branch>,
}

/// A branch with a test applies where the test holds, and one without applies where its pieces all work.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Branch {
    /// The test.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Test>,
    /// The pieces of the result, in order.
    pub then: Vec<Piece>,
}

/// One stretch of a result.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// This very text.
    Text(String),
    /// Text made from the row.
    Value(Value),
}

/// Text from a source, passed through steps.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Value {
    /// Where the text comes from.
    pub from: Source,
    /// What is done to it, in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
}

/// Where a value starts.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The cell in this input column, counted from 0.
    Column(usize),
    /// The item that the enclosing `Each` or `Replace` is at.
    Item,
    /// These columns' cells with spaces between them, for a date that is spread over columns.
    Columns(Vec<usize>),
    /// The result of arithmetic on two values, each read as a number with a decimal point.
    Calculation(Box<Value>, Operator, Box<Value>),
}

/// An operation on two numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    /// The first, less the second as a percentage of it.
    PercentOff,
    /// The first, plus the second as a percentage of it.
    PercentOn,
    Least,
    Greatest,
}

/// A function from text to text. It may fail, and then its piece does.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// Takes one part.
    Select(Selector),
    /// Sets the case of letters.
    Case(Case),
    /// Strips accents.
    Unaccent,
    /// Spells `ä` as `ae`, and so on.
    Umlauts,
    /// Undoes escapes.
    Unescape(Escape),
    /// Puts these pieces in the place of every match of the token.
    Replace {
        /// What to replace.
        token: Token,
        /// What stands in its place.
        with: Vec<Piece>,
    },
    /// Makes a list of a token's matches, and joins what is made of each.
    Each(List),
    /// Makes up a width.
    Pad {
        /// The least number of characters.
        width: u16,
        /// The character to add.
        with: char,
        /// Whether it goes after the text, not before.
        #[serde(default, skip_serializing_if = "is_default")]
        after: bool,
    },
    /// Puts the text's characters in the places of the `#`s. It fails unless there are just as many.
    Mask(String),
    /// Adds this prefix unless it is there.
    EnsurePrefix(String),
    /// Adds this suffix unless it is there.
    EnsureSuffix(String),
    /// Counts a token's matches.
    Count(Token),
    /// Reads a number, and writes another.
    Number(NumberStep),
    /// Reads a date or time, and writes it anew.
    Date(DateStep),
    /// Looks the text up, without the spaces at its ends and in lower case.
    Map(BTreeMap<String, String>),
    /// Does something with an argument from another column.
    With(Operation, usize),
}

/// Split, filter, sort, reverse, map and join.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    /// Its matches are the items.
    pub items: Token,
    /// Only items that pass stay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: Option<Box<Test>>,
    /// What is made of each item.
    pub each: Vec<Piece>,
    /// Whether repeats of an item are left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub distinct: bool,
    /// Whether the items are sorted: numbers by value, then other items by their characters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sort: bool,
    /// Whether the last item comes first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reverse: bool,
    /// What stands between the results.
    pub join: String,
}

/// Writes `round(number × times ÷ over + plus)`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs)]
pub struct NumberStep {
    #[serde(skip_serializing_if = "is_default")]
    pub notation: Notation,
    #[serde(skip_serializing_if = "is_default")]
    pub times: Option<Decimal>,
    #[serde(skip_serializing_if = "is_default")]
    pub over: Option<Decimal>,
    #[serde(skip_serializing_if = "is_default")]
    pub plus: Option<Decimal>,
    /// Whether it is written in thousands, millions, billions or trillions, with `K`, `M`, `B` or `T`.
    #[serde(skip_serializing_if = "is_default")]
    pub compact: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub round: Option<Rounding>,
    /// Writes a range instead: the result plus the first number, the text, and the result plus the second.
    #[serde(skip_serializing_if = "is_default")]
    pub range: Option<(Decimal, String, Decimal)>,
    pub format: Format,
}

/// Reads a moment, adjusts it and writes it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct DateStep {
    pub reading: Reading,
    #[serde(default, skip_serializing_if = "is_default")]
    pub adjust: Option<Adjustment>,
    pub layout: Vec<Part>,
}

/// What a step does with its argument, a number n or a text t.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// The first n characters.
    First,
    /// The last n characters.
    Last,
    /// All but the first n characters.
    DropFirst,
    /// All but the last n characters.
    DropLast,
    /// The nth character.
    Character,
    /// The nth word.
    Word,
    /// The nth part between these separators.
    Field(char),
    /// Padded in front to n characters.
    Pad(char),
    /// The text before t.
    Before,
    /// The text after t.
    After,
    /// The text with every t taken out.
    Remove,
    /// The text with every t replaced by the cell in this column.
    ReplaceBy(usize),
    /// How often t occurs.
    Count,
    /// Where t first occurs, counted from 1.
    Find,
}

/// A question about a row. One whose value fails does not hold.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Test {
    /// These columns hold nothing but spaces.
    Blank(Vec<usize>),
    /// The value, without the spaces at its ends, has a match of the token in this place.
    Has(Value, Place, Token),
    /// The value is a number below this one.
    Below(Value, Decimal),
    /// The first value holds the second, which is not empty.
    Includes(Value, Value),
    /// The two values are the same.
    Same(Value, Value),
    /// Both values are numbers, and the first is the smaller.
    Less(Value, Value),
    /// The test does not hold.
    Not(Box<Test>),
}

/// Where in a text a match must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Place {
    Anywhere,
    Start,
    End,
    Whole,
}

impl Value {
    /// The cell in an input column, as it is.
    pub fn column(index: usize) -> Value {
        Value { from: Source::Column(index), steps: Vec::new() }
    }

    /// The current item, as it is.
    pub fn item() -> Value {
        Value { from: Source::Item, steps: Vec::new() }
    }

    /// This value, passed through one more step.
    #[must_use]
    pub fn then(mut self, step: Step) -> Value {
        self.steps.push(step);
        self
    }
}

impl Step {
    /// Puts this very text in the place of every match of the token.
    pub fn replace(token: Token, text: &str) -> Step {
        Step::Replace {
            token,
            with: if text.is_empty() { Vec::new() } else { vec![Piece::Text(text.to_owned())] },
        }
    }
}

impl Program {
    /// The program with one branch and no test.
    pub fn of(pieces: Vec<Piece>) -> Program {
        Program { branches: vec![Branch { when: None, then: pieces }] }
    }
}
