//! Output features: how a column's values, and the text around them, differ from the examples'.

use rustc_hash::FxHashMap;

use super::cell::{Cell, Flags, flags_of, oddness, slips};
use super::column::{Column, Hits, Row};
use super::doc::Spot;
use super::features::F;
use super::header::overlap;
use super::keys::{is_marked, key_before, loosened, phrase_before, stem};
use crate::counts::{ln, mean};
use crate::extract::language::Mark;
use crate::extract::look::{hash, indent, is_blank, is_wordy, opening};
use crate::rank::Features;

/// The lines that start no record and look like this one, which heads the record at `lead`.
fn headings_like(column: &Column, heading: usize, lead: usize) -> Vec<usize> {
    let doc = column.doc;
    let look = |line: usize| {
        let (text, previous) = (doc.line(line), doc.lines[line].previous);
        (
            indent(text),
            text.trim_ascii_end().bytes().next_back().filter(|byte| !is_wordy(*byte)),
            previous.trim_ascii().is_empty(),
        )
    };
    let (word, own) = (opening(doc.line(heading)), look(heading));
    let is_alike = |line: &usize| {
        let theirs = look(*line);
        let opens_alike = word.len() > 1 && opening(doc.line(*line)) == word;
        let ends_alike = own.1.is_some() && own.1 == theirs.1 && (theirs.2 || !own.2);
        !column.is_lead[*line]
            && own.0 == theirs.0
            && (opens_alike || ends_alike || doc.likeness(*line, heading) > 0.75)
    };
    let is_heading = heading < lead && !(heading + 1..lead).any(|line| is_alike(&line));
    (0..doc.len()).take_while(|_| is_heading).filter(is_alike).collect()
}

/// Describes the results of many finders for one column.
pub struct Describer<'a> {
    column: &'a Column<'a>,
    models: Vec<Cell<'a>>,
    /// The share of the rows in which the example's key stands at all.
    key_share: f32,
    has_empty_example: bool,
    /// The flags and the skeleton of each value met so far, by its row.
    known: FxHashMap<(usize, Option<Spot>), (Flags, u64)>,
    /// The lines that look like the example's heading, if its value is in one.
    headings: Vec<usize>,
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
        let headings = column
            .shown()
            .next()
            .map_or(Vec::new(), |(row, spot)| headings_like(column, spot.line, column.rows[row].lead));
        Describer { column, headings, models, key_share, has_empty_example, known: FxHashMap::default() }
    }

    /// What excuses a row's having no value, and what speaks against it.
    fn empty_flags(&self, row: usize) -> Flags {
        let (column, (left, right)) = (self.column, self.column.neighbours(row));
        let Some(model) = self.models.first() else { return flags_of([(F::Empty, true)]) };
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
        let is_keyed = stem(before).or(key).map(has_value);
        let is_blank = line.bytes().take(model.spot.end).skip(model.spot.start).all(is_blank);
        flags_of([
            (F::Empty, true),
            (F::EmptyLeavesText, column.is_first_line && leaves_text),
            (F::KeyIsAbsent, is_keyed == Some(false)),
            (F::ColumnsAreBlank, column.is_first_line && is_blank),
            (F::LeftAtKey, is_keyed == Some(true)),
        ])
    }

    fn flags(&self, row: usize, hit: Option<Spot>) -> (Flags, u64) {
        let (column, Some(spot)) = (self.column, hit) else { return (self.empty_flags(row), 0) };
        let cell = Cell::new(column.doc, spot, column.neighbours(row));
        let differences =
            self.models.iter().map(|model| cell.differences(model, column.doc, column.is_first_line));
        let overlaps = |others: &[usize]| {
            others.iter().any(|other| column.table[*other][row].is_some_and(|other| other.overlaps(&spot)))
        };
        let next_heading = self.headings.get(self.headings.partition_point(|line| *line <= spot.line));
        // The columns after this one are only drafts.
        let own = flags_of([
            (F::Overlaps, overlaps(&column.sides.0)),
            (F::OverlapsLater, overlaps(&column.sides.1)),
            (F::OffLabel, column.label.as_ref().is_some_and(|label| !overlap(label, &cell.columns))),
            (F::SkipsHeading, next_heading.is_some_and(|line| *line < column.rows[row].lead)),
        ]);
        (differences.reduce(|all, flags| all & flags).unwrap_or(0) | own, cell.kind.skeleton)
    }

    pub fn describe(&mut self, hits: &Hits) -> Features {
        let (column, mut counts, mut skeletons) = (self.column, [0u32; Flags::BITS as usize], Vec::new());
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
        let is_marked = self.models.first().and_then(|model| model.key).is_some_and(is_marked);
        for (feature, count) in (F::Empty as u16..).zip(counts).filter(|(_, count)| *count > 0) {
            let is = |wanted: F| feature == wanted as u16;
            let (feature, scale) = match () {
                _ if is(F::Misaligned) => (feature, column.alignment * column.alignment),
                _ if is(F::ColumnsAreBlank) => (feature, column.alignment),
                _ if is(F::OtherKey) && !is_marked => (F::OtherBareKey.into(), self.key_share.sqrt()),
                _ if is(F::OtherKey) => (feature, self.key_share.sqrt()),
                _ => (feature, 1.0),
            };
            features.add(feature, scale * (count as f32 / rows).sqrt());
        }
        // Values that vary are no sign of a mistake while each fills its place as the example does.
        let kinds: [(F, &[F]); 5] = [
            (F::AnyCut, &[F::CutsWord, F::CutsWideCell, F::Unbalanced]),
            (F::AnyOverlap, &[F::Overlaps]),
            (F::AnyRunOver, &[F::InnerGap, F::HoldsKey, F::OverlapsLater]),
            (F::AnyOtherSide, &[F::OtherLeft, F::OtherRight]),
            (F::AnyEmpty, &[F::Empty]),
        ];
        for (any, kinds) in kinds {
            features.flag(any, kinds.iter().any(|kind| features.get(*kind) > 0.0));
        }
        features.add(F::OddButWhole, f32::from(slips(&features) == 0.0) * oddness(&features));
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
