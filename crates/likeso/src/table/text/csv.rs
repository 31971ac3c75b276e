//! Reads a chunk of CSV, and writes it again with some cells filled.

use likeso_core::text::shape::lanes;
use wide::u8x16;

use super::split::{Dialect, Quoting};
use crate::table::cells::{Cells, Fault, Span};
use crate::table::made::Made;

/// Where the cells of a chunk lie, quotes included.
pub(super) struct Places {
    /// As the cells' spans. Empty if it would equal them.
    raw: Vec<Span>,
    /// How many cells each row really has, up to the table's width.
    present: Vec<u32>,
}

/// Reads whole rows. Doubled quotes are undone in the `wanted` columns only.
pub(super) fn parse(
    text: String,
    dialect: Dialect,
    width: usize,
    wanted: &[usize],
) -> Result<(Cells, Places), Fault> {
    let (spans, present, quoting) = match dialect.split_regular(text.as_bytes(), width) {
        Some(spans) => {
            let present = vec![width as u32; spans.len() / width];
            (spans, present, Quoting::None)
        }
        None => split_any(text.as_bytes(), dialect, width)?,
    };
    let mut cells = Cells { text, spans, width, rows: present.len(), is_grid: true, ..Cells::default() };
    let is_bare = quoting == Quoting::None && !dialect.spaced;
    let raw = if is_bare { Vec::new() } else { unquote(&mut cells, dialect, quoting, wanted) };
    Ok((cells, Places { raw, present }))
}

/// The places of `width` cells for each row, how many of them the row has, and the use made of quotes.
fn split_any(bytes: &[u8], dialect: Dialect, width: usize) -> Result<(Vec<Span>, Vec<u32>, Quoting), Fault> {
    let mut spans: Vec<Span> = Vec::with_capacity(bytes.len() / 6);
    let mut present = Vec::with_capacity(bytes.len() / 24);
    let (mut cells, mut overflows, mut fault) = (0, false, None);
    let quoting = dialect.split(
        bytes,
        #[inline(always)]
        |span, last| {
            cells += 1;
            if cells <= width {
                spans.push(span);
            } else {
                overflows |= !matches!(bytes[span.range()].trim_ascii(), b"" | b"\"\"");
            }
            if !last {
                return;
            }
            if cells == width {
                present.push(width as u32);
            } else if cells == 1 && bytes[span.range()].trim_ascii().is_empty() {
                // A blank line is no row, except in a table of one column.
                spans.pop();
            } else {
                if overflows && fault.is_none() {
                    fault = Some(too_many_cells(present.len(), cells, width));
                }
                present.push(cells.min(width) as u32);
                spans.resize(present.len() * width, Span { start: span.end, end: span.end });
            }
            cells = 0;
        },
    );
    match (fault, quoting) {
        (Some(fault), _) => Err(fault),
        (None, Ok(quoting)) => Ok((spans, present, quoting)),
        (None, Err(_)) => {
            let cause = "a quote at the start of a cell is not closed; if quotes are ordinary text here, pass --no-quotes";
            Err(Fault { row: present.len(), cause: cause.into() })
        }
    }
}

#[cold]
fn too_many_cells(row: usize, cells: usize, width: usize) -> Fault {
    let cause = format!(
        "it has {cells} cells, but the table has {}; put quotes around a cell that holds the separator, \
         or set --separator or --header-row",
        crate::terminal::count(width as u64, "column"),
    );
    Fault { row, cause }
}

/// Narrows each span to its value, and returns the spans as they were. Values that differ from
/// their bytes are added after the chunk's text.
fn unquote(cells: &mut Cells, dialect: Dialect, quoting: Quoting, wanted: &[usize]) -> Vec<Span> {
    let raw = cells.spans.clone();
    let mut is_wanted = vec![false; cells.width];
    wanted.iter().for_each(|&column| is_wanted[column] = true);
    let mut added = String::new();
    for row in cells.spans.chunks_exact_mut(cells.width) {
        for (span, &is_wanted) in row.iter_mut().zip(&is_wanted) {
            // Of the other cells, it matters only whether they are empty.
            if !is_wanted && span.end - span.start > 3 {
                continue;
            }
            let escaped;
            (*span, escaped) = dialect.value(cells.text.as_bytes(), *span, quoting);
            if escaped {
                let start = cells.text.len() + added.len();
                // Of each pair of quotes, the second is a part of its own.
                added.extend(cells.text[span.range()].split_inclusive('"').step_by(2));
                *span = Span::new(start, cells.text.len() + added.len());
            }
        }
    }
    cells.text.push_str(&added);
    raw
}

/// Copies the first `length` bytes of the chunk, with the made cells put in. `made` is in the order
/// of its columns, and those past the table's width are new.
pub(super) fn splice(
    cells: &Cells,
    places: &Places,
    length: usize,
    dialect: Dialect,
    made: &[(usize, &Made)],
) -> Vec<u8> {
    let (bytes, width) = (&cells.text.as_bytes()[..length], cells.width);
    let raw = if places.raw.is_empty() { &cells.spans } else { &places.raw };
    let added: usize = made.iter().map(|(_, made)| made.bytes().len() + 4 * cells.rows).sum();
    let mut out = Vec::with_capacity(length + added);
    let mut copied = 0;
    for (row, (raw, &present)) in raw.chunks_exact(width).zip(&places.present).enumerate() {
        let mut present = present as usize;
        for &(column, made) in made {
            let (place, value) = match (raw.get(column), made.get(row)) {
                (Some(_), None) => continue,
                (Some(place), Some(value)) => (*place, value),
                (None, value) => (Span { start: raw[width - 1].end, ..raw[width - 1] }, value.unwrap_or("")),
            };
            out.extend_from_slice(&bytes[copied..place.start as usize]);
            copied = place.end as usize;
            while present <= column {
                out.push(dialect.separator);
                present += 1;
            }
            if dialect.spaced && column > 0 {
                out.push(b' ');
            }
            if bytes[place.range()].ends_with(b"\"") {
                write_quoted(&mut out, value);
            } else {
                write_in(&mut out, value, dialect.separator, dialect.quotes);
            }
        }
    }
    out.extend_from_slice(&bytes[copied..]);
    out
}

/// Writes a cell, in quotes if it needs them.
#[inline(always)]
pub(in crate::table) fn write_cell(out: &mut Vec<u8>, value: &str, separator: u8) {
    write_in(out, value, separator, true);
}

/// In a file without `quotes`, they are still the only way to keep a separator inside its cell.
#[inline(always)]
fn write_in(out: &mut Vec<u8>, value: &str, separator: u8, quotes: bool) {
    let start = out.len();
    if copy_finding(out, value, [separator, b'\n', b'\r', if quotes { b'"' } else { separator }]) {
        out.truncate(start);
        write_quoted(out, value);
    }
}

/// Copies a value, and tells whether it has any of these bytes.
#[inline(always)]
fn copy_finding<const N: usize>(out: &mut Vec<u8>, value: &str, wanted: [u8; N]) -> bool {
    let mut found = u8x16::splat(0);
    lanes::push(
        out,
        value.as_bytes(),
        #[inline(always)]
        |block| {
            for byte in wanted {
                found |= block.simd_eq(u8x16::splat(byte));
            }
            block
        },
    );
    found.to_bitmask() != 0
}

fn write_quoted(out: &mut Vec<u8>, value: &str) {
    out.push(b'"');
    let start = out.len();
    if copy_finding(out, value, [b'"']) {
        out.truncate(start);
        for part in value.split_inclusive('"') {
            out.extend_from_slice(part.as_bytes());
            out.extend(part.ends_with('"').then_some(b'"'));
        }
    }
    out.push(b'"');
}
