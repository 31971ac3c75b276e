//! Says why nothing fits.

use std::collections::BTreeMap;

use super::problem::Problem;
use super::{Options, ranked};
use crate::Error;
use crate::fill::Example;
use crate::fill::language::Piece;
use crate::text::{Class, quoted};

const MOST_EXPLAINED: usize = 6;

/// The example as a message names it.
pub fn name(example: &Example) -> String {
    match example.row {
        Some(row) => format!("the example in row {row}"),
        None => format!("the example for {}", quoted(&example.inputs.join(", "))),
    }
}

pub fn nothing_fits(problem: &Problem, options: &Options) -> Error {
    let cause =
        same_inputs(problem).or_else(|| missing_part(problem)).or_else(|| first_conflict(problem, options));
    let cause = cause.unwrap_or_else(|| "no rule that reproduces them fills any other row".to_owned());
    Error::NothingFits(format!("nothing fits the examples: {cause}"))
}

fn same_inputs(problem: &Problem) -> Option<String> {
    let mut seen: BTreeMap<&[String], &Example> = BTreeMap::new();
    problem.examples.iter().find_map(|example| {
        let earlier = *seen.entry(&example.inputs).or_insert(example);
        let (first, second) = (quoted(&earlier.output), quoted(&example.output));
        (earlier.output != example.output).then(|| {
            format!(
                "{} and {} have the same input, but give {first} and {second}",
                name(earlier),
                name(example)
            )
        })
    })
}

/// Words in a result that neither its input nor the other results have.
fn missing_part(problem: &Problem) -> Option<String> {
    let examples = || problem.examples.iter().enumerate().filter(|(_, example)| !example.output.is_empty());
    examples().take(MOST_EXPLAINED).find_map(|(index, example)| {
        let programs = problem.single_paths(&problem.rows(&[index], &[]), 1);
        let constants = programs.first()?.branches[0]
            .then
            .iter()
            .filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
        let is_shared =
            |word: &str| examples().count() > 1 && examples().all(|(_, other)| other.output.contains(word));
        let mut missing = constants
            .map(|text| text.trim_matches(|c| Class::NonAlnum.has(c)))
            .filter(|text| !text.is_empty() && !is_shared(text));
        let part = missing.next()?;
        Some(format!(
            "{} has {} in its result, which cannot be found in its input {}",
            name(example),
            quoted(part),
            quoted(&example.inputs.join(", "))
        ))
    })
}

/// The first example that no rule for those before it can be stretched to.
fn first_conflict(problem: &Problem, options: &Options) -> Option<String> {
    let fits = |count: usize| {
        ranked::solve(&Problem::new(problem.examples[..count].to_vec(), problem.sample), options)
            .is_some_and(|ranked| !ranked.only_memorises())
    };
    let (mut low, mut high) = (1, problem.examples.len());
    while low + 1 < high {
        let middle = low.midpoint(high);
        if fits(middle) { low = middle } else { high = middle }
    }
    let others = if low == 1 { name(problem.examples[0]) } else { format!("the {low} examples before it") };
    (high > 1).then(|| format!("{} conflicts with {others}", name(problem.examples[high - 1])))
}
