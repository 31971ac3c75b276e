//! How far the chosen edit can be trusted, and the lines most worth a look.

use std::ops::Range;

use super::align::Alignment;
use super::features::{D, F};
use super::frontier::{Frontier, effect};
use super::kinds::Kind;
use super::oddities::{self, WORRIES};
use super::replay::{Evidence, Place, Replay, Status};
use super::{Change, Numbering};
use crate::Check;
use crate::edit::lines;
use crate::edit::rule::CANNOT_WRITE;
use crate::edit::run::{Replacement, extent};
use crate::rank::{Choice, Features};
use crate::report::MOST_CHECKS;

/// A rival edit is heeded from this probability on.
const LIKELY: f64 = 0.03;
const MOST_RIVALS: usize = 4;

/// A reason to look at a stretch of the original.
#[derive(Debug)]
pub struct Worry {
    pub range: Range<usize>,
    pub weight: f64,
    pub why: &'static str,
    /// What a likely rival would do there instead.
    pub rival: Option<Replacement>,
}

/// The features for the model of doubt, if the ranking made this choice.
pub fn features(frontier: &Frontier, choice: &Choice) -> Features {
    let best = &frontier.groups[choice.best()][0];
    let own = best.features();
    Features::of(D::Bias)
        .with(D::Probability, choice.probabilities[choice.best()] as f32)
        .with(D::Entropy, choice.entropy() as f32)
        .with(D::Shown, own.get(F::Repeats) - own.get(F::Chained))
        .with(D::Unexplained, own.get(F::Unexplained))
        .with(D::Spared, own.get(F::Spared))
        .with(D::Odd, WORRIES.iter().map(|(feature, _)| own.get(*feature)).sum())
        .with(D::Guards, own.get(F::Guard))
        .with(D::Computed, own.get(F::FillDoubt) + own.get(F::CounterFromOne))
        .with(D::Failing, own.get(F::Failing))
}

/// The reasons to look at the places of the chosen edit, which `replay` has, and at those of its likely rivals.
pub fn worries(evidence: &Evidence, replay: &Replay, frontier: &Frontier, choice: &Choice) -> Vec<Worry> {
    let text = evidence.alignment.old;
    let mut worries = own_worries(text, replay);
    let rivals = choice.order[1..].iter().take(MOST_RIVALS);
    for rival in rivals.filter(|rival| choice.probabilities[**rival] >= LIKELY) {
        let other = evidence.replay(&frontier.groups[*rival][0].edit);
        worries.extend(disagreements(text, replay, &other, choice.probabilities[*rival]));
    }
    worries
}

fn own_worries(text: &str, replay: &Replay) -> Vec<Worry> {
    let oddity = oddities::worry(text, replay);
    let worries = replay.with(Status::Open).filter_map(|place| {
        let (why, weight) = match place.text {
            None => (CANNOT_WRITE, 1.0),
            Some(_) => (oddity(place)?, 0.2),
        };
        Some(Worry { range: extent(&place.cuts), weight, why, rival: None })
    });
    worries.collect()
}

fn disagreements(text: &str, chosen: &Replay, rival: &Replay, weight: f64) -> Vec<Worry> {
    let [ours, theirs] = [chosen, rival].map(|replay| {
        let open = replay.with(Status::Open).filter(|place| place.text.is_some());
        open.map(|place| (effect(text, place), place)).collect::<Vec<_>>()
    });
    let lacks =
        |others: &[(_, _)], effect| others.binary_search_by(|(other, _)| Ord::cmp(other, effect)).is_err();
    let touches = |others: &[(_, &Place)], range: &Range<usize>| {
        let next = others.partition_point(|(_, other)| extent(&other.cuts).end <= range.start);
        others.get(next).is_some_and(|(_, other)| other.cuts[0] < range.end)
    };
    let mut worries = Vec::new();
    for (_, place) in theirs.iter().filter(|(effect, _)| lacks(&ours, effect)) {
        let range = extent(&place.cuts);
        let why = if touches(&ours, &range) {
            "two likely rules disagree"
        } else {
            "it is left alone, but a likely rule would edit it"
        };
        let rival = place.text.as_deref().map(|new| Replacement::trimmed(text, range.clone(), new));
        worries.push(Worry { range, weight, why, rival });
    }
    let alone = ours.iter().map(|(_, place)| extent(&place.cuts)).filter(|range| !touches(&theirs, range));
    worries.extend(alone.map(|range| Worry {
        range,
        weight,
        why: "a likely rule would leave it alone",
        rival: None,
    }));
    worries
}

/// Marks the changes that are in doubt, and lists the lines most worth a look.
pub fn checks(
    alignment: &Alignment,
    kinds: &[Kind],
    changes: &mut [Change],
    numbering: &Numbering,
) -> Vec<Check> {
    let started = alignment.new;
    let all = kinds.iter().flat_map(|kind| &kind.worries);
    let mut worries: Vec<(Range<usize>, &Worry)> =
        all.filter_map(|worry| Some((alignment.forward(&worry.range)?, worry))).collect();
    worries.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
    let becomes = |at: usize, replacement: Option<&Replacement>| {
        let range = replacement.map_or(at..at, |replacement| replacement.range.clone());
        let (start, end) = (lines::line_start(started, range.start), lines::line_end(started, range.end));
        let new = replacement.map_or("", |replacement| &replacement.text);
        [&started[start..range.start], new, &started[range.end..end]].concat().trim().to_owned()
    };
    let mut check: Vec<Check> = Vec::new();
    for (range, worry) in worries {
        let next = changes.partition_point(|change| change.replacement.range.start < range.start);
        let mut change = changes.get_mut(next).filter(|change| change.replacement.range.end <= range.end);
        if let Some(change) = &mut change {
            change.doubt.get_or_insert_with(|| worry.why.to_owned());
        }
        let row = numbering.line(range.start);
        if check.len() < MOST_CHECKS && check.iter().all(|known| known.row != row) {
            let rival = worry.rival.as_ref().and_then(|rival| {
                Some(Replacement { range: alignment.forward(&rival.range)?, text: rival.text.clone() })
            });
            let ours = change.map(|change| &change.replacement);
            let mut candidates = vec![becomes(range.start, ours), becomes(range.start, rival.as_ref())];
            candidates.dedup();
            check.push(Check { row, why: worry.why.to_owned(), candidates });
        }
    }
    if let (true, Some(first)) = (check.is_empty(), changes.first()) {
        let candidates = vec![becomes(0, Some(&first.replacement))];
        check.push(Check {
            row: first.line,
            why: "it is the first place that was not shown".to_owned(),
            candidates,
        });
    }
    check
}
