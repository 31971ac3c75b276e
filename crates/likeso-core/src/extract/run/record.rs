//! Records, as a run hands them out.

use std::ops::Range;

use serde::Serialize;

/// A record on its way out of a [`Runner`](super::Runner). It borrows its values.
#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    /// The line where it starts, counted from 1.
    pub line: u64,
    /// The byte offset of its first line.
    pub(in crate::extract) offset: u64,
    pub(super) text: &'a str,
    /// Each value's range in `text`.
    pub(super) cells: &'a [Option<Range<usize>>],
    /// Where each value came from. Empty if `text` is the record's own line.
    pub(super) sources: &'a [Range<u64>],
}

impl<'a> Record<'a> {
    /// A column's value, which is empty if the record lacks it.
    #[inline]
    pub fn value(&self, column: usize) -> &'a str {
        self.cells[column].clone().map_or("", |range| &self.text[range])
    }

    /// The values of all columns.
    #[inline]
    pub fn values(self) -> impl Iterator<Item = &'a str> {
        (0..self.cells.len()).map(move |column| self.value(column))
    }

    /// The bytes of the whole text that a column's value came from.
    pub fn range(&self, column: usize) -> Option<Range<u64>> {
        let cell = self.cells[column].as_ref().filter(|cell| !cell.is_empty())?;
        let in_line = self.offset + cell.start as u64..self.offset + cell.end as u64;
        Some(self.sources.get(column).cloned().unwrap_or(in_line))
    }

    /// A copy that owns its values.
    pub fn to_extracted(&self) -> Extracted {
        let value = |column| Some(Value { range: self.range(column)?, text: self.value(column).to_owned() });
        Extracted { line: self.line, values: (0..self.cells.len()).map(value).collect() }
    }
}

/// A record that owns its values.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Extracted {
    /// The line where it starts, counted from 1.
    pub line: u64,
    /// For each column its value, unless the record lacks it.
    pub values: Vec<Option<Value>>,
}

impl Extracted {
    /// The values, with empty strings for those that the record lacks.
    pub fn cells(&self) -> Vec<&str> {
        self.values.iter().map(|value| value.as_ref().map_or("", |value| &value.text)).collect()
    }
}

/// One value of a record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Value {
    /// The value.
    pub text: String,
    /// The bytes of the whole text that it came from.
    pub range: Range<u64>,
}
