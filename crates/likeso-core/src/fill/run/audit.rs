//! What a pass over all rows found.

use crate::Check;

/// The first row of so many shapes is kept, for each kind of finding.
const MOST_KEPT: usize = 10;

/// Counts the rows that a rule left unfilled and those of a shape that it never saw,
/// and keeps the first row of each such shape.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Audit {
    unfilled: Findings,
    unseen: Findings,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Findings {
    count: u64,
    first: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Finding {
    row: u64,
    shape: u64,
    result: String,
}

impl Findings {
    fn keep(&mut self, row: u64, shape: u64, result: &str) {
        if self.first.len() < MOST_KEPT && self.first.iter().all(|finding| finding.shape != shape) {
            self.first.push(Finding { row, shape, result: result.to_owned() });
        }
    }

    fn merge(&mut self, later: Findings, row_offset: u64) {
        self.count += later.count;
        later
            .first
            .iter()
            .for_each(|finding| self.keep(finding.row + row_offset, finding.shape, &finding.result));
    }
}

impl Audit {
    /// Adds what was found in the rows that follow, whose numbers `row_offset` is added to.
    pub fn merge(&mut self, later: Audit, row_offset: u64) {
        self.unfilled.merge(later.unfilled, row_offset);
        self.unseen.merge(later.unseen, row_offset);
    }

    /// How many rows the rule could not handle.
    pub fn unfilled(&self) -> u64 {
        self.unfilled.count
    }

    /// How many rows were filled although the rule never saw their shape.
    pub fn unseen(&self) -> u64 {
        self.unseen.count
    }

    pub(super) fn note_unfilled(&mut self, row: u64, shape: u64) {
        self.unfilled.count += 1;
        self.unfilled.keep(row, shape, "");
    }

    pub(super) fn note_unseen(&mut self, row: u64, shape: u64, result: &str) {
        self.unseen.count += 1;
        self.unseen.keep(row, shape, result);
    }

    pub(in crate::fill) fn checks(&self) -> impl Iterator<Item = Check> + '_ {
        let unfilled = self.unfilled.first.iter().map(|finding| (finding, Self::UNFILLED, Vec::new()));
        let unseen =
            self.unseen.first.iter().map(|finding| (finding, Self::UNSEEN, vec![finding.result.clone()]));
        unfilled.chain(unseen).map(|(finding, why, candidates)| Check {
            row: finding.row,
            why: why.to_owned(),
            candidates,
        })
    }

    pub(in crate::fill) const UNFILLED: &str = "the rule cannot handle this row";
    const UNSEEN: &str = "the rule never saw a row of this shape";
}
