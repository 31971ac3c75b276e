//! Reads plain lines as a table of one column, and writes one result for each.

use crate::table::cells::{Cells, Fault, Span};
use crate::table::made::Made;

pub(super) fn parse(text: String, newline: u8) -> Cells {
    let bytes = text.as_bytes();
    let unended = bytes.last().is_some_and(|&last| last != newline).then_some(bytes.len());
    let mut spans = Vec::with_capacity(bytes.len() / 16);
    let mut start = 0;
    for end in memchr::memchr_iter(newline, bytes).chain(unended) {
        spans.push(Span::new(start, end - usize::from(bytes[start..end].ends_with(b"\r"))));
        start = end + 1;
    }
    Cells { text, rows: spans.len(), spans, width: 1, is_grid: true, ..Cells::default() }
}

/// Each line's result in its place, with the line's own ending.
pub(super) fn splice(cells: &Cells, made: &Made) -> Result<Vec<u8>, Fault> {
    let bytes = cells.text.as_bytes();
    let mut out = Vec::with_capacity(made.bytes().len() + 2 * cells.rows);
    let has_breaks = memchr::memchr(b'\n', made.bytes()).is_some();
    let mut copied = 0;
    for (row, span) in cells.spans.iter().enumerate() {
        let result = made.get(row).unwrap_or("");
        if has_breaks && result.contains('\n') {
            return Err(Fault { row, cause: LINE_BREAK.into() });
        }
        out.extend_from_slice(&bytes[copied..span.start as usize]);
        out.extend_from_slice(result.as_bytes());
        copied = span.end as usize;
    }
    out.extend_from_slice(&bytes[copied..]);
    Ok(out)
}

/// Why a cell cannot be written as a line.
pub(in crate::table) const LINE_BREAK: &str =
    "a result holds a line break, so it cannot be one line; pass --to csv or --to jsonl";
