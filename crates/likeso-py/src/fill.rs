//! Learns and runs fill rules.

use std::sync::Arc;

use arrow_array::{ArrayRef, LargeStringArray, StringViewArray};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use likeso_core::fill::{self, Audit, Example, Learned, Options, Rule, Sampler, Weights};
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
            (if views { Arc::new(StringViewArray::from(&texts)) as ArrayRef } else { Arc::new(texts) }, audit)
        };
        let take = |(chunk, later), before| {
            chunks.push(chunk);
            audit.merge(later, before);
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
    let (mut runner, mut audit, reads) = (rule.runner(), Audit::default(), rule.reads());
    let (mut text, mut offsets) =
        (String::with_capacity(16 * batch.rows), Vec::with_capacity(batch.rows + 1));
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
            None if !has_value => runner.run(&cells, &mut text) && text.len() > start,
            None => runner.run_audited(row as u64 + 1, &cells, &mut text, &mut audit),
        };
        nulls.append(is_filled);
        offsets.push(text.len() as i64);
    }
    // SAFETY: each offset was the length of the string at some time, and it only grew past them.
    let array = unsafe {
        LargeStringArray::new_unchecked(
            OffsetBuffer::new(offsets.into()),
            text.into_bytes().into(),
            nulls.finish(),
        )
    };
    (array, audit)
}

/// The examples among the rows, if the last column holds typed results, and a sample of the others.
fn gather(columns: &[&Column], inputs: usize) -> Result<(Vec<Example>, Sampler)> {
    let work = |batch: &Batch| {
        let (mut examples, mut sampler, mut cells) = (Vec::new(), Sampler::new(inputs), vec![""; inputs]);
        for row in 0..batch.rows {
            cells
                .iter_mut()
                .zip(&batch.columns)
                .for_each(|(cell, texts)| *cell = texts.get(row).unwrap_or_default());
            match batch.columns.get(inputs).and_then(|typed| typed.get(row)) {
                Some(output) => examples.push(Example {
                    row: Some(batch.before + row as u64 + 1),
                    ..Example::new(&cells, output)
                }),
                None => sampler.push(row as u64 + 1, &cells),
            }
        }
        (examples, sampler)
    };
    let (mut examples, mut sampler) = (Vec::new(), Sampler::new(inputs));
    pass(columns, work, |(more, later), before| {
        if examples.len() <= fill::MOST_EXAMPLES {
            examples.extend(more);
        }
        sampler.merge(later, before);
    })?;
    Ok((examples, sampler))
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
        let (own, sampler) = gather(&all, names.len())?;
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
    let (_, sampler) = py.detach(|| gather(&borrowed(&columns), columns.len())).map_err(raise)?;
    Ok(sampler.finish().kept_rows().into_iter().map(|row| row - 1).collect())
}
