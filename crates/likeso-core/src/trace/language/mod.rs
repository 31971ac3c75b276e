//! The subset of Python that is learned: Tables 1 and 2 of the paper, and more.

mod int;
mod prior;

use std::sync::Arc;

pub use int::{Int, Op};
pub use prior::{Context, constant_cost, weight};

/// What a variable holds. States that follow each other share an unchanged array.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Int(Int),
    Array(Arc<Vec<Int>>),
}

/// Every variable's value, in the order of the table's columns.
pub type State = [Value];

/// An integer expression. Variables are numbered as in a [`State`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Expr {
    Const(Int),
    Var(usize),
    Item(usize, Arc<Expr>),
    Len(usize),
    Neg(Arc<Expr>),
    Abs(Arc<Expr>),
    Binary(Op, Arc<Expr>, Arc<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    Greater,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Condition {
    Compare(Comparison, Expr, Expr),
    And(Box<Condition>, Box<Condition>),
    Or(Box<Condition>, Box<Condition>),
}

/// `variable = value`, or `variable[index] = value`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Assignment {
    pub variable: usize,
    pub index: Option<Expr>,
    pub value: Expr,
}

/// The shape of a program. Numbers refer to a [`Program`]'s assignments and conditions.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Statement {
    /// Assignments made at once, as in `a, b = b, a`.
    Assign(Vec<usize>),
    If(usize, Vec<Statement>, Vec<Statement>),
    /// With no condition, `while True`.
    While(Option<usize>, Vec<Statement>),
    Break,
    Continue,
    Return,
    /// A branch that no trace took.
    Untaken,
}

/// Hypotheses with their costs in bits, cheapest first.
pub type Ranked<T> = Vec<(T, f64)>;

/// One place in a program, and what may stand there. The first choice does.
#[derive(Debug, Clone)]
pub struct Site<T> {
    /// The table's label for the step, if it has labels.
    pub step: Option<String>,
    /// The first row at which the step ran.
    pub row: usize,
    pub choices: Ranked<T>,
}

#[derive(Debug, Clone, Default)]
pub struct Program {
    pub body: Vec<Statement>,
    pub assignments: Vec<Site<Assignment>>,
    pub conditions: Vec<Site<Condition>>,
}

impl<T> Site<T> {
    pub fn best(&self) -> &T {
        &self.choices[0].0
    }
}

impl Expr {
    pub fn small(value: i64) -> Expr {
        Expr::Const(Int::Small(value))
    }

    pub fn binary(op: Op, left: Expr, right: Expr) -> Expr {
        Expr::Binary(op, Arc::new(left), Arc::new(right))
    }

    /// `self + constant`, as a person would write it.
    pub fn plus(&self, constant: Int) -> Expr {
        match constant.clamped() {
            0 => self.clone(),
            ..0 => Expr::binary(Op::Sub, self.clone(), Expr::Const(constant.negated())),
            _ => Expr::binary(Op::Add, self.clone(), Expr::Const(constant)),
        }
    }

    pub fn reads(&self, variable: usize) -> bool {
        match self {
            Expr::Const(_) => false,
            Expr::Var(own) | Expr::Len(own) => *own == variable,
            Expr::Item(array, index) => *array == variable || index.reads(variable),
            Expr::Neg(inner) | Expr::Abs(inner) => inner.reads(variable),
            Expr::Binary(_, left, right) => left.reads(variable) || right.reads(variable),
        }
    }

    /// Calls `see` on the variables, items, lengths and constants that the operators combine.
    pub fn operands<'a>(&'a self, see: &mut impl FnMut(&'a Expr)) {
        match self {
            Expr::Neg(inner) | Expr::Abs(inner) => inner.operands(see),
            Expr::Binary(_, left, right) => {
                left.operands(see);
                right.operands(see);
            }
            _ => see(self),
        }
    }
}

impl Condition {
    /// Calls `see` on the operands of every comparison.
    pub fn operands<'a>(&'a self, see: &mut impl FnMut(&'a Expr)) {
        match self {
            Condition::Compare(_, left, right) => {
                left.operands(see);
                right.operands(see);
            }
            Condition::And(left, right) | Condition::Or(left, right) => {
                left.operands(see);
                right.operands(see);
            }
        }
    }
}

impl Assignment {
    /// The left side.
    pub fn target(&self) -> Expr {
        match &self.index {
            Some(index) => Expr::Item(self.variable, Arc::new(index.clone())),
            None => Expr::Var(self.variable),
        }
    }
}

/// Calls `see` on every statement of a block, outer ones first.
pub fn walk<'a>(block: &'a [Statement], see: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        see(statement);
        match statement {
            Statement::If(_, then, otherwise) => {
                walk(then, see);
                walk(otherwise, see);
            }
            Statement::While(_, body) => walk(body, see),
            _ => {}
        }
    }
}
