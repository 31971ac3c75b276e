//! A table in memory, so that any of its rows can be shown at once.

use axum::Json;
use likeso_core::profile::Profiler;
use serde_json::{Value, json};

use super::cache::Cache;
use super::filled::{Filled, Key, Known};
use super::store::{About, Store};
use crate::filling::Gaps;
use crate::table::{Cells, Table};
use crate::{Error, Result, limits, parallel};

const PATTERNS_SHOWN: usize = 5;

/// Some rows of the table.
pub struct Batch {
    /// The number of rows before it.
    pub before: u64,
    pub cells: Cells,
}

/// One row of a batch.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    batch: &'a Batch,
    index: usize,
}

pub struct Grid {
    pub columns: Vec<String>,
    pub rows: u64,
    /// The one mostly empty column, if there is one.
    pub open: Option<usize>,
    batches: Vec<Batch>,
    /// What has been worked out for its columns.
    pub samples: Cache<Key, Known>,
    pub filled: Cache<String, Filled>,
}

impl<'a> Row<'a> {
    /// Its number, counted from 1.
    pub fn number(self) -> u64 {
        self.batch.before + self.index as u64 + 1
    }

    pub fn cell(self, column: usize) -> &'a str {
        self.batch.cells.text(self.index, column)
    }

    pub fn cells(self, columns: &[usize]) -> Vec<&'a str> {
        columns.iter().map(|column| self.cell(*column)).collect()
    }

    pub fn is_answered(self, column: usize) -> bool {
        self.batch.cells.is_answered(self.index, column)
    }

    pub fn is_spacer(self) -> bool {
        self.batch.cells.is_spacer(self.index)
    }
}

impl Batch {
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.cells.rows()).map(|index| Row { batch: self, index })
    }
}

impl Grid {
    pub fn read(table: &mut Table) -> Result<Grid> {
        let all: Vec<usize> = (0..table.columns().len()).collect();
        let (mut batches, mut gaps, mut bytes) = (Vec::new(), Gaps::new(all.clone()), 0);
        let rows = table.scan_cells(
            &all,
            |cells| Gaps::of(cells, &all),
            |more, mut cells, before| {
                bytes += cells.shrink();
                if bytes > limits::GRID_BYTES {
                    let limit = limits::GRID_BYTES >> 20;
                    return Err(Error::invalid(format!(
                        "the table takes more than the page's limit of {limit} MB; `likeso fill` has none"
                    )));
                }
                gaps.add(&more);
                batches.push(Batch { before, cells });
                Ok(())
            },
        )?;
        let (columns, open) = (table.columns().to_vec(), gaps.column_to_fill(table).ok());
        Ok(Grid { columns, rows, open, batches, samples: Cache::default(), filled: Cache::default() })
    }

    /// The row with this number, counted from 1.
    pub fn row(&self, number: u64) -> Result<Row<'_>> {
        if !(1..=self.rows).contains(&number) {
            return Err(Error::invalid(format!("there is no row {number}")));
        }
        let batch = &self.batches[self.batches.partition_point(|batch| batch.before < number) - 1];
        Ok(Row { batch, index: (number - batch.before - 1) as usize })
    }

    pub fn all_rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.batches.iter().flat_map(Batch::rows)
    }

    /// Runs `work` on all batches in parallel, and gives `take` each with its result, in order.
    pub fn pass<T: Send>(
        &self,
        work: impl Fn(&Batch) -> T + Sync,
        mut take: impl FnMut(T, &Batch) + Send,
    ) -> Result<()> {
        parallel::in_order(
            self.batches.iter(),
            |batch| (work(batch), batch),
            |(result, batch)| {
                take(result, batch);
                Ok(())
            },
        )
    }
}

pub fn describe(store: &Store, About { file }: About) -> Result<Json<Value>> {
    let grid = store.get(file)?.grid()?;
    Ok(Json(json!({"columns": grid.columns, "rows": grid.rows, "open": grid.open})))
}

/// Each column's commonest patterns.
pub fn patterns(store: &Store, About { file }: About) -> Result<Json<Value>> {
    let grid = store.get(file)?.grid()?;
    let of_column = |column: usize| {
        let work = |batch: &Batch| {
            let mut profiler = Profiler::default();
            batch
                .rows()
                .filter(|row| !row.is_spacer())
                .for_each(|row| profiler.push(row.number(), row.cell(column)));
            profiler
        };
        let mut all = Profiler::default();
        grid.pass(work, |later, _| all.merge(later, 0))?;
        let mut profile = all.finish();
        profile.patterns.truncate(PATTERNS_SHOWN);
        Ok(profile)
    };
    Ok(Json(json!((0..grid.columns.len()).map(of_column).collect::<Result<Vec<_>>>()?)))
}
