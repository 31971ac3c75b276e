//! A learned rule, and its file format.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::language::Edit;
use super::run::{Replacement, Scanner, extent, replace};
use crate::fill::Evaluator;
use crate::{Error, Result};

const VERSION: u32 = 1;
const JOB: &str = "edit";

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

/// What a rule did to a text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many places changed.
    pub changed: u64,
    /// The offset of each place whose new text could not be made. Those stay as they are.
    pub unfilled: Vec<usize>,
}

impl Rule {
    pub(super) fn new(edits: Vec<Edit>, examples: Vec<Example>, confidence: f64) -> Rule {
        let english = edits.iter().map(Edit::english).collect::<Vec<_>>().join("; and ");
        Rule { version: VERSION, job: JOB.to_owned(), english, confidence, edits, examples }
    }

    /// Reads a saved rule.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the text is damaged, is another job's rule, or is from a later release.
    pub fn from_json(text: &str) -> Result<Rule> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
            job: String,
        }
        let damaged = |cause: String| Error::Invalid(format!("the rule is damaged: {cause}"));
        let Head { version, job } = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        if version != VERSION {
            return Err(Error::Invalid(format!(
                "the rule has version {version}, and this likeso reads version {VERSION}"
            )));
        }
        if job != JOB {
            return Err(Error::Invalid(format!("this is a rule for {job}, not for {JOB}")));
        }
        let saved: Rule = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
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
        let [edit] = &self.edits[..] else {
            let (replacements, tally) = self.replacements(text);
            return (replace(text, &replacements), tally);
        };
        let (mut out, mut done) = (String::with_capacity(text.len() + text.len() / 4), 0);
        let tally = visit(edit, text, |range, new| {
            out.push_str(&text[done..range.start]);
            out.push_str(new);
            done = range.end;
        });
        (out + &text[done..], tally)
    }

    /// What [`Rule::apply`] changes, in order.
    pub fn replacements(&self, text: &str) -> (Vec<Replacement>, Tally) {
        let (mut all, mut unfilled) = (Vec::new(), Vec::new());
        for edit in &self.edits {
            unfilled.extend(visit(edit, text, |range, new| all.push(Replacement::trimmed(text, range, new))).unfilled);
        }
        all.sort_by_key(|replacement| (replacement.range.start, replacement.range.end));
        all.dedup_by(|later, earlier| later.collides(&earlier.range));
        unfilled.sort_unstable();
        let changed = all.len() as u64;
        (all, Tally { changed, unfilled })
    }
}

fn visit(edit: &Edit, text: &str, mut change: impl FnMut(Range<usize>, &str)) -> Tally {
    let (mut tally, mut evaluator, mut new) = (Tally::default(), Evaluator::default(), String::new());
    for (index, cuts) in Scanner::new(edit).places(text, 0..text.len()).enumerate() {
        new.clear();
        if !edit.render(text, &cuts, index, &mut evaluator, &mut new) {
            tally.unfilled.push(cuts[0]);
        } else if new != text[extent(&cuts)] {
            tally.changed += 1;
            change(extent(&cuts), &new);
        }
    }
    tally
}
