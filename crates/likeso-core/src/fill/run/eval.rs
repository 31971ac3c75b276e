//! The meaning of each construct. Results are appended to a buffer, so a row allocates nothing.

use std::iter::repeat_n;
use std::ops::Range;

use smallvec::SmallVec;

use super::{argument, number};
use crate::fill::language::{List, Piece, Place, Program, Source, Step, Test, Value};
use crate::text::number::{Decimal, Format, Notation, push_integer};
use crate::text::{Case, Token, char_count, date, push_unaccented, push_without_umlauts};

/// A result may be this long. Only a rule written to blow up gets here.
const LONGEST_RESULT: usize = 1 << 26;

/// What a program reads.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    pub cells: &'a [&'a str],
    pub item: &'a str,
}

impl<'a> Row<'a> {
    pub fn new(cells: &'a [&'a str]) -> Row<'a> {
        Row { cells, item: "" }
    }

    pub fn cell(&self, column: usize) -> &'a str {
        self.cells.get(column).copied().unwrap_or_default()
    }
}

/// Runs programs. It keeps spare buffers for the text between steps.
#[derive(Debug, Default)]
pub struct Evaluator {
    spare: Vec<String>,
}

impl Evaluator {
    /// Appends the program's result, or gives false and appends nothing if no branch handles the row.
    #[inline]
    pub fn run(&mut self, program: &Program, cells: &[&str], out: &mut String) -> bool {
        self.branch_taken(program, cells, out).is_some()
    }

    /// As `run`, but says which branch gave the result.
    #[inline]
    pub fn branch_taken(&mut self, program: &Program, cells: &[&str], out: &mut String) -> Option<usize> {
        let (row, start) = (Row::new(cells), out.len());
        for (index, branch) in program.branches.iter().enumerate() {
            if branch.when.as_ref().is_some_and(|test| !self.holds(test, row)) {
                continue;
            }
            if self.pieces(&branch.then, row, out).is_some() {
                return Some(index);
            }
            out.truncate(start);
            if branch.when.is_some() {
                break;
            }
        }
        None
    }

    #[inline]
    pub(crate) fn pieces(&mut self, pieces: &[Piece], row: Row, out: &mut String) -> Option<()> {
        for piece in pieces {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Value(value) => self.value(value, row, out)?,
            }
        }
        Some(())
    }

    /// Lends an empty buffer.
    #[inline]
    fn with_buffer<T>(&mut self, work: impl FnOnce(&mut Self, &mut String) -> T) -> T {
        let mut buffer = self.spare.pop().unwrap_or_default();
        let result = work(self, &mut buffer);
        buffer.clear();
        self.spare.push(buffer);
        result
    }

    #[inline]
    pub(crate) fn value(&mut self, value: &Value, row: Row, out: &mut String) -> Option<()> {
        match &value.from {
            Source::Column(column) => self.steps(row.cell(*column), &value.steps, row, out),
            Source::Item => self.steps(row.item, &value.steps, row, out),
            Source::Columns(columns) => self.with_buffer(|this, joined| {
                columns.iter().for_each(|column| joined.extend([row.cell(*column), " "]));
                this.steps(joined.trim_end(), &value.steps, row, out)
            }),
            Source::Calculation(left, operator, right) => {
                let result = number::calculate(self.number(left, row)?, *operator, self.number(right, row)?)?;
                self.with_buffer(|this, text| {
                    Format { keep_zeros: true, ..Format::default() }.push(result, text);
                    this.steps(text, &value.steps, row, out)
                })
            }
        }
    }

    /// Looks at a value's text without keeping it.
    #[inline]
    fn inspect<T>(
        &mut self,
        value: &Value,
        row: Row,
        look: impl FnOnce(&mut Self, &str) -> Option<T>,
    ) -> Option<T> {
        if let (Source::Column(column), []) = (&value.from, &value.steps[..]) {
            return look(self, row.cell(*column));
        }
        self.with_buffer(|this, text| {
            this.value(value, row, text)?;
            look(this, text)
        })
    }

    fn number(&mut self, value: &Value, row: Row) -> Option<Decimal> {
        self.inspect(value, row, |_, text| Notation::default().read(text))
    }

    pub(crate) fn steps(
        &mut self,
        mut text: &str,
        mut steps: &[Step],
        row: Row,
        out: &mut String,
    ) -> Option<()> {
        while let [Step::Select(selector), rest @ ..] = steps {
            (text, steps) = (&text[selector.select(text)?], rest);
        }
        match steps {
            [] => out.push_str(text),
            [last] => self.step(text, last, row, out)?,
            [first, rest @ ..] => self.with_buffer(|this, between| {
                this.step(text, first, row, between)?;
                this.steps(between, rest, row, out)
            })?,
        }
        Some(())
    }

    fn step(&mut self, text: &str, step: &Step, row: Row, out: &mut String) -> Option<()> {
        match step {
            Step::Select(selector) => out.push_str(&text[selector.select(text)?]),
            Step::Case(case) => case.push(text, out),
            Step::Unaccent => push_unaccented(text, out),
            Step::Umlauts => push_without_umlauts(text, out),
            Step::Unescape(escape) => escape.push_undone(text, out)?,
            Step::Replace { token, with } => self.replace(text, token, with, row, out)?,
            Step::Each(list) if list.reverse || list.sort || list.distinct => {
                self.join(text, arranged(list, text).into_iter(), list, row, out)?;
            }
            Step::Each(list) => self.join(text, list.items.matches(text), list, row, out)?,
            Step::Pad { width, with, after } => pad(text, (*width).into(), *with, *after, out),
            Step::Mask(mask) => {
                let mut chars = text.chars();
                for place in mask.chars() {
                    out.push(if place == '#' { chars.next()? } else { place });
                }
                return chars.next().is_none().then_some(());
            }
            Step::EnsurePrefix(prefix) => {
                out.extend([if text.starts_with(prefix) { "" } else { prefix }, text])
            }
            Step::EnsureSuffix(suffix) => {
                out.extend([text, if text.ends_with(suffix) { "" } else { suffix }])
            }
            Step::Count(token) => push_integer(token.matches(text).count() as i64, 1, out),
            Step::Number(step) => number::write(step, step.notation.read(text)?, out)?,
            Step::Date(step) => {
                let moment = step.reading.read(text)?;
                date::write(
                    &step.layout,
                    step.adjust.map_or(Some(moment), |adjust| adjust.apply(moment))?,
                    out,
                )?;
            }
            Step::Map(table) => out.push_str(self.with_buffer(|_, key| {
                Case::Lower.push(text.trim(), key);
                table.get(key)
            })?),
            Step::With(operation, column) => argument::apply(*operation, text, row.cell(*column), row, out)?,
        }
        Some(())
    }

    fn replace(
        &mut self,
        text: &str,
        token: &Token,
        with: &[Piece],
        row: Row,
        out: &mut String,
    ) -> Option<()> {
        let (mut at, limit) = (0, out.len() + LONGEST_RESULT);
        for found in token.matches(text) {
            out.push_str(&text[at..found.start]);
            at = found.end;
            self.pieces(with, Row { item: &text[found], ..row }, out).filter(|()| out.len() <= limit)?;
        }
        out.push_str(&text[at..]);
        Some(())
    }

    fn join(
        &mut self,
        text: &str,
        items: impl Iterator<Item = Range<usize>>,
        list: &List,
        row: Row,
        out: &mut String,
    ) -> Option<()> {
        let (mut separator, limit) = ("", out.len() + LONGEST_RESULT);
        for item in items {
            let row = Row { item: &text[item], ..row };
            if list.keep.as_ref().is_none_or(|test| self.holds(test, row)) {
                out.push_str(separator);
                separator = &list.join;
                self.pieces(&list.each, row, out).filter(|()| out.len() <= limit)?;
            }
        }
        Some(())
    }

    #[inline]
    pub(crate) fn holds(&mut self, test: &Test, row: Row) -> bool {
        let mut compare = |a, b, relation: fn(&str, &str) -> bool| {
            self.inspect(a, row, |this, a| this.inspect(b, row, |_, b| Some(relation(a.trim(), b.trim()))))
        };
        let answer = match test {
            Test::Blank(columns) => {
                Some(columns.iter().all(|column| row.cell(*column).chars().all(char::is_whitespace)))
            }
            Test::Has(value, place, token) => {
                self.inspect(value, row, |_, text| Some(has(text.trim(), *place, token)))
            }
            Test::Below(value, limit) => self.number(value, row).map(|number| number < *limit),
            Test::Includes(a, b) => compare(a, b, |a, b| !b.is_empty() && a.contains(b)),
            Test::Same(a, b) => compare(a, b, |a, b| a == b),
            Test::Less(a, b) => self.number(a, row).zip(self.number(b, row)).map(|(a, b)| a < b),
            Test::Not(test) => Some(!self.holds(test, row)),
        };
        answer.unwrap_or(false)
    }
}

#[inline]
fn has(text: &str, place: Place, token: &Token) -> bool {
    token.nth(text, if place == Place::End { -1 } else { 1 }).is_some_and(|found| match place {
        Place::Anywhere => true,
        Place::Start => found.start == 0,
        Place::End => found.end == text.len(),
        Place::Whole => found.len() == text.len(),
    })
}

pub(super) fn pad(text: &str, width: usize, with: char, after: bool, out: &mut String) {
    let padding = repeat_n(with, width.saturating_sub(char_count(text)));
    out.push_str(if after { text } else { "" });
    out.extend(padding);
    out.push_str(if after { "" } else { text });
}

/// The value of digits with at most a sign and a point, as a list is sorted by.
fn plain_number(item: &str) -> Option<Decimal> {
    let mut parts = item.strip_prefix(['-', '+']).unwrap_or(item).splitn(2, '.');
    let is_plain = parts
        .all(|digits| (1..=14).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit()));
    is_plain.then(|| item.parse().ok())?
}

/// The list's items in their new order.
pub(crate) fn arranged(list: &List, text: &str) -> SmallVec<[Range<usize>; 32]> {
    let mut items: SmallVec<[Range<usize>; 32]> = list.items.matches(text).collect();
    if list.distinct {
        let mut seen = rustc_hash::FxHashSet::default();
        items.retain(|item| seen.insert(&text[item.clone()]));
    }
    if list.sort {
        items.sort_by_cached_key(|item| {
            let number = plain_number(&text[item.clone()]);
            (number.is_none(), number, &text[item.clone()])
        });
    }
    if list.reverse {
        items.reverse();
    }
    items
}
