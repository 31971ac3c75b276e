//! Writes programs as Python, and states as text.

use super::language::{Assignment, Comparison, Condition, Expr, Op, Program, State, Statement, Value};
use super::table::Traces;

const UNTAKEN: &str = "raise NotImplementedError(\"no trace took this branch\")";

/// Writes code with the variables' names.
#[derive(Clone, Copy)]
pub struct Printer<'a>(pub &'a [String]);

impl Printer<'_> {
    /// `binding` is how tightly the surrounding operator binds: 1 for sums, 2 for products, 3 for a sign.
    fn expr(self, expr: &Expr, binding: u8) -> String {
        match expr {
            Expr::Const(constant) => constant.to_string(),
            Expr::Var(variable) => self.0[*variable].clone(),
            Expr::Item(array, index) => format!("{}[{}]", self.0[*array], self.expr(index, 0)),
            Expr::Len(array) => format!("len({})", self.0[*array]),
            Expr::Neg(inner) => format!("-{}", self.expr(inner, 3)),
            Expr::Abs(inner) => format!("abs({})", self.expr(inner, 0)),
            Expr::Binary(op, left, right) => {
                let (sign, own) = match op {
                    Op::Add => ("+", 1),
                    Op::Sub => ("-", 1),
                    Op::Mul => ("*", 2),
                    Op::Div => ("//", 2),
                    Op::Mod => ("%", 2),
                    Op::Min => return format!("min({}, {})", self.expr(left, 0), self.expr(right, 0)),
                    Op::Max => return format!("max({}, {})", self.expr(left, 0), self.expr(right, 0)),
                };
                let text = format!("{} {sign} {}", self.expr(left, own), self.expr(right, own + 1));
                if own < binding { format!("({text})") } else { text }
            }
        }
    }

    pub fn condition(self, condition: &Condition) -> String {
        let part = |part: &Condition| match part {
            Condition::Or(..) => format!("({})", self.condition(part)),
            _ => self.condition(part),
        };
        match condition {
            Condition::Compare(comparison, left, right) => {
                let sign = match comparison {
                    Comparison::Less => "<",
                    Comparison::Greater => ">",
                    Comparison::AtMost => "<=",
                    Comparison::AtLeast => ">=",
                    Comparison::Equal => "==",
                    Comparison::Unequal => "!=",
                };
                format!("{} {sign} {}", self.expr(left, 0), self.expr(right, 0))
            }
            Condition::And(left, right) => format!("{} and {}", part(left), part(right)),
            Condition::Or(left, right) => format!("{} or {}", self.condition(left), self.condition(right)),
        }
    }

    /// Assignments made at once. Python fills targets from the left, so items come before the
    /// variables that may index them.
    pub fn assignments(self, parts: &[&Assignment]) -> String {
        let mut parts = parts.to_vec();
        parts.sort_by_key(|part| part.index.is_none());
        let targets: Vec<String> = parts.iter().map(|part| self.expr(&part.target(), 0)).collect();
        let values: Vec<String> = parts.iter().map(|part| self.expr(&part.value, 0)).collect();
        format!("{} = {}", targets.join(", "), values.join(", "))
    }

    pub fn program(self, program: &Program) -> String {
        let mut text = format!("def program({}):\n", self.0.join(", "));
        self.block(program, &program.body, 1, &mut text);
        text
    }

    fn block(self, program: &Program, block: &[Statement], depth: usize, text: &mut String) {
        let line = |text: &mut String, code: &str| *text += &format!("{}{code}\n", "    ".repeat(depth));
        let test = |site: &usize| self.condition(program.conditions[*site].best());
        if block.is_empty() {
            line(text, "pass");
        }
        for statement in block {
            match statement {
                Statement::Assign(sites) => {
                    let parts: Vec<_> = sites.iter().map(|&site| program.assignments[site].best()).collect();
                    line(text, &self.assignments(&parts));
                }
                Statement::If(..) => {
                    let (mut keyword, mut rest) = ("if", std::slice::from_ref(statement));
                    while let [Statement::If(site, then, otherwise)] = rest {
                        line(text, &format!("{keyword} {}:", test(site)));
                        self.block(program, then, depth + 1, text);
                        (keyword, rest) = ("elif", otherwise);
                    }
                    if !rest.is_empty() {
                        line(text, "else:");
                        self.block(program, rest, depth + 1, text);
                    }
                }
                Statement::While(site, body) => {
                    line(text, &format!("while {}:", site.as_ref().map_or("True".into(), test)));
                    self.block(program, body, depth + 1, text);
                }
                Statement::Break => line(text, "break"),
                Statement::Continue => line(text, "continue"),
                Statement::Return => line(text, "return"),
                Statement::Untaken => line(text, UNTAKEN),
            }
        }
    }

    /// As the arguments of a call: `i=3, A=[1, 2]`.
    pub fn state(self, state: &State) -> String {
        let values = self.0.iter().zip(state).map(|(name, value)| {
            let items = value.items().iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
            if matches!(value, Value::Array(_)) {
                format!("{name}=[{items}]")
            } else {
                format!("{name}={items}")
            }
        });
        values.collect::<Vec<_>>().join(", ")
    }
}

impl Traces {
    /// A state and what follows it, for a message.
    pub(super) fn describe_move(&self, at: usize) -> String {
        let printer = Printer(&self.names);
        let outcome = match self.steps.get(at + 1) {
            Some(&step) if self.changed(at) == 0 => format!("step {}", self.labels[step as usize]),
            _ => format!("({})", printer.state(self.state(at + 1))),
        };
        format!("row {} ({}) leads to {outcome}", self.rows[at], printer.state(self.state(at)))
    }
}
