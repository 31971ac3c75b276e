//! Copies a worksheet's XML, with some cells replaced or added.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, Write};
use std::iter::Peekable;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};
use rust_xlsxwriter::utility::row_col_to_cell;

use super::package::{damaged, is, prefix, retag};
use super::styles::Styles;
use crate::Result;

/// A change to one cell, placed by the sheet's row and column from 0.
pub(super) struct Edit<'a> {
    pub row: u32,
    pub column: u32,
    /// The new text. `None` leaves the cell's content alone.
    pub text: Option<&'a str>,
    pub highlight: bool,
}

/// Writes a sheet with `edits`, which are in order of row and column.
pub(super) struct Patcher<'s, I: Iterator, W> {
    edits: Peekable<I>,
    out: Writer<W>,
    styles: Option<&'s mut Styles>,
    /// The sheet's first data row, and the last column that the table has once it is filled.
    first_row: u32,
    last_column: u32,
    prefix: String,
    /// The style of the latest data cell in each column, which a new cell below it takes.
    column_styles: HashMap<u32, usize>,
    latest_style: usize,
    kept_formulas: u64,
}

impl<'a, 's, I: Iterator<Item = Edit<'a>>, W: Write> Patcher<'s, I, W> {
    pub fn new(edits: I, out: W, styles: Option<&'s mut Styles>, first_row: u32, last_column: u32) -> Self {
        let (edits, out) = (edits.peekable(), Writer::new(out));
        let (prefix, column_styles) = (String::new(), HashMap::new());
        Self {
            edits,
            out,
            styles,
            first_row,
            last_column,
            prefix,
            column_styles,
            latest_style: 0,
            kept_formulas: 0,
        }
    }

    /// Copies `xml`, without the saved values of the `stale` formulas. Returns how many cells were not
    /// filled because they hold a formula.
    pub fn run(mut self, xml: impl BufRead, stale: &HashSet<(u32, u32)>) -> Result<u64> {
        let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
        let (mut in_data, mut next_row, mut row, mut next_column) = (false, 0, 0, 0);
        loop {
            buffer.clear();
            let event = reader.read_event_into(&mut buffer).map_err(damaged)?;
            let is_empty = matches!(event, Event::Empty(_));
            match &event {
                Event::Empty(tag) if is(tag, "dimension") => self.write_dimension(tag)?,
                Event::Start(tag) | Event::Empty(tag) if in_data && is(tag, "row") => {
                    row = number(tag, "r").map_or(next_row, |number| (number as u32).saturating_sub(1));
                    (next_row, next_column) = (row + 1, 0);
                    self.add_rows_before(row)?;
                    // `spans` is a hint of the row's extent, which a new cell would make false.
                    write!(self.out.get_mut(), "<{}>", retag(tag, &[("spans", None)]))?;
                    if is_empty {
                        self.end_row(row)?;
                    }
                }
                Event::Start(tag) | Event::Empty(tag) if in_data && is(tag, "c") => {
                    let column = attribute(tag, "r").and_then(|name| column_of(&name)).unwrap_or(next_column);
                    next_column = column + 1;
                    self.add_cells_before(row, column)?;
                    self.note_style(tag, row, column);
                    let is_stale = stale.contains(&(row, column));
                    let edit = self.edits.next_if(|edit| (edit.row, edit.column) == (row, column));
                    match edit.or(is_stale.then_some(Edit { row, column, text: None, highlight: false })) {
                        Some(edit) => {
                            let content =
                                if is_empty { Vec::new() } else { read_content(&mut reader, !is_stale)? };
                            self.replace_cell(tag, &content, &edit)?;
                        }
                        None => self.out.write_event(event)?,
                    }
                }
                Event::End(tag) if in_data && tag.local_name().as_ref() == "row" => self.end_row(row)?,
                Event::Start(tag) if is(tag, "sheetData") => {
                    (in_data, self.prefix) = (true, prefix(tag));
                    self.out.write_event(event)?;
                }
                Event::End(tag) if tag.local_name().as_ref() == "sheetData" => {
                    in_data = false;
                    self.add_rows_before(u32::MAX)?;
                    self.out.write_event(event)?;
                }
                Event::Eof => return Ok(self.out.get_mut().flush().map(|()| self.kept_formulas)?),
                _ => self.out.write_event(event)?,
            }
        }
    }

    /// Some readers trust the stated extent of the sheet, so it must take in a new column.
    fn write_dimension(&mut self, tag: &BytesStart) -> Result<()> {
        let old = attribute(tag, "ref").unwrap_or_default();
        let (first, last) = old.split_once(':').unwrap_or((&old, &old));
        let row = last.trim_start_matches(char::is_alphabetic).parse().unwrap_or(1u32).saturating_sub(1);
        let last = cell_name(row, column_of(last).unwrap_or(0).max(self.last_column));
        Ok(write!(self.out.get_mut(), "<{}/>", retag(tag, &[("ref", Some(&format!("{first}:{last}")))]))?)
    }

    fn note_style(&mut self, tag: &BytesStart, row: u32, column: u32) {
        self.latest_style = number(tag, "s").unwrap_or(0);
        if row >= self.first_row {
            self.column_styles.insert(column, self.latest_style);
        }
    }

    fn add_rows_before(&mut self, end: u32) -> Result<()> {
        while let Some(row) = self.edits.peek().map(|edit| edit.row).filter(|&row| row < end) {
            write!(self.out.get_mut(), "<{}row r=\"{}\">", self.prefix, row + 1)?;
            self.end_row(row)?;
        }
        Ok(())
    }

    fn end_row(&mut self, row: u32) -> Result<()> {
        self.add_cells_before(row, u32::MAX)?;
        Ok(write!(self.out.get_mut(), "</{}row>", self.prefix)?)
    }

    fn add_cells_before(&mut self, row: u32, end: u32) -> Result<()> {
        while let Some(edit) = self.edits.next_if(|edit| edit.row == row && edit.column < end) {
            // A new column's name looks like the name to its left.
            let above = self.column_styles.get(&edit.column).copied().unwrap_or(0);
            let style = self.style(if row < self.first_row { self.latest_style } else { above }, &edit);
            self.write_cell(&edit, style)?;
        }
        Ok(())
    }

    fn replace_cell(&mut self, tag: &BytesStart, content: &[Event], edit: &Edit) -> Result<()> {
        let style = self.style(self.latest_style, edit);
        let has_formula = content
            .iter()
            .any(|event| matches!(event, Event::Start(tag) | Event::Empty(tag) if is(tag, "f")));
        if edit.text.is_some() && !has_formula {
            return self.write_cell(edit, style);
        }
        self.kept_formulas += u64::from(edit.text.is_some());
        write!(self.out.get_mut(), "<{}>", retag(tag, &[("s", Some(&style.to_string()))]))?;
        content.iter().try_for_each(|event| self.out.write_event(event.borrow()))?;
        Ok(write!(self.out.get_mut(), "</{}>", tag.name().0)?)
    }

    fn style(&mut self, plain: usize, edit: &Edit) -> usize {
        self.styles.as_mut().filter(|_| edit.highlight).map_or(plain, |styles| styles.highlighted(plain))
    }

    /// An inline string is text whatever it starts with, so a result is never run as a formula.
    fn write_cell(&mut self, edit: &Edit, style: usize) -> Result<()> {
        let (p, out) = (&self.prefix, self.out.get_mut());
        write!(out, "<{p}c r=\"{}\" s=\"{style}\"", cell_name(edit.row, edit.column))?;
        match edit.text.filter(|text| !text.is_empty()).map(escape) {
            Some(text) => write!(
                out,
                " t=\"inlineStr\"><{p}is><{p}t xml:space=\"preserve\">{text}</{p}t></{p}is></{p}c>"
            )?,
            None => write!(out, "/>")?,
        }
        Ok(())
    }
}

/// The events inside a cell whose start tag was just read.
fn read_content(reader: &mut Reader<impl BufRead>, with_value: bool) -> Result<Vec<Event<'static>>> {
    let (mut content, mut buffer) = (Vec::new(), Vec::new());
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::End(tag) if tag.local_name().as_ref() == "c" => return Ok(content),
            Event::Start(tag) if !with_value && is(&tag, "v") => {
                reader.read_to_end_into(tag.name(), &mut Vec::new()).map_err(damaged)?;
            }
            Event::Eof => return Err(damaged("a sheet is cut short")),
            event => content.push(event.into_owned()),
        }
    }
}

fn attribute<'a>(tag: &'a BytesStart, name: &str) -> Option<std::borrow::Cow<'a, str>> {
    Some(tag.try_get_attribute(name).ok()??.value)
}

fn number(tag: &BytesStart, name: &str) -> Option<usize> {
    attribute(tag, name)?.parse().ok()
}

/// The column of a cell's name: 0 for "A7".
pub(super) fn column_of(name: &str) -> Option<u32> {
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).take(3);
    letters
        .fold(0u32, |number, letter| number * 26 + u32::from(letter.to_ascii_uppercase() - b'A') + 1)
        .checked_sub(1)
}

pub(super) fn cell_name(row: u32, column: u32) -> String {
    row_col_to_cell(row, column as u16)
}

/// Text as a workbook stores it: XML's escapes, and `_xHHHH_` for what XML cannot hold.
fn escape(text: &str) -> String {
    let looks_escaped = |rest: &[u8]| matches!(rest, [b'_', b'x', a, b, c, d, b'_', ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()));
    let mut escaped = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\t' | '\n' => escaped.push(letter),
            '_' if looks_escaped(&text.as_bytes()[at..]) => escaped.push_str("_x005F_"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push_str(&format!("_x{:04X}_", u32::from(letter))),
            _ => escaped.push(letter),
        }
    }
    escaped
}
