//! Says why nothing fits.

use std::collections::BTreeMap;

use super::problem::Problem;
use super::rows::fold;
use super::{Options, ranked};
use crate::Error;
use crate::fill::Example;
use crate::text::{Class, Token, quoted};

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
    let examples = || problem.examples.iter().filter(|example| !example.output.is_empty());
    let words = Token::Run(Class::Alnum);
    examples().find_map(|example| {
        let (input, output) = (example.inputs.join(", "), &example.output);
        let is_shared =
            |word: &str| examples().nth(1).is_some() && examples().all(|other| other.output.contains(word));
        let folded = fold(&input);
        let mut missing = words.matches(output).filter(|word| {
            !folded.contains(&fold(&output[word.clone()])) && !is_shared(&output[word.clone()])
        });
        let first = missing.next()?;
        let is_next =
            |end: usize, word: &std::ops::Range<usize>| words.nth(&output[end..word.start], 1).is_none();
        let end = missing.fold(first.end, |end, word| if is_next(end, &word) { word.end } else { end });
        let (part, input) = (quoted(&output[first.start..end]), quoted(&input));
        let hint = ". If it names a kind of row, add an example of another kind";
        let hint = if problem.examples.len() == 1 { hint } else { "" };
        Some(format!(
            "{} has {part} in its result, which cannot be found in its input {input}{hint}",
            name(example)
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
