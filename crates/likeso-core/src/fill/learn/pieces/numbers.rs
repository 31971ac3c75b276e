//! Pieces that read a number, or work one out from two, and write it anew.

use std::collections::BTreeSet;
use std::ops::Range;

use super::arithmetic::Operands;
use super::number_steps::{self, Habits, Target};
use super::pool::Pool;
use crate::fill::language::{NumberStep, Source, Step, Value};
use crate::fill::learn::features::{F, cost};
use crate::fill::learn::rows::{Mask, members};
use crate::fill::learn::select::{View, counting};
use crate::fill::run::number::write;
use crate::rank::Features;
use crate::text::number::{Decimal, Mark, Notation, Unit};
use crate::text::{Class, Token};

const MOST_SPANS: usize = 6;
const MOST_TARGETS: usize = 8;
const MOST_TRIED: usize = 600;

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

/// Gives the operands that it found, which may also lead to dates.
pub fn propose<'a>(pool: &mut Pool<'a>, views: &[&'a View<'a>], examples: &[usize]) -> Operands {
    let targets: Vec<Vec<Target>> = examples
        .iter()
        .map(|example| number_steps::targets(pool.rows.outputs[*example], MOST_TARGETS))
        .collect();
    if targets.iter().all(Vec::is_empty) {
        return Operands::default();
    }
    let mut readers: Vec<Reader> = Vec::new();
    for view in views {
        add_readers(pool, view, examples[0], &mut readers);
    }
    let places = readers.iter().filter(|reader| reader.rank == 0).count();
    let is_simple = examples.len() > 1 || (places <= 3 && targets[0].iter().all(|target| target.index < 3));
    for reader in &readers {
        offer_steps(pool, reader, examples, &targets, is_simple);
    }

    let operands = Operands::new(pool, views, readers);
    for reader in operands.durations() {
        offer_steps(pool, &reader, examples, &targets, false);
    }
    for reader in operands.results_near(examples[0], &targets[0]) {
        offer_steps(pool, &reader, examples, &targets, false);
    }
    operands
}

fn add_readers<'a>(pool: &Pool<'a>, view: &'a View<'a>, example: usize, readers: &mut Vec<Reader>) {
    let text = &view.texts[example];
    let comma_fits = |text: &str| {
        text.as_bytes()
            .windows(3)
            .any(|w| w[0].is_ascii_digit() && matches!(w[1], b',' | b'.' | b' ') && w[2].is_ascii_digit())
    };
    let marks = [Mark::Point, Mark::Comma]
        .into_iter()
        .take(1 + usize::from(view.texts.iter().any(|text| comma_fits(text))));
    for mark in marks {
        let mut spans: Vec<Range<usize>> = Token::Number(mark).matches(text).take(MOST_SPANS).collect();
        let first = spans.first().cloned();
        let digit_runs: Vec<Range<usize>> =
            Token::Run(Class::Digit).matches(text).filter(|run| !spans.contains(run)).collect();
        spans.extend(digit_runs.into_iter().take(if mark == Mark::Point { 4 } else { 0 }));
        let mut plans: Vec<(Notation, Range<usize>)> =
            spans.iter().map(|span| (Notation { mark, ..Notation::default() }, span.clone())).collect();
        plans.extend(
            first.iter().flat_map(|span| multiples(view, mark).map(|notation| (notation, span.clone()))),
        );
        plans.extend(conversions(view, example, mark));
        for (notation, span) in plans {
            let span = &span;
            let accepts = |_, part: &str| notation.read(part).is_some();
            let most = if pool.goal.fit.count_ones() > 1 { 8 } else { 4 };
            let mut bases = if notation.kilo == 0 {
                pool.select(view, example, span.clone(), most, &accepts)
            } else {
                Vec::new()
            };
            if first.as_ref().is_some_and(|first| first.start == span.start)
                && (notation.unit.is_some() || first.as_ref() == Some(span))
            {
                let mut whole = pool.whole(view);
                if span.len() < text.trim().len() {
                    let count = |row: usize| Token::Number(mark).matches(&view.texts[row]).count();
                    whole.features.extend(
                        &counting(1, example, pool.rows, count).with(F::Match, 1.0).with(F::MatchNumber, 1.0),
                    );
                }
                bases.insert(0, whole);
            }
            let mut rank = 0;
            for base in bases {
                let numbers: Vec<Option<Decimal>> =
                    base.texts.iter().map(|text| notation.read((*text)?)).collect();
                if members(pool.goal.fit).any(|row| numbers[row].is_none())
                    || readers.iter().any(|known| known.numbers == numbers)
                {
                    continue;
                }
                let mut features = base.features.with(F::Number, 1.0);
                features.flag(F::DecimalComma, mark == Mark::Comma);
                let plain = Notation { mark, ..Notation::default() }.read(&text[span.clone()]);
                let is_unseen = plain == numbers[example];
                features.flag(F::Kilo, notation.kilo > 0);
                features.flag(F::KiloUnseen, notation.kilo > 0 && is_unseen);
                features.flag(F::KiloOfBytes, notation.kilo == 1024);
                features.flag(F::Converts, notation.unit.is_some());
                features.flag(F::ConvertsUnseen, notation.unit.is_some() && is_unseen);
                let is_whole = Token::Number(mark).matches(text).any(|found| found == *span);
                features.flag(F::CutsInput, !is_whole && notation.unit.is_none());
                let shown = base
                    .texts
                    .iter()
                    .take(pool.rows.outputs.len())
                    .map(|text| text.unwrap_or_default().to_owned())
                    .collect();
                let (place, habits) = ((view.column, span.start), habits(&base.texts, &numbers, mark));
                readers.push(Reader {
                    value: base.value,
                    notation,
                    features,
                    numbers,
                    habits,
                    shown,
                    blank: base.blank,
                    rank,
                    place,
                });
                rank += 1;
            }
        }
    }
}

/// The notations with `K`, `M` and `B`, if some row has such a letter after its first number.
fn multiples(view: &View, mark: Mark) -> impl Iterator<Item = Notation> {
    let [plain, decimal, binary] = [0, 1000, 1024].map(|kilo| Notation { mark, kilo, unit: None });
    let has_letter = view.texts.iter().any(|text| decimal.read(text) != plain.read(text));
    [decimal, binary].into_iter().filter(move |_| has_letter)
}

/// The example's quantities, each with the units to which it might be converted: those of its kind in
/// the column, if there are several.
fn conversions(view: &View, example: usize, mark: Mark) -> Vec<(Notation, Range<usize>)> {
    let words = |text: &str| -> Vec<(Range<usize>, String)> {
        let with_word = |number: Range<usize>| {
            let word =
                Class::Letter.next_run(text, number.end).filter(|word| word.start <= number.end + 1)?;
            Some((number.start..word.end, text[word].to_owned()))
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

/// Offers the likeliest steps from the reader's numbers to each number in the results.
///
/// One example may show the rounding and another the padding, so what each suggests is combined.
fn offer_steps(
    pool: &mut Pool,
    reader: &Reader,
    examples: &[usize],
    targets: &[Vec<Target>],
    allow_any_factor: bool,
) {
    let rows = pool.rows;
    for index in 0..MOST_TARGETS {
        let shown: Vec<(usize, Decimal, &Target)> = (examples.iter().zip(targets))
            .flat_map(|(example, targets)| {
                targets.iter().filter(|target| target.index == index).map(|target| (*example, target))
            })
            .filter_map(|(example, target)| Some((example, reader.numbers[example]?, target)))
            .collect();
        if shown.is_empty() || pool.budget.is_spent() {
            continue;
        }
        let pairs: Vec<(Decimal, &Target)> =
            shown.iter().map(|(_, number, target)| (*number, *target)).collect();
        pool.budget.spend(8 * pairs.len());
        let changes = number_steps::changes(&pairs, allow_any_factor);
        if changes.is_empty() {
            continue;
        }
        let formats = number_steps::formats(&pairs);
        let mut combined: Vec<(f32, usize, usize)> = Vec::new();
        for (c, change) in changes.iter().enumerate() {
            combined.extend(
                formats.iter().enumerate().map(|(f, format)| (cost(&change.1) + cost(&format.1), c, f)),
            );
        }
        combined.sort_by(|a, b| a.0.total_cmp(&b.0));

        // A result with many numbers has room for few readings of each.
        let mut quota =
            pool.quota(if reader.rank == 0 { 36 } else { 8 }).div_ceil(targets[0].len().div_ceil(4).max(1));
        let mut text = String::new();
        for (total, c, f) in combined.iter().copied().take(pool.quota(MOST_TRIED)) {
            pool.budget.spend(2);
            let step = NumberStep { notation: reader.notation, format: formats[f].0, ..changes[c].0.clone() };
            // A quotient or a rounded number has no zeros of its own to keep.
            let is_changed = step.round.is_some()
                || step.over.is_some()
                || step.notation.unit.is_some()
                || reader.features.get(F::Ratio) + reader.features.get(F::Percent) > 0.0;
            let is_calculation = matches!(reader.value.from, Source::Calculation(..));
            if (step.format.keep_zeros && is_changed) || (step.range.is_some() && is_calculation) {
                continue;
            }
            let mut is_unseen = true;
            let fits = examples.iter().filter(|example| shown.iter().any(|(row, ..)| row == *example)).all(
                |example| {
                    text.clear();
                    let is_written =
                        reader.numbers[*example].and_then(|number| write(&step, number, &mut text)).is_some();
                    is_unseen &= reader
                        .shown
                        .get(*example)
                        .is_some_and(|before| Token::Keyword(text.clone()).nth(before, 1).is_some());
                    is_written
                        && shown.iter().any(|(row, _, target)| row == example && target.is_spelled(&text))
                },
            );
            if quota == 0 || total > combined[0].0 + 7.0 {
                break;
            }
            let make = || {
                let mut features = reader.features.plus(&changes[c].1).plus(&formats[f].1);
                features.flag(F::NumberUnseen, is_unseen);
                let is_calculated = step.times.or(step.over).or(step.plus).is_some() || is_calculation;
                if is_calculated && examples.len() == 1 {
                    let (example, _, target) = shown[0];
                    let same = Token::Keyword(target.text().to_owned());
                    features.add(F::FewDigits, target.missing_digits());
                    features.flag(
                        F::ResultInInput,
                        rows.cells[example].iter().any(|cell| same.nth(cell, 1).is_some()),
                    );
                }
                features.extend(&number_steps::interplay(&step, reader.habits, pairs[0].0, pairs[0].1));
                (reader.value.clone().then(Step::Number(step.clone())), features)
            };
            if fits
                && pool
                    .offer(reader.blank, |row, out| write(&step, reader.numbers[row]?, out), make)
                    .is_some()
            {
                quota -= 1;
            }
        }
    }
}
