//! Decides which searches to run, and gathers their results into a frontier.

use std::cell::OnceCell;

use super::candidates::{self, Candidate, Draft};
use super::guards::{self, Guard};
use super::paths::{self, Path};
use super::rows::{Budget, Goal, Mask, Results, Rows, members};
use super::select::View;
use super::{branches, optional, pieces, variants};
use crate::fill::language::Program;
use crate::rank::Features;

/// The frontier size for which the quotas of pieces are set.
pub const ORDINARY_FRONTIER: usize = 100;
/// No list of branches is likelier than a single path this cheap.
const TOO_GOOD_FOR_BRANCHES: f32 = 3.5;
/// An example joins a branch if one path for all costs at most this more than two would.
const JOINING_MARGIN: f32 = 2.5;
const MOST_GROUPS: usize = 8;

pub struct Search<'a> {
    rows: &'a Rows<'a>,
    views: Vec<View<'a>>,
    guards: OnceCell<Vec<Guard>>,
    budget: &'a Budget,
}

impl<'a> Search<'a> {
    pub fn new(rows: &'a Rows<'a>, budget: &'a Budget) -> Search<'a> {
        Search { rows, views: pieces::views(rows), guards: OnceCell::new(), budget }
    }

    /// The best behaviours of a single path.
    pub fn paths(&self, goal: Goal, most: usize) -> Vec<Path> {
        let breadth = (most as f32 / ORDINARY_FRONTIER as f32).sqrt().clamp(0.5, 6.0);
        paths::search(
            self.rows,
            goal,
            &pieces::propose(self.rows, &self.views, goal, breadth, self.budget),
            most,
        )
    }

    pub fn guards(&self) -> &[Guard] {
        self.guards.get_or_init(|| guards::all(self.rows))
    }

    /// The `most` best distinct behaviours under the hand-set score, best first.
    /// `examples` holds all examples, also those that are not among the rows.
    pub fn frontier(&self, examples: &[(Vec<&str>, &str)], most: usize) -> Vec<Candidate> {
        let rows = self.rows;
        let filled = rows.mask(|row| rows.outputs.get(row).is_some_and(|output| !output.is_empty()));
        let goal = Goal { fit: filled, elsewhere: rows.examples() & !filled };
        let mut paths = if filled == 0 { Vec::new() } else { self.paths(goal, most) };
        if goal.elsewhere != 0 {
            let results = Results::collect(rows.len(), |_, _| Some(()));
            paths.push(Path { programs: vec![(Vec::new(), Features::default())], results, cost: 0.0 });
        }
        let single = |path: &Path| Draft {
            programs: path
                .programs
                .iter()
                .map(|(pieces, features)| (Program::of(pieces.clone()), features.clone()))
                .collect(),
            results: path.results.clone(),
            cost: path.cost,
        };
        let mut drafts = candidates::keep_fitting(rows, paths.iter().map(single).collect());
        drafts.extend(variants::of(self, rows, examples, &drafts));

        if rows.outputs.len() > 1
            && filled != 0
            && drafts.iter().all(|draft| draft.cost > TOO_GOOD_FOR_BRANCHES)
        {
            paths.extend(self.paths_by_group(filled, most));
            drafts
                .extend(candidates::keep_fitting(rows, branches::search(rows, &paths, self.guards(), most)));
        }
        drafts.extend(candidates::keep_fitting(rows, optional::drafts(rows, &paths)));
        candidates::merge(rows, drafts, most)
    }

    /// Sorts the examples into groups that one path each can serve, and gives every path found on the way.
    fn paths_by_group(&self, filled: Mask, most: usize) -> Vec<Path> {
        let rows = self.rows;
        let search =
            |fit: Mask| self.paths(Goal { fit, elsewhere: rows.examples() & !fit }, most * 2 / 3 + 1);
        let (mut groups, mut all): (Vec<(Mask, Vec<Path>)>, Vec<Path>) = Default::default();
        for example in members(filled).filter(|_| filled.count_ones() > 1) {
            let serves = |paths: &[Path]| {
                paths.iter().any(|path| {
                    path.cost < paths[0].cost + JOINING_MARGIN
                        && path.results.get(example) == Some(rows.outputs[example])
                })
            };
            if let Some((fit, paths)) = groups.iter_mut().find(|(_, paths)| serves(paths)) {
                *fit |= 1 << example;
                let (kept, others) = std::mem::take(paths)
                    .into_iter()
                    .partition(|path| path.results.get(example) == Some(rows.outputs[example]));
                *paths = kept;
                all.extend::<Vec<Path>>(others);
                continue;
            }
            if groups.len() == MOST_GROUPS || self.budget.is_spent() {
                break;
            }
            let alone = search(1 << example);
            let Some(own_cost) = alone.first().map(|path| path.cost) else { continue };
            let mut has_joined = false;
            // The search for all of them together has been made already.
            for (fit, paths) in groups.iter_mut().filter(|(fit, _)| *fit | 1 << example != filled).take(4) {
                let together = search(*fit | 1 << example);
                if together.first().is_some_and(|path| path.cost < paths[0].cost + own_cost + JOINING_MARGIN)
                {
                    *fit |= 1 << example;
                    all.extend(std::mem::replace(paths, together));
                    has_joined = true;
                    break;
                }
                all.extend(together);
            }
            if has_joined { all.extend(alone) } else { groups.push((1 << example, alone)) }
        }
        all.extend(groups.into_iter().flat_map(|(_, paths)| paths));
        all
    }
}
