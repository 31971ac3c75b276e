//! From traces to a program.
//!
//! With step labels, [`labelled`] reads the step graph and [`structure`] turns it into loops and branches.
//! Without them, [`labelling`] groups the changes into statements, [`skeleton`] proposes shapes for them, and
//! [`unlabelled`] keeps the cheapest shape whose conditions can be learned.

mod assignment;
mod condition;
mod context;
mod labelled;
mod labelling;
mod nested;
mod order;
mod skeleton;
mod splits;
mod structure;
mod terms;
mod unlabelled;

use std::cell::Cell;
use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::language::{Expr, Program, Ranked};
use super::table::Traces;
use crate::counts::spread;
use crate::{Error, Result};

/// A space is first updated with this many examples, and then only with those that its best member fails.
const SAMPLE: usize = 16;
const MOST_ROUNDS: usize = 40;
/// How many hypotheses are kept for each place.
const MOST_CHOICES: usize = 16;

/// How far to search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Depth {
    /// About the paper's grammar: one operator, or one comparison.
    Flat,
    Nested,
}

struct Learner<'a> {
    traces: &'a Traces,
    operands: Vec<Expr>,
    /// How many more nested searches may be made. They are counted, not timed, so that results are the same on any machine.
    nested_left: Cell<usize>,
}

impl Learner<'_> {
    /// The depth that can still be afforded, which is then paid for.
    fn afford(&self, depth: Depth) -> Depth {
        let Some(left) = self.nested_left.get().checked_sub(1).filter(|_| depth == Depth::Nested) else {
            return Depth::Flat;
        };
        self.nested_left.set(left);
        depth
    }
}

/// A program that reproduces every trace.
pub fn program(traces: &Traces) -> Result<Program> {
    let learner = Learner { traces, operands: terms::operands(traces), nested_left: Cell::new(usize::MAX) };
    let labelled = if traces.steps.is_empty() { None } else { learner.with_labels()? };
    let program = labelled.map_or_else(|| learner.without_labels(), Ok)?;
    match program.replay(traces) {
        Ok(_) => Ok(program),
        Err(at) => Err(Error::NothingFits(format!(
            "No program was found that goes on from row {}.",
            traces.rows[at]
        ))),
    }
}

/// Distinct hypotheses, cheapest first.
fn ranked<T: Eq + Hash + Clone>(found: Vec<T>, cost: impl Fn(&T) -> f64) -> Ranked<T> {
    let mut seen = FxHashSet::default();
    let distinct = found.into_iter().filter(|item| seen.insert(item.clone()));
    let mut all: Ranked<T> =
        distinct.map(|item| (cost(&item), item)).map(|(cost, item)| (item, cost)).collect();
    all.sort_by(|a, b| a.1.total_cmp(&b.1));
    all
}

/// Learns from a sample, and adds to it an example that the best hypothesis fails until there is none.
/// So the search costs the same for a million examples as for twenty.
fn refine<E: Copy, T>(
    examples: &[E],
    propose: impl Fn(&[E]) -> Ranked<T>,
    fits: impl Fn(&T, &E) -> bool,
) -> Ranked<T> {
    let (first, rest) = examples.split_at(examples.len().min(SAMPLE / 4));
    let mut sample = [first, &spread(rest, SAMPLE - first.len())].concat();
    for _ in 0..MOST_ROUNDS {
        let choices = propose(&sample);
        let failure = |choice: &T| examples.iter().find(|example| !fits(choice, example));
        let Some((best, _)) = choices.first() else { break };
        let Some(&failed) = failure(best) else {
            let kept =
                choices.into_iter().take(8 * MOST_CHOICES).filter(|(choice, _)| failure(choice).is_none());
            return kept.take(MOST_CHOICES).collect();
        };
        sample.insert(0, failed);
    }
    Vec::new()
}
