//! A column that the user fills on the page: what was typed, its rule, and its results.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use likeso_core::fill::{self, Audit, Example, Learned, Options, Sample};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::grid::{Batch, Grid, Row};
use crate::Result;
use crate::filling::{Chosen, Found};
use crate::table::{Cells, Filler, Made};

/// A column that the user fills, which may be one of the table's own.
#[derive(Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    /// What was typed, by row.
    typed: BTreeMap<u64, String>,
    frontier: usize,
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
    pub inputs: Vec<usize>,
    column: Option<usize>,
    /// What was typed, by the row's inputs and its own cell. Rows that are alike in those are filled alike.
    typed: HashMap<Vec<String>, String>,
    /// `None` until there is an example.
    outcome: Option<likeso_core::Result<Learned>>,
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
    pub fn learn(grid: &Grid, target: &Target, key: Key) -> Result<Filled> {
        let known = grid.samples.get(key.clone(), || Known::gather(grid, &key))?;
        let (inputs, column) = key;
        let mut filled = Filled { inputs, column, typed: HashMap::new(), outcome: None };
        let is_retyped = |example: &&Example| example.row.is_some_and(|row| target.typed.contains_key(&row));
        let mut examples: Vec<Example> =
            known.examples.iter().filter(|example| !is_retyped(example)).cloned().collect();
        for (number, text) in &target.typed {
            let row = grid.row(*number)?;
            filled.typed.insert(filled.identity(|column| row.cell(column)), text.clone());
            examples.push(Example { row: Some(*number), ..Example::new(&row.cells(&filled.inputs), text) });
        }
        let names: Vec<String> = filled.inputs.iter().map(|input| grid.columns[*input].clone()).collect();
        let options = Options { frontier: target.frontier, ..Options::default() };
        filled.outcome =
            (!examples.is_empty()).then(|| fill::learn(&names, &examples, &known.sample, &options));
        filled.outcome.iter_mut().flatten().for_each(|learned| learned.rule.set_target(&target.name));
        Ok(filled)
    }

    pub fn learned(&self) -> Option<&Learned> {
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
    pub fn shown(&self, row: Row) -> Value {
        let own = self.column.filter(|column| row.is_answered(*column)).map(|column| row.cell(column));
        let given = self.typed.get(&self.identity(|column| row.cell(column))).map(String::as_str).or(own);
        let (cells, rule) = (
            row.cells(&self.inputs),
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

    /// What a run over all rows but the examples finds.
    pub fn audit(&self, grid: &Grid, target: &Target) -> Result<Audit> {
        let mut audit = Audit::default();
        let Some(learned) = self.learned() else { return Ok(audit) };
        let reads = learned.rule.reads();
        let work = |batch: &Batch| {
            let (mut auditor, mut out, mut cells) =
                (learned.rule.auditor(), String::new(), vec![""; self.inputs.len()]);
            let is_example = |row: &Row| {
                target.typed.contains_key(&row.number())
                    || self.column.is_some_and(|column| row.is_answered(column))
            };
            for row in batch.rows().filter(|row| !row.is_spacer() && !is_example(row)) {
                reads.iter().for_each(|&input| cells[input] = row.cell(self.inputs[input]));
                out.clear();
                auditor.run(row.number(), &cells, &mut out);
            }
            auditor.audit
        };
        grid.pass(work, |later, _| audit.merge(later, 0))?;
        Ok(audit)
    }

    /// The rule and its doubts, as far as the audit has looked.
    pub fn summary(&self, grid: &Grid, audit: &Audit) -> Result<Value> {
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

/// Fills a table as the page shows it.
pub struct AsShown<'a>(pub &'a [Arc<Filled>]);

impl Filler for AsShown<'_> {
    type Tally = ();

    fn fill(&self, cells: &Cells) -> (Vec<Made>, ()) {
        let column = |filled: &Arc<Filled>| {
            let (mut made, mut runner) =
                (Made::with_capacity(cells.rows()), filled.learned().map(|learned| learned.rule.runner()));
            let typed: BTreeMap<Vec<&str>, &String> = (filled.typed.iter())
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
