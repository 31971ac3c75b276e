//! Expressions past the paper's grammar, found by solving for their constants and their other side.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::terms::{OPS, Term, Terms};
use crate::trace::language::{Expr, Int, Op};

/// How many terms are combined again into nested expressions, and with how many operands.
const NESTED_TERMS: usize = 2500;
const NESTED_OPERANDS: usize = 24;
/// The same for the last resort, and the largest factor that it tries.
const DEEPEST_TERMS: usize = 300;
const MOST_FACTOR: i64 = 100;

/// Whether `value` gives what is wanted in every state.
pub fn gives(wanted: &[Int], value: impl Fn(usize) -> Option<Int>) -> bool {
    wanted.iter().enumerate().all(|(n, wanted)| value(n).as_ref() == Some(wanted))
}

/// The least positive `C` for which `term // C` could give what is wanted: each example bounds it below.
fn least_divisor(term: &Term, wanted: &[Int]) -> Option<Int> {
    let one = Int::Small(1);
    wanted.iter().enumerate().try_fold(one.clone(), |least, (n, quotient)| {
        let bound = match (term.at(n).clamped() < 0, quotient.clamped() < 0) {
            (false, false) => {
                Op::Add.apply(&Op::Div.apply(term.at(n), &Op::Add.apply(quotient, &one)?)?, &one)?
            }
            (true, true) => Op::Div.apply(&term.at(n).negated(), quotient)?.negated(),
            _ => return None,
        };
        Some(least.max(bound))
    })
}

/// The expressions that apply one constant to `term`, with the constant solved from the examples.
pub fn with_constant(term: &Term, wanted: &[Int], found: &mut Vec<Expr>) -> Option<()> {
    let mut offer = |op: Op, constant: Option<Int>, first: bool| {
        let Some(constant) = constant.filter(|c| matches!(op, Op::Min | Op::Max) || c.bits() > 1) else {
            return;
        };
        if gives(wanted, |n| {
            if first { op.apply(&constant, term.at(n)) } else { op.apply(term.at(n), &constant) }
        }) {
            let (a, b) = (term.owned(), Expr::Const(constant));
            found.push(if first { Expr::binary(op, b, a) } else { Expr::binary(op, a, b) });
        }
    };
    let largest = (0..wanted.len()).max_by_key(|&n| term.at(n).bits())?;
    let (value, result) = (term.at(largest), &wanted[largest]);
    offer(Op::Sub, Op::Add.apply(result, value), true);
    offer(Op::Mul, Op::Div.apply(result, value), true);
    let least = least_divisor(term, wanted);
    offer(Op::Div, Op::Div.apply(value, result).filter(|divisor| Some(divisor) != least.as_ref()), false);
    offer(Op::Div, least, false);
    let differing = (0..wanted.len()).find(|&n| *term.at(n) != wanted[n])?;
    offer(Op::Min, Some(wanted[differing].clone()), false);
    offer(Op::Max, Some(wanted[differing].clone()), false);
    if wanted.len() > 1 && wanted.iter().all(|value| value.clamped() >= 0) {
        // A modulus divides every difference, and exceeds every result.
        let (mut modulus, most) = (Int::ZERO, wanted.iter().max()?);
        for (n, result) in wanted.iter().enumerate() {
            modulus = modulus.gcd(&Op::Sub.apply(term.at(n), result)?);
            (modulus == Int::ZERO || modulus > *most).then_some(())?;
        }
        offer(Op::Mod, Some(modulus), false);
    }
    Some(())
}

/// `C * term + D`, solved from two states in which the term differs.
fn linear(term: &Term, wanted: &[Int]) -> Option<Expr> {
    let other = (1..wanted.len()).find(|&n| term.at(n) != term.at(0))?;
    let rise = Op::Sub.apply(&wanted[other], &wanted[0])?;
    let slope = Op::Div.apply(&rise, &Op::Sub.apply(term.at(other), term.at(0))?).filter(|c| c.bits() > 1)?;
    let offset = Op::Sub.apply(&wanted[0], &Op::Mul.apply(&slope, term.at(0))?)?;
    gives(wanted, |n| Op::Add.apply(&Op::Mul.apply(&slope, term.at(n))?, &offset))
        .then(|| Expr::binary(Op::Mul, Expr::Const(slope), term.owned()).plus(offset))
}

/// Expressions with two or three operators that give what is wanted.
pub fn nested(terms: &Terms, wanted: &[Int]) -> Vec<Expr> {
    let distinct = terms.distinct();
    let by_values: FxHashMap<&[Option<Int>], &Term> =
        distinct.iter().map(|term| (&term.values[..], *term)).collect();
    let operands = &terms.all[..terms.operands.min(NESTED_OPERANDS)];
    let mut found = Vec::new();
    let mut pairs = Vec::new();
    for (rank, &term) in distinct.iter().enumerate() {
        // Sums, differences and products can be undone, so their other side is looked up and not searched.
        for (op, undo) in [(Op::Add, Op::Sub), (Op::Sub, Op::Add), (Op::Mul, Op::Div)] {
            let rest: Vec<_> =
                wanted.iter().enumerate().map(|(n, wanted)| undo.apply(wanted, term.at(n))).collect();
            pairs.extend(by_values.get(&rest[..]).map(|&left| (op, left, term)));
        }
        for operand in operands.iter().filter(|_| rank < NESTED_TERMS) {
            for (left, right) in [(term, operand), (operand, term)] {
                let fits = |op: &&Op| op.apply(left.at(0), right.at(0)).as_ref() == Some(&wanted[0]);
                pairs.extend(OPS[2..].iter().filter(fits).map(|&op| (op, left, right)));
            }
        }
        pairs.retain(|(op, left, right)| gives(wanted, |n| op.apply(left.at(n), right.at(n))));
        found.extend(pairs.drain(..).map(|(op, a, b)| Expr::Binary(op, a.expr.clone(), b.expr.clone())));
        if gives(wanted, |n| Some(term.at(n).abs())) {
            found.push(Expr::Abs(term.expr.clone()));
        }
        found.extend(linear(term, wanted));
        with_constant(term, wanted, &mut found);
    }
    found
}

/// The last resort: expressions of three or four operators, whose outermost applies a constant.
pub fn outermost_constant(terms: &Terms, wanted: &[Int]) -> Vec<Expr> {
    let operands = &terms.all[..terms.operands.min(NESTED_OPERANDS)];
    let variables: Vec<&Term> =
        operands.iter().filter(|term| !term.is_constant() && term.cost <= 3.0).take(8).collect();
    let distinct = terms.distinct();
    let mut found = Vec::new();
    for &variable in &variables {
        for &term in distinct.iter().take(DEEPEST_TERMS) {
            // Such as `(x + n // x) // 2`.
            for inner in [Op::Add, Op::Sub, Op::Mul].into_iter().filter_map(|op| combined(op, variable, term))
            {
                with_constant(&inner, wanted, &mut found);
            }
        }
        for factor in 2..=MOST_FACTOR {
            let Some(scaled) = combined(Op::Mul, &constant(factor, wanted.len()), variable) else { continue };
            found.extend(congruence(&scaled, wanted));
            // Such as `(31 * h + A[i]) % 101`.
            for sum in variables.iter().filter_map(|added| combined(Op::Add, &scaled, added)) {
                with_constant(&sum, wanted, &mut found);
            }
            // Such as `9 * x // 5 + 32`.
            for ratio in
                (2..=12).chain([100]).filter_map(|d| combined(Op::Div, &scaled, &constant(d, wanted.len())))
            {
                let offset = Op::Sub.apply(&wanted[0], ratio.at(0));
                let fits = |offset: &Int| gives(wanted, |n| Op::Add.apply(ratio.at(n), offset));
                found.extend(offset.filter(fits).map(|offset| ratio.expr.plus(offset)));
            }
        }
    }
    found
}

fn constant(value: i64, states: usize) -> Term {
    Term { expr: Arc::new(Expr::small(value)), cost: 0.0, values: vec![Some(Int::Small(value)); states] }
}

fn combined(op: Op, left: &Term, right: &Term) -> Option<Term> {
    let values =
        (0..left.values.len()).map(|n| op.apply(left.at(n), right.at(n)).map(Some)).collect::<Option<_>>()?;
    Some(Term { expr: Arc::new(Expr::Binary(op, left.expr.clone(), right.expr.clone())), cost: 0.0, values })
}

/// `(term + D) % M`, the step of a random generator. `D` cancels between two examples, which leaves `M`.
fn congruence(term: &Term, wanted: &[Int]) -> Option<Expr> {
    let gap = |n: usize| Op::Sub.apply(&wanted[n], term.at(n));
    let modulus =
        (1..wanted.len()).try_fold(Int::ZERO, |m, n| Some(m.gcd(&Op::Sub.apply(&gap(n)?, &gap(0)?)?)))?;
    let offset = Op::Mod.apply(&gap(0)?, &modulus)?;
    gives(wanted, |n| Op::Mod.apply(&Op::Add.apply(term.at(n), &offset)?, &modulus))
        .then(|| Expr::binary(Op::Mod, term.expr.plus(offset), Expr::Const(modulus)))
}
