//! The tests that might tell one kind of row from another.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::features::{F, cost};
use super::rows::{Mask, Rows};
use crate::fill::language::{Place, Step, Test, Value};
use crate::fill::run::Evaluator;
use crate::rank::Features;
use crate::text::number::{Decimal, Direction, Notation, Rounding};
use crate::text::{Case, Class, Token, atoms, char_count, shape};

const MOST_COLUMNS: usize = 4;
const MOST_WORDS: usize = 60;

/// A test, with the rows on which it holds.
#[derive(Debug, Clone)]
pub struct Guard {
    pub test: Test,
    pub features: Features,
    pub cost: f32,
    pub holds: Mask,
}

/// The cheapest test for each set of rows, cheapest first.
pub fn all(rows: &Rows) -> Vec<Guard> {
    let columns = &rows.columns[..rows.columns.len().min(MOST_COLUMNS)];
    let mut tests = Vec::new();
    for &column in columns {
        let cells: Vec<&str> =
            rows.cells[..rows.outputs.len()].iter().map(|cells| cells[column].trim()).collect();
        tests.push((Test::Blank(vec![column]), Features::of(F::TestBlank)));
        content_tests(column, &cells, &mut tests);
        size_tests(column, &cells, &mut tests);
        for &other in columns.iter().filter(|other| **other != column) {
            let compare = [Test::Same, Test::Includes, Test::Less];
            tests.extend(compare.map(|make| {
                (make(Value::column(column), Value::column(other)), Features::of(F::TestColumns))
            }));
        }
    }

    let (mut evaluator, mut guards) = (Evaluator::default(), Vec::new());
    let holders: Vec<Mask> =
        tests.iter().map(|(test, _)| rows.mask(|row| evaluator.holds(test, rows.row(row)))).collect();
    let is_word = |features: &Features| features.get(F::TestWord) + features.get(F::TestEquals) > 0.0;
    let words: Vec<Mask> = tests
        .iter()
        .zip(&holders)
        .filter(|((_, features), _)| is_word(features))
        .map(|(_, holds)| *holds)
        .collect();
    for ((test, mut features), holds) in tests.into_iter().zip(holders) {
        let share = rows.share(holds);
        features.add(F::TestLopsided, -libm::logf(2.0 * share.min(1.0 - share).max(0.03)));
        if is_word(&features) {
            let alternatives =
                words.iter().filter(|other| *other & holds == 0).map(|other| rows.share(*other));
            let other = alternatives.fold(0.0, f32::max);
            features.add(
                F::TestOfAlternatives,
                if share.min(other) > 0.0 { (share + other) * (share + other) } else { 0.0 },
            );
        }
        let negated = (
            Test::Not(Box::new(test.clone())),
            features.clone().with(F::TestNegated, 1.0),
            rows.all() & !holds,
        );
        for (test, mut features, holds) in [(test, features, holds), negated] {
            let is_blank = features.get(F::TestBlank) > 0.0;
            features.flag(
                F::TestOnlyOnExamples,
                !is_blank && (holds & rows.others() == 0 || !holds & rows.others() == 0),
            );
            if holds & rows.examples() != 0 && holds != rows.all() {
                guards.push(Guard { test, cost: cost(&features), features, holds });
            }
        }
    }
    guards.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut seen = FxHashSet::default();
    guards.retain(|guard| seen.insert(guard.holds));
    guards
}

fn content_tests(column: usize, cells: &[&str], tests: &mut Vec<(Test, Features)>) {
    let mut has = |value: &Value, places: &[Place], token: Token, feature: F| {
        for place in places {
            let is_number = matches!(&token, Token::Keyword(word) if Class::Digit.is_at(word, 0));
            let features = Features::of(feature)
                .with(F::TestDigits, f32::from(is_number))
                .with(F::TestAtEdge, f32::from(matches!(place, Place::Start | Place::End)));
            tests.push((Test::Has(value.clone(), *place, token.clone()), features));
        }
    };
    let (cell, lower) = (Value::column(column), Value::column(column).then(Step::Case(Case::Lower)));
    let anywhere = [Place::Anywhere, Place::Start, Place::End];
    let classes = [Class::Digit, Class::Letter, Class::Upper, Class::Lower, Class::Space, Class::Symbol]
        .map(Token::Run);
    let kinds = [
        Token::Date,
        Token::Time,
        Token::Email,
        Token::Url,
        Token::Number(Default::default()),
        Token::Quantity,
        Token::Capitals,
    ];
    for token in classes.into_iter().chain(kinds) {
        has(&cell, &[Place::Anywhere, Place::Start, Place::End, Place::Whole], token, F::TestClass);
    }

    let distinct = |each: &dyn Fn(&str) -> Vec<String>| -> BTreeSet<String> {
        cells.iter().flat_map(|cell| each(cell)).filter(|text| !text.is_empty()).collect()
    };
    let atoms_of = |class: Class| {
        move |cell: &str| {
            atoms(cell)
                .filter(|atom| class.is_at(cell, atom.start))
                .take(MOST_WORDS / cells.len() + 4)
                .map(|atom| cell[atom].to_owned())
                .collect()
        }
    };
    distinct(&atoms_of(Class::Symbol))
        .into_iter()
        .for_each(|symbol| has(&cell, &anywhere, Token::Literal(symbol), F::TestSymbol));
    distinct(&atoms_of(Class::Alnum))
        .into_iter()
        .for_each(|word| has(&lower, &anywhere, Token::Keyword(Case::Lower.apply(&word)), F::TestWord));
    distinct(&|cell| vec![Case::Lower.apply(cell)])
        .into_iter()
        .for_each(|all| has(&lower, &[Place::Whole], Token::Literal(all), F::TestEquals));
    distinct(&|cell| vec![shape::of(cell)])
        .into_iter()
        .for_each(|shape| has(&cell, &[Place::Whole], Token::Shape(shape), F::TestShape));
    let heads = distinct(&|cell| (1..=3).map(|count| cell.chars().take(count).collect()).collect());
    heads.into_iter().for_each(|head| has(&cell, &[Place::Start], Token::Literal(head), F::TestCharacter));
    let tails = distinct(&|cell| cell.chars().next_back().map(String::from).into_iter().collect());
    tails.into_iter().for_each(|tail| has(&cell, &[Place::End], Token::Literal(tail), F::TestCharacter));
}

fn size_tests(column: usize, cells: &[&str], tests: &mut Vec<(Test, Features)>) {
    let symbols: BTreeSet<char> =
        cells.iter().flat_map(|cell| cell.chars()).filter(|c| Class::Symbol.has(*c)).collect();
    let counted = [
        Token::Run(Class::NonSpace),
        Token::Run(Class::Digit),
        Token::AnyOf("0123456789".to_owned()),
        Token::Chunk(1),
    ];
    for token in counted
        .into_iter()
        .chain(symbols.into_iter().take(6).map(|symbol| Token::Literal(symbol.to_string())))
    {
        let counts: BTreeSet<usize> = cells
            .iter()
            .map(|cell| if token == Token::Chunk(1) { char_count(cell) } else { token.matches(cell).count() })
            .collect();
        let feature =
            if matches!(token, Token::Chunk(_) | Token::AnyOf(_)) { F::TestLength } else { F::TestCount };
        let limits: BTreeSet<usize> =
            counts.iter().flat_map(|count| [*count, count + 1]).filter(|limit| *limit > 1).collect();
        let value = Value::column(column).then(Step::Count(token));
        tests.extend(
            limits.into_iter().map(|limit| (Test::Below(value.clone(), limit.into()), Features::of(feature))),
        );
    }
    let numbers: BTreeSet<Decimal> = cells.iter().filter_map(|cell| Notation::default().read(cell)).collect();
    let numbers: Vec<Decimal> = numbers.into_iter().collect();
    tests.push((Test::Below(Value::column(column), Decimal::ZERO), Features::of(F::TestNegative)));
    let are_codes = cells.iter().all(|cell| Token::Code.nth(cell, 1) == Some(0..cell.len()));
    for limit in numbers.windows(2).flat_map(|pair| round_numbers_between(pair[0], pair[1])) {
        let features = Features::of(F::TestBelow).with(F::TestDigits, f32::from(are_codes));
        tests.push((Test::Below(Value::column(column), limit), features));
    }
}

/// Limits above `low` and up to `high`, roundest first.
fn round_numbers_between(low: Decimal, high: Decimal) -> Vec<Decimal> {
    let steps =
        (0..12).flat_map(|scale| [Decimal::new(1_000_000_000, scale), Decimal::new(500_000_000, scale)]);
    let below_high = steps
        .filter_map(|step| Rounding { direction: Direction::Down, step, origin: Decimal::ZERO }.apply(high));
    let mut limits: Vec<Decimal> =
        below_high.filter(|limit| *limit > low).map(|limit| limit.normalize()).collect();
    limits.dedup();
    limits.truncate(3);
    limits
}
