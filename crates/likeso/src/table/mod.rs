//! One table layer for every command: any format in, as batches of [`Cells`] on all cores and in
//! flat memory.
//!
//! [`Table::read_all`] reads a small table whole, and [`Table::scan`] passes over one of any size.
//! A [`Rewriter`] writes a table again with some cells filled, and a [`TableWriter`] writes a new one.

mod cells;
mod format;
mod header;
mod made;
mod parquet;
mod rewrite;
mod scan;
mod text;
mod writer;
mod xlsx;

use std::path::Path;

pub use self::cells::{Cells, Kind};
pub use self::format::{Format, ReadOptions};
pub use self::header::list;
pub use self::made::Made;
use self::parquet::Parquet;
pub use self::rewrite::{Filler, Plan, Rewriter};
pub use self::text::LINE_COLUMN;
use self::text::Text;
pub use self::writer::{Layout, Rows, TableWriter};
use self::xlsx::Sheet;
use crate::files::Input;
use crate::{Error, Result, limits, terminal};

/// How an Arrow timestamp reads as text.
pub const TIMESTAMP_FORMAT: &str = "%Y-%m-%d %H:%M:%S%.f";

/// A table whose columns are known, and whose rows can be passed over.
pub struct Table {
    name: String,
    columns: Vec<String>,
    source: Source,
    answered: u64,
}

enum Source {
    Text(Input, Text),
    Sheet(Sheet),
    Parquet(Parquet),
}

impl Table {
    /// Opens a file, or standard input for `-`, for any number of passes. A pipe is first copied to a
    /// temporary file.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        let mut input = Input::open(path)?;
        input.spool()?;
        Self::read(input, options, false)
    }

    /// Opens a table for one pass. A pipe of text is read as it comes. The columns of JSON Lines
    /// may be only the keys of its first rows, and the expected ones.
    pub fn stream(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::read(Input::open(path)?, options, true)
    }

    fn read(input: Input, options: &ReadOptions, one_pass: bool) -> Result<Self> {
        let mut input = input.with_encoding(options.encoding);
        let name = input.name().to_owned();
        let format = format_of(&input, options)?;
        if options.sheet.is_some() && format != Some(Format::Xlsx) {
            return Err(Error::invalid(format!("--sheet is for workbooks, and {name} is not one")));
        }
        let (columns, source) = match format {
            Some(Format::Xlsx) => {
                let sheet = Sheet::open(&mut input, options)?;
                (sheet.columns.clone(), Source::Sheet(sheet))
            }
            Some(Format::Parquet) => {
                let file = Parquet::open(&mut input)?;
                (file.columns(), Source::Parquet(file))
            }
            _ => {
                let text = Text::open(&mut input, format, options, one_pass)?;
                (text.columns.clone(), Source::Text(input, text))
            }
        };
        check_width(&name, columns.len())?;
        let table = Self { name, columns, source, answered: 0 };
        if let Some(guess) = table.guessed_header() {
            terminal::note(format_args!("{guess}; --header-row names another"));
        }
        Ok(table)
    }

    /// What messages call this table.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The format that it is read as.
    pub fn format(&self) -> Format {
        match &self.source {
            Source::Text(_, text) => text.format,
            Source::Sheet(_) => Format::Xlsx,
            Source::Parquet(_) => Format::Parquet,
        }
    }

    /// The columns' names, which are distinct.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The column with this name, allowing for letter case and spacing where that leaves only one.
    pub fn position(&self, name: &str) -> Option<usize> {
        header::position(&self.columns, name)
    }

    /// The column that a user means by a name or a number. The error lists the columns.
    pub fn column(&self, name: &str) -> Result<usize> {
        header::look_up(&self.columns, name, "column").map_err(|error| error.within(&self.name))
    }

    /// Makes the first `rows` rows count as [answered](Cells::is_answered) even where they are empty.
    pub fn set_answered(&mut self, rows: u64) {
        self.answered = rows;
    }

    /// What was guessed in reading the rows so far.
    pub fn guesses(&self) -> Vec<String> {
        let encoding =
            if let Source::Text(input, _) = &self.source { input.guessed_encoding() } else { None };
        self.guessed_header().into_iter().chain(encoding).collect()
    }

    fn guessed_header(&self) -> Option<String> {
        let row = match &self.source {
            Source::Text(_, text) => text.guessed_header,
            Source::Sheet(sheet) => sheet.guessed_header,
            Source::Parquet(_) => None,
        };
        row.map(|row| format!("row {row} of {} is taken as the header", self.name))
    }

    /// Whether there can be another pass.
    pub fn is_rereadable(&self) -> bool {
        !matches!(&self.source, Source::Text(input, _) if input.is_pipe())
    }
}

/// The format that the flags, the first bytes or the extension give, in that order.
fn format_of(input: &Input, options: &ReadOptions) -> Result<Option<Format>> {
    let by_magic = match input.magic() {
        b"PK\x03\x04" => Some(Format::Xlsx),
        b"PAR1" => Some(Format::Parquet),
        b"\xd0\xcf\x11\xe0" => {
            let advice = "is an old or password-protected workbook; save it as a plain xlsx file";
            return Err(Error::invalid(format!("{} {advice}", input.name())));
        }
        _ => None,
    };
    let by_name = input.path().and_then(Format::of_path);
    Ok(options.format.or(by_magic).or(by_name).or(options.prefer_lines.then_some(Format::Lines)))
}

fn check_width(name: &str, columns: usize) -> Result<()> {
    if columns > limits::COLUMNS {
        return Err(Error::invalid(format!("{name} has more columns than the limit of {}", limits::COLUMNS)));
    }
    Ok(())
}
