//! The language of edit rules: how places are found, and what is written there.

use serde::{Deserialize, Serialize};

use crate::fill::language::Program;
use crate::text::number::Decimal;
use crate::text::{Class, is_default};

const NO_SUCH_PART: &str = "an edit names a part that it does not have";

/// One kind of edit. A place is a stretch of text that is made of the parts, stands between the two
/// contexts and passes every guard. Places are found from the left, and never overlap.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// What must stand before the place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: Context,
    /// The place's parts, in order.
    pub parts: Vec<Vec<Element>>,
    /// What must stand after the place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Context,
    /// What tells places from look-alikes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only: Vec<Guard>,
    /// What replaces the place.
    pub write: Vec<Piece>,
    /// Whether a place stays as it is if it has the added text already.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
}

/// The text that touches a place on one side.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Context {
    /// This very text, which may be empty.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// What lies at the text's far end.
    #[serde(skip_serializing_if = "is_default")]
    pub edge: Edge,
}

/// A kind of position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    /// Any that is not inside a word.
    #[default]
    Word,
    /// Any at all.
    Anywhere,
    /// The very start or end of a line.
    Line,
    /// The start or end of a line, without its indentation and trailing blanks.
    Content,
}

/// A stretch of a part.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Element {
    /// This very text.
    Text(String),
    /// All the spaces and tabs here, if there are any.
    Spaces,
    /// All the spaces and tabs here, and at least one.
    Gap,
    /// A line end of either kind, or the end of the text.
    Break,
    /// As much text of a kind as lets the rest match.
    Run(Kind),
    /// As little of any text as lets the rest match.
    Any(Reach),
}

/// A kind of text within a line.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The digits 0 to 9.
    Digits,
    /// Digits with a sign, and with points or commas between them.
    Number,
    /// Minutes and seconds, with hours or decimals or both.
    Clock,
    /// One sign of punctuation.
    Sign,
    /// Letters, digits and underscores.
    Word,
    /// Words with any of these characters between them.
    Joined(String),
    /// A name, string or bracket, with the members, calls and subscripts that follow it.
    Expression,
    /// Anything but blanks.
    Solid,
    /// Anything but blanks, quotes, and the punctuation of the sentence around it, as in an address.
    Link,
    /// Anything but these characters, with no blank at either end.
    Except(String),
}

/// How far a wildcard may go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// To the end of the line.
    Line,
    /// To the end of the line, and as far as it can.
    Farthest,
    /// To the next quote like the one before it, unless that has a backslash.
    Quoted,
    /// Over whole brackets and quotes, which may span lines, to the end of the line or of its bracket.
    Balanced,
    /// Over lines and whole brackets, to the end of its own bracket.
    Nested,
    /// Over lines.
    Lines,
    /// Exactly to the end of the lines that are indented more than the place's first.
    Block,
}

/// A test that must hold, or must not.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Guard {
    If(Test),
    Unless(Test),
}

/// A question about a place. Lines are read without their indentation.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// It comes right after this text.
    Follows(String),
    /// This text comes right after it.
    Precedes(String),
    /// It comes right after a blank, an opening bracket or the start of a line.
    StandsFree,
    /// It comes right after a blank or the start of a line.
    StandsApart,
    /// Its line starts with this.
    LineStarts(String),
    /// Its line holds this.
    LineHas(String),
    /// Its line ends with this.
    LineEnds(String),
    /// Its line is indented by so many blanks.
    Indent(usize),
    /// It starts within quotes.
    Quoted,
    /// It starts within a comment.
    Commented,
    /// The innermost bracket that its line leaves open before it is this one.
    Within(char),
    /// So many of this separator stand before it in its line, outside quotes.
    Column(char, usize),
    /// The line above starts with this. Empty text stands for a blank line.
    Above(String),
    /// The line below starts with this. Empty text stands for a blank line.
    Below(String),
    /// The nearest line above that is indented less starts with this.
    Parent(String),
    /// The nearest line above that starts with the same character as this heading is this heading.
    Under(String),
    /// This part starts with this.
    Starts(usize, String),
    /// This part starts with one of these words, or is one of these signs.
    Among(usize, Vec<String>),
    /// This part holds this.
    Has(usize, String),
    /// This part ends with this.
    Ends(usize, String),
    /// This part starts with a character of this class.
    Opens(usize, Class),
    /// This part ends with a character of this class.
    Closes(usize, Class),
    /// This part has this [`shape`](crate::text::shape).
    Shape(usize, String),
    /// This part has so many characters.
    Length(usize, usize),
}

/// One stretch of the new text.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Piece {
    /// This very text.
    Text(String),
    /// The part with this index, as it is.
    Part(usize),
    /// The line end that the place's line has.
    Break,
    /// The indentation of the place's first line.
    Indent,
    /// A number that grows from place to place.
    Counter {
        /// Its value at the first place.
        start: i64,
        /// What each place adds.
        step: i64,
        /// The least number of digits.
        width: u8,
    },
    /// What a fill program makes of some parts, which together are its one column.
    Fill {
        /// The first of the parts.
        from: usize,
        /// The part after the last.
        to: usize,
        /// The program.
        program: Program,
    },
    /// The [clock](Kind::Clock) that some parts make up, moved.
    Later {
        /// The first of the parts.
        from: usize,
        /// The part after the last.
        to: usize,
        /// The seconds to add.
        by: Decimal,
    },
    /// The list that some parts make up, with other text between its items.
    Rejoin {
        /// The first of the parts.
        from: usize,
        /// The part after the last.
        to: usize,
        /// What stands between the items.
        at: String,
        /// What stands there instead.
        with: Vec<Piece>,
    },
    /// The format string that some parts make up, with its arguments in the place of its marks.
    Weave {
        /// The first of the parts.
        from: usize,
        /// The part after the last.
        to: usize,
        /// The same for the arguments, which have commas between them.
        list: (usize, usize),
        /// The mark. `%` stands for itself with any letter after it.
        mark: String,
        /// What is put before and after each argument.
        around: (String, String),
    },
}

impl Guard {
    /// The test, whichever way it must come out.
    pub fn test(&self) -> &Test {
        let (Guard::If(test) | Guard::Unless(test)) = self;
        test
    }
}

impl Test {
    /// The part that it asks about, if it is about one.
    pub(super) fn part(&self) -> Option<usize> {
        match self {
            Test::Starts(part, _)
            | Test::Among(part, _)
            | Test::Has(part, _)
            | Test::Ends(part, _)
            | Test::Opens(part, _)
            | Test::Closes(part, _)
            | Test::Shape(part, _)
            | Test::Length(part, _) => Some(*part),
            _ => None,
        }
    }
}

impl Piece {
    /// Why it cannot be written for a place of so many parts, if it cannot.
    fn fault(&self, parts: usize) -> Option<String> {
        let lacks = |from: usize, to: usize| (from > to || to > parts).then(|| NO_SUCH_PART.to_owned());
        match self {
            Piece::Part(part) => lacks(*part, part.saturating_add(1)),
            Piece::Fill { from, to, program } => lacks(*from, *to).or_else(|| program.fault(1)),
            Piece::Later { from, to, .. } => lacks(*from, *to),
            Piece::Rejoin { from, to, with, .. } => lacks(*from, *to).or_else(|| {
                with.iter().find_map(|piece| match piece {
                    Piece::Text(_) | Piece::Part(_) | Piece::Break | Piece::Indent => piece.fault(parts),
                    _ => Some("only typed and copied text may join a list".to_owned()),
                })
            }),
            Piece::Weave { from, to, list, .. } => lacks(*from, *to).or_else(|| lacks(list.0, list.1)),
            Piece::Text(_) | Piece::Break | Piece::Indent | Piece::Counter { .. } => None,
        }
    }
}

impl Edit {
    pub(super) fn elements(&self) -> impl Iterator<Item = &Element> {
        self.parts.iter().flatten()
    }

    pub(super) fn counts(&self) -> bool {
        self.write.iter().any(|piece| matches!(piece, Piece::Counter { .. }))
    }

    /// Why the edit cannot be run, if it cannot.
    pub(super) fn fault(&self) -> Option<String> {
        const MOST_ELEMENTS: usize = 2_000;
        let parts = self.parts.len();
        if !(1..=MOST_ELEMENTS).contains(&self.elements().count()) {
            return Some(format!("an edit must look for 1 to {MOST_ELEMENTS} elements"));
        }
        if self.only.iter().filter_map(|guard| guard.test().part()).any(|part| part >= parts) {
            return Some(NO_SUCH_PART.to_owned());
        }
        self.write.iter().find_map(|piece| piece.fault(parts))
    }
}
