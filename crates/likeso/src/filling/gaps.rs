//! Counts each column's empty cells, to tell which column the user means to fill.

use crate::table::{Cells, Table, list};
use crate::{Error, Result};

/// How many rows there are, and how many of them each of some columns has answered.
pub(crate) struct Gaps {
    columns: Vec<usize>,
    answered: Vec<u64>,
    rows: u64,
}

impl Gaps {
    /// The counts before any row.
    pub fn new(columns: Vec<usize>) -> Self {
        Self { answered: vec![0; columns.len()], columns, rows: 0 }
    }

    pub fn of(cells: &Cells, columns: &[usize]) -> Self {
        let answered =
            |&column: &usize| (0..cells.rows()).filter(|&row| cells.is_answered(row, column)).count() as u64;
        let rows = (0..cells.rows()).filter(|&row| !cells.is_spacer(row)).count() as u64;
        Self { columns: columns.to_vec(), answered: columns.iter().map(answered).collect(), rows }
    }

    pub fn of_table(table: &mut Table, columns: &[usize]) -> Result<Self> {
        let mut gaps = Self::new(columns.to_vec());
        table.scan(
            columns,
            |cells| Self::of(cells, columns),
            |more, _| {
                gaps.add(&more);
                Ok(())
            },
        )?;
        Ok(gaps)
    }

    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    pub fn add(&mut self, more: &Self) {
        self.rows += more.rows;
        self.answered.iter_mut().zip(&more.answered).for_each(|(count, more)| *count += more);
    }

    /// The only column that has examples and is at least half empty, or else the only one with any gap.
    pub fn column_to_fill(&self, table: &Table) -> Result<usize> {
        let names =
            |found: &[usize]| list(&found.iter().map(|&column| &table.columns()[column]).collect::<Vec<_>>());
        let empty = self.with(|answered| answered == 0);
        let mut found = self.with(|answered| answered > 0 && answered * 2 <= self.rows);
        // An empty column that has a name is likelier to be meant than a full one with a few gaps.
        let is_named = |&column: &usize| table.columns()[column] != format!("column {}", column + 1);
        if found.is_empty() && !empty.iter().any(is_named) {
            found = self.with(|answered| answered > 0 && answered < self.rows);
        }
        let cause = match found.as_slice() {
            [only] => return Ok(*only),
            [] if self.rows == 0 => "it has no data rows".into(),
            [] if empty.is_empty() => {
                "no column has both examples and empty cells; add one, and type an example".into()
            }
            [] => format!(
                "there are no examples; type a result into a row of {}, or name a --column",
                names(&empty)
            ),
            several => format!("{} could each be the column to fill; choose with --column", names(several)),
        };
        Err(Error::invalid(format!("{}: {cause}", table.name())))
    }

    fn with(&self, fits: impl Fn(u64) -> bool) -> Vec<usize> {
        self.columns
            .iter()
            .zip(&self.answered)
            .filter(|(_, count)| fits(**count))
            .map(|(column, _)| *column)
            .collect()
    }
}
