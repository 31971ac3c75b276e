//! Pieces that read a number, or work one out from two, and write it anew.

use std::ops::Range;

use super::number_steps::{self, Target};
use super::pool::Pool;
use crate::fill::language::{DateStep, NumberStep, Operator, Source, Step, Value};
use crate::fill::learn::features::{F, cost};
use crate::fill::learn::rows::{Mask, members};
use crate::fill::learn::select::View;
use crate::fill::run::number::{calculate, write};
use crate::rank::Features;
use crate::text::date::{Field, Order, Part, Reading, Style};
use crate::text::number::{Decimal, Mark, Notation};
use crate::text::{Class, Token};

const MOST_SPANS: usize = 6;
const MOST_TARGETS: usize = 8;
const MOST_OPERANDS: usize = 14;

/// A way to get a number from each row.
#[derive(Debug, Clone)]
struct Reader {
    value: Value,
    notation: Notation,
    features: Features,
    numbers: Vec<Option<Decimal>>,
    /// Its text in the examples, to tell when a step changes nothing.
    shown: Vec<String>,
    blank: Mask,
    /// How many better readers give the same number in the example.
    rank: usize,
    /// Which of the row's numbers it is: a column and an offset.
    place: (usize, usize),
}

pub fn propose<'a>(pool: &mut Pool<'a>, views: &[&'a View<'a>], examples: &[usize]) {
    let targets: Vec<Vec<Target>> = examples
        .iter()
        .map(|example| number_steps::targets(pool.rows.outputs[*example], MOST_TARGETS))
        .collect();
    if targets.iter().all(Vec::is_empty) {
        return;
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

    readers.retain(|reader| reader.rank < 3);
    readers.sort_by_key(|reader| reader.rank);
    readers.truncate(MOST_OPERANDS);
    for operands in [readers, moment_readers(pool, views)] {
        for reader in calculations(&operands, examples[0], &targets[0]) {
            offer_steps(pool, &reader, examples, &targets, false);
        }
    }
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
        let has_suffix = spans.iter().any(|span| {
            text[span.end..].trim_start().starts_with(['k', 'K', 'm', 'M', 'b', 'B', 'G', 'T', 't'])
        });
        for kilo in [0, 1000, 1024].into_iter().take(if has_suffix { 3 } else { 1 }) {
            let notation = Notation { mark, kilo };
            for span in spans.iter().filter(|span| kilo == 0 || Some(*span) == first.as_ref()) {
                let accepts = |_, part: &str| notation.read(part).is_some();
                let most = if pool.goal.fit.count_ones() > 1 { 8 } else { 4 };
                let mut bases = if kilo == 0 {
                    pool.select(view, example, span.clone(), most, &accepts)
                } else {
                    Vec::new()
                };
                if Some(span) == first.as_ref() {
                    let mut whole = pool.whole(view);
                    whole.features.add(F::Match, f32::from(span.len() < text.trim().len()));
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
                    features.flag(F::Kilo, kilo > 0);
                    features
                        .flag(F::CutsInput, !Token::Number(mark).matches(text).any(|found| found == *span));
                    let shown = base
                        .texts
                        .iter()
                        .take(pool.rows.outputs.len())
                        .map(|text| text.unwrap_or_default().to_owned())
                        .collect();
                    let place = (view.column, span.start);
                    readers.push(Reader {
                        value: base.value,
                        notation,
                        features,
                        numbers,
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
}

/// The row's dates as day numbers and its times as minutes, for the span between two of them.
fn moment_readers(pool: &mut Pool, views: &[&View]) -> Vec<Reader> {
    let kinds = [
        (Style::Date, Order::MonthFirst, Field::UnixDays),
        (Style::Date, Order::DayFirst, Field::UnixDays),
        (Style::Time, Order::MonthFirst, Field::TotalMinutes),
    ];
    let mut readers: Vec<Reader> = Vec::new();
    for (view, (style, order, field), nth) in
        views.iter().flat_map(|view| kinds.map(|kind| [1, 2].map(|nth| (view, kind, nth)))).flatten()
    {
        let reading = Reading { style, order, nth, ..Reading::default() };
        let read = |row: usize| field.of(&reading.read(&view.texts[row])?).map(Decimal::from);
        if members(pool.goal.fit).all(|row| read(row).is_some()) {
            let numbers: Vec<Option<Decimal>> = (0..pool.rows.len()).map(read).collect();
            let mut features = Features::of(F::Date);
            features.flag(F::DayFirst, order == Order::DayFirst);
            let value = view.value.clone().then(Step::Date(DateStep {
                reading: reading.clone(),
                adjust: None,
                layout: vec![Part::Number(field, 1)],
            }));
            let (notation, shown, place) = (Notation::default(), Vec::new(), (view.column, nth as usize));
            if readers.iter().all(|known| known.numbers != numbers) {
                readers.push(Reader {
                    value,
                    notation,
                    features,
                    numbers,
                    shown,
                    blank: view.blank,
                    rank: 0,
                    place,
                });
            }
        }
    }
    readers
}

/// The sums, differences, products and ratios that come near a number in the example's result.
fn calculations(operands: &[Reader], example: usize, targets: &[Target]) -> Vec<Reader> {
    let is_near = |result: Decimal| {
        let scaled = [Some(result), result.checked_mul(Decimal::ONE_HUNDRED)];
        scaled.into_iter().flatten().any(|result| targets.iter().any(|target| target.is_rounding_of(result)))
    };
    // An operand is read again from its text, so that must be in the plain notation.
    let operand = |reader: &Reader| {
        let plain = Step::Number(NumberStep { notation: reader.notation, ..NumberStep::default() });
        Box::new(if reader.notation == Notation::default() {
            reader.value.clone()
        } else {
            reader.value.clone().then(plain)
        })
    };
    let mut found = Vec::new();
    for (a, b) in
        operands.iter().flat_map(|a| operands.iter().map(move |b| (a, b))).filter(|(a, b)| a.place != b.place)
    {
        for operator in [Operator::Plus, Operator::Minus, Operator::Times, Operator::Over] {
            let result = |row: usize| calculate(a.numbers[row]?, operator, b.numbers[row]?);
            let is_mirror = matches!(operator, Operator::Plus | Operator::Times) && a.place > b.place;
            if is_mirror || !result(example).is_some_and(is_near) {
                continue;
            }
            let mut features = a.features.plus(&b.features).with(F::Calculation, 1.0).with(F::Number, -1.0);
            features.flag(F::Ratio, operator == Operator::Over);
            found.push(Reader {
                value: Value {
                    from: Source::Calculation(operand(a), operator, operand(b)),
                    steps: Vec::new(),
                },
                notation: Notation::default(),
                features,
                numbers: (0..a.numbers.len()).map(result).collect(),
                shown: Vec::new(),
                blank: a.blank & b.blank,
                rank: 1 + a.rank + b.rank,
                place: a.place,
            });
        }
    }
    found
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
    for index in 0..MOST_TARGETS {
        let shown: Vec<(usize, Decimal, &Target)> = (examples.iter().zip(targets))
            .flat_map(|(example, targets)| {
                targets.iter().filter(|target| target.index == index).map(|target| (*example, target))
            })
            .filter_map(|(example, target)| Some((example, reader.numbers[example]?, target)))
            .collect();
        let pairs: Vec<(Decimal, &Target)> =
            shown.iter().map(|(_, number, target)| (*number, *target)).collect();
        let (changes, formats) =
            (number_steps::changes(&pairs, allow_any_factor), number_steps::formats(&pairs));
        let mut combined: Vec<(f32, usize, usize)> = Vec::new();
        for (c, change) in changes.iter().enumerate() {
            combined.extend(
                formats.iter().enumerate().map(|(f, format)| (cost(&change.1) + cost(&format.1), c, f)),
            );
        }
        combined.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut quota = pool.quota(if reader.rank == 0 { 36 } else { 8 });
        let mut text = String::new();
        for (total, c, f) in combined.iter().copied() {
            let step = NumberStep { notation: reader.notation, format: formats[f].0, ..changes[c].0.clone() };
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
