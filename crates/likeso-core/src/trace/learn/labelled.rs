//! Learning with step labels (section 4 of the paper): each step has its own version space.

use rustc_hash::FxHashMap;

use super::condition::Outcome;
use super::context::contexts;
use super::structure::{Kind, Node, structure};
use super::{Depth, Learner};
use crate::trace::language::{Assignment, Condition, Expr, Program, Ranked, Site, Statement, walk};
use crate::{Error, Result};

const MOST_STEPS: usize = 500;

/// A step that may be a test. One that also assigns, like the head of C's `for`, tests the state after it.
struct Test {
    step: usize,
    after: usize,
}

impl Learner<'_> {
    /// `None` if the labels do not form a structured program, as when one label covers several statements.
    pub fn with_labels(&self) -> Result<Option<Program>> {
        let traces = self.traces;
        if traces.labels.len() > MOST_STEPS {
            return Err(Error::Limit(format!(
                "The table has {} step labels; the limit is {MOST_STEPS}. A label names a statement: if the \
                 column counts rows, leave it out.",
                traces.labels.len()
            )));
        }
        let mut moves = vec![Vec::new(); traces.labels.len()];
        traces.moves().for_each(|at| moves[traces.steps[at] as usize].push(at));
        self.check_ends(&moves)?;
        let mut program = Program::default();
        let (mut nodes, mut tests) =
            (vec![Node { kind: Kind::End, next: Vec::new() }; moves.len()], Vec::new());
        for (step, moves) in moves.iter().enumerate().filter(|(_, moves)| !moves.is_empty()) {
            let mut next = Vec::new();
            for after in moves.iter().map(|at| traces.steps[at + 1] as usize) {
                if !next.contains(&after) {
                    next.push(after);
                }
            }
            if next.len() > 2 {
                return Ok(None);
            }
            let sites = match self.learn_step(step, moves, &mut program) {
                // The head of a `for` loop sets its counter, steps it and tests it, all under one label.
                Err(_) if next.len() == 2 && self.mostly_changes(moves) => return Ok(None),
                sites => sites?,
            };
            let test = Node { kind: Kind::Test(tests.len()), next: next.clone() };
            if sites.is_empty() {
                tests.push(Test { step, after: 0 });
                nodes[step] = test;
            } else if next.len() == 1 {
                nodes[step] = Node { kind: Kind::Assign(sites), next };
            } else {
                tests.push(Test { step, after: 1 });
                nodes[step] = Node { kind: Kind::Assign(sites), next: vec![nodes.len()] };
                nodes.push(test);
            }
        }
        let Some((body, when_true)) = structure(&nodes, traces.steps[0] as usize, tests.len()) else {
            return Ok(None);
        };
        program.body = body;
        self.learn_tests(&mut program, &tests, &moves, &when_true)?;
        Ok(Some(program))
    }

    fn mostly_changes(&self, moves: &[usize]) -> bool {
        2 * moves.iter().filter(|&&at| self.traces.changed(at) != 0).count() > moves.len()
    }

    /// Every run must start at one step, and stop at a label that no statement has.
    fn check_ends(&self, moves: &[Vec<usize>]) -> Result<()> {
        let traces = self.traces;
        let unlabelled = traces.labels.iter().position(String::is_empty).and_then(|step| moves[step].first());
        if let Some(&at) = unlabelled {
            return Err(Error::Invalid(format!(
                "Row {}: step is empty. Label every row, or none.",
                traces.rows[at]
            )));
        }
        for run in traces.runs() {
            let (at, problem) = if traces.steps[run.start] != traces.steps[0] {
                (run.start, format!("starts a run, but the first run starts at step {}", traces.labels[0]))
            } else if !moves[traces.steps[run.end - 1] as usize].is_empty() {
                (run.end - 1, "ends a run, but is a statement elsewhere. Give each run's last state a label of its own, and number the runs in a column named trace".into())
            } else {
                continue;
            };
            let label = &traces.labels[traces.steps[at] as usize];
            return Err(Error::Invalid(format!("Row {}: step {label} {problem}.", traces.rows[at])));
        }
        Ok(())
    }

    fn site<T>(&self, step: usize, at: usize, choices: Ranked<T>) -> Site<T> {
        Site { step: Some(self.traces.labels[step].clone()), row: self.traces.rows[at], choices }
    }

    /// Adds the step's assignments to `program`, and gives their numbers.
    fn learn_step(&self, step: usize, moves: &[usize], program: &mut Program) -> Result<Vec<usize>> {
        let traces = self.traces;
        let assigned = moves.iter().fold(0, |bits, &at| bits | traces.changed(at) | traces.flagged[at]);
        let first = program.assignments.len();
        for variable in (0..traces.names.len()).filter(|variable| assigned >> variable & 1 == 1) {
            if let Some(swap) = self.swap(variable, moves) {
                program.assignments.extend(swap.map(|half| self.site(step, moves[0], vec![(half, 0.0)])));
                continue;
            }
            let mut choices = self.assignments(variable, moves);
            // The flag says that the step assigns, which `x = x` does not explain.
            if choices.len() > 1 {
                choices.retain(|(choice, _)| choice.value != choice.target());
            }
            if choices.is_empty() && moves.iter().all(|&at| traces.changed(at) >> variable & 1 == 0) {
                continue;
            }
            if choices.is_empty() {
                let what = format!("assignment to {}", traces.names[variable]);
                let fit = |count: usize| {
                    let silent = moves[..count].iter().all(|&at| traces.changed(at) >> variable & 1 == 0);
                    silent || !self.assignments(variable, &moves[..count]).is_empty()
                };
                return Err(self.conflict(step, &what, moves, fit));
            }
            program.assignments.push(self.site(step, moves[0], choices));
        }
        Ok((first..program.assignments.len()).collect())
    }

    /// The two halves of `A[i], A[j] = A[j], A[i]`, if that is what the moves do.
    fn swap(&self, variable: usize, moves: &[usize]) -> Option<[Assignment; 2]> {
        let traces = self.traces;
        moves.iter().find(|&&at| traces.changed_items(at, variable).count() == 2)?;
        let items = self.operands.iter().filter_map(|operand| match operand {
            Expr::Item(array, index) if *array == variable => Some((operand, index)),
            _ => None,
        });
        let half = |index: &Expr, value: &Expr| Assignment {
            variable,
            index: Some(index.clone()),
            value: value.clone(),
        };
        let mut swaps =
            items.clone().flat_map(|(a, i)| items.clone().map(move |(b, j)| [half(i, b), half(j, a)]));
        swaps.find(|halves| {
            moves.iter().all(|&at| {
                let [Some(a), Some(b)] = halves.each_ref().map(|half| half.effect(traces.state(at))) else {
                    return false;
                };
                let after = traces.state(at + 1)[variable].items();
                [&a, &b].iter().all(|(item, value)| after.get(*item) == Some(value))
                    && traces.changed_items(at, variable).all(|item| item == a.0 || item == b.0)
            })
        })
    }

    fn learn_tests(
        &self,
        program: &mut Program,
        tests: &[Test],
        moves: &[Vec<usize>],
        when_true: &[Option<usize>],
    ) -> Result<()> {
        let contexts = contexts(program, tests.len());
        let mut two_armed = Vec::new();
        walk(&program.body, &mut |statement| match statement {
            Statement::If(site, _, rest) if !matches!(rest[..], [] | [Statement::If(..)]) => {
                two_armed.push(*site)
            }
            _ => {}
        });
        let (mut flipped, mut dropped) = (Vec::new(), Vec::new());
        for (site, test) in tests.iter().enumerate() {
            let moves = &moves[test.step];
            let holds = |at: usize| when_true[site] == Some(self.traces.steps[at + 1] as usize);
            let outcomes: Vec<Outcome> = moves.iter().map(|&at| (at + test.after, holds(at))).collect();
            let depth = if when_true[site].is_some() { Depth::Nested } else { Depth::Flat };
            let mut choices = self.conditions(&outcomes, &contexts[site], depth);
            if two_armed.contains(&site) {
                let opposite: Vec<Outcome> = outcomes.iter().map(|&(at, holds)| (at, !holds)).collect();
                let others = self.conditions(&opposite, &contexts[site], depth);
                if others.first().is_some_and(|other| choices.first().is_none_or(|best| other.1 < best.1)) {
                    choices = others;
                    flipped.push(site);
                }
            }
            if choices.is_empty() && when_true[site].is_some() {
                let fit =
                    |count: usize| !self.conditions(&outcomes[..count], &contexts[site], depth).is_empty();
                return Err(self.conflict(test.step, "condition", moves, fit));
            }
            if choices.is_empty() {
                // No test could always go this one way, so the step is a `pass` or a jump.
                dropped.push(site);
            }
            program.conditions.push(self.site::<Condition>(test.step, moves[0], choices));
        }
        rewrite(&mut program.body, &flipped, &dropped);
        Ok(())
    }

    /// Names two states that no `what` explains together. `fit` says whether the first so many moves have one.
    fn conflict(&self, step: usize, what: &str, moves: &[usize], fit: impl Fn(usize) -> bool) -> Error {
        let traces = self.traces;
        let outcome = |at: usize| (traces.state(at + 1), traces.steps[at + 1]);
        let mut seen = FxHashMap::default();
        let mut twins = moves.iter().map(|&at| (*seen.entry(traces.state(at)).or_insert(at), at));
        let (earlier, later) = twins.find(|&(a, b)| outcome(a) != outcome(b)).unwrap_or_else(|| {
            let counts: Vec<usize> = (1..moves.len()).collect();
            let fitting = counts.partition_point(|&count| fit(count));
            (moves[fitting.saturating_sub(1)], moves[fitting])
        });
        let other =
            if earlier == later { String::new() } else { format!("{}, but ", traces.describe_move(earlier)) };
        Error::NothingFits(format!(
            "No {what} fits step {}: {other}{}. A variable may be missing from the table, or a row may be wrong.",
            traces.labels[step],
            traces.describe_move(later)
        ))
    }
}

/// Swaps the arms of the `flipped` branches, and removes the `dropped` ones.
fn rewrite(block: &mut Vec<Statement>, flipped: &[usize], dropped: &[usize]) {
    block.retain(|statement| !matches!(statement, Statement::If(site, ..) if dropped.contains(site)));
    for statement in block {
        match statement {
            Statement::If(site, then, otherwise) => {
                if flipped.contains(site) {
                    std::mem::swap(then, otherwise);
                }
                rewrite(then, flipped, dropped);
                rewrite(otherwise, flipped, dropped);
            }
            Statement::While(_, body) => rewrite(body, flipped, dropped),
            _ => {}
        }
    }
}
