//! What a pass over all rows found.

use super::Runner;
use crate::Check;
use crate::fill::{Rule, Sample};
use crate::text::shape;

/// The first row of so many shapes is kept, for each kind of finding.
const MOST_KEPT: usize = 10;

/// An auditor remembers this many fingerprints of cells.
const SLOTS: usize = 2048;

/// Runs a rule on a batch of rows, and audits them.
#[derive(Debug)]
pub struct Auditor<'a> {
    /// For rows that are not to be audited.
    pub runner: Runner<'a>,
    /// What has been found so far.
    pub audit: Audit,
    /// The columns that may have a shape that the rule never saw.
    columns: Vec<usize>,
    /// Fingerprints of cells whose shapes it did see.
    familiar: Box<[u64; SLOTS]>,
}

impl Rule {
    /// A runner for a batch of rows that notes those to check.
    pub fn auditor(&self) -> Auditor<'_> {
        let columns = self.known_shapes().iter().map(|(column, _)| *column).collect();
        Auditor { runner: self.runner(), audit: Audit::default(), columns, familiar: Box::new([0; SLOTS]) }
    }

    /// Whether it saw the shape of every cell that it would read in the rows that the sample is of.
    pub fn has_seen(&self, sample: &Sample) -> bool {
        self.known_shapes().iter().all(|(index, known)| {
            sample.columns.get(*index).is_some_and(|column| {
                column.has_every_shape
                    && column.shapes.iter().all(|(kept, _)| known.contains(&shape::key(&kept.cells[*index])))
            })
        })
    }
}

impl Auditor<'_> {
    /// Looks at no shapes, for rows that the rule [has seen](Rule::has_seen).
    pub fn trust_shapes(&mut self) {
        self.columns.clear();
    }

    /// As [`Runner::run_audited`], which it spares the rows that look like earlier, ordinary ones.
    #[inline(always)]
    pub fn run(&mut self, row: u64, cells: &[&str], out: &mut String) -> bool {
        let mut is_familiar = true;
        for &column in &self.columns {
            let print = fingerprint(cells, column);
            is_familiar &= self.familiar[print as usize % SLOTS] == print;
        }
        (is_familiar && self.runner.run(cells, out)) || self.run_unfamiliar(row, cells, out)
    }

    #[inline(never)]
    fn run_unfamiliar(&mut self, row: u64, cells: &[&str], out: &mut String) -> bool {
        let unseen = self.audit.unseen();
        let is_filled = self.runner.run_audited(row, cells, out, &mut self.audit);
        if is_filled && self.audit.unseen() == unseen {
            for &column in &self.columns {
                let print = fingerprint(cells, column);
                self.familiar[print as usize % SLOTS] = print;
            }
        }
        is_filled
    }
}

#[inline(always)]
fn fingerprint(cells: &[&str], column: usize) -> u64 {
    shape::fingerprint(cells.get(column).copied().unwrap_or_default()).wrapping_add(column as u64)
}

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fill::{Example, Options, learn};

    #[test]
    fn an_auditor_finds_what_auditing_each_row_does() {
        let sample = Sample::of(2, &[["cd", "34"], ["efg", "5"]]);
        let examples = [Example::new(&["ab", "12"], "12:ab"), Example::new(&["hij", "678"], "678:hij")];
        let rule = learn(&["x".into(), "y".into()], &examples, &sample, &Options::default()).unwrap().rule;
        let rows = [["kl", "90"], ["90", "kl"], ["mn", "11"], ["Op", "22"], ["Qr", "33"], ["11", "mn"]];
        let (mut auditor, mut audit) = (rule.auditor(), Audit::default());
        let (mut quick, mut plain) = (String::new(), String::new());
        for (row, cells) in (1..).zip(&rows) {
            let is_filled = rule.runner().run_audited(row, cells, &mut plain, &mut audit);
            assert_eq!(auditor.run(row, cells, &mut quick), is_filled);
        }
        assert_eq!(audit.unseen() + audit.unfilled(), 4);
        assert_eq!((auditor.audit, quick), (audit, plain));
        assert!(rule.has_seen(&sample) && !rule.has_seen(&Sample::of(2, &rows)));
    }

    #[test]
    fn a_sample_that_gave_up_shapes_has_not_been_seen() {
        let cell = |number: u32| [format!("{number:b}").replace('0', "a-").replace('1', "A-")];
        let sample = Sample::of(1, &Vec::from_iter((0..3000).map(cell)));
        let examples = [Example::new(&["a-A-"], "<a-A->")];
        assert!(
            !learn(&["x".into()], &examples, &sample, &Options::default()).unwrap().rule.has_seen(&sample)
        );
    }
}
