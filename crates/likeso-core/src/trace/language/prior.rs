//! The preference among hypotheses, as a cost in bits: short code, with 0, 1 and lengths for constants.

use super::{Assignment, Comparison, Condition, Expr, Int, Op};

/// What is saved when code uses an operand that the code around it uses too.
const FAMILIAR: f64 = 1.4;

/// What it costs to read a scratch variable before it is set, and to compare a counter with an item.
const UNSET: f64 = 7.0;
const MISMATCH: f64 = 4.0;
/// What it costs to test the length of an array that no assignment touches.
const IDLE_LENGTH: f64 = 2.0;

/// What the rest of a program says about one of its tests.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Context {
    /// The operands of the statements that the test governs, which it tends to look at.
    pub nearby: Vec<Expr>,
    /// The variables that hold nothing meaningful yet.
    pub unset: Vec<usize>,
    pub counters: Vec<Expr>,
    /// The variables that may stand for a constant, having been set to one.
    pub fixed: Vec<usize>,
    /// The arrays that some assignment reads or writes.
    pub arrays: Vec<usize>,
}

/// The prior weight of a hypothesis of this cost.
pub fn weight(cost: f64) -> f64 {
    libm::exp2(-cost.min(900.0))
}

pub fn constant_cost(constant: &Int) -> f64 {
    match constant.clamped() {
        0 => 1.5,
        1 => 1.75,
        2 => 3.0,
        -1 | 10 => 3.5,
        value => {
            let round = if value % 10 == 0 { 2.5 } else { 0.0 };
            2.0 + 1.5 * constant.bits() as f64 + f64::from(value < 0) - round
        }
    }
}

impl Op {
    pub fn cost(self) -> f64 {
        match self {
            Op::Add => 2.0,
            Op::Sub => 2.1,
            Op::Mul => 2.5,
            Op::Div | Op::Mod => 3.0,
            Op::Min | Op::Max => 4.5,
        }
    }
}

impl Expr {
    pub fn cost(&self) -> f64 {
        match self {
            Expr::Const(constant) => constant_cost(constant),
            Expr::Var(_) => 2.0,
            Expr::Len(_) => 2.25,
            Expr::Item(_, index) => match **index {
                Expr::Const(Int::Small(0)) => 4.0,
                Expr::Const(_) => 6.0,
                _ => 1.0 + index.cost(),
            },
            Expr::Neg(inner) | Expr::Abs(inner) => 3.0 + inner.cost(),
            Expr::Binary(Op::Sub, length, one)
                if matches!(**length, Expr::Len(_)) && **one == Expr::small(1) =>
            {
                4.5
            }
            Expr::Binary(op, left, right) => {
                // Nobody writes `a + b + a` for `2 * a + b`.
                let has = |sum: &Expr, term: &Expr| matches!(sum, Expr::Binary(Op::Add, a, b) if **a == *term || **b == *term);
                let repeats = *op == Op::Add && (has(left, right) || has(right, left));
                op.cost() + left.cost() + right.cost() + if repeats { 3.0 } else { 0.0 }
            }
        }
    }
}

impl Assignment {
    /// An update, such as `total = total + k`, is likelier than an unrelated value.
    pub fn cost(&self) -> f64 {
        let (target, mut updates) = (self.target(), false);
        self.value.operands(&mut |operand| updates |= *operand == target);
        target.cost() + self.value.cost() - if updates { 0.75 } else { 0.0 }
    }
}

impl Condition {
    fn plain_cost(&self, context: &Context) -> f64 {
        match self {
            Condition::Compare(comparison, left, right) => {
                let own = match comparison {
                    // Remainders are tested for equality.
                    Comparison::Equal if matches!(left, Expr::Binary(Op::Mod, ..)) => 0.0,
                    Comparison::Unequal if matches!(left, Expr::Binary(Op::Mod, ..)) => 0.5,
                    Comparison::Less | Comparison::Greater => 1.0,
                    Comparison::Equal => 1.75,
                    Comparison::AtMost | Comparison::AtLeast => 2.0,
                    Comparison::Unequal => 2.25,
                };
                let mixes = |a: &Expr, b: &Expr| matches!(a, Expr::Item(..)) && context.counters.contains(b);
                let mismatch = if mixes(left, right) || mixes(right, left) { MISMATCH } else { 0.0 };
                own + mismatch + left.cost() + right.cost()
            }
            Condition::And(left, right) => 2.5 + left.plain_cost(context) + right.plain_cost(context),
            Condition::Or(left, right) => 3.0 + left.plain_cost(context) + right.plain_cost(context),
        }
    }

    pub fn cost(&self, context: &Context) -> f64 {
        let mut cost = self.plain_cost(context);
        self.operands(&mut |operand| {
            if context.unset.iter().any(|&variable| operand.reads(variable)) {
                cost += UNSET;
            } else if matches!(operand, Expr::Var(variable) if context.fixed.contains(variable)) {
                cost += 0.5;
            } else if matches!(operand, Expr::Len(array) if !context.arrays.contains(array)) {
                cost += IDLE_LENGTH;
            } else if context.nearby.contains(operand) {
                cost -= match operand {
                    Expr::Const(_) => (operand.cost() - 3.0).max(0.0),
                    _ => FAMILIAR + (operand.cost() - 2.0) * 0.75,
                };
            }
        });
        cost
    }
}
