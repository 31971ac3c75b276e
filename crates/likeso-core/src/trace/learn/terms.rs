//! The expressions from which statements and conditions are built.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::trace::language::{Expr, Int, Op, State};
use crate::trace::table::Traces;

pub const OPS: [Op; 7] = [Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod, Op::Min, Op::Max];

/// Items with a fixed index are tried up to this index.
const FIXED_ITEMS: usize = 10;
/// Only this many of the cheapest operands are combined with each other.
const MOST_COMBINED: usize = 72;

/// An expression with its cost and its value in each of some states.
#[derive(Debug, Clone)]
pub struct Term {
    pub expr: Arc<Expr>,
    pub cost: f64,
    pub values: Vec<Option<Int>>,
}

impl Term {
    pub fn new(expr: Expr, states: &[&State]) -> Term {
        let values = states.iter().map(|state| expr.eval(state)).collect();
        Term { cost: expr.cost(), expr: Arc::new(expr), values }
    }

    pub fn is_total(&self) -> bool {
        self.values.iter().all(Option::is_some)
    }

    pub fn is_constant(&self) -> bool {
        matches!(*self.expr, Expr::Const(_))
    }

    pub fn owned(&self) -> Expr {
        (*self.expr).clone()
    }

    /// The value in one state, where the term is total.
    pub fn at(&self, state: usize) -> &Int {
        self.values[state].as_ref().unwrap_or(&Int::ZERO)
    }
}

/// The operands of the traces' language: variables, lengths, items and common constants, cheapest first.
pub fn operands(traces: &Traces) -> Vec<Expr> {
    let (arrays, integers): (Vec<usize>, Vec<usize>) =
        (0..traces.names.len()).partition(|&v| traces.is_array(v));
    let variables: Vec<Expr> = integers.into_iter().map(Expr::Var).collect();
    let mut all = variables.clone();
    for array in arrays {
        let length = traces.runs().iter().map(|run| traces.state(run.start)[array].items().len()).max();
        let mut indices: Vec<Expr> =
            (0..length.unwrap_or(0).min(FIXED_ITEMS) as i64).map(Expr::small).collect();
        indices.push(Expr::small(-1));
        for variable in &variables {
            indices.extend([0, 1, -1].map(|offset| variable.plus(Int::Small(offset))));
            indices.push(Expr::binary(Op::Sub, Expr::Len(array).plus(Int::Small(-1)), variable.clone()));
        }
        all.push(Expr::Len(array));
        all.extend(indices.into_iter().map(|index| Expr::Item(array, Arc::new(index))));
    }
    all.extend([0, 1, 2, 3, 10].map(Expr::small));
    all.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
    all
}

/// The terms of at most one operator, and distances such as `abs(a - b)`, that are defined in every state.
pub struct Terms {
    /// Operands first, then the rest.
    pub all: Vec<Term>,
    pub operands: usize,
}

impl Terms {
    pub fn new(operands: &[Expr], states: &[&State]) -> Terms {
        let simple: Vec<Term> =
            operands.iter().map(|expr| Term::new(expr.clone(), states)).filter(Term::is_total).collect();
        let mut all = simple.clone();
        let combined = &simple[..simple.len().min(MOST_COMBINED)];
        for (a, left) in combined.iter().enumerate() {
            if !left.is_constant() {
                all.push(Term::new(Expr::Abs(left.expr.clone()), states));
                all.push(Term::new(Expr::Neg(left.expr.clone()), states));
            }
            for (b, right) in combined.iter().enumerate() {
                for op in OPS.into_iter().filter(|&op| is_worth_writing(op, left, right, a.cmp(&b))) {
                    let values: Vec<_> =
                        (0..states.len()).map(|n| op.apply(left.at(n), right.at(n))).collect();
                    if values.iter().all(Option::is_some) {
                        let expr = Arc::new(Expr::Binary(op, left.expr.clone(), right.expr.clone()));
                        if op == Op::Sub && a < b && !left.is_constant() {
                            all.push(Term::new(Expr::Abs(expr.clone()), states));
                        }
                        all.push(Term { expr, cost: op.cost() + left.cost + right.cost, values });
                    }
                }
            }
        }
        all[simple.len()..].sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Terms { all, operands: simple.len() }
    }

    /// The cheapest term for each distinct behaviour.
    pub fn distinct(&self) -> Vec<&Term> {
        let mut seen = FxHashSet::default();
        self.all.iter().filter(|term| seen.insert(&term.values)).collect()
    }
}

/// Leaves out identities, and one of the two orders where order does not matter.
fn is_worth_writing(op: Op, left: &Term, right: &Term, order: std::cmp::Ordering) -> bool {
    let is = |term: &Term, value: i64| matches!(*term.expr, Expr::Const(Int::Small(c)) if c == value);
    match (op, left.is_constant(), right.is_constant()) {
        (_, true, true) => false,
        (Op::Add | Op::Sub, false, true) => !is(right, 0),
        (Op::Div | Op::Mod, false, true) => !is(right, 0) && !is(right, 1),
        (Op::Min | Op::Max, false, true) => true,
        (Op::Sub, true, false) => !is(left, 0),
        (Op::Mul, true, false) => !is(left, 0) && !is(left, 1),
        (_, true, _) | (_, _, true) => false,
        (Op::Mul, ..) => order.is_le(),
        (Op::Add | Op::Min | Op::Max, ..) => order.is_lt(),
        (Op::Sub | Op::Div | Op::Mod, ..) => order.is_ne(),
    }
}
