//! A value with its surroundings, and the ways in which it differs from an example's.

use std::ops::Range;

use super::doc::{Doc, Spot};
use super::features::F;
use super::keys::{key_before, stem};
use crate::extract::language::Mark;
use crate::extract::look::{Kind, hash, indent, is_blank, is_wordy, opening, skeleton, symbol};
use crate::rank::Features;

/// A bit for each feature that counts single values, by its place in the table after [`F::Empty`].
pub type Flags = u64;

pub fn flags_of(facts: impl IntoIterator<Item = (F, bool)>) -> Flags {
    facts
        .into_iter()
        .fold(0, |flags, (feature, holds)| flags | Flags::from(holds) << (feature as u16 - F::Empty as u16))
}

/// How much the values themselves differ from the examples', whatever stands around them.
pub fn oddness(features: &Features) -> f32 {
    (F::OtherShape as u16..=F::OtherLast as u16).map(|feature| features.get(feature)).sum()
}

/// How many values look cut short, or run into what stands beside them.
pub fn slips(features: &Features) -> f32 {
    let slips = [
        F::InnerGap,
        F::Unbalanced,
        F::CutsWord,
        F::OtherLeft,
        F::OtherRight,
        F::CutsCell,
        F::LeavesTail,
        F::HoldsKey,
        F::HoldsDelimiter,
        F::Overlaps,
        F::OverlapsLater,
    ];
    slips.into_iter().map(|slip| features.get(slip)).sum()
}

/// A value with its surroundings.
#[derive(Debug)]
pub struct Cell<'a> {
    pub spot: Spot,
    value: &'a str,
    pub columns: Range<usize>,
    pub kind: Kind,
    /// The symbols that touch it, where a space also stands for the line's edge.
    pub sides: (u8, u8),
    /// On each side, whether one space parts it from another word.
    is_crowded: (bool, bool),
    /// Whether a wide gap follows it, as in a column that is made for longer values.
    has_room: bool,
    pub ends_line: bool,
    pub key: Option<&'a str>,
    opening: Option<&'a str>,
    /// The skeletons of the text between it and its neighbours, if they are in its line.
    pub gaps: (Option<u64>, Option<u64>),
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
            has_room: after.starts_with("    ") && !after.trim_ascii_start().is_empty(),
            ends_line: after.trim_ascii_start().is_empty(),
            key: stem(before).or_else(|| key_before(before)),
            opening: Some(stem(before).unwrap_or(opening(line)))
                .filter(|word| indent(line) + word.len() <= spot.start),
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
    pub fn differences(&self, model: &Cell, doc: &Doc, is_first_line: bool) -> Flags {
        let (ours, theirs) = (&self.kind, &model.kind);
        let (new, lost) = (ours.alphabet & !theirs.alphabet, theirs.alphabet & !ours.alphabet);
        let has_key =
            |cell: &Cell| cell.kind.alphabet & Kind::SPACE != 0 && Mark::Key.next(cell.value, 0).is_some();
        let other_gap =
            |ours: Option<u64>, theirs: Option<u64>| ours.zip(theirs).is_some_and(|(a, b)| a != b);
        let is_delimiter = |side: u8| !is_wordy(side) && side != b' ' && new & 1 << side != 0;
        let is_loose = |ours: u8, theirs: u8| ours != theirs && b",;:=|\"".contains(&ours);
        let is_quoted = (self.sides == (b'"', b'"')) != (model.sides == (b'"', b'"'));
        let is_other_line = match model.opening {
            _ if is_first_line => false,
            Some(word) if word.len() > 1 => self.opening != model.opening,
            _ => doc.likeness(self.spot.line, model.spot.line) < 0.4,
        };
        let lengths = (self.value.len(), model.value.len());
        flags_of([
            (F::OtherShape, ours.shape != theirs.shape),
            (F::OtherSkeleton, ours.skeleton != theirs.skeleton),
            (F::NewSymbols, new & !(Kind::WORDY | Kind::SPACE) != 0),
            (F::NewClass, new & Kind::WORDY != 0),
            (F::LostClass, lost & Kind::WORDY != 0),
            (
                F::Apart,
                ours.alphabet & theirs.alphabet & Kind::WORDY == 0 && ours.alphabet != theirs.alphabet,
            ),
            (F::OtherFirst, ours.first != theirs.first),
            (F::OtherLast, ours.last != theirs.last),
            (F::NewSpace, new & Kind::SPACE != 0 && !model.has_room),
            (F::InnerGap, self.has_inner_gap() && !model.has_inner_gap()),
            (F::Unbalanced, new | lost != 0 && self.is_unbalanced() && !model.is_unbalanced()),
            (F::CutsWord, self.cuts().0 > model.cuts().0 || self.cuts().1 > model.cuts().1),
            (
                F::OtherLeft,
                self.sides.0 != model.sides.0
                    && (self.sides.0 != b' ' || !is_wordy(model.sides.0))
                    && !is_quoted,
            ),
            (F::OtherRight, self.sides.1 != model.sides.1 && self.sides.1 != b' ' && !is_quoted),
            (
                F::CutsCell,
                self.is_crowded.0 && !model.is_crowded.0 || self.is_crowded.1 && !model.is_crowded.1,
            ),
            (F::CutsWideCell, self.is_crowded.1 && model.has_room),
            (F::LeavesTail, model.ends_line && !self.ends_line && self.gaps.1.is_none() && !is_quoted),
            (
                F::Misaligned,
                self.columns.start != model.columns.start && self.columns.end != model.columns.end,
            ),
            (F::OtherKey, model.key.is_some() && self.key.map(opening) != model.key.map(opening)),
            (F::HoldsKey, has_key(self) && !has_key(model)),
            (F::HoldsDelimiter, (is_delimiter(model.sides.0) || is_delimiter(model.sides.1)) && !is_quoted),
            (F::LooseEnd, is_loose(ours.last, theirs.last) || is_loose(ours.first, theirs.first)),
            (F::FarLength, lengths.0.max(lengths.1) > 3 * lengths.0.min(lengths.1) + 2),
            (F::OtherGapBefore, other_gap(self.gaps.0, model.gaps.0) && !is_quoted),
            (F::OtherGapAfter, other_gap(self.gaps.1, model.gaps.1) && !is_quoted),
            (F::OtherLine, is_other_line),
        ])
    }
}
