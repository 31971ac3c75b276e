//! Where results go. A file appears whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use tempfile::TempPath;

use super::{is_standard, linked, named};
use crate::{Error, Result};

type Sink = BufWriter<Box<dyn Write + Send>>;

/// Standard output, or a file that is written under a temporary name until [`finish`](Self::finish).
/// Dropping it unfinished leaves the old file as it was. A name that ends in `.gz` is compressed.
pub struct Output {
    name: String,
    writer: Writer,
    pending: Option<Pending>,
    is_terminal: bool,
}

enum Writer {
    Plain(Sink),
    Gzip(Box<GzEncoder<Sink>>),
}

struct Pending {
    file: File,
    temporary: TempPath,
    destination: PathBuf,
    /// The input that this replaces, as it was before it was read.
    replaces: Option<Metadata>,
}

impl Output {
    /// Writes to `path`, or to standard output for `None` or `-`.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| !is_standard(path)) else {
            let writer = Writer::Plain(BufWriter::new(Box::new(io::stdout())));
            let is_terminal = io::stdout().is_terminal();
            return Ok(Self { name: "standard output".into(), writer, pending: None, is_terminal });
        };
        let name = path.display().to_string();
        let (file, pending) = open(path).map_err(|error| named(&error, "write", &name))?;
        let sink: Sink = BufWriter::new(Box::new(file));
        let writer = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            Writer::Gzip(Box::new(GzEncoder::new(sink, Compression::default())))
        } else {
            Writer::Plain(sink)
        };
        Ok(Self { name, writer, pending, is_terminal: false })
    }

    /// Replaces the input at `path`, keeping its permissions and any link to it. Call this
    /// before reading the file: `finish` refuses if it has changed since, and syncs before the rename.
    pub fn in_place(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let not_a_file = || Error::invalid(format!("--in-place needs a file, and {name} is not one"));
        if is_standard(path) {
            return Err(not_a_file());
        }
        let before = fs::metadata(path).map_err(|error| named(&error, "read", &name))?;
        if !before.is_file() {
            return Err(not_a_file());
        }
        let mut output = Self::create(Some(path))?;
        output.pending.as_mut().ok_or_else(not_a_file)?.replaces = Some(before);
        Ok(output)
    }

    /// Whether a person is reading this directly.
    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Whether this replaces the input.
    pub fn is_in_place(&self) -> bool {
        self.pending.as_ref().is_some_and(|pending| pending.replaces.is_some())
    }

    /// Passes on what has been written, unless nobody can see it before the end anyway.
    pub fn flush_if_watched(&mut self) -> io::Result<()> {
        if self.pending.is_none() { self.flush() } else { Ok(()) }
    }

    /// Writes what is left, and gives the file its name.
    pub fn finish(self) -> Result<()> {
        let flushed = match self.writer {
            Writer::Plain(mut sink) => sink.flush(),
            Writer::Gzip(encoder) => encoder.finish().and_then(|mut sink| sink.flush()),
        };
        let done = flushed.and_then(|()| self.pending.map_or(Ok(()), Pending::commit));
        Ok(done.map_err(|error| named(&error, "write", &self.name))?)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.writer {
            Writer::Plain(sink) => sink,
            Writer::Gzip(encoder) => encoder,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes).map_err(|error| named(&error, "write", &self.name))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush().map_err(|error| named(&error, "write", &self.name))
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Pending>)> {
    let old = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, and /dev/stdout may stand for a file that a shell has open.
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
    if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok((File::options().append(true).open(path)?, None));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let destination = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let mut builder = tempfile::Builder::new();
    builder.prefix(".likeso-").suffix(".tmp");
    #[cfg(unix)]
    if old.is_none() {
        // As for any new file, the user's umask narrows this.
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let (file, temporary) = builder.tempfile_in(destination.parent().unwrap_or(&destination))?.into_parts();
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but others may still keep its group.
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&file, None, Some(old.gid())));
        }
        file.set_permissions(old.permissions())?;
    }
    Ok((file.try_clone()?, Some(Pending { file, temporary, destination, replaces: None })))
}

impl Pending {
    fn commit(mut self) -> io::Result<()> {
        if let Some(before) = &self.replaces {
            self.file.sync_all()?;
            let now = fs::metadata(&self.destination)?;
            if now.len() != before.len() || now.modified().ok() != before.modified().ok() {
                return Err(io::Error::other("it changed while likeso was working, and is left as it is"));
            }
            if let Some(identity) = linked::identity(&now) {
                return linked::overwrite(&self.destination, identity, &mut self.file);
            }
        }
        drop(self.file);
        self.temporary.persist(&self.destination).map_err(|failure| failure.error)
    }
}

/// Writes a whole file at once, or standard output for `None` or `-`.
pub fn write_file(path: Option<&Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut output = Output::create(path)?;
    output.write_all(contents.as_ref())?;
    output.finish()
}

/// Writes a value as indented JSON, to standard output for `None` or `-`.
pub fn write_json(path: Option<&Path>, value: &impl Serialize) -> Result<()> {
    write_file(path, serde_json::to_string_pretty(value).map_err(Error::invalid)? + "\n")
}

/// Refuses a call in which one of `outputs` would overwrite one of `inputs`, or another output.
pub fn protect_inputs(inputs: &[&Path], outputs: &[Option<&Path>]) -> Result<()> {
    let mut written = Vec::new();
    for output in outputs.iter().flatten().filter(|path| !is_standard(path)) {
        let real = fs::canonicalize(output).or_else(|_| std::path::absolute(output))?;
        let name = output.display();
        if real.is_file() && inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|path| path == real))
        {
            return Err(Error::invalid(format!("{name} is an input, which only --in-place may change")));
        }
        if written.contains(&real) && (real.is_file() || !real.exists()) {
            return Err(Error::invalid(format!("{name} is named for two outputs")));
        }
        written.push(real);
    }
    Ok(())
}
