//! The rows that a search works on, and what programs give for them.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::fill::language::Value;
use crate::fill::run::Row;

/// A set of rows, one bit each.
pub type Mask = u128;

/// The rows in a set.
pub fn members(mut mask: Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let row = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(row)
    })
}

pub fn has(mask: Mask, row: usize) -> bool {
    mask >> row & 1 == 1
}

/// At most 128 rows, the examples first.
#[derive(Debug, Clone)]
pub struct Rows<'a> {
    pub cells: Vec<Vec<&'a str>>,
    /// The examples' results.
    pub outputs: Vec<&'a str>,
    /// How much each row counts in a share. Examples count for nothing, and the others add up to 1.
    weights: Vec<f32>,
    /// The input columns that are searched, likeliest first.
    pub columns: Vec<usize>,
    /// Whether these are the items of a list, in one column, and no table's rows.
    pub are_items: bool,
}

impl<'a> Rows<'a> {
    pub fn new(
        examples: Vec<(Vec<&'a str>, &'a str)>,
        others: Vec<(Vec<&'a str>, f32)>,
        columns: Vec<usize>,
    ) -> Rows<'a> {
        let (mut cells, outputs): (Vec<_>, Vec<_>) = examples.into_iter().unzip();
        let total: f32 = others.iter().map(|(_, weight)| weight).sum();
        let weights =
            outputs.iter().map(|_| 0.0).chain(others.iter().map(|(_, weight)| weight / total)).collect();
        cells.extend(others.into_iter().map(|(cells, _)| cells));
        Rows { cells, outputs, weights, columns, are_items: false }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { cells: &self.cells[index], item: self.cells[index].first().copied().unwrap_or_default() }
    }

    /// The value that is a column's cell.
    pub fn source(&self, column: usize) -> Value {
        if self.are_items { Value::item() } else { Value::column(column) }
    }

    /// The rows for which the condition holds.
    pub fn mask(&self, mut holds: impl FnMut(usize) -> bool) -> Mask {
        (0..self.len()).fold(0, |mask, row| mask | Mask::from(holds(row)) << row)
    }

    pub fn all(&self) -> Mask {
        Mask::MAX.checked_shr(Mask::BITS - self.len() as u32).unwrap_or(0)
    }

    pub fn examples(&self) -> Mask {
        (1 << self.outputs.len()) - 1
    }

    /// The rows that are not examples.
    pub fn others(&self) -> Mask {
        self.all() & !self.examples()
    }

    /// The rows in which these columns hold nothing but spaces.
    pub fn blank(&self, columns: &[usize]) -> Mask {
        self.mask(|row| columns.iter().all(|column| self.cells[row][*column].trim().is_empty()))
    }

    pub fn weight(&self, row: usize) -> f32 {
        self.weights[row]
    }

    /// The share of the rows to be filled that are in the set.
    pub fn share(&self, mask: Mask) -> f32 {
        members(mask & self.others()).map(|row| self.weights[row]).sum()
    }
}

/// What a piece or a program gives for each row.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Results {
    text: String,
    ends: Vec<u32>,
    /// The rows that have a result.
    pub works: Mask,
}

impl Results {
    /// Collects what `push` appends for each row.
    pub fn collect(rows: usize, mut push: impl FnMut(usize, &mut String) -> Option<()>) -> Results {
        let mut results =
            Results { text: String::with_capacity(rows * 8), ends: Vec::with_capacity(rows), works: 0 };
        for row in 0..rows {
            let start = results.text.len();
            match push(row, &mut results.text) {
                Some(()) => results.works |= 1 << row,
                None => results.text.truncate(start),
            }
            results.ends.push(results.text.len() as u32);
        }
        results
    }

    pub fn get(&self, row: usize) -> Option<&str> {
        has(self.works, row).then(|| self.text(row))
    }

    /// The row's result, or nothing if it has none: what the user sees in the cell.
    pub fn text(&self, row: usize) -> &str {
        &self.text[if row == 0 { 0 } else { self.ends[row - 1] as usize }..self.ends[row] as usize]
    }

    /// All the results' text together.
    pub fn joined(&self) -> &str {
        &self.text
    }

    pub fn key(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }
}

/// Which examples a search for one path must reproduce.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Goal {
    /// The examples to reproduce. Their results are not empty.
    pub fit: Mask,
    /// The examples that are left to other branches.
    pub elsewhere: Mask,
}

impl Goal {
    /// The example on which pieces are placed and traced.
    pub fn anchor(&self) -> usize {
        self.fit.trailing_zeros() as usize
    }

    /// The search's charge for working on only these rows. Where other branches exist, failing is
    /// no fault, and failing on their examples is a free test.
    pub fn failure_cost(&self, rows: &Rows, works: Mask, blank: Mask) -> f32 {
        let failing = rows.share(!works & !blank);
        if self.elsewhere == 0 {
            3.0 * failing + if failing > 0.0 { 0.4 } else { 0.0 }
        } else {
            0.7 * failing
                + 0.6 * (works & self.elsewhere).count_ones() as f32 / self.elsewhere.count_ones() as f32
        }
    }
}

/// A limit on work, counted in cells looked at, so that results do not depend on the machine.
#[derive(Debug)]
pub struct Budget {
    left: std::cell::Cell<i64>,
}

impl Budget {
    pub fn new(work: usize) -> Budget {
        Budget { left: (work as i64).into() }
    }

    pub fn spend(&self, work: usize) {
        self.left.set(self.left.get() - work as i64);
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() <= 0
    }
}

/// The text in lower case, except where that would change a character's length in bytes.
/// Offsets into it are offsets into the text.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower = |c: char| {
        let mut lower = c.to_lowercase();
        let only = lower.next().filter(|l| lower.next().is_none() && l.len_utf8() == c.len_utf8());
        // The two small sigmas have one capital.
        if c == 'ς' { 'σ' } else { only.unwrap_or(c) }
    };
    text.chars().map(lower).collect()
}
