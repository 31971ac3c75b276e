//! Programs that need no second example: finished rows left alone, answers
//! to yes-or-no questions, and maps of values.

use super::candidates::{Draft, keep_fitting};
use super::features::{F, cost};
use super::maps;
use super::rows::Rows;
use super::search::Search;
use crate::fill::language::{Branch, Piece, Place, Program, Test, Value};
use crate::rank::Features;
use crate::text::{Class, Token, shape};

/// Only the best drafts are varied.
const MOST_VARIED: usize = 10;
const MOST_QUESTIONS: usize = 24;

pub fn of(search: &Search, rows: &Rows, examples: &[(Vec<&str>, &str)], drafts: &[Draft]) -> Vec<Draft> {
    let mut found = Vec::new();
    for draft in drafts.iter().take(MOST_VARIED) {
        let (program, features) = &draft.programs[0];
        let (Some(Branch { when: None, then: pieces }), &[column]) =
            (program.branches.last(), &program.reads()[..])
        else {
            continue;
        };
        let varied = kept(rows, pieces, column).into_iter();
        for (program, feature) in
            varied.filter(|_| pieces.iter().any(|piece| matches!(piece, Piece::Value(_))))
        {
            let variant = Draft::run(
                rows,
                program,
                features.clone().with(feature, 1.0),
                draft.cost + cost(&Features::of(feature)),
            );
            found.extend(
                keep_fitting(rows, vec![variant])
                    .into_iter()
                    .filter(|variant| variant.results != draft.results),
            );
        }
    }
    found.extend(keep_fitting(rows, [answers(search, rows), maps::drafts(rows, examples)].concat()));
    found
}

/// The path, but for rows that already look like a result, or that it has nothing to change in.
fn kept(rows: &Rows, pieces: &[Piece], column: usize) -> Vec<(Program, F)> {
    let branch = |when, then: &[Piece]| Branch { when, then: then.to_vec() };
    let cell = [Piece::Value(Value::column(column))];
    let (input, output) = (rows.cells[0][column], rows.outputs[0]);
    let mut found = Vec::new();
    // A bare word or number looks like too many things.
    let is_telling = shape::of(output).chars().any(|c| Class::Symbol.has(c));
    let shapes = [Token::Shape(shape::of(output)), Token::ExactShape(shape::exact(output))];
    let kinds =
        [Token::Email, Token::Url].into_iter().filter(|kind| kind.nth(output, 1) == Some(0..output.len()));
    for token in shapes.into_iter().chain(kinds).filter(|_| is_telling && output.len() <= 60) {
        let test = Test::Has(Value::column(column), Place::Whole, token);
        found.push((
            Program { branches: vec![branch(Some(test), &cell), branch(None, pieces)] },
            F::KeepIfDone,
        ));
    }
    let head = input.bytes().zip(output.bytes()).take_while(|(a, b)| a == b).count();
    let tail = input.bytes().rev().zip(output.bytes().rev()).take_while(|(a, b)| a == b).count();
    if (head + tail) * 2 > input.len().max(output.len()) {
        found.push((Program { branches: vec![branch(None, pieces), branch(None, &cell)] }, F::KeepOtherwise));
    }
    found
}

/// Where every example says `true`, or every one `no`: the tests that might be the question.
fn answers(search: &Search, rows: &Rows) -> Vec<Draft> {
    let shown = rows.outputs[0];
    let Some(opposite) = maps::opposite(shown).filter(|_| rows.outputs.iter().all(|output| *output == shown))
    else {
        return Vec::new();
    };
    let guards = search.guards().iter().filter(|guard| guard.holds & rows.examples() == rows.examples());
    let drafts = guards.take(MOST_QUESTIONS).map(|guard| {
        let branch = |when, text: &str| Branch { when, then: vec![Piece::Text(text.to_owned())] };
        let program =
            Program { branches: vec![branch(Some(guard.test.clone()), shown), branch(None, opposite)] };
        let features = guard.features.clone().with(F::Answer, 1.0);
        Draft::run(rows, program, features.clone(), cost(&features))
    });
    drafts.collect()
}
