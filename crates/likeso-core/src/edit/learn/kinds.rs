//! Sorts the user's work into kinds of edit, and decides which of them go on.

use std::ops::Range;

use super::Weights;
use super::align::{Alignment, Hunk};
use super::doubt::{self, Worry};
use super::frontier::{Effort, Frontier};
use super::replay::{Evidence, Replay, Status};
use crate::Result;
use crate::edit::language::Edit;
use crate::edit::lines;
use crate::edit::rule::Example;
use crate::edit::run::{Replacement, extent, replace};

/// How many kinds are looked for. Differences that are left then are kept, and not repeated.
const MOST_KINDS: usize = 8;

/// One kind of edit, held against the whole text.
#[derive(Debug)]
pub struct Kind {
    pub edit: Edit,
    pub replay: Replay,
    pub examples: Vec<Example>,
    pub confidence: f64,
    pub worries: Vec<Worry>,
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
        let kind = first_kind(&alignment, refused, weights, Effort::of_round(round));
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
    effort: Effort,
) -> Option<Kind> {
    let frontier = Frontier::search(&Evidence::sampled(alignment, refused), effort);
    if frontier.groups.is_empty() {
        return None;
    }
    let choice = weights.ranking.choose(&frontier.behaviours);
    let (whole, text) = (Evidence::whole(alignment, refused), alignment.old);
    let edit = frontier.groups[choice.best()][0].edit.clone();
    let replay = Some(whole.replay(&edit)).filter(|replay| !replay.explained.is_empty())?;
    let worries = doubt::worries(&whole, &replay, &frontier, &choice);
    let examples = replay.with(Status::Shown).take(20).map(|place| Example {
        before: text[extent(&place.cuts)].to_owned(),
        after: place.text.clone().unwrap_or_default(),
    });
    let confidence = weights.doubt.probability(&doubt::features(&frontier, &choice));
    Some(Kind { edit, examples: examples.collect(), replay, confidence, worries })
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
