//! Visits every part of a program: to list what it reads, and to check one that came from a file.

use super::language::{Operation, Piece, Program, Source, Step, Test, Value};
use crate::text::Token;

/// Lists within lists, and arithmetic on arithmetic, may go this deep.
pub const DEEPEST_NESTING: usize = 4;
/// A value may have this many steps, which is twice what learned rules reach.
pub const MOST_STEPS: usize = 16;

/// Something that a walk meets.
pub enum Node<'a> {
    Column(usize),
    Token(&'a Token),
    /// A value, with how many lists and calculations it is inside.
    Value(&'a Value, usize),
}

struct Walk<'a, 'v>(&'v mut dyn FnMut(Node<'a>));

impl<'a> Walk<'a, '_> {
    fn pieces(&mut self, pieces: &'a [Piece], depth: usize) {
        for piece in pieces {
            if let Piece::Value(value) = piece {
                self.value(value, depth);
            }
        }
    }

    fn columns(&mut self, columns: &[usize]) {
        columns.iter().for_each(|column| self.0(Node::Column(*column)));
    }

    fn value(&mut self, value: &'a Value, depth: usize) {
        self.0(Node::Value(value, depth));
        match &value.from {
            Source::Column(column) => self.columns(&[*column]),
            Source::Columns(columns) => self.columns(columns),
            Source::Calculation(left, _, right) => {
                [left, right].into_iter().for_each(|side| self.value(side, depth + 1))
            }
            Source::Item => {}
        }
        value.steps.iter().for_each(|step| self.step(step, depth));
    }

    fn step(&mut self, step: &'a Step, depth: usize) {
        match step {
            Step::Select(selector) => {
                selector.tokens().into_iter().for_each(|token| self.0(Node::Token(token)))
            }
            Step::Count(token) => self.0(Node::Token(token)),
            Step::Replace { token, with } => {
                self.0(Node::Token(token));
                self.pieces(with, depth + 1);
            }
            Step::Each(list) => {
                self.0(Node::Token(&list.items));
                self.pieces(&list.each, depth + 1);
                list.keep.iter().for_each(|test| self.test(test, depth + 1));
            }
            Step::With(Operation::ReplaceBy(other), column) => self.columns(&[*column, *other]),
            Step::With(_, column) => self.columns(&[*column]),
            _ => {}
        }
    }

    fn test(&mut self, test: &'a Test, depth: usize) {
        match test {
            Test::Blank(columns) => self.columns(columns),
            Test::Has(value, _, token) => {
                self.0(Node::Token(token));
                self.value(value, depth);
            }
            Test::Below(value, _) => self.value(value, depth),
            Test::Includes(a, b) | Test::Same(a, b) | Test::Less(a, b) => {
                self.value(a, depth);
                self.value(b, depth);
            }
            Test::Not(test) => self.test(test, depth),
        }
    }
}

impl Program {
    pub(super) fn walk<'a>(&'a self, mut visit: impl FnMut(Node<'a>)) {
        let mut walk = Walk(&mut visit);
        for branch in &self.branches {
            branch.when.iter().for_each(|test| walk.test(test, 0));
            walk.pieces(&branch.then, 0);
        }
    }

    /// The input columns that the program reads, in order.
    pub fn reads(&self) -> Vec<usize> {
        let mut columns = Vec::new();
        self.walk(|node| columns.extend(if let Node::Column(column) = node { Some(column) } else { None }));
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// What is wrong with the program for a table of so many input columns, if anything.
    pub fn fault(&self, columns: usize) -> Option<String> {
        let mut fault = None;
        self.walk(|node| {
            let found = match node {
                Node::Column(column) if column >= columns => {
                    format!("it reads column {column}, but names only {columns}")
                }
                Node::Token(token) if !token.is_sound() => "it looks for an empty text".to_owned(),
                Node::Value(_, depth) if depth > DEEPEST_NESTING => {
                    format!("it nests deeper than the limit of {DEEPEST_NESTING}")
                }
                Node::Value(value, _) if value.steps.len() > MOST_STEPS => {
                    format!("a value has more than the limit of {MOST_STEPS} steps")
                }
                _ => return,
            };
            fault.get_or_insert(found);
        });
        fault
    }
}
