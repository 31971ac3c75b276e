//! How likely the best behaviour is to be right on every row.
//!
//! The ranking's probabilities assume that the right behaviour is in the frontier, and are trained to
//! be extreme. This model is fitted to what really happened on tasks that the ranking had not seen.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::{Candidate, columns_read};
use super::day_order::unsettled_dates;
use super::features::{F, cost};
use super::novelty::{could_depend_on_category, novelty};
use super::outputs::Shown;
use super::ranked::Ranked;
use super::rows::{Mask, Rows, members};
use crate::rank::{Choice, Features, Model, Spec};

crate::feature_table! {
    /// The evidence for and against a choice. A cost lowers the log odds that it is right.
    pub enum D {
        Doubt {
            Bias: -1.5, Odds: -0.3, SoftOdds: -0.3, SoftProbability: -0.5, SoftDisputed: 0.0, Probability: -1.0, Entropy: 0.5, Disputed: 1.0, RivalsAlive: 0.0, RanOut: 0.5,
            Examples: -0.3, OneExample: 0.0, Rows: 0.1,
            AnyUnfilled: 2.0, Unfilled: 1.0, AnyEmpty: 1.0, AnyOutline: 0.5, Outline: 0.5, AnyShape: 0.0, AnyWidth: 0.0,
            AnyCase: 0.3, AnyEnds: 0.3, AnyNewSymbol: 0.3, AnyMalformed: 1.0, AnyOutlier: 0.3, MostLengthSpread: 0.3,
            AnyInputShape: 0.3, AnyInputOutline: 0.5, InputOutline: 0.5, AnyInputPair: 0.3, AnyInputWidth: 0.0, AnyBlank: 0.0,
            /// A column that is blank in the examples is not in some other row, or the reverse.
            OtherColumnsFilled: 1.0, AnyCaseLost: 0.5, AnyDecimals: 0.0, OpenPadding: 0.3,
            /// Some rows are of a category that no example is in, and the result could depend on that.
            NewCategory: 0.2, NewCategoryMatters: 1.0,
            /// Some results reach a thousand, so no example says whether their digits are grouped.
            OpenGrouping: 0.5,
            OutputIsNumber: 0.0, TwoBehaviours: 0.0, AllAlike: -0.5,
            Cost: 0.05, Pieces: 0.0, Branches: 0.5,
            Unchanged: 0.7, Rounds: 0.3, Arithmetic: 0.7, Offsets: 0.2, Unseen: 0.3,
            SameAsExample: 0.5,
        }
    }
}

/// The features of doubt: those above, then the best program's own, as some kinds of program go
/// wrong more often than others.
pub const TABLE: &[Spec] = &{
    let mut table = [D::TABLE[0]; D::TABLE.len() + OF_PROGRAMS];
    let mut index = 0;
    while index < table.len() {
        table[index] = match index.checked_sub(D::TABLE.len()) {
            Some(own) => Spec { cost: 0.0, ..F::TABLE[own] },
            None => D::TABLE[index],
        };
        index += 1;
    }
    table
};
/// The features of results come last in the ranking's table, and start with this one.
const OF_PROGRAMS: usize = F::Unfilled as usize;
/// Programs have many features and there are few tasks, so they are scaled down, which makes their weights dear.
const PROGRAM_SCALE: f32 = 0.8;
/// The power that flattens the ranking's probabilities.
const SOFTEN: f64 = 0.45;

/// The confidence that a column with an unsettled order of day and month can have at most.
const UNSETTLED: f64 = 0.5;

/// The confidence in a choice.
pub struct Verdict {
    pub confidence: f64,
    /// The rows whose day and month could be the other way round, with their results if they were.
    pub unsettled_dates: BTreeMap<usize, String>,
}

pub fn verdict(ranked: &Ranked, model: &Model) -> Verdict {
    let (rows, best) = (&ranked.rows, ranked.best());
    let unsettled_dates = unsettled_dates(rows, best);
    let open = rows.others() & !rows.blank(&rows.columns);
    let confidence = if open == 0 && rows.others() != 0 {
        1.0
    } else if rows.outputs.iter().all(|output| output.is_empty()) {
        0.0
    } else {
        let estimate = model.probability(&features(
            rows,
            &ranked.candidates,
            &ranked.outliers,
            &ranked.choice,
            ranked.ran_out,
        ));
        if unsettled_dates.is_empty() && open & !best.results.works == 0 {
            estimate
        } else {
            estimate.min(UNSETTLED)
        }
    };
    Verdict { confidence: (confidence * 1000.0).round() / 1000.0, unsettled_dates }
}

/// The evidence for a choice among these candidates.
pub fn features(
    rows: &Rows,
    candidates: &[Candidate],
    outliers: &[Mask],
    choice: &Choice,
    ran_out: bool,
) -> Features {
    let best = &candidates[choice.best()];
    let (program, shared) = (&best.behaviour.programs[0], &best.behaviour.shared);
    let columns = columns_read(rows, &best.programs[0]);
    let open = rows.others() & !rows.blank(&columns);
    let (odd, new) = (Shown::new(rows).oddities(rows, &best.results, open), novelty(rows, &columns));

    // An unfilled cell and an empty one look the same to the user.
    let differs =
        |index: usize| rows.mask(|row| candidates[index].results.text(row) != best.results.text(row));
    let alive = choice.order.iter().take_while(|index| choice.probabilities[**index] > 1e-4);
    let rivals: Vec<(f64, Mask)> = alive
        .map(|index| (choice.probabilities[*index], differs(*index)))
        .filter(|(_, rows)| *rows != 0)
        .collect();
    let probability =
        (1.0 - rivals.iter().map(|(probability, _)| probability).sum::<f64>()).clamp(1e-3, 1.0 - 1e-3);
    let disputed =
        rivals.iter().filter(|(probability, _)| *probability > 0.02).fold(0, |all, (_, rows)| all | rows);

    let soft = |probability: f64| libm::pow(probability, SOFTEN);
    let soft_total =
        soft(probability) + rivals.iter().map(|(probability, _)| soft(*probability)).sum::<f64>();
    let soft_probability = (soft(probability) / soft_total).min(0.99);
    let soft_disputed: f64 = rivals
        .iter()
        .map(|(probability, differs)| soft(*probability) * f64::from(rows.share(*differs)))
        .sum();

    let any = |mask: Mask| f32::from(mask != 0);
    let sum = |wanted: &[F]| wanted.iter().map(|feature| program.get(*feature)).sum::<f32>();
    let some = |wanted: &[F]| sum(wanted).min(1.0);
    let is_unchanged = members(rows.examples()).all(|row| rows.cells[row].contains(&rows.outputs[row]));
    let values = [
        (D::Odds, libm::log(probability / (1.0 - probability)) as f32),
        (D::SoftOdds, libm::log(soft_probability / (1.0 - soft_probability)) as f32),
        (D::SoftProbability, soft_probability as f32),
        (D::SoftDisputed, (soft_disputed / soft_total) as f32),
        (D::Probability, probability as f32),
        (D::Entropy, choice.entropy() as f32),
        (D::Disputed, rows.share(disputed)),
        (D::RivalsAlive, libm::log1pf(rivals.len() as f32)),
        (D::RanOut, f32::from(ran_out)),
        (D::Examples, libm::logf(rows.outputs.len() as f32)),
        (D::OneExample, f32::from(rows.outputs.len() == 1)),
        (D::Rows, libm::logf(open.count_ones().clamp(1, 40) as f32)),
        (D::AnyUnfilled, any(odd.unfilled)),
        (D::Unfilled, rows.share(odd.unfilled)),
        (D::AnyEmpty, any(odd.empty)),
        (D::AnyOutline, any(odd.outline)),
        (D::Outline, rows.share(odd.outline)),
        (D::AnyShape, any(odd.shape)),
        (D::AnyWidth, any(odd.width)),
        (D::AnyCase, any(odd.case)),
        (D::AnyEnds, any(odd.ends)),
        (D::AnyNewSymbol, any(odd.new_symbol)),
        (D::AnyMalformed, any(odd.unbalanced | odd.stray_space | odd.doubled_symbol)),
        (D::AnyOutlier, any(outliers[choice.best()] & open)),
        (D::MostLengthSpread, odd.length_spread.1),
        (D::AnyInputShape, any(new.shape)),
        (D::AnyInputOutline, any(new.outline)),
        (D::InputOutline, rows.share(new.outline)),
        (D::AnyInputPair, libm::log1pf(new.pairs.iter().copied().max().unwrap_or(0) as f32)),
        (D::AnyInputWidth, any(new.width)),
        (D::AnyBlank, any(rows.others() & !open)),
        (D::OtherColumnsFilled, any(new.filling)),
        (D::NewCategory, any(new.category)),
        (D::NewCategoryMatters, any(new.category) * f32::from(could_depend_on_category(rows, program))),
        (D::OpenGrouping, any(odd.thousands)),
        (D::AnyCaseLost, any(odd.case_lost)),
        (D::AnyDecimals, any(odd.more_decimals | odd.fewer_decimals)),
        (D::AllAlike, f32::from(new.shape | odd.shape | odd.unfilled == 0)),
        (D::OutputIsNumber, f32::from(rows.outputs[0].parse::<f64>().is_ok())),
        (
            D::OpenPadding,
            some(&[
                F::DatePaddedUnseen,
                F::HourPaddedUnseen,
                F::PadsLikeInput,
                F::PadsUnlikeInput,
                F::HourPadsLikeInput,
                F::HourPadsUnlikeInput,
            ]),
        ),
        (
            D::TwoBehaviours,
            libm::log(rivals.first().map_or(1e-4, |(probability, _)| *probability)) as f32 / 4.0,
        ),
        (D::Cost, cost(program).min(30.0) / (1.0 + program.get(F::Value))),
        (D::Pieces, libm::log1pf(program.get(F::Value))),
        (D::Branches, libm::log1pf(sum(&[F::Branch, F::Answer]))),
        (D::Unchanged, f32::from(is_unchanged)),
        (
            D::Rounds,
            some(&[F::RoundToTens, F::RoundToFives, F::RoundToOther, F::TimeRound, F::Range, F::TimeRange]),
        ),
        (D::Arithmetic, some(&[F::Offset, F::ScaleOther, F::Linear, F::Count, F::DateShift])),
        (D::Offsets, some(&[F::OffsetFromStart, F::OffsetFromEnd, F::OffsetRelative])),
        (
            D::Unseen,
            some(&[
                F::UnseenCase,
                F::NumberUnseen,
                F::RoundUnseen,
                F::PadDigitsUnseen,
                F::OrEdge,
                F::KeepIfDone,
                F::KeepOtherwise,
                F::Ensure,
            ]),
        ),
        (D::SameAsExample, shared.get(F::SameAsExample)),
    ];
    let mut features =
        values.into_iter().fold(Features::of(D::Bias), |all, (feature, value)| all.with(feature, value));
    for own in program.iter().map(|(index, _)| index as u16).collect::<BTreeSet<_>>() {
        features.add(D::TABLE.len() as u16 + own, PROGRAM_SCALE * program.get(own).clamp(-1.0, 1.0));
    }
    features
}
