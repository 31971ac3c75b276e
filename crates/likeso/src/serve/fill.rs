//! The page's fill job.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use axum::Json;
use likeso_core::fill::{self, Audit, Example, Learned, Options, Sample};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::download::{What, written};
use super::grid::{Batch, Grid, Row};
use super::store::Store;
use crate::filling::{Chosen, Found};
use crate::parallel::lock;
use crate::table::{Cells, Filler, Made, Plan, Rewriter};
use crate::{Error, Result};

const REMEMBERED: usize = 24;
const MOST_ROWS_ASKED: usize = 1000;

/// A column that the user fills, which may be one of the table's own.
#[derive(Serialize, Deserialize)]
struct Target {
    name: String,
    /// What was typed, by row.
    typed: BTreeMap<u64, String>,
    frontier: usize,
}

#[derive(Deserialize)]
pub struct Question {
    file: u64,
    targets: Vec<Target>,
    /// The index of the target that is meant, where one is.
    #[serde(default)]
    target: usize,
    #[serde(default)]
    rows: Vec<u64>,
    what: Option<What>,
}

/// The input columns, and the target if the table has it.
pub type Key = (Vec<usize>, Option<usize>);

/// What the table itself says of a target.
pub struct Known {
    examples: Vec<Example>,
    sample: Sample,
}

/// A target with its rule.
pub struct Filled {
    inputs: Vec<usize>,
    column: Option<usize>,
    /// What was typed, by the row's inputs and its own cell. Rows that are alike in those are filled alike.
    typed: HashMap<Vec<String>, String>,
    /// `None` until there is an example.
    outcome: Option<likeso_core::Result<Learned>>,
}

/// Looks the value up, or makes it and keeps it for a while.
fn remembered<K: PartialEq, V>(
    cache: &Mutex<VecDeque<(K, Arc<V>)>>,
    key: K,
    make: impl FnOnce() -> Result<V>,
) -> Result<Arc<V>> {
    if let Some((_, value)) = lock(cache).iter().find(|(known, _)| *known == key) {
        return Ok(value.clone());
    }
    let value = Arc::new(make()?);
    let mut cache = lock(cache);
    cache.push_front((key, value.clone()));
    cache.truncate(REMEMBERED);
    Ok(value)
}

fn cells_of<'a>(row: Row<'a>, columns: &[usize]) -> Vec<&'a str> {
    columns.iter().map(|column| row.cell(*column)).collect()
}

impl Known {
    fn gather(grid: &Grid, (inputs, column): &Key) -> Result<Known> {
        let mut found = Found::new(inputs.len());
        grid.pass(
            |batch| Chosen::of(&batch.cells, inputs, *column),
            |chosen, batch| found.add(chosen, &batch.cells, batch.before),
        )?;
        Ok(Known { examples: found.examples, sample: found.sampler.finish() })
    }
}

impl Filled {
    fn learn(grid: &Grid, target: &Target, key: Key) -> Result<Filled> {
        let known = remembered(&grid.samples, key.clone(), || Known::gather(grid, &key))?;
        let (inputs, column) = key;
        let mut filled = Filled { inputs, column, typed: HashMap::new(), outcome: None };
        let is_retyped = |example: &&Example| example.row.is_some_and(|row| target.typed.contains_key(&row));
        let mut examples: Vec<Example> =
            known.examples.iter().filter(|example| !is_retyped(example)).cloned().collect();
        for (number, text) in &target.typed {
            let row = grid.row(*number)?;
            filled.typed.insert(filled.identity(|column| row.cell(column)), text.clone());
            examples
                .push(Example { row: Some(*number), ..Example::new(&cells_of(row, &filled.inputs), text) });
        }
        let names: Vec<String> = filled.inputs.iter().map(|input| grid.columns[*input].clone()).collect();
        let options = Options { frontier: target.frontier, ..Options::default() };
        filled.outcome =
            (!examples.is_empty()).then(|| fill::learn(&names, &examples, &known.sample, &options));
        filled.outcome.iter_mut().flatten().for_each(|learned| learned.rule.set_target(&target.name));
        Ok(filled)
    }

    fn learned(&self) -> Option<&Learned> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    /// The inputs, then the target if the table has it.
    fn identifying(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().copied().chain(self.column)
    }

    fn identity<'a>(&self, cell: impl Fn(usize) -> &'a str) -> Vec<String> {
        self.identifying().map(|column| cell(column).to_owned()).collect()
    }

    /// What the page shows in a row: the text, whether it is an example, and where it comes from.
    fn shown(&self, row: Row) -> Value {
        let own = self.column.filter(|column| row.is_answered(*column)).map(|column| row.cell(column));
        let given = self.typed.get(&self.identity(|column| row.cell(column))).map(String::as_str).or(own);
        let (cells, rule) = (
            cells_of(row, &self.inputs),
            self.learned().map(|learned| &learned.rule).filter(|_| !row.is_spacer()),
        );
        let source = |(input, range): (usize, std::ops::Range<usize>)| {
            let units = |at: usize| cells[input][..at].encode_utf16().count();
            [self.inputs[input], units(range.start), units(range.end)]
        };
        let sources: Vec<[usize; 3]> =
            rule.iter().flat_map(|rule| rule.sources(&cells)).map(source).collect();
        let text =
            given.map(str::to_owned).or_else(|| rule.map_or(Some(String::new()), |rule| rule.apply(&cells)));
        json!({"text": text, "given": given.is_some(), "sources": sources})
    }

    /// The rule and its doubts, as far as the audit has looked.
    fn summary(&self, grid: &Grid, audit: &Audit) -> Result<Value> {
        let Some(learned) = self.learned() else {
            return Ok(
                json!({"error": self.outcome.iter().find_map(|outcome| outcome.as_ref().err().map(ToString::to_string))}),
            );
        };
        let (report, reads) = (learned.report(audit), learned.rule.reads());
        let inputs = report.check.iter().map(|check| {
            grid.row(check.row).map(|row| reads.iter().map(|input| row.cell(self.inputs[*input])).collect())
        });
        Ok(
            json!({"report": report, "inputs": inputs.collect::<Result<Vec<Vec<&str>>>>()?, "notes": learned.notes}),
        )
    }
}

impl Question {
    fn fill(&self, grid: &Grid) -> Result<Vec<Arc<Filled>>> {
        let place = |target: &Target| grid.columns.iter().position(|name| *name == target.name);
        let inputs: Vec<usize> = (0..grid.columns.len())
            .filter(|column| self.targets.iter().all(|target| place(target) != Some(*column)))
            .collect();
        let fill = |target: &Target| {
            remembered(&grid.filled, json!([target, inputs]).to_string(), || {
                Filled::learn(grid, target, (inputs.clone(), place(target)))
            })
        };
        self.targets.iter().map(fill).collect()
    }

    fn chosen<'a>(&self, all: &'a [Arc<Filled>]) -> Result<&'a Filled> {
        all.get(self.target).map(|filled| &**filled).ok_or_else(|| Error::invalid("add a column first"))
    }
}

/// Some rows with their results, and each target's rule.
pub fn rows(store: &Store, question: Question) -> Result<Json<Value>> {
    let grid = store.get(question.file)?.grid()?;
    let filled = question.fill(&grid)?;
    let all: Vec<usize> = (0..grid.columns.len()).collect();
    let row = |number: &u64| {
        let row = grid.row(*number)?;
        Ok(
            json!({"row": number, "cells": cells_of(row, &all), "results": filled.iter().map(|filled| filled.shown(row)).collect::<Vec<_>>()}),
        )
    };
    let rows: Vec<Value> = question.rows.iter().take(MOST_ROWS_ASKED).map(row).collect::<Result<_>>()?;
    let rules: Vec<Value> =
        filled.iter().map(|filled| filled.summary(&grid, &Audit::default())).collect::<Result<_>>()?;
    Ok(Json(json!({"rows": rows, "rules": rules})))
}

/// One target's rule, with what a run over every row finds.
pub fn report(store: &Store, question: Question) -> Result<Json<Value>> {
    let grid = store.get(question.file)?.grid()?;
    let all = question.fill(&grid)?;
    let (filled, mut audit) = (question.chosen(&all)?, Audit::default());
    if let Some(learned) = filled.learned() {
        let typed = &question.targets[question.target].typed;
        let work = |batch: &Batch| {
            let (mut auditor, mut out, mut cells) =
                (learned.rule.auditor(), String::new(), vec![""; filled.inputs.len()]);
            let is_example = |row: &Row| {
                typed.contains_key(&row.number())
                    || filled.column.is_some_and(|column| row.is_answered(column))
            };
            for row in batch.rows().filter(|row| !row.is_spacer() && !is_example(row)) {
                cells.iter_mut().zip(&filled.inputs).for_each(|(cell, input)| *cell = row.cell(*input));
                out.clear();
                auditor.run(row.number(), &cells, &mut out);
            }
            auditor.audit
        };
        grid.pass(work, |later, _| audit.merge(later, 0))?;
    }
    filled.summary(&grid, &audit).map(Json)
}

pub fn download(store: &Store, question: Question) -> Result<Vec<u8>> {
    let file = store.get(question.file)?;
    let filled = question.fill(&*file.grid()?)?;
    let rule = || {
        question
            .chosen(&filled)?
            .learned()
            .map(|learned| &learned.rule)
            .ok_or_else(|| Error::invalid("there is no rule yet"))
    };
    match question.what.unwrap_or(What::Result) {
        What::Rule => Ok(rule()?.to_json().into()),
        What::Python => Ok(rule()?.python()?.into()),
        What::Sql => Ok(rule()?.sql()?.into()),
        What::Result => written(store, Some(&file), |output| {
            let mut table = file.table()?;
            let names: Vec<String> = question.targets.iter().map(|target| target.name.clone()).collect();
            let reads = filled.first().map(|filled| filled.inputs.clone()).unwrap_or_default();
            let plan = Plan::new(&mut table, &reads, &names, false)?;
            let mut rewriter = Rewriter::new(output, table.format(), &table, &plan, false)?;
            rewriter.add(&mut table, &plan, &AsShown(&filled))?;
            rewriter.finish()
        }),
    }
}

/// Fills a table as the page shows it.
struct AsShown<'a>(&'a [Arc<Filled>]);

impl Filler for AsShown<'_> {
    type Tally = ();

    fn fill(&self, cells: &Cells) -> (Vec<Made>, ()) {
        let column = |filled: &Arc<Filled>| {
            let (mut made, mut runner) =
                (Made::with_capacity(cells.rows()), filled.learned().map(|learned| learned.rule.runner()));
            let typed: HashMap<Vec<&str>, &String> = (filled.typed.iter())
                .map(|(identity, text)| (identity.iter().map(String::as_str).collect(), text))
                .collect();
            let mut identity = Vec::new();
            for row in 0..cells.rows() {
                identity.clear();
                identity.extend(filled.identifying().map(|column| cells.text(row, column)));
                let is_left = cells.is_spacer(row)
                    || filled.column.is_some_and(|column| cells.is_answered(row, column));
                match (typed.get(&identity), &mut runner) {
                    (Some(typed), _) => made.push(|out| {
                        out.push_str(typed);
                        true
                    }),
                    (None, Some(runner)) if !is_left => {
                        made.push(|out| runner.run(&identity[..filled.inputs.len()], out));
                    }
                    _ => made.skip(),
                }
            }
            made
        };
        (self.0.iter().map(column).collect(), ())
    }

    fn tally(&self, (): (), _: u64) {}

    fn doubtful(&self) -> Vec<(u64, usize)> {
        Vec::new()
    }
}
