//! Learning from variables alone: the cheapest program whose every place keeps a version space.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::condition::Outcome;
use super::context::contexts;
use super::labelling::{Change, EDGE, Grain, Labels, STATEMENT_COST};
use super::order::orders;
use super::skeleton::{Flow, MOST_TESTS, Passage, grow};
use super::splits::splits;
use super::{Depth, Learner, spread};
use crate::trace::language::{Condition, Context, Program, Ranked, Site, Statement, walk};
use crate::{Error, Result};

/// How many skeletons of each size are grown further, in all and for one order of the statements.
const BEAM: usize = 30;
const BEAM_FOR_ORDER: usize = 10;
/// How many skeletons of each size are given conditions.
const MOST_COMPLETED: usize = 120;
/// A program with a costlier condition than this is suspect, so the search goes on for a better one.
const PLAIN_CONDITION: f64 = 9.0;
const MOST_SPLITS: usize = 12;
/// How many nested searches are made in all while labelling, and for each labelling that is tried.
const NESTED_SEARCHES: usize = 48;
const MORE_NESTED_SEARCHES: usize = 8;

/// The least that a test and its condition can cost.
const CHEAPEST_TEST: f64 = 5.0;
/// What it costs a program to take another number of steps than traces that keep their unchanged rows.
const MISCOUNT: f64 = 6.0;

/// How one test must come out in each kind of passage, where that is known.
type Demands = Vec<Option<bool>>;

/// The work that is left. It is counted and not timed, so that results are the same on any machine.
struct Budget {
    skeletons: usize,
    nested_searches: usize,
}

/// The search for one labelling's loops and branches.
struct Search<'a> {
    learner: &'a Learner<'a>,
    /// The assignments, with no body yet.
    blank: Program,
    /// Each kind of passage, with the states in which it was made.
    passages: Vec<(Passage, Vec<usize>)>,
    learned: FxHashMap<(Demands, Context, Depth), Ranked<Condition>>,
}

struct Found {
    program: Program,
    cost: f64,
}

impl Found {
    fn is_plain(&self) -> bool {
        let mut leaves_midway = false;
        walk(&self.program.body, &mut |statement| {
            leaves_midway |= matches!(statement, Statement::While(None, _))
        });
        let is_simple = |(condition, cost): &(Condition, f64)| {
            matches!(condition, Condition::Compare(..)) && *cost <= PLAIN_CONDITION
        };
        !leaves_midway && self.program.conditions.iter().all(|site| is_simple(&site.choices[0]))
    }
}

impl Learner<'_> {
    pub fn without_labels(&self) -> Result<Program> {
        let changes = self.changes()?;
        self.nested_left.set(NESTED_SEARCHES);
        let [labels, by_updates] = self.label(&changes, Grain::Change)?;
        let mut others = vec![by_updates];
        others.extend(self.label(&changes, Grain::Group).into_iter().flatten());
        let mut distinct = FxHashSet::from_iter([labels.clone()]);
        others.retain(|other| distinct.insert(other.clone()));
        let mut best: Option<Found> = None;
        let mut attempt = |labels: &Labels, mut budget: Budget| {
            self.nested_left.set(self.nested_left.get() + MORE_NESTED_SEARCHES);
            let bound = best.as_ref().map_or(f64::INFINITY, |best| best.cost);
            if let Some(found) =
                Search::new(self, &changes, labels).and_then(|mut search| search.run(bound, &mut budget))
            {
                best = Some(found);
            }
            best.as_ref().is_some_and(Found::is_plain)
        };
        let mut is_settled = false;
        for labels in [&labels].into_iter().chain(&others) {
            is_settled = attempt(labels, Budget { skeletons: 40_000, nested_searches: 12 });
        }
        if !is_settled {
            let mut others = splits(&labels).into_iter().take(MOST_SPLITS).enumerate();
            others.any(|(n, labels)| {
                attempt(&labels, Budget { skeletons: 24_000 / (n + 1).min(4), nested_searches: 6 / (n + 1) })
            });
        }
        best.map(|found| found.program).ok_or_else(|| self.no_structure(&changes, &labels))
    }

    /// Names two states after the same statement that lead different ways: equal states, if there are any.
    fn no_structure(&self, changes: &[Vec<Change>], labels: &Labels) -> Error {
        let traces = self.traces;
        let turns = changes
            .iter()
            .zip(labels)
            .flat_map(|(run, labels)| (1..run.len()).map(move |n| (labels[n - 1], labels[n], run[n].at)));
        let (mut by_state, mut by_label) = (FxHashMap::default(), FxHashMap::default());
        let twins = turns
            .clone()
            .map(|(from, to, at)| (*by_state.entry((from, traces.state(at))).or_insert((to, at)), (to, at)));
        let forks = turns.map(|(from, to, at)| (*by_label.entry(from).or_insert((to, at)), (to, at)));
        let conflict = twins.chain(forks).find(|(a, b)| a.0 != b.0).map_or(String::new(), |(a, b)| {
            format!(
                ": after the same statement, {}, but {}",
                traces.describe_move(a.1),
                traces.describe_move(b.1)
            )
        });
        Error::NothingFits(format!(
            "No loops and branches were found that fit the traces{conflict}. A variable may be missing from the \
             table, or a row may be wrong. A step column makes the search exact."
        ))
    }
}

impl<'a> Search<'a> {
    fn new(learner: &'a Learner<'a>, changes: &[Vec<Change>], labels: &Labels) -> Option<Self> {
        let traces = learner.traces;
        let mut moves: BTreeMap<usize, (usize, Vec<usize>)> = BTreeMap::new();
        for (change, &label) in changes.iter().flatten().zip(labels.iter().flatten()) {
            moves.entry(label).or_insert((change.variable, Vec::new())).1.push(change.at);
        }
        let mut blank = Program::default();
        for (variable, moves) in moves.values() {
            let choices = learner.assignments(*variable, moves);
            choices.first()?;
            blank.assignments.push(Site { step: None, row: traces.rows[moves[0]], choices });
        }
        let mut passages: BTreeMap<Passage, Vec<usize>> = BTreeMap::new();
        for ((run, changes), labels) in traces.runs().iter().zip(changes).zip(labels) {
            let arrivals = changes
                .iter()
                .map(|change| change.at)
                .zip(labels.iter().copied())
                .chain([(run.end - 1, EDGE)]);
            arrivals.fold(EDGE, |from, (at, to)| {
                let sites = blank.assignments.iter().enumerate();
                let silent = sites.fold(0, |bits, (n, site)| {
                    bits | u32::from(site.best().is_silent(traces.state(at))) << n
                });
                passages.entry(Passage { from, to, silent }).or_default().push(at);
                to
            });
        }
        Some(Search {
            learner,
            blank,
            passages: passages.into_iter().collect(),
            learned: FxHashMap::default(),
        })
    }

    fn statements_cost(&self) -> f64 {
        self.blank.assignments.iter().map(|site| site.choices[0].1 + STATEMENT_COST).sum()
    }

    /// A beam search that adds one test at a time, led by how many passages are still impossible.
    fn run(&mut self, mut bound: f64, budget: &mut Budget) -> Option<Found> {
        let count = self.blank.assignments.len();
        let mut follows = [[0; 32]; 32];
        self.passages.iter().for_each(|(passage, states)| follows[passage.from][passage.to] += states.len());
        let straight =
            |order: Vec<usize>| order.into_iter().map(|n| Statement::Assign(vec![n])).collect::<Vec<_>>();
        let mut beam: Vec<(usize, Vec<Statement>)> =
            orders(&follows, count).into_iter().map(straight).enumerate().collect();
        let mut best: Option<Found> = None;
        for tests in 0..MOST_TESTS {
            if self.statements_cost() + tests as f64 * CHEAPEST_TEST >= bound {
                break;
            }
            let (mut scored, mut seen) = (Vec::new(), FxHashSet::default());
            for (order, parent) in &beam {
                let mut see = |mut skeleton: Vec<Statement>| {
                    budget.skeletons = budget.skeletons.saturating_sub(1);
                    let flow = Flow::of(&mut skeleton);
                    let missing = self.passages.iter().filter(|(passage, _)| !flow.allows(passage));
                    let missing = missing.fold(FxHashSet::default(), |mut pairs, (p, _)| {
                        pairs.insert((p.from, p.to));
                        pairs
                    });
                    scored.push(((missing.len(), flow.looseness(count), *order), skeleton));
                };
                if tests == 0 {
                    see(parent.clone())
                } else {
                    grow(parent, false, &mut see)
                }
                if budget.skeletons == 0 {
                    break;
                }
            }
            scored.sort_by_key(|(score, _)| *score);
            let (mut complete, mut taken) = (Vec::new(), BTreeMap::new());
            beam.clear();
            for ((missing, _, order), skeleton) in &scored {
                let has_room = beam.len() < BEAM && taken.get(order).is_none_or(|&n| n < BEAM_FOR_ORDER);
                let may_complete = *missing == 0 && complete.len() < MOST_COMPLETED;
                if !(has_room || may_complete) || !seen.insert(skeleton) {
                    continue;
                }
                if *missing == 0 {
                    let Some(outcomes) = self.outcomes(skeleton) else { continue };
                    complete.push((skeleton.clone(), outcomes));
                }
                if has_room {
                    *taken.entry(*order).or_insert(0) += 1;
                    beam.push((*order, skeleton.clone()));
                }
            }
            let had_one = best.is_some();
            if let Some(found) = self.cheapest(complete, bound, budget) {
                bound = found.cost;
                best = Some(found);
            }
            if had_one || budget.skeletons == 0 || best.as_ref().is_some_and(Found::is_plain) {
                break;
            }
        }
        best
    }

    /// For each test, how it must come out in each kind of passage. `None` if a test is never needed both ways.
    fn outcomes(&self, skeleton: &[Statement]) -> Option<Vec<Demands>> {
        let flow = Flow::of(&mut skeleton.to_vec());
        let forced: Vec<_> =
            self.passages.iter().map(|(passage, _)| flow.forced(passage)).collect::<Option<_>>()?;
        let of_test = |test: usize| {
            let outcomes: Vec<_> = forced
                .iter()
                .map(|[yes, no]| ((yes | no) >> test & 1 == 1).then_some(yes >> test & 1 == 1))
                .collect();
            (outcomes.contains(&Some(true)) && outcomes.contains(&Some(false))).then_some(outcomes)
        };
        (0..flow.tests.len()).map(of_test).collect()
    }

    /// Fills in the conditions, trying simple ones everywhere before compound ones anywhere.
    fn cheapest(
        &mut self,
        skeletons: Vec<(Vec<Statement>, Vec<Demands>)>,
        mut bound: f64,
        budget: &mut Budget,
    ) -> Option<Found> {
        let mut drafts: Vec<_> = skeletons
            .into_iter()
            .map(|(body, outcomes)| (self.draft(body, &outcomes, None), outcomes))
            .collect();
        drafts.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        let mut best = None;
        for (draft, outcomes) in drafts {
            if draft.cost >= bound {
                break;
            }
            let mut found = self.draft(draft.program.body, &outcomes, Some(budget));
            let is_valid = found.cost < bound && self.settle(&mut found);
            if is_valid {
                found.cost += self.miscount(&found.program);
            }
            if is_valid && found.cost < bound {
                bound = found.cost;
                best = Some(found);
            }
        }
        best
    }

    fn miscount(&self, program: &Program) -> f64 {
        let traces = self.learner.traces;
        let shows_tests = traces.moves().any(|at| traces.changed(at) == 0);
        if shows_tests && program.replay(traces) != Ok(traces.moves().count()) { MISCOUNT } else { 0.0 }
    }

    /// With no budget, a test that has no simple condition is costed as if it had a good compound one.
    fn draft(
        &mut self,
        body: Vec<Statement>,
        outcomes: &[Demands],
        mut budget: Option<&mut Budget>,
    ) -> Found {
        let mut program = Program { body, ..self.blank.clone() };
        let mut cost = self.statements_cost();
        walk(&program.body, &mut |statement| {
            cost += match statement {
                Statement::If(..) | Statement::Break => 3.0,
                Statement::While(Some(_), _) => 3.25,
                Statement::While(None, _) => 2.0,
                _ => 0.0,
            }
        });
        for (outcomes, context) in outcomes.iter().zip(contexts(&program, outcomes.len())) {
            let mut choices = self.conditions(outcomes, &context, Depth::Flat);
            let is_poor = choices.first().is_none_or(|(_, cost)| *cost > PLAIN_CONDITION);
            if let Some(budget) = budget.as_deref_mut().filter(|_| is_poor && cost.is_finite()) {
                let is_known = self.learned.contains_key(&(outcomes.clone(), context.clone(), Depth::Nested));
                if is_known || budget.nested_searches > 0 {
                    budget.nested_searches -= usize::from(!is_known);
                    choices = self.conditions(outcomes, &context, Depth::Nested);
                }
            }
            cost += match (choices.first(), budget.is_some()) {
                (Some((_, cost)), true) => *cost,
                (None, true) => f64::INFINITY,
                (best, false) => best.map_or(PLAIN_CONDITION + 1.0, |(_, cost)| cost.min(PLAIN_CONDITION)),
            };
            let states = self.passages.iter().zip(outcomes).filter(|(_, holds)| holds.is_some());
            let first = states.map(|((_, states), _)| states[0]).min().unwrap_or(0);
            program.conditions.push(Site { step: None, row: self.learner.traces.rows[first], choices });
        }
        Found { program, cost }
    }

    fn conditions(
        &mut self,
        outcomes: &[Option<bool>],
        context: &Context,
        depth: Depth,
    ) -> Ranked<Condition> {
        let learn = || {
            let decided = self
                .passages
                .iter()
                .zip(outcomes)
                .filter_map(|((_, states), holds)| Some((states, (*holds)?)));
            let mut examples: Vec<Outcome> =
                decided.flat_map(|(states, holds)| states.iter().map(move |&at| (at, holds))).collect();
            examples.sort_unstable();
            // Most tests fail on a few examples already, which spares a pass over a long trace.
            if examples.len() > 5000
                && self.learner.conditions(&spread(&examples, 500), context, depth).is_empty()
            {
                return Vec::new();
            }
            self.learner.conditions(&examples, context, depth)
        };
        self.learned.entry((outcomes.to_vec(), context.clone(), depth)).or_insert_with(learn).clone()
    }

    /// Where a passage has several paths, conditions learned apart may not agree on one. Swaps in
    /// rivals until the program replays the traces, and says whether it does.
    fn settle(&self, found: &mut Found) -> bool {
        let traces = self.learner.traces;
        let progress = |program: &Program| program.replay(traces).err().unwrap_or(usize::MAX);
        let mut reached = progress(&found.program);
        for _ in 0..4 {
            for site in 0..found.program.conditions.len() {
                for rival in 1..found.program.conditions[site].choices.len() {
                    if reached == usize::MAX {
                        return true;
                    }
                    found.program.conditions[site].choices.swap(0, rival);
                    let (now, choices) =
                        (progress(&found.program), &mut found.program.conditions[site].choices);
                    if now > reached {
                        reached = now;
                        found.cost += choices[0].1 - choices[rival].1;
                    } else {
                        choices.swap(0, rival);
                    }
                }
            }
        }
        reached == usize::MAX
    }
}
