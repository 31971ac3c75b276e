//! What a run found besides its records.

use crate::Check;
use crate::text::skip_chars;

/// So many lines of each kind are kept, to be shown.
const MOST_KEPT: usize = 10;
const MOST_CHARS: i32 = 200;

/// Counts of a run's lines, and the first few that deserve a look.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Audit {
    /// The lines read.
    pub lines: u64,
    /// The records made.
    pub records: u64,
    /// The lines that look like records but gave none.
    pub missed: u64,
    /// The records that lack a value which all had when the rule was learned.
    pub incomplete: u64,
    /// The first missed lines, each with its number and the start of its text.
    pub first_missed: Vec<(u64, String)>,
    /// The line of each of the first incomplete records, with the column that it lacks.
    pub first_incomplete: Vec<(u64, String)>,
}

impl Audit {
    /// Adds the audit of the text that follows this one's.
    pub fn append(&mut self, later: Audit) {
        let lines = self.lines;
        for (ours, theirs) in [
            (&mut self.first_missed, later.first_missed),
            (&mut self.first_incomplete, later.first_incomplete),
        ] {
            ours.extend(theirs.into_iter().map(|(line, text)| (lines + line, text)));
            ours.truncate(MOST_KEPT);
        }
        self.lines += later.lines;
        self.records += later.records;
        self.missed += later.missed;
        self.incomplete += later.incomplete;
    }

    pub(super) fn note_missed(&mut self, text: &str) {
        self.missed += 1;
        if self.first_missed.len() < MOST_KEPT {
            let end = skip_chars(text, 0, MOST_CHARS).unwrap_or(text.len());
            self.first_missed.push((self.lines, text[..end].trim().to_owned()));
        }
    }

    pub(super) fn note_incomplete(&mut self, line: u64, column: &str) {
        self.incomplete += 1;
        if self.first_incomplete.len() < MOST_KEPT {
            self.first_incomplete.push((line, column.to_owned()));
        }
    }

    pub(in crate::extract) fn is_clean(&self) -> bool {
        self.missed + self.incomplete == 0 && self.records > 0
    }

    pub(in crate::extract) fn checks(&self) -> impl Iterator<Item = Check> + '_ {
        let missed = self.first_missed.iter().map(|(line, text)| Check {
            row: *line,
            why: "it looks like a record, but gave none".to_owned(),
            candidates: vec![text.clone()],
        });
        missed.chain(self.first_incomplete.iter().map(|(line, column)| Check {
            row: *line,
            why: format!("its record has no {column}, unlike those that the rule was learned on"),
            candidates: Vec::new(),
        }))
    }
}
