//! A program prepared for many rows.
//!
//! Common steps get a shortcut for the plain text that most cells hold. Whatever a shortcut is not
//! certain of goes to the [`Evaluator`], which alone defines the language; the tests hold the two equal.

mod cut;
mod date;
mod number;
#[cfg(test)]
mod tests;

use self::cut::Cut;
use self::date::QuickDate;
use self::number::QuickNumber;
use super::{Evaluator, Row};
use crate::fill::language::{Piece, Program, Source, Step, Test, Value};
use crate::text::{Case, Token};

#[derive(Debug)]
pub struct Compiled<'a> {
    branches: Vec<(Option<&'a Test>, Vec<Op<'a>>)>,
}

#[derive(Debug)]
enum Op<'a> {
    /// One ASCII character, which is quicker to push than to copy.
    Ascii(u8),
    Text(&'a str),
    /// A part of a column's cell, or of the current item, and what is done to it.
    Part {
        column: Option<usize>,
        cuts: Vec<Cut<'a>>,
        ending: Ending<'a>,
        steps: &'a [Step],
    },
    Other(&'a Value),
}

/// The shortcut for the steps that follow a value's selections.
#[derive(Debug)]
enum Ending<'a> {
    Copy,
    /// Changes the case of the 26 ASCII letters that start at this one.
    FlipCase(u8),
    Number(QuickNumber),
    Date(QuickDate<'a>),
    Each {
        items: &'a Token,
        each: Vec<Op<'a>>,
        join: Vec<Op<'a>>,
    },
    None,
}

impl<'a> Compiled<'a> {
    pub fn new(program: &'a Program) -> Compiled<'a> {
        Compiled {
            branches: program
                .branches
                .iter()
                .map(|branch| (branch.when.as_ref(), compile(&branch.then)))
                .collect(),
        }
    }

    /// As [`Evaluator::run`].
    #[inline]
    pub fn run(&self, evaluator: &mut Evaluator, cells: &[&str], out: &mut String) -> bool {
        let (row, start) = (Row::new(cells), out.len());
        for (test, ops) in &self.branches {
            if test.is_some_and(|test| is_plainly_false(test, row) || !evaluator.holds(test, row)) {
                continue;
            }
            if run(ops, evaluator, row, out).is_some() {
                return true;
            }
            out.truncate(start);
            if test.is_some() {
                break;
            }
        }
        false
    }
}

/// Most rules start by asking whether the row is blank, which its first byte nearly always denies.
#[inline(always)]
fn is_plainly_false(test: &Test, row: Row) -> bool {
    let is_solid =
        |column: &usize| row.cell(*column).as_bytes().first().is_some_and(|byte| starts_solid(*byte));
    matches!(test, Test::Blank(columns) if columns.first().is_some_and(is_solid))
}

/// Whether a character that starts with this byte is surely no space. Beyond ASCII, every space
/// starts with 0xC2 or with one of 0xE1 to 0xE3.
#[inline(always)]
fn starts_solid(byte: u8) -> bool {
    (byte > b' ') & (byte != 0xC2) & !(0xE1..=0xE3).contains(&byte)
}

fn compile(pieces: &[Piece]) -> Vec<Op<'_>> {
    let ops = pieces.iter().map(|piece| match piece {
        Piece::Text(text) => Op::text(text),
        Piece::Value(value) => Op::value(value),
    });
    ops.collect()
}

impl<'a> Op<'a> {
    fn text(text: &'a str) -> Op<'a> {
        if let [byte] = text.as_bytes() { Op::Ascii(*byte) } else { Op::Text(text) }
    }

    fn value(value: &'a Value) -> Op<'a> {
        let column = match value.from {
            Source::Column(column) => Some(column),
            Source::Item => None,
            _ => return Op::Other(value),
        };
        let (mut cuts, mut steps) = (Vec::new(), value.steps.as_slice());
        while let [Step::Select(selector), rest @ ..] = steps {
            cuts.push(Cut::new(selector));
            steps = rest;
        }
        let ending = match steps {
            [] => Ending::Copy,
            [Step::Case(Case::Upper)] => Ending::FlipCase(b'a'),
            [Step::Case(Case::Lower)] => Ending::FlipCase(b'A'),
            [Step::Number(step)] => QuickNumber::new(step).map_or(Ending::None, Ending::Number),
            [Step::Date(step)] => QuickDate::new(step).map_or(Ending::None, Ending::Date),
            [Step::Each(list)]
                if list.keep.is_none()
                    && !(list.reverse || list.sort || list.distinct)
                    && list.each.iter().all(is_small)
                    && list.join.len() <= SMALL =>
            {
                let join = (!list.join.is_empty()).then(|| Op::text(&list.join)).into_iter().collect();
                Ending::Each { items: &list.items, each: compile(&list.each), join }
            }
            _ => Ending::None,
        };
        Op::Part { column, cuts, ending, steps }
    }
}

/// A list takes the shortcut only if its text and parts are this short, so that its result cannot
/// come near the evaluator's limit.
const SMALL: usize = 256;

fn is_small(piece: &Piece) -> bool {
    match piece {
        Piece::Text(text) => text.len() <= SMALL,
        Piece::Value(value) => {
            value.from == Source::Item
                && value.steps.iter().all(|step| matches!(step, Step::Select(_) | Step::Case(_)))
        }
    }
}

#[inline(always)]
fn run(ops: &[Op], evaluator: &mut Evaluator, row: Row, out: &mut String) -> Option<()> {
    for op in ops {
        match op {
            Op::Ascii(byte) => out.push(char::from(byte & 127)),
            Op::Text(text) => out.push_str(text),
            Op::Part { column, cuts, ending, steps } => {
                let mut text = column.map_or(row.item, |column| row.cell(column));
                for cut in cuts {
                    text = cut.apply(text)?;
                }
                match ending {
                    Ending::Copy => push_part(text, out),
                    Ending::FlipCase(first) if flip_case(text, *first, out) => {}
                    Ending::Number(number) if number.write(text, out) => {}
                    Ending::Date(date) if date.write(text, out) => {}
                    Ending::Each { items, each, join } if text.len() <= SMALL => {
                        run_each(text, items, each, join, evaluator, row, out)?
                    }
                    _ => evaluator.steps(text, steps, row, out)?,
                }
            }
            Op::Other(value) => evaluator.value(value, row, out)?,
        }
    }
    Some(())
}

#[inline(never)]
fn run_each(
    text: &str,
    items: &Token,
    each: &[Op],
    join: &[Op],
    evaluator: &mut Evaluator,
    row: Row,
    out: &mut String,
) -> Option<()> {
    let mut before: &[Op] = &[];
    for item in items.matches(text) {
        run(before, evaluator, row, out)?;
        run(each, evaluator, Row { item: &text[item], ..row }, out)?;
        before = join;
    }
    Some(())
}

#[inline(always)]
fn push_part(text: &str, out: &mut String) {
    if let [byte] = text.as_bytes() { out.push(char::from(byte & 127)) } else { out.push_str(text) }
}

/// Appends ASCII text with its letters from `first` on in the other case. False for other text.
#[inline]
fn flip_case(text: &str, first: u8, out: &mut String) -> bool {
    if !text.is_ascii() {
        return false;
    }
    const ONES: u64 = u64::MAX / 255;
    let flip = |word: u64| {
        let at_least = |byte: u8| word + ONES * u64::from(128 - byte);
        word ^ (at_least(first) & !at_least(first + 26) & (ONES * 128)) >> 2
    };
    // SAFETY: only ASCII is appended, since a flip of bit 5 leaves an ASCII byte ASCII.
    let (bytes, out) = (text.as_bytes(), unsafe { out.as_mut_vec() });
    let Some(last) = bytes.last_chunk::<8>() else {
        out.extend(bytes.iter().map(|byte| flip(u64::from(*byte)) as u8));
        return true;
    };
    let end = out.len() + bytes.len();
    for word in bytes.as_chunks::<8>().0 {
        out.extend_from_slice(&flip(u64::from_le_bytes(*word)).to_le_bytes());
    }
    // The last eight bytes may overlap the words before them.
    out.truncate(end - 8);
    out.extend_from_slice(&flip(u64::from_le_bytes(*last)).to_le_bytes());
    true
}
