//! Output features: how a column's values, and the text around them, differ from the examples'.

use rustc_hash::FxHashMap;

use super::column::{Column, Hits, Row};
use super::doc::{Doc, Spot, ln, mean};
use super::features::F;
use super::keys::{is_marked, key_before, loosened, phrase_before};
use crate::extract::language::Mark;
use crate::extract::look::{Kind, hash, indent, is_blank, is_wordy, opening, skeleton, symbol};
use crate::rank::Features;

/// The features that count single values. Each has a bit in a value's flags.
const FLAGS: [F; 30] = [
    F::Empty,
    F::EmptyLeavesText,
    F::KeyIsAbsent,
    F::ColumnsAreBlank,
    F::LeftAtKey,
    F::OtherShape,
    F::OtherSkeleton,
    F::NewSymbols,
    F::NewClass,
    F::LostClass,
    F::Apart,
    F::OtherFirst,
    F::OtherLast,
    F::NewSpace,
    F::InnerGap,
    F::Unbalanced,
    F::CutsWord,
    F::OtherLeft,
    F::OtherRight,
    F::CutsCell,
    F::LeavesTail,
    F::Misaligned,
    F::OtherKey,
    F::HoldsKey,
    F::HoldsDelimiter,
    F::LooseEnd,
    F::FarLength,
    F::OtherGapBefore,
    F::OtherGapAfter,
    F::OtherLine,
];
/// The next two bits are for overlaps with the columns before and with those after, which are only drafts.
const OVERLAPS: u32 = 1 << FLAGS.len();

/// A value with its surroundings.
#[derive(Debug)]
pub struct Cell<'a> {
    spot: Spot,
    value: &'a str,
    columns: (usize, usize),
    pub kind: Kind,
    /// The symbols that touch it, where a space also stands for the line's edge.
    pub sides: (u8, u8),
    /// On each side, whether one space parts it from another word.
    is_crowded: (bool, bool),
    ends_line: bool,
    key: Option<&'a str>,
    opening: Option<&'a str>,
    /// The skeletons of the text between it and its neighbours, if they are in its line.
    gaps: (Option<u64>, Option<u64>),
}

impl<'a> Cell<'a> {
    pub fn new(doc: &Doc<'a>, spot: Spot, neighbours: (Option<Spot>, Option<Spot>)) -> Cell<'a> {
        let (line, value, (before, after)) = (doc.line(spot.line), doc.value(spot), doc.around(spot));
        let gap = |from: usize, to: usize| hash(skeleton(line.get(from..to).unwrap_or("\0")).take(12));
        let in_line = |other: Option<Spot>| other.filter(|other| other.line == spot.line);
        Cell {
            spot,
            value,
            columns: doc.columns(spot),
            kind: Kind::of(value),
            sides: (
                before.bytes().next_back().map_or(b' ', symbol),
                after.bytes().next().map_or(b' ', symbol),
            ),
            is_crowded: (
                matches!(before.as_bytes(), [.., word, b' '] if is_wordy(*word)),
                matches!(after.as_bytes(), [b' ', word, ..] if !is_blank(*word)),
            ),
            ends_line: after.trim_ascii_start().is_empty(),
            key: key_before(before),
            opening: Some(opening(line)).filter(|word| indent(line) + word.len() <= spot.start),
            gaps: (
                in_line(neighbours.0).map(|left| gap(left.end, spot.start)),
                in_line(neighbours.1).map(|right| gap(spot.end, right.start)),
            ),
        }
    }

    fn has_inner_gap(&self) -> bool {
        self.value.contains("  ") || self.value.contains('\t')
    }

    fn is_unbalanced(&self) -> bool {
        let count = |wanted: u8| self.value.bytes().filter(|byte| *byte == wanted).count();
        [b"()", b"[]", b"{}"].iter().any(|[open, close]| count(*open) != count(*close))
            || count(b'"') % 2 == 1
    }

    /// For each side, 2 if it cuts a run of letters or digits, and 1 if it cuts between the two.
    fn cuts(&self) -> (u8, u8) {
        let cut = |outer: u8, inner: u8| {
            u8::from(is_wordy(outer) && is_wordy(inner)) * (1 + u8::from(outer == inner))
        };
        (cut(self.sides.0, self.kind.first), cut(self.sides.1, self.kind.last))
    }

    /// The ways in which this value differs from an example's.
    fn differences(&self, model: &Cell, doc: &Doc, is_first_line: bool) -> u32 {
        let (ours, theirs) = (&self.kind, &model.kind);
        let (new, lost) = (ours.alphabet & !theirs.alphabet, theirs.alphabet & !ours.alphabet);
        let has_key =
            |cell: &Cell| cell.kind.alphabet & Kind::SPACE != 0 && Mark::Key.next(cell.value, 0).is_some();
        let other_gap =
            |ours: Option<u64>, theirs: Option<u64>| ours.zip(theirs).is_some_and(|(a, b)| a != b);
        let is_delimiter = |side: u8| !is_wordy(side) && side != b' ' && new & 1 << side != 0;
        let is_loose = |ours: u8, theirs: u8| ours != theirs && b",;:=|".contains(&ours);
        let differs = |feature: F| match feature {
            F::OtherShape => ours.shape != theirs.shape,
            F::OtherSkeleton => ours.skeleton != theirs.skeleton,
            F::NewSymbols => new & !(Kind::WORDY | Kind::SPACE) != 0,
            F::NewClass => new & Kind::WORDY != 0,
            F::LostClass => lost & Kind::WORDY != 0,
            F::Apart => {
                ours.alphabet & theirs.alphabet & Kind::WORDY == 0 && ours.alphabet != theirs.alphabet
            }
            F::OtherFirst => ours.first != theirs.first,
            F::OtherLast => ours.last != theirs.last,
            F::NewSpace => new & Kind::SPACE != 0,
            F::InnerGap => self.has_inner_gap() && !model.has_inner_gap(),
            F::Unbalanced => new | lost != 0 && self.is_unbalanced() && !model.is_unbalanced(),
            F::CutsWord => self.cuts().0 > model.cuts().0 || self.cuts().1 > model.cuts().1,
            F::OtherLeft => {
                self.sides.0 != model.sides.0 && (self.sides.0 != b' ' || !is_wordy(model.sides.0))
            }
            F::OtherRight => self.sides.1 != model.sides.1 && self.sides.1 != b' ',
            F::CutsCell => {
                self.is_crowded.0 && !model.is_crowded.0 || self.is_crowded.1 && !model.is_crowded.1
            }
            F::LeavesTail => model.ends_line && !self.ends_line,
            F::Misaligned => self.columns.0 != model.columns.0 && self.columns.1 != model.columns.1,
            F::OtherKey => model.key.is_some() && self.key.map(opening) != model.key.map(opening),
            F::HoldsKey => has_key(self) && !has_key(model),
            F::HoldsDelimiter => is_delimiter(model.sides.0) || is_delimiter(model.sides.1),
            F::LooseEnd => is_loose(ours.last, theirs.last) || is_loose(ours.first, theirs.first),
            F::FarLength => {
                self.value.len().max(model.value.len()) > 3 * self.value.len().min(model.value.len()) + 2
            }
            F::OtherGapBefore => other_gap(self.gaps.0, model.gaps.0),
            F::OtherGapAfter => other_gap(self.gaps.1, model.gaps.1),
            F::OtherLine if is_first_line => false,
            F::OtherLine if model.opening.is_some_and(|word| word.len() > 1) => self.opening != model.opening,
            F::OtherLine => doc.likeness(self.spot.line, model.spot.line) < 0.4,
            _ => false,
        };
        FLAGS.iter().enumerate().fold(0, |flags, (bit, feature)| flags | u32::from(differs(*feature)) << bit)
    }
}

/// Describes the results of many finders for one column.
pub struct Describer<'a> {
    column: &'a Column<'a>,
    models: Vec<Cell<'a>>,
    /// The share of the rows in which the example's key stands at all.
    key_share: f32,
    has_empty_example: bool,
    /// The flags and the skeleton of each value met so far, by its row.
    known: FxHashMap<(usize, Option<Spot>), (u32, u64)>,
}

impl<'a> Describer<'a> {
    pub fn new(column: &'a Column<'a>) -> Describer<'a> {
        let doc = column.doc;
        let mut models: Vec<Cell> =
            column.shown().map(|(row, spot)| Cell::new(doc, spot, column.neighbours(row))).collect();
        let mut seen = Vec::new();
        models.retain(|cell| {
            let look = (cell.kind.shape, cell.sides, cell.gaps, cell.spot.start);
            seen.len() < 8 && !seen.contains(&look) && (seen.push(look), true).1
        });
        let key_share = models.first().and_then(|model| model.key).map_or(0.0, |key| {
            let holds = |line: usize| doc.line(line).contains(opening(key));
            let in_row =
                |row: &Row| (row.lead..row.end).take(if column.is_first_line { 1 } else { 200 }).any(holds);
            mean(column.rows.iter().filter(|row| row.example.is_none()).map(|row| f32::from(in_row(row))))
        });
        let has_empty_example = column.wanted.iter().any(|(_, value)| value.is_empty());
        Describer { column, models, key_share, has_empty_example, known: FxHashMap::default() }
    }

    /// What excuses a row's having no value, and what speaks against it.
    fn empty_flags(&self, row: usize) -> u32 {
        let (column, (left, right)) = (self.column, self.column.neighbours(row));
        let Some(model) = self.models.first() else { return 1 };
        let Row { lead, end, .. } = column.rows[row];
        let (line, blank) = (column.doc.line(lead), Some(hash([].into_iter())));
        let between = line.get(left.map_or(0, |spot| spot.end)..right.map_or(line.len(), |spot| spot.start));
        let fills_gap = |cell: &Cell| cell.gaps.0 == blank && (cell.gaps.1 == blank || cell.ends_line);
        let leaves_text =
            between.is_some_and(|text| text.bytes().any(is_wordy)) && self.models.iter().all(fills_gap);
        let has_value = |phrase: &str| {
            let key = Mark::Text(loosened(phrase));
            let is_followed = |line: &str| {
                key.next(line, 0)
                    .is_some_and(|key| line[key.end..].bytes().take(20).any(|byte| !is_blank(byte)))
            };
            (lead..end)
                .take(if column.is_first_line { 1 } else { 200 })
                .any(|line| is_followed(column.doc.line(line)))
        };
        let before = column.doc.around(model.spot).0;
        let key = if column.is_first_line { key_before(before) } else { phrase_before(before) };
        let is_keyed = key.map(has_value);
        let is_blank = line.bytes().take(model.spot.end).skip(model.spot.start).all(is_blank);
        let flags = [
            true,
            column.is_first_line && leaves_text,
            is_keyed == Some(false),
            column.is_first_line && is_blank,
            is_keyed == Some(true),
        ];
        (0..).zip(flags).fold(0, |all, (bit, flag)| all | u32::from(flag) << bit)
    }

    fn flags(&self, row: usize, hit: Option<Spot>) -> (u32, u64) {
        let (doc, (left, right)) = (self.column.doc, self.column.neighbours(row));
        let Some(spot) = hit else { return (self.empty_flags(row), 0) };
        let cell = Cell::new(doc, spot, (left, right));
        let differences =
            self.models.iter().map(|model| cell.differences(model, doc, self.column.is_first_line));
        let overlaps = |columns: &[usize]| {
            u32::from(
                columns
                    .iter()
                    .any(|other| self.column.table[*other][row].is_some_and(|other| other.overlaps(&spot))),
            )
        };
        let (before, after) = &self.column.sides;
        (
            differences.fold(OVERLAPS - 1, |all, flags| all & flags)
                | (OVERLAPS * (overlaps(before) + 2 * overlaps(after))),
            cell.kind.skeleton,
        )
    }

    pub fn describe(&mut self, hits: &Hits) -> Features {
        let (column, mut counts, mut skeletons) = (self.column, [0u32; FLAGS.len() + 2], Vec::new());
        let open = || hits.iter().enumerate().filter(|(row, _)| column.rows[*row].example.is_none());
        for (row, hit) in open() {
            let (mut flags, skeleton) = match self.known.get(&(row, *hit)) {
                Some(known) => *known,
                None => {
                    let fresh = self.flags(row, *hit);
                    *self.known.entry((row, *hit)).or_insert(fresh)
                }
            };
            skeletons.extend(hit.map(|_| skeleton));
            while flags != 0 {
                counts[flags.trailing_zeros() as usize] += 1;
                flags &= flags - 1;
            }
        }
        let rows = open().count().max(1) as f32;
        let mut features = Features::default();
        for (feature, count) in FLAGS.iter().chain([&F::Overlaps, &F::OverlapsLater]).zip(counts) {
            let scale = match feature {
                F::Misaligned => column.alignment * column.alignment,
                F::ColumnsAreBlank => column.alignment,
                F::OtherKey => self.key_share.sqrt(),
                _ => 1.0,
            };
            let is_bare = *feature == F::OtherKey
                && !self.models.first().and_then(|model| model.key).is_some_and(is_marked);
            features
                .add(if is_bare { F::OtherBareKey } else { *feature }, scale * (count as f32 / rows).sqrt());
        }
        let empty = counts[0] as f32 / rows;
        features.add(F::MostlyEmpty, empty.powi(4));
        features.add(F::EmptyAsShown, f32::from(self.has_empty_example) * empty.sqrt());
        skeletons.sort_unstable();
        let entropy = |same: &[u64]| {
            same.len() as f32 / skeletons.len() as f32 * (ln(skeletons.len()) - ln(same.len()))
        };
        features.add(F::Variety, skeletons.chunk_by(|a, b| a == b).map(entropy).sum());
        let values = || hits.iter().flatten().map(|spot| column.doc.value(*spot));
        features.flag(F::Constant, values().all(|value| Some(value) == values().next()));
        features.flag(F::StruckValue, values().any(|value| column.struck.contains(&value)));
        features
    }
}
