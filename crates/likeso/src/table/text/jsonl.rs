//! Reads a chunk of JSON Lines, and writes it again with some keys filled.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::table::cells::{Cells, Fault, Kind, Span};
use crate::table::made::Made;

/// Where the values of a chunk lie, as JSON.
pub(super) struct Places {
    /// As the cells' spans. A missing key has an empty one.
    raw: Vec<Span>,
    /// For each row, the place just after its last value, or after its `{`.
    ends: Vec<u32>,
}

/// Reads whole rows. Keys that are not among `columns` are passed over.
pub(super) fn parse(text: String, columns: &[String]) -> Result<(Cells, Places), Fault> {
    let width = columns.len();
    let index: HashMap<&str, usize> = columns.iter().map(String::as_str).zip(0..).collect();
    let mut cells = Cells { width, ..Cells::default() };
    let mut places = Places { raw: Vec::new(), ends: Vec::new() };
    let mut added = String::new();
    let place = |part: &str| {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        Span::new(start, start + part.len())
    };
    for line in objects(&text) {
        let first = cells.rows * width;
        cells.spans.resize(first + width, Span::default());
        cells.kinds.resize(first + width, Kind::Missing);
        places.raw.resize(first + width, Span::default());
        let (mut end, mut next) = (place(line).start + 1, 0);
        let read = for_each_pair(line, |key, json| {
            let raw = place(json);
            end = raw.end;
            // Keys mostly come in the same order in every row.
            let column =
                if columns.get(next).is_some_and(|name| name == key) { Some(&next) } else { index.get(key) };
            let Some(&column) = column else { return Ok(()) };
            next = column + 1;
            places.raw[first + column] = raw;
            (cells.kinds[first + column], cells.spans[first + column]) = match json.as_bytes()[0] {
                b'n' => (Kind::Null, Span::default()),
                b'"' if !json.contains('\\') => (Kind::Text, Span { start: raw.start + 1, end: raw.end - 1 }),
                b'"' => {
                    let start = text.len() + added.len();
                    added.push_str(&serde_json::from_str::<String>(json)?);
                    (Kind::Text, Span::new(start, text.len() + added.len()))
                }
                _ => (Kind::Literal, raw),
            };
            Ok(())
        });
        read.map_err(|error| fault(cells.rows, &error))?;
        places.ends.push(end);
        cells.rows += 1;
    }
    cells.text = text + &added;
    Ok((cells, places))
}

/// The distinct keys of a chunk in order of appearance, and its number of rows.
pub(super) fn keys(text: &str) -> Result<(Vec<String>, usize), Fault> {
    let (mut seen, mut rows) = (HashMap::new(), 0);
    for line in objects(text) {
        let read = for_each_pair(line, |key, _| {
            if !seen.contains_key(key) {
                seen.insert(key.to_owned(), seen.len());
            }
            Ok(())
        });
        read.map_err(|error| fault(rows, &error))?;
        rows += 1;
    }
    let mut keys: Vec<(String, usize)> = seen.into_iter().collect();
    keys.sort_by_key(|(_, order)| *order);
    Ok((keys.into_iter().map(|(key, _)| key).collect(), rows))
}

/// Copies the first `length` bytes of the chunk, with the made cells put in under `names`.
pub(super) fn splice(
    cells: &Cells,
    places: &Places,
    length: usize,
    names: &[String],
    made: &[(usize, &Made)],
) -> Vec<u8> {
    let bytes = &cells.text.as_bytes()[..length];
    let mut out = Vec::with_capacity(length + length / 2);
    let (mut copied, mut edits) = (0, Vec::new());
    for (row, &end) in places.ends.iter().enumerate() {
        edits.clear();
        for &(column, made) in made {
            let old = (column < cells.width).then(|| places.raw[row * cells.width + column]);
            let place = old.filter(|old| old.start < old.end).unwrap_or(Span { start: end, end });
            edits.extend(made.get(row).map(|value| (place, column, value)));
        }
        edits.sort_by_key(|(place, ..)| place.start);
        // New keys are spaced as the row's own are.
        let last = places.raw[row * cells.width..][..cells.width].iter().map(|raw| raw.start).max();
        let gap: &[u8] =
            if last.is_some_and(|start| bytes[..start as usize].ends_with(b" ")) { b" " } else { b"" };
        for &(place, column, value) in &edits {
            out.extend_from_slice(&bytes[copied..place.start as usize]);
            copied = place.end as usize;
            if place.start == place.end {
                if out.last() != Some(&b'{') {
                    out.push(b',');
                    out.extend_from_slice(gap);
                }
                write_string(&mut out, &names[column]);
                out.push(b':');
                out.extend_from_slice(gap);
            }
            write_string(&mut out, value);
        }
    }
    out.extend_from_slice(&bytes[copied..]);
    out
}

/// Writes text as a JSON string.
pub(in crate::table) fn write_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("a string can always be written to memory");
}

fn objects(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').map(str::trim_ascii).filter(|line| !line.is_empty())
}

fn fault(row: usize, error: &serde_json::Error) -> Fault {
    let message = error.to_string().replace("at line 1 column", "at character");
    Fault { row, cause: format!("JSON Lines has one object on each line, and this is not one: {message}") }
}

/// Calls `pair` with each key of the object in `line`, and its value as JSON.
fn for_each_pair<'a>(
    line: &'a str,
    pair: impl FnMut(&str, &'a str) -> serde_json::Result<()>,
) -> serde_json::Result<()> {
    let mut reader = serde_json::Deserializer::from_str(line);
    reader.deserialize_map(Pairs(pair))?;
    reader.end()
}

struct Pairs<F>(F);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a, F: FnMut(&str, &'a str) -> serde_json::Result<()>> Visitor<'a> for Pairs<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((Key(key), value)) = map.next_entry::<Key, &RawValue>()? {
            self.0(&key, value.get()).map_err(serde::de::Error::custom)?;
        }
        Ok(())
    }
}
