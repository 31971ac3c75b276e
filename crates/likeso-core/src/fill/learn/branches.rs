//! Builds lists of branches from paths that each reproduce some of the examples.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::candidates::Draft;
use super::features::{F, cost};
use super::guards::Guard;
use super::paths::Path;
use super::rows::{Mask, Results, Rows, has, members};
use crate::fill::language::{Branch, Piece, Program};
use crate::rank::Features;
use crate::text::shape;

const MOST_BRANCHES: usize = 8;
/// For each number of examples left, this many unfinished lists go on.
const BEAM: usize = 14;
const GUARDS_FOR_A_SET: usize = 5;
const BODIES_FOR_A_GUARD: usize = 3;

/// A path as the body of a branch.
struct Body<'a> {
    path: &'a Path,
    cost: f32,
    /// The rows whose result is unlike that of any example that it reproduces.
    odd: Mask,
}

/// A branch, by the indices of its guard and its body, with the rows that it takes.
#[derive(Clone, Copy)]
struct Fork {
    guard: Option<usize>,
    body: usize,
    taken: Mask,
}

/// Some branches, and the rows that none of them takes.
#[derive(Clone)]
struct List {
    branches: Vec<Fork>,
    left: Mask,
    features: Features,
    cost: f32,
}

struct Builder<'a> {
    rows: &'a Rows<'a>,
    guards: &'a [Guard],
    bodies: Vec<Body<'a>>,
    /// The bodies by the examples that they reproduce, cheapest first.
    by_examples: BTreeMap<Mask, Vec<usize>>,
    /// For each example, the rows whose inputs have its outline.
    alike: Vec<Mask>,
    /// The rows whose inputs are an example's.
    repeats: Mask,
}

/// The `most` cheapest lists of two or more branches that reproduce all examples.
pub fn search(rows: &Rows, paths: &[Path], guards: &[Guard], most: usize) -> Vec<Draft> {
    let builder = Builder::new(rows, paths, guards);
    let start = List { branches: Vec::new(), left: rows.all(), features: Features::default(), cost: 0.0 };
    let mut by_left: Vec<Vec<List>> = vec![Vec::new(); rows.outputs.len() + 1];
    by_left[rows.outputs.len()].push(start);
    for count in (1..by_left.len()).rev() {
        for list in best_lists(std::mem::take(&mut by_left[count]), BEAM)
            .iter()
            .filter(|list| list.branches.len() < MOST_BRANCHES)
        {
            for longer in builder.extensions(list) {
                by_left[(longer.left & rows.examples()).count_ones() as usize].push(longer);
            }
        }
    }
    let mut done = std::mem::take(&mut by_left[0]);
    done.retain(|list| list.branches.len() > 1 && !builder.spreads_an_example(list));
    done.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    done.iter().take(most * 2).map(|list| builder.draft(list)).collect()
}

/// The cheapest lists, with few enough that leave the same rows for the beam to stay varied.
fn best_lists(mut lists: Vec<List>, most: usize) -> Vec<List> {
    lists.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut counts: BTreeMap<Mask, usize> = BTreeMap::new();
    lists.retain(|list| {
        let count = counts.entry(list.left).or_default();
        *count += 1;
        *count <= BODIES_FOR_A_GUARD
    });
    lists.truncate(most);
    lists
}

impl<'a> Builder<'a> {
    fn new(rows: &'a Rows, paths: &'a [Path], guards: &'a [Guard]) -> Builder<'a> {
        let (mut bodies, mut by_examples, mut seen) =
            (Vec::new(), BTreeMap::<Mask, Vec<usize>>::new(), FxHashSet::default());
        let mut order: Vec<(f32, &Path)> =
            paths.iter().map(|path| (cost(&body_features(path)), path)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (cost, path) in order.into_iter().filter(|(_, path)| seen.insert(path.results.key())) {
            let right = rows
                .mask(|row| has(rows.examples(), row) && path.results.get(row) == Some(rows.outputs[row]));
            let outlines: Vec<u64> =
                members(right).map(|example| shape::outline_key(rows.outputs[example])).collect();
            let odd = rows.mask(|row| !outlines.contains(&shape::outline_key(path.results.text(row))));
            by_examples.entry(right).or_default().push(bodies.len());
            bodies.push(Body { path, cost, odd });
        }
        let outline = |row: usize| {
            rows.columns.iter().map(|column| shape::outline_key(rows.cells[row][*column])).collect::<Vec<_>>()
        };
        let outlines: Vec<Vec<u64>> = (0..rows.len()).map(outline).collect();
        let alike = (0..rows.outputs.len())
            .map(|example| rows.mask(|row| outlines[row] == outlines[example]))
            .collect();
        let repeats = rows.mask(|row| rows.cells[..rows.outputs.len()].contains(&rows.cells[row]));
        Builder { rows, guards, bodies, by_examples, alike, repeats }
    }

    /// The lists with one more branch, which takes only examples that it gets right.
    fn extensions(&self, list: &List) -> Vec<List> {
        let waiting = list.left & self.rows.examples();
        let mut longer = Vec::new();
        for (&right, bodies) in self.by_examples.iter().filter(|(right, _)| *right & waiting != 0) {
            let wrong = waiting & !right;
            // A body that fails on the other examples needs no test.
            let untested = bodies.iter().filter(|body| self.bodies[**body].path.results.works & wrong == 0);
            let untested = untested.map(|body| {
                self.extended(list, None, *body, list.left & self.bodies[*body].path.results.works)
            });
            longer.extend(best_lists(untested.take(40).collect(), if wrong == 0 { 10 } else { 6 }));

            let usable =
                |(_, guard): &(usize, &Guard)| guard.holds & wrong == 0 && guard.holds & waiting != 0;
            let mut guards: Vec<(usize, &Guard)> = self.guards.iter().enumerate().filter(usable).collect();
            let promise = |guard: &Guard| guard.cost - 3.0 * (guard.holds & waiting).count_ones() as f32;
            guards.sort_by(|a, b| promise(a.1).total_cmp(&promise(b.1)));
            // A last branch is only worth a test if it is a constant, as in a map of values.
            let is_last = wrong == 0;
            let bodies =
                || bodies.iter().filter(|body| !is_last || is_constant(self.bodies[**body].path)).take(16);
            for (index, guard) in guards.into_iter().take(GUARDS_FOR_A_SET) {
                let tested =
                    bodies().map(|body| self.extended(list, Some(index), *body, list.left & guard.holds));
                longer.extend(best_lists(tested.collect(), BODIES_FOR_A_GUARD));
            }
        }
        longer
    }

    fn extended(&self, list: &List, guard: Option<usize>, body: usize, taken: Mask) -> List {
        let (rows, left) = (self.rows, list.left & !taken);
        let like = |examples: Mask| {
            members(examples & rows.examples()).fold(0, |all, example| all | self.alike[example])
        };
        let is_last = left & rows.examples() == 0;
        let misrouted = (taken & !like(taken) & like(!taken)) | (left & like(taken) & !like(!taken));
        let mut own = Features::default().with(F::Misrouted, rows.share(misrouted));
        own.flag(F::Branch, !list.branches.is_empty());
        own.flag(F::Fallback, guard.is_none() && !is_last);
        own.flag(F::LastBranchTested, guard.is_some() && is_last);
        own.flag(F::BranchOfOneExample, (taken & rows.examples()).count_ones() == 1);
        let Body { path, cost: body_cost, odd } = &self.bodies[body];
        let values = |body: usize| {
            self.bodies[body].path.programs[0].0.iter().filter(|piece| matches!(piece, Piece::Value(_)))
        };
        let is_shared =
            |piece: &Piece| list.branches.iter().any(|other| values(other.body).any(|own| own == piece));
        own.flag(F::BranchesShare, values(body).any(is_shared));
        let unfilled = (taken & !path.results.works) | if is_last { left } else { 0 };
        let data_cost = 3.0 * rows.share(unfilled) + 1.5 * rows.share(taken & odd);
        let total = list.cost
            + cost(&own)
            + guard.map_or(0.0, |guard| self.guards[guard].cost)
            + body_cost
            + data_cost;
        List {
            branches: [&list.branches[..], &[Fork { guard, body, taken }]].concat(),
            left,
            features: list.features.plus(&own),
            cost: total,
        }
    }

    /// Whether the list passes off one example's result as a rule: it recites that result for new rows,
    /// although nothing but their being left over sends them there.
    fn spreads_an_example(&self, list: &List) -> bool {
        let (rows, branches) = (self.rows, &list.branches);
        let test = |fork: &Fork, feature: F| {
            fork.guard.is_some_and(|guard| self.guards[guard].features.get(feature) > 0.0)
        };
        // A count, or a constant with a letter or two swapped for the input's, is a constant in disguise.
        let is_recited = |fork: &Fork| {
            let path = self.bodies[fork.body].path;
            is_constant(path)
                || [F::Count, F::ConstantCutsOutput].iter().any(|own| path.programs[0].1.get(*own) > 0.0)
        };
        let is_lone = |fork: &Fork| {
            members(fork.taken & rows.examples()).map(|row| &rows.cells[row]).collect::<BTreeSet<_>>().len()
                == 1
        };
        let takes_new = |fork: &Fork| {
            fork.taken & !self.repeats != 0 || fork.guard.is_none() || test(fork, F::TestNegated)
        };
        let is_general = |fork: &Fork| test(fork, F::TestBlank) || fork.taken & !self.repeats != 0;
        // Some such test tells any few examples apart, so it is no evidence of a rule.
        let is_arbitrary = |fork: &Fork| {
            let loose = [F::TestNegated, F::TestCharacter, F::TestLength, F::TestShape, F::TestCount];
            fork.guard.is_none() || (is_general(fork) && loose.into_iter().any(|feature| test(fork, feature)))
        };
        let is_table = branches.len() > 2 && branches.iter().all(is_recited);
        branches.iter().enumerate().any(|(index, fork)| {
            let mut others = branches[..index].iter().chain(&branches[index + 1..]);
            let is_left_over =
                (takes_new(fork) && !others.any(is_general)) || (is_table && is_arbitrary(fork));
            is_recited(fork) && is_lone(fork) && is_left_over
        })
    }

    fn draft(&self, list: &List) -> Draft {
        let mut features = list.features.clone();
        let branches = list.branches.iter().map(|Fork { guard, body, .. }| {
            let (guard, path) = (guard.map(|guard| &self.guards[guard]), self.bodies[*body].path);
            guard.iter().for_each(|guard| features.extend(&guard.features));
            features.extend(&body_features(path));
            Branch { when: guard.map(|guard| guard.test.clone()), then: path.programs[0].0.clone() }
        });
        let program = Program { branches: branches.collect() };
        let results = Results::collect(self.rows.len(), |row, out| {
            let Fork { body, .. } = list.branches.iter().find(|fork| has(fork.taken, row))?;
            self.bodies[*body].path.results.get(row).map(|text| out.push_str(text))
        });
        Draft { programs: vec![(program, features)], results, cost: list.cost }
    }
}

fn is_constant(path: &Path) -> bool {
    matches!(path.programs[0].0[..], [Piece::Text(_)])
}

/// A constant is a poor rule, but an ordinary branch.
fn body_features(path: &Path) -> Features {
    let (pieces, features) = &path.programs[0];
    let mut features = features.clone().with(F::OnlyConstant, -features.get(F::OnlyConstant));
    features.flag(F::ConstantBranch, is_constant(path));
    features.flag(F::EmptyBranch, pieces.is_empty());
    features
}
