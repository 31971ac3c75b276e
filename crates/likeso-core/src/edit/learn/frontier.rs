//! The candidates for one kind of edit, grouped by what they do to the rest of the text.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::computed::Computer;
use super::features::F;
use super::guards::guarded;
use super::outcome::Rivals;
use super::readings::Reader;
use super::replay::{Evidence, Place, Status};
use super::search::{Candidate, Judge, Search, drafts, shortlist, whole_drafts};
use crate::edit::language::Piece;
use crate::edit::lines;
use crate::edit::run::extent;
use crate::rank::{Behaviour, Model};

/// The steps of the matcher that the first search may take, for each byte that it searches.
const STEPS_A_BYTE: usize = 1_000;
/// A text counts as having at least and at most so many bytes.
const BYTES: (usize, usize) = (1_000, 4_000);
const LEAST_FILL_COST: f64 = 2.5;
/// How many outcomes get guards, and how many are ranked in the end.
const GUARDED: usize = 40;
const RANKED: usize = 150;
const PROGRAMS_A_BEHAVIOUR: usize = 3;

/// How hard a search tries. Most work has one kind of edit, and where many are found they are mostly the
/// shards of one that cannot be learned, so each further kind gets less.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// The steps for each byte.
    steps: usize,
    may_fill: bool,
}

impl Effort {
    pub fn of_round(round: usize) -> Effort {
        Effort { steps: STEPS_A_BYTE / (1 + 2 * round), may_fill: round == 0 }
    }
}

#[derive(Debug, Default)]
pub struct Frontier {
    /// Each behaviour's candidates. The first is the one to keep as the rule.
    pub groups: Vec<Vec<Candidate>>,
    pub behaviours: Vec<Behaviour>,
}

impl Frontier {
    /// The frontier for the kind of edit that the first difference belongs to. The hand-set costs guide
    /// the search, so that it is the same in training as later.
    pub fn search(evidence: &Evidence, effort: Effort) -> Frontier {
        let (alignment, model) = (evidence.alignment, &Model::hand_set(F::TABLE));
        let mut reader = Reader::new(alignment.old, alignment.hunks[0].old.start, model);
        let mut judge = Judge::new(evidence, model);
        let bytes: usize = evidence.spans.iter().map(|span| span.len()).sum();
        let work = effort.steps * bytes.clamp(BYTES.0, BYTES.1);
        let first = drafts(&mut reader, evidence, 0);
        let mut search = Search::new(&mut judge, false);
        // A draft that may be several places explains much at once, and would take all the turns.
        let (several, single): (Vec<_>, Vec<_>) =
            first.iter().cloned().partition(|draft| draft.size.get(F::CarriedLines) > 0.0);
        search.run(&single, work * 3 / 4);
        search.run(&several, work / 4);
        // A later place may show what the first does not, or lack its accidents.
        if let Some(hunk) = search.best().and_then(|best| next_seed(evidence, best)) {
            search.run(&drafts(&mut reader, evidence, hunk), work / 2);
        }
        let best = search.best().cloned();
        let mut found = search.found;
        if best.as_ref().is_none_or(may_be_computed) {
            let may_fill =
                effort.may_fill && best.as_ref().is_none_or(|best| may_be_filled(alignment.old, best));
            let plain: Vec<_> = first.iter().filter(|draft| draft.is_plain).cloned().collect();
            let wholes = if may_fill { whole_drafts(&mut reader, evidence) } else { Vec::new() };
            let mut places = Vec::new();
            for (drafts, work, most) in [(wholes, work / 8, 2), (plain, work / 3, 12)] {
                let mut search = Search::new(&mut judge, true);
                search.run(&drafts, work);
                places
                    .extend(shortlist(search.found, most, 1, |candidate| judge.promise_of_places(candidate)));
            }
            let mut computer = Computer::default();
            for candidate in places {
                // A fill program only adds to the cost, so it is not sought for places that cannot win.
                let to_beat = found.iter().map(|known| judge.promise(known)).fold(f64::MIN, f64::max);
                let may_win = judge.promise(&candidate) - LEAST_FILL_COST > to_beat;
                found.extend(computer.complete(&mut judge, &candidate, may_fill && may_win));
            }
        }
        let promising = shortlist(found.clone(), GUARDED, 1, |candidate| judge.promise(candidate));
        for candidate in &promising {
            found.extend(guarded(&mut judge, candidate));
        }
        let ranked = shortlist(found, RANKED, PROGRAMS_A_BEHAVIOUR, |candidate| candidate.score);
        let rivals = Rivals::new(
            promising.iter().chain(ranked.iter().take(GUARDED)).map(|candidate| &*candidate.outcome),
        );
        Frontier::of(alignment.old, ranked, &rivals)
    }

    fn of(text: &str, candidates: Vec<Candidate>, rivals: &Rivals) -> Frontier {
        let (mut frontier, mut keys) = (Frontier::default(), Vec::new());
        for candidate in candidates {
            let replay = &candidate.outcome.replay;
            let effects: Vec<_> = replay.with(Status::Open).map(|place| effect(text, place)).collect();
            let key = FxBuildHasher.hash_one((effects, &replay.hunks));
            let index = keys.iter().position(|known| *known == key).unwrap_or(keys.len());
            if index == keys.len() {
                keys.push(key);
                frontier.groups.push(Vec::new());
                let shared = rivals.features(text, &candidate.outcome);
                frontier.behaviours.push(Behaviour { shared, programs: Vec::new() });
            }
            let (group, programs) = (&mut frontier.groups[index], &mut frontier.behaviours[index].programs);
            if programs.len() < PROGRAMS_A_BEHAVIOUR {
                programs.push(candidate.features());
            }
            let is_tighter = group.first().is_some_and(|first| is_tighter(&candidate, first));
            group.insert(if is_tighter { 0 } else { group.len() }, candidate);
        }
        frontier
    }
}

/// A place's change in a form that does not depend on how much around it the edit looked at: the first
/// byte that differs, the change in length, and what is written up to where the texts agree again.
pub fn effect(text: &str, place: &Place) -> (usize, isize, Vec<u8>) {
    const LOOK_ON: usize = 200;
    let range = extent(&place.cuts);
    let Some(new) = &place.text else { return (range.start, isize::MIN, Vec::new()) };
    let old = &text.as_bytes()[range.start..text.len().min(range.end + LOOK_ON)];
    let written = [new.as_bytes(), &old[range.len()..]].concat();
    let head = lines::common_prefix(old, &written);
    let tail = lines::common_suffix(&old[head..], &written[head..]);
    (
        range.start + head,
        new.len() as isize - range.len() as isize,
        written[head..written.len() - tail].to_vec(),
    )
}

/// The first hunk that the candidate leaves unexplained, or else the first of its second place.
fn next_seed(evidence: &Evidence, best: &Candidate) -> Option<usize> {
    let (hunks, replay) = (&evidence.alignment.hunks, &best.outcome.replay);
    let unexplained = (1..hunks.len()).find(|hunk| !replay.hunks.contains(hunk));
    unexplained.or_else(|| {
        let first = replay.explained.first()?;
        (1..hunks.len()).find(|hunk| hunks[*hunk].old.start > first.old.end)
    })
}

/// Of two edits that do the same here, the one that looks at less text carries over to other files better.
fn is_tighter(candidate: &Candidate, other: &Candidate) -> bool {
    const SLACK: f64 = 5.0;
    let sought =
        |candidate: &Candidate| candidate.pattern.get(F::BesideWord) + candidate.pattern.get(F::BesideVaries);
    let is_bare = candidate.edit.only.len() <= other.edit.only.len()
        && candidate.edit.before.text.is_empty()
        && candidate.edit.after.text.is_empty();
    let fits = candidate.outcome.replay.count(Status::Spared) == 0 && candidate.score > other.score - SLACK;
    is_bare && fits && sought(candidate) == 0.0 && sought(other) > 0.0
}

fn is_poor(best: &Candidate) -> bool {
    let features = best.features();
    [F::Unexplained, F::Memorises, F::NothingLeft, F::CarriedLines]
        .iter()
        .any(|feature| features.get(*feature) > 0.0)
}

fn may_be_computed(best: &Candidate) -> bool {
    is_poor(best)
        || best.features().get(F::TypedNumber) + best.features().get(F::DroppedVaries) > 0.0
            && best.outcome.replay.count(Status::Shown) == 1
}

/// Whether the candidate fails, or types text where it drops some that varies.
fn may_be_filled(text: &str, best: &Candidate) -> bool {
    let types =
        best.edit.write.iter().any(|piece| matches!(piece, Piece::Text(text) if lines::has_word(text)));
    let has_digits = best
        .outcome
        .replay
        .with(Status::Shown)
        .any(|place| text[extent(&place.cuts)].contains(|c: char| c.is_ascii_digit()));
    is_poor(best)
        || (types
            && has_digits
            && best.pattern.get(F::DroppedVaries) + best.pattern.get(F::FixedNumber) > 0.0)
}
