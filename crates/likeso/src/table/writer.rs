//! Writes a new table in any format. Threads encode [`Rows`] apart, and one writer takes them in order.

use std::io::Write;

use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use rust_xlsxwriter::{Color, ConditionalFormatFormula, DocProperties, ExcelDateTime, Workbook, XlsxError};

use super::Format;
use super::cells::{Cells, Kind, Span};
use super::parquet::{string_array, string_schema, unwritable};
use super::rewrite::refuse_terminal;
use super::text::{csv, jsonl, lines};
use super::xlsx::styles::HIGHLIGHT;
use crate::files::Output;
use crate::{Error, Result, limits};

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const ROW_GROUP_BYTES: usize = 16 << 20;

/// A new table's format and columns.
#[derive(Debug, Clone)]
pub struct Layout {
    pub(super) format: Format,
    columns: Vec<String>,
    pub(super) has_header: bool,
    pub(super) has_mark: bool,
    pub(super) line_end: &'static str,
}

/// Some rows of a new table: encoded if it is text, and else as cells.
pub struct Rows<'a> {
    layout: &'a Layout,
    bytes: Vec<u8>,
    cells: Cells,
}

/// A new table on its way to an [`Output`]. Dropping it unfinished leaves no file.
///
/// ```
/// use likeso::files::Output;
/// use likeso::table::{Format, Layout, TableWriter};
///
/// let layout = Layout::new(Format::Csv, vec!["name".into(), "born".into()]);
/// let mut writer = TableWriter::new(Output::create(None)?, layout.clone())?;
/// let mut rows = layout.rows();
/// rows.push(["Lovelace, Ada", "1815"])?;
/// writer.write(rows)?;
/// writer.finish()?;
/// # Ok::<(), likeso::Error>(())
/// ```
pub struct TableWriter {
    layout: Layout,
    sink: Sink,
}

enum Sink {
    Text(Output),
    Sheet { output: Output, workbook: Box<Workbook>, next_row: u32 },
    Parquet(Box<ArrowWriter<Output>>),
}

impl Layout {
    /// A table with a header, whose lines end in `\n`. As [`Format::Lines`], cells are joined by tabs.
    pub fn new(format: Format, columns: Vec<String>) -> Self {
        Self { format, columns, has_header: true, has_mark: false, line_end: "\n" }
    }

    /// An empty batch of rows.
    pub fn rows(&self) -> Rows<'_> {
        Rows { layout: self, bytes: Vec::new(), cells: Cells::missing(0, self.columns.len()) }
    }
}

impl Rows<'_> {
    /// Adds a row of strings, one for each column. Fails only for a line break in [`Format::Lines`].
    #[inline]
    pub fn push<'t>(&mut self, cells: impl IntoIterator<Item = &'t str>) -> Result<()> {
        self.push_typed(cells.into_iter().map(|text| (Kind::Text, text)))
    }

    /// Adds a row whose cells may be numbers, null or missing, where the format can tell them apart.
    #[inline]
    pub fn push_typed<'t>(&mut self, cells: impl Iterator<Item = (Kind, &'t str)>) -> Result<()> {
        match self.layout.format {
            Format::Csv => self.push_separated(cells, b','),
            Format::Tsv => self.push_separated(cells, b'\t'),
            Format::Jsonl => self.push_object(cells),
            Format::Lines => self.push_line(cells)?,
            Format::Xlsx | Format::Parquet => {
                self.push_cells(cells);
                return Ok(());
            }
        }
        self.bytes.extend_from_slice(self.layout.line_end.as_bytes());
        Ok(())
    }

    #[inline]
    fn push_separated<'t>(&mut self, cells: impl Iterator<Item = (Kind, &'t str)>, separator: u8) {
        let start = self.bytes.len();
        for (_, text) in cells {
            csv::write_cell(&mut self.bytes, text, separator);
            self.bytes.push(separator);
        }
        self.bytes.truncate(self.bytes.len().saturating_sub(1).max(start));
        // Most readers would skip a blank line.
        if self.bytes.len() == start {
            self.bytes.extend_from_slice(b"\"\"");
        }
    }

    fn push_object<'t>(&mut self, cells: impl Iterator<Item = (Kind, &'t str)>) {
        self.bytes.push(b'{');
        let present = cells.zip(&self.layout.columns).filter(|((kind, _), _)| *kind != Kind::Missing);
        for (index, ((kind, text), name)) in present.enumerate() {
            self.bytes.extend((index > 0).then_some(b','));
            jsonl::write_string(&mut self.bytes, name);
            self.bytes.push(b':');
            match kind {
                Kind::Text => jsonl::write_string(&mut self.bytes, text),
                Kind::Literal => self.bytes.extend_from_slice(text.as_bytes()),
                Kind::Null | Kind::Missing => self.bytes.extend_from_slice(b"null"),
            }
        }
        self.bytes.push(b'}');
    }

    fn push_line<'t>(&mut self, cells: impl Iterator<Item = (Kind, &'t str)>) -> Result<()> {
        for (index, (_, text)) in cells.enumerate() {
            if text.contains('\n') {
                return Err(Error::invalid(lines::LINE_BREAK));
            }
            self.bytes.extend((index > 0).then_some(b'\t'));
            self.bytes.extend_from_slice(text.as_bytes());
        }
        Ok(())
    }

    fn push_cells<'t>(&mut self, row: impl Iterator<Item = (Kind, &'t str)>) {
        let cells = &mut self.cells;
        cells.rows += 1;
        cells.spans.resize(cells.rows * cells.width, Span::default());
        cells.kinds.resize(cells.rows * cells.width, Kind::Missing);
        for (column, (kind, text)) in row.take(cells.width).enumerate() {
            cells.set(cells.rows - 1, column, kind, text);
        }
    }
}

impl TableWriter {
    /// Starts a table, with its header. A workbook or Parquet file is not written to a terminal.
    pub fn new(mut output: Output, layout: Layout) -> Result<Self> {
        refuse_terminal(&output, layout.format)?;
        output.write_all(if layout.has_mark { BYTE_ORDER_MARK } else { b"" })?;
        let sink = match layout.format {
            Format::Xlsx => Sink::Sheet { output, workbook: new_workbook().map_err(unsavable)?, next_row: 0 },
            Format::Parquet => {
                let properties = WriterProperties::builder()
                    .set_compression(Compression::SNAPPY)
                    .set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
                let writer =
                    ArrowWriter::try_new(output, string_schema(&layout.columns), Some(properties.build()));
                Sink::Parquet(Box::new(writer.map_err(unwritable)?))
            }
            _ => Sink::Text(output),
        };
        let mut writer = Self { layout: layout.clone(), sink };
        if layout.has_header && matches!(layout.format, Format::Csv | Format::Tsv | Format::Xlsx) {
            let mut header = layout.rows();
            header.push(layout.columns.iter().map(String::as_str))?;
            writer.write(header)?;
        }
        Ok(writer)
    }

    /// The layout that makes this table's [`Rows`].
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Writes the next rows.
    pub fn write(&mut self, rows: Rows) -> Result<()> {
        let cells = &rows.cells;
        match &mut self.sink {
            Sink::Text(output) => {
                Ok(output.write_all(&rows.bytes).and_then(|()| output.flush_if_watched())?)
            }
            Sink::Sheet { workbook, next_row, .. } => write_sheet_rows(workbook, next_row, cells),
            Sink::Parquet(writer) => {
                let value = |row, column| {
                    matches!(cells.kind(row, column), Kind::Text | Kind::Literal)
                        .then(|| cells.text(row, column))
                };
                let array = |column| {
                    string_array(
                        (0..cells.rows).map(|row| value(row, column)),
                        cells.text.len() / cells.width,
                    )
                };
                let batch = RecordBatch::try_new(
                    string_schema(&self.layout.columns),
                    (0..cells.width).map(array).collect(),
                );
                writer.write(&batch.map_err(Error::invalid)?).map_err(unwritable)
            }
        }
    }

    /// Colours cells of a workbook, each given by its row counted from 1 and its column.
    pub fn highlight(&mut self, cells: Vec<(u64, usize)>) {
        let Sink::Sheet { workbook, .. } = &mut self.sink else { return };
        // Written rows have left memory, but a conditional format can still be laid over them.
        let colour = rust_xlsxwriter::Format::new().set_background_color(Color::RGB(HIGHLIGHT));
        let always = ConditionalFormatFormula::new().set_rule("=TRUE").set_format(colour);
        for sheet in workbook.worksheets_mut() {
            for &(row, column) in &cells {
                let (row, column) = (row as u32 - u32::from(!self.layout.has_header), column as u16);
                // This fails only for a cell outside the sheet, which has nothing to colour.
                let _ = sheet.add_conditional_format(row, column, row, column, &always);
            }
        }
    }

    /// Completes the table, and gives the file its name.
    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Text(output) => output.finish(),
            Sink::Parquet(writer) => writer.into_inner().map_err(unwritable)?.finish(),
            Sink::Sheet { mut output, mut workbook, .. } => {
                output.write_all(&workbook.save_to_buffer().map_err(unsavable)?)?;
                output.finish()
            }
        }
    }
}

fn new_workbook() -> std::result::Result<Box<Workbook>, XlsxError> {
    let mut workbook = Box::new(Workbook::new());
    // The same input gives the same bytes, whenever it is run.
    workbook
        .set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    workbook.add_worksheet_with_constant_memory()?;
    Ok(workbook)
}

fn write_sheet_rows(workbook: &mut Workbook, next_row: &mut u32, cells: &Cells) -> Result<()> {
    let sheet = workbook.worksheet_from_index(0).map_err(unsavable)?;
    for row in 0..cells.rows {
        if *next_row >= limits::SHEET_ROWS {
            return Err(Error::invalid(format!(
                "a worksheet holds only {} rows; write CSV or Parquet",
                limits::SHEET_ROWS
            )));
        }
        for column in (0..cells.width).filter(|&column| !cells.text(row, column).is_empty()) {
            let text = cells.text(row, column);
            // A workbook keeps 15 digits of a number, so a longer id stays text.
            let is_short_literal = cells.kind(row, column) == Kind::Literal && text.len() <= 15;
            let written =
                match text.parse::<f64>().ok().filter(|number| is_short_literal && number.is_finite()) {
                    Some(number) => sheet.write_number(*next_row, column as u16, number),
                    None => sheet.write_string(*next_row, column as u16, text),
                };
            written.map_err(|error| unsavable(error).within(format_args!("row {}", *next_row + 1)))?;
        }
        *next_row += 1;
    }
    Ok(())
}

fn unsavable(error: XlsxError) -> Error {
    Error::invalid(format!("cannot write the workbook: {error}"))
}
