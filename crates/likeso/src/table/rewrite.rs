//! Writes a table again with some cells filled: in its own format, where all else is copied as it
//! is, or in another.

use std::io::Write;

use super::cells::{Cells, Fault, Kind};
use super::scan::{pass_text, sorted};
use super::text::{Parsed, Text};
use super::writer::BYTE_ORDER_MARK;
use super::{Format, Layout, Made, Source, Table, TableWriter, parquet, xlsx};
use crate::files::{Input, Output};
use crate::{Error, Result, terminal};

/// Makes the new cells of a table, a batch at a time and on many threads.
pub trait Filler: Sync {
    /// What is counted in one batch.
    type Tally: Send;

    /// Makes one column for each of the plan's targets, in their order.
    fn fill(&self, cells: &Cells) -> (Vec<Made>, Self::Tally);

    /// Takes each batch's tally in the table's order, with the number of rows before that batch.
    fn tally(&self, tally: Self::Tally, rows_before: u64);

    /// After the last tally, the cells to highlight: a row counted from 1, and a column.
    fn doubtful(&self) -> Vec<(u64, usize)>;
}

/// Which columns of a table are read, and which are filled.
pub struct Plan {
    /// The table's columns, then the new ones.
    pub(super) names: Vec<String>,
    /// The columns that the filler reads, and the targets that the table has. Sorted and distinct.
    pub(super) reads: Vec<usize>,
    pub(super) targets: Vec<usize>,
    pub(super) highlight: bool,
}

impl Plan {
    /// A plan to fill the columns named `targets`, adding at the end those that `table` lacks.
    /// `highlight` colours the doubtful cells of a workbook.
    pub fn new(table: &mut Table, reads: &[usize], targets: &[String], highlight: bool) -> Result<Self> {
        let mut names = table.columns.clone();
        let mut columns = Vec::new();
        for name in targets {
            let column = table.position(name).unwrap_or_else(|| {
                names.push(name.clone());
                names.len() - 1
            });
            if reads.contains(&column) || columns.contains(&column) || names[..column].contains(name) {
                let (table, name) = (&table.name, terminal::quoted(name));
                return Err(Error::invalid(format!(
                    "{table}: the column {name} is already in use; name another with --column"
                )));
            }
            columns.push(column);
        }
        // A row further down may have a key that the first rows lack, and it must not be written twice.
        if let Source::Text(_, text) = &mut table.source
            && text.format == Format::Jsonl
        {
            (text.columns, table.columns) = (names.clone(), names.clone());
        }
        let existing = columns.iter().filter(|&&column| column < table.columns.len());
        let reads = sorted(&reads.iter().chain(existing).copied().collect::<Vec<_>>());
        Ok(Self { names, reads, targets: columns, highlight })
    }

    /// The column of each target. One past the table's own is new.
    pub fn targets(&self) -> &[usize] {
        &self.targets
    }

    pub(super) fn in_column_order<'a>(&self, made: &'a [Made]) -> Vec<(usize, &'a Made)> {
        let mut ordered: Vec<_> = self.targets.iter().copied().zip(made).collect();
        ordered.sort_by_key(|(column, _)| *column);
        ordered
    }
}

/// Writes one filled table, or several with the same columns one after another under one header.
/// Dropping it unfinished leaves no file.
pub struct Rewriter {
    format: Format,
    destination: Destination,
    /// The first table's columns and separator.
    first: Option<(Vec<String>, Option<u8>)>,
}

enum Destination {
    /// The input's own bytes are copied. `mid_line` tells whether they lack a last line end.
    Copy {
        output: Box<Output>,
        mid_line: bool,
    },
    Convert(Box<TableWriter>),
}

impl Rewriter {
    /// Prepares to write `first` as `format`, and other tables after it if there are `several`.
    pub fn new(output: Output, format: Format, first: &Table, plan: &Plan, several: bool) -> Result<Self> {
        refuse_terminal(&output, format)?;
        if plan.highlight && format != Format::Xlsx {
            return Err(Error::invalid(
                "--highlight colours the cells of a workbook; write one with -o FILE.xlsx",
            ));
        }
        let destination = if first.can_copy_to(format) && !(several && format.is_binary()) {
            Destination::Copy { output: Box::new(output), mid_line: false }
        } else {
            let columns = if format == Format::Lines {
                plan.targets.iter().map(|&column| plan.names[column].clone()).collect()
            } else {
                plan.names.clone()
            };
            Destination::Convert(Box::new(TableWriter::new(output, first.layout(format, columns))?))
        };
        Ok(Self { format, destination, first: None })
    }

    /// Writes `table` with the plan's targets filled, and returns its number of rows.
    pub fn add(&mut self, table: &mut Table, plan: &Plan, filler: &impl Filler) -> Result<u64> {
        let is_first = self.first.is_none();
        let own = (plan.names.clone(), table.separator());
        let first = self.first.get_or_insert_with(|| own.clone());
        let fits = match self.destination {
            Destination::Copy { .. } => {
                table.can_copy_to(self.format) && (self.format == Format::Jsonl || own == *first)
            }
            Destination::Convert(_) => own.0 == first.0 || self.format == Format::Lines,
        };
        if !fits {
            let advice = "so they cannot make one table; run them one at a time, or with --in-place";
            return Err(Error::invalid(format!(
                "{} differs from the first file in its columns or format, {advice}",
                table.name
            )));
        }
        let answered = table.answered;
        match (&mut self.destination, &mut table.source) {
            (Destination::Convert(writer), _) => convert(table, plan, filler, writer),
            (Destination::Copy { output, .. }, Source::Sheet(sheet)) => {
                xlsx::patch::rewrite(sheet, answered, plan, filler, output)
            }
            (Destination::Copy { output, .. }, Source::Parquet(file)) => {
                parquet::rewrite::rewrite(file, answered, plan, filler, output)
            }
            (Destination::Copy { output, mid_line }, Source::Text(input, text)) => {
                if is_first {
                    let top = text.top(&plan.names[text.columns.len()..]);
                    output.write_all(if needs_mark(input) { BYTE_ORDER_MARK } else { b"" })?;
                    output.write_all(&top)?;
                    *mid_line = top.last().is_some_and(|last| !b"\r\n".contains(last));
                } else if std::mem::take(mid_line) {
                    output.write_all(text.line_end().as_bytes())?;
                }
                splice(input, text, answered, plan, filler, output, mid_line)
            }
        }
    }

    /// Completes the output, and gives the file its name.
    pub fn finish(self) -> Result<()> {
        match self.destination {
            Destination::Copy { output, .. } => output.finish(),
            Destination::Convert(writer) => writer.finish(),
        }
    }
}

pub(super) fn refuse_terminal(output: &Output, format: Format) -> Result<()> {
    if format.is_binary() && output.is_terminal() {
        return Err(Error::invalid("the output is not text; name a file with -o, or pass --to csv"));
    }
    Ok(())
}

impl Table {
    fn separator(&self) -> Option<u8> {
        if let Source::Text(_, text) = &self.source { text.separator() } else { None }
    }

    fn can_copy_to(&self, format: Format) -> bool {
        format == self.format() || (format == Format::Tsv && self.separator() == Some(b'\t'))
    }

    /// A layout in another format that keeps what it can of this table's.
    fn layout(&self, format: Format, columns: Vec<String>) -> Layout {
        let mut layout = Layout::new(format, columns);
        match &self.source {
            Source::Text(input, text) => {
                layout.has_header = !text.lacks_header();
                layout.has_mark = needs_mark(input) && matches!(format, Format::Csv | Format::Tsv);
                layout.line_end = Some(text.line_end()).filter(|end| end.ends_with('\n')).unwrap_or("\n");
            }
            Source::Sheet(sheet) => layout.has_header = !sheet.lacks_header(),
            Source::Parquet(_) => {}
        }
        layout
    }
}

/// Without the mark, the program that saved another encoding would misread UTF-8.
fn needs_mark(input: &Input) -> bool {
    input.had_mark() || input.encoding() != encoding_rs::UTF_8
}

/// Copies the data rows with the made cells put in.
fn splice<F: Filler>(
    input: &mut Input,
    text: &mut Text,
    answered: u64,
    plan: &Plan,
    filler: &F,
    output: &mut Output,
    mid_line: &mut bool,
) -> Result<u64> {
    let is_pipe = input.is_pipe();
    let work = |parsed: Parsed| {
        let (made, tally) = filler.fill(&parsed.cells);
        Ok((parsed.splice(&plan.names, &plan.in_column_order(&made))?, tally))
    };
    pass_text(input, text, answered, &plan.reads, work, |(bytes, tally), before| {
        filler.tally(tally, before);
        output.write_all(&bytes)?;
        *mid_line = bytes.last().map_or(*mid_line, |last| !b"\r\n".contains(last));
        if is_pipe {
            output.flush_if_watched()?;
        }
        Ok(())
    })
}

fn convert<F: Filler>(table: &mut Table, plan: &Plan, filler: &F, writer: &mut TableWriter) -> Result<u64> {
    let layout = writer.layout().clone();
    let only_targets = layout.format == Format::Lines;
    let written: Vec<usize> =
        if only_targets { plan.targets.clone() } else { (0..plan.names.len()).collect() };
    let wanted: Vec<usize> =
        if only_targets { plan.reads.clone() } else { (0..table.columns.len()).collect() };
    let targets: Vec<Option<usize>> =
        written.iter().map(|column| plan.targets.iter().position(|target| target == column)).collect();
    let work = |cells: Cells| {
        let (made, tally) = filler.fill(&cells);
        let mut rows = layout.rows();
        for row in 0..cells.rows {
            let cell = |(&column, target): (&usize, &Option<usize>)| match target {
                None if cells.kind(row, column) == Kind::Missing => (Kind::Null, ""),
                Some(target) if let Some(text) = made[*target].get(row) => (Kind::Text, text),
                // A cell that was not filled must not come back as an example with an empty answer.
                Some(_) if column >= cells.width || !cells.is_answered(row, column) => (Kind::Missing, ""),
                Some(_) if cells.kind(row, column) != Kind::Literal => (Kind::Text, cells.text(row, column)),
                _ => (cells.kind(row, column), cells.text(row, column)),
            };
            rows.push_typed(written.iter().zip(&targets).map(cell))
                .map_err(|error| Fault { row, cause: error.to_string() })?;
        }
        Ok((rows, tally))
    };
    let rows = table.pass(&wanted, work, |(rows, tally), before| {
        filler.tally(tally, before);
        writer.write(rows)
    })?;
    if plan.highlight {
        writer.highlight(filler.doubtful());
    }
    Ok(rows)
}
