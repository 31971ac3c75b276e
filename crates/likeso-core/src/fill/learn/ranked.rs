//! Ranks a frontier, and searches again while examples or kept rows speak against its best behaviour.

use std::collections::BTreeSet;

use super::Options;
use super::candidates::{Candidate, columns_read, is_one_input};
use super::descriptors::described;
use super::features::{F, cost};
use super::problem::{Problem, cells};
use super::rows::{Mask, Rows, members};
use crate::fill::language::Program;
use crate::fill::run::Evaluator;
use crate::profile::Describer;
use crate::rank::{Behaviour, Choice, Features, Model};
use crate::text::shape;

/// Descriptors are costly, so only the behaviours that can still win get one.
const SHORTLIST: usize = 24;
const SHORTLIST_ODDS: f64 = 1e-4;
const MOST_SEARCHED_EXAMPLES: usize = 28;
const MOST_ADDED_ROWS: usize = 24;
const RIVALS_ON_KEPT_ROWS: usize = 6;

/// A ranked frontier.
#[derive(Debug)]
pub struct Ranked<'a> {
    pub rows: Rows<'a>,
    /// The data row of each of `rows` that is no example.
    pub numbers: Vec<u64>,
    pub candidates: Vec<Candidate>,
    pub choice: Choice,
    /// The index of each candidate's best program.
    best_programs: Vec<usize>,
    /// For each candidate, the rows whose results are in no example's cluster.
    pub outliers: Vec<Mask>,
    pub ran_out: bool,
}

pub fn describer() -> Describer {
    Describer::new(8, 8)
}

/// Adds the features of each candidate's descriptor, and gives each one's outliers.
pub fn describe(rows: &Rows, candidates: &mut [Candidate]) -> Vec<Mask> {
    let mut describer = describer();
    let add = |candidate: &mut Candidate| {
        let (features, outliers) = described(&mut describer, rows, &candidate.results);
        candidate.behaviour.shared.extend(&features);
        outliers
    };
    candidates.iter_mut().map(add).collect()
}

/// The behaviours that can still win before their descriptors are known, in the frontier's order.
fn shortlist(candidates: Vec<Candidate>, model: &Model, most: usize) -> Vec<Candidate> {
    let choice = model.choose(candidates.iter().map(|candidate| &candidate.behaviour));
    let can_win = |index: &&usize| {
        choice.probabilities[**index] >= SHORTLIST_ODDS * choice.probabilities[choice.best()]
    };
    let listed: BTreeSet<usize> = choice.order.iter().take(most).take_while(can_win).copied().collect();
    candidates
        .into_iter()
        .enumerate()
        .filter(|(index, _)| listed.contains(index))
        .map(|(_, candidate)| candidate)
        .collect()
}

/// The behaviour's likeliest program, unless another needs fewer values and no more constant text. Training
/// cannot tell them apart, since they agree on every row, and one that cuts a cell up to put it together
/// again fails on new rows.
fn plainest_best(model: &Model, behaviour: &Behaviour) -> usize {
    let (programs, best) = (&behaviour.programs, model.best_program(behaviour));
    let is_plainer = |program: &Features| {
        let constants = [F::Constant, F::ConstantLetters, F::ConstantSymbols];
        program.get(F::Value) < programs[best].get(F::Value)
            && constants.into_iter().all(|own| program.get(own) <= programs[best].get(own))
    };
    programs.iter().position(is_plainer).unwrap_or(best)
}

/// The ranked behaviours that reproduce every example, or `None` if there are none.
pub fn solve<'a>(problem: &Problem<'a>, options: &Options) -> Option<Ranked<'a>> {
    let mut examples = problem.first_examples();
    let mut others: Vec<usize> = (0..problem.working).collect();
    let mut has_added_rows = problem.working == problem.kept.len();
    loop {
        let rows = problem.rows(&examples, &others);
        let (mut candidates, ran_out) = problem.frontier(&rows, options.frontier);
        let model = &options.weights.ranking;
        if examples.len() < problem.examples.len() {
            let best =
                *model.choose(candidates.iter().map(|candidate| &candidate.behaviour)).order.first()?;
            let missed = problem.misses(&candidates[best].programs[0]).next().map(|(example, _)| example);
            if let Some(missed) =
                missed.filter(|missed| examples.len() < MOST_SEARCHED_EXAMPLES && !examples.contains(missed))
            {
                examples.push(missed);
                continue;
            }
            candidates
                .retain_mut(|candidate| candidate.retain(|program| problem.misses(program).next().is_none()));
        }
        let mut candidates = shortlist(candidates, model, SHORTLIST.max(options.frontier / 16));
        if candidates.is_empty() {
            return None;
        }
        let outliers = describe(&rows, &mut candidates);
        let ranked = Ranked {
            choice: model.choose(candidates.iter().map(|candidate| &candidate.behaviour)),
            best_programs: candidates
                .iter()
                .map(|candidate| plainest_best(model, &candidate.behaviour))
                .collect(),
            numbers: others.iter().map(|index| problem.kept[*index].0.row).collect(),
            rows,
            candidates,
            outliers,
            ran_out,
        };
        let telling = if has_added_rows { Vec::new() } else { ranked.telling_kept_rows(problem) };
        if telling.is_empty() {
            return Some(ranked);
        }
        others.extend(telling);
        has_added_rows = true;
    }
}

impl Ranked<'_> {
    pub fn best(&self) -> &Candidate {
        &self.candidates[self.choice.best()]
    }

    pub fn best_program(&self) -> &Program {
        &self.best().programs[self.best_programs[self.choice.best()]]
    }

    pub fn best_features(&self) -> &Features {
        &self.best().behaviour.programs[self.best_programs[self.choice.best()]]
    }

    /// The least hand-set cost of any program that is still in the running.
    pub fn least_cost(&self) -> f32 {
        let programs = self.candidates.iter().flat_map(|candidate| &candidate.behaviour.programs);
        programs.map(cost).fold(f32::INFINITY, f32::min)
    }

    /// Whether the best program merely repeats one example's result, or fills none of the other rows.
    pub fn only_memorises(&self) -> bool {
        let (rows, features) = (&self.rows, self.best_features());
        let open = rows.others() & !rows.blank(&columns_read(rows, self.best_program()));
        let is_one_constant = features.get(F::OnlyConstant) > 0.0 && is_one_input(rows);
        is_one_constant || (open != 0 && open & self.best().results.works == 0)
    }

    /// The kept rows, beyond those searched, on which the best behaviour fails, gives a result of a
    /// new outline, or differs from a rival that agrees with it elsewhere.
    fn telling_kept_rows(&self, problem: &Problem) -> Vec<usize> {
        let best = &self.best().results;
        let mut outlines: BTreeSet<Option<u64>> =
            members(self.rows.all()).map(|row| best.get(row).map(shape::outline_key)).collect();
        let rivals = self
            .choice
            .order
            .iter()
            .take(RIVALS_ON_KEPT_ROWS)
            .flat_map(|index| &self.candidates[*index].programs);
        let programs: Vec<&Program> = std::iter::once(self.best_program()).chain(rivals).collect();
        let (mut evaluator, mut splits) = (Evaluator::default(), BTreeSet::new());
        let mut is_telling = |row: &[&str]| {
            let run = |program: &&Program| {
                let mut out = String::new();
                evaluator.run(program, row, &mut out).then_some(out)
            };
            let results: Vec<Option<String>> = programs.iter().map(run).collect();
            let split: Vec<bool> = results.iter().map(|result| *result != results[0]).collect();
            outlines.insert(results[0].as_deref().map(shape::outline_key))
                | (split.contains(&true) && splits.insert(split))
        };
        let telling =
            (0..problem.kept.len()).filter(|index| is_telling(&cells(&problem.kept[*index].0.cells)));
        telling.filter(|index| *index >= problem.working).take(MOST_ADDED_ROWS).collect()
    }
}
