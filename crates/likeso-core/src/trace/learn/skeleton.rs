//! Programs whose conditions are still blank: how they grow, and which paths they allow.

use super::labelling::EDGE;
use crate::trace::language::Statement;

/// Tests are numbered from here, after the statements and [`EDGE`].
const FIRST_TEST: usize = 32;
pub const MOST_TESTS: usize = 10;

/// Passages from one change to the next that look alike to a skeleton.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Passage {
    pub from: usize,
    pub to: usize,
    /// The statements that would change nothing in this state, and so may have run unseen.
    pub silent: u32,
}

/// The tests that came out true, and those that came out false, as bits.
pub type Decisions = [u32; 2];

/// A skeleton's control flow.
pub struct Flow {
    /// What follows each statement. At [`EDGE`], the program's start.
    next: [usize; 32],
    /// Where each test leads when true, and when false.
    pub tests: Vec<[usize; 2]>,
}

impl Flow {
    /// Also numbers the skeleton's conditions.
    pub fn of(skeleton: &mut [Statement]) -> Flow {
        let mut flow = Flow { next: [EDGE; 32], tests: Vec::new() };
        flow.next[EDGE] = flow.link(skeleton, EDGE, EDGE);
        flow
    }

    /// Links a block that goes on to `after`, and gives its first node.
    fn link(&mut self, block: &mut [Statement], after: usize, on_break: usize) -> usize {
        block.iter_mut().rev().fold(after, |after, statement| match statement {
            Statement::Assign(sites) => {
                self.next[sites[0]] = after;
                sites[0]
            }
            Statement::If(site, then, otherwise) => {
                let arms = [self.link(then, after, on_break), self.link(otherwise, after, on_break)];
                *site = self.tests.len();
                self.tests.push(arms);
                FIRST_TEST + *site
            }
            Statement::While(Some(site), body) => {
                *site = self.tests.len();
                self.tests.push([after; 2]);
                self.tests[*site][0] = self.link(body, FIRST_TEST + *site, after);
                FIRST_TEST + *site
            }
            Statement::While(None, body) => {
                // Its end leads to its own first node, which a trial linking finds.
                let tests = self.tests.len();
                let first = self.link(body, after, after);
                self.tests.truncate(tests);
                self.link(body, first, after)
            }
            _ => on_break,
        })
    }

    /// The nodes that can be reached from a statement with no change on the way.
    fn reach(&self, from: usize, silent: u32) -> u64 {
        let (mut seen, mut pending) = (0u64, 1u64 << self.next[from]);
        while pending != 0 {
            let node = pending.trailing_zeros() as usize;
            seen |= 1 << node;
            match node.checked_sub(FIRST_TEST) {
                Some(test) => pending |= 1 << self.tests[test][0] | 1 << self.tests[test][1],
                None if silent >> node & 1 == 1 => pending |= 1 << self.next[node],
                None => {}
            }
            pending &= !seen;
        }
        seen
    }

    pub fn allows(&self, passage: &Passage) -> bool {
        self.reach(passage.from, passage.silent) >> passage.to & 1 == 1
    }

    /// How many successions of two statements it allows. Fewer make a tighter fit.
    pub fn looseness(&self, statements: usize) -> u32 {
        (0..statements).chain([EDGE]).map(|from| (self.reach(from, 0) as u32).count_ones()).sum()
    }

    /// The decisions that every path of this passage makes.
    pub fn forced(&self, passage: &Passage) -> Option<Decisions> {
        self.forced_from(self.next[passage.from], passage, 0)
    }

    /// The state does not change along a path, so a path that met a node twice would never end.
    fn forced_from(&self, node: usize, passage: &Passage, seen: u64) -> Option<Decisions> {
        if node == passage.to || seen >> node & 1 == 1 {
            return (node == passage.to).then_some([0, 0]);
        }
        let seen = seen | 1 << node;
        let Some(test) = node.checked_sub(FIRST_TEST) else {
            return (passage.silent >> node & 1 == 1)
                .then(|| self.forced_from(self.next[node], passage, seen))?;
        };
        let arms = (0..2).filter_map(|arm| {
            let mut decisions = self.forced_from(self.tests[test][arm], passage, seen)?;
            decisions[arm] |= 1 << test;
            Some(decisions)
        });
        arms.reduce(|a, b| [a[0] & b[0], a[1] & b[1]])
    }
}

/// Calls `see` on every skeleton that has one more loop, branch or `break` than `block`.
pub fn grow(block: &[Statement], in_loop: bool, see: &mut dyn FnMut(Vec<Statement>)) {
    let end = block.len() - usize::from(block.last() == Some(&Statement::Break));
    let leave = |before: &[Statement]| Statement::If(0, [before, &[Statement::Break]].concat(), Vec::new());
    for from in 0..=end {
        let mut replace = |to: usize, new: Statement| see([&block[..from], &[new], &block[to..]].concat());
        if in_loop && from > 0 {
            replace(from, leave(&[]));
        }
        for to in from + 1..=end {
            let range = &block[from..to];
            replace(to, Statement::If(0, range.to_vec(), Vec::new()));
            replace(to, Statement::While(Some(0), range.to_vec()));
            if in_loop {
                replace(to, leave(range));
            }
            for (first, second) in (1..range.len()).map(|middle| range.split_at(middle)) {
                replace(to, Statement::If(0, first.to_vec(), second.to_vec()));
                if first.len() <= 2 || second.len() == 1 {
                    replace(to, Statement::While(None, [first, &[leave(&[])], second].concat()));
                }
            }
        }
        match block.get(from) {
            Some(Statement::If(_, then, otherwise)) => {
                grow(then, in_loop, &mut |then| replace(from + 1, Statement::If(0, then, otherwise.clone())));
                grow(otherwise, in_loop, &mut |otherwise| {
                    replace(from + 1, Statement::If(0, then.clone(), otherwise))
                });
                for to in from + 2..=end {
                    // What follows an `if` may be its `elif`.
                    let elif = Statement::If(0, block[from + 1..to].to_vec(), Vec::new());
                    if otherwise.is_empty() {
                        replace(to, Statement::If(0, then.clone(), vec![elif]));
                    }
                }
            }
            Some(Statement::While(site, body)) => grow(body, true, &mut |body| {
                replace(from + 1, Statement::While(*site, body));
            }),
            _ => {}
        }
    }
}
