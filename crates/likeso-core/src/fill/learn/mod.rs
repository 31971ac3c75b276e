//! Learns a rule from examples: sample, propose pieces, join them into paths and branches, rank the
//! distinct behaviours, and say where the best ones disagree.

mod branches;
mod candidates;
mod content;
mod day_order;
mod descriptors;
mod doubt;
mod explain;
mod features;
mod guards;
mod maps;
mod novelty;
mod optional;
mod outputs;
mod paths;
mod pieces;
mod problem;
mod questions;
mod ranked;
mod rows;
mod search;
mod select;
mod siblings;
mod trace;
pub mod training;
mod typo;
mod variants;

use std::collections::BTreeSet;

use super::language::Program;
use super::{Audit, Example, Rule, Sample};
use crate::rank::{self, Job, Spec};
use crate::report::MOST_CHECKS;
use crate::text::shape;
use crate::{Check, Error, Report, Result};
use problem::Problem;

/// The largest frontier that may be asked for.
pub const LARGEST_FRONTIER: usize = 10_000;
/// The most examples that a rule may be learned from.
pub const MOST_EXAMPLES: usize = 100_000;
/// The most bytes in an example's result, and in each input cell that a rule reads.
pub const LONGEST_EXAMPLE: usize = 20_000;
/// The confidence from which a result is `sure`.
pub const SURE: f64 = 0.9;

/// The fill job, as the ranking knows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fill;

impl Job for Fill {
    const NAME: &str = "fill";
    const RANKING: &[Spec] = features::F::TABLE;
    const DOUBT: &[Spec] = doubt::TABLE;
    const SHARPNESS: f64 = 2.0;
    const SHIPPED: &str = include_str!("../../../weights/fill.json");
}

/// The weights that rank fill programs and doubt them.
pub type Weights = rank::Weights<Fill>;

/// How to learn.
#[derive(Debug, Clone)]
pub struct Options {
    /// How many distinct behaviours the search returns, from 1 to 10,000. Its budget grows with this.
    pub frontier: usize,
    /// The ranking's weights.
    pub weights: Weights,
}

impl Default for Options {
    fn default() -> Options {
        Options { frontier: search::ORDINARY_FRONTIER, weights: Weights::default() }
    }
}

/// A rule, with the doubts that learning it left.
pub type Learned = crate::Learned<Rule>;

impl Learned {
    /// The report on the whole column: the doubts from learning, and what the pass over all rows found.
    pub fn report(&self, audit: &Audit) -> Report {
        let is_clean = audit.unfilled() + audit.unseen() == 0;
        let mut check = self.check.clone();
        let found: Vec<Check> =
            audit.checks().filter(|new| check.iter().all(|known| known.row != new.row)).collect();
        check.truncate(MOST_CHECKS - found.len().min(2));
        check.extend(found);
        check.truncate(MOST_CHECKS);
        Report {
            rule: self.rule.english(),
            sure: self.sure && is_clean,
            confidence: if is_clean { self.confidence } else { self.confidence.min(0.5) },
            check,
            unfilled: audit.unfilled(),
        }
    }
}

/// Learns the rule that turns the examples' inputs into their outputs, and that suits the sample best.
///
/// ```
/// use likeso_core::fill::{Example, Options, Sample, learn};
///
/// let examples = [Example::new(&["Ada Lovelace"], "Lovelace, A.")];
/// let sample = Sample::of(1, &[["Grace Hopper"], ["Alan Turing"]]);
/// let learned = learn(&["name".to_owned()], &examples, &sample, &Options::default())?;
/// assert_eq!(learned.rule.apply(&["Grace Hopper"]).as_deref(), Some("Hopper, G."));
/// # Ok::<(), likeso_core::Error>(())
/// ```
///
/// # Errors
/// [`Error::NothingFits`] says which examples conflict, or what in a result is not in its input.
/// [`Error::Invalid`] if there are no examples or columns, or their widths differ.
/// [`Error::Limit`] past [`MOST_EXAMPLES`], [`LONGEST_EXAMPLE`] or [`LARGEST_FRONTIER`].
pub fn learn(
    columns: &[String],
    examples: &[Example],
    sample: &Sample,
    options: &Options,
) -> Result<Learned> {
    validate(columns, examples, sample, options)?;
    let tidied = typo::with_plain_spaces(examples);
    let problem = Problem::new(examples.iter().collect(), sample);
    let mut ranked = ranked::solve(&problem, options);
    let mut notes = Vec::new();
    let spaced = tidied.as_ref().and_then(|(odd, tidied)| {
        let tidied = Problem::new(tidied.iter().collect(), sample);
        typo::stray_spaces(&tidied, &examples[*odd], ranked.as_ref(), options)
    });
    if let Some(found) = spaced.or_else(|| typo::find(&problem, ranked.as_ref(), options)) {
        (ranked, notes) = (Some(found.ranked), found.notes);
    }
    let ranked = ranked
        .filter(|ranked| !ranked.only_memorises())
        .ok_or_else(|| explain::nothing_fits(&problem, options))?;

    let verdict = doubt::verdict(&ranked, &options.weights.doubt);
    let sure = verdict.confidence >= SURE && notes.is_empty();
    let check =
        if sure { Vec::new() } else { questions::checks(&ranked, &verdict.unsettled_dates, MOST_CHECKS) };
    let program = ranked.best_program().clone();
    let shapes = shapes_seen(&program, examples, sample);
    let rule = Rule::learned(columns.to_vec(), program, examples.to_vec(), shapes, verdict.confidence)?;
    Ok(Learned { rule, notes, confidence: verdict.confidence, sure, check })
}

/// The frontier: the best distinct behaviours under the hand-set score, each as its best few programs.
///
/// # Errors
/// As [`learn`], except that it is empty where nothing fits.
pub fn frontier(
    columns: &[String],
    examples: &[Example],
    sample: &Sample,
    options: &Options,
) -> Result<Vec<Vec<Program>>> {
    validate(columns, examples, sample, options)?;
    let problem = Problem::new(examples.iter().collect(), sample);
    let Some(ranked) = ranked::solve(&problem, options) else { return Ok(Vec::new()) };
    let mut candidates = problem.frontier(&ranked.rows, options.frontier).0;
    if ranked.rows.outputs.len() < examples.len() {
        candidates
            .retain_mut(|candidate| candidate.retain(|program| problem.misses(program).next().is_none()));
    }
    Ok(candidates.into_iter().map(|candidate| candidate.programs).collect())
}

fn validate(columns: &[String], examples: &[Example], sample: &Sample, options: &Options) -> Result<()> {
    if examples.is_empty() {
        return Err(Error::Invalid("there are no examples: give the result for at least one row".to_owned()));
    }
    if columns.is_empty() {
        return Err(Error::Invalid("there is no input column to learn from".to_owned()));
    }
    if sample.columns.len() != columns.len()
        || examples.iter().any(|example| example.inputs.len() != columns.len())
    {
        return Err(Error::Invalid(format!(
            "each example and row must have {} inputs, one for each column",
            columns.len()
        )));
    }
    if !(1..=LARGEST_FRONTIER).contains(&options.frontier) {
        return Err(Error::Limit(format!("the frontier must be from 1 to {LARGEST_FRONTIER}")));
    }
    if examples.len() > MOST_EXAMPLES {
        return Err(Error::Limit(format!(
            "there are {} examples, and the limit is {MOST_EXAMPLES}",
            examples.len()
        )));
    }
    let is_long = |text: &String| text.len() > LONGEST_EXAMPLE;
    match examples.iter().find(|example| is_long(&example.output) || example.inputs.iter().all(is_long)) {
        Some(long) => Err(Error::Limit(format!(
            "{} is longer than the limit of {LONGEST_EXAMPLE} bytes",
            explain::name(long)
        ))),
        None => Ok(()),
    }
}

fn shapes_seen(program: &Program, examples: &[Example], sample: &Sample) -> Vec<BTreeSet<String>> {
    let reads = program.reads();
    let of_column = |column: usize| {
        let sampled = sample.columns[column].shapes.iter().map(|(kept, _)| &kept.cells[column]);
        let cells = sampled.chain(examples.iter().map(|example| &example.inputs[column]));
        cells.filter(|_| reads.contains(&column)).map(|cell| shape::of(cell)).collect()
    };
    (0..sample.columns.len()).map(of_column).collect()
}
