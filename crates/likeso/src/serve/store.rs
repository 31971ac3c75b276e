//! The files that the page works on. It names them by number, and never by path.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use axum::Json;
use likeso_core::extract::{Examples, Learned};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::cache::Cache;
use super::grid::Grid;
use crate::files::Input;
use crate::parallel::lock;
use crate::table::{Format, ReadOptions, Table};
use crate::{Error, Result, limits};

/// An older upload is forgotten.
const MOST_UPLOADS: u64 = 12;
const GIVEN: u64 = 0;

/// A question about one file.
#[derive(Deserialize)]
pub struct About {
    pub file: u64,
}

#[derive(Serialize)]
pub struct Handle {
    id: u64,
    name: String,
    /// Whether its name says that it is a table.
    is_table: bool,
}

pub struct File {
    pub name: String,
    pub path: PathBuf,
    pub options: ReadOptions,
    /// What was guessed in reading it.
    pub guesses: Mutex<Vec<String>>,
    grid: Cache<(), Grid>,
    /// The text to extract from, and the rules that have been learned on it.
    pub text: Cache<(), String>,
    pub extractions: Cache<Examples, Learned>,
}

pub struct Store {
    /// Only this user can open it.
    folder: TempDir,
    files: Mutex<BTreeMap<u64, Arc<File>>>,
}

impl File {
    fn new(name: String, path: PathBuf, options: ReadOptions) -> Arc<File> {
        let (guesses, grid, text, extractions) = Default::default();
        Arc::new(File { name, path, options, guesses, grid, text, extractions })
    }

    pub fn table(&self) -> Result<Table> {
        Table::open(&self.path, &self.options)
    }

    pub fn input(&self) -> Result<Input> {
        Ok(Input::open(&self.path)?.with_encoding(self.options.encoding))
    }

    /// The table in memory, read when it is first wanted.
    pub fn grid(&self) -> Result<Arc<Grid>> {
        self.grid.get((), || {
            let mut table = self.table()?;
            Grid::read(&mut table).inspect(|_| *lock(&self.guesses) = table.guesses())
        })
    }

    fn handle(&self, id: u64) -> Handle {
        let is_table = self.options.format.or(Format::of_path(&self.path)).is_some();
        Handle { id, name: self.name.clone(), is_table }
    }
}

impl Store {
    pub fn new(given: Option<(&Path, ReadOptions)>) -> Result<Store> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let store = Store { folder: builder.prefix("likeso-").tempdir()?, files: Mutex::default() };
        if let Some((path, options)) = given {
            if Input::open(path)?.is_pipe() {
                return Err(Error::invalid(
                    "the page reads its file more than once, so that cannot be a pipe",
                ));
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            lock(&store.files).insert(GIVEN, File::new(name, path.to_owned(), options));
        }
        Ok(store)
    }

    /// What the page needs to know first.
    pub fn start(&self) -> Value {
        json!({"given": lock(&self.files).get(&GIVEN).map(|file| file.handle(GIVEN)), "upload_limit": limits::UPLOAD_BYTES})
    }

    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<Handle> {
        let mut files = lock(&self.files);
        let id = files.keys().next_back().map_or(GIVEN, |last| *last) + 1;
        // The name's extensions tell its format. It can have no separator, so it stays in the folder.
        let plain: String =
            name.chars().map(|c| if c.is_alphanumeric() || ".- ".contains(c) { c } else { '_' }).collect();
        let plain = &plain[plain.ceil_char_boundary(plain.len().saturating_sub(120))..];
        let path = self.folder.path().join(id.to_string()).join(plain.trim_matches(['.', ' ']));
        let path = if plain.trim_matches(['.', ' ']).is_empty() { path.join("file") } else { path };
        fs::create_dir(self.folder.path().join(id.to_string()))?;
        fs::write(&path, bytes)?;
        let file = File::new(name.to_owned(), path, ReadOptions::default());
        files.insert(id, file.clone());
        if let Some(old) =
            id.checked_sub(MOST_UPLOADS).filter(|old| *old != GIVEN && files.remove(old).is_some())
        {
            let _ = fs::remove_dir_all(self.folder.path().join(old.to_string()));
        }
        Ok(file.handle(id))
    }

    pub fn get(&self, id: u64) -> Result<Arc<File>> {
        lock(&self.files)
            .get(&id)
            .cloned()
            .ok_or_else(|| Error::invalid("the server no longer has this file; open it again"))
    }

    /// A place for a download to be made in.
    pub fn scratch(&self) -> Result<TempDir> {
        Ok(tempfile::tempdir_in(self.folder.path())?)
    }

    /// The message, with files called as the user knows them.
    pub fn tidy(&self, message: impl ToString) -> String {
        lock(&self.files).values().fold(message.to_string(), |message, file| {
            message.replace(&file.path.display().to_string(), &file.name)
        })
    }

    /// Work that is still running keeps the store alive, so the uploads are removed without waiting for it.
    pub fn remove_uploads(&self) {
        let _ = fs::remove_dir_all(self.folder.path());
    }
}

/// What was guessed in reading a file, such as its encoding.
pub fn guesses(store: &Store, About { file }: About) -> Result<Json<Vec<String>>> {
    Ok(Json(lock(&store.get(file)?.guesses).iter().map(|guess| store.tidy(guess)).collect()))
}
