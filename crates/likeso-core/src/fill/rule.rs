//! A learned rule, and its file format.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::language::Program;
use super::run::{Audit, Runner};
use crate::saved::{self, damaged};
use crate::text::{is_default, shape};
use crate::{Report, Result};

const VERSION: u32 = 1;
const JOB: &str = "fill";

/// A row whose result the user has given.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    /// Its data row, counted from 1, if it is in the table at hand.
    #[serde(skip)]
    pub row: Option<u64>,
    /// Its cells, in the order of the input columns.
    pub inputs: Vec<String>,
    /// Its result.
    pub output: String,
}

impl Example {
    /// An example that is in no table.
    pub fn new(inputs: &[&str], output: &str) -> Example {
        Example {
            row: None,
            inputs: inputs.iter().map(|cell| (*cell).to_owned()).collect(),
            output: output.to_owned(),
        }
    }
}

/// A program, with the examples that it was learned from and the shapes of input that it has seen.
#[derive(Debug, Clone)]
pub struct Rule {
    saved: Saved,
    known_shapes: Vec<(usize, FxHashSet<u64>)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    version: u32,
    job: String,
    /// For people who open the file. The program alone decides what the rule does.
    english: String,
    #[serde(default, skip_serializing_if = "is_default")]
    target: Option<String>,
    columns: Vec<String>,
    confidence: f64,
    program: Program,
    examples: Vec<Example>,
    /// For each input column, the shapes seen in it. Empty for a column that is not read.
    shapes: Vec<BTreeSet<String>>,
}

impl Rule {
    /// A rule that has seen no input and is taken on trust.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the program reads a column that is not there, or is past a limit.
    pub fn new(columns: Vec<String>, program: Program) -> Result<Rule> {
        Rule::learned(columns, program, Vec::new(), Vec::new(), 1.0)
    }

    pub(super) fn learned(
        columns: Vec<String>,
        program: Program,
        examples: Vec<Example>,
        shapes: Vec<BTreeSet<String>>,
        confidence: f64,
    ) -> Result<Rule> {
        let (version, job, english) = (VERSION, JOB.to_owned(), String::new());
        Rule::checked(Saved {
            version,
            job,
            english,
            target: None,
            columns,
            confidence,
            program,
            examples,
            shapes,
        })
    }

    fn checked(mut saved: Saved) -> Result<Rule> {
        let width = saved.columns.len();
        let ragged = saved.examples.iter().position(|example| example.inputs.len() != width);
        let ragged = ragged.map(|index| format!("example {} does not have {width} inputs", index + 1));
        if let Some(fault) = saved.program.fault(width).or(ragged) {
            return Err(damaged(fault));
        }
        saved.english = saved.program.english(&saved.columns);
        let seen = saved.shapes.iter().enumerate().filter(|(_, shapes)| !shapes.is_empty());
        let known_shapes =
            seen.map(|(column, shapes)| (column, shapes.iter().map(|s| shape::key(s)).collect())).collect();
        Ok(Rule { saved, known_shapes })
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

    /// The names of the input columns that the rule was learned with.
    pub fn columns(&self) -> &[String] {
        &self.saved.columns
    }

    /// The input columns that it needs. The others may be passed as empty cells.
    pub fn reads(&self) -> Vec<usize> {
        self.saved.program.reads()
    }

    /// The name of the column that it fills, if it has one.
    pub fn target(&self) -> Option<&str> {
        self.saved.target.as_deref()
    }

    /// Names the column that it fills.
    pub fn set_target(&mut self, name: &str) {
        self.saved.target = Some(name.to_owned());
    }

    /// The examples that it was learned from.
    pub fn examples(&self) -> &[Example] {
        &self.saved.examples
    }

    /// The rule in English.
    pub fn english(&self) -> String {
        self.saved.english.clone()
    }

    /// A runner for many rows.
    pub fn runner(&self) -> Runner<'_> {
        Runner::new(self)
    }

    /// The result for one row, or `None` if the rule cannot handle it.
    pub fn apply(&self, cells: &[&str]) -> Option<String> {
        let mut out = String::new();
        self.runner().run(cells, &mut out).then_some(out)
    }

    /// The report on a run over new data. Saving a rule accepts it for the shapes that it has seen,
    /// so the run is `sure` if every row was filled and had such a shape.
    pub fn report(&self, audit: &Audit) -> Report {
        let doubtful = audit.unfilled() + audit.unseen();
        Report {
            rule: self.english(),
            sure: doubtful == 0,
            confidence: if doubtful == 0 { self.saved.confidence } else { self.saved.confidence.min(0.5) },
            check: audit.checks().collect(),
            unfilled: audit.unfilled(),
        }
    }

    pub(super) fn known_shapes(&self) -> &[(usize, FxHashSet<u64>)] {
        &self.known_shapes
    }
}
