//! The first pass: the examples, wherever they are, and a sample of all the other rows.

use std::collections::HashSet;

use likeso_core::fill::{self, Example, Learned, Options, Sample};

use super::gaps::Gaps;
use super::{Chosen, Dialogue, Found, Request};
use crate::table::{Cells, Format, Table};
use crate::terminal::{self, quoted};
use crate::{Error, Result};

/// All that is needed to learn a table's rules.
pub struct Job {
    /// The table's columns to learn from.
    pub inputs: Vec<usize>,
    /// Their names.
    pub input_names: Vec<String>,
    /// The columns to fill.
    pub targets: Vec<Target>,
    /// Whether the table is plain lines, whose results belong to no named column.
    is_lines: bool,
}

/// One column to fill.
pub struct Target {
    /// Its name.
    pub name: String,
    /// Its examples: those from outside the table, then the table's own in order.
    pub examples: Vec<Example>,
    /// A sample of the rows to be filled.
    pub sample: Sample,
}

impl Job {
    /// Reads the whole table. Fails if a column is unknown or has no examples.
    pub fn gather(table: &mut Table, request: &Request) -> Result<Self> {
        let targets = request.targets(table)?;
        if !targets.is_empty() {
            return Self::read(table, request, targets, &mut Gaps::new(Vec::new()));
        }
        let named = request.inputs_named(table)?;
        let candidates: Vec<usize> =
            (0..table.columns().len()).filter(|column| !named.contains(column)).collect();
        let target = |table: &Table, column: usize| vec![(table.columns()[column].clone(), Some(column))];
        // The first rows nearly always show which column is meant, which spares a pass. All rows decide.
        let first = table.peek(&candidates, |cells| Gaps::of(cells, &candidates))?;
        let mut gaps = Gaps::new(candidates.clone());
        if let Some(guess) = first.and_then(|first| first.column_to_fill(table).ok())
            && let Ok(job) = Self::read(table, request, target(table, guess), &mut gaps)
            && gaps.column_to_fill(table)? == guess
        {
            return Ok(job);
        }
        let column = Gaps::of_table(table, &candidates)?.column_to_fill(table)?;
        Self::read(table, request, target(table, column), &mut Gaps::new(Vec::new()))
    }

    /// The pass itself, which counts `gaps` on the way.
    fn read(
        table: &mut Table,
        request: &Request,
        targets: Vec<(String, Option<usize>)>,
        gaps: &mut Gaps,
    ) -> Result<Self> {
        let existing: Vec<usize> = targets.iter().filter_map(|(_, column)| *column).collect();
        let (inputs, counted) = (request.inputs(table, &existing)?, gaps.columns().to_vec());
        let mut found: Vec<Found> = targets.iter().map(|_| Found::new(inputs.len())).collect();
        let work = |cells: &Cells| {
            let chosen: Vec<_> =
                targets.iter().map(|(_, column)| Chosen::of(cells, &inputs, *column)).collect();
            (chosen, Gaps::of(cells, &counted))
        };
        let table_name = table.name().to_owned();
        let wanted = [inputs.as_slice(), &existing, &counted].concat();
        table.scan_cells(&wanted, work, |(chosen, more_gaps), cells, before| {
            gaps.add(&more_gaps);
            for ((found, chosen), (name, _)) in found.iter_mut().zip(chosen).zip(&targets) {
                found.add(chosen, &cells, before);
                check_count(found.examples.len(), name).map_err(|error| error.within(&table_name))?;
            }
            Ok(())
        })?;

        let complete = |((name, _), Found { examples: own, sampler }): ((String, _), Found)| {
            let earlier = request.earlier_examples(table, &inputs, &name)?;
            let examples = corrected(earlier, [request.typed.clone(), own].concat());
            if examples.is_empty() {
                let name = quoted(&name);
                return Err(Error::invalid(format!(
                    "{table_name}: there are no examples; type a result into a row of {name}"
                )));
            }
            Ok(Target { name, examples, sample: sampler.finish() })
        };
        let targets = targets.into_iter().zip(found).map(complete).collect::<Result<_>>()?;
        let input_names = inputs.iter().map(|&column| table.columns()[column].clone()).collect();
        let is_lines = table.format() == Format::Lines
            && request.columns.is_empty()
            && request.earlier.iter().all(|rule| rule.target().is_none());
        Ok(Self { inputs, input_names, targets, is_lines })
    }

    /// Learns a rule for each target, in a dialogue if there is one, and shows the learner's warnings.
    pub fn learn(&self, options: &Options, mut dialogue: Option<Dialogue>) -> Result<Vec<Learned>> {
        let learn = |target: &Target| {
            let outcome = match &mut dialogue {
                Some(dialogue) => dialogue.learn(&self.input_names, target, options),
                None => fill::learn(&self.input_names, &target.examples, &target.sample, options)
                    .map_err(Error::from),
            };
            if self.is_lines {
                return outcome;
            }
            let mut learned =
                outcome.map_err(|error| error.within(format_args!("column {}", quoted(&target.name))))?;
            learned.rule.set_target(&target.name);
            Ok(learned)
        };
        let learned: Vec<Learned> = self.targets.iter().map(learn).collect::<Result<_>>()?;
        learned.iter().flat_map(|learned| &learned.notes).for_each(terminal::warn);
        Ok(learned)
    }
}

/// Stops the pass early, so that a full column of a huge table is not gathered into memory.
fn check_count(examples: usize, column: &str) -> Result<()> {
    if examples > fill::MOST_EXAMPLES {
        let (column, limit) = (quoted(column), fill::MOST_EXAMPLES);
        let advice = "learn from a part of the table with --save, then use `likeso apply`";
        return Err(Error::invalid(format!(
            "{column} has more than the limit of {limit} examples; {advice}"
        )));
    }
    Ok(())
}

/// The earlier examples and the new ones. A new one takes the place of an earlier one with its inputs.
fn corrected(mut earlier: Vec<Example>, new: Vec<Example>) -> Vec<Example> {
    if !earlier.is_empty() {
        let retyped: HashSet<&[String]> = new.iter().map(|example| example.inputs.as_slice()).collect();
        earlier.retain(|example| !retyped.contains(example.inputs.as_slice()));
    }
    earlier.extend(new);
    earlier
}
