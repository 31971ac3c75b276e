//! One pass over a table that keeps the rows worth learning from, in bounded memory.

mod column;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::column::Column;

/// The first so many rows are all kept.
const HEAD: usize = 100;
/// The kinds of cell that all columns together keep a row for. Short shapes go first.
const KINDS_IN_ALL: usize = 8192;
const KINDS_IN_COLUMN: std::ops::RangeInclusive<usize> = 128..=2048;

/// A row that was kept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kept {
    pub(super) row: u64,
    pub(super) cells: Arc<[String]>,
}

impl Kept {
    fn new<'a>(row: u64, width: usize, cell: impl Fn(usize) -> &'a str) -> Kept {
        Kept { row, cells: (0..width).map(|column| cell(column).to_owned()).collect() }
    }
}

/// Collects a [`Sample`]. The result is the same however the rows are cut into chunks.
///
/// `Row` is what it keeps of a row: a copy, or in the [survey](Sampler::survey) of a batch only its index.
///
/// ```
/// let mut sampler = likeso_core::fill::Sampler::new(1);
/// sampler.push(1, &["Grace Hopper"]);
/// assert_eq!(sampler.finish().rows(), 1);
/// ```
#[derive(Debug, Clone)]
pub struct Sampler<Row = Kept> {
    rows: u64,
    head: Vec<Row>,
    columns: Vec<Column<Row>>,
}

impl<Row> Sampler<Row> {
    fn empty(columns: usize) -> Self {
        let most_kinds =
            (KINDS_IN_ALL / columns.max(1)).clamp(*KINDS_IN_COLUMN.start(), *KINDS_IN_COLUMN.end());
        Sampler {
            rows: 0,
            head: Vec::new(),
            columns: (0..columns).map(|_| Column::new(most_kinds)).collect(),
        }
    }
}

impl Sampler<usize> {
    /// Chooses among a batch's `rows` for [`Sampler::add`], and copies none. `cell` takes a row and a column.
    pub fn survey<'a>(columns: usize, rows: &[usize], cell: impl Fn(usize, usize) -> &'a str) -> Self {
        let mut survey = Self::empty(columns);
        (survey.rows, survey.head) = (rows.len() as u64, rows.iter().copied().take(HEAD).collect());
        for (index, column) in survey.columns.iter_mut().enumerate() {
            column.survey(rows, |row| cell(row, index));
        }
        survey
    }
}

impl Sampler {
    /// A sampler for rows of so many input columns.
    pub fn new(columns: usize) -> Sampler {
        Self::empty(columns)
    }

    /// Adds a row that is to be filled. Rows come in order; missing cells count as empty.
    pub fn push(&mut self, row: u64, cells: &[&str]) {
        let (width, kept) = (self.columns.len(), OnceCell::new());
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let keep = || kept.get_or_init(|| Kept::new(row, width, cell)).clone();
        self.rows += 1;
        if self.head.len() < HEAD {
            self.head.push(keep());
        }
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.push(cell(index), keep);
        }
    }

    /// Adds the surveyed batch, which follows the rows so far and has `before` rows before it.
    pub fn add<'a>(&mut self, survey: Sampler<usize>, before: u64, cell: impl Fn(usize, usize) -> &'a str) {
        let (width, copies) = (self.columns.len(), RefCell::new(FxHashMap::default()));
        let keep = |&row: &usize| {
            let copy = || Kept::new(before + row as u64 + 1, width, |column| cell(row, column));
            copies.borrow_mut().entry(row).or_insert_with(copy).clone()
        };
        self.rows += survey.rows;
        self.head.extend(survey.head.iter().take(HEAD - self.head.len()).map(keep));
        for (column, other) in self.columns.iter_mut().zip(survey.columns) {
            column.take_in(other, keep);
        }
    }

    /// Ends the pass.
    pub fn finish(self) -> Sample {
        Sample {
            rows: self.rows,
            head: self.head,
            columns: self.columns.into_iter().map(Column::finish).collect(),
        }
    }
}

/// The rows of a table that learning looks at: the first hundred, and for each column a row of each
/// shape, the longest and the shortest cell, and a spread of other values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    rows: u64,
    pub(super) head: Vec<Kept>,
    pub(super) columns: Vec<ColumnSample>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct ColumnSample {
    /// One row of each shape with the number of rows like it, commonest first.
    pub shapes: Vec<(Kept, u64)>,
    /// False if there were too many to keep.
    pub has_every_shape: bool,
    /// Rows of those shapes whose numbers differ in width or size.
    pub details: Vec<(Kept, u64)>,
    pub values: Vec<Kept>,
}

impl Sample {
    /// The sample of these rows, numbered from 1.
    pub fn of<Text: AsRef<str>>(columns: usize, rows: &[impl AsRef<[Text]>]) -> Sample {
        let mut sampler = Sampler::new(columns);
        for (number, row) in (1..).zip(rows) {
            sampler.push(number, &row.as_ref().iter().map(Text::as_ref).collect::<Vec<_>>());
        }
        sampler.finish()
    }

    /// How many rows were seen.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The first rows, each with its number.
    pub fn first_rows(&self) -> impl Iterator<Item = (u64, &[String])> {
        self.head.iter().map(|kept| (kept.row, &kept.cells[..]))
    }

    /// The cells of a row that was kept. Every row in [`Learned::check`](super::Learned::check) was.
    pub fn cells(&self, row: u64) -> Option<&[String]> {
        self.kept().find(|kept| kept.row == row).map(|kept| &kept.cells[..])
    }

    /// The numbers of the rows that were kept, in order.
    pub fn kept_rows(&self) -> BTreeSet<u64> {
        self.kept().map(|kept| kept.row).collect()
    }

    fn kept(&self) -> impl Iterator<Item = &Kept> {
        let kinds = self.columns.iter().flat_map(|column| column.shapes.iter().chain(&column.details));
        let values = self.columns.iter().flat_map(|column| &column.values);
        self.head.iter().chain(kinds.map(|(kept, _)| kept)).chain(values)
    }

    /// Whether every row was kept.
    pub(super) fn is_whole(&self) -> bool {
        self.rows == self.head.len() as u64
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(8) })]

        #[test]
        fn surveys_keep_the_rows_that_pushing_does(
            rows in prop::collection::vec(["[a-bA0-2 ./-]{0,18}", "[ab1]{0,3}"], 9000),
            size in 1..9000usize,
        ) {
            let mut sampler = Sampler::new(2);
            for (index, batch) in rows.chunks(size).enumerate() {
                let cell = |row: usize, column: usize| batch[row][column].as_str();
                let survey = Sampler::survey(2, &Vec::from_iter(0..batch.len()), cell);
                sampler.add(survey, (index * size) as u64, cell);
            }
            prop_assert!(sampler.finish() == Sample::of(2, &rows));
        }
    }
}
