//! Learns and runs fill rules.

use std::sync::Arc;

use arrow_array::{ArrayRef, LargeStringArray};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use likeso::filling::{Chosen, Found};
use likeso_core::fill::{self, Audit, Example, Learned, Options, Rule, Weights};
use likeso_core::{Error, Result};
use pyo3::prelude::*;

use crate::column::{Batch, Column, borrowed, pass};
use crate::{ExportError, json, raise};

/// A fill rule, with the doubts of its learning if it has just been learned.
#[pyclass(frozen, module = "likeso._native")]
pub struct FillRule {
    rule: Rule,
    learned: Option<Learned>,
}

#[pymethods]
impl FillRule {
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<FillRule> {
        Ok(FillRule { rule: Rule::from_json(text).map_err(raise)?, learned: None })
    }

    fn to_json(&self) -> String {
        self.rule.to_json()
    }

    fn columns(&self) -> Vec<String> {
        self.rule.columns().to_vec()
    }

    fn english(&self) -> String {
        self.rule.english()
    }

    fn reads(&self) -> Vec<usize> {
        self.rule.reads()
    }

    fn notes(&self) -> Vec<String> {
        self.learned.iter().flat_map(|learned| learned.notes.clone()).collect()
    }

    fn python(&self) -> PyResult<String> {
        self.rule.python().map_err(|error| ExportError::new_err(error.to_string()))
    }

    fn sql(&self) -> PyResult<String> {
        self.rule.sql().map_err(|error| ExportError::new_err(error.to_string()))
    }

    /// The result for one row of all the rule's columns.
    fn call(&self, cells: Vec<String>) -> Option<String> {
        self.rule.apply(&cells.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The results for the columns that the rule reads, and the report on the run. Rows that have a
    /// value in `typed` keep it. With `doubts`, the report is on the data that the rule was learned from.
    #[pyo3(signature = (columns, typed = None, views = false, doubts = false))]
    fn apply(
        &self,
        py: Python,
        columns: Vec<Py<Column>>,
        typed: Option<Py<Column>>,
        views: bool,
        doubts: bool,
    ) -> PyResult<(Column, String)> {
        let mut all = borrowed(&columns);
        all.extend(typed.as_ref().map(Py::get));
        let (mut chunks, mut audit) = (Vec::new(), Audit::default());
        let work = |batch: &Batch| {
            let (texts, audit) = run(&self.rule, batch, columns.len());
            (if views { Arc::new(crate::views::of(&texts)) as ArrayRef } else { Arc::new(texts) }, audit)
        };
        let take = |(chunk, later), batch: &Batch| {
            chunks.push(chunk);
            audit.merge(later, batch.before);
        };
        py.detach(|| pass(&all, work, take)).map_err(raise)?;
        let report = self
            .learned
            .as_ref()
            .filter(|_| doubts)
            .map_or_else(|| self.rule.report(&audit), |learned| learned.report(&audit));
        Ok((Column::new(chunks), json(&report)))
    }
}

/// Runs the rule on a batch of its `inputs` columns, which the column of typed results may follow.
fn run(rule: &Rule, batch: &Batch, inputs: usize) -> (LargeStringArray, Audit) {
    let (mut auditor, reads) = (rule.auditor(), rule.reads());
    let (mut text, mut offsets) =
        (String::with_capacity(32 * batch.rows), Vec::with_capacity(batch.rows + 1));
    let (mut nulls, mut cells) = (NullBufferBuilder::new(batch.rows), vec![""; rule.columns().len()]);
    let typed = batch.columns.get(inputs);
    offsets.push(0);
    for row in 0..batch.rows {
        let mut has_value = reads.is_empty();
        for (column, texts) in reads.iter().zip(&batch.columns[..inputs]) {
            let cell = texts.get(row);
            has_value |= cell.is_some();
            cells[*column] = cell.unwrap_or_default();
        }
        let start = text.len();
        let is_filled = match typed.and_then(|typed| typed.get(row)) {
            Some(example) => {
                text.push_str(example);
                true
            }
            // Null in gives null out, unless an example has said what a blank row gives.
            None if !has_value => auditor.runner.run(&cells, &mut text) && text.len() > start,
            None => auditor.run(row as u64 + 1, &cells, &mut text),
        };
        nulls.append(is_filled);
        offsets.push(text.len() as i64);
    }
    text.shrink_to_fit();
    // SAFETY: each offset was the length of the string at some time, and it only grew past them.
    let array = unsafe {
        LargeStringArray::new_unchecked(
            OffsetBuffer::new_unchecked(offsets.into()),
            text.into_bytes().into(),
            nulls.finish(),
        )
    };
    (array, auditor.audit)
}

/// The examples among the rows, if the last column holds typed results, and a sample of the others.
fn gather(columns: &[&Column], inputs: usize) -> Result<Found> {
    let (mut found, target) = (Found::new(inputs), (columns.len() > inputs).then_some(inputs));
    let inputs: Vec<usize> = (0..inputs).collect();
    pass(
        columns,
        |batch| Chosen::of(batch, &inputs, target),
        |chosen, batch| found.add(chosen, batch, batch.before),
    )?;
    Ok(found)
}

/// Learns from examples, and from the columns with these names. `target` names and holds further examples.
#[pyfunction]
pub fn learn(
    py: Python,
    names: Vec<String>,
    examples: Vec<(Vec<String>, String)>,
    columns: Vec<Py<Column>>,
    target: Option<(String, Py<Column>)>,
    frontier: Option<usize>,
    weights: Option<&str>,
) -> PyResult<FillRule> {
    let learned = py.detach(|| {
        let mut options = Options::default();
        options.frontier = frontier.unwrap_or(options.frontier);
        options.weights = weights.map_or(Ok(options.weights), Weights::from_json)?;
        let mut all = borrowed(&columns);
        if !all.is_empty() && all.len() != names.len() {
            return Err(Error::Invalid(format!(
                "the examples have {} inputs, and the data has {}",
                names.len(),
                all.len()
            )));
        }
        all.extend(target.as_ref().map(|(_, typed)| typed.get()));
        let Found { examples: own, sampler } = gather(&all, names.len())?;
        let given = examples.into_iter().map(|(inputs, output)| Example { row: None, inputs, output });
        let mut learned =
            fill::learn(&names, &given.chain(own).collect::<Vec<_>>(), &sampler.finish(), &options)?;
        target.iter().for_each(|(name, _)| learned.rule.set_target(name));
        Ok(learned)
    });
    learned.map(|learned| FillRule { rule: learned.rule.clone(), learned: Some(learned) }).map_err(raise)
}

/// The indices of the rows that learning would look at: a row of each shape, and a spread of others.
#[pyfunction]
pub fn telling_rows(py: Python, columns: Vec<Py<Column>>) -> PyResult<Vec<u64>> {
    let Found { sampler, .. } = py.detach(|| gather(&borrowed(&columns), columns.len())).map_err(raise)?;
    Ok(sampler.finish().kept_rows().into_iter().map(|row| row - 1).collect())
}
