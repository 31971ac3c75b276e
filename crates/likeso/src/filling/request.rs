//! Works out which columns to fill, and which to learn from.

use likeso_core::fill::{Example, Rule};

use super::RESULT_COLUMN;
use crate::table::{Format, ReadOptions, Table, list};
use crate::terminal::quoted;
use crate::{Error, Result};

/// What the user has said about the job, besides the table itself.
#[derive(Default)]
pub struct Request {
    /// The columns to fill.
    pub columns: Vec<String>,
    /// The columns to learn from.
    pub from: Vec<String>,
    /// Examples given outside the table, each with one input.
    pub typed: Vec<Example>,
    /// Saved rules whose examples are added.
    pub earlier: Vec<Rule>,
}

/// `given`, with what `rules` tell of the table that they will run on. `from` renames their inputs.
pub fn read_options_for(rules: &[Rule], from: &[String], given: &ReadOptions) -> ReadOptions {
    let named = || rules.iter().filter(|rule| rule.target().is_some());
    let read = named().flat_map(|rule| rule.reads().into_iter().map(|column| rule.columns()[column].clone()));
    let mut expected: Vec<String> = if from.is_empty() { read.collect() } else { names_among(from) };
    expected.sort();
    expected.dedup();
    let prefer_lines = !rules.is_empty() && named().next().is_none() && from.is_empty();
    ReadOptions { expected, prefer_lines, ..given.clone() }
}

/// A number may count columns, so it is no evidence of where the header is.
fn names_among(columns: &[String]) -> Vec<String> {
    columns.iter().filter(|name| name.parse::<usize>().is_err()).cloned().collect()
}

impl Request {
    /// `given`, with what this request tells of the table.
    pub fn read_options(&self, given: &ReadOptions) -> ReadOptions {
        let mut options = read_options_for(&self.earlier, &self.from, given);
        if self.has_examples() {
            options.prefer_lines |= !self.typed.is_empty() && self.from.is_empty() && self.earlier.is_empty();
        } else {
            options.expected.extend(names_among(&self.columns));
        }
        options
    }

    /// With examples from elsewhere, a column to fill need not be in the table yet.
    fn has_examples(&self) -> bool {
        !self.typed.is_empty() || !self.earlier.is_empty()
    }

    /// The name of each column to fill, and its place if the table has it. None if the user named none.
    pub(super) fn targets(&self, table: &Table) -> Result<Vec<(String, Option<usize>)>> {
        let mut names = self.columns.clone();
        if names.is_empty() {
            names.extend(self.earlier.iter().map(|rule| rule.target().unwrap_or(RESULT_COLUMN).to_owned()));
        }
        if names.is_empty() && !self.typed.is_empty() {
            names.push(RESULT_COLUMN.into());
        }
        if table.format() == Format::Lines && !self.has_examples() {
            return Err(Error::invalid("plain lines hold no examples; give one with -e INPUT OUTPUT"));
        }
        if names.len() > 1 && (!self.typed.is_empty() || table.format() == Format::Lines) {
            return Err(Error::invalid("-e and plain lines are for one result a row, so name one --column"));
        }
        let place = |name: String| match table.column(&name) {
            Ok(column) => Ok((table.columns()[column].clone(), Some(column))),
            Err(_) if self.has_examples() => Ok((name, None)),
            Err(error) => Err(error),
        };
        names.into_iter().map(place).collect()
    }

    /// The columns to learn from, which are none of the `targets`.
    pub(super) fn inputs(&self, table: &Table, targets: &[usize]) -> Result<Vec<usize>> {
        let mut inputs = self.inputs_named(table)?;
        if let Some(&both) = inputs.iter().find(|column| targets.contains(column)) {
            return Err(Error::invalid(format!(
                "the column {} cannot be filled from itself",
                quoted(&table.columns()[both])
            )));
        }
        let others = || (0..table.columns().len()).filter(|column| !targets.contains(column));
        if inputs.is_empty() {
            // The earlier examples say nothing of other columns, so a rule could not be tried on those.
            let known = |&column: &usize| {
                self.earlier.iter().flat_map(Rule::columns).any(|name| table.position(name) == Some(column))
            };
            inputs = others().filter(known).collect();
        }
        if inputs.is_empty() {
            inputs = others().collect();
        }
        let names: Vec<&String> = inputs.iter().map(|&column| &table.columns()[column]).collect();
        match inputs.len() {
            0 => Err(Error::invalid(format!("{} has no other column to learn from", table.name()))),
            2.. if !self.typed.is_empty() => Err(Error::invalid(format!(
                "-e gives one input, but {} has the columns {}; name one with --from, or pass --format lines",
                table.name(),
                list(&names)
            ))),
            _ => Ok(inputs),
        }
    }

    /// The columns that `--from` names.
    pub(super) fn inputs_named(&self, table: &Table) -> Result<Vec<usize>> {
        let mut inputs = Vec::new();
        for name in &self.from {
            let column = table.column(name)?;
            inputs.extend((!inputs.contains(&column)).then_some(column));
        }
        Ok(inputs)
    }

    /// The examples of the earlier rule for `target`, with their cells in the order of `inputs`.
    pub(super) fn earlier_examples(
        &self,
        table: &Table,
        inputs: &[usize],
        target: &str,
    ) -> Result<Vec<Example>> {
        let is_for_target = |rule: &&Rule| {
            rule.target().is_some_and(|own| {
                own == target || table.position(own).is_some_and(|column| table.columns()[column] == target)
            })
        };
        let rule = match self.earlier.as_slice() {
            [only] if self.columns.len() <= 1 => only,
            several => match several.iter().find(is_for_target) {
                Some(rule) => rule,
                None => return Ok(Vec::new()),
            },
        };
        let reads = rule.reads();
        let mut sources: Vec<Option<usize>> = inputs
            .iter()
            .map(|&input| rule.columns().iter().position(|name| table.position(name) == Some(input)))
            .collect();
        if let ([None], [only]) = (sources.as_slice(), reads.as_slice()) {
            sources = vec![Some(*only)];
        }
        if let Some(&lost) = reads.iter().find(|&&column| !sources.contains(&Some(column))) {
            let (name, table) = (quoted(&rule.columns()[lost]), table.name());
            return Err(Error::invalid(format!(
                "the saved rule reads {name}, which is not among the input columns of {table}"
            )));
        }
        let moved = |example: &Example| Example {
            row: None,
            inputs: sources
                .iter()
                .map(|source| source.map(|column| example.inputs[column].clone()).unwrap_or_default())
                .collect(),
            output: example.output.clone(),
        };
        Ok(rule.examples().iter().map(moved).collect())
    }
}
