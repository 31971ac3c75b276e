//! Finds the formulas whose saved values go stale when a column is filled.
//!
//! Excel recalculates when a workbook asks it to, but LibreOffice and data libraries show the saved
//! values. So those that may have changed are dropped, and all others are kept.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

use calamine::{Reader, SheetType};

use super::sheet_xml::column_of;
use super::{Workbook, unreadable};
use crate::Result;

/// For each sheet's name, the rows and columns of some cells.
pub(super) type Places = BTreeMap<String, HashSet<(u32, u32)>>;

/// Some columns of the sheet with this name in lower case.
type Reference = (String, RangeInclusive<u32>);

/// The formulas that read `columns` of the sheet `filled`, at first hand or through other formulas.
pub(super) fn formulas(
    workbook: &mut Workbook,
    filled: &str,
    columns: impl Iterator<Item = u32>,
) -> Result<Places> {
    let names: HashMap<String, String> = workbook
        .defined_names()
        .iter()
        .map(|(name, meaning)| (name.to_lowercase(), meaning.clone()))
        .collect();
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    // A formula that is copied down a column reads the same columns in every row, so there are few groups.
    let mut groups: HashMap<(String, u32, Vec<Reference>), Vec<u32>> = HashMap::new();
    for sheet in sheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let mut reader = workbook.worksheet_cells_reader(&sheet).map_err(unreadable)?;
        while let Some(cell) = reader.next_formula().map_err(unreadable)? {
            if !cell.get_value().is_empty() {
                let ((row, column), reads) =
                    (cell.get_position(), references(cell.get_value(), &sheet, &names));
                groups.entry((sheet.clone(), column, reads)).or_default().push(row);
            }
        }
    }
    let mut changed: BTreeSet<(String, u32)> =
        columns.map(|column| (filled.to_lowercase(), column)).collect();
    let mut stale = Places::new();
    loop {
        let has_changed = |(sheet, columns): &Reference| {
            changed
                .range((sheet.clone(), *columns.start())..=(sheet.clone(), *columns.end()))
                .next()
                .is_some()
        };
        let reached: Vec<_> = groups.extract_if(|(_, _, reads), _| reads.iter().any(has_changed)).collect();
        if reached.is_empty() {
            return Ok(stale);
        }
        for ((sheet, column, _), rows) in reached {
            changed.insert((sheet.to_lowercase(), column));
            stale.entry(sheet).or_default().extend(rows.into_iter().map(|row| (row, column)));
        }
    }
}

/// What a formula on the sheet `own` reads, directly or by one of the workbook's `names`.
fn references(formula: &str, own: &str, names: &HashMap<String, String>) -> Vec<Reference> {
    let mut found = Vec::new();
    for word in words(formula) {
        let (sheet, range) = word.rsplit_once('!').unwrap_or((own, word));
        let sheet = sheet.strip_prefix('\'').and_then(|name| name.strip_suffix('\'')).unwrap_or(sheet);
        if let Some(columns) = columns_of(range) {
            found.push((sheet.replace("''", "'").to_lowercase(), columns));
        } else if let Some(meaning) = names.get(&range.to_lowercase()) {
            found.extend(references(meaning, own, &HashMap::new()));
        }
    }
    found
}

/// The parts of a formula between its operators, with quoted text and sheet names in one piece.
fn words(formula: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    formula.split(move |letter: char| {
        if matches!(letter, '"' | '\'') && quote.is_none_or(|open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        quote.is_none() && "+-*/^&=<>,;(){}% \n".contains(letter)
    })
}

/// The columns of "B2", "$B$2:D9", "B:D" or "2:9".
fn columns_of(range: &str) -> Option<RangeInclusive<u32>> {
    let range = range.replace('$', "");
    let is_corner = |corner: &str| {
        let row = corner.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        corner.len() - row.len() <= 3 && row.bytes().all(|byte| byte.is_ascii_digit())
    };
    let (first, last) = match range.split_once(':') {
        Some(corners) => corners,
        None if range.ends_with(|letter: char| letter.is_ascii_digit()) && column_of(&range).is_some() => {
            (&*range, &*range)
        }
        None => return None,
    };
    let (from, to) = (column_of(first).unwrap_or(0), column_of(last).unwrap_or(u32::MAX));
    (is_corner(first) && is_corner(last)).then(|| from.min(to)..=from.max(to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_found_outside_strings() {
        let names = HashMap::from([("total".to_owned(), "Sums!$C$1".to_owned())]);
        let found = references("SUM('It''s, a'!$B$2:D9,2:3)&\" A1 \"&Total*1.5+AA7", "Own", &names);
        let expected = [("it's, a", 1..=3), ("own", 0..=u32::MAX), ("sums", 2..=2), ("own", 26..=26)];
        assert_eq!(found, expected.map(|(sheet, columns)| (sheet.to_owned(), columns)));
    }
}
