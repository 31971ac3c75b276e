//! Passes over a table's rows: in batches, on all cores, and with the results in order.

use std::collections::HashMap;

use super::cells::{Cells, Fault};
use super::text::{Parsed, Text};
use super::{Source, Table};
use crate::files::Input;
use crate::{Error, Result, parallel};

/// The work on one batch and its number of rows, or why it could not be read.
type Worked<T> = Result<std::result::Result<(T, usize), Fault>>;

impl Table {
    /// Every row of a small table, with nulls and missing cells as empty strings.
    pub fn read_all(&mut self) -> Result<Vec<Vec<String>>> {
        let columns: Vec<usize> = (0..self.columns.len()).collect();
        let copy = |cells: &Cells| -> Vec<Vec<String>> {
            let row = |row| columns.iter().map(|&column| cells.text(row, column).to_owned()).collect();
            (0..cells.rows()).map(row).collect()
        };
        let mut rows = Vec::new();
        self.scan(&columns, copy, |more, _| {
            rows.extend(more);
            Ok(())
        })?;
        Ok(rows)
    }

    /// Passes over the `wanted` columns, and returns the number of rows.
    ///
    /// `work` runs on batches in parallel. `take` is given its results in the table's order, each with
    /// the number of rows before its batch.
    pub fn scan<T: Send>(
        &mut self,
        wanted: &[usize],
        work: impl Fn(&Cells) -> T + Sync,
        take: impl FnMut(T, u64) -> Result<()> + Send,
    ) -> Result<u64> {
        self.pass(wanted, |cells| Ok(work(&cells)), take)
    }

    /// As [`scan`](Self::scan), and gives `take` each batch too.
    pub fn scan_cells<T: Send>(
        &mut self,
        wanted: &[usize],
        work: impl Fn(&Cells) -> T + Sync,
        mut take: impl FnMut(T, Cells, u64) -> Result<()> + Send,
    ) -> Result<u64> {
        self.pass(
            wanted,
            |cells| Ok((work(&cells), cells)),
            |(result, cells), before| take(result, cells, before),
        )
    }

    /// Runs `work` on the first batch alone, if there is one.
    pub fn peek<T: Send>(
        &mut self,
        wanted: &[usize],
        work: impl Fn(&Cells) -> T + Sync,
    ) -> Result<Option<T>> {
        let mut first = None;
        let outcome = self.scan(wanted, work, |result, _| {
            first = Some(result);
            // As with a closed pipe, the reader has seen enough.
            Err(Error::ClosedPipe)
        });
        if first.is_some() { Ok(first) } else { outcome.map(|_| None) }
    }

    /// The `wanted` cells of a few rows, which are counted from 1. This passes over the whole table.
    pub fn fetch(&mut self, rows: &[u64], wanted: &[usize]) -> Result<HashMap<u64, Vec<String>>> {
        let mut found = HashMap::new();
        self.pass(wanted, Ok, |cells, before| {
            for &row in rows.iter().filter(|&&row| row > before && row <= before + cells.rows as u64) {
                let text = |&column| cells.text((row - before - 1) as usize, column).to_owned();
                found.insert(row, wanted.iter().map(text).collect());
            }
            Ok(())
        })?;
        Ok(found)
    }

    pub(super) fn pass<T: Send>(
        &mut self,
        wanted: &[usize],
        work: impl Fn(Cells) -> std::result::Result<T, Fault> + Sync,
        take: impl FnMut(T, u64) -> Result<()> + Send,
    ) -> Result<u64> {
        let (wanted, answered) = (&sorted(wanted), self.answered);
        let counted = |cells: Cells| {
            let rows = cells.rows;
            cells.check_sizes(wanted).and_then(|()| work(cells)).map(|result| (result, rows))
        };
        match &mut self.source {
            Source::Text(input, text) => {
                pass_text(input, text, answered, wanted, |parsed| work(parsed.cells), take)
            }
            Source::Sheet(sheet) => pass(
                &self.name,
                sheet.batch_starts(),
                |start| Ok(counted(sheet.cells(start, answered))),
                take,
            ),
            Source::Parquet(file) => {
                let (progress, mut before) = (file.progress(), 0);
                let jobs = file.batches(wanted, None)?.map(|batch| {
                    let answered = answered.saturating_sub(before);
                    before += batch.as_ref().map_or(0, |batch| batch.num_rows() as u64);
                    progress(before);
                    (batch, answered)
                });
                pass(
                    &self.name,
                    jobs,
                    |(batch, answered)| file.cells(batch, wanted, answered).map(counted),
                    take,
                )
            }
        }
    }
}

pub(super) fn sorted(columns: &[usize]) -> Vec<usize> {
    let mut columns = columns.to_vec();
    columns.sort_unstable();
    columns.dedup();
    columns
}

pub(super) fn pass_text<T: Send>(
    input: &mut Input,
    text: &mut Text,
    mut answered: u64,
    wanted: &[usize],
    work: impl Fn(Parsed) -> std::result::Result<T, Fault> + Sync,
    take: impl FnMut(T, u64) -> Result<()> + Send,
) -> Result<u64> {
    let chunks = text.chunks(input)?;
    let text = &*text;
    // A chunk does not know its row numbers, so those that may hold answered rows are counted first.
    let jobs = chunks.map(|chunk| {
        let (chunk, here) = (chunk?, answered);
        if answered > 0 {
            let rows = text.parse(chunk.clone(), &[]).map_or(0, |parsed| parsed.cells.rows);
            answered = answered.saturating_sub(rows as u64);
        }
        Ok((chunk, here))
    });
    let work = |job: Result<(Vec<u8>, u64)>| {
        let (chunk, answered) = job?;
        Ok(text.parse(chunk, wanted).and_then(|mut parsed| {
            parsed.cells.answered = answered as usize;
            parsed.cells.check_sizes(wanted)?;
            let rows = parsed.cells.rows;
            Ok((work(parsed)?, rows))
        }))
    };
    pass(input.name(), jobs, work, take)
}

/// Runs `work` on all jobs, and numbers their rows.
pub(super) fn pass<J: Send, T: Send>(
    name: &str,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> Worked<T> + Sync,
    mut take: impl FnMut(T, u64) -> Result<()> + Send,
) -> Result<u64> {
    let mut before = 0;
    parallel::in_order(jobs, work, |worked| {
        let (result, rows) = worked?.map_err(|fault| row_error(name, before, fault))?;
        take(result, before)?;
        before += rows as u64;
        Ok(())
    })?;
    Ok(before)
}

pub(super) fn row_error(name: &str, rows_before: u64, fault: Fault) -> Error {
    Error::invalid(format!("{name}, row {}: {}", rows_before + fault.row as u64 + 1, fault.cause))
}
