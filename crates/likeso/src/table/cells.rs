//! A batch of rows, which looks the same whatever format it came from.

use likeso_core::text::shape::lanes;

use crate::limits;

/// Where a cell's text lies in its batch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// A batch is far smaller than 4 GB, by the limit on a line.
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What a cell holds besides its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A string.
    Text,
    /// A number, truth value, array or object, whose text is valid JSON.
    Literal,
    /// JSON's `null`.
    Null,
    /// A key that the row lacks, or Parquet's null.
    Missing,
}

/// Why a row cannot be read. `row` counts from 0 within its batch.
#[derive(Debug)]
pub(super) struct Fault {
    pub row: usize,
    pub cause: String,
}

/// Some consecutive rows of a table. Only the columns that were asked for are sure to be right.
#[derive(Debug, Default)]
pub struct Cells {
    pub(super) text: String,
    /// Row after row, each `width` long.
    pub(super) spans: Vec<Span>,
    /// As long as `spans`, or empty if every cell is text.
    pub(super) kinds: Vec<Kind>,
    pub(super) width: usize,
    pub(super) rows: usize,
    /// Whether, as in a spreadsheet, an empty cell cannot be told from a missing one.
    pub(super) is_grid: bool,
    /// How many of the first rows count as answered even where they are empty.
    pub(super) answered: usize,
}

impl Cells {
    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// A cell's text, which is empty for a null or a missing cell.
    #[inline(always)]
    pub fn text(&self, row: usize, column: usize) -> &str {
        &self.text[self.spans[row * self.width + column].range()]
    }

    /// What a cell holds besides its text.
    #[inline]
    pub fn kind(&self, row: usize, column: usize) -> Kind {
        self.kinds.get(row * self.width + column).copied().unwrap_or(Kind::Text)
    }

    /// Whether a cell holds an answer, which may be an empty one, or else waits to be filled.
    #[inline(always)]
    pub fn is_answered(&self, row: usize, column: usize) -> bool {
        if row < self.answered {
            return true;
        }
        if !self.is_grid {
            return self.kind(row, column) != Kind::Missing;
        }
        let span = self.spans[row * self.width + column];
        span.start < span.end
            && (self.text.as_bytes()[span.start as usize].is_ascii_graphic()
                || !self.text[span.range()].trim_start().is_empty())
    }

    /// Whether this is an empty row of a spreadsheet or a CSV file, such as people leave between groups.
    #[inline]
    pub fn is_spacer(&self, row: usize) -> bool {
        self.is_grid && self.spans[row * self.width..][..self.width].iter().all(|span| span.start == span.end)
    }

    /// Gives back the spare room, and says how many bytes are left.
    pub fn shrink(&mut self) -> usize {
        self.text.shrink_to_fit();
        self.spans.shrink_to_fit();
        self.text.len() + size_of_val(&self.spans[..]) + self.kinds.len()
    }

    /// Rows whose cells are all missing.
    pub(super) fn missing(rows: usize, width: usize) -> Self {
        let (spans, kinds) = (vec![Span::default(); rows * width], vec![Kind::Missing; rows * width]);
        Self { spans, kinds, width, rows, ..Self::default() }
    }

    #[inline]
    pub(super) fn set(&mut self, row: usize, column: usize, kind: Kind, text: &str) {
        let start = self.text.len();
        lanes::push_str(&mut self.text, text);
        self.place(row, column, kind, Span::new(start, self.text.len()));
    }

    /// Sets a cell to a part of the text that is already there.
    #[inline]
    pub(super) fn place(&mut self, row: usize, column: usize, kind: Kind, span: Span) {
        self.spans[row * self.width + column] = span;
        self.kinds[row * self.width + column] = kind;
    }

    /// Refuses a cell of `columns` that is past the limit.
    pub(super) fn check_sizes(&self, columns: &[usize]) -> Result<(), Fault> {
        if self.text.len() <= limits::CELL_BYTES {
            return Ok(());
        }
        for row in 0..self.rows {
            if let Some(column) =
                columns.iter().find(|&&column| self.text(row, column).len() > limits::CELL_BYTES)
            {
                let (column, limit) = (column + 1, limits::CELL_BYTES >> 20);
                let cause = format!("the cell in column {column} is larger than the limit of {limit} MB");
                return Err(Fault { row, cause });
            }
        }
        Ok(())
    }
}
