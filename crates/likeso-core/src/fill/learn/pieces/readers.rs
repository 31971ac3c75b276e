//! The ways to get a number from each row.

use std::collections::BTreeSet;
use std::ops::Range;

use super::number_formats::Habits;
use super::pool::{Base, Pool};
use crate::fill::language::{NumberStep, Step, Value};
use crate::fill::learn::features::F;
use crate::fill::learn::rows::{Mask, members};
use crate::fill::learn::select::{View, counting};
use crate::fill::run::number::scale;
use crate::rank::Features;
use crate::text::number::{Decimal, Mark, Notation, Unit, next_word};
use crate::text::{Class, Token};

const MOST_SPANS: usize = 6;

/// A way to get a number from each row.
#[derive(Debug, Clone)]
pub struct Reader {
    pub value: Value,
    pub notation: Notation,
    pub features: Features,
    pub numbers: Vec<Option<Decimal>>,
    pub habits: Habits,
    /// Its text in the examples, to tell when a step changes nothing.
    pub shown: Vec<String>,
    pub blank: Mask,
    /// How many better readers give the same number in the example.
    pub rank: usize,
    /// Which of the row's numbers it is: a column and an offset.
    pub place: (usize, usize),
}

impl Reader {
    /// Its numbers taken from Celsius to Fahrenheit, and the other way.
    pub fn temperatures(&self) -> [Reader; 2] {
        let (freezing, degree, plain) = (Decimal::from(32), Decimal::new(18, 1), NumberStep::default);
        let first = |times, plus| NumberStep { notation: self.notation, times, plus: Some(plus), ..plain() };
        let to_celsius = vec![first(None, -freezing), NumberStep { over: Some(degree), ..plain() }];
        [vec![first(Some(degree), freezing)], to_celsius].map(|steps| {
            let convert =
                |number: &Option<Decimal>| steps.iter().try_fold((*number)?, |all, step| scale(step, all));
            Reader {
                numbers: self.numbers.iter().map(convert).collect(),
                value: steps.into_iter().map(Step::Number).fold(self.value.clone(), Value::then),
                notation: Notation::default(),
                features: self.features.clone().with(F::Temperature, 1.0),
                shown: Vec::new(),
                ..self.clone()
            }
        })
    }
}

/// Adds the readers of the example's numbers whose values no known reader has.
pub fn add<'a>(pool: &Pool<'a>, view: &'a View<'a>, example: usize, readers: &mut Vec<Reader>) {
    for (notation, span) in plans(view, example) {
        let (text, mut rank) = (&view.texts[example], 0);
        for base in bases(pool, view, example, notation, &span) {
            let numbers: Vec<Option<Decimal>> =
                base.texts.iter().map(|text| notation.read((*text)?)).collect();
            if members(pool.goal.fit).any(|row| numbers[row].is_none())
                || readers.iter().any(|known| known.numbers == numbers)
            {
                continue;
            }
            let mark = notation.mark;
            let is_unseen =
                Notation { mark, ..Notation::default() }.read(&text[span.clone()]) == numbers[example];
            let is_whole = Token::Number(mark).matches(text).any(|found| found == span);
            let mut features = base.features.with(F::Number, 1.0);
            features.flag(F::DecimalComma, mark == Mark::Comma);
            features.flag(F::Kilo, notation.kilo > 0);
            features.flag(F::KiloUnseen, notation.kilo > 0 && is_unseen);
            features.flag(F::KiloOfBytes, notation.kilo == 1024);
            features.flag(F::Converts, notation.unit.is_some());
            features.flag(F::ConvertsUnseen, notation.unit.is_some() && is_unseen);
            features.flag(F::CutsInput, !is_whole && notation.unit.is_none());
            let shown =
                base.texts[..pool.rows.outputs.len()].iter().map(|text| text.unwrap_or_default().to_owned());
            readers.push(Reader {
                value: base.value,
                notation,
                features,
                habits: habits(&base.texts, &numbers, mark),
                numbers,
                shown: shown.collect(),
                blank: base.blank,
                rank,
                place: (view.column, span.start),
            });
            rank += 1;
        }
    }
}

/// Each stretch of the example that may be a number, with a notation to read it in.
fn plans(view: &View, example: usize) -> Vec<(Notation, Range<usize>)> {
    let (text, mut plans) = (&view.texts[example], Vec::new());
    let comma_fits = |text: &str| {
        text.as_bytes()
            .windows(3)
            .any(|w| w[0].is_ascii_digit() && matches!(w[1], b',' | b'.' | b' ') && w[2].is_ascii_digit())
    };
    let comma = view.texts.iter().any(|text| comma_fits(text)).then_some(Mark::Comma);
    for mark in std::iter::once(Mark::Point).chain(comma) {
        let [plain, decimal, binary] = [0, 1000, 1024].map(|kilo| Notation { mark, kilo, unit: None });
        let spans: Vec<Range<usize>> = Token::Number(mark).matches(text).take(MOST_SPANS).collect();
        let digits = Token::Run(Class::Digit);
        let runs = digits.matches(text).filter(|run| mark == Mark::Point && !spans.contains(run)).take(4);
        plans.extend(spans.iter().cloned().chain(runs).map(|span| (plain, span)));
        let has_multiples = view.texts.iter().any(|text| decimal.read(text) != plain.read(text));
        if let Some(first) = spans.first().filter(|_| has_multiples) {
            plans.extend([(decimal, first.clone()), (binary, first.clone())]);
        }
        plans.extend(conversions(view, example, mark));
    }
    plans
}

/// The selections of the span. A notation reads a text's first number, so for that the whole cell will do.
fn bases<'a>(
    pool: &Pool<'a>,
    view: &'a View<'a>,
    example: usize,
    notation: Notation,
    span: &Range<usize>,
) -> Vec<Base<'a>> {
    let (text, number, mut bases) = (&view.texts[example], Token::Number(notation.mark), Vec::new());
    if number.nth(text, 1).is_some_and(|first| first.start == span.start && first.end <= span.end) {
        let mut whole = pool.whole(view);
        if span.len() < text.trim().len() {
            let count = |row: usize| number.matches(&view.texts[row]).count();
            whole.features.extend(
                &counting(1, example, pool.rows, count).with(F::Match, 1.0).with(F::MatchNumber, 1.0),
            );
        }
        bases.push(whole);
    }
    if notation.kilo == 0 {
        let most = if pool.goal.fit.count_ones() > 1 { 8 } else { 4 };
        bases
            .extend(pool.select(view, example, span.clone(), most, &|_, part| notation.read(part).is_some()));
    }
    bases
}

/// The example's quantities, each with the units to which it might be converted: those of its kind in
/// the column, if there are several.
fn conversions(view: &View, example: usize, mark: Mark) -> Vec<(Notation, Range<usize>)> {
    let words = |text: &str| -> Vec<(Range<usize>, String)> {
        let with_word = |number: Range<usize>| {
            let (rest, word) = (&text[number.end..], next_word(&text[number.end..]));
            let end = text.len() - rest.trim_start().len() + word.len();
            (!word.is_empty()).then(|| (number.start..end, word.to_owned()))
        };
        Token::Number(mark).matches(text).take(MOST_SPANS).filter_map(with_word).collect()
    };
    let mut found = Vec::new();
    for (span, word) in words(&view.texts[example]) {
        for own in Unit::named(&word) {
            let all = view.texts.iter().flat_map(|text| words(text));
            let units: BTreeSet<Unit> = all.filter_map(|(_, word)| own.sibling(&word)).collect();
            let notations = units.iter().map(|unit| Notation { mark, kilo: 0, unit: Some(*unit) });
            found.extend(notations.filter(|_| units.len() > 1).map(|notation| (notation, span.clone())));
        }
    }
    found
}

fn habits(texts: &[Option<&str>], numbers: &[Option<Decimal>], mark: Mark) -> Habits {
    let is_grouped = |text: &&str| {
        Token::Number(mark)
            .nth(text, 1)
            .is_some_and(|span| text[span].contains(if mark == Mark::Point { ',' } else { '.' }))
    };
    let mut scales = numbers.iter().flatten().map(Decimal::scale);
    let first = scales.next();
    Habits {
        are_grouped: texts.iter().flatten().any(is_grouped),
        have_uneven_decimals: scales.any(|scale| Some(scale) != first),
    }
}
