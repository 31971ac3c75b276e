//! Sorts the user's work into kinds of edit, and decides which of them go on.

use std::ops::Range;

use super::Weights;
use super::align::{Alignment, Hunk};
use super::features::oddities;
use super::frontier::{Frontier, effect};
use super::replay::{Evidence, Replay, Status};
use crate::Result;
use crate::edit::language::Edit;
use crate::edit::lines;
use crate::edit::rule::Example;
use crate::edit::run::{Replacement, extent, replace};

/// How many kinds are looked for. Differences that are left then are kept, and not repeated.
const MOST_KINDS: usize = 8;
const THOROUGH_KINDS: usize = 2;
/// A rival edit is heeded from this probability on.
const LIKELY: f64 = 0.03;
const MOST_RIVALS: usize = 4;

/// One kind of edit, held against the whole text.
#[derive(Debug)]
pub struct Kind {
    pub edit: Edit,
    pub replay: Replay,
    pub examples: Vec<Example>,
    pub confidence: f64,
    pub worries: Vec<Worry>,
}

/// A reason to look at a stretch of the original.
#[derive(Debug)]
pub struct Worry {
    pub range: Range<usize>,
    pub weight: f64,
    pub why: &'static str,
    /// What a likely rival would do there instead.
    pub rival: Option<Replacement>,
}

/// The kinds in order of their first places, and where in the original the differences lie that none explains.
pub fn sort(
    original: &str,
    started: &str,
    refused: &[Range<usize>],
    weights: &Weights,
) -> Result<(Vec<Kind>, Vec<usize>)> {
    let (mut kinds, mut strays, mut rest) = (Vec::new(), Vec::new(), started.to_owned());
    for round in 0..=MOST_KINDS {
        let alignment = Alignment::new(original, &rest)?;
        let Some(first) = alignment.hunks.first() else { break };
        if round == MOST_KINDS {
            strays.extend(alignment.hunks.iter().map(|hunk| hunk.old.start));
            break;
        }
        let kind = first_kind(&alignment, refused, weights, round < THOROUGH_KINDS);
        let explained = kind.as_ref().map_or(std::slice::from_ref(first), |kind| &kind.replay.explained);
        // What is explained is undone, which leaves the other kinds to be seen alone.
        let undo = |hunk: &Hunk| Replacement {
            range: hunk.new.clone(),
            text: original[hunk.old.clone()].to_owned(),
        };
        let undone = replace(&rest, &explained.iter().map(undo).collect::<Vec<_>>());
        strays.extend(kind.is_none().then_some(first.old.start));
        kinds.extend(kind);
        rest = undone;
    }
    Ok((kinds, strays))
}

fn first_kind(
    alignment: &Alignment,
    refused: &[Range<usize>],
    weights: &Weights,
    is_thorough: bool,
) -> Option<Kind> {
    let frontier = Frontier::search(&Evidence::sampled(alignment, refused), &weights.ranking, is_thorough);
    if frontier.groups.is_empty() {
        return None;
    }
    let choice = weights.ranking.choose(&frontier.behaviours);
    let (whole, text) = (Evidence::whole(alignment, refused), alignment.old);
    let edit = frontier.groups[choice.best()][0].edit.clone();
    let replay = Some(whole.replay(&edit)).filter(|replay| !replay.explained.is_empty())?;
    let likely =
        choice.order[1..].iter().take(MOST_RIVALS).filter(|rival| choice.probabilities[**rival] >= LIKELY);
    let mut worries = own_worries(text, &replay);
    for rival in likely {
        let other = whole.replay(&frontier.groups[*rival][0].edit);
        worries.extend(disagreements(text, &replay, &other, choice.probabilities[*rival]));
    }
    let examples = replay.with(Status::Shown).take(20).map(|place| Example {
        before: text[extent(&place.cuts)].to_owned(),
        after: place.text.clone().unwrap_or_default(),
    });
    let confidence = weights.doubt.probability(&frontier.doubt(&choice));
    Some(Kind { edit, examples: examples.collect(), replay, confidence, worries })
}

fn own_worries(text: &str, replay: &Replay) -> Vec<Worry> {
    let oddity = oddities(text, replay);
    let worries = replay.with(Status::Open).filter_map(|place| {
        let (why, weight) = match place.text {
            None => ("the rule cannot make its new text, and leaves it as it is", 1.0),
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
    let touches = |others: &[(_, &super::replay::Place)], range: &Range<usize>| {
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

impl Kind {
    pub fn shown(&self) -> usize {
        self.replay.count(Status::Shown)
    }

    pub fn start(&self) -> usize {
        self.replay.explained[0].old.start
    }

    /// Whether this edit, shown once, is a step of the loop that `main` repeats: it shares a line with one
    /// of that loop's places, or lies among them and has about as many places still to come.
    pub fn is_step_of(&self, main: &Kind, text: &str) -> bool {
        let line = lines::line_start(text, self.start());
        let shares_line =
            main.replay.with(Status::Shown).any(|place| lines::line_start(text, place.cuts[0]) == line);
        let next = main.replay.with(Status::Open).next().map_or(0, |place| place.cuts[0]);
        let (left, main_left) = (self.replay.count(Status::Open), main.replay.count(Status::Open));
        let keeps_pace = left >= 2 && 2 * left >= main_left;
        shares_line || ((main.start()..next).contains(&self.start()) && keeps_pace)
    }
}
