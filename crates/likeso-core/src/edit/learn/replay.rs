//! Holds an edit against what the user did. No alignment is trusted: a place counts as shown if writing
//! its new text leads from where the two texts agree to where they agree again.

use std::cell::Cell;
use std::ops::Range;

use super::align::{Alignment, Hunk};
use crate::edit::language::Edit;
use crate::edit::lines;
use crate::edit::run::matcher::Cuts;
use crate::edit::run::{Scanner, extent, unchanged_ends};
use crate::fill::Evaluator;

/// Up to this size, all of a text is searched for each candidate.
const SMALL_TEXT: usize = 6_000;
/// How many places in a row may lie within one difference.
const LONGEST_CHAIN: usize = 40;
/// Writing and checking a place takes about so many steps of the matcher.
const STEPS_A_PLACE: usize = 12;

/// What the user did at a place that an edit finds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Status {
    /// Just what the edit does.
    Shown,
    /// Nothing, or something else, though it is above a shown place or was refused.
    Spared,
    /// Nothing, and the edit changes nothing there either.
    Same,
    /// Nothing yet.
    Open,
}

#[derive(Debug, Clone)]
pub struct Place {
    pub cuts: Cuts,
    /// Its new text, if that can be made.
    pub text: Option<String>,
    pub status: Status,
}

/// An edit's places, and how much of the user's work they explain.
#[derive(Debug, Clone, Default)]
pub struct Replay {
    pub places: Vec<Place>,
    /// The stretches that it explains.
    pub explained: Vec<Hunk>,
    /// The indices of the alignment's hunks that lie in those.
    pub hunks: Vec<usize>,
    /// Whether the new text of the places that are left is unknown.
    is_read_off: bool,
}

impl Replay {
    pub fn with(&self, status: Status) -> impl Iterator<Item = &Place> + Clone {
        self.places.iter().filter(move |place| place.status == status)
    }

    pub fn count(&self, status: Status) -> usize {
        self.with(status).count()
    }

    /// The stretch of a place that changes, however much around it the edit looks at.
    pub fn change(&self, text: &str, place: &Place) -> Range<usize> {
        let range = extent(&place.cuts);
        let new = place.text.as_deref().filter(|_| !self.is_read_off);
        let (head, tail) = new.map_or((0, 0), |new| unchanged_ends(&text[range.clone()], new));
        range.start + head..range.end - tail
    }
}

/// What candidates are held against.
#[derive(Debug)]
pub struct Evidence<'a> {
    pub alignment: &'a Alignment<'a>,
    /// Stretches of the original that must stay.
    pub refused: &'a [Range<usize>],
    /// The whole lines of the original that are searched.
    pub spans: Vec<Range<usize>>,
    /// How many hunks lie in them.
    pub hunks: usize,
    /// The work that searching them has taken, in steps of the matcher.
    pub work: Cell<usize>,
}

impl<'a> Evidence<'a> {
    pub fn whole(alignment: &'a Alignment<'a>, refused: &'a [Range<usize>]) -> Evidence<'a> {
        let spans = std::iter::once(0..alignment.old.len()).collect();
        Evidence { alignment, refused, spans, hunks: alignment.hunks.len(), work: Cell::new(0) }
    }

    /// Of a large text, only the lines around the first differences, and others that look like them.
    pub fn sampled(alignment: &'a Alignment<'a>, refused: &'a [Range<usize>]) -> Evidence<'a> {
        let (text, hunks) = (alignment.old, &alignment.hunks);
        if text.len() <= SMALL_TEXT {
            return Evidence::whole(alignment, refused);
        }
        let around = |range: &Range<usize>, back: usize, on: usize| {
            let start = lines::line_start(text, text.floor_char_boundary(range.start.saturating_sub(back)));
            start..lines::line_end(text, text.floor_char_boundary(range.end + on))
        };
        let mut spans: Vec<_> = hunks.iter().take(40).map(|hunk| around(&hunk.old, 200, 200)).collect();
        spans.push(around(&hunks[0].old, 600, 2_000));
        spans.extend(refused.iter().rev().take(20).map(|range| around(range, 0, 0)));
        for clue in clues(text, &hunks[0].old) {
            let found: Vec<usize> = memchr::memmem::find_iter(text.as_bytes(), clue).take(5_000).collect();
            let below = found.partition_point(|at| *at < hunks[0].old.start);
            let near = &found[below.saturating_sub(6)..(below + 10).min(found.len())];
            let spread = found.iter().step_by(found.len() / 6 + 1);
            spans.extend(near.iter().chain(spread).map(|at| around(&(*at..*at), 0, 0)));
        }
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|later, earlier| {
            let joins = later.start <= earlier.end + 2;
            earlier.end = if joins { earlier.end.max(later.end) } else { earlier.end };
            joins
        });
        let is_seen =
            |hunk: &&Hunk| spans.iter().any(|span| span.start <= hunk.old.start && hunk.old.end <= span.end);
        Evidence {
            alignment,
            refused,
            hunks: hunks.iter().filter(is_seen).count(),
            spans,
            work: Cell::new(0),
        }
    }

    fn find(&self, edit: &Edit) -> Vec<Place> {
        let (scanner, mut places) = (Scanner::new(edit), Vec::<Place>::new());
        for span in &self.spans {
            let start = places.last().map_or(0, |last| extent(&last.cuts).end).max(span.start);
            let found = scanner.places(self.alignment.old, start..span.end);
            places.extend(found.map(|cuts| Place { cuts, text: None, status: Status::Open }));
        }
        self.spend(scanner.work.get() + STEPS_A_PLACE * places.len());
        places
    }

    pub fn spend(&self, steps: usize) {
        self.work.set(self.work.get() + steps);
    }

    pub fn replay(&self, edit: &Edit) -> Replay {
        let old = self.alignment.old;
        let mut evaluator = Evaluator::default();
        let mut render = |cuts: &Cuts, index: usize| {
            let mut text = String::new();
            edit.render(old, cuts, index, &mut evaluator, &mut text).then_some(text)
        };
        let mut replay = Replay { places: self.find(edit), ..Replay::default() };
        // A counter passes over the places that the user spared.
        let (mut next, mut counted, mut settled) = (0, 0, 0);
        while next < replay.places.len() {
            let place = &mut replay.places[next];
            place.text = render(&place.cuts, counted);
            if place.text.as_deref() == Some(&old[extent(&place.cuts)]) {
                place.status = Status::Same;
                (next, counted) = (next + 1, counted + 1);
            } else if let Some(taken) = self.chain(&mut replay, next, |cuts, nth| render(cuts, counted + nth))
            {
                (next, counted) = (next + taken.0, counted + taken.1);
                settled = next;
            } else {
                next += 1;
            }
        }
        self.spare(&mut replay, settled);
        if edit.counts() {
            let done = replay.places[..settled].iter().filter(|place| place.status != Status::Spared).count();
            for (nth, place) in
                replay.places[settled..].iter_mut().filter(|p| p.status != Status::Spared).enumerate()
            {
                place.text = render(&place.cuts, done + nth);
                let is_same = place.text.as_deref() == Some(&old[extent(&place.cuts)]);
                place.status = if is_same { Status::Same } else { Status::Open };
            }
        }
        replay
    }

    /// Marks the places from `first` on that together explain some hunks. Gives how many places that
    /// passed, and how many of them it edited.
    fn chain(
        &self,
        replay: &mut Replay,
        first: usize,
        mut render: impl FnMut(&Cuts, usize) -> Option<String>,
    ) -> Option<(usize, usize)> {
        let Alignment { old, new, stretches, hunks } = self.alignment;
        let (start, floor) = (replay.places[first].cuts[0], replay.hunks.last().map_or(0, |last| last + 1));
        let holds = |at: usize, shift: isize, text: &str| {
            let rest = at.checked_add_signed(shift).and_then(|at| new.as_bytes().get(at..));
            rest.is_some_and(|rest| rest.starts_with(text.as_bytes()))
        };
        for from in self.alignment.stretches_at(start).filter(|from| (floor..hunks.len()).contains(from)) {
            let (mut shift, mut at, mut made) = (stretches[from].shift, start, Vec::new());
            for (index, place) in replay.places.iter().enumerate().skip(first).take(LONGEST_CHAIN) {
                let range = extent(&place.cuts);
                if !holds(at, shift, &old[at..range.start]) {
                    break;
                }
                let text = if index == first { place.text.clone() } else { render(&place.cuts, made.len()) };
                let Some(text) = text.filter(|text| holds(range.start, shift, text)) else {
                    if index == first { break } else { continue }
                };
                (shift, at) = (shift + text.len() as isize - range.len() as isize, range.end);
                made.push((index, text));
                let lands = |to: &usize| *to > from && stretches[*to].shift == shift;
                if let Some(to) = self.alignment.stretches_at(at).find(lands) {
                    let new = start.wrapping_add_signed(stretches[from].shift)..at.wrapping_add_signed(shift);
                    replay.explained.push(Hunk { old: start..at, new });
                    replay.hunks.extend(from..to);
                    let edited = made.len();
                    for (index, text) in made {
                        (replay.places[index].text, replay.places[index].status) =
                            (Some(text), Status::Shown);
                    }
                    return Some((index + 1 - first, edited));
                }
            }
        }
        None
    }

    /// As [`Evidence::replay`] for an edit whose new text is not known: each place gets what the user wrote.
    pub fn read_off(&self, edit: &Edit) -> Replay {
        let Alignment { new, stretches, .. } = self.alignment;
        let mut replay = Replay { places: self.find(edit), is_read_off: true, ..Replay::default() };
        let holding = |at: usize| {
            let holds = move |index: &usize| {
                (stretches[*index].core.start..=stretches[*index].core.end).contains(&at)
            };
            self.alignment.stretches_at(at).filter(holds)
        };
        let mut settled = 0;
        for (index, place) in replay.places.iter_mut().enumerate() {
            let (old, floor) = (extent(&place.cuts), replay.hunks.last().map_or(0, |last| last + 1));
            let ends = holding(old.start).find(|from| *from >= floor).zip(holding(old.end).next_back());
            if let Some((from, to)) = ends.filter(|(from, to)| from < to) {
                let written = old.start.wrapping_add_signed(stretches[from].shift)
                    ..old.end.wrapping_add_signed(stretches[to].shift);
                (place.text, place.status) = (Some(new[written.clone()].to_owned()), Status::Shown);
                replay.explained.push(Hunk { old, new: written });
                replay.hunks.extend(from..to);
                settled = index + 1;
            } else {
                place.text = Some(String::new());
            }
        }
        self.spare(&mut replay, settled);
        replay
    }

    fn spare(&self, replay: &mut Replay, settled: usize) {
        for (index, place) in replay.places.iter_mut().enumerate().filter(|(_, p)| p.status == Status::Open) {
            let range = extent(&place.cuts);
            if index < settled && place.text.is_none() {
                place.status = Status::Same;
            } else if index < settled
                || self.refused.iter().any(|no| range.start <= no.start && no.end <= range.end)
            {
                place.status = Status::Spared;
            }
        }
    }
}

/// Text that other places are likely to hold too: what the hunk removes, and the words beside it.
fn clues<'t>(text: &'t str, hunk: &Range<usize>) -> Vec<&'t str> {
    let words = |text: &'t str| text.split(|c| !lines::is_word(c)).filter(|word| word.len() > 1);
    let before = &text[lines::line_start(text, hunk.start)..hunk.start];
    let removed = text[hunk.clone()].trim();
    let after = &text[hunk.end..lines::line_end(text, hunk.end)];
    let own = words(removed).next().or(Some(removed).filter(|signs| !signs.is_empty()));
    [own, words(before).next_back(), words(after).next()].into_iter().flatten().collect()
}
