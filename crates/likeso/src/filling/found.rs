//! Sorts rows into examples and a sample of the rest, wherever the rows are kept.

use likeso_core::fill::{Example, MOST_EXAMPLES, Sampler};

use crate::table::Cells;

/// Some consecutive rows, as [`Cells`] has them.
pub trait Batch {
    /// The number of rows.
    fn rows(&self) -> usize;
    /// A cell's text, which is empty for a null.
    fn text(&self, row: usize, column: usize) -> &str;
    /// Whether a cell holds an answer.
    fn is_answered(&self, row: usize, column: usize) -> bool;
    /// Whether a row is only a gap between others.
    fn is_spacer(&self, row: usize) -> bool;
}

impl Batch for Cells {
    #[inline(always)]
    fn rows(&self) -> usize {
        self.rows()
    }

    #[inline(always)]
    fn text(&self, row: usize, column: usize) -> &str {
        self.text(row, column)
    }

    #[inline(always)]
    fn is_answered(&self, row: usize, column: usize) -> bool {
        self.is_answered(row, column)
    }

    #[inline(always)]
    fn is_spacer(&self, row: usize) -> bool {
        self.is_spacer(row)
    }
}

/// The rows of one batch that are worth keeping. Threads choose them apart.
pub struct Chosen<'a> {
    inputs: &'a [usize],
    /// The row and the column of each answer.
    answers: Vec<(usize, usize)>,
    survey: Sampler<usize>,
}

impl<'a> Chosen<'a> {
    /// `target` is the column that holds the answers, if the batch has it.
    pub fn of(batch: &impl Batch, inputs: &'a [usize], target: Option<usize>) -> Self {
        let (mut answers, mut open) = (Vec::new(), Vec::with_capacity(batch.rows()));
        for row in 0..batch.rows() {
            match target {
                Some(target) if batch.is_answered(row, target) => answers.push((row, target)),
                _ if batch.is_spacer(row) => {}
                _ => open.push(row),
            }
        }
        let survey = Sampler::survey(inputs.len(), &open, |row, input| batch.text(row, inputs[input]));
        Self { inputs, answers, survey }
    }
}

/// What the rows so far say of a column to fill.
pub struct Found {
    /// Its examples, in order. They stop at one past the limit.
    pub examples: Vec<Example>,
    /// The other rows.
    pub sampler: Sampler,
}

impl Found {
    /// Before any row, for so many input columns.
    pub fn new(inputs: usize) -> Self {
        Self { examples: Vec::new(), sampler: Sampler::new(inputs) }
    }

    /// Copies the chosen rows of the next batch, which has `before` rows before it.
    pub fn add(&mut self, Chosen { inputs, answers, survey }: Chosen, batch: &impl Batch, before: u64) {
        let example = |(row, target)| Example {
            row: Some(before + row as u64 + 1),
            inputs: inputs.iter().map(|&column| batch.text(row, column).to_owned()).collect(),
            output: batch.text(row, target).to_owned(),
        };
        let room = (MOST_EXAMPLES + 1).saturating_sub(self.examples.len());
        self.examples.extend(answers.into_iter().take(room).map(example));
        self.sampler.add(survey, before, |row, input| batch.text(row, inputs[input]));
    }
}
