//! What the page can save.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::store::{File, Store};
use crate::Result;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    Result,
    Rule,
    Python,
    Sql,
}

/// The bytes that `write` puts at a path, which is named like the file so that it is packed if that was.
pub fn written(
    store: &Store,
    like: Option<&File>,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<Vec<u8>> {
    let folder = store.scratch()?;
    let path = folder.path().join(like.and_then(|file| file.path.file_name()).unwrap_or("result".as_ref()));
    write(&path)?;
    Ok(fs::read(path)?)
}
