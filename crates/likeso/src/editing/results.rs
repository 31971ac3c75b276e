//! Gathers the edited files, so that none is replaced before all are known to be good.

use std::io::Write;
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use encoding_rs::Encoding;
use likeso_core::edit::{Replacement, Rule, replace};

use super::dialogue::Asker;
use super::{Document, patch};
use crate::files::{Input, Output};
use crate::terminal::{self, count};
use crate::{Error, Result};

/// The edited texts: as files to replace, as one patch, or as they are.
pub struct Results {
    in_place: bool,
    as_patch: bool,
    printed: Vec<u8>,
    /// Files to replace, each with its bytes when it was read and its new ones.
    pending: Vec<(PathBuf, Vec<u8>, Vec<u8>)>,
    own: Option<Output>,
    places: u64,
    files: u64,
    unfilled: u64,
}

impl Results {
    /// With `in_place`, nothing is printed.
    pub fn new(in_place: bool, as_patch: bool) -> Self {
        let (printed, pending, own) = Default::default();
        Self { in_place, as_patch, printed, pending, own, places: 0, files: 0, unfilled: 0 }
    }

    /// How many places in other files the rule could not handle.
    pub fn unfilled(&self) -> u64 {
        self.unfilled
    }

    /// Takes one file's changes. `output` replaces the file, if that has been opened already.
    pub fn add(
        &mut self,
        path: &Path,
        document: &Document,
        replacements: &[Replacement],
        output: Option<Output>,
    ) -> Result<()> {
        self.places += replacements.len() as u64;
        self.files += u64::from(!replacements.is_empty());
        let edited = || document.file_with(&replace(&document.text, replacements));
        match output {
            _ if !self.in_place && !self.as_patch => self.printed = edited()?,
            _ if replacements.is_empty() => {}
            Some(output) => self.own.insert(output).write_all(&edited()?)?,
            None if self.in_place => {
                self.pending.push((path.to_owned(), document.file_with(&document.text)?, edited()?))
            }
            None if !document.has_lines() => {
                return Err(Error::invalid(format!(
                    "{} is in an encoding that a patch cannot hold; use --in-place",
                    document.name()
                )));
            }
            None => {
                let hunks =
                    patch::hunks(&String::from_utf8_lossy(document.mark()), &document.text, replacements);
                self.printed.extend(patch::header(path).bytes());
                self.printed.extend(&*document.encode(&hunks)?);
            }
        }
        Ok(())
    }

    /// Carries the rule to another file. One that is binary is passed over, and one that cannot be read is named.
    pub fn carry(
        &mut self,
        rule: &Rule,
        path: &Path,
        encoding: Option<&'static Encoding>,
        asker: Option<&mut Asker>,
    ) -> Result<()> {
        let read = Input::open(path).and_then(|mut input| match input.magic().starts_with(b"\x1f\x8b") {
            true => Ok(None),
            false => Document::of(&mut input, encoding),
        });
        let skipped = |error: Error| terminal::warn(format_args!("{error}; it is skipped"));
        let Ok(Some(document)) = read.map_err(skipped) else { return Ok(()) };
        let (mut replacements, tally) = rule.replacements(&document.text);
        if let Some(line) = tally.unfilled_lines.first() {
            let places = count(tally.unfilled, "place");
            terminal::warn(format_args!(
                "{}: the rule could not handle {places}, first in line {line}",
                document.name()
            ));
            self.unfilled += tally.unfilled;
        }
        if let Some(asker) = asker {
            replacements = asker.choose(&document, replacements)?;
        }
        self.add(path, &document, &replacements, None)
    }

    /// Replaces the files, and gives what is to be printed.
    pub fn finish(self, is_watched: bool) -> Result<Vec<u8>> {
        let open = |path: &Path, old: &[u8]| {
            let output = Output::in_place(path)?;
            if Document::bytes(path)? != old {
                return Err(Error::invalid(format!(
                    "{} changed while likeso was working, and is left as it is",
                    path.display()
                )));
            }
            Ok(output)
        };
        self.pending.iter().try_for_each(|(path, old, _)| open(path, old).map(drop))?;
        self.own.map_or(Ok(()), Output::finish)?;
        for (path, old, new) in &self.pending {
            let mut output = open(path, old)?;
            output.write_all(new)?;
            output.finish()?;
        }
        match self.files {
            0 => terminal::note("no other place is left to edit"),
            1 => terminal::note(count(self.places, "more change")),
            files => terminal::note(format_args!("{} in {files} files", count(self.places, "more change"))),
        }
        if self.as_patch && is_watched && AutoStream::choice(&std::io::stdout()) != ColorChoice::Never {
            return Ok(patch::coloured(&String::from_utf8_lossy(&self.printed)).into_bytes());
        }
        Ok(self.printed)
    }
}
