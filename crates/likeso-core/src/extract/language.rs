//! The programs that extract records: tests that pick each record's first line, and for each field
//! the moves of a cursor that find its value.

use serde::{Deserialize, Serialize};

use crate::fill;
use crate::text::is_default;

/// How a text is cut into records, and how each field is found in its record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// Cuts each line into parts, which then count as lines: several records may share a line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub split: Option<Split>,
    /// A line that is not blank starts a record if it passes all the tests in any one of these lists.
    pub starts: Vec<Vec<Test>>,
    /// The fields, in the order in which they are looked for. Other columns stay empty.
    pub fields: Vec<Field>,
}

/// Where a line is cut into parts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// At each copy of this text, which is dropped.
    At(String),
    /// Before each copy of this text.
    Before(String),
    /// At each copy of this symbol outside brackets and quotes, and after a label or a bracket that opens the line.
    Items(char),
}

/// How one column gets its value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// The column, counted from 0.
    pub column: usize,
    /// The line that holds the value.
    pub place: Place,
    /// The ways to find it there. The first that gives a value counts.
    pub finders: Vec<Finder>,
    /// Rewrites what was found, such as a date into another layout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<fill::language::Program>,
}

/// A line, seen from the first line of its record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// The first line itself.
    First,
    /// So many lines below it.
    Below(u32),
    /// The record's line where a finder's start is found, after passing over so many such lines.
    Inside(u32),
    /// The nearest such line above, whose value carries down to all records under it.
    Heading,
    /// The nearest such line since the start of the record before.
    Above,
}

/// One way to find a value in a line. Values never begin or end with spaces.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Finder {
    /// A test that the line must pass.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Test>,
    /// The column at whose value, in the same line, the cursor begins. Otherwise it begins at the left.
    #[serde(skip_serializing_if = "is_default")]
    pub after: Option<usize>,
    /// The moves to the value's start.
    pub start: Vec<Move>,
    /// The move from there to its end.
    pub end: Move,
    /// Whether a value that starts with a double quote is what that quote holds instead.
    #[serde(skip_serializing_if = "is_default")]
    pub unquote: bool,
    /// The following lines that belong to the value too.
    #[serde(skip_serializing_if = "is_default")]
    pub more: Option<More>,
    /// What a value must be like.
    #[serde(skip_serializing_if = "is_default")]
    pub only: Option<Trait>,
    /// Values that stand for no value, such as a dash.
    #[serde(skip_serializing_if = "is_default")]
    pub except: Vec<String>,
}

/// How far a value runs on below its line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum More {
    /// To the next record.
    Record,
    /// To the next blank line or record.
    Paragraph,
    /// While lines are indented further than its own.
    Indented,
}

/// A move of the cursor to the right. Matches count from the cursor, or if negative from the line's end.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    /// To the end of the line.
    #[default]
    LineEnd,
    /// To the start of a match.
    To(Mark, i32),
    /// To the end of a match.
    Past(Mark, i32),
    /// To the start of the next match, or else to the end of the line.
    Until(Mark),
    /// To the start of the word before this text, such as a number before its unit.
    Before(String),
    /// Over this text, which must come next.
    Label(String),
    /// To a character column, counted from 0.
    Column(u32),
    /// To the start of the first match that reaches into these columns.
    Under(Mark, u32, u32),
    /// Past the last word that starts left of this column.
    WordsBefore(u32),
    /// Over letters, digits and these symbols.
    Over(String),
    /// To the next space, or the next of these symbols.
    Stop(String),
    /// To the bracket or quote that closes the one before the cursor.
    Closing,
}

/// Something to look for in a line.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// This text, though not as part of a longer word. A space inside it stands for any or none.
    Text(String),
    /// Characters between spaces.
    Word,
    /// Words with single spaces between them.
    Cell,
    /// A word with a letter in it.
    Name,
    /// Digits.
    Digits,
    /// A number, with its sign and its decimals.
    Number,
    /// Letters.
    Letters,
    /// A capital letter, with the small ones after it.
    Capital,
    /// A word that names a value, up to its `=` or `:`.
    Key,
    /// A word with this skeleton, in which `w` stands for letters and digits.
    Like(String),
    /// The same for a part of a word, between any punctuation that the skeleton lacks. `@` alone stands for
    /// any part that has one.
    Part(String),
}

/// A question about a line.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    /// The text that is asked about.
    pub on: Subject,
    /// What it must be like.
    pub is: Trait,
    /// Whether it must be unlike that instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not: bool,
}

/// The text that a test is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The line.
    Line,
    /// The line before it.
    Previous,
    /// The first line since the last blank one.
    Paragraph,
    /// One of its words: 1 is the first, and -1 the last.
    Word(i32),
    /// The value that it has for a column whose place is [`Place::First`].
    Value(usize),
}

/// What a text may be like.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    /// It has more than spaces.
    Present,
    /// It has a letter or a digit.
    Worded,
    /// It has a digit.
    HasDigit,
    /// It starts with this, after any spaces.
    Starts(String),
    /// It ends with this, before any spaces.
    Ends(String),
    /// It has this [text](Mark::Text).
    Has(String),
    /// It is indented by at least the one number of characters, and at most the other.
    Indent(u32, u32),
    /// It has at least the one number of words, and at most the other.
    Words(u32, u32),
    /// Its shape, without letter case, starts with this.
    Opens(String),
    /// It has this skeleton, in which `w` stands for one or more words.
    Like(String),
    /// Its shape, without letter case, has no other symbols than these.
    MadeOf(String),
    /// This character column, counted from 0, holds no space.
    Inked(u32),
}

impl Program {
    /// Whether each line can be read with no knowledge of the others.
    pub fn is_line_by_line(&self) -> bool {
        let finders = || self.fields.iter().flat_map(|field| &field.finders);
        let mut tests = self.starts.iter().flatten().chain(finders().flat_map(|finder| &finder.when));
        self.has_short_records()
            && tests.all(|test| !matches!(test.on, Subject::Previous | Subject::Paragraph))
    }

    /// Whether a record is complete with its first line.
    pub(super) fn has_short_records(&self) -> bool {
        let is_short = |field: &Field| field.finders.iter().all(|finder| finder.more.is_none());
        self.fields.iter().all(|field| field.place == Place::First && is_short(field))
    }

    /// Why the program cannot run for a table of this width, if it cannot.
    pub(super) fn fault(&self, width: usize) -> Option<String> {
        let finders = || self.fields.iter().flat_map(|field| &field.finders);
        let tests = self.starts.iter().flatten().chain(finders().flat_map(|finder| &finder.when));
        let tested =
            tests.filter_map(|test| if let Subject::Value(column) = test.on { Some(column) } else { None });
        let filled = self.fields.iter().map(|field| field.column);
        let mut columns = filled.chain(finders().filter_map(|finder| finder.after)).chain(tested);
        if let Some(column) = columns.find(|column| *column >= width) {
            return Some(format!("there is no column {column}"));
        }
        if matches!(&self.split, Some(Split::At(text) | Split::Before(text)) if text.is_empty()) {
            return Some("lines are split at an empty text".to_owned());
        }
        self.fields.iter().find_map(|field| field.format.as_ref()?.fault(1))
    }
}
