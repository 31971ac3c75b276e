//! Puts a program into English.

use super::language::{Field, Finder, Mark, More, Move, Place, Program, Split, Subject, Test, Trait};
use crate::text::{ordinal, quoted};

impl Program {
    /// A line that says what a record is, and one for each column.
    pub fn english(&self, columns: &[String]) -> String {
        let unit = match &self.split {
            None => "line".to_owned(),
            Some(Split::At(text)) => format!("part of a line (cut at {})", quoted(text)),
            Some(Split::Before(text)) => format!("part of a line (cut before {})", quoted(text)),
            Some(Split::Items(symbol)) => format!("item of a list (between {})", quoted(&symbol.to_string())),
        };
        let all = |tests: &Vec<Test>| {
            tests.iter().map(|test| test.english(columns)).collect::<Vec<_>>().join(" and ")
        };
        let tests = self.starts.iter().map(all).collect::<Vec<_>>().join(", or where ");
        let verb = if self.has_short_records() { "is" } else { "starts at" };
        let mut text =
            format!("a record {verb} each {unit}{}{tests}", if tests.is_empty() { "" } else { " where " });
        for (column, name) in columns.iter().enumerate() {
            let field = self.fields.iter().find(|field| field.column == column);
            let how = field.map_or("empty, as in every example".to_owned(), |field| field.english(columns));
            text += &format!("\n  {name}: {how}");
        }
        text
    }
}

impl Field {
    fn english(&self, columns: &[String]) -> String {
        let ways: Vec<String> = self.finders.iter().map(|finder| finder.english(columns)).collect();
        let place = match self.place {
            Place::First => String::new(),
            Place::Below(lines) => format!("in the record's line {}, ", u64::from(lines) + 1),
            Place::Inside(0) => "in any line of the record, ".to_owned(),
            Place::Inside(passed) => format!("in the record's match {} of this: ", u64::from(passed) + 1),
            Place::Heading => "carried down from a heading, ".to_owned(),
            Place::Above => "in a line above, ".to_owned(),
        };
        let format = self
            .format
            .as_ref()
            .map(|format| format!(", rewritten as {}", format.english(&["it".to_owned()])));
        format!("{place}{}{}", ways.join("; or else "), format.unwrap_or_default())
    }
}

impl Finder {
    fn english(&self, columns: &[String]) -> String {
        let mut steps: Vec<String> =
            self.after.iter().map(|column| format!("after {}", columns[*column])).collect();
        steps.extend(self.start.iter().map(Move::as_start));
        let mut text = match (&self.start[..], &self.end) {
            ([.., Move::To(mark, nth)], Move::Past(same, 1)) if mark == same => {
                steps.pop();
                steps.push(mark.english(*nth));
                steps.join(", ")
            }
            _ if steps.is_empty() => format!("from the start {}", self.end.as_end()),
            _ => format!("{}, {}", steps.join(", "), self.end.as_end()),
        };
        text += match self.more {
            None => "",
            Some(More::Record) => " and on to the next record",
            Some(More::Paragraph) => " and on to the next blank line",
            Some(More::Indented) => " and on through the indented lines",
        };
        if self.unquote {
            text += ", or what its quotes hold";
        }
        if let Some(test) = &self.when {
            text = format!("where {}, {text}", test.english(columns));
        }
        if let Some(kind) = &self.only {
            text += &format!(", if it {}", kind.english(false));
        }
        if !self.except.is_empty() {
            let values: Vec<String> = self.except.iter().map(|value| quoted(value)).collect();
            text += &format!(", unless it is {}", values.join(" or "));
        }
        text
    }
}

impl Move {
    fn as_start(&self) -> String {
        match self {
            Move::To(mark, nth) => format!("from {}", mark.english(*nth)),
            Move::Past(mark, nth) => format!("after {}", mark.english(*nth)),
            Move::Label(text) => format!("after {}", quoted(text)),
            Move::Before(text) => format!("from the word before {}", quoted(text)),
            Move::Column(column) => format!("from character {}", u64::from(*column) + 1),
            Move::Under(mark, left, right) => {
                format!("from the {} at characters {} to {right}", mark.noun(), u64::from(*left) + 1)
            }
            _ => format!("skip {}", self.as_end()),
        }
    }

    fn as_end(&self) -> String {
        match self {
            Move::LineEnd => "to the end of the line".to_owned(),
            Move::To(mark, nth) => format!("up to {}", mark.english(*nth)),
            Move::Past(mark, 1) => format!("to the end of the {}", mark.noun()),
            Move::Past(mark, nth) => format!("to the end of {}", mark.english(*nth)),
            Move::Until(mark) => format!("up to any {}", mark.noun()),
            Move::Before(text) => format!("up to the word before {}", quoted(text)),
            Move::Label(text) => format!("through {}", quoted(text)),
            Move::Column(column) | Move::Under(_, column, _) => format!("to character {column}"),
            Move::WordsBefore(column) => format!("through the words that start by character {column}"),
            Move::Over(symbols) if symbols.is_empty() => "through the letters and digits".to_owned(),
            Move::Over(symbols) => format!("through the letters, digits and any of {}", quoted(symbols)),
            Move::Stop(symbols) if symbols.len() > 4 => "up to a space or punctuation".to_owned(),
            Move::Stop(symbols) => format!("up to a space or {}", quoted(symbols)),
            Move::Closing => "up to the closing bracket or quote".to_owned(),
        }
    }
}

impl Mark {
    fn noun(&self) -> String {
        match self {
            Mark::Text(text) => return quoted(text),
            Mark::Like(skeleton) => return format!("word shaped like {}", quoted(skeleton)),
            Mark::Part(skeleton) if skeleton == "@" => "mail address",
            Mark::Part(skeleton) => return format!("part shaped like {}", quoted(skeleton)),
            Mark::Word => "word",
            Mark::Cell => "cell",
            Mark::Name => "word with a letter",
            Mark::Digits => "run of digits",
            Mark::Number => "number",
            Mark::Letters => "run of letters",
            Mark::Capital => "capitalised part",
            Mark::Key => "key",
        }
        .to_owned()
    }

    fn english(&self, nth: i32) -> String {
        match (self, nth) {
            (Mark::Text(_), 1) => self.noun(),
            _ => format!("the {} {}", ordinal(nth), self.noun()),
        }
    }
}

impl Test {
    fn english(&self, columns: &[String]) -> String {
        let subject = match self.on {
            Subject::Line => "the line".to_owned(),
            Subject::Previous => "the line before".to_owned(),
            Subject::Paragraph => "the paragraph's first line".to_owned(),
            Subject::Word(nth) => Mark::Word.english(nth),
            Subject::Value(column) => columns[column].clone(),
        };
        format!("{subject} {}", self.is.english(self.not))
    }
}

impl Trait {
    fn english(&self, not: bool) -> String {
        let span = |least: &u32, most: &u32| match *most {
            u32::MAX => format!("{least} or more"),
            _ if least == most => least.to_string(),
            _ => format!("{least} to {most}"),
        };
        let (is, has, starts) = (["is", "is not"], ["has", "does not have"], ["starts", "does not start"]);
        let (verb, rest) = match self {
            Trait::Present => (["is not", "is"], "empty".to_owned()),
            Trait::Worded => (has, "a letter or digit".to_owned()),
            Trait::HasDigit => (has, "a digit".to_owned()),
            Trait::Starts(text) => (starts, format!("with {}", quoted(text))),
            Trait::Ends(text) => (["ends", "does not end"], format!("with {}", quoted(text))),
            Trait::Has(text) => (has, quoted(text)),
            Trait::Indent(least, most) => (is, format!("indented by {}", span(least, most))),
            Trait::Words(least, most) => (has, format!("{} words", span(least, most))),
            Trait::Opens(shape) if shape == "9" => (starts, "with a digit".to_owned()),
            Trait::Opens(shape) if shape == "a" => (starts, "with a letter".to_owned()),
            Trait::Opens(shape) => (starts, format!("like {}", quoted(shape))),
            Trait::Like(skeleton) => (is, format!("shaped like {}", quoted(skeleton))),
            Trait::MadeOf(symbols) if symbols == "9" => (is, "all digits".to_owned()),
            Trait::MadeOf(symbols) => (is, format!("made of characters like {}", quoted(symbols))),
            Trait::Inked(column) => (has, format!("text at character {}", u64::from(*column) + 1)),
        };
        format!("{} {rest}", verb[usize::from(not)])
    }
}
