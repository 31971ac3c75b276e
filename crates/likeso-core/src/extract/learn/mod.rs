//! Learns a rule from typed records: place their values in the text, select the lines that start
//! records, find each column, and rank the readings that result.

mod cell;
mod column;
mod cover;
mod doc;
mod doubt;
mod ends;
mod features;
mod guess;
mod header;
mod keys;
mod known;
mod line_key;
mod line_words;
mod lines;
mod moves;
mod oddness;
mod outcome;
mod outputs;
mod place;
mod plan;
mod rewrite;
mod rows;
mod search;
mod select;
mod starts;
mod tasks;
mod tests_of;
pub mod training;

use super::{Audit, Examples, Rule, Sample};
use crate::fill::MOST_EXAMPLES;
use crate::rank::{self, Job, Model, Spec};
use crate::report::MOST_CHECKS;
use crate::{Check, Error, Report, Result};
use doc::Doc;
use plan::Failure;
use search::Plans;

/// The most columns that examples may have.
pub const MOST_COLUMNS: usize = 256;

/// The confidence from which a table is `sure`. Many tables come near it, so with fill's 0.9 too many are wrong.
const SURE: f64 = 0.95;

/// The extract job, as the ranking knows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extract;

impl Job for Extract {
    const NAME: &str = "extract";
    const RANKING: &[Spec] = features::F::TABLE;
    const DOUBT: &[Spec] = features::D::TABLE;
    const SHIPPED: &str = include_str!("../../../weights/extract.json");
}

/// The weights that rank extract programs and doubt them.
pub type Weights = rank::Weights<Extract>;

/// How to learn.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The ranking's weights.
    pub weights: Weights,
}

/// A rule, with the doubts that learning it left.
pub type Learned = crate::Learned<Rule>;

impl Learned {
    /// The report on the whole text: the doubts from learning, and what the run over all of it found.
    /// Its rows are line numbers, and `unfilled` counts the lines that look like records but gave none.
    pub fn report(&self, audit: &Audit) -> Report {
        let mut report = self.rule.report(audit);
        report.check.truncate(MOST_CHECKS - self.check.len().min(MOST_CHECKS / 2));
        let is_new = |new: &&Check| report.check.iter().all(|known| known.row != new.row);
        let more: Vec<Check> = self.check.iter().filter(is_new).cloned().collect();
        report.check.extend(more);
        report.check.truncate(MOST_CHECKS);
        Report { sure: report.sure && self.sure, ..report }
    }
}

/// Learns the rule that gives the examples, and that suits the rest of the sample best.
///
/// ```
/// use likeso_core::extract::{Examples, Options, Sample, learn};
///
/// let text = "Stock\n\nbolts: 40 (bin A3)\nwing nuts: 125 (bin C1)\nwashers: 8 (bin A7)\n";
/// let examples = Examples::new(&["part", "count"], &[&["bolts", "40"]]);
/// let learned = learn(&Sample::of(text, &examples), &examples, &Options::default())?;
/// let (records, _) = learned.rule.run(text);
/// assert_eq!(records[1].cells(), ["wing nuts", "125"]);
/// # Ok::<(), likeso_core::Error>(())
/// ```
///
/// # Errors
/// [`Error::NothingFits`] names a value that is not in the text, with the nearest match, or the column
/// for which there is no rule. [`Error::Invalid`] if there are no examples, or their widths differ.
/// [`Error::Limit`] past [`MOST_COLUMNS`] or [`MOST_EXAMPLES`].
pub fn learn(sample: &Sample, examples: &Examples, options: &Options) -> Result<Learned> {
    validate(examples)?;
    let (examples, model) = (examples.tidied(), &options.weights.ranking);
    let plans = solve(sample, &examples, model)?;
    let confidence = options.weights.doubt.probability(&doubt::features(&plans, &examples, model));
    let best = plans.best();
    let is_unshown = |column: &usize| examples.records.iter().all(|record| record[*column].is_empty());
    let unshown = (0..examples.columns.len()).filter(is_unshown).map(|column| &examples.columns[column]);
    let mut notes: Vec<String> =
        unshown.map(|name| format!("no example has a value for {name}: add a record that has one")).collect();
    notes.extend(doubt::cut_values(&plans, &examples));
    let sure = confidence >= SURE && notes.is_empty();
    let check = if sure { Vec::new() } else { doubt::checks(&plans, &examples.columns, model) };
    let seen = best.plan.seen(&plans.docs[best.doc], model);
    let rule = Rule::new(best.plan.program.clone(), examples, seen, confidence)?;
    Ok(Learned { rule, notes, confidence, sure, check })
}

fn solve<'a>(sample: &'a Sample, examples: &Examples, model: &Model) -> Result<Plans<'a>> {
    if examples.records.is_empty() {
        return Err(Error::Invalid(
            "there are no examples: type the values of at least one record".to_owned(),
        ));
    }
    let doc = Doc::new(sample, None);
    let placements = search::placements(&doc, examples);
    let (placed, rewritten) = (&placements[0], rewrite::columns(&placements[0], examples));
    let unplaced = |column: usize| {
        let lacks = |index: &usize| {
            placed[*index].spots[column].is_none() && !examples.records[*index][column].is_empty()
        };
        rewrite::not_found(
            &Doc::new(sample, None),
            examples,
            (0..placed.len()).find(lacks).unwrap_or(0),
            column,
        )
    };
    let sources = rewrite::sources(&doc, placed, examples, &rewritten);
    let mut plans = match (search::search(sample, doc, &placements, examples, model), rewritten.first()) {
        (Ok(plans), _) => plans,
        (Err(failure), None) => return Err(nothing_fits(failure, examples)),
        (Err(_), Some(&column)) => {
            let plans = sources
                .ok()
                .and_then(|sources| solve_rewritten(sample, sources, examples, &rewritten, model));
            return plans.ok_or_else(|| unplaced(column));
        }
    };
    let best = plans.choice.best();
    plans.plans[best].plan.add_guard();
    Ok(plans)
}

/// Solves for the sources of the values in these columns, and adds the formats that lead to the values.
fn solve_rewritten<'a>(
    sample: &'a Sample,
    mut sources: Examples,
    examples: &Examples,
    columns: &[usize],
    model: &Model,
) -> Option<Plans<'a>> {
    for _ in 0..3 {
        let doc = Doc::new(sample, None);
        let placements = search::placements(&doc, &sources);
        let mut plans = search::search(sample, doc, &placements, &sources, model).ok()?;
        let plan = &mut plans.plans[plans.choice.best()].plan;
        plan.add_guard();
        let raw = plan.records.clone();
        columns.iter().try_for_each(|column| rewrite::add_format(plan, &sources, examples, *column))?;
        let struck =
            raw.into_iter().zip(&plan.records).filter(|(_, (_, values))| examples.not.contains(values));
        let struck: Vec<Vec<String>> = struck.map(|((_, values), _)| values).collect();
        if struck.is_empty() {
            return Some(plans);
        }
        sources.not.extend(struck);
    }
    None
}

fn nothing_fits(failure: Option<Failure>, examples: &Examples) -> Error {
    Error::NothingFits(match failure {
        Some(Failure::Column(column)) => {
            format!("no rule finds {} in every example; check that its values come from the same place in each record", examples.columns[column])
        }
        _ => "no rule picks out just these records; check that they are in the text's order, and that none is missing from those said to be first".to_owned(),
    })
}

fn validate(examples: &Examples) -> Result<()> {
    let (width, count) = (examples.columns.len(), examples.records.len());
    if width > MOST_COLUMNS || count > MOST_EXAMPLES {
        return Err(Error::Limit(format!(
            "the limits are {MOST_COLUMNS} columns and {MOST_EXAMPLES} examples, and there are {width} and {count}"
        )));
    }
    if examples.records.iter().chain(&examples.not).any(|record| record.len() != width) {
        return Err(Error::Invalid(format!("each record must have {width} values, one for each column")));
    }
    if examples.first > count {
        return Err(Error::Invalid(format!(
            "the first {} records are said to be given, but there are only {count}",
            examples.first
        )));
    }
    match examples.not.iter().find_map(|struck| examples.records.iter().position(|record| record == struck)) {
        Some(index) => Err(Error::Invalid(format!(
            "example {} is also among the records that must not come out",
            index + 1
        ))),
        None => Ok(()),
    }
}

/// The first line of each record, if all its values are in the sample.
pub(super) fn lines_of(records: &[Vec<String>], sample: &Sample) -> Vec<Option<usize>> {
    let columns = vec![String::new(); records.first().map_or(0, Vec::len)];
    let examples = Examples { columns, records: records.to_vec(), ..Examples::default() };
    if records.is_empty() {
        return Vec::new();
    }
    let placed = search::placements(&Doc::new(sample, None), &examples).swap_remove(0);
    let line = |(placed, record): (&place::Placed, &Vec<String>)| {
        let typed = record.iter().filter(|value| !value.is_empty()).count();
        placed.lines().max().filter(|_| placed.lines().count() * 2 > typed)
    };
    placed.iter().zip(records).map(line).collect()
}
