//! A program prepared for many rows.
//!
//! Common steps get a shortcut for the plain text that most cells hold. Whatever a shortcut is not
//! certain of goes to the [`Evaluator`], which alone defines the language; the tests hold the two equal.

mod cut;
mod date;
mod items;
mod number;
mod strip;
#[cfg(test)]
mod tests;

use wide::u8x16;

use self::cut::Cut;
use self::date::QuickDate;
use self::items::{Finder, Items, starts_solid};
use self::number::QuickNumber;
use self::strip::Strip;
use super::{Evaluator, Row};
use crate::fill::language::{Piece, Program, Source, Step, Test, Value};
use crate::text::Case;
use crate::text::shape::lanes;

#[derive(Debug)]
pub struct Compiled<'a> {
    branches: Vec<(Option<Guard<'a>>, Vec<Op<'a>>)>,
}

/// A branch's test, and the shortcut for it if there is one.
#[derive(Debug)]
enum Guard<'a> {
    /// Most rules start by asking whether the row is blank, which this column's first byte nearly always denies.
    Blank(usize, &'a Test),
    /// Whether the column has fewer than so many matches.
    Fewer(usize, Finder, u32, &'a Test),
    Other(&'a Test),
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
    Strip(Strip<'a>),
    Each(Box<Each<'a>>),
    None,
}

/// A list whose items are all kept, and are in the text's order or the reverse.
#[derive(Debug)]
struct Each<'a> {
    finder: Finder,
    reverse: bool,
    each: Vec<Op<'a>>,
    join: Option<Op<'a>>,
}

impl<'a> Compiled<'a> {
    pub fn new(program: &'a Program) -> Compiled<'a> {
        Compiled {
            branches: program
                .branches
                .iter()
                .map(|branch| (branch.when.as_ref().map(Guard::new), compile(&branch.then)))
                .collect(),
        }
    }

    /// As [`Evaluator::run`].
    #[inline(always)]
    pub fn run(&self, evaluator: &mut Evaluator, cells: &[&str], out: &mut String) -> bool {
        let (row, start) = (Row::new(cells), out.len());
        for (test, ops) in &self.branches {
            if let Some(test) = test
                && !test.holds(evaluator, row)
            {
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

impl<'a> Guard<'a> {
    fn new(test: &'a Test) -> Guard<'a> {
        match test {
            Test::Blank(columns) if let [first, ..] = columns[..] => Guard::Blank(first, test),
            Test::Below(Value { from: Source::Column(column), steps }, limit)
                if let [Step::Count(token)] = &steps[..]
                    && let (Some(finder), Ok(limit)) = (Finder::new(token), limit.ceil().try_into()) =>
            {
                Guard::Fewer(*column, finder, limit, test)
            }
            _ => Guard::Other(test),
        }
    }

    #[inline(always)]
    fn holds(&self, evaluator: &mut Evaluator, row: Row) -> bool {
        match self {
            Guard::Blank(column, _) if row.cell(*column).bytes().next().is_some_and(starts_solid) => false,
            Guard::Fewer(column, finder, limit, _) if let Some(items) = finder.items(row.cell(*column)) => {
                items.count() < *limit
            }
            Guard::Blank(.., test) | Guard::Fewer(.., test) | Guard::Other(test) => {
                evaluator.holds(test, row)
            }
        }
    }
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
                    && !(list.sort || list.distinct)
                    && list.each.iter().all(is_small)
                    && list.join.len() <= SMALL
                    && let Some(finder) = Finder::new(&list.items) =>
            {
                let join = (!list.join.is_empty()).then(|| Op::text(&list.join));
                Ending::Each(Box::new(Each {
                    finder,
                    reverse: list.reverse,
                    each: compile(&list.each),
                    join,
                }))
            }
            _ => Strip::new(steps).map_or(Ending::None, Ending::Strip),
        };
        Op::Part { column, cuts, ending, steps }
    }
}

/// A list takes the shortcut only if its parts are this short, so that its result cannot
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
            Op::Text(text) => lanes::push_str(out, text),
            Op::Part { column, cuts, ending, steps } => {
                let mut text = column.map_or(row.item, |column| row.cell(column));
                for cut in cuts {
                    text = cut.apply(text)?;
                }
                match ending {
                    Ending::Copy => lanes::push_str(out, text),
                    Ending::FlipCase(first) if flip_case(text, *first, out) => {}
                    Ending::Number(number) if number.write(text, out) => {}
                    Ending::Date(date) if date.write(text, out) => {}
                    Ending::Strip(strip) if let Some(fits) = strip.write(text, out) => fits.then_some(())?,
                    Ending::Each(list) if let Some(items) = list.finder.items(text) => {
                        list.run(items, evaluator, row, out)?
                    }
                    _ => evaluator.steps(text, steps, row, out)?,
                }
            }
            Op::Other(value) => evaluator.value(value, row, out)?,
        }
    }
    Some(())
}

impl Each<'_> {
    #[inline(never)]
    fn run(&self, mut items: Items, evaluator: &mut Evaluator, row: Row, out: &mut String) -> Option<()> {
        let mut before: &[Op] = &[];
        while let Some(item) = items.take(self.reverse) {
            run(before, evaluator, row, out)?;
            run(&self.each, evaluator, Row { item, ..row }, out)?;
            before = self.join.as_slice();
        }
        Some(())
    }
}

/// Appends ASCII text with its letters from `first` on in the other case. False for other text.
#[inline(always)]
fn flip_case(text: &str, first: u8, out: &mut String) -> bool {
    let (start, mut all) = (out.len(), u8x16::splat(0));
    // SAFETY: only ASCII letters are changed, and into ASCII letters.
    lanes::push(unsafe { out.as_mut_vec() }, text.as_bytes(), |block| {
        all |= block;
        block ^ (lanes::within(block, first, first + 25) & u8x16::splat(0x20))
    });
    let is_ascii = all.to_bitmask() == 0;
    if !is_ascii {
        out.truncate(start);
    }
    is_ascii
}
