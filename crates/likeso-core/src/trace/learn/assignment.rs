//! The version space of assignments: the top half of the paper's Figure 3.

use super::nested::{gives, nested, outermost_constant, with_constant};
use super::terms::{Term, Terms};
use super::{Depth, Learner, ranked, refine};
use crate::space::{Boxed, Constant, Enumerated, Join, Space, Transform, Union};
use crate::trace::language::{Assignment, Expr, Int, Op, Ranked, State, constant_cost, weight};

/// No nested expression costs less, so none is sought while a flat one is this cheap.
const CHEAPEST_NESTED: f64 = 10.0;
/// The same for one operator and a constant, as in `a + b + 1`.
const CHEAPEST_OFFSET: f64 = 9.5;
/// How many members are taken from a space of values.
const WIDTH: usize = 48;

type Values<'a> = Boxed<'a, State, Int, Expr>;

fn listed<'a>(exprs: impl IntoIterator<Item = Expr>) -> Values<'a> {
    let members =
        exprs.into_iter().map(|expr| (weight(expr.cost()), expr)).map(|(weight, expr)| (expr, weight));
    Enumerated::new(members, |expr: &Expr, state: &State| expr.eval(state)).boxed()
}

/// `base + C` for every `C`, as a transform of the space of constants. With no base, `C` alone.
fn offsets(base: Option<&Expr>) -> impl Space<State, Output = Int, Hypothesis = Expr> {
    let value = move |state: &State| base.map_or(Some(Int::ZERO), |base| base.eval(state));
    Transform::new(
        Constant::new(|constant| weight(constant_cost(constant))),
        |_: &State| Some(()),
        move |state: &State, wanted: &Int| Op::Sub.apply(wanted, &value(state)?),
        move |state: &State, constant: Int| Op::Add.apply(&value(state)?, &constant),
        move |constant: Int| base.map_or(Expr::Const(constant.clone()), |base| base.plus(constant)),
    )
}

/// The space of expressions that give `wanted` in `states`.
fn values<'a>(terms: &'a Terms, states: &[&State], wanted: &[Int], depth: Depth) -> Values<'a> {
    let mut flat: Vec<Expr> =
        terms.all.iter().filter(|term| gives(wanted, |n| term.values[n].clone())).map(Term::owned).collect();
    for term in terms.all[..terms.operands].iter().filter(|term| !term.is_constant()) {
        with_constant(term, wanted, &mut flat);
    }
    let bases = if depth == Depth::Flat { &terms.all[..terms.operands] } else { &terms.all[..] };
    let bases = bases.iter().filter(|term| !term.is_constant());
    let shifted =
        Union::new(bases.map(|term| (offsets(Some(&term.expr)), weight(term.cost + Op::Add.cost()))));
    let mut space = Union::new([(listed(flat), 1.0), (offsets(None).boxed(), 1.0), (shifted.boxed(), 1.0)]);
    for (state, wanted) in states.iter().zip(wanted) {
        space.update(state, wanted);
    }
    let best = space.members(1).first().map_or(f64::INFINITY, |(expr, _)| expr.cost());
    if depth == Depth::Flat || best <= CHEAPEST_NESTED {
        return space.boxed();
    }
    let mut deeper = nested(terms, wanted);
    if deeper.is_empty() && best.is_infinite() && wanted.len() > 4 {
        deeper = outermost_constant(terms, wanted);
    }
    Union::new([(space.boxed(), 1.0), (listed(deeper), 1.0)]).boxed()
}

impl Learner<'_> {
    /// Whether `assignment` gives its variable the value that it has in the next state.
    pub fn explains(&self, assignment: &Assignment, at: usize) -> bool {
        let Some((item, value)) = assignment.effect(self.traces.state(at)) else { return false };
        self.traces.state(at + 1)[assignment.variable].items().get(item) == Some(&value)
            && self.traces.changed_items(at, assignment.variable).all(|changed| changed == item)
    }

    /// The assignments to `variable` that explain every one of `moves`.
    pub fn assignments(&self, variable: usize, moves: &[usize]) -> Ranked<Assignment> {
        // A move that changes nothing shows no index, so those that do come first.
        let mut moves = moves.to_vec();
        moves.sort_by_cached_key(|&at| self.traces.changed(at) >> variable & 1 == 0);
        let learn = |depth| {
            refine(
                &moves,
                |sample| self.propose(variable, sample, depth),
                |choice, &at| self.explains(choice, at),
            )
        };
        let flat = learn(Depth::Flat);
        if flat.first().is_some_and(|(best, _)| best.value.cost() <= CHEAPEST_OFFSET) {
            flat
        } else {
            learn(Depth::Nested)
        }
    }

    /// The assignments that explain a few moves, with no check against others.
    pub fn propose(&self, variable: usize, moves: &[usize], depth: Depth) -> Ranked<Assignment> {
        let traces = self.traces;
        let depth = self.afford(depth);
        let assignments = if traces.is_array(variable) {
            self.item_assignments(variable, moves, depth)
        } else {
            let states: Vec<&State> = moves.iter().map(|&at| traces.state(at)).collect();
            let wanted: Vec<Int> =
                moves.iter().map(|&at| traces.state(at + 1)[variable].items()[0].clone()).collect();
            let terms = Terms::new(&self.operands, &states);
            let members = values(&terms, &states, &wanted, depth).members(WIDTH);
            members.into_iter().map(|(value, _)| Assignment { variable, index: None, value }).collect()
        };
        ranked(assignments, Assignment::cost)
    }

    /// A join of indices and values, whose consistency test is that the pair explains the moves
    /// that changed nothing.
    fn item_assignments(&self, variable: usize, moves: &[usize], depth: Depth) -> Vec<Assignment> {
        let traces = self.traces;
        let (mut states, mut indices, mut wanted) = (Vec::new(), Vec::new(), Vec::new());
        for &at in moves {
            let Some(item) = traces.changed_items(at, variable).next() else { continue };
            let Some(value) = traces.state(at + 1)[variable].items().get(item) else { return Vec::new() };
            states.push(traces.state(at));
            indices.push(Int::Small(item as i64));
            wanted.push(value.clone());
        }
        if states.is_empty() {
            return Vec::new();
        }
        let terms = Terms::new(&self.operands, &states);
        let pair = |index: &Expr, value: &Expr| Assignment {
            variable,
            index: Some(index.clone()),
            value: value.clone(),
        };
        let join =
            Join::new(values(&terms, &states, &indices, depth), values(&terms, &states, &wanted, depth));
        let consistent = join.such_that(
            WIDTH / 3,
            |index: &Expr, value: &Expr| moves.iter().all(|&at| self.explains(&pair(index, value), at)),
            |index: &Expr, value: &Expr, state: &State| index.eval(state).zip(value.eval(state)),
        );
        consistent.members(2 * WIDTH).iter().map(|((index, value), _)| pair(index, value)).collect()
    }
}
