//! Draws programs from the grammar, and learns them back from their traces.

use std::sync::Arc;

use super::describe::Printer;
use super::doubt::Random;
use super::language::{
    Assignment, Comparison, Condition, Expr, Int, Op, Program, Site, State, Statement, Value,
};
use super::run::{Event, Exit};
use super::{TraceReader, Traces, learn};

const NAMES: [&str; 6] = ["step", "x", "y", "i", "j", "A"];
const ARRAY: usize = 4;

/// Builds a program. `depth` loops are open, whose counters are variables 2 and 3.
struct Drawer {
    random: Random,
    program: Program,
}

fn site<T>(code: T) -> Site<T> {
    Site { step: None, row: 0, choices: vec![(code, 0.0)] }
}

impl Drawer {
    fn index(&mut self, depth: usize) -> Expr {
        if depth == 0 {
            Expr::small(self.random.below(5) as i64)
        } else {
            Expr::Var(2 + self.random.below(depth))
        }
    }

    fn operand(&mut self, depth: usize) -> Expr {
        match self.random.below(3) {
            2 => Expr::Item(ARRAY, Arc::new(self.index(depth))),
            variable => Expr::Var(variable),
        }
    }

    fn assign(&mut self, variable: usize, index: Option<Expr>, value: Expr) -> Statement {
        self.program.assignments.push(site(Assignment { variable, index, value }));
        Statement::Assign(vec![self.program.assignments.len() - 1])
    }

    fn test(&mut self, comparison: Comparison, left: Expr, right: Expr) -> usize {
        self.program.conditions.push(site(Condition::Compare(comparison, left, right)));
        self.program.conditions.len() - 1
    }

    fn assignment(&mut self, depth: usize) -> Statement {
        let (left, right) = (self.operand(depth), self.operand(depth));
        let constant = Expr::small(2 + self.random.below(20) as i64);
        let value = match self.random.below(7) {
            0 => constant,
            1 => Expr::binary(Op::Add, left, right),
            2 => Expr::binary(Op::Sub, left, right),
            3 => Expr::binary(Op::Mul, constant, left),
            4 => Expr::binary(Op::Div, left, constant),
            5 => Expr::binary(Op::Add, Expr::binary(Op::Max, left, right), constant),
            _ => Expr::binary(Op::Add, left, constant),
        };
        match self.random.below(3) {
            2 => {
                let index = self.index(depth);
                self.assign(ARRAY, Some(index), value)
            }
            variable => self.assign(variable, None, value),
        }
    }

    fn block(&mut self, depth: usize, room: usize) -> Vec<Statement> {
        let mut block = Vec::new();
        for _ in 0..1 + self.random.below(2) {
            match self.random.below(if room == 0 { 1 } else { 4 }) {
                0 | 1 => block.push(self.assignment(depth)),
                2 => {
                    let (left, right) = (self.operand(depth), self.operand(depth));
                    let right = if left == right { Expr::small(0) } else { right };
                    let test = self.test(Comparison::Less, left, right);
                    let mut then = self.block(depth, room - 1);
                    let otherwise =
                        if self.random.below(2) == 0 { self.block(depth, room - 1) } else { Vec::new() };
                    if depth > 0 && self.random.below(4) == 0 {
                        then.push(Statement::Break);
                    }
                    block.push(Statement::If(test, then, otherwise));
                }
                _ => {
                    let counter = Expr::Var(2 + depth);
                    block.push(self.assign(2 + depth, None, Expr::small(0)));
                    let test = self.test(Comparison::Less, counter.clone(), Expr::Len(ARRAY));
                    let mut body = self.block(depth + 1, room - 1);
                    body.push(self.assign(2 + depth, None, counter.plus(Int::Small(1))));
                    block.push(Statement::While(Some(test), body));
                }
            }
        }
        block
    }
}

/// A random program's text and traces.
fn draw(seed: u64, with_steps: bool) -> (String, Traces) {
    let mut drawer = Drawer { random: Random(seed), program: Program::default() };
    drawer.program.body = drawer.block(0, 2);
    let Drawer { mut random, program } = drawer;
    let mut reader = TraceReader::new(&[&NAMES[..], &["trace"]].concat()).unwrap();
    for run in 0..10 {
        let mut int = || Int::Small(random.below(201) as i64 - 100);
        let mut start: Vec<Value> = (0..4).map(|_| Value::Int(int())).collect();
        start.push(Value::Array(Arc::new((0..5).map(|_| int()).collect())));
        let mut push = |step: String, state: &State| {
            let items =
                |value: &Value| value.items().iter().map(Int::to_string).collect::<Vec<_>>().join(",");
            let mut cells = vec![if with_steps { step } else { String::new() }];
            cells.extend(state[..ARRAY].iter().map(items));
            cells.extend([format!("[{}]", items(&state[ARRAY])), run.to_string()]);
            reader.push(|column| &cells[column]).unwrap();
        };
        let mut last = start.clone();
        let exit = program.run(&start, |event, state| {
            match event {
                Event::Test(site) => push(format!("test {site}"), state),
                Event::Assign(sites) => push(format!("set {}", sites[0]), state),
                Event::Changed => last = state.to_vec(),
            }
            true
        });
        assert_eq!(exit, Exit::Done);
        push("end".into(), &last);
    }
    let traces = reader.finish().unwrap();
    (Printer(&traces.names).program(&program), traces)
}

#[test]
fn random_programs_are_learned_from_steps() {
    for seed in 0..300 {
        let (text, traces) = draw(seed, true);
        let program = learn::program(&traces).unwrap_or_else(|error| panic!("{seed}: {error}\n{text}"));
        assert!(program.replay(&traces).is_ok(), "{text}");
    }
}

#[test]
fn most_random_programs_are_learned_from_variables_alone() {
    let is_learned = |seed: &u64| {
        let (_, traces) = draw(*seed, false);
        learn::program(&traces).is_ok_and(|program| program.replay(&traces).is_ok())
    };
    let learned = (0..40).filter(is_learned).count();
    assert!(learned >= 38, "{learned} of 40");
}

#[test]
fn division_rounds_down_at_any_size() {
    let int = |text: &str| Int::parse(text).unwrap();
    let results = [
        (Op::Div, "-7", "2", "-4"),
        (Op::Mod, "7", "-2", "-1"),
        (Op::Div, "-9223372036854775808", "-1", "9223372036854775808"),
        (Op::Mod, "-100000000000000000001", "10", "9"),
        (Op::Sub, "9223372036854775808", "1", "9223372036854775807"),
    ];
    for (op, a, b, wanted) in results {
        assert_eq!(op.apply(&int(a), &int(b)), Some(int(wanted)));
    }
    assert_eq!(Op::Mod.apply(&int("1"), &Int::ZERO), None);
}
