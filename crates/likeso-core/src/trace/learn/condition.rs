//! The version space of conditions: the bottom half of the paper's Figure 3.

use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{Term, Terms};
use super::{Depth, Learner, ranked, refine};
use crate::space::{Enumerated, Space, Threshold, Transform, Union};
use crate::trace::language::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::trace::language::{Condition, Context, Expr, Int, Op, Ranked, State, weight};

const COMPARISONS: [Comparison; 6] = [Less, Greater, AtMost, AtLeast, Equal, Unequal];
/// Constants that people pick, tried beside those that the examples' boundaries give.
const ROUND: [i64; 14] = [-1, 5, 20, 25, 30, 40, 50, 60, 100, 1000, -10, -20, -50, -100];
/// Compound conditions are not sought while a simple one is this cheap.
const CHEAPEST_COMPOUND: f64 = 7.0;
/// How many terms are compared with operands, and how many conditions are joined by `and` or `or`.
const COMPARED_TERMS: usize = 1200;
const JOINED: usize = 250;

/// A row, and whether the condition held there.
pub type Outcome = (usize, bool);

/// `term > C`, or `term < C`, for every `C`: a transform of a boundary set.
fn thresholds(
    term: &Expr,
    comparison: Comparison,
) -> impl Space<State, Output = bool, Hypothesis = Condition> {
    let sign = if comparison == Greater { 1 } else { -1 };
    Transform::new(
        Threshold::new(i64::MIN + 2..=i64::MAX - 2),
        move |state: &State| Some(term.eval(state)?.clamped().saturating_mul(sign)),
        |_: &State, holds: &bool| Some(*holds),
        |_: &State, holds: bool| Some(holds),
        move |constant: i64| Condition::Compare(comparison, term.clone(), Expr::small(constant * sign)),
    )
}

/// People write `i < count` and `A[i] > best`: what varies fastest comes first.
fn subject_first(condition: Condition, context: &Context) -> Condition {
    let rank = |expr: &Expr| match expr {
        Expr::Item(..) => 3,
        Expr::Var(_) => 1 + u8::from(context.counters.contains(expr)),
        _ => 0,
    };
    let inner = |part: Box<Condition>| Box::new(subject_first(*part, context));
    match condition {
        Condition::Compare(comparison, left @ Expr::Var(_), right) if rank(&right) > rank(&left) => {
            let mirrored = match comparison {
                Less => Greater,
                Greater => Less,
                AtMost => AtLeast,
                AtLeast => AtMost,
                same => same,
            };
            Condition::Compare(mirrored, right, left)
        }
        Condition::And(left, right) => Condition::And(inner(left), inner(right)),
        Condition::Or(left, right) => Condition::Or(inner(left), inner(right)),
        compare => compare,
    }
}

/// The states of a sample, of which there are at most 128, as bits.
struct Sample<'a> {
    states: Vec<&'a State>,
    holds: u128,
    all: u128,
}

/// A condition with the states in which it is true, and those in which it is false. It raises in the rest.
struct Truth {
    condition: Condition,
    yes: u128,
    no: u128,
}

impl Sample<'_> {
    fn fits(&self, comparison: Comparison, left: &Term, right: &Term) -> bool {
        (0..self.states.len())
            .all(|n| comparison.holds(left.at(n), right.at(n)) == (self.holds >> n & 1 == 1))
    }

    fn compare(&self, left: &Term, right: &Term, found: &mut Vec<Condition>) {
        let fitting = COMPARISONS.into_iter().filter(|&comparison| self.fits(comparison, left, right));
        found.extend(fitting.map(|comparison| Condition::Compare(comparison, left.owned(), right.owned())));
    }

    /// Comparisons of `terms` with any constant, and with each of `others`.
    fn comparisons(&self, terms: &[&Term], others: &[&Term], context: &Context) -> Vec<Condition> {
        let mut listed = Vec::new();
        for (n, &term) in terms.iter().enumerate() {
            // Two operands are compared in one order only.
            let is_new = |other: &&&Term| {
                !terms[..=n].iter().take(others.len()).any(|term| std::ptr::eq(*term, **other))
            };
            others.iter().filter(is_new).for_each(|other| self.compare(term, other, &mut listed));
            for (comparison, side) in [(Equal, self.holds), (Unequal, self.all & !self.holds)] {
                let Some(constant) = term.values.get(side.trailing_zeros() as usize).cloned().flatten()
                else {
                    continue;
                };
                if (0..self.states.len()).all(|n| (*term.at(n) == constant) == (side >> n & 1 == 1)) {
                    listed.push(Condition::Compare(comparison, term.owned(), Expr::Const(constant)));
                }
            }
        }
        let listed = listed.into_iter().map(|condition| (weight(condition.cost(context)), condition));
        let listed =
            Enumerated::new(listed.map(|(w, c)| (c, w)), |c: &Condition, state: &State| c.eval(state));
        let bounded = terms
            .iter()
            .flat_map(|term| [Less, Greater].map(|c| (thresholds(&term.expr, c), weight(term.cost + 1.5))));
        let mut bounded = Union::new(bounded);
        for (n, state) in self.states.iter().enumerate() {
            bounded.update(state, &(self.holds >> n & 1 == 1));
        }
        // The two nearest to zero stand for each range of constants.
        let nearest = bounded.parts().iter().flat_map(|(part, _)| part.members(2));
        listed.members(JOINED).into_iter().chain(nearest).map(|(condition, _)| condition).collect()
    }

    /// The comparisons that could be one side of an `and`, and of an `or`.
    fn sides(&self, terms: &[Term], context: &Context) -> [Vec<Truth>; 2] {
        let mut sides = [Vec::new(), Vec::new()];
        for (a, left) in terms.iter().enumerate().filter(|(_, term)| !term.is_constant()) {
            // A remainder is compared with 0 or 1, and any other compound term with no second one.
            let is_compound = |term: &Term| matches!(*term.expr, Expr::Binary(..));
            let is_remainder = |term: &Term| matches!(*term.expr, Expr::Binary(Op::Mod, ..));
            let rights =
                terms.iter().enumerate().filter(|(b, right)| match (is_remainder(left), is_compound(left)) {
                    (true, _) => right.is_constant() && right.cost < 2.0,
                    (_, true) => !is_compound(right),
                    _ => (*b > a || right.is_constant()) && !is_compound(right),
                });
            for (_, right) in rights {
                let (mut less, mut equal, mut greater) = (0u128, 0u128, 0u128);
                for (n, pair) in left.values.iter().zip(&right.values).enumerate() {
                    match pair {
                        (Some(a), Some(b)) if a < b => less |= 1 << n,
                        (Some(a), Some(b)) if a == b => equal |= 1 << n,
                        (Some(_), Some(_)) => greater |= 1 << n,
                        _ => {}
                    }
                }
                let masks = [less, greater, less | equal, greater | equal, equal, less | greater];
                for (comparison, yes) in COMPARISONS.into_iter().zip(masks) {
                    let no = (less | equal | greater) & !yes;
                    let useful = [self.holds & !yes == 0 && no != 0, yes & !self.holds == 0 && yes != 0];
                    for (side, _) in sides.iter_mut().zip(useful).filter(|(_, useful)| *useful) {
                        side.push(Truth {
                            condition: Condition::Compare(comparison, left.owned(), right.owned()),
                            yes,
                            no,
                        });
                    }
                }
            }
        }
        for side in &mut sides {
            side.sort_by_cached_key(|truth| (truth.condition.cost(context) * 100.0) as i64);
            // Comparisons that agree on the sample would crowd out all others.
            let mut alike = FxHashMap::default();
            side.retain(|truth| {
                *alike.entry((truth.yes, truth.no)).and_modify(|count| *count += 1).or_insert(1) <= 3
            });
            side.truncate(JOINED);
        }
        sides
    }

    /// Pairs joined by `and` or `or`. The right side may raise where the left side decides alone.
    fn joined(&self, terms: &[Term], context: &Context) -> Vec<Condition> {
        let [all_of, any_of] = self.sides(terms, context);
        let mut found = Vec::new();
        for (side, is_and) in [(all_of, true), (any_of, false)] {
            let decided = |truth: &Truth| if is_and { truth.no } else { truth.yes };
            let goal = if is_and { self.all & !self.holds } else { self.holds };
            let lefts = side.iter().filter(|left| left.yes | left.no == self.all && decided(left) != goal);
            let pairs = lefts.flat_map(|left| side.iter().map(move |right| (left, right)));
            let fitting = pairs
                .filter(|(a, b)| decided(a) | decided(b) == goal && (decided(a) | b.yes | b.no) == self.all);
            let mut seen = FxHashSet::default();
            for (left, right) in fitting
                .filter(|(a, b)| {
                    seen.insert((&a.condition, &b.condition)) && !seen.contains(&(&b.condition, &a.condition))
                })
                .take(JOINED)
            {
                let (left, right) = (Box::new(left.condition.clone()), Box::new(right.condition.clone()));
                found.push(if is_and { Condition::And(left, right) } else { Condition::Or(left, right) });
            }
        }
        found
    }
}

impl Learner<'_> {
    /// The conditions that give every one of `outcomes`.
    pub fn conditions(&self, outcomes: &[Outcome], context: &Context, depth: Depth) -> Ranked<Condition> {
        // The rarer outcome says the most, so it comes first.
        let mostly_true = 2 * outcomes.iter().filter(|(_, holds)| *holds).count() > outcomes.len();
        let mut outcomes = outcomes.to_vec();
        outcomes.sort_by_key(|&(_, holds)| holds == mostly_true);
        let fits = |condition: &Condition, &(at, holds): &Outcome| {
            condition.eval(self.traces.state(at)) == Some(holds)
        };
        // A variable that still holds its first constant is only a roundabout way to write that constant.
        let mut context = context.clone();
        let value = |outcome: &Outcome, variable: usize| &self.traces.state(outcome.0)[variable];
        let is_fixed =
            |&variable: &usize| outcomes.iter().all(|o| value(o, variable) == value(&outcomes[0], variable));
        context.fixed.retain(is_fixed);
        let choices = refine(&outcomes, |sample| self.propose_conditions(sample, &context, depth), fits);
        choices.into_iter().map(|(condition, cost)| (subject_first(condition, &context), cost)).collect()
    }

    /// The compound terms that are common enough to be compared with each other, and under `and` and `or`.
    fn side_terms(&self) -> Vec<Expr> {
        let is_indexed =
            |expr: &&Expr| matches!(expr, Expr::Item(_, index) if !matches!(**index, Expr::Const(_)));
        let parities = self
            .operands
            .iter()
            .filter(is_indexed)
            .take(16)
            .map(|item| Expr::binary(Op::Mod, item.clone(), Expr::small(2)));
        let mut terms: Vec<Expr> = parities.collect();
        let plain = self
            .operands
            .iter()
            .filter(|expr| expr.cost() <= 3.0 && !matches!(expr, Expr::Const(_) | Expr::Len(_)));
        let plain: Vec<&Expr> = plain.take(8).collect();
        for (n, &a) in plain.iter().enumerate() {
            terms.extend([2, 3, 4, 5, 10, 100].map(|m| Expr::binary(Op::Mod, a.clone(), Expr::small(m))));
            terms.push(Expr::binary(Op::Mul, a.clone(), a.clone()));
            terms.extend(
                plain.iter().take(5).skip(n + 1).map(|&b| Expr::binary(Op::Add, a.clone(), b.clone())),
            );
        }
        terms
    }

    fn propose_conditions(&self, outcomes: &[Outcome], context: &Context, depth: Depth) -> Ranked<Condition> {
        let states: Vec<&State> = outcomes.iter().map(|&(at, _)| self.traces.state(at)).collect();
        let holds =
            outcomes.iter().enumerate().fold(0, |bits, (n, &(_, holds))| bits | u128::from(holds) << n);
        let sample = Sample { all: (1 << states.len()) - 1, states, holds };
        let lasts =
            self.operands.iter().filter(|e| matches!(e, Expr::Len(_))).map(|e| e.plus(Int::Small(-1)));
        let extra = ROUND.map(Expr::small).into_iter().chain(lasts).chain(context.nearby.iter().cloned());
        let mut seen = FxHashSet::default();
        let exprs = self.operands.iter().cloned().chain(extra).filter(|expr| seen.insert(expr.clone()));
        let mut simple: Vec<Term> = exprs.map(|expr| Term::new(expr, &sample.states)).collect();
        let others: Vec<&Term> = simple.iter().filter(|term| term.is_total()).collect();
        let varying: Vec<&Term> = others.iter().copied().filter(|term| !term.is_constant()).collect();
        let cost = |condition: &Condition| condition.cost(context);
        let mut found = sample.comparisons(&varying, &others, context);
        if found.iter().any(|condition| cost(condition) <= CHEAPEST_COMPOUND)
            || self.afford(depth) == Depth::Flat
        {
            return ranked(found, cost);
        }
        let terms = Terms::new(&self.operands, &sample.states);
        let compound: Vec<&Term> = terms.all[terms.operands..].iter().take(COMPARED_TERMS).collect();
        let operands: Vec<&Term> = terms.all[..terms.operands].iter().take(24).collect();
        found.extend(sample.comparisons(&compound, &operands, context));
        let plain = simple.len();
        simple.extend(self.side_terms().into_iter().map(|expr| Term::new(expr, &sample.states)));
        let sides: Vec<&Term> = simple[plain..].iter().filter(|term| term.is_total()).collect();
        found.extend(sample.comparisons(&sides, &sides, context));
        found.extend(sample.joined(&simple, context));
        ranked(found, cost)
    }
}
