//! The rows that one column keeps: one of each kind, a spread of values, the longest and the shortest.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

use super::{ColumnSample, Kept};
use crate::text::shape::{self, lanes};
use crate::text::{Class, Token};

/// A column keeps a row for this many distinct values, chosen by their hashes.
const SPREAD: usize = 32;
/// The low bits of a kind's key tell apart cells of one shape.
const DETAIL_BITS: u32 = 10;

#[derive(Debug, Clone)]
pub struct Column<Row> {
    /// The first row of each kind, with the kind's count.
    kinds: FxHashMap<u64, (Row, u64)>,
    most_kinds: usize,
    /// Kinds with a larger key have been given up.
    largest_key: u64,
    /// In order of hash.
    spread: Vec<(u64, Row)>,
    longest: Option<(usize, Row)>,
    shortest: Option<(usize, Row)>,
}

/// The cell's shape, with what settles questions about it: the widths of its first two numbers,
/// and whether each could be a month.
#[inline(always)]
fn kind_key(cell: &str, fingerprint: u64) -> u64 {
    const SLOTS: usize = 4096;
    thread_local! {
        /// Cells with one fingerprint have their numbers in the same places.
        static RECENT: [Cell<(u64, Layout)>; SLOTS] = const { [const { Cell::new((0, (0, [0; 2]))) }; SLOTS] };
    }
    let slot = fingerprint as usize % SLOTS;
    let (known, (mut key, mut pairs)) = RECENT.with(|recent| recent[slot].get());
    if known != fingerprint {
        (key, pairs) = layout(cell);
        RECENT.with(|recent| recent[slot].set((fingerprint, (key, pairs))));
    }
    if pairs == [u32::MAX; 2] {
        return key;
    }
    for (index, at) in pairs.into_iter().enumerate() {
        let pair = cell.as_bytes().get(at as usize..).and_then(<[u8]>::first_chunk);
        let is_large = pair.is_some_and(|pair| u16::from_be_bytes(*pair) > u16::from_be_bytes(*b"12"));
        key |= u64::from(is_large) << (5 * index);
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

#[inline(always)]
fn value_hash(cell: &str) -> u64 {
    lanes::hash(cell.as_bytes(), |block| block).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<Row> Column<Row> {
    pub fn new(most_kinds: usize) -> Self {
        let (kinds, spread) = Default::default();
        Column { kinds, most_kinds, largest_key: u64::MAX, spread, longest: None, shortest: None }
    }

    fn add_kind(&mut self, key: u64, count: u64, keep: impl FnOnce() -> Row) {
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
            self.give_up_above(*keys.select_nth_unstable(self.most_kinds - 1).1);
        }
    }

    fn give_up_above(&mut self, largest_key: u64) {
        self.largest_key = largest_key;
        self.kinds.retain(|key, _| *key <= largest_key);
    }

    /// No value with a hash this large would be kept.
    fn hash_bound(&self) -> u64 {
        self.spread.get(SPREAD - 1).map_or(u64::MAX, |(largest, _)| *largest)
    }

    fn add_value(&mut self, hash: u64, keep: impl FnOnce() -> Row) {
        if hash < self.hash_bound()
            && let Err(place) = self.spread.binary_search_by_key(&hash, |(hash, _)| *hash)
        {
            self.spread.insert(place, (hash, keep()));
            self.spread.truncate(SPREAD);
        }
    }

    #[inline(always)]
    fn add_length(&mut self, length: usize, keep: impl Fn() -> Row) {
        if self.longest.as_ref().is_none_or(|(longest, _)| length > *longest) {
            self.longest = Some((length, keep()));
        }
        if length > 0 && self.shortest.as_ref().is_none_or(|(shortest, _)| length < *shortest) {
            self.shortest = Some((length, keep()));
        }
    }
}

impl Column<usize> {
    /// Adds these rows' cells. Small tables of what came last spare most cells a search.
    #[inline(never)]
    pub fn survey<'a>(&mut self, rows: &[usize], cell: impl Fn(usize) -> &'a str) {
        const SLOTS: usize = 256;
        let (mut kinds, mut values) = ([(0, 0); SLOTS], [u64::MAX; SLOTS]);
        let (mut bound, mut lengths) = (self.hash_bound(), 0..0);
        let mut hashed = [("", 0, 0); 64];
        for rows in rows.chunks(hashed.len()) {
            // In a loop of their own, the hashes of several cells are worked out at once.
            for (hashed, &row) in hashed.iter_mut().zip(rows) {
                let text = cell(row);
                *hashed = (text, shape::fingerprint(text), value_hash(text));
            }
            for (&(text, fingerprint, hash), &row) in hashed.iter().zip(rows) {
                let key = kind_key(text, fingerprint);
                let (known, repeats) = &mut kinds[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize];
                if *known != key || *repeats == 0 {
                    self.add_repeats(*known, *repeats);
                    self.add_kind(key, 0, || row);
                    (*known, *repeats) = (key, 0);
                }
                *repeats += 1;
                let recent = &mut values[(hash >> 32) as usize % SLOTS];
                // As two branches, the first would be mispredicted in a column of few values.
                if select_unpredictable(hash == *recent, u64::MAX, hash) < bound {
                    self.add_value(hash, || row);
                    (*recent, bound) = (hash, self.hash_bound());
                }
                if !lengths.contains(&text.len()) {
                    self.add_length(text.len(), || row);
                    lengths =
                        self.shortest.zip(self.longest).map_or(0..0, |(least, most)| least.0..most.0 + 1);
                }
            }
        }
        kinds.into_iter().for_each(|(key, repeats)| self.add_repeats(key, repeats));
    }

    fn add_repeats(&mut self, key: u64, repeats: u64) {
        if repeats > 0
            && let Some((_, count)) = self.kinds.get_mut(&key)
        {
            *count += repeats;
        }
    }
}

impl Column<Kept> {
    pub fn push(&mut self, cell: &str, keep: impl Fn() -> Kept) {
        self.add_kind(kind_key(cell, shape::fingerprint(cell)), 1, &keep);
        self.add_value(value_hash(cell), &keep);
        self.add_length(cell.len(), keep);
    }

    /// Adds what was kept of the rows that follow.
    pub fn take_in<Row>(&mut self, later: Column<Row>, keep: impl Fn(&Row) -> Kept) {
        later.kinds.iter().for_each(|(key, (row, count))| self.add_kind(*key, *count, || keep(row)));
        if later.largest_key < self.largest_key {
            self.give_up_above(later.largest_key);
        }
        later.spread.iter().for_each(|(hash, row)| self.add_value(*hash, || keep(row)));
        for (length, row) in later.longest.iter().chain(&later.shortest) {
            self.add_length(*length, || keep(row));
        }
    }

    pub(super) fn finish(mut self) -> ColumnSample {
        self.prune();
        let mut kinds: Vec<(u64, (Kept, u64))> = self.kinds.into_iter().collect();
        kinds.sort_by_key(|(_, (kept, count))| (std::cmp::Reverse(*count), kept.row));
        // The commonest kind of each shape comes before the second kind of any.
        let mut shapes = BTreeSet::new();
        let (first, further): (Vec<_>, Vec<_>) =
            kinds.into_iter().partition(|(key, _)| shapes.insert(key >> DETAIL_BITS));
        let extremes = self.longest.into_iter().chain(self.shortest).map(|(_, kept)| kept);
        ColumnSample {
            shapes: first.into_iter().map(|(_, kind)| kind).collect(),
            has_every_shape: self.largest_key == u64::MAX,
            details: further.into_iter().map(|(_, kind)| kind).collect(),
            values: extremes.chain(self.spread.into_iter().map(|(_, kept)| kept)).collect(),
        }
    }
}
