//! Works out a CSV file's separator and header from its first rows.

use super::split::{Dialect, Quoting};
use crate::table::{Format, ReadOptions, header};
use crate::{Error, Result};

const SEPARATORS: [u8; 4] = *b",\t;|";
const ROWS_READ: usize = 200;

/// What the top of a CSV file says about the rest.
pub(super) struct Top {
    pub dialect: Dialect,
    pub columns: Vec<String>,
    /// Where the header's last cell ends, if there is a header.
    pub header_end: Option<usize>,
    /// Where the first data row starts.
    pub body: usize,
    pub guessed_header: Option<usize>,
}

/// The first rows, as read with one separator.
struct Reading {
    dialect: Dialect,
    rows: Vec<Vec<String>>,
    /// Where each row's last cell ends.
    ends: Vec<usize>,
    header: Option<usize>,
}

/// Reads `head`, which is the start of a file, or all of it if `is_whole`.
pub(super) fn sniff(head: &[u8], is_whole: bool, format: Format, options: &ReadOptions) -> Result<Top> {
    let declared = match head {
        [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..]
            if separator.is_ascii_punctuation() || *separator == b'\t' =>
        {
            Some(*separator)
        }
        _ => None,
    };
    let read = |separator| {
        let dialect =
            Dialect { separator, newline: super::newline(head), quotes: !options.no_quotes, spaced: false };
        Reading::new(
            if is_whole { head } else { &head[..dialect.cut(head).unwrap_or(0)] },
            dialect,
            options,
            declared.is_some(),
        )
    };
    let usual = if format == Format::Tsv { b'\t' } else { b',' };
    let reading = match options.separator.or(declared) {
        Some(separator) => read(separator),
        None => {
            let present = SEPARATORS.into_iter().filter(|&other| other != usual && head.contains(&other));
            choose(read(usual), present.map(read), options)?
        }
    };
    reading.into_top(head, options)
}

fn choose(usual: Reading, others: impl Iterator<Item = Reading>, options: &ReadOptions) -> Result<Reading> {
    let (mut best, mut rival) = (usual, None);
    for other in others.filter(|other| other.width() > 1) {
        match other.score(options).cmp(&best.score(options)) {
            std::cmp::Ordering::Greater => (best, rival) = (other, None),
            // People type commas and semicolons into cells, but not tabs.
            std::cmp::Ordering::Equal if other.dialect.separator == b'\t' => best = other,
            std::cmp::Ordering::Equal if best.dialect.separator != b'\t' => {
                rival = Some(other.dialect.separator)
            }
            _ => {}
        }
    }
    match rival {
        Some(rival) => Err(Error::invalid(format!(
            "its cells could be separated by '{}' or by '{}'; say which with --separator",
            char::from(best.dialect.separator),
            char::from(rival),
        ))),
        None => Ok(best),
    }
}

impl Reading {
    fn new(bytes: &[u8], dialect: Dialect, options: &ReadOptions, skip_first: bool) -> Self {
        let (mut rows, mut ends, mut row) = (Vec::new(), Vec::new(), Vec::new());
        let most = ROWS_READ + options.header_row.unwrap_or(0) as usize;
        // An open quote ends the rows early. The pass over the data reports it.
        let _ = dialect.split(bytes, |raw, last| {
            if rows.len() < most {
                let (value, escaped) = dialect.value(bytes, raw, Quoting::Any);
                let text = String::from_utf8_lossy(&bytes[value.range()]);
                row.push(if escaped { text.replace("\"\"", "\"") } else { text.into_owned() });
                if last {
                    rows.push(std::mem::take(&mut row));
                    ends.push(raw.end as usize);
                }
            }
        });
        if let Some(first) = rows.first_mut().filter(|_| skip_first) {
            first.clear();
        }
        Self { dialect, header: header::find(&rows, options), rows, ends }
    }

    fn table(&self) -> &[Vec<String>] {
        &self.rows[self.header.unwrap_or(self.rows.len())..]
    }

    fn width(&self) -> usize {
        self.table().first().map_or(0, Vec::len)
    }

    /// Higher is likelier: the expected names, then the rows that fit the header, then the width.
    fn score(&self, options: &ReadOptions) -> (bool, isize, usize) {
        let width = self.width();
        let fit = |row: &Vec<String>| match row.len() {
            0 | 1 => 0,
            // Quotes left in a cell show that it was cut in the wrong place.
            _ if row.iter().any(|cell| cell.matches('"').count() % 2 == 1 && cell.ends_with('"')) => 0,
            cells if cells <= width || options.no_header || row[width..].iter().all(String::is_empty) => 1,
            _ => -1,
        };
        let named = self.table().first().is_some_and(|row| header::has_names(row, &options.expected));
        (named, if width > 1 { self.table().iter().map(fit).sum() } else { 0 }, width)
    }

    fn into_top(self, head: &[u8], options: &ReadOptions) -> Result<Top> {
        let Some(index) = self.header else {
            return Err(Error::invalid(match options.header_row {
                Some(number) => format!("there is no row {number} near its top for --header-row"),
                None if head.trim_ascii().is_empty() || !self.rows.is_empty() => "it is empty".into(),
                None => "its first row never ends; if a quote in it is not closed, pass --no-quotes".into(),
            }));
        };
        let mut dialect = self.dialect;
        let first = &self.rows[index];
        dialect.spaced = first.len() > 1
            && !first[0].starts_with(' ')
            && first[1..].iter().all(|cell| cell.starts_with(' '));
        if options.no_header {
            let width = self.table().iter().map(Vec::len).max().unwrap_or(0);
            return Ok(Top {
                dialect,
                columns: header::names(&[], width),
                header_end: None,
                body: 0,
                guessed_header: None,
            });
        }
        let has_title = self.rows[..index].iter().flatten().any(|cell| !cell.is_empty());
        let guessed_header = (has_title && options.header_row.is_none()).then_some(index + 1);
        let end = self.ends[index];
        let body = memchr::memchr(dialect.newline, &head[end..]).map_or(head.len(), |at| end + at + 1);
        Ok(Top {
            dialect,
            columns: header::names(first, first.len()),
            header_end: Some(end),
            body,
            guessed_header,
        })
    }
}
