//! What the user has said about the records.

use serde::{Deserialize, Serialize};

use super::Sample;

/// Records typed as values. An empty value means that the record lacks the field.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Examples {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// Records that must come out, in the text's order. There may be others between them.
    pub records: Vec<Vec<String>>,
    /// So many of them are exactly the text's first records.
    #[serde(default)]
    pub first: usize,
    /// Records that must not come out.
    #[serde(default)]
    pub not: Vec<Vec<String>>,
}

impl Examples {
    /// Examples with these columns and records, none of which need be the text's first.
    pub fn new(columns: &[&str], records: &[&[&str]]) -> Examples {
        let owned = |cells: &[&str]| cells.iter().map(|cell| (*cell).to_owned()).collect();
        let records = records.iter().map(|record| owned(record)).collect();
        Examples { columns: owned(columns), records, first: 0, not: Vec::new() }
    }

    /// Adds the examples of an earlier rule with the same columns, each at its place in the text.
    /// Those that are corrected or struck out here are left out, as are those that this text lacks,
    /// whose number is returned.
    pub fn add_earlier(&mut self, earlier: &Examples, sample: &Sample) -> usize {
        let ours = super::learn::lines_of(&self.records, sample);
        let mut placed: Vec<(usize, Vec<String>)> = Vec::new();
        for (line, record) in ours.iter().zip(self.records.drain(..)) {
            placed.push((line.unwrap_or(placed.last().map_or(0, |last| last.0)), record));
        }
        let theirs = super::learn::lines_of(&earlier.records, sample);
        let leading = self.first.checked_sub(1).and_then(|last| placed.get(last)).map(|last| last.0);
        for (line, record) in theirs.iter().zip(&earlier.records) {
            if line.is_some() && *line > leading && !ours.contains(line) && !self.not.contains(record) {
                placed.push((line.unwrap_or(0), record.clone()));
            }
        }
        placed.sort_by_key(|(line, _)| *line);
        self.records = placed.into_iter().map(|(_, record)| record).collect();
        self.not.extend(earlier.not.iter().filter(|record| !self.records.contains(record)).cloned());
        theirs.iter().filter(|line| line.is_none()).count()
    }

    /// The same examples without spaces around values, Windows line breaks or empty rows.
    pub(super) fn tidied(&self) -> Examples {
        let has_value = |record: &&Vec<String>| record.iter().any(|value| !value.trim_ascii().is_empty());
        let tidy = |records: &[Vec<String>]| {
            let record =
                |record: &Vec<String>| record.iter().map(|v| v.trim_ascii().replace("\r\n", "\n")).collect();
            records.iter().filter(has_value).map(record).collect()
        };
        Examples {
            columns: self.columns.clone(),
            records: tidy(&self.records),
            first: self.records.iter().take(self.first).filter(has_value).count(),
            not: tidy(&self.not),
        }
    }
}
