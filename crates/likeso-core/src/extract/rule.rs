//! A learned rule, and its file format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::language::Program;
use super::look::{Marks, opening};
use super::{Audit, Examples, Extracted, Runner};
use crate::report::MOST_CHECKS;
use crate::saved::{self, damaged};
use crate::{Report, Result};

const VERSION: u32 = 1;
const JOB: &str = "extract";
/// A line looks like a record from this likeness of their shapes.
const ALIKE: f32 = 0.6;

/// A program, with the examples that it was learned from and what it has seen of the text.
#[derive(Debug, Clone)]
pub struct Rule {
    saved: Saved,
    marks: Vec<Marks>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    version: u32,
    job: String,
    /// For people who open the file. The program alone decides what the rule does.
    english: String,
    confidence: f64,
    program: Program,
    examples: Examples,
    seen: Seen,
}

/// What the text was like when the rule was learned.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Seen {
    /// The commonest shapes of the lines that start records.
    pub shapes: Vec<String>,
    /// The first words of the lines that were clearly no records.
    pub skipped: BTreeSet<String>,
    /// The columns that had a value in every record.
    pub always_filled: Vec<usize>,
    /// Whether nearly every line was a record, so that any other deserves a look.
    pub all_records: bool,
}

impl Rule {
    pub(super) fn new(program: Program, examples: Examples, seen: Seen, confidence: f64) -> Result<Rule> {
        let (version, job, english) = (VERSION, JOB.to_owned(), String::new());
        Rule::checked(Saved { version, job, english, confidence, program, examples, seen })
    }

    fn checked(mut saved: Saved) -> Result<Rule> {
        let Examples { columns, records, not, .. } = &saved.examples;
        let width = columns.len();
        if let Some(fault) = saved.program.fault(width) {
            return Err(damaged(fault));
        }
        let is_ragged = records.iter().chain(not).any(|record| record.len() != width);
        if width == 0 || is_ragged || saved.seen.always_filled.iter().any(|column| *column >= width) {
            return Err(damaged("its columns do not match its records"));
        }
        saved.english = saved.program.english(columns);
        Ok(Rule { marks: saved.seen.shapes.iter().map(|shape| Marks::of_shape(shape)).collect(), saved })
    }

    /// Reads a saved rule.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the text is damaged, is another job's rule, or is from a later release.
    pub fn from_json(text: &str) -> Result<Rule> {
        Rule::checked(saved::read(text, JOB, VERSION)?)
    }

    /// The rule as readable JSON, with its examples.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.saved).unwrap_or_default() + "\n"
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.saved.program
    }

    /// The names of the columns that it makes.
    pub fn columns(&self) -> &[String] {
        &self.saved.examples.columns
    }

    /// The examples that it was learned from.
    pub fn examples(&self) -> &Examples {
        &self.saved.examples
    }

    /// The rule in English: a line for the records, and one for each column.
    pub fn english(&self) -> String {
        self.saved.english.clone()
    }

    /// Whether chunks of whole lines may be run apart from each other.
    pub fn is_line_by_line(&self) -> bool {
        self.saved.program.is_line_by_line()
    }

    /// A runner for a text that comes in chunks.
    pub fn runner(&self) -> Runner<'_> {
        Runner::new(self)
    }

    /// All the records of a text, and what else the run found.
    pub fn run(&self, text: &str) -> (Vec<Extracted>, Audit) {
        let (mut records, mut runner) = (Vec::new(), self.runner());
        runner.push(text, |record| records.push(record.to_extracted()));
        let audit = runner.finish(|record| records.push(record.to_extracted()));
        (records, audit)
    }

    /// The report on a run over new text. Saving a rule accepts it for text like that which it has
    /// seen, so the run is `sure` if there are records, none incomplete, and no line was missed.
    pub fn report(&self, audit: &Audit) -> Report {
        Report {
            rule: self.english(),
            sure: audit.is_clean(),
            confidence: if audit.is_clean() { self.saved.confidence } else { self.saved.confidence.min(0.5) },
            check: audit.checks().take(MOST_CHECKS).collect(),
            unfilled: audit.missed,
        }
    }

    pub(super) fn always_filled(&self) -> &[usize] {
        &self.saved.seen.always_filled
    }

    pub(super) fn looks_like_record(&self, line: &str) -> bool {
        let seen = &self.saved.seen;
        if self.marks.is_empty() || line.trim_ascii().is_empty() || seen.skipped.contains(opening(line)) {
            return false;
        }
        let marks = Marks::of_shape(line);
        seen.all_records || self.marks.iter().any(|known| known.likeness(&marks) >= ALIKE)
    }
}
