//! The page's trace job.

use axum::Json;
use likeso_core::trace::{self, TraceReader, TraceReport};

use super::store::{About, Store};
use crate::Result;

pub fn program(store: &Store, About { file }: About) -> Result<Json<TraceReport>> {
    let grid = store.get(file)?.grid()?;
    let mut reader = TraceReader::new(&grid.columns)?;
    for number in 1..=grid.rows {
        let row = grid.row(number)?;
        reader.push(|column| row.cell(column))?;
    }
    Ok(Json(trace::learn(&reader.finish()?)?))
}
