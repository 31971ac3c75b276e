//! Looks for the edits that explain the user's work, best first. A step changes one choice of a draft.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::computed::SHORT_PLACE;
use super::draft::{Draft, Picks};
use super::features::{self, F};
use super::outcome::{Looks, Outcome};
use super::readings::Reader;
use super::replay::{Evidence, Replay, Status};
use super::seeds;
use crate::edit::language::{Edge, Edit, Element, Reach};
use crate::edit::run::{extent, matcher::match_at};
use crate::rank::{Features, Model};

/// The most that a guard is expected to cost, which the search charges in place of the spared look-alikes.
const GUARD_COST: f64 = 2.5;
/// Putting an edit together and scoring it takes about so many steps of the matcher.
const STEPS_A_TRIAL: usize = 100;
const STEPS_AN_ELEMENT: usize = 10;

/// An edit, held against the user's work.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub edit: Edit,
    /// The features of what it looks for, guards included.
    pub pattern: Features,
    /// The features of what it writes.
    pub template: Features,
    leftovers: Features,
    pub outcome: Arc<Outcome>,
    pub score: f64,
}

impl Candidate {
    pub fn features(&self) -> Features {
        self.pattern.plus(&self.template).plus(&self.leftovers).plus(&self.outcome.features)
    }
}

/// Scores edits, and remembers their outcomes.
pub struct Judge<'a> {
    pub evidence: &'a Evidence<'a>,
    pub model: &'a Model,
    outcomes: FxHashMap<u64, Arc<Outcome>>,
    looks: Looks,
}

impl<'a> Judge<'a> {
    pub fn new(evidence: &'a Evidence<'a>, model: &'a Model) -> Judge<'a> {
        Judge { evidence, model, outcomes: FxHashMap::default(), looks: Looks::default() }
    }

    /// The candidate, unless the edit explains nothing.
    pub fn judge(&mut self, edit: Edit, pattern: Features, template: Features) -> Option<Candidate> {
        let replay = self.evidence.replay(&edit);
        self.candidate(edit, pattern, template, replay)
    }

    fn candidate(
        &mut self,
        edit: Edit,
        pattern: Features,
        template: Features,
        replay: Replay,
    ) -> Option<Candidate> {
        if replay.hunks.is_empty() {
            return None;
        }
        let places: Vec<_> =
            replay.places.iter().map(|place| (&place.cuts, &place.text, place.status)).collect();
        let (key, evidence) = (FxBuildHasher.hash_one(places), self.evidence);
        let new = || Arc::new(Outcome::new(evidence, replay, key, &mut self.looks));
        let outcome = self.outcomes.entry(key).or_insert_with(new);
        let leftovers = features::of_leftovers(evidence, &edit, &outcome.replay)
            .plus(&features::of_frame(&edit, &outcome.features));
        let score = [&leftovers, &pattern, &template, &outcome.features]
            .map(|features| self.model.score(features))
            .iter()
            .sum();
        Some(Candidate { edit, pattern, template, leftovers, outcome: outcome.clone(), score })
    }

    /// The score that a candidate may reach once a guard keeps it from the look-alikes.
    pub fn promise(&self, candidate: &Candidate) -> f64 {
        let spared = candidate.outcome.features.get(F::Spared);
        candidate.score
            - self.model.score(&Features::default().with(F::Spared, spared))
            - GUARD_COST * f64::from(spared)
    }

    /// The same where the new text is still to be learned. A program may leave some places as they are, and is
    /// likelier to be found for short ones.
    pub fn promise_of_places(&self, candidate: &Candidate) -> f64 {
        let spared = candidate.outcome.features.get(F::Spared);
        self.promise(candidate) + GUARD_COST * f64::from(spared) - f64::from(candidate.template.get(F::Span))
    }
}

struct State {
    draft: usize,
    picks: Picks,
    promise: f64,
}

/// One search over the drafts of some seeds.
pub struct Search<'a, 'j> {
    judge: &'j mut Judge<'a>,
    /// Whether only places are sought, and their new text is left to be learned.
    places_only: bool,
    drafts: Vec<Rc<Draft>>,
    /// How often each draft has been expanded.
    turns: Vec<usize>,
    seen: FxHashSet<(usize, Picks)>,
    expanded: FxHashSet<(usize, u64)>,
    open: Vec<(State, u64)>,
    pub found: Vec<Candidate>,
}

/// The drafts of every seed that starts at this hunk.
pub fn drafts(reader: &mut Reader, evidence: &Evidence, hunk: usize) -> Vec<Rc<Draft>> {
    let seeds = seeds::starting_at(evidence.alignment, hunk);
    seeds
        .iter()
        .flat_map(|seed| Draft::all(reader, evidence.alignment.new, seed, false))
        .map(Rc::new)
        .collect()
}

/// The drafts that take a short seed as one part, as a date or an amount is best found.
pub fn whole_drafts(reader: &mut Reader, evidence: &Evidence) -> Vec<Rc<Draft>> {
    let mut seeds = seeds::starting_at(evidence.alignment, 0);
    seeds.retain(|(seed, _)| seed.old.len() <= SHORT_PLACE);
    seeds
        .iter()
        .flat_map(|seed| Draft::all(reader, evidence.alignment.new, seed, true))
        .map(Rc::new)
        .collect()
}

impl<'a, 'j> Search<'a, 'j> {
    pub fn new(judge: &'j mut Judge<'a>, places_only: bool) -> Self {
        let (drafts, turns, seen, expanded, open, found) = Default::default();
        Search { judge, places_only, drafts, turns, seen, expanded, open, found }
    }

    /// Adds drafts, and does about so much more work.
    pub fn run(&mut self, drafts: &[Rc<Draft>], work: usize) {
        /// Each turn lowers a draft's claim to the next, so that no one draft takes them all.
        const FATIGUE: f64 = 0.8;
        let spent = &self.judge.evidence.work;
        let (limit, first) = (spent.get() + work, self.drafts.len());
        self.drafts.extend_from_slice(drafts);
        self.turns.resize(self.drafts.len(), 0);
        // Every draft gets its first start before any gets its second.
        let mut starts: Vec<(usize, usize, Picks)> = Vec::new();
        for (index, draft) in (first..).zip(drafts) {
            starts.extend(draft.starts().into_iter().enumerate().map(|(nth, picks)| (nth, index, picks)));
        }
        starts.sort_by_key(|(nth, ..)| *nth);
        for (_, index, picks) in starts.into_iter().take_while(|_| spent.get() + work / 3 < limit) {
            let last = picks.len() - 1;
            self.visit_with_contexts(index, picks, &[0, last]);
        }
        while spent.get() < limit {
            let claim = |index: &usize| {
                let state = &self.open[*index].0;
                state.promise - FATIGUE * self.turns[state.draft] as f64
            };
            let Some(best) = (0..self.open.len()).min_by(|a, b| claim(b).total_cmp(&claim(a))) else { break };
            let (state, outcome) = self.open.swap_remove(best);
            if self.expanded.insert((state.draft, outcome)) {
                self.turns[state.draft] += 1;
                self.expand(&state, limit);
            }
        }
    }

    pub fn best(&self) -> Option<&Candidate> {
        self.found.iter().min_by(|a, b| self.judge.promise(b).total_cmp(&self.judge.promise(a)))
    }

    fn expand(&mut self, state: &State, limit: usize) {
        let sizes = self.drafts[state.draft].sizes();
        let last = sizes.len() - 1;
        for (choice, size) in sizes.into_iter().enumerate() {
            let sides: Vec<usize> = [(1, 0), (last - 1, last)]
                .iter()
                .filter(|(part, _)| *part == choice)
                .map(|(_, side)| *side)
                .collect();
            let spent = &self.judge.evidence.work;
            for pick in (0..size).take_while(|_| spent.get() < limit) {
                let mut picks = state.picks.clone();
                picks[choice] = pick as u8;
                self.visit_with_contexts(state.draft, picks, &sides);
            }
        }
    }

    /// A wildcard at an end of the place needs a context to stop at, so the two are changed together.
    fn visit_with_contexts(&mut self, index: usize, picks: Picks, sides: &[usize]) {
        const CONTEXTS: usize = 3;
        if self.visit(index, &picks) {
            return;
        }
        let draft = self.drafts[index].clone();
        for side in sides {
            let (part, options) =
                if *side == 0 { (1, draft.before.len()) } else { (side - 1, draft.after.len()) };
            let elements = &draft.parts[part - 1][usize::from(picks[part])].0;
            let outer = if *side == 0 { elements.first() } else { elements.last() };
            if matches!(outer, Some(Element::Any(_) | Element::Run(_))) {
                for pick in 0..options.min(CONTEXTS) {
                    let mut picks = picks.clone();
                    picks[*side] = pick as u8;
                    self.visit(index, &picks);
                }
            }
        }
    }

    /// Tries one edit. Gives false if it is new and does not even explain its own seed.
    fn visit(&mut self, index: usize, picks: &Picks) -> bool {
        if !self.seen.insert((index, picks.clone())) {
            return true;
        }
        let (draft, evidence) = (&self.drafts[index], self.judge.evidence);
        let edit = draft.edit(picks);
        // Many wildcards over lines match nearly anything, and slowly.
        let roams = |element: &&Element| matches!(element, Element::Any(Reach::Lines | Reach::Nested));
        let is_unheld =
            edit.before.text.is_empty() && matches!(edit.before.edge, Edge::Word | Edge::Anywhere);
        let first = edit.elements().next();
        if is_unheld && matches!(first, Some(Element::Any(_))) {
            return false;
        }
        let opens_freely = first.is_some_and(|first| roams(&first));
        if opens_freely || edit.elements().filter(roams).count() > 2 {
            return true;
        }
        let mut work = STEPS_A_TRIAL + STEPS_AN_ELEMENT * edit.elements().count();
        let own = match_at(&edit, evidence.alignment.old, draft.range.start, &mut work);
        evidence.spend(work);
        if own.is_none_or(|cuts| extent(&cuts) != draft.range) {
            return false;
        }
        let (replay, template) = match self.places_only {
            true => (
                evidence.read_off(&edit),
                draft.size.clone().with(F::CutsChunk, cuts_chunk(evidence.alignment.old, &draft.range)),
            ),
            false => (evidence.replay(&edit), draft.features.plus(&draft.size)),
        };
        let has_seed = replay.with(Status::Shown).any(|place| place.cuts[0] == draft.range.start);
        let pattern = draft.pattern_features(picks, &edit);
        let Some(candidate) = self.judge.candidate(edit, pattern, template, replay) else { return false };
        let state = State { draft: index, picks: picks.clone(), promise: self.judge.promise(&candidate) };
        self.open.push((state, candidate.outcome.key));
        self.found.push(candidate);
        has_seed
    }
}

/// How many of the range's ends lie inside a date or number that signs hold together.
fn cuts_chunk(text: &str, range: &std::ops::Range<usize>) -> f32 {
    let is_sign = |byte: &u8| b".-/:".contains(byte);
    let joins = |at: &usize| {
        let window = &text.as_bytes()[at.saturating_sub(2)..text.len().min(at + 2)];
        window
            .windows(3)
            .any(|three| three[0].is_ascii_digit() && is_sign(&three[1]) && three[2].is_ascii_digit())
    };
    [range.start, range.end].into_iter().filter(joins).count() as f32
}

/// The best few candidates of each of the `most` best outcomes.
pub fn shortlist(
    mut candidates: Vec<Candidate>,
    most: usize,
    each: usize,
    worth: impl Fn(&Candidate) -> f64,
) -> Vec<Candidate> {
    let mut order: Vec<(f64, usize)> = candidates.iter().map(worth).zip(0..).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut slots: Vec<Option<Candidate>> = candidates.drain(..).map(Some).collect();
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    for candidate in order.into_iter().filter_map(|(_, index)| slots[index].take()) {
        if counts.len() < most || counts.contains_key(&candidate.outcome.key) {
            let count = counts.entry(candidate.outcome.key).or_default();
            *count += 1;
            candidates.extend((*count <= each).then_some(candidate));
        }
    }
    candidates
}
