//! The cells that a rule has made for one column of a batch.

use super::cells::Span;

const UNTOUCHED: Span = Span { start: 1, end: 0 };

/// For each row of a batch, a new cell, or nothing if the old one stays.
#[derive(Debug, Default)]
pub struct Made {
    text: String,
    spans: Vec<Span>,
}

impl Made {
    /// Room for a batch of `rows`.
    pub fn with_capacity(rows: usize) -> Self {
        Self { text: String::with_capacity(rows * 24), spans: Vec::with_capacity(rows) }
    }

    /// Adds the next row's cell: what `write` appends to the string, unless it returns false.
    #[inline]
    pub fn push(&mut self, write: impl FnOnce(&mut String) -> bool) {
        let start = self.text.len();
        let is_made = write(&mut self.text);
        self.spans.push(if is_made { Span::new(start, self.text.len()) } else { UNTOUCHED });
    }

    /// Leaves the next row's cell as it is.
    #[inline]
    pub fn skip(&mut self) {
        self.spans.push(UNTOUCHED);
    }

    /// A row's new cell.
    #[inline]
    pub fn get(&self, row: usize) -> Option<&str> {
        self.text.get(self.spans[row].range())
    }

    /// All the new cells, end to end.
    pub(super) fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }
}
