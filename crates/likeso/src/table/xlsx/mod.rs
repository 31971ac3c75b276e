//! Workbooks. A sheet is read as it shows, and filled by [patching](patch) its XML, so that all else
//! in the workbook stays as it is.

mod package;
pub(super) mod patch;
mod sheet_xml;
mod shown;
mod stale;
pub(super) mod styles;

use std::fs::File;
use std::io::BufReader;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use self::shown::Formats;
use super::cells::{Cells, Kind, Span};
use super::{ReadOptions, header, list};
use crate::files::Input;
use crate::{Error, Result, limits, terminal};

const BATCH_CELLS: usize = 32 << 10;
/// The rows that are enough to find a sheet's header.
const TOP_ROWS: u32 = 200;

type Workbook = Xlsx<BufReader<File>>;

/// One worksheet's table, in memory.
pub(super) struct Sheet {
    pub columns: Vec<String>,
    /// The number of data rows.
    pub rows: usize,
    /// The header's row, counted from 1, if it was found below a title.
    pub guessed_header: Option<usize>,
    file: File,
    file_name: String,
    name: String,
    grid: Grid,
    /// The sheet's row of the header and of the first data row, and its column of the first column.
    header_row: Option<u32>,
    first_row: u32,
    first_column: u32,
}

/// The cells that show something, in order of rows.
#[derive(Default)]
struct Grid {
    text: String,
    cells: Vec<GridCell>,
}

struct GridCell {
    row: u32,
    column: u32,
    span: Span,
    kind: Kind,
}

impl Sheet {
    pub fn open(input: &mut Input, options: &ReadOptions) -> Result<Self> {
        Self::read(input.file()?, input.name(), options).map_err(|error| error.within(input.name()))
    }

    fn read(file: File, file_name: &str, options: &ReadOptions) -> Result<Self> {
        package::Package::open(&file)?;
        let mut workbook = Xlsx::new(BufReader::new(file.try_clone()?)).map_err(unreadable)?;
        let name = choose_sheet(&mut workbook, options)?;
        let grid = Grid::read(&mut workbook, &name, u32::MAX)?;
        let (top_row, top) = grid.top(options);
        let no_header = || Error::invalid(format!("the sheet {} has no header row", terminal::quoted(&name)));
        let index = header::find(&top, options).ok_or_else(no_header)?;
        let row = top_row + index as u32;
        let guessed_header = (index > 0 && options.header_row.is_none()).then_some(row as usize + 1);
        let used = || grid.cells.iter().filter(|cell| cell.row >= row).map(|cell| cell.column);
        let (first_column, last_column) = used().min().zip(used().max()).ok_or_else(no_header)?;
        let names =
            top[index].get(first_column as usize..).filter(|_| !options.no_header).unwrap_or_default();
        let columns = header::names(names, (last_column - first_column + 1) as usize);
        let header_row = (!options.no_header).then_some(row);
        let first_row = row + u32::from(header_row.is_some());
        let rows = grid.cells.last().map_or(0, |cell| (cell.row + 1).saturating_sub(first_row)) as usize;
        if rows as u64 * columns.len() as u64 > limits::SHEET_CELLS {
            return Err(Error::invalid(format!(
                "the sheet spans more than the limit of {} cells",
                limits::SHEET_CELLS
            )));
        }
        Ok(Self {
            columns,
            rows,
            guessed_header,
            file,
            file_name: file_name.to_owned(),
            name,
            grid,
            header_row,
            first_row,
            first_column,
        })
    }

    /// The data rows at which batches start.
    pub fn batch_starts(&self) -> impl Iterator<Item = usize> + Send + use<> {
        (0..self.rows).step_by(self.batch_rows())
    }

    /// The batch that starts at a data row.
    pub fn cells(&self, start: usize, answered: u64) -> Cells {
        let mut cells = Cells::missing(self.batch_rows().min(self.rows - start), self.columns.len());
        (cells.is_grid, cells.answered) = (true, (answered as usize).saturating_sub(start));
        let (first, rows) = (self.first_row + start as u32, cells.rows as u32);
        let from_first = &self.grid.cells[self.grid.cells.partition_point(|cell| cell.row < first)..];
        for cell in from_first.iter().take_while(|cell| cell.row < first + rows) {
            let (row, column) = ((cell.row - first) as usize, (cell.column - self.first_column) as usize);
            cells.set(row, column, cell.kind, &self.grid.text[cell.span.range()]);
        }
        cells
    }

    /// Whether the first row is data.
    pub fn lacks_header(&self) -> bool {
        self.header_row.is_none()
    }

    fn batch_rows(&self) -> usize {
        (BATCH_CELLS / self.columns.len()).max(1)
    }
}

impl Grid {
    /// Reads a sheet's first `rows` rows, counted from the first that shows something.
    fn read(workbook: &mut Workbook, sheet: &str, rows: u32) -> Result<Self> {
        let is_1904 = workbook.has_1904_epoch();
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
        let formats = Formats::new(reader.styles(), is_1904);
        let mut grid = Self::default();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            if grid.cells.first().is_some_and(|first| row.saturating_sub(first.row) >= rows) {
                break;
            }
            if matches!(cell.get_value(), DataRef::Empty) {
                continue;
            }
            let (text, kind) = formats.show(cell.get_value(), style);
            let span = Span::new(grid.text.len(), grid.text.len() + text.len());
            grid.text.push_str(&text);
            if grid.text.len() as u64 > limits::WORKBOOK_BYTES {
                return Err(package::too_large());
            }
            if column as usize >= limits::COLUMNS || row >= limits::SHEET_ROWS {
                return Err(Error::invalid("a cell lies outside the sheet"));
            }
            grid.cells.extend((!text.is_empty()).then_some(GridCell { row, column, span, kind }));
        }
        grid.cells.sort_by_key(|cell| cell.row);
        Ok(grid)
    }

    /// The rows among which the header is, and the sheet's row of the first of them.
    fn top(&self, options: &ReadOptions) -> (u32, Vec<Vec<String>>) {
        let first = self.cells.first().filter(|_| options.header_row.is_none()).map_or(0, |cell| cell.row);
        let end = options.header_row.unwrap_or(first + TOP_ROWS);
        let mut rows: Vec<Vec<String>> = Vec::new();
        for cell in self.cells.iter().take_while(|cell| cell.row < end) {
            let (index, column) = ((cell.row - first) as usize, cell.column as usize);
            rows.resize_with(index + 1, Vec::new);
            let row = &mut rows[index];
            row.resize(row.len().max(column + 1), String::new());
            row[column] = self.text[cell.span.range()].to_owned();
        }
        (first, rows)
    }
}

/// The sheet that was asked for, or else the only visible one with content, or with the expected columns.
fn choose_sheet(workbook: &mut Workbook, options: &ReadOptions) -> Result<String> {
    let sheets: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect();
    if let Some(asked) = &options.sheet {
        let names: Vec<String> = sheets.into_iter().map(|sheet| sheet.name).collect();
        return Ok(names[header::look_up(&names, asked, "sheet")?].clone());
    }
    let (mut used, mut fitting) = (Vec::new(), Vec::new());
    for sheet in sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let (_, top) = Grid::read(workbook, &sheet.name, TOP_ROWS)?.top(&ReadOptions::default());
        if top.iter().any(|row| header::has_names(row, &options.expected)) {
            fitting.push(sheet.name.clone());
        }
        used.extend((!top.is_empty()).then_some(sheet.name));
    }
    match if fitting.is_empty() { used } else { fitting }.as_slice() {
        [] => Err(Error::invalid("all its visible sheets are empty")),
        [only] => Ok(only.clone()),
        several => {
            Err(Error::invalid(format!("it has the sheets {}; choose one with --sheet", list(several))))
        }
    }
}

fn unreadable(error: XlsxError) -> Error {
    package::damaged(error)
}
