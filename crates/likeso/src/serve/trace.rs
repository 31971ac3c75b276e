//! The page's trace job.

use axum::Json;
use likeso_core::trace::{self, TraceReader, TraceReport};

use super::store::{About, Store};
use crate::Result;

pub fn program(store: &Store, About { file }: About) -> Result<Json<TraceReport>> {
    let grid = store.get(file)?.grid()?;
    let mut reader = TraceReader::new(&grid.columns)?;
    grid.all_rows().try_for_each(|row| reader.push(|column| row.cell(column)))?;
    Ok(Json(trace::learn(&reader.finish()?)?))
}
