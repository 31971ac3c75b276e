//! Tables that are text: CSV and TSV, JSON Lines, and plain lines.

pub(super) mod csv;
pub(super) mod jsonl;
pub(super) mod lines;
mod sniff;
mod split;

use std::collections::HashSet;
use std::io::{self, Cursor, Read};

use self::split::Dialect;
use super::cells::{Cells, Fault};
use super::made::Made;
use super::scan::pass;
use super::{Format, ReadOptions, check_width, header};
use crate::files::{CHUNK_BYTES, Chunks, Input, Reader, into_text};
use crate::{Error, Result, limits};

/// The name of the only column of plain lines.
pub const LINE_COLUMN: &str = "line";

const HEAD_BYTES: usize = 64 << 10;
/// Bounds the cells of a chunk in a wide table whose rows leave most of them out.
const CHUNK_CELLS: usize = 16 << 20;

#[derive(Debug, Clone, Copy)]
enum Syntax {
    Csv(Dialect),
    Json,
    Lines { newline: u8 },
}

/// A text table whose top has been read.
pub(super) struct Text {
    pub format: Format,
    pub columns: Vec<String>,
    /// The header's row, counted from 1, if it was found below a title.
    pub guessed_header: Option<usize>,
    syntax: Syntax,
    /// The start of the text, which is all of a small file.
    head: Vec<u8>,
    is_whole: bool,
    /// What follows the head in a pipe.
    rest: Option<Reader>,
    header_end: Option<usize>,
    body: usize,
}

/// A chunk's cells, and what is needed to write it again.
pub(super) struct Parsed {
    pub cells: Cells,
    places: Places,
    length: usize,
}

enum Places {
    Csv(Dialect, csv::Places),
    Json(jsonl::Places),
    Lines,
}

impl Text {
    /// Reads the top of `input`. With no `format`, it is JSON Lines if it starts as that does, or else CSV.
    pub fn open(
        input: &mut Input,
        format: Option<Format>,
        options: &ReadOptions,
        one_pass: bool,
    ) -> Result<Self> {
        let is_pipe = input.is_pipe();
        let mut reader = input.text()?;
        let (head, is_whole) = read_head(&mut reader, is_pipe && format == Some(Format::Lines))?;
        let name = input.name();
        if head.iter().take(1024).filter(|&&byte| byte == 0).count() * 8 > head.len().min(1024) {
            let advice = "if it is UTF-16 without a byte order mark, pass --encoding utf-16le or utf-16be";
            return Err(Error::invalid(format!("{name} is not text; {advice}")));
        }
        let is_json = head.trim_ascii_start().starts_with(b"{");
        let is_named = format.is_some();
        let format = format.unwrap_or(if is_json { Format::Jsonl } else { Format::Csv });
        let rest = (is_pipe && !is_whole).then_some(reader);
        let (syntax, columns) = (Syntax::Lines { newline: newline(&head) }, vec![LINE_COLUMN.to_owned()]);
        let mut text = Self {
            format,
            columns,
            guessed_header: None,
            syntax,
            head,
            is_whole,
            rest,
            header_end: None,
            body: 0,
        };
        match format {
            Format::Lines => {}
            Format::Jsonl => text.find_keys(input, options, one_pass)?,
            _ => text.find_header(options).map_err(|error| error.within(name))?,
        }
        if !is_named && text.separator() == Some(b'\t') {
            text.format = Format::Tsv;
        }
        Ok(text)
    }

    fn find_header(&mut self, options: &ReadOptions) -> Result<()> {
        let top = sniff::sniff(&self.head, self.is_whole, self.format, options)?;
        if str::from_utf8(&self.head[..top.body]).is_err() {
            return Err(Error::invalid("its header is not UTF-8; name the encoding with --encoding"));
        }
        (self.syntax, self.columns) = (Syntax::Csv(top.dialect), top.columns);
        (self.header_end, self.body, self.guessed_header) = (top.header_end, top.body, top.guessed_header);
        Ok(())
    }

    /// A key may first appear in any row, so all are read, unless the head will do for a single pass.
    fn find_keys(&mut self, input: &mut Input, options: &ReadOptions, one_pass: bool) -> Result<()> {
        self.syntax = Syntax::Json;
        let name = input.name().to_owned();
        let unseen = |keys: &[String]| -> Vec<String> {
            options.expected.iter().filter(|name| header::position(keys, name).is_none()).cloned().collect()
        };
        if one_pass && !self.is_whole {
            let head = self.head[..self.syntax.cut(&self.head).unwrap_or(0)].to_vec();
            let mut keys = keys_of(&name, [Ok(head)].into_iter())?;
            if input.is_pipe() || unseen(&keys).is_empty() {
                keys.extend(unseen(&keys));
                self.columns = keys;
                return Ok(());
            }
        }
        self.columns = keys_of(&name, self.chunks(input)?)?;
        if self.head.trim_ascii().is_empty() {
            self.columns = unseen(&[]);
        }
        Ok(())
    }

    /// The data rows, in chunks.
    pub fn chunks(
        &mut self,
        input: &mut Input,
    ) -> Result<impl Iterator<Item = Result<Vec<u8>>> + Send + use<>> {
        let head = || Cursor::new(self.head[self.body..].to_vec());
        let mut size = (CHUNK_CELLS / self.columns.len().max(1)).min(CHUNK_BYTES);
        let reader: Reader = if self.is_whole {
            size = size.min(self.head.len() + 1);
            Box::new(head())
        } else if let Some(rest) = self.rest.take() {
            Box::new(head().chain(rest))
        } else {
            let mut reader = input.text()?;
            io::copy(&mut reader.by_ref().take(self.body as u64), &mut io::sink())?;
            reader
        };
        let syntax = self.syntax;
        Ok(Chunks::new(reader, input, size, move |bytes: &[u8]| syntax.cut(bytes)))
    }

    /// Reads a chunk's rows.
    pub fn parse(&self, chunk: Vec<u8>, wanted: &[usize]) -> std::result::Result<Parsed, Fault> {
        self.syntax.parse(self.syntax.decode(chunk, &self.columns)?, &self.columns, wanted)
    }

    /// The separator, if this is CSV or TSV.
    pub fn separator(&self) -> Option<u8> {
        match self.syntax {
            Syntax::Csv(dialect) => Some(dialect.separator),
            _ => None,
        }
    }

    /// How the first line ends.
    pub fn line_end(&self) -> &'static str {
        match memchr::memchr(b'\n', &self.head) {
            Some(at) if self.head[..at].ends_with(b"\r") => "\r\n",
            None if self.head.contains(&b'\r') => "\r",
            _ => "\n",
        }
    }

    /// Whether the first row names the columns, in a format where it could.
    pub fn lacks_header(&self) -> bool {
        matches!(self.syntax, Syntax::Csv(_)) && self.header_end.is_none()
    }

    /// All that comes before the first data row, with the `added` columns' names at the header's end.
    pub fn top(&self, added: &[String]) -> Vec<u8> {
        let (Syntax::Csv(dialect), Some(end)) = (self.syntax, self.header_end) else { return Vec::new() };
        let mut top = self.head[..end].to_vec();
        for name in added {
            top.push(dialect.separator);
            top.extend(dialect.spaced.then_some(b' '));
            csv::write_cell(&mut top, name, dialect.separator);
        }
        top.extend_from_slice(&self.head[end..self.body]);
        top
    }
}

impl Parsed {
    /// The chunk as it was, with the made cells put in. `made` is in the order of its columns, which
    /// are numbered as in `names`.
    pub fn splice(&self, names: &[String], made: &[(usize, &Made)]) -> std::result::Result<Vec<u8>, Fault> {
        match &self.places {
            Places::Csv(dialect, places) => Ok(csv::splice(&self.cells, places, self.length, *dialect, made)),
            Places::Json(places) => Ok(jsonl::splice(&self.cells, places, self.length, names, made)),
            Places::Lines => lines::splice(&self.cells, made[0].1),
        }
    }
}

impl Syntax {
    fn cut(self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::Csv(dialect) => dialect.cut(bytes),
            Self::Json => memchr::memrchr(b'\n', bytes).map(|at| at + 1),
            Self::Lines { newline } => memchr::memrchr(newline, bytes).map(|at| at + 1),
        }
    }

    fn decode(self, chunk: Vec<u8>, columns: &[String]) -> std::result::Result<String, Fault> {
        into_text(chunk).or_else(|good| {
            let before = String::from_utf8_lossy(&good[..self.cut(&good).unwrap_or(0)]).into_owned();
            let row = self.parse(before, columns, &[])?.cells.rows;
            let cause = "it has bytes that are not UTF-8; mend them, or name the encoding with --encoding";
            Err(Fault { row, cause: cause.into() })
        })
    }

    fn parse(self, text: String, columns: &[String], wanted: &[usize]) -> std::result::Result<Parsed, Fault> {
        let length = text.len();
        let (cells, places) = match self {
            Self::Csv(dialect) => {
                let (cells, places) = csv::parse(text, dialect, columns.len(), wanted)?;
                (cells, Places::Csv(dialect, places))
            }
            Self::Json => jsonl::parse(text, columns).map(|(cells, places)| (cells, Places::Json(places)))?,
            Self::Lines { newline } => (lines::parse(text, newline), Places::Lines),
        };
        Ok(Parsed { cells, places, length })
    }
}

fn keys_of(name: &str, chunks: impl Iterator<Item = Result<Vec<u8>>> + Send) -> Result<Vec<String>> {
    let (mut keys, mut seen) = (Vec::new(), HashSet::new());
    let read =
        |chunk: Result<Vec<u8>>| Ok(Syntax::Json.decode(chunk?, &[]).and_then(|text| jsonl::keys(&text)));
    pass(name, chunks, read, |found, _| {
        keys.extend(found.into_iter().filter(|key| seen.insert(key.clone())));
        check_width(name, keys.len())
    })?;
    Ok(keys)
}

/// Reads enough to see several lines, and tells whether that is all. `hurry` settles for one line.
fn read_head(reader: &mut Reader, hurry: bool) -> Result<(Vec<u8>, bool)> {
    let (mut head, mut block, mut lines) = (Vec::new(), [0; 8 << 10], 0);
    loop {
        let length = reader.read(&mut block)?;
        head.extend_from_slice(&block[..length]);
        lines += memchr::memchr2_iter(b'\n', b'\r', &block[..length]).count();
        let is_enough =
            (hurry && block[..length].contains(&b'\n')) || (head.len() >= HEAD_BYTES && lines >= 8);
        if length == 0 || is_enough || head.len() > limits::LINE_BYTES {
            return Ok((head, length == 0));
        }
    }
}

/// The byte that ends lines: `\r` only in files from old Macs, which have no `\n` outside quotes.
fn newline(head: &[u8]) -> u8 {
    let unquoted = || head.split(|&byte| byte == b'"').step_by(2);
    let is_old_mac =
        unquoted().all(|part| !part.contains(&b'\n')) && unquoted().any(|part| part.contains(&b'\r'));
    if is_old_mac { b'\r' } else { b'\n' }
}
