//! Whole programs with their results: checked against the examples, and grouped by behaviour.

use rustc_hash::FxHashMap;

use super::features::F;
use super::outputs::Shown;
use super::rows::{Results, Rows, has, members};
use crate::fill::language::{Branch, Program, Test};
use crate::fill::run::Evaluator;
use crate::rank::{Behaviour, Features, Model};

const MOST_PROGRAMS: usize = 3;

/// Programs with equal results, as a search gives them.
#[derive(Debug, Clone)]
pub struct Draft {
    pub programs: Vec<(Program, Features)>,
    pub results: Results,
    /// The hand-set score, negated.
    pub cost: f32,
}

/// One behaviour of the frontier.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// In the order of `behaviour.programs`.
    pub programs: Vec<Program>,
    pub results: Results,
    pub behaviour: Behaviour,
}

impl Draft {
    /// The draft of one program, which it runs on the rows.
    pub fn run(rows: &Rows, program: Program, features: Features, cost: f32) -> Draft {
        let mut evaluator = Evaluator::default();
        let results = Results::collect(rows.len(), |row, out| {
            evaluator.run(&program, &rows.cells[row], out).then_some(())
        });
        Draft { programs: vec![(program, features)], results, cost }
    }
}

/// The columns that decide whether a row is blank for this program.
pub fn columns_read(rows: &Rows, program: &Program) -> Vec<usize> {
    let reads = program.reads();
    if reads.is_empty() { rows.columns.clone() } else { reads }
}

/// Lets blank rows give empty results unless an example says otherwise, and keeps the drafts that
/// then reproduce every example.
pub fn keep_fitting(rows: &Rows, drafts: Vec<Draft>) -> Vec<Draft> {
    let mut blanks: FxHashMap<Vec<usize>, _> = FxHashMap::default();
    let finish = |mut draft: Draft| {
        let columns = columns_read(rows, &draft.programs[0].0);
        let blank = *blanks.entry(columns.clone()).or_insert_with(|| rows.blank(&columns));
        if members(blank & rows.examples()).all(|example| rows.outputs[example].is_empty()) {
            let first = Branch { when: Some(Test::Blank(columns.clone())), then: Vec::new() };
            draft.programs.retain(|(program, _)| columns_read(rows, program) == columns);
            for (program, _) in draft.programs.iter_mut().filter(|(program, _)| program.branches[0] != first)
            {
                program.branches.insert(0, first.clone());
            }
            if blank != 0 {
                let text = |row| if has(blank, row) { Some("") } else { draft.results.get(row) };
                draft.results =
                    Results::collect(rows.len(), |row, out| text(row).map(|text| out.push_str(text)));
            }
        }
        rows.outputs
            .iter()
            .enumerate()
            .all(|(example, output)| draft.results.get(example) == Some(output))
            .then_some(draft)
    };
    drafts.into_iter().filter_map(finish).collect()
}

/// Whether all examples have the same input, so that they say no more than one.
pub fn is_one_input(rows: &Rows) -> bool {
    members(rows.examples()).all(|example| rows.cells[example] == rows.cells[0])
}

/// The `most` cheapest distinct behaviours, with the features of their results.
pub fn merge(rows: &Rows, mut drafts: Vec<Draft>, most: usize) -> Vec<Candidate> {
    // A map says what one example's constant says, without passing it off as the rule for all rows.
    let has = |draft: &Draft, feature: F| draft.programs[0].1.get(feature) > 0.0;
    if drafts.iter().any(|draft| has(draft, F::Map)) {
        drafts.retain(|draft| !has(draft, F::OnlyConstant) || !is_one_input(rows));
    }
    drafts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let (mut places, mut candidates) = (FxHashMap::default(), Vec::<Candidate>::new());
    let shown = Shown::new(rows);
    for draft in drafts {
        let place = *places.entry(draft.results.key()).or_insert(candidates.len());
        if place == candidates.len() && place < most {
            let shared = shown.features(rows, &draft.results, &columns_read(rows, &draft.programs[0].0));
            candidates.push(Candidate {
                programs: Vec::new(),
                results: draft.results,
                behaviour: Behaviour { shared, programs: Vec::new() },
            });
        }
        let Some(candidate) = candidates.get_mut(place) else { continue };
        for (program, features) in draft.programs {
            if candidate.programs.len() < MOST_PROGRAMS && !candidate.programs.contains(&program) {
                candidate.programs.push(program);
                candidate.behaviour.programs.push(features);
            }
        }
    }
    add_dissent(rows, &mut candidates);
    candidates
}

/// A behaviour is likelier if on each row it has many of the others on its side.
fn add_dissent(rows: &Rows, candidates: &mut [Candidate]) {
    let votes = Model::hand_set(F::TABLE).choose(candidates.iter().map(|candidate| &candidate.behaviour));
    let mut dissent = vec![0.0; candidates.len()];
    let mut tally: FxHashMap<&str, f64> = FxHashMap::default();
    for row in members(rows.others()) {
        tally.clear();
        for (candidate, vote) in candidates.iter().zip(&votes.probabilities) {
            *tally.entry(candidate.results.text(row)).or_default() += vote;
        }
        for (candidate, sum) in candidates.iter().zip(&mut dissent) {
            *sum += rows.weight(row) * (1.0 - tally[candidate.results.text(row)] as f32);
        }
    }
    candidates
        .iter_mut()
        .zip(dissent)
        .for_each(|(candidate, sum)| candidate.behaviour.shared.add(F::Dissent, sum));
}

impl Candidate {
    /// Keeps the programs that pass, and says whether any did.
    pub fn retain(&mut self, passes: impl Fn(&Program) -> bool) -> bool {
        let pairs =
            std::mem::take(&mut self.programs).into_iter().zip(std::mem::take(&mut self.behaviour.programs));
        (self.programs, self.behaviour.programs) = pairs.filter(|(program, _)| passes(program)).unzip();
        !self.programs.is_empty()
    }
}
