//! The page's fill job.

use std::sync::Arc;

use axum::Json;
use likeso_core::fill::Audit;
use serde::Deserialize;
use serde_json::{Value, json};

use super::download::{What, written};
use super::filled::{AsShown, Filled, Target};
use super::grid::Grid;
use super::store::Store;
use crate::files::Output;
use crate::table::{Plan, Rewriter};
use crate::{Error, Result};

const MOST_ROWS_ASKED: usize = 1000;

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

impl Question {
    fn fill(&self, grid: &Grid) -> Result<Vec<Arc<Filled>>> {
        let place = |target: &Target| grid.columns.iter().position(|name| *name == target.name);
        let inputs: Vec<usize> = (0..grid.columns.len())
            .filter(|column| self.targets.iter().all(|target| place(target) != Some(*column)))
            .collect();
        let fill = |target: &Target| {
            grid.filled.get(json!([target, inputs]).to_string(), || {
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
            json!({"row": number, "cells": row.cells(&all), "results": filled.iter().map(|filled| filled.shown(row)).collect::<Vec<_>>()}),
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
    let filled = question.chosen(&all)?;
    filled.summary(&grid, &filled.audit(&grid, &question.targets[question.target])?).map(Json)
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
        What::Result => written(store, Some(&file), |path| {
            let mut table = file.table()?;
            let names: Vec<String> = question.targets.iter().map(|target| target.name.clone()).collect();
            let reads = filled.first().map(|filled| filled.inputs.clone()).unwrap_or_default();
            let plan = Plan::new(&mut table, &reads, &names, false)?;
            let mut rewriter =
                Rewriter::new(Output::create(Some(path))?, table.format(), &table, &plan, false)?;
            rewriter.add(&mut table, &plan, &AsShown(&filled))?;
            rewriter.finish()
        }),
    }
}
