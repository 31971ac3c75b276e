//! The files around an edit: its original, the others that it is carried to, and the results.

pub mod dialogue;
mod document;
mod patch;
mod results;
mod stream;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use document::Document;
pub use results::Results;
pub use stream::apply;

use crate::{Error, Result, files};

/// The text before the user's edit: the named file's, or else git's staged copy, or else the last commit's.
pub fn original(file: &Path, named: Option<&Path>, started: &Document) -> Result<String> {
    let name = started.name();
    if let Some(path) = named {
        let original = started.decode_alike(&Document::bytes(path)?, &path.display().to_string())?;
        if original == started.text {
            return Err(Error::invalid(format!(
                "{name} is the same as {}: edit the first place or two by hand, save, and run this again",
                path.display()
            )));
        }
        return Ok(original);
    }
    let mut has_copy = false;
    for bytes in ["", "HEAD"].into_iter().filter_map(|revision| git_copy(file, revision)) {
        let original = started.decode_alike(&bytes, &format!("git's copy of {name}"))?;
        if original != started.text {
            return Ok(original);
        }
        has_copy = true;
    }
    Err(Error::invalid(match has_copy {
        true => format!(
            "{name} is the same as git's copy: edit the first place or two by hand, save, and run this again"
        ),
        false => format!(
            "git has no copy of {name}: name the file as it was with --original, or `git add` it before you edit"
        ),
    }))
}

fn git_copy(file: &Path, revision: &str) -> Option<Vec<u8>> {
    let file = std::fs::canonicalize(file).ok().filter(|_| !files::is_standard(file))?;
    let mut object = std::ffi::OsString::from(format!("{revision}:./"));
    object.push(file.file_name()?);
    // With its filters, git gives the line ends and encoding that a checkout would have.
    let mut git = Command::new("git");
    git.args(["cat-file", "--filters"]).arg(object).current_dir(file.parent()?).stdin(Stdio::null());
    git.output().ok().filter(|output| output.status.success()).map(|output| output.stdout)
}

/// The files in these paths that git would not ignore, each once and in order, but for those in `except`.
/// Hidden files in a folder are left out, and links in it are not followed.
pub fn others(paths: &[PathBuf], except: &[Option<&PathBuf>]) -> Result<Vec<PathBuf>> {
    // A file with several hard links is one file, whichever name it is met under.
    let identity = |path: &Path| -> std::io::Result<_> {
        let linked = files::linked::identity(&path.metadata()?);
        Ok((linked, if linked.is_some() { PathBuf::new() } else { path.canonicalize()? }))
    };
    let mut seen: BTreeSet<_> = except.iter().flatten().filter_map(|path| identity(path).ok()).collect();
    let mut found = Vec::new();
    for path in paths {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::invalid(format!("cannot read {}: {cause}", path.display()))
        };
        path.metadata().map_err(|error| unreadable(&error.kind()))?;
        for entry in ignore::WalkBuilder::new(path).require_git(false).sort_by_file_path(Path::cmp).build() {
            let entry = entry.map_err(|error| unreadable(&error))?;
            let is_file = entry.file_type().is_some_and(|kind| kind.is_file())
                || (entry.depth() == 0 && path.is_file());
            if is_file && seen.insert(identity(entry.path()).map_err(|error| unreadable(&error))?) {
                found.push(entry.into_path());
            }
        }
    }
    Ok(found)
}
