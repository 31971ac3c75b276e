//! Extraction, edits, traces and profiles.

use likeso_core::edit as editing;
use likeso_core::extract::{self as extraction, Audit, Examples, Extracted, Options, Rule, Sample};
use likeso_core::profile::Profiler;
use likeso_core::trace::{self as tracing, TraceReader};
use pyo3::prelude::*;

use crate::column::{Batch, Column, pass};
use crate::{json, raise};

/// Each record's values, and the report.
type Table = (Vec<Vec<Option<String>>>, String);

/// A rule that makes a table from text.
#[pyclass(frozen, module = "likeso._native")]
pub struct ExtractRule(Rule);

#[pymethods]
impl ExtractRule {
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<ExtractRule> {
        Rule::from_json(text).map(ExtractRule).map_err(raise)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn columns(&self) -> Vec<String> {
        self.0.columns().to_vec()
    }

    fn english(&self) -> String {
        self.0.english()
    }

    fn apply(&self, py: Python, text: &str) -> Table {
        py.detach(|| table(self.0.run(text), |audit| json(&self.0.report(audit))))
    }
}

fn table((records, audit): (Vec<Extracted>, Audit), report: impl Fn(&Audit) -> String) -> Table {
    let values =
        |record: Extracted| record.values.into_iter().map(|value| value.map(|value| value.text)).collect();
    (records.into_iter().map(values).collect(), report(&audit))
}

/// Learns from the records, or proposes some if there are no columns. Gives the rule, its table and its notes.
#[pyfunction]
pub fn extract(
    py: Python,
    text: &str,
    columns: Vec<String>,
    records: Vec<Vec<String>>,
    first: usize,
    not: Vec<Vec<String>>,
) -> PyResult<(ExtractRule, Table, Vec<String>)> {
    let outcome = py.detach(|| {
        let (is_proposal, examples) = (columns.is_empty(), Examples { columns, records, first, not });
        let sample = Sample::of(text, &examples);
        let examples = if is_proposal { extraction::propose(&sample)? } else { examples };
        let mut learned = extraction::learn(&sample, &examples, &Options::default())?;
        learned.sure &= !is_proposal;
        let table = table(learned.rule.run(text), |audit| json(&learned.report(audit)));
        Ok((ExtractRule(learned.rule), table, learned.notes))
    });
    outcome.map_err(raise)
}

/// A rule that makes a repetitive edit.
#[pyclass(frozen, module = "likeso._native")]
pub struct EditRule(editing::Rule);

#[pymethods]
impl EditRule {
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<EditRule> {
        editing::Rule::from_json(text).map(EditRule).map_err(raise)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn english(&self) -> &str {
        self.0.english()
    }

    /// The edited text, and the report.
    fn apply(&self, py: Python, text: &str) -> (String, String) {
        let (edited, tally) = py.detach(|| self.0.run(text));
        (edited, json(&self.0.report(&tally)))
    }
}

/// Learns the edit that was begun. Gives the rule, the finished text, the report and the notes.
#[pyfunction]
pub fn edit(py: Python, original: &str, started: &str) -> PyResult<(EditRule, String, String, Vec<String>)> {
    let outcome = py.detach(|| {
        let learned = editing::learn(original, started, &editing::Options::default())?;
        let finished = learned.finish(started);
        Ok((EditRule(learned.rule), finished, json(&learned.report), learned.notes))
    });
    outcome.map_err(raise)
}

/// The report, whose rule is the program, for a table of states.
#[pyfunction]
pub fn trace(py: Python, columns: Vec<String>, rows: Vec<Vec<String>>) -> PyResult<String> {
    let outcome = py.detach(|| {
        let mut reader = TraceReader::new(&columns)?;
        rows.iter().try_for_each(|row| reader.push(|column| row.get(column).map_or("", String::as_str)))?;
        Ok(json(&tracing::learn(&reader.finish()?)?))
    });
    outcome.map_err(raise)
}

/// A column's profile.
#[pyfunction]
pub fn profile(py: Python, column: &Column) -> PyResult<String> {
    let work = |batch: &Batch| {
        let mut profiler = Profiler::default();
        (0..batch.rows)
            .for_each(|row| profiler.push(row as u64 + 1, batch.columns[0].get(row).unwrap_or_default()));
        profiler
    };
    let mut all = Profiler::default();
    let outcome = py.detach(|| {
        pass(&[column], work, |later, before| all.merge(later, before)).map(|()| json(&all.finish()))
    });
    outcome.map_err(raise)
}
