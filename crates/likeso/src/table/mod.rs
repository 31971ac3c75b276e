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
mod text;
mod writer;
mod xlsx;

use std::collections::HashMap;
use std::path::Path;

use self::cells::Fault;
pub use self::cells::{Cells, Kind};
pub use self::format::{Format, ReadOptions};
pub use self::header::list;
pub use self::made::Made;
use self::parquet::Parquet;
pub use self::rewrite::{Filler, Plan, Rewriter};
pub use self::text::LINE_COLUMN;
use self::text::{Parsed, Text};
pub use self::writer::{Layout, Rows, TableWriter};
use self::xlsx::Sheet;
use crate::files::Input;
use crate::{Error, Result, limits, parallel, terminal};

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

/// The work on one batch and its number of rows, or why it could not be read.
type Worked<T> = Result<std::result::Result<(T, usize), Fault>>;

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

    /// Every row of a small table, with nulls and missing cells as empty strings.
    pub fn read_all(&mut self) -> Result<Vec<Vec<String>>> {
        let columns: Vec<usize> = (0..self.columns.len()).collect();
        let copy = |cells: &Cells| -> Vec<Vec<String>> {
            let row = |row| columns.iter().map(|&column| cells.text(row, column).to_owned()).collect();
            (0..cells.rows()).map(row).collect()
        };
        let mut rows = Vec::new();
        self.scan(&columns, copy, |more, _| {
            rows.extend(more);
            Ok(())
        })?;
        Ok(rows)
    }

    /// Passes over the `wanted` columns, and returns the number of rows.
    ///
    /// `work` runs on batches in parallel. `take` is given its results in the table's order, each with
    /// the number of rows before its batch.
    pub fn scan<T: Send>(
        &mut self,
        wanted: &[usize],
        work: impl Fn(&Cells) -> T + Sync,
        take: impl FnMut(T, u64) -> Result<()> + Send,
    ) -> Result<u64> {
        self.pass(wanted, |cells| Ok(work(&cells)), take)
    }

    /// As [`scan`](Self::scan), and gives `take` each batch too.
    pub fn scan_cells<T: Send>(
        &mut self,
        wanted: &[usize],
        work: impl Fn(&Cells) -> T + Sync,
        mut take: impl FnMut(T, Cells, u64) -> Result<()> + Send,
    ) -> Result<u64> {
        self.pass(
            wanted,
            |cells| Ok((work(&cells), cells)),
            |(result, cells), before| take(result, cells, before),
        )
    }

    /// Runs `work` on the first batch alone, if there is one.
    pub fn peek<T: Send>(
        &mut self,
        wanted: &[usize],
        work: impl Fn(&Cells) -> T + Sync,
    ) -> Result<Option<T>> {
        let mut first = None;
        let outcome = self.scan(wanted, work, |result, _| {
            first = Some(result);
            // As with a closed pipe, the reader has seen enough.
            Err(Error::ClosedPipe)
        });
        if first.is_some() { Ok(first) } else { outcome.map(|_| None) }
    }

    /// The `wanted` cells of a few rows, which are counted from 1. This passes over the whole table.
    pub fn fetch(&mut self, rows: &[u64], wanted: &[usize]) -> Result<HashMap<u64, Vec<String>>> {
        let mut found = HashMap::new();
        self.pass(wanted, Ok, |cells, before| {
            for &row in rows.iter().filter(|&&row| row > before && row <= before + cells.rows as u64) {
                let text = |&column| cells.text((row - before - 1) as usize, column).to_owned();
                found.insert(row, wanted.iter().map(text).collect());
            }
            Ok(())
        })?;
        Ok(found)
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

    fn pass<T: Send>(
        &mut self,
        wanted: &[usize],
        work: impl Fn(Cells) -> std::result::Result<T, Fault> + Sync,
        take: impl FnMut(T, u64) -> Result<()> + Send,
    ) -> Result<u64> {
        let (wanted, answered) = (&sorted(wanted), self.answered);
        let counted = |cells: Cells| {
            let rows = cells.rows;
            cells.check_sizes(wanted).and_then(|()| work(cells)).map(|result| (result, rows))
        };
        match &mut self.source {
            Source::Text(input, text) => {
                pass_text(input, text, answered, wanted, |parsed| work(parsed.cells), take)
            }
            Source::Sheet(sheet) => pass(
                &self.name,
                sheet.batch_starts(),
                |start| Ok(counted(sheet.cells(start, answered))),
                take,
            ),
            Source::Parquet(file) => {
                let (progress, mut before) = (file.progress(), 0);
                let jobs = file.batches(wanted, None)?.map(|batch| {
                    let answered = answered.saturating_sub(before);
                    before += batch.as_ref().map_or(0, |batch| batch.num_rows() as u64);
                    progress(before);
                    (batch, answered)
                });
                pass(
                    &self.name,
                    jobs,
                    |(batch, answered)| file.cells(batch, wanted, answered).map(counted),
                    take,
                )
            }
        }
    }
}

fn sorted(columns: &[usize]) -> Vec<usize> {
    let mut columns = columns.to_vec();
    columns.sort_unstable();
    columns.dedup();
    columns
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

fn pass_text<T: Send>(
    input: &mut Input,
    text: &mut Text,
    mut answered: u64,
    wanted: &[usize],
    work: impl Fn(Parsed) -> std::result::Result<T, Fault> + Sync,
    take: impl FnMut(T, u64) -> Result<()> + Send,
) -> Result<u64> {
    let chunks = text.chunks(input)?;
    let text = &*text;
    // A chunk does not know its row numbers, so those that may hold answered rows are counted first.
    let jobs = chunks.map(|chunk| {
        let (chunk, here) = (chunk?, answered);
        if answered > 0 {
            let rows = text.parse(chunk.clone(), &[]).map_or(0, |parsed| parsed.cells.rows);
            answered = answered.saturating_sub(rows as u64);
        }
        Ok((chunk, here))
    });
    let work = |job: Result<(Vec<u8>, u64)>| {
        let (chunk, answered) = job?;
        Ok(text.parse(chunk, wanted).and_then(|mut parsed| {
            parsed.cells.answered = answered as usize;
            parsed.cells.check_sizes(wanted)?;
            let rows = parsed.cells.rows;
            Ok((work(parsed)?, rows))
        }))
    };
    pass(input.name(), jobs, work, take)
}

/// Runs `work` on all jobs, and numbers their rows.
fn pass<J: Send, T: Send>(
    name: &str,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> Worked<T> + Sync,
    mut take: impl FnMut(T, u64) -> Result<()> + Send,
) -> Result<u64> {
    let mut before = 0;
    parallel::in_order(jobs, work, |worked| {
        let (result, rows) = worked?.map_err(|fault| row_error(name, before, fault))?;
        take(result, before)?;
        before += rows as u64;
        Ok(())
    })?;
    Ok(before)
}

fn row_error(name: &str, rows_before: u64, fault: Fault) -> Error {
    Error::invalid(format!("{name}, row {}: {}", rows_before + fault.row as u64 + 1, fault.cause))
}

fn check_width(name: &str, columns: usize) -> Result<()> {
    if columns > limits::COLUMNS {
        return Err(Error::invalid(format!("{name} has more columns than the limit of {}", limits::COLUMNS)));
    }
    Ok(())
}
