//! Runs a rule on rows.

mod argument;
mod audit;
mod compiled;
mod eval;
pub(super) mod number;
mod sources;

pub use audit::{Audit, Auditor};
pub use eval::Evaluator;
pub(crate) use eval::{Row, arranged};

use self::compiled::Compiled;
use super::Rule;
use crate::text::shape;

/// Runs one rule on many rows. Make one for each thread.
#[derive(Debug)]
pub struct Runner<'a> {
    rule: &'a Rule,
    compiled: Compiled<'a>,
    evaluator: Evaluator,
}

impl<'a> Runner<'a> {
    pub(super) fn new(rule: &'a Rule) -> Runner<'a> {
        Runner { rule, compiled: Compiled::new(rule.program()), evaluator: Evaluator::default() }
    }

    /// Appends the result for a row, whose cells are in the order of [`Rule::columns`].
    /// Gives false, and appends nothing, if the rule cannot handle the row.
    #[inline]
    pub fn run(&mut self, cells: &[&str], out: &mut String) -> bool {
        self.compiled.run(&mut self.evaluator, cells, out)
    }

    /// As [`Runner::run`], and notes the row if it is unfilled or has a shape that the rule never saw.
    #[inline]
    pub fn run_audited(&mut self, row: u64, cells: &[&str], out: &mut String, audit: &mut Audit) -> bool {
        let start = out.len();
        let filled = self.run(cells, out);
        let key = |column: usize| shape::key(cells.get(column).copied().unwrap_or_default());
        let mut keys = self.rule.known_shapes().iter().map(|(column, known)| (key(*column), known));
        if !filled {
            audit.note_unfilled(row, keys.fold(0u64, |all, (key, _)| all.rotate_left(7) ^ key));
        } else if let Some((key, _)) = keys.find(|(key, known)| !known.contains(key)) {
            audit.note_unseen(row, key, &out[start..]);
        }
        filled
    }
}
