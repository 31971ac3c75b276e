//! Extraction, edits, traces and profiles.

use likeso::filling::Batch as _;
use likeso_core::edit as editing;
use likeso_core::extract::{self as extraction, Audit, Examples, Options, Rule, Sample};
use likeso_core::profile::Profiler;
use likeso_core::trace::{self as tracing, TraceReader};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::column::{Batch, Column, borrowed, pass};
use crate::{json, raise};

/// The records as dicts, and the report.
type Table = (Vec<Py<PyDict>>, String);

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

    fn apply(&self, py: Python, text: &str) -> PyResult<Table> {
        let (records, audit) = records_of(py, &self.0, text)?;
        Ok((records, json(&self.0.report(&audit))))
    }
}

fn records_of(py: Python, rule: &Rule, text: &str) -> PyResult<(Vec<Py<PyDict>>, Audit)> {
    // All values end to end, so that the run needs neither the GIL nor a string for each.
    let (mut values, mut ends, mut runner) = (String::new(), vec![0], rule.runner());
    let mut keep = |record: extraction::Record| {
        for value in record.values() {
            values.push_str(value);
            ends.push(values.len());
        }
    };
    let audit = py.detach(|| {
        runner.push(text, &mut keep);
        runner.finish(&mut keep)
    });
    let names: Vec<_> = rule.columns().iter().map(|name| PyString::intern(py, name)).collect();
    let record = |ends: &[usize]| {
        let record = PyDict::new(py);
        for (name, ends) in names.iter().zip(ends.windows(2)) {
            record.set_item(name, Some(&values[ends[0]..ends[1]]).filter(|value| !value.is_empty()))?;
        }
        Ok(record.unbind())
    };
    Ok((
        ends.windows(names.len() + 1).step_by(names.len().max(1)).map(record).collect::<PyResult<_>>()?,
        audit,
    ))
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
        Ok(learned)
    });
    let learned = outcome.map_err(raise)?;
    let (records, audit) = records_of(py, &learned.rule, text)?;
    let report = json(&learned.report(&audit));
    Ok((ExtractRule(learned.rule), (records, report), learned.notes))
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
pub fn trace(py: Python, names: Vec<String>, columns: Vec<Py<Column>>) -> PyResult<String> {
    let outcome = py.detach(|| {
        let (mut reader, mut read) = (TraceReader::new(&names)?, Ok(()));
        pass(
            &borrowed(&columns),
            |_| (),
            |(), batch| {
                if read.is_ok() {
                    read = (0..batch.rows).try_for_each(|row| reader.push(|column| batch.text(row, column)));
                }
            },
        )?;
        read?;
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
        pass(&[column], work, |later, batch| all.merge(later, batch.before)).map(|()| json(&all.finish()))
    });
    outcome.map_err(raise)
}
