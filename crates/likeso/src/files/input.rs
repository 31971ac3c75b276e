//! A file or a pipe to read from.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use super::decode::{Decoder, choice};
use super::{is_standard, named};
use crate::{Error, Result, limits, terminal};

/// A source of bytes whose errors name the file.
pub type Reader = Box<dyn Read + Send + Sync>;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const MAGIC_BYTES: u64 = 4;

/// A file or a pipe. A file can be read many times, one reader after another; a pipe only once,
/// unless it is first [spooled](Self::spool).
pub struct Input {
    name: String,
    path: Option<PathBuf>,
    source: Source,
    magic: Vec<u8>,
    encoding: Arc<OnceLock<&'static Encoding>>,
    had_mark: bool,
}

enum Source {
    File(File),
    Pipe(Option<Reader>),
}

impl Input {
    /// Opens `path`, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = if is_standard(path) { "standard input".into() } else { path.display().to_string() };
        let (source, magic) = Self::connect(path).map_err(|error| named(&error, "read", &name))?;
        let path = (!is_standard(path)).then(|| path.to_owned());
        Ok(Self { name, path, source, magic, encoding: Arc::default(), had_mark: false })
    }

    fn connect(path: &Path) -> io::Result<(Source, Vec<u8>)> {
        let mut pipe: Reader = if is_standard(path) {
            Box::new(io::stdin())
        } else {
            let mut file = File::open(path)?;
            if file.metadata()?.is_file() {
                let magic = first_bytes(&mut file)?;
                return Ok((Source::File(file), magic));
            }
            Box::new(file)
        };
        let magic = first_bytes(&mut pipe)?;
        Ok((Source::Pipe(Some(Box::new(Cursor::new(magic.clone()).chain(pipe)))), magic))
    }

    /// Reads the text in this encoding, unless it has a byte order mark. `None` leaves it to be detected.
    pub fn with_encoding(self, encoding: Option<&'static Encoding>) -> Self {
        Self { encoding: Arc::new(encoding.map(OnceLock::from).unwrap_or_default()), ..self }
    }

    /// What messages call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path, unless this is standard input.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The first four bytes, which tell binary formats apart.
    pub fn magic(&self) -> &[u8] {
        &self.magic
    }

    /// Whether this can be read only once.
    pub fn is_pipe(&self) -> bool {
        matches!(self.source, Source::Pipe(_))
    }

    /// The encoding of the text read so far.
    pub fn encoding(&self) -> &'static Encoding {
        self.encoding.get().copied().unwrap_or(UTF_8)
    }

    /// What to tell the user if the text so far is not UTF-8, and no byte order mark said so.
    pub fn guessed_encoding(&self) -> Option<String> {
        choice(&self.name, self.encoding()).filter(|_| !self.had_mark)
    }

    /// Whether the text began with a byte order mark.
    pub fn had_mark(&self) -> bool {
        self.had_mark
    }

    /// Copies a pipe to a nameless temporary file, so that it can be read many times.
    pub fn spool(&mut self) -> Result<()> {
        if let Source::Pipe(pipe) = &mut self.source
            && let Some(mut pipe) = pipe.take()
        {
            let copy = tempfile::tempfile().and_then(|mut file| io::copy(&mut pipe, &mut file).map(|_| file));
            self.source = Source::File(copy.map_err(|error| named(&error, "keep a copy of", &self.name))?);
        }
        Ok(())
    }

    /// The file itself, at its start, for formats that are not read in order. A pipe is spooled.
    pub fn file(&mut self) -> Result<File> {
        self.spool()?;
        let Source::File(file) = &self.source else {
            return Err(Error::invalid(format!("{} can be read only once", self.name)));
        };
        let rewound = file.try_clone().and_then(|mut file| file.rewind().map(|()| file));
        Ok(rewound.map_err(|error| named(&error, "read", &self.name))?)
    }

    /// The bytes from the start, unpacked if they are gzip. A large file shows a progress bar.
    pub fn bytes(&mut self) -> Result<Reader> {
        let mut reader = match &mut self.source {
            Source::Pipe(pipe @ Some(_)) => pipe.take().unwrap_or_else(|| Box::new(io::empty())),
            _ => {
                let file = self.file()?;
                match terminal::progress(&self.name, file.metadata()?.len()) {
                    Some(bar) => Box::new(bar.wrap_read(file)) as Reader,
                    None => Box::new(file),
                }
            }
        };
        if self.magic.starts_with(GZIP_MAGIC) {
            reader = Box::new(MultiGzDecoder::new(reader));
        }
        Ok(Box::new(Named { reader, name: self.name.clone() }))
    }

    /// The text from the start as UTF-8, without a byte order mark.
    ///
    /// Text that is UTF-8 already is passed on unchecked, so that [`into_text`](super::into_text) can
    /// check its chunks in parallel.
    pub fn text(&mut self) -> Result<Reader> {
        let mut bytes = self.bytes()?;
        let mut start = first_bytes(&mut bytes)?;
        if let Some((encoding, length)) = Encoding::for_bom(&start) {
            start.drain(..length);
            (self.had_mark, self.encoding) = (true, Arc::new(OnceLock::from(encoding)));
        }
        let bytes = Box::new(Cursor::new(start).chain(bytes));
        Ok(Box::new(Decoder::new(bytes, self.encoding.clone(), self.name.clone())))
    }
}

/// Reads a whole small file, such as a saved rule, as text.
pub fn read_text(path: &Path) -> Result<String> {
    let mut input = Input::open(path)?;
    let mut bytes = Vec::new();
    input.text()?.take(limits::RULE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::RULE_BYTES {
        let limit = limits::RULE_BYTES >> 20;
        return Err(Error::invalid(format!("{} is larger than the limit of {limit} MB", input.name)));
    }
    String::from_utf8(bytes).map_err(|_| Error::invalid(format!("{} is not UTF-8 text", input.name)))
}

fn first_bytes(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAGIC_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

struct Named {
    reader: Reader,
    name: String,
}

impl Read for Named {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).map_err(|error| named(&error, "read", &self.name))
    }
}
