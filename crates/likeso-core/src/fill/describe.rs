//! Puts a program into English.

use super::language::{
    Branch, DateStep, List, NumberStep, Operation, Operator, Piece, Place, Program, Source, Step, Test, Value,
};
use crate::text::date::{Order, Part, Style};
use crate::text::number::{Decimal, Format, Mark, Sign};
use crate::text::{Case, Class, Escape, Token, ordinal, quoted};

/// A longer map is cut short.
const MOST_ENTRIES: usize = 6;

impl Program {
    /// The program in English, for input columns with these names.
    pub fn english(&self, columns: &[String]) -> String {
        let words = Words { columns };
        // That nothing comes of nothing goes without saying.
        let is_obvious =
            |branch: &&Branch| matches!(branch.when, Some(Test::Blank(_))) && branch.then.is_empty();
        let said = self.branches.iter().skip_while(is_obvious).map(|branch| match &branch.when {
            Some(test) => format!("if {}: {}", words.test(test, true), words.pieces(&branch.then)),
            None => words.pieces(&branch.then),
        });
        let said: Vec<String> = said.collect();
        if said.is_empty() { "nothing".to_owned() } else { said.join("; otherwise ") }
    }
}

struct Words<'a> {
    columns: &'a [String],
}

impl Words<'_> {
    fn column(&self, index: usize) -> String {
        self.columns.get(index).cloned().unwrap_or_else(|| format!("column {}", index + 1))
    }

    fn all(&self, columns: &[usize]) -> String {
        columns.iter().map(|column| self.column(*column)).collect::<Vec<_>>().join(" and ")
    }

    fn pieces(&self, pieces: &[Piece]) -> String {
        let each = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => quoted(text),
            Piece::Value(value) => self.value(value),
        });
        if pieces.is_empty() { "nothing".to_owned() } else { each.collect::<Vec<_>>().join(", ") }
    }

    fn value(&self, value: &Value) -> String {
        let source = match &value.from {
            Source::Column(column) => self.column(*column),
            Source::Item => "it".to_owned(),
            Source::Columns(columns) => self.all(columns),
            Source::Calculation(left, operator, right) => {
                let operator = match operator {
                    Operator::Plus => "plus",
                    Operator::Minus => "minus",
                    Operator::Times => "times",
                    Operator::Over => "divided by",
                    Operator::PercentOff => "less the percentage",
                    Operator::PercentOn => "plus the percentage",
                    Operator::Least => "or, if smaller,",
                    Operator::Greatest => "or, if greater,",
                };
                format!("({} {operator} {})", self.value(left), self.value(right))
            }
        };
        value.steps.iter().fold(source, |text, step| self.step(&text, step))
    }

    fn step(&self, text: &str, step: &Step) -> String {
        match step {
            Step::Select(selector) => selector.english(text),
            Step::Case(case) => format!("{text} {}", case_name(*case)),
            Step::Unescape(Escape::Percent) => format!("{text} with its % escapes decoded"),
            Step::Unescape(Escape::Entity) => format!("{text} with its & entities decoded"),
            Step::Umlauts => format!("{text} with its umlauts spelled out"),
            Step::Unaccent => format!("{text} without accents"),
            Step::Replace { token: Token::Run(Class::NonDigit), with } if with.is_empty() => {
                format!("digits of {text}")
            }
            Step::Replace { token: Token::Run(Class::NonAlnum), with } if with.is_empty() => {
                format!("letters and digits of {text}")
            }
            Step::Replace { token, with } if with.is_empty() => {
                format!("{text} without any {}", token.noun())
            }
            Step::Replace { token, with } => {
                format!("{text} with each {} replaced by {}", token.noun(), self.group(with))
            }
            Step::Each(list) => self.list(text, list),
            Step::Pad { width, with, after } => {
                let side = if *after { "behind" } else { "in front" };
                format!("{text} padded {side} with {} to {width} characters", quoted(&with.to_string()))
            }
            Step::Mask(mask) => format!("{text} laid out as {}", quoted(mask)),
            Step::EnsurePrefix(prefix) => {
                format!("{text} with {} in front where it is missing", quoted(prefix))
            }
            Step::EnsureSuffix(suffix) => {
                format!("{text} with {} behind where it is missing", quoted(suffix))
            }
            Step::Count(Token::Chunk(1)) => format!("length of {text}"),
            Step::Count(token) => format!("count of each {} in {text}", token.noun()),
            Step::Number(step) => number(text, step),
            Step::Date(step) => date(text, step),
            Step::Map(table) => {
                let entries = table
                    .iter()
                    .take(MOST_ENTRIES)
                    .map(|(from, to)| format!("{} to {}", quoted(from), quoted(to)));
                let more =
                    (table.len() > MOST_ENTRIES).then(|| format!("and {} more", table.len() - MOST_ENTRIES));
                format!("{text} mapped ({})", entries.chain(more).collect::<Vec<_>>().join(", "))
            }
            Step::With(operation, column) => self.operation(text, *operation, &self.column(*column)),
        }
    }

    fn group(&self, pieces: &[Piece]) -> String {
        if pieces.len() > 1 { format!("({})", self.pieces(pieces)) } else { self.pieces(pieces) }
    }

    fn list(&self, text: &str, list: &List) -> String {
        let mut said = format!("each {} of {text}", list.items.noun());
        if let Some(test) = &list.keep {
            said += &format!(" where {}", self.test(test, true));
        }
        if list.each != [Piece::Value(Value::item())] {
            said += &format!(" as {}", self.group(&list.each));
        }
        let order: String =
            [(list.distinct, " without repeats"), (list.sort, " in order"), (list.reverse, " in reverse")]
                .map(|(is, words)| if is { words } else { "" })
                .concat();
        let join = if list.join.is_empty() { String::new() } else { format!(" by {}", quoted(&list.join)) };
        format!("{said} joined{order}{join}")
    }

    fn operation(&self, text: &str, operation: Operation, argument: &str) -> String {
        match operation {
            Operation::First => format!("first ({argument}) characters of {text}"),
            Operation::Last => format!("last ({argument}) characters of {text}"),
            Operation::DropFirst => format!("{text} without its first ({argument}) characters"),
            Operation::DropLast => format!("{text} without its last ({argument}) characters"),
            Operation::Character => format!("character number ({argument}) of {text}"),
            Operation::Word => format!("word number ({argument}) of {text}"),
            Operation::Field(separator) => {
                format!("\"{separator}\"-separated part number ({argument}) of {text}")
            }
            Operation::Pad(with) => {
                format!("{text} padded in front with \"{with}\" to ({argument}) characters")
            }
            Operation::Before => format!("{text} before ({argument})"),
            Operation::After => format!("{text} after ({argument})"),
            Operation::Remove => format!("{text} without any ({argument})"),
            Operation::ReplaceBy(other) => {
                format!("{text} with each ({argument}) replaced by ({})", self.column(other))
            }
            Operation::Count => format!("count of each ({argument}) in {text}"),
            Operation::Find => format!("place of ({argument}) in {text}"),
        }
    }

    fn test(&self, test: &Test, holds: bool) -> String {
        let say = |yes, no| if holds { yes } else { no };
        let is = say("is", "is not");
        match test {
            Test::Blank(columns) => format!("{} {is} blank", self.all(columns)),
            Test::Has(value, place, token) => {
                let verb = match place {
                    Place::Anywhere => say("has", "does not have"),
                    Place::Start => say("starts with", "does not start with"),
                    Place::End => say("ends with", "does not end with"),
                    Place::Whole => is,
                };
                let article =
                    if matches!(token, Token::Literal(_) | Token::Keyword(_)) { "" } else { "some " };
                format!("{} {verb} {article}{}", self.value(value), token.noun())
            }
            Test::Below(value, limit) => format!("{} {is} below {limit}", self.value(value)),
            Test::Includes(a, b) => {
                format!("{} {} {}", self.value(a), say("holds", "does not hold"), self.value(b))
            }
            Test::Same(a, b) => format!("{} {is} the same as {}", self.value(a), self.value(b)),
            Test::Less(a, b) => format!("{} {is} less than {}", self.value(a), self.value(b)),
            Test::Not(test) => self.test(test, !holds),
        }
    }
}

fn case_name(case: Case) -> &'static str {
    match case {
        Case::Lower => "in lower case",
        Case::Upper => "in upper case",
        Case::Title => "in title case",
        Case::Headline => "in title case but for minor words",
        Case::Sentence => "in sentence case",
        Case::Capital => "with a capital first",
        Case::Swap => "with its case swapped",
        Case::Camel => "in camelCase",
        Case::Pascal => "in PascalCase",
        Case::Snake => "in snake_case",
        Case::Kebab => "in kebab-case",
        Case::Spaced => "with its words spaced out",
    }
}

fn number(text: &str, step: &NumberStep) -> String {
    let mut sample = String::new();
    let is_whole = step.round.is_some_and(|rounding| rounding.step.fract().is_zero());
    Format { ordinal: false, ..step.format }
        .push(if is_whole { Decimal::new(1234, 0) } else { Decimal::new(12345, 1) }, &mut sample);
    let words = [
        Some(format!("number in {text}")),
        (step.notation.mark == Mark::Comma).then(|| "(with a decimal comma)".to_owned()),
        (step.notation.kilo > 0).then(|| format!("(where K is {})", step.notation.kilo)),
        step.notation.unit.map(|unit| format!("converted to {}", String::from(unit))),
        step.times.map(|times| format!("times {times}")),
        step.over.map(|over| format!("divided by {over}")),
        step.plus.map(|plus| {
            if plus.is_sign_negative() { format!("minus {}", plus.abs()) } else { format!("plus {plus}") }
        }),
        step.compact.then(|| "in K, M, B or T".to_owned()),
        step.round.map(|rounding| format!("rounded {} {}", rounding.direction.english(), rounding.step)),
        step.round
            .filter(|rounding| !rounding.origin.is_zero())
            .map(|rounding| format!("counted from {}", rounding.origin)),
        step.range
            .as_ref()
            .map(|(low, separator, high)| format!("as a range like \"{low}{separator}{high}\"")),
        (step.format.digits > 1).then(|| format!("padded to {} digits", step.format.digits)),
        (step.format.sign == Sign::Brackets).then(|| "in brackets if negative".to_owned()),
        step.format.ordinal.then(|| "as an ordinal".to_owned()),
        (step.format.sign == Sign::Never).then(|| "without its sign".to_owned()),
        (!matches!(sample.trim_start_matches('0'), "1234" | "1234.5"))
            .then(|| format!("written like {}", quoted(&sample))),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn date(text: &str, step: &DateStep) -> String {
    let reading = &step.reading;
    let which = if reading.nth == 1 { String::new() } else { ordinal(reading.nth) + " " };
    let what = match reading.style {
        Style::Date | Style::LooseDate | Style::PackedShortDate => "date",
        Style::Time | Style::LooseTime | Style::PackedSeconds => "time",
        Style::Unix => "Unix time",
        Style::Serial => "spreadsheet date",
        Style::MonthNumber => "month",
        Style::UnixDays => "day",
        Style::Seconds => "seconds",
        Style::Minutes => "minutes",
    };
    let order = match reading.order {
        Order::MonthFirst => "",
        Order::DayFirst => " (day first)",
        Order::YearFirst => " (year first)",
    };
    let adjusted = step.adjust.map_or_else(String::new, |adjust| format!(" {}", adjust.english()));
    let layout: String = step.layout.iter().map(Part::english).collect();
    format!("{which}{what} in {text}{order}{adjusted} written as \"{layout}\"")
}
