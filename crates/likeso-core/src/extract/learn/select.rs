//! Finds the simplest tests that pick the lines which the evidence favours.

use rustc_hash::FxHashSet;

use super::doc::Doc;
use super::lines::Evidence;
use super::tests_of::{Priced, telling, value_traits};
use crate::counts::spread;
use crate::extract::language::{Subject, Test, Trait};
use crate::extract::run::find::Found;

/// No open line counts for more than this, and a known one counts for much more.
const SUREST: f32 = 4.0;
const KNOWN: f32 = 1e4;
/// What all the likely lines count for together, once one like them is known to be no record.
const TRUSTED: f32 = 30.0;
const MOST_TESTS: usize = 8;
const MOST_LISTS: usize = 5;
const LIST_COST: f32 = 2.0;
/// Tests are proposed from so many unwanted lines.
const MOST_UNWANTED: usize = 24;

/// The tests that start a record, and the lines that pass them.
#[derive(Debug, Clone)]
pub struct Selection {
    pub starts: Vec<Vec<Test>>,
    pub is_lead: Vec<bool>,
    pub cost: f32,
}

/// A set of lines.
type Lines = Vec<u64>;

fn members(bits: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    bits.enumerate().flat_map(|(word, mut bits)| {
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(word * 64 + bit)
        })
    })
}

fn lines_where(count: usize, holds: impl Fn(usize) -> bool) -> Lines {
    let mut lines = vec![0; count.div_ceil(64)];
    (0..count).filter(|line| holds(*line)).for_each(|line| lines[line / 64] |= 1 << (line % 64));
    lines
}

fn has(lines: &Lines, line: usize) -> bool {
    lines[line / 64] >> (line % 64) & 1 == 1
}

struct Search<'a> {
    doc: &'a Doc<'a>,
    values: &'a [Box<Found>],
    /// What each line adds to a list of tests that picks it.
    gains: Vec<f32>,
    tests: Vec<(Test, f32, Lines)>,
    tried: FxHashSet<(Subject, Trait)>,
    all: Lines,
}

/// `odds` has the log odds that each open line starts a record. Gives nothing if no tests suit the known lines.
pub fn select(
    doc: &Doc,
    evidence: &Evidence,
    values: &[Box<Found>],
    odds: &[(usize, f32)],
) -> Option<Selection> {
    let known = |line: &Option<bool>| line.map_or(0.0, |is_lead| if is_lead { 3.0 * SUREST } else { -KNOWN });
    let mut gains: Vec<f32> = evidence.known.iter().map(known).collect();
    // Where looks have misled, they count for little against the simplicity of the tests.
    let total: f32 = odds.iter().map(|(_, odds)| odds.clamp(0.0, SUREST)).sum();
    let trust = match evidence.decoys() {
        0 => 1.0,
        decoys => (TRUSTED / (decoys * decoys) as f32 / total.max(1.0)).clamp(0.002, 1.0),
    };
    odds.iter()
        .for_each(|(line, odds)| gains[*line] = odds.clamp(-SUREST, 0.0) + trust * odds.clamp(0.0, SUREST));
    let all = lines_where(doc.len(), |line| !doc.lines[line].is_blank());
    let mut search = Search { doc, values, gains, tests: Vec::new(), tried: FxHashSet::default(), all };
    let mut selection = Selection { starts: Vec::new(), is_lead: vec![false; doc.len()], cost: 0.0 };
    let has_unwanted = members(search.all.iter().copied()).any(|line| search.gains[line] < 0.0);
    if has_unwanted {
        evidence.near_misses(4).into_iter().for_each(|line| search.propose_from(line));
        evidence
            .models
            .iter()
            .take(3)
            .chain(&spread(&evidence.seeds, 2))
            .for_each(|line| search.propose_from(*line));
    }
    for _ in 0..MOST_LISTS {
        let missing =
            (0..doc.len()).find(|line| evidence.known[*line] == Some(true) && !selection.is_lead[*line]);
        let likeliest = (0..doc.len()).max_by(|a, b| search.gains[*a].total_cmp(&search.gains[*b]));
        let Some(seed) = missing.or(likeliest.filter(|line| search.gains[*line] > 1.0)) else { break };
        let (worth, tests, lines) = search.best_list(seed);
        if worth < 2.0 * LIST_COST && missing.is_none() {
            break;
        }
        for line in members(lines.into_iter()) {
            (selection.is_lead[line], search.gains[line]) = (true, 0.0);
        }
        selection.cost += tests.iter().map(|index| search.tests[*index].1).sum::<f32>() + LIST_COST;
        selection.starts.push(tests.iter().map(|index| search.tests[*index].0.clone()).collect());
    }
    let agrees = evidence
        .known
        .iter()
        .zip(&selection.is_lead)
        .all(|(known, is_lead)| known.is_none_or(|known| known == *is_lead));
    agrees.then_some(selection)
}

impl Search<'_> {
    fn propose_from(&mut self, line: usize) {
        let mut tests: Vec<Priced<Test>> = telling(&self.doc.lines[line]);
        for (column, range) in self.values[line].iter().enumerate() {
            let Some(range) = range.clone() else { continue };
            let value = &self.doc.line(line)[range];
            let mut traits = value_traits(value);
            traits.extend([(Trait::Present, 0.5), (Trait::Starts(value.to_owned()), 2.5)]);
            tests.extend(
                traits
                    .into_iter()
                    .map(|(is, cost)| (Test { on: Subject::Value(column), is, not: false }, cost)),
            );
        }
        for (test, cost) in tests {
            if self.tried.insert((test.on, test.is.clone())) {
                let passes = |line: usize| {
                    has(&self.all, line) && test.passes(&self.doc.lines[line], &self.values[line])
                };
                let lines = lines_where(self.doc.len(), passes);
                let others = lines.iter().zip(&self.all).map(|(ours, all)| all & !ours).collect();
                let is_plain = matches!(test.is, Trait::Present | Trait::Worded | Trait::HasDigit);
                self.tests.push((
                    Test { not: !test.not, ..test.clone() },
                    cost + if is_plain { 0.3 } else { 0.6 },
                    others,
                ));
                self.tests.push((test, cost, lines));
            }
        }
    }

    /// The best list that picks the seed, with its worth and its lines.
    fn best_list(&mut self, seed: usize) -> (f32, Vec<usize>, Lines) {
        let mut best = self.greedy(seed, 1.0);
        if best.1.is_empty() && members(best.2.iter().copied()).all(|line| self.gains[line] >= 0.0) {
            return best;
        }
        self.propose_from(seed);
        let mut proposed = Vec::new();
        loop {
            // A careful search, which gives up few wanted lines at each step, shows which lines need tests of their own.
            let (careful, bold) = (self.greedy(seed, 0.002), self.greedy(seed, 1.0));
            let mut unwanted: Vec<usize> =
                members(careful.2.iter().copied()).filter(|line| self.gains[*line] < -0.5).collect();
            for found in [self.greedy(seed, 0.2), careful, bold] {
                if found.0 > best.0 {
                    best = found;
                }
            }
            unwanted.retain(|line| !proposed.contains(line));
            if unwanted.is_empty() || proposed.len() >= MOST_UNWANTED {
                return best;
            }
            for line in spread(&unwanted, 4) {
                self.propose_from(line);
                proposed.push(line);
            }
        }
    }

    /// Adds the best test while any pays. `boldness` weighs the unwanted lines that a test removes against the wanted.
    fn greedy(&self, seed: usize, boldness: f32) -> (f32, Vec<usize>, Lines) {
        let (mut lines, mut chosen) = (self.all.clone(), Vec::new());
        while chosen.len() < MOST_TESTS {
            let step = |(index, (_, cost, passing)): (usize, &(Test, f32, Lines))| {
                let (mut lost, mut shed, mut surely_shed) = (0.0, 0.0, 0.0);
                for line in members(lines.iter().zip(passing).map(|(ours, theirs)| ours & !theirs)) {
                    let gain = self.gains[line];
                    lost += gain.max(0.0);
                    shed -= gain.clamp(-2.0 * SUREST, 0.0);
                    surely_shed -= gain.min(0.0);
                }
                (surely_shed - lost > *cost).then_some((boldness * (shed - cost) - lost, index))
            };
            let steps = self
                .tests
                .iter()
                .enumerate()
                .filter(|(_, (_, _, passing))| has(passing, seed))
                .filter_map(step);
            let Some((_, index)) = steps.min_by(|a, b| b.0.total_cmp(&a.0)) else { break };
            lines.iter_mut().zip(&self.tests[index].2).for_each(|(ours, theirs)| *ours &= theirs);
            chosen.push(index);
        }
        let cost: f32 = chosen.iter().map(|index| self.tests[*index].1).sum();
        (members(lines.iter().copied()).map(|line| self.gains[line]).sum::<f32>() - cost, chosen, lines)
    }
}
