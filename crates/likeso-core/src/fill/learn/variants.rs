//! Programs that need no second example: finished rows left alone, answers
//! to yes-or-no questions, and maps of values.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::{Draft, keep_fitting};
use super::features::{F, cost};
use super::rows::{Rows, fold, members};
use super::search::Search;
use crate::fill::language::{Branch, Piece, Place, Program, Step, Test, Value};
use crate::fill::run::{Evaluator, Row};
use crate::rank::Features;
use crate::text::{Case, Class, Selector, Token, shape};

/// Only the best drafts are varied.
const MOST_VARIED: usize = 10;
const MOST_QUESTIONS: usize = 24;
const ANSWERS: [(&str, &str); 7] = [
    ("true", "false"),
    ("True", "False"),
    ("TRUE", "FALSE"),
    ("yes", "no"),
    ("Yes", "No"),
    ("YES", "NO"),
    ("Y", "N"),
];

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
    found.extend(keep_fitting(rows, [answers(search, rows), maps(rows, examples)].concat()));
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
    let opposite =
        ANSWERS.iter().find_map(|(yes, no)| (*yes == shown).then_some(no).or((*no == shown).then_some(yes)));
    let Some(opposite) = opposite.filter(|_| rows.outputs.iter().all(|output| *output == shown)) else {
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

/// Maps from a cell, or its first or last word, to the result. A key that no example has stays unfilled.
fn maps(rows: &Rows, examples: &[(Vec<&str>, &str)]) -> Vec<Draft> {
    let word = |class, nth| Some(Step::Select(Selector::Match { token: Token::Run(class), nth }));
    let parts = [None, word(Class::Letter, 1), word(Class::Digit, 1), word(Class::Alnum, -1)];
    let mut drafts = Vec::new();
    for (column, part) in rows
        .columns
        .iter()
        .filter(|_| examples.iter().any(|(_, output)| !output.is_empty()))
        .flat_map(|column| parts.iter().map(move |part| (*column, part)))
    {
        let value = Value { steps: part.iter().cloned().collect(), ..Value::column(column) };
        let key = |cells: &[&str]| {
            let mut key = String::new();
            Evaluator::default()
                .value(&value, Row::new(cells), &mut key)
                .map(|()| Case::Lower.apply(key.trim()))
        };
        let mut table = BTreeMap::new();
        let is_function = examples.iter().all(|(cells, output)| {
            key(cells).is_some_and(|key| table.entry(key).or_insert_with(|| (*output).to_owned()) == output)
        });
        let keys: Vec<String> = members(rows.others()).filter_map(|row| key(&rows.cells[row])).collect();
        let distinct = keys.iter().chain(table.keys()).collect::<BTreeSet<_>>().len();
        let repeats = 1.0 - distinct as f32 / (keys.len() + table.len()) as f32;
        let is_category =
            repeats >= 0.25 && (distinct > 1 || rows.cells.iter().all(|cells| *cells == rows.cells[0]));
        if !is_function || !is_category || !keys.iter().any(|key| table.contains_key(key)) {
            continue;
        }
        let mut features =
            Features::of(F::Map).with(F::MapEntries, table.len().min(8) as f32).with(F::KeysRepeat, repeats);
        features.flag(F::MapOfPart, part.is_some());
        // A result that shares words with the rest of its row was made from them, not looked up.
        for (cells, output) in examples.iter().take(MOST_VARIED) {
            let (row, key, words) =
                (fold(&cells.join(" ")), key(cells).unwrap_or_default(), Token::Run(Class::Alnum));
            let is_copied = |word: &String| {
                !key.contains(word) && word.len() > 1 && row.contains(word.trim_start_matches('0'))
            };
            let copied = words.matches(output).map(|word| fold(&output[word])).filter(is_copied).count();
            features.add(F::ConstantInInput, 2.0 * copied as f32);
            features.add(F::ConstantLetters, output.len().saturating_sub(12) as f32);
        }
        let mut draft = Draft::run(
            rows,
            Program::of(vec![Piece::Value(value.then(Step::Map(table)))]),
            features.clone(),
            cost(&features),
        );
        draft.cost += 3.0 * rows.share(!draft.results.works);
        drafts.push(draft);
    }
    drafts
}
