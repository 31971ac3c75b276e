//! Pieces that read a number, or work one out from two, and write it anew.

use super::arithmetic::Operands;
use super::number_formats;
use super::number_steps::{self, Target};
use super::pool::Pool;
use super::readers::{self, Reader};
use crate::fill::language::{NumberStep, Source, Step};
use crate::fill::learn::features::{F, cost};
use crate::fill::learn::select::View;
use crate::fill::run::number::{scale, write};
use crate::text::Token;
use crate::text::number::Decimal;

const MOST_TARGETS: usize = 8;
const MOST_TRIED: usize = 600;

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
        readers::add(pool, view, examples[0], &mut readers);
    }
    let places = readers.iter().filter(|reader| reader.rank == 0).count();
    let is_simple = examples.len() > 1 || (places <= 3 && targets[0].iter().all(|target| target.index < 3));
    for reader in &readers {
        offer_steps(pool, reader, examples, &targets, is_simple);
    }

    for reader in readers.iter().filter(|reader| reader.rank == 0 && is_simple).flat_map(Reader::temperatures)
    {
        let is_near = |exact| targets[0].iter().any(|target| target.is_rounding_of(exact));
        if reader.numbers[examples[0]].is_some_and(is_near) {
            offer_steps(pool, &reader, examples, &targets, false);
        }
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
        let formats = number_formats::formats(&pairs);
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
                || [F::Ratio, F::Percent, F::Temperature]
                    .into_iter()
                    .any(|own| reader.features.get(own) > 0.0);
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
                let is_endless = |number: &Decimal| {
                    scale(&step, *number).is_some_and(|exact| exact.normalize().scale() > 8)
                };
                let is_unseen_rounding = features.get(F::RoundUnseenPlaces) > 0.0;
                features.flag(
                    F::RoundUnseenNeeded,
                    is_unseen_rounding && reader.numbers.iter().flatten().any(is_endless),
                );
                let is_calculated = step.times.or(step.over).or(step.plus).is_some()
                    || is_calculation
                    || features.get(F::Temperature) > 0.0;
                if is_calculated && examples.len() == 1 {
                    let (example, _, target) = shown[0];
                    let same = Token::Keyword(target.text().to_owned());
                    features.add(F::FewDigits, target.missing_digits());
                    features.flag(
                        F::ResultInInput,
                        rows.cells[example].iter().any(|cell| same.nth(cell, 1).is_some()),
                    );
                }
                features.extend(&number_formats::interplay(&step, reader.habits, pairs[0].0, pairs[0].1));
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
