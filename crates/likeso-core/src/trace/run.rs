//! Runs expressions, statements and programs with Python's meaning.

use std::sync::Arc;

use super::language::{Assignment, Comparison, Condition, Expr, Int, Program, State, Statement, Value};
use super::table::Traces;

/// The place that Python reads for `index`, which counts from the end if negative.
fn position(index: &Int, length: usize) -> Option<usize> {
    let index = index.clamped();
    let position = if index < 0 { index.checked_add(length as i64)? } else { index };
    usize::try_from(position).ok().filter(|&position| position < length)
}

impl Value {
    /// An array's items. An integer is its own one item.
    pub fn items(&self) -> &[Int] {
        match self {
            Value::Int(int) => std::slice::from_ref(int),
            Value::Array(items) => items,
        }
    }
}

impl Expr {
    /// `None` where Python would raise.
    pub fn eval(&self, state: &State) -> Option<Int> {
        match self {
            Expr::Const(constant) => Some(constant.clone()),
            Expr::Var(variable) => state[*variable].items().first().cloned(),
            Expr::Item(array, index) => {
                let items = state[*array].items();
                Some(items[position(&index.eval(state)?, items.len())?].clone())
            }
            Expr::Len(array) => Some(Int::Small(state[*array].items().len() as i64)),
            Expr::Neg(inner) => Some(inner.eval(state)?.negated()),
            Expr::Abs(inner) => Some(inner.eval(state)?.abs()),
            Expr::Binary(op, left, right) => op.apply(&left.eval(state)?, &right.eval(state)?),
        }
    }
}

impl Comparison {
    #[inline]
    pub fn holds(self, left: &Int, right: &Int) -> bool {
        match self {
            Comparison::Less => left < right,
            Comparison::Greater => left > right,
            Comparison::AtMost => left <= right,
            Comparison::AtLeast => left >= right,
            Comparison::Equal => left == right,
            Comparison::Unequal => left != right,
        }
    }
}

impl Condition {
    pub fn eval(&self, state: &State) -> Option<bool> {
        Some(match self {
            Condition::Compare(comparison, left, right) => {
                comparison.holds(&left.eval(state)?, &right.eval(state)?)
            }
            Condition::And(left, right) => left.eval(state)? && right.eval(state)?,
            Condition::Or(left, right) => left.eval(state)? || right.eval(state)?,
        })
    }
}

impl Assignment {
    /// The item that is written, which is 0 for an integer variable, and its new value.
    pub fn effect(&self, state: &State) -> Option<(usize, Int)> {
        let item = match &self.index {
            Some(index) => position(&index.eval(state)?, state[self.variable].items().len())?,
            None => 0,
        };
        Some((item, self.value.eval(state)?))
    }

    /// Whether it runs and changes nothing.
    pub fn is_silent(&self, state: &State) -> bool {
        self.effect(state).is_some_and(|(item, value)| state[self.variable].items()[item] == value)
    }
}

/// What a running program tells its watcher.
pub enum Event<'a> {
    /// This condition is about to be tested.
    Test(usize),
    /// These assignments are about to be made.
    Assign(&'a [usize]),
    /// A statement has just changed the state.
    Changed,
}

/// How a block ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done,
    Break,
    Continue,
    Untaken,
    /// Python would raise, the watcher asked to stop, or the program loops without changing anything.
    Stopped,
}

struct Machine<'a, W> {
    program: &'a Program,
    state: Vec<Value>,
    watch: W,
    changes: u64,
}

impl<'a, W: FnMut(Event<'a>, &State) -> bool> Machine<'a, W> {
    fn tell(&mut self, event: Event<'a>) -> Result<(), Exit> {
        if (self.watch)(event, &self.state) { Ok(()) } else { Err(Exit::Stopped) }
    }

    fn test(&mut self, site: usize) -> Result<bool, Exit> {
        self.tell(Event::Test(site))?;
        self.program.conditions[site].best().eval(&self.state).ok_or(Exit::Stopped)
    }

    fn assign(&mut self, sites: &'a [usize]) -> Result<(), Exit> {
        self.tell(Event::Assign(sites))?;
        let mut writes = smallvec::SmallVec::<[_; 2]>::new();
        for &site in sites {
            let assignment = self.program.assignments[site].best();
            writes.push((assignment.variable, assignment.effect(&self.state).ok_or(Exit::Stopped)?));
        }
        let mut changed = false;
        for (variable, (item, value)) in writes {
            changed |= self.state[variable].items()[item] != value;
            match &mut self.state[variable] {
                Value::Int(old) => *old = value,
                Value::Array(items) => Arc::make_mut(items)[item] = value,
            }
        }
        self.changes += u64::from(changed);
        if changed { self.tell(Event::Changed) } else { Ok(()) }
    }

    fn repeat(&mut self, condition: Option<usize>, body: &'a [Statement]) -> Result<(), Exit> {
        while condition.map_or(Ok(true), |site| self.test(site))? {
            let before = self.changes;
            match self.block(body) {
                Err(Exit::Break) => break,
                Ok(()) | Err(Exit::Continue) if self.changes == before => return Err(Exit::Stopped),
                Ok(()) | Err(Exit::Continue) => {}
                Err(exit) => return Err(exit),
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &'a [Statement]) -> Result<(), Exit> {
        block.iter().try_for_each(|statement| match statement {
            Statement::Assign(sites) => self.assign(sites),
            Statement::If(site, then, otherwise) => {
                let taken = if self.test(*site)? { then } else { otherwise };
                self.block(taken)
            }
            Statement::While(condition, body) => self.repeat(*condition, body),
            Statement::Break => Err(Exit::Break),
            Statement::Continue => Err(Exit::Continue),
            Statement::Return => Err(Exit::Done),
            Statement::Untaken => Err(Exit::Untaken),
        })
    }
}

impl Program {
    /// Runs from `start` until the end, or until `watch` returns false.
    pub fn run<'a>(&'a self, start: &State, watch: impl FnMut(Event<'a>, &State) -> bool) -> Exit {
        let mut machine = Machine { program: self, state: start.to_vec(), watch, changes: 0 };
        machine.block(&self.body).err().unwrap_or(Exit::Done)
    }

    /// Checks that the program makes each trace's changes, in order. Gives the number of tests and
    /// assignments that it took, or the last row that was reached before going astray.
    pub fn replay(&self, traces: &Traces) -> Result<usize, usize> {
        let mut steps = 0;
        for run in traces.runs() {
            let mut at = run.start;
            let next_change =
                |at: usize| (at + 1..run.end).find(|&row| traces.state(row) != traces.state(at));
            let exit = self.run(traces.state(at), |event, state| {
                if !matches!(event, Event::Changed) {
                    steps += 1;
                    return true;
                }
                next_change(at).filter(|&row| traces.state(row) == state).map(|row| at = row).is_some()
            });
            if exit != Exit::Done || next_change(at).is_some() {
                return Err(at);
            }
        }
        Ok(steps)
    }
}
