//! One pass over a table that keeps the rows worth learning from, in bounded memory.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::text::{Class, Token, shape};

/// The first so many rows are all kept.
const HEAD: usize = 100;
/// Each column keeps a row for this many distinct values, chosen by their hashes.
const SPREAD: usize = 32;
/// The kinds of cell that all columns together keep a row for. Short shapes go first.
const KINDS_IN_ALL: usize = 8192;
const KINDS_IN_COLUMN: std::ops::RangeInclusive<usize> = 128..=2048;
/// The low bits of a kind's key tell apart cells of one shape.
const DETAIL_BITS: u32 = 10;

/// A row that was kept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Kept {
    pub row: u64,
    pub cells: Arc<[String]>,
}

/// Collects a [`Sample`]. The result is the same however the rows are cut into chunks.
///
/// ```
/// let mut sampler = likeso_core::fill::Sampler::new(1);
/// sampler.push(1, &["Grace Hopper"]);
/// assert_eq!(sampler.finish().rows(), 1);
/// ```
#[derive(Debug, Clone)]
pub struct Sampler {
    rows: u64,
    head: Vec<Kept>,
    columns: Vec<Column>,
}

#[derive(Debug, Clone)]
struct Column {
    /// The first row of each kind, with the kind's count.
    kinds: FxHashMap<u64, (Kept, u64)>,
    most_kinds: usize,
    /// Kinds with a larger key have been given up.
    largest_key: u64,
    /// In order of hash.
    spread: Vec<(u64, Kept)>,
    longest: Option<(usize, Kept)>,
    shortest: Option<(usize, Kept)>,
}

/// The cell's shape, with what settles questions about it: the widths of its first two numbers,
/// and whether each could be a month.
#[inline]
fn kind_key(cell: &str) -> u64 {
    const SLOTS: usize = 4096;
    thread_local! {
        /// Cells with one fingerprint have their numbers in the same places.
        static RECENT: [Cell<(u64, Layout)>; SLOTS] = const { [const { Cell::new((0, (0, [0; 2]))) }; SLOTS] };
    }
    let fingerprint = shape::fingerprint(cell);
    let (mut key, pairs) = RECENT.with(|recent| {
        let slot = &recent[fingerprint as usize % SLOTS];
        if slot.get().0 != fingerprint {
            slot.set((fingerprint, layout(cell)));
        }
        slot.get().1
    });
    for (index, at) in pairs.into_iter().enumerate() {
        let pair = cell.as_bytes().get(at as usize..).and_then(<[u8]>::first_chunk::<2>);
        key |= u64::from(pair.is_some_and(|pair| pair > b"12")) << (5 * index);
    }
    key
}

/// A kind's key without the sizes of its numbers, and the offset of each that has two digits.
type Layout = (u64, [u32; 2]);

#[inline(never)]
fn layout(cell: &str) -> Layout {
    let (mut key, mut pairs) = (shape::key(cell) >> DETAIL_BITS << DETAIL_BITS, [u32::MAX; 2]);
    for (index, run) in Token::Run(Class::Digit).matches(cell).take(2).enumerate() {
        key |= (run.len().min(15) as u64) << (5 * index + 1);
        pairs[index] = if run.len() == 2 { run.start as u32 } else { u32::MAX };
    }
    (key, pairs)
}

impl Column {
    #[inline]
    fn add_kind(&mut self, key: u64, count: u64, keep: impl FnOnce() -> Kept) {
        if key <= self.largest_key {
            self.kinds.entry(key).or_insert_with(|| (keep(), 0)).1 += count;
            if self.kinds.len() >= 2 * self.most_kinds {
                self.prune();
            }
        }
    }

    fn prune(&mut self) {
        if self.kinds.len() > self.most_kinds {
            let mut keys: Vec<u64> = self.kinds.keys().copied().collect();
            self.largest_key = *keys.select_nth_unstable(self.most_kinds - 1).1;
            self.kinds.retain(|key, _| *key <= self.largest_key);
        }
    }

    #[inline]
    fn add_value(&mut self, hash: u64, keep: impl FnOnce() -> Kept) {
        if self.spread.get(SPREAD - 1).is_none_or(|(largest, _)| hash < *largest)
            && let Err(place) = self.spread.binary_search_by_key(&hash, |(hash, _)| *hash)
        {
            self.spread.insert(place, (hash, keep()));
            self.spread.truncate(SPREAD);
        }
    }

    #[inline]
    fn add_length(&mut self, length: usize, mut keep: impl FnMut() -> Kept) {
        if self.longest.as_ref().is_none_or(|(longest, _)| length > *longest) {
            self.longest = Some((length, keep()));
        }
        if length > 0 && self.shortest.as_ref().is_none_or(|(shortest, _)| length < *shortest) {
            self.shortest = Some((length, keep()));
        }
    }
}

impl Sampler {
    /// A sampler for rows of so many input columns.
    pub fn new(columns: usize) -> Sampler {
        let most_kinds =
            (KINDS_IN_ALL / columns.max(1)).clamp(*KINDS_IN_COLUMN.start(), *KINDS_IN_COLUMN.end());
        let column = Column {
            kinds: FxHashMap::default(),
            most_kinds,
            largest_key: u64::MAX,
            spread: Vec::new(),
            longest: None,
            shortest: None,
        };
        Sampler { rows: 0, head: Vec::new(), columns: vec![column; columns] }
    }

    /// Adds a row that is to be filled. Rows come in order; missing cells count as empty.
    pub fn push(&mut self, row: u64, cells: &[&str]) {
        let width = self.columns.len();
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let mut kept: Option<Kept> = None;
        let mut keep = || {
            kept.get_or_insert_with(|| Kept {
                row,
                cells: (0..width).map(|at| cell(at).to_owned()).collect(),
            })
            .clone()
        };
        self.rows += 1;
        if self.head.len() < HEAD {
            self.head.push(keep());
        }
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.add_kind(kind_key(cell(index)), 1, &mut keep);
            column.add_value(FxBuildHasher.hash_one(cell(index)), &mut keep);
            column.add_length(cell(index).len(), &mut keep);
        }
    }

    /// Adds the sample of the rows that follow, whose numbers `row_offset` is added to.
    pub fn merge(&mut self, later: Sampler, row_offset: u64) {
        let moved = |kept: &Kept| Kept { row: kept.row + row_offset, cells: kept.cells.clone() };
        self.rows += later.rows;
        self.head.extend(later.head.iter().take(HEAD - self.head.len()).map(moved));
        for (column, other) in self.columns.iter_mut().zip(later.columns) {
            other.kinds.iter().for_each(|(key, (kept, count))| column.add_kind(*key, *count, || moved(kept)));
            other.spread.iter().for_each(|(hash, kept)| column.add_value(*hash, || moved(kept)));
            other
                .longest
                .iter()
                .chain(&other.shortest)
                .for_each(|(length, kept)| column.add_length(*length, || moved(kept)));
        }
    }

    /// Ends the pass.
    pub fn finish(self) -> Sample {
        let columns = self.columns.into_iter().map(|mut column| {
            column.prune();
            let mut kinds: Vec<(u64, (Kept, u64))> = column.kinds.into_iter().collect();
            kinds.sort_by_key(|(_, (kept, count))| (std::cmp::Reverse(*count), kept.row));
            // The commonest kind of each shape comes before the second kind of any.
            let mut shapes = BTreeSet::new();
            let (first, further): (Vec<_>, Vec<_>) =
                kinds.into_iter().partition(|(key, _)| shapes.insert(key >> DETAIL_BITS));
            let extremes = column.longest.into_iter().chain(column.shortest).map(|(_, kept)| kept);
            ColumnSample {
                shapes: first.into_iter().map(|(_, kind)| kind).collect(),
                details: further.into_iter().map(|(_, kind)| kind).collect(),
                values: extremes.chain(column.spread.into_iter().map(|(_, kept)| kept)).collect(),
            }
        });
        Sample { rows: self.rows, head: self.head, columns: columns.collect() }
    }
}

/// The rows of a table that learning looks at: the first hundred, and for each column a row of each
/// shape, the longest and the shortest cell, and a spread of other values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    rows: u64,
    pub(super) head: Vec<Kept>,
    pub(super) columns: Vec<ColumnSample>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct ColumnSample {
    /// One row of each shape with the number of rows like it, commonest first.
    pub shapes: Vec<(Kept, u64)>,
    /// Rows of those shapes whose numbers differ in width or size.
    pub details: Vec<(Kept, u64)>,
    pub values: Vec<Kept>,
}

impl Sample {
    /// The sample of these rows, numbered from 1.
    pub fn of<Text: AsRef<str>>(columns: usize, rows: &[impl AsRef<[Text]>]) -> Sample {
        let mut sampler = Sampler::new(columns);
        for (number, row) in (1..).zip(rows) {
            sampler.push(number, &row.as_ref().iter().map(Text::as_ref).collect::<Vec<_>>());
        }
        sampler.finish()
    }

    /// How many rows were seen.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The first rows, each with its number.
    pub fn first_rows(&self) -> impl Iterator<Item = (u64, &[String])> {
        self.head.iter().map(|kept| (kept.row, &kept.cells[..]))
    }

    /// The cells of a row that was kept. Every row in [`Learned::check`](super::Learned::check) was.
    pub fn cells(&self, row: u64) -> Option<&[String]> {
        self.kept().find(|kept| kept.row == row).map(|kept| &kept.cells[..])
    }

    /// The numbers of the rows that were kept, in order.
    pub fn kept_rows(&self) -> BTreeSet<u64> {
        self.kept().map(|kept| kept.row).collect()
    }

    fn kept(&self) -> impl Iterator<Item = &Kept> {
        let kinds = self.columns.iter().flat_map(|column| column.shapes.iter().chain(&column.details));
        let values = self.columns.iter().flat_map(|column| &column.values);
        self.head.iter().chain(kinds.map(|(kept, _)| kept)).chain(values)
    }

    /// Whether every row was kept.
    pub(super) fn is_whole(&self) -> bool {
        self.rows == self.head.len() as u64
    }
}
