//! Spots a mistyped example among several that agree, so that it does not bend the rule.

use super::explain::name;
use super::problem::Problem;
use super::ranked::{self, Ranked};
use super::{Options, doubt};
use crate::fill::Example;
use crate::fill::language::{Piece, Program};
use crate::text::{char_count, edit_distance, quoted, shape};

/// A rule this cheap is not bent.
const PLAIN_COST: f32 = 8.0;
/// The rule without the mistyped examples must be this much cheaper.
const SAVING: f32 = 3.0;
/// One in so many examples may be mistyped, and always one.
const TYPO_RATE: usize = 25;
const SMALL_FRONTIER: usize = 30;

/// The rule of the examples that agree, and what to tell the user about the others.
pub struct Found<'a> {
    pub ranked: Ranked<'a>,
    pub notes: Vec<String>,
}

/// `whole` is the best that can be done with all examples.
pub fn find<'a>(problem: &Problem<'a>, whole: Option<&Ranked>, options: &Options) -> Option<Found<'a>> {
    let whole_cost = whole.filter(|whole| !whole.only_memorises()).map_or(f32::INFINITY, Ranked::least_cost);
    let filled: Vec<usize> =
        (0..problem.examples.len()).filter(|index| !problem.examples[*index].output.is_empty()).collect();
    if filled.len() < 3 || whole_cost < PLAIN_COST {
        return None;
    }
    // One mistyped example cannot be in all of these pairs.
    let pairs: &[[usize; 2]] = if filled.len() == 3 { &[[0, 1], [0, 2], [1, 2]] } else { &[[0, 1], [2, 3]] };
    let typos = pairs.iter().find_map(|pair| {
        let others: Vec<usize> = (0..problem.working.min(8)).collect();
        let rows = problem.rows(&pair.map(|place| filled[place]), &others);
        let programs = problem.single_paths(&rows, SMALL_FRONTIER);
        programs.iter().find_map(|program| near_misses(problem, program))
    })?;

    let agreeing = (0..problem.examples.len()).filter(|index| !typos.contains(index));
    let ranked = ranked::solve(
        &Problem::new(agreeing.map(|index| problem.examples[index]).collect(), problem.sample),
        options,
    )?;
    near_misses(problem, ranked.best_program())?;
    let note = |(index, result): (usize, Option<String>)| {
        let example = problem.examples[index];
        let (typed, expected) = (quoted(&example.output), quoted(&result.unwrap_or_default()));
        format!(
            "{} may be mistyped: it has {typed}, where the rule of the others gives {expected}. It is left as typed.",
            name(example)
        )
    };
    let notes = problem.misses(ranked.best_program()).map(note).collect();
    let is_plain =
        ranked.best_program().branches.iter().filter(|branch| !branch.then.is_empty()).count() == 1;
    let is_likely =
        problem.examples.len() > 3 || doubt::verdict(&ranked, &options.weights.doubt).confidence >= 0.5;
    (ranked.least_cost() + SAVING <= whole_cost && is_plain && is_likely && !ranked.only_memorises())
        .then_some(Found { ranked, notes })
}

/// The examples with plain spacing, if just one result has a space at an end or a no-break space, which
/// its typist cannot see.
pub fn with_plain_spaces(examples: &[Example]) -> Option<(usize, Vec<Example>)> {
    let plain = |example: &Example| example.output.trim().replace('\u{a0}', " ");
    let mut odd = (0..examples.len()).filter(|index| plain(&examples[*index]) != examples[*index].output);
    let filled = examples.iter().filter(|example| !example.output.is_empty()).count();
    let index = odd.next().filter(|_| filled > 1 && odd.next().is_none())?;
    let mut tidied = examples.to_vec();
    tidied[index].output = plain(&examples[index]);
    Some((index, tidied))
}

/// The rule of the tidied examples, if the odd spaces in the example `odd` only cost `whole` a branch.
pub fn stray_spaces<'a>(
    tidied: &Problem<'a>,
    odd: &Example,
    whole: Option<&Ranked>,
    options: &Options,
) -> Option<Found<'a>> {
    let branches = |ranked: &Ranked| {
        if ranked.only_memorises() { usize::MAX } else { ranked.best_program().branches.len() }
    };
    let needed = Some(whole.map_or(usize::MAX, branches)).filter(|needed| *needed > 1)?;
    let ranked = ranked::solve(tidied, options).filter(|ranked| branches(ranked) < needed)?;
    let note =
        format!("{} has spaces that the others lack. It is left as typed, and read without them.", name(odd));
    Some(Found { ranked, notes: vec![note] })
}

/// The examples that the program misses, if they are few, nearly right, and like some that it gets right.
fn near_misses(problem: &Problem, program: &Program) -> Option<Vec<usize>> {
    let most = 1 + problem.examples.len() / TYPO_RATE;
    let misses: Vec<(usize, Option<String>)> = problem.misses(program).take(most + 1).collect();
    let missed: Vec<usize> = misses.iter().map(|(index, _)| *index).collect();
    let reads = program.reads();
    let outline = |index: usize| {
        reads
            .iter()
            .map(|column| shape::outline_key(&problem.examples[index].inputs[*column]))
            .collect::<Vec<_>>()
    };
    let is_typo = |(index, result): &(usize, Option<String>)| {
        let typed = &problem.examples[*index].output;
        let allowed = match char_count(typed) {
            0..=1 => 0,
            2..=7 => 1,
            length => 2 + length / 40,
        };
        let has_twin = (0..problem.examples.len())
            .any(|other| !missed.contains(&other) && outline(other) == outline(*index));
        has_twin && result.as_ref().is_some_and(|result| edit_distance(result, typed) <= allowed)
    };
    let copies_input =
        program.branches.iter().flat_map(|branch| &branch.then).any(|piece| matches!(piece, Piece::Value(_)));
    (copies_input && (1..=most).contains(&misses.len()) && misses.iter().all(is_typo)).then_some(missed)
}
