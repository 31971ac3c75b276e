//! Programs that look a value up.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::Draft;
use super::features::{F, cost};
use super::rows::{Rows, fold, members};
use crate::fill::language::{Piece, Program, Step, Value};
use crate::fill::run::{Evaluator, Row};
use crate::rank::Features;
use crate::text::{Case, Class, Selector, Token};

/// So many examples are searched for words that their results copy.
const MOST_COMPARED: usize = 10;
const ANSWERS: [(&str, &str); 7] = [
    ("true", "false"),
    ("True", "False"),
    ("TRUE", "FALSE"),
    ("yes", "no"),
    ("Yes", "No"),
    ("YES", "NO"),
    ("Y", "N"),
];
/// The usual ways to type yes, and to type no.
const TRUTHS: [[&str; 6]; 2] = [["yes", "y", "true", "t", "1", "on"], ["no", "n", "false", "f", "0", "off"]];

/// The opposite of an answer such as `Yes` or `false`, spelled alike.
pub fn opposite(answer: &str) -> Option<&'static str> {
    ANSWERS.iter().find_map(|(yes, no)| (*yes == answer).then_some(*no).or((*no == answer).then_some(*yes)))
}

/// Maps from a cell, or its first or last word, to the result. A key that no example has stays unfilled.
pub fn drafts(rows: &Rows, examples: &[(Vec<&str>, &str)]) -> Vec<Draft> {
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
        let truths = with_truths(&table, &keys).filter(|_| part.is_none());
        let (is_truth, entries) = (truths.is_some(), table.len().min(8));
        let table = truths.unwrap_or(table);
        if !is_function || !(is_category || is_truth) || !keys.iter().any(|key| table.contains_key(key)) {
            continue;
        }
        let mut features =
            Features::of(F::Map).with(F::MapEntries, entries as f32).with(F::KeysRepeat, repeats);
        features.flag(F::MapOfTruth, is_truth);
        features.flag(F::MapOfPart, part.is_some());
        // A result that shares words with the rest of its row was made from them, not looked up.
        for (cells, output) in examples.iter().take(MOST_COMPARED) {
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

/// Where the keys are mostly ways to say yes and no, the table with all of those ways.
fn with_truths(table: &BTreeMap<String, String>, keys: &[String]) -> Option<BTreeMap<String, String>> {
    let is_truth = |key: &&String| TRUTHS.as_flattened().contains(&key.as_str());
    let spellings = keys.iter().chain(table.keys()).filter(is_truth).collect::<BTreeSet<_>>().len();
    if spellings < 3 || keys.iter().filter(is_truth).count() * 2 < keys.len() {
        return None;
    }
    let [yes, no] = TRUTHS.map(|words| words.iter().find_map(|word| table.get(*word)).map(String::as_str));
    let results = [yes.or(no.and_then(opposite)), no.or(yes.and_then(opposite))];
    let entries = TRUTHS.iter().zip(results).flat_map(|(words, result)| {
        words.iter().filter_map(move |word| Some(((*word).to_owned(), result?.to_owned())))
    });
    Some(entries.chain(table.clone()).collect())
}
