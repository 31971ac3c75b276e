//! What the page can save.

use std::fs;

use serde::Deserialize;

use super::store::{File, Store};
use crate::Result;
use crate::files::Output;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    Result,
    Rule,
    Python,
    Sql,
}

/// The bytes that `write` puts into an output, which is packed if the file was.
pub fn written(
    store: &Store,
    like: Option<&File>,
    write: impl FnOnce(Output) -> Result<()>,
) -> Result<Vec<u8>> {
    let folder = store.scratch()?;
    let path = folder.path().join(like.and_then(|file| file.path.file_name()).unwrap_or("result".as_ref()));
    write(Output::create(Some(&path))?)?;
    Ok(fs::read(path)?)
}
