//! Finds the row that names the columns, below any title, and looks columns up by name.

use std::collections::HashSet;

use super::ReadOptions;
use crate::terminal::quoted;
use crate::{Error, Result};

/// How far down the header is looked for.
const MOST_TITLE_ROWS: usize = 30;
const NAMES_LISTED: usize = 20;

/// The index of the header among a table's first rows, or `None` if all of them are empty.
pub(super) fn find(rows: &[Vec<String>], options: &ReadOptions) -> Option<usize> {
    if let Some(number) = options.header_row {
        return Some(number as usize - 1).filter(|&index| index < rows.len());
    }
    let first = rows.iter().position(|row| filled(row) > 0)?;
    if options.no_header {
        return Some(first);
    }
    let mut near_top = first..rows.len().min(first + MOST_TITLE_ROWS);
    let by_name = near_top.clone().find(|&index| has_names(&rows[index], &options.expected));
    // A title may be one of the names, as "Price" above "Item, Price" is.
    let by_name = by_name.map(|index| {
        let below = near_top.clone().find(|&below| below > index && filled(&rows[below]) > 0);
        below
            .filter(|&below| {
                filled(&rows[index]) == 1
                    && filled(&rows[below]) > 1
                    && has_names(&rows[below], &options.expected)
            })
            .unwrap_or(index)
    });
    by_name.or_else(|| near_top.rfind(|&index| is_below_title(&rows[first..], index - first))).or(Some(first))
}

/// Whether there are `names`, and `row` has them all.
pub(super) fn has_names(row: &[String], names: &[String]) -> bool {
    !names.is_empty() && names.iter().all(|name| row.iter().any(|cell| same_name(cell, name)))
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Whether `rows[index]` reads as a header, and all the rows above it as a title.
fn is_below_title(rows: &[Vec<String>], index: usize) -> bool {
    let (above, header, below) = (&rows[..index], &rows[index], &rows[index + 1..]);
    let names = filled(header);
    let has_numbers = header.iter().filter(|cell| cell.trim().parse::<f64>().is_ok()).count() * 2 >= names;
    let is_set_off = above.last().is_some_and(|row| filled(row) == 0);
    // In "name," above "Ada Lovelace,Ada", the second name is blank and the second row is an example.
    let has_data = below.iter().any(|row| filled(row) > 1);
    if names < 2 || !(is_set_off || has_data && !has_numbers) {
        return false;
    }
    let indent = |row: &[String]| row.iter().position(|cell| !cell.trim().is_empty());
    let extent = |row: &[String]| row.iter().rposition(|cell| !cell.trim().is_empty());
    let is_usual = |row: &&Vec<String>| filled(row) + 1 >= names;
    let leads_a_table =
        below.iter().filter(is_usual).count() * 2 > below.iter().filter(|row| filled(row) > 0).count();
    above.iter().all(|row| match filled(row) {
        0 => true,
        1 => indent(row) <= indent(header) || names > 2,
        _ if row[0].starts_with('#') && row[0].len() > 1 && row.len() != header.len() => true,
        cells => leads_a_table && extent(row) < extent(header) && (is_set_off || cells * 2 <= names),
    })
}

/// Distinct names for `width` columns. A blank one is "column 3", and a repeated one "name (2)".
pub(super) fn names(header: &[String], width: usize) -> Vec<String> {
    let written: HashSet<&str> = header.iter().map(|name| name.trim()).collect();
    let mut taken = HashSet::new();
    let mut names = Vec::with_capacity(width);
    for index in 0..width {
        let own = header.get(index).map_or("", |name| name.trim());
        let base = if own.is_empty() { format!("column {}", index + 1) } else { own.to_owned() };
        let (mut name, mut copy) = (base.clone(), 1);
        while taken.contains(&name) || (name != own && written.contains(name.as_str())) {
            // After one clash, the column's own number ends the search at once.
            copy = if copy == 1 { 2 } else { (copy + 1).max(index + 1) };
            name = format!("{base} ({copy})");
        }
        taken.insert(name.clone());
        names.push(name);
    }
    names
}

/// People retype a name in another case, or with spaces for underscores.
fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let is_gap = |letter: &char| letter.is_whitespace() || matches!(letter, '_' | '-');
        name.chars().filter(move |letter| !is_gap(letter)).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

/// The column with exactly this name, or else the only one with nearly this name.
pub(super) fn position(columns: &[String], name: &str) -> Option<usize> {
    columns.iter().position(|column| column == name).or_else(|| {
        let mut near = (0..columns.len()).filter(|&index| same_name(&columns[index], name));
        near.next().filter(|_| near.next().is_none())
    })
}

/// The column or sheet that a user means by a name, or by a number counted from 1.
pub(super) fn look_up(columns: &[String], name: &str, noun: &str) -> Result<usize> {
    let by_number = || name.parse::<usize>().ok().filter(|n| (1..=columns.len()).contains(n)).map(|n| n - 1);
    position(columns, name).or_else(by_number).ok_or_else(|| {
        Error::invalid(format!("there is no {noun} {}; the {noun}s are {}", quoted(name), list(columns)))
    })
}

/// Names in quotes, for a message.
pub fn list(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<String> = names.iter().take(NAMES_LISTED).map(|name| quoted(name.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
