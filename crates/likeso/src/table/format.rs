//! The formats of tables, and the flags that say how to read one.

use std::path::Path;

use clap::ValueEnum;
use encoding_rs::Encoding;

use crate::files::parse_encoding;

/// A format that tables are read from and written to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
#[allow(missing_docs, reason = "a doc comment would become a line of every command's help")]
pub enum Format {
    Csv,
    Tsv,
    Jsonl,
    Xlsx,
    Parquet,
    Lines,
}

impl Format {
    /// The format that a file's extension names, looking past `.gz`. `.txt` names none.
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1 {
            "csv" | "psv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            "xlsx" | "xlsm" => Some(Self::Xlsx),
            "parquet" | "pq" => Some(Self::Parquet),
            _ => None,
        }
    }

    /// The format of an output: the one asked for with `--to`, else its extension's, else `otherwise`.
    pub fn of_output(to: Option<Self>, path: Option<&Path>, otherwise: Self) -> Self {
        to.or_else(|| path.and_then(Self::of_path)).unwrap_or(otherwise)
    }

    /// Whether this is not text.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Xlsx | Self::Parquet)
    }
}

/// How to read a table. All of it is found from the file unless a flag says otherwise.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading the table", about = None, long_about = None)]
pub struct ReadOptions {
    /// The table's format [default: from its extension or its first bytes]
    #[arg(long)]
    pub format: Option<Format>,
    /// The character between cells, or "tab" [default: found among , ; | and tab]
    #[arg(long, value_name = "CHAR", value_parser = parse_separator, alias = "delimiter")]
    pub separator: Option<u8>,
    /// Read double quotes as ordinary characters
    #[arg(long)]
    pub no_quotes: bool,
    /// The text's encoding, such as utf-16le or windows-1252 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// The first row is data. Columns are called "column 1", "column 2", or just 1, 2
    #[arg(long)]
    pub no_header: bool,
    /// The row that names the columns, counted from 1 [default: the first below any title]
    #[arg(long, value_name = "N", conflicts_with = "no_header", value_parser = clap::value_parser!(u32).range(1..))]
    pub header_row: Option<u32>,
    /// The worksheet, by name or number [default: the only one that fits]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// Names that the caller will look for. They settle which row is the header, and which sheet is meant.
    #[arg(skip)]
    pub expected: Vec<String>,
    /// Whether text whose extension names no format is plain lines.
    #[arg(skip)]
    pub prefer_lines: bool,
}

fn parse_separator(text: &str) -> Result<u8, String> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [byte] if !b"\"\r\n\0".contains(byte) => Ok(*byte),
        _ => Err("give one ASCII character, or \"tab\"".into()),
    }
}
