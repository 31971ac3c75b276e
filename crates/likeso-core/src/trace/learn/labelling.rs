//! Groups the changes in unlabelled traces into as few statements as will explain them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Depth, Learner, spread};
use crate::trace::language::Assignment;
use crate::{Error, Result};

/// Statements are bits of a `u32`, with one to spare for the start and end of a run.
pub const MOST_STATEMENTS: usize = 24;
/// Stands for the start of a run before its first change, and for the end after its last.
pub const EDGE: usize = 31;
/// What one more statement costs in bits, beside its text.
pub const STATEMENT_COST: f64 = 4.0;
/// How many changes stand for their group.
const FROM_A_GROUP: usize = 150;
/// How many groups of changes may be searched for a nested expression, for each variable.
const NESTED_SEARCHES: usize = 10;

/// A state that differs from the next.
#[derive(Debug, Clone, Copy)]
pub struct Change {
    pub at: usize,
    pub variable: usize,
}

/// For each run, a statement's number for each change.
pub type Labels = Vec<Vec<usize>>;

/// What a statement is credited with explaining.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    Change,
    /// Only whole groups of changes with like neighbours. This keeps `x = max(a, b)` in one piece.
    Group,
}

/// A statement, and which of some changes it explains.
struct Candidate {
    assignment: Assignment,
    cost: f64,
    explained: Vec<usize>,
}

/// Picks candidates until none explains anything new, each time the one that explains most for its cost.
fn cover(pool: &[Candidate], changes: usize) -> Vec<&Candidate> {
    let (mut times, mut chosen) = (vec![0; changes], Vec::new());
    loop {
        let worth = |c: &Candidate| c.explained.iter().filter(|&&n| times[n] == 0).count() as f64 / c.cost;
        let best = pool.iter().rev().map(|c| (worth(c), c)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, best)) = best.filter(|(worth, _)| *worth > 0.0 && chosen.len() < 2 * MOST_STATEMENTS)
        else {
            break;
        };
        best.explained.iter().for_each(|&n| times[n] += 1);
        chosen.push(best);
    }
    chosen.retain(|candidate| {
        let needed = candidate.explained.iter().any(|&n| times[n] == 1);
        candidate.explained.iter().for_each(|&n| times[n] -= usize::from(!needed) as i32);
        needed
    });
    chosen
}

impl Learner<'_> {
    /// Each run's changes. Fails on a row that changes two things, which no single statement does.
    pub fn changes(&self) -> Result<Vec<Vec<Change>>> {
        let traces = self.traces;
        let change = |at: usize| {
            let changed = traces.changed(at);
            let variable = changed.trailing_zeros() as usize;
            (changed != 0).then(|| {
                if changed.count_ones() == 1 && traces.changed_items(at, variable).count() == 1 {
                    return Ok(Change { at, variable });
                }
                Err(Error::NothingFits(format!(
                    "No statement changes several values at once, but {}. A row may be wrong or missing; if a new \
                     run starts there, number the runs in a column named trace.",
                    traces.describe_move(at)
                )))
            })
        };
        traces.runs().iter().map(|run| (run.start..run.end - 1).filter_map(change).collect()).collect()
    }

    /// Gives each change a statement, in two ways: where several explain it, by its neighbours, and
    /// by preferring an update such as `j = j + 1`.
    pub fn label(&self, runs: &[Vec<Change>], grain: Grain) -> Result<[Labels; 2]> {
        // Changes with the same variables changed before and after them tend to share a statement.
        let mut groups: BTreeMap<usize, BTreeMap<[usize; 3], Vec<usize>>> = BTreeMap::new();
        for run in runs {
            for (n, change) in run.iter().enumerate() {
                let variable = |n: usize| run.get(n).map_or(usize::MAX, |change| change.variable);
                let is_first = !run[..n].iter().rev().take(64).any(|other| other.variable == change.variable);
                let context = [usize::from(is_first), variable(n.wrapping_sub(1)), variable(n + 1)];
                groups.entry(change.variable).or_default().entry(context).or_default().push(change.at);
            }
        }
        let mut statements = Vec::new();
        for (variable, groups) in &groups {
            statements.extend(self.statements(*variable, groups, grain));
        }
        let mut options = Vec::new();
        for run in runs {
            let explaining = |change: &Change| {
                let own = statements
                    .iter()
                    .take(MOST_STATEMENTS)
                    .enumerate()
                    .filter(|(_, s)| s.variable == change.variable);
                let bits = own.fold(0u32, |bits, (n, s)| bits | u32::from(self.explains(s, change.at)) << n);
                if bits == 0 { Err(self.unexplained(change)) } else { Ok(bits) }
            };
            options.push(run.iter().map(explaining).collect::<Result<Vec<u32>>>()?);
        }
        let by_neighbours = likeliest_labels(&options);
        let numbered = statements.iter().take(MOST_STATEMENTS).enumerate();
        let updates = numbered.fold(0, |bits, (n, s)| bits | u32::from(s.value.reads(s.variable)) << n);
        options.iter_mut().flatten().filter(|set| **set & updates != 0).for_each(|set| *set &= updates);
        Ok([by_neighbours, likeliest_labels(&options)])
    }

    fn unexplained(&self, change: &Change) -> Error {
        Error::NothingFits(format!(
            "No program of up to {MOST_STATEMENTS} assignments explains the changes to {}, such as where {}. A \
             variable may be missing from the table, or a row may be wrong.",
            self.traces.names[change.variable],
            self.traces.describe_move(change.at)
        ))
    }

    /// A few assignments that between them explain every change to `variable`.
    fn statements(
        &self,
        variable: usize,
        groups: &BTreeMap<[usize; 3], Vec<usize>>,
        grain: Grain,
    ) -> Vec<Assignment> {
        let mut groups: Vec<([usize; 3], Vec<usize>)> =
            groups.iter().map(|(key, group)| (*key, group.clone())).collect();
        groups.sort_by_key(|(_, group)| std::cmp::Reverse(group.len()));
        let moves: Vec<usize> = groups.iter().flat_map(|(_, group)| spread(group, FROM_A_GROUP)).collect();
        let group_of: Vec<usize> = groups
            .iter()
            .enumerate()
            .flat_map(|(n, (_, group))| vec![n; group.len().min(FROM_A_GROUP)])
            .collect();
        let (mut pool, mut seen) = (Vec::new(), FxHashSet::default());
        let mut offer = |pool: &mut Vec<Candidate>, sample: &[usize], depth: Depth| {
            for (assignment, cost) in self.propose(variable, sample, depth).into_iter().take(24) {
                if seen.insert(assignment.clone()) {
                    let (mut explained, failed): (Vec<usize>, Vec<usize>) =
                        (0..moves.len()).partition(|&n| self.explains(&assignment, moves[n]));
                    if grain == Grain::Group {
                        let broken: FxHashSet<usize> = failed.iter().map(|&n| group_of[n]).collect();
                        explained.retain(|&n| !broken.contains(&group_of[n]));
                    }
                    pool.push(Candidate { assignment, cost: cost + STATEMENT_COST, explained });
                }
            }
        };
        for (_, group) in groups.iter().take(16) {
            offer(&mut pool, &spread(group, 6), Depth::Flat);
            spread(group, 3).into_iter().for_each(|at| offer(&mut pool, &[at], Depth::Flat));
        }
        // A change whose statement explains little else hints at an expression that was not yet tried.
        let mut tried = FxHashSet::default();
        for round in 0..NESTED_SEARCHES {
            let chosen = cover(&pool, moves.len());
            let mut support = vec![0; moves.len()];
            for candidate in &chosen {
                candidate
                    .explained
                    .iter()
                    .for_each(|&n| support[n] = candidate.explained.len().max(support[n]));
            }
            let enough = self.traces.runs().len().max(moves.len() / 8).max(3);
            let weak: FxHashSet<usize> =
                (0..moves.len()).filter(|&n| support[n] < enough).map(|n| moves[n]).collect();
            let among = |key: &dyn Fn(&[usize; 3]) -> bool| -> Vec<usize> {
                groups
                    .iter()
                    .filter(|(context, _)| key(context))
                    .flat_map(|(_, group)| group)
                    .copied()
                    .filter(|at| weak.contains(at))
                    .collect()
            };
            let mut samples = vec![spread(&among(&|c| c[0] == 1), 6), spread(&among(&|c| c[0] == 0), 6)];
            samples.extend(groups.iter().map(|(context, _)| spread(&among(&|c| c == context), 5)));
            samples.extend(among(&|c| c[0] == 0).chunks(3).map(<[usize]>::to_vec));
            match samples.into_iter().find(|sample| sample.len() > 1 && tried.insert(sample.clone())) {
                Some(sample) => offer(&mut pool, &sample, Depth::Nested),
                None if round > 0 || weak.is_empty() => break,
                None => {}
            }
        }
        // Whatever is left gets the cheapest statement that explains it alone.
        let mut chosen: Vec<Assignment> =
            cover(&pool, moves.len()).into_iter().map(|c| c.assignment.clone()).collect();
        for &at in groups.iter().flat_map(|(_, group)| group) {
            if chosen.len() <= MOST_STATEMENTS && !chosen.iter().any(|statement| self.explains(statement, at))
            {
                chosen.extend(
                    self.propose(variable, &[at], Depth::Flat).into_iter().next().map(|(best, _)| best),
                );
            }
        }
        chosen
    }
}

fn bits(mut set: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        bit
    })
}

/// Where several statements explain a change, takes the one that is usual between its neighbours.
fn likeliest_labels(options: &[Vec<u32>]) -> Labels {
    let mut options: Vec<Vec<u32>> =
        options.iter().map(|run| [&[1 << EDGE], &run[..], &[1 << EDGE]].concat()).collect();
    let mut counts = [[1e-3f64; 32]; 32];
    for pair in options.iter().flat_map(|run| run.windows(2)) {
        // Changes that leave no choice are the evidence.
        let share = f64::from(pair[0].count_ones() * pair[1].count_ones()).powi(-2);
        bits(pair[0]).for_each(|a| bits(pair[1]).for_each(|b| counts[a][b] += share));
    }
    for run in &mut options {
        for n in 1..run.len() - 1 {
            let before = run[n - 1].trailing_zeros() as usize;
            let usual = |&label: &usize| {
                let onward: f64 = bits(run[n + 1]).map(|after| counts[label][after]).sum();
                counts[before][label] * onward / counts[label].iter().sum::<f64>()
            };
            run[n] = 1 << bits(run[n]).max_by(|a, b| usual(a).total_cmp(&usual(b))).unwrap_or(0);
        }
    }
    renumbered(
        options
            .iter()
            .map(|run| run[1..run.len() - 1].iter().map(|set| set.trailing_zeros() as usize).collect())
            .collect(),
    )
}

/// Numbers the labels from 0, in order of first use.
pub fn renumbered(mut labels: Labels) -> Labels {
    let mut numbers = BTreeMap::new();
    for label in labels.iter_mut().flatten() {
        let next = numbers.len();
        *label = *numbers.entry(*label).or_insert(next);
    }
    labels
}
