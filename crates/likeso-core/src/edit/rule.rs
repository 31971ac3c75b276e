//! A learned rule, and its file format.

use serde::{Deserialize, Serialize};

use super::language::Edit;
use super::run::Replacement;
use super::run::stream::{Progress, Stream, Tally};
use crate::saved::{self, damaged};
use crate::{Check, Report, Result};

const VERSION: u32 = 1;
const JOB: &str = "edit";
pub(super) const CANNOT_WRITE: &str = "the rule cannot make its new text, and leaves it as it is";

/// A place that the user edited.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    /// Its text in the original.
    pub before: String,
    /// What the user made of it.
    pub after: String,
}

/// One or more kinds of edit, with the places that they were learned from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    version: u32,
    job: String,
    /// For people who open the file. The edits alone decide what the rule does.
    english: String,
    confidence: f64,
    edits: Vec<Edit>,
    examples: Vec<Example>,
}

impl Rule {
    pub(super) fn new(edits: Vec<Edit>, examples: Vec<Example>, confidence: f64) -> Rule {
        let english = edits.iter().map(Edit::english).collect::<Vec<_>>().join("; and ");
        Rule { version: VERSION, job: JOB.to_owned(), english, confidence, edits, examples }
    }

    /// Reads a saved rule.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the text is damaged, is another job's rule, or is from a later release.
    pub fn from_json(text: &str) -> Result<Rule> {
        let saved: Rule = saved::read(text, JOB, VERSION)?;
        match saved.edits.iter().find_map(Edit::fault) {
            Some(fault) => Err(damaged(fault)),
            None => Ok(Rule::new(saved.edits, saved.examples, saved.confidence)),
        }
    }

    /// The rule as readable JSON, with its examples.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// The rule in English.
    pub fn english(&self) -> &str {
        &self.english
    }

    /// Each kind of edit. Where the places of two overlap, the one that starts first is made.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The first places that it was learned from.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    /// The estimated probability that it was right for all of the text that it was learned on.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The report on a run. The rule is taken on trust, so only places that it could not handle are in doubt.
    pub fn report(&self, tally: &Tally) -> Report {
        let check = |row: &u64| Check { row: *row, why: CANNOT_WRITE.to_owned(), candidates: Vec::new() };
        Report {
            rule: self.english.clone(),
            sure: tally.unfilled == 0,
            confidence: if tally.unfilled == 0 { self.confidence } else { self.confidence.min(0.5) },
            check: tally.unfilled_lines.iter().map(check).collect(),
            unfilled: tally.unfilled,
        }
    }

    /// Whether a text may be cut between any two lines, and the pieces edited apart.
    pub fn keeps_to_lines(&self) -> bool {
        self.edits.iter().all(Edit::keeps_to_lines)
    }

    /// The text with every place edited. Counters start anew.
    pub fn apply(&self, text: &str) -> String {
        self.run(text).0
    }

    /// As [`Rule::apply`], with a tally.
    pub fn run(&self, text: &str) -> (String, Tally) {
        let (mut progress, mut out) =
            (Progress::new(&self.edits), String::with_capacity(text.len() + text.len() / 4));
        progress.write(text, 0, text.len(), &mut out);
        progress.tally.pass(text);
        (out, progress.tally)
    }

    /// As [`Rule::run`], for a text that comes in pieces.
    pub fn stream(&self) -> Stream<'_> {
        Stream::new(&self.edits)
    }

    /// What [`Rule::apply`] changes, in order.
    pub fn replacements(&self, text: &str) -> (Vec<Replacement>, Tally) {
        let (mut progress, mut all) = (Progress::new(&self.edits), Vec::new());
        progress.advance(text, text.len(), |range, new| all.push(Replacement::trimmed(text, range, new)));
        progress.tally.pass(text);
        (all, progress.tally)
    }
}
