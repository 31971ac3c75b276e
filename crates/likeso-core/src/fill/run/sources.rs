//! Which parts of a row a result comes from.

use std::ops::Range;

use super::Evaluator;
use crate::fill::Rule;
use crate::fill::language::{Piece, Source, Step, Value};

impl Value {
    /// The part of the text that the value's selections take, and whether it writes just that part,
    /// perhaps in another case. `None` if they fail, or select in a text that another step has changed.
    pub(in crate::fill) fn part_of(&self, text: &str) -> Option<(Range<usize>, bool)> {
        let (mut range, mut is_copy) = (0..text.len(), true);
        for step in &self.steps {
            match step {
                Step::Select(selector) if is_copy => {
                    let inner = selector.select(&text[range.clone()])?;
                    range = range.start + inner.start..range.start + inner.end;
                }
                Step::Select(_) => return None,
                Step::Case(_) => {}
                _ => is_copy = false,
            }
        }
        Some((range, is_copy))
    }

    fn add_sources(&self, cells: &[&str], sources: &mut Vec<(usize, Range<usize>)>) {
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        match &self.from {
            Source::Column(column) => {
                let text = cell(*column);
                let date = if let [Step::Date(step), ..] = &self.steps[..] {
                    step.reading.locate(text)
                } else {
                    None
                };
                let part = date.map(|(range, _)| range).or_else(|| Some(self.part_of(text)?.0));
                sources.push((*column, part.unwrap_or(0..text.len())));
            }
            Source::Columns(columns) => {
                sources.extend(columns.iter().map(|column| (*column, 0..cell(*column).len())))
            }
            Source::Calculation(left, _, right) => {
                [left, right].into_iter().for_each(|side| side.add_sources(cells, sources))
            }
            Source::Item => {}
        }
    }
}

impl Rule {
    /// The parts of a row that its result is made from, each as an input column and a range of bytes.
    pub fn sources(&self, cells: &[&str]) -> Vec<(usize, Range<usize>)> {
        let (program, mut sources) = (self.program(), Vec::new());
        let taken = Evaluator::default().branch_taken(program, cells, &mut String::new());
        for piece in taken.iter().flat_map(|branch| &program.branches[*branch].then) {
            if let Piece::Value(value) = piece {
                value.add_sources(cells, &mut sources);
            }
        }
        sources
    }
}
