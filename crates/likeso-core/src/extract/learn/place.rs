//! Finds where the typed values sit. A value that occurs in many places is placed by its edges, by
//! its record's other values, by its column's name and by the examples before it.

use super::doc::{Doc, Spot};
use super::keys::{is_marked, key_before, naming};
use crate::counts::ln;
use crate::extract::look::{is_blank, is_wordy, symbol};

/// A record's values are looked for within so many lines of its rarest one, and headings further up.
const REACH: usize = 80;
const MOST_SPOTS: usize = 14;
const BEAM: usize = 10;
const MISSING: f32 = 8.0;
/// How far below the example before it a leading example is looked for first.
const HORIZON: usize = 400;

/// One example's place.
#[derive(Debug, Clone, Default)]
pub struct Placed {
    /// For each column, its value's first line, unless it is empty or was not found.
    pub spots: Vec<Option<Spot>>,
    pub cost: f32,
}

impl Placed {
    pub fn lines(&self) -> impl Iterator<Item = usize> + '_ {
        self.spots.iter().flatten().map(|spot| spot.line)
    }
}

pub fn first_line(value: &str) -> &str {
    value.lines().next().unwrap_or_default().trim_ascii_end()
}

/// The cost of cutting the text between `outer`, which is read away from the value, and `inner`.
fn edge_cost(inner: u8, mut outer: impl Iterator<Item = u8>) -> f32 {
    let (next, beyond) = (outer.next().unwrap_or(b' '), outer.next().unwrap_or(b' '));
    match next {
        _ if is_blank(next) => 0.05 * f32::from(is_wordy(beyond)),
        _ if is_wordy(next) && symbol(next) == symbol(inner) => 3.0,
        _ if is_wordy(next) => 1.2,
        b'.' | b'-' | b'_' if is_wordy(beyond) => 0.9,
        b':' | b'/' | b',' if beyond.is_ascii_digit() => 0.6,
        _ => 0.15,
    }
}

/// How unnatural it is to cut a value out at this spot.
pub fn edges_cost(doc: &Doc, spot: Spot) -> f32 {
    let ((before, after), value) = (doc.around(spot), doc.value(spot).as_bytes());
    edge_cost(value[0], before.bytes().rev()) + edge_cost(value[value.len() - 1], after.bytes())
}

/// Places examples one after another.
pub struct Placer<'a> {
    doc: &'a Doc<'a>,
    columns: &'a [String],
    /// For each column, its spot in the first example that has it.
    models: Vec<Option<Spot>>,
    /// The first line below the last example.
    cursor: usize,
    was_one_line: bool,
    /// The spots of the last example that stand above its last line, and so may head the next too.
    headings: Vec<Spot>,
    /// What it costs a leading example to pass over a line where it could stand.
    haste: f32,
}

impl<'a> Placer<'a> {
    pub fn new(doc: &'a Doc<'a>, columns: &'a [String]) -> Placer<'a> {
        Placer {
            doc,
            columns,
            models: vec![None; columns.len()],
            cursor: 0,
            was_one_line: false,
            headings: Vec::new(),
            haste: 0.6,
        }
    }

    /// Takes the first line that will do for each leading example.
    pub fn hasty(self) -> Placer<'a> {
        Placer { haste: 4.0, ..self }
    }

    /// Follows, for each column, the spot of the rarest value among the last examples. A correction is
    /// seldom as ambiguous as the first record, whose values may be all zeros.
    pub fn following(mut self, placed: &[Placed]) -> Placer<'a> {
        let copies = |spot: &Spot| self.doc.find(self.doc.value(*spot), 0..self.doc.len()).take(50).count();
        for (column, model) in self.models.iter_mut().enumerate() {
            *model = placed.iter().rev().take(6).filter_map(|placed| placed.spots[column]).min_by_key(copies);
        }
        self
    }

    /// Places all the records, given the place of the first.
    pub fn place_all(mut self, start: Placed, records: &[Vec<String>], first: usize) -> Vec<Placed> {
        let mut all = vec![start];
        for (index, record) in records.iter().enumerate().skip(1) {
            let last = &all[index - 1];
            self.cursor = last.lines().max().map_or(self.cursor, |line| self.cursor.max(line + 1));
            self.headings =
                last.spots.iter().flatten().filter(|spot| spot.line + 1 < self.cursor).copied().collect();
            self.was_one_line = last.lines().min() == last.lines().max();
            self.models.iter_mut().zip(&last.spots).for_each(|(model, spot)| *model = model.or(*spot));
            all.push(self.places(record, index < first).swap_remove(0));
        }
        all
    }

    /// The likely places of a record below the cursor, best first. There is at least one.
    pub fn places(&self, record: &[String], is_next: bool) -> Vec<Placed> {
        let values: Vec<&str> = record.iter().map(|value| first_line(value)).collect();
        let mut found = Vec::new();
        for horizon in [HORIZON, usize::MAX].into_iter().skip(usize::from(!is_next)) {
            let end = self.doc.len().min(self.cursor.saturating_add(horizon));
            found.extend(self.places_until(&values, end, is_next));
            let is_whole = |placed: &Placed| {
                placed.lines().count() == values.iter().filter(|value| !value.is_empty()).count()
            };
            if end == self.doc.len() || found.iter().any(is_whole) {
                break;
            }
        }
        found.push(Placed { spots: vec![None; values.len()], cost: f32::MAX });
        found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        found
    }

    fn places_until(&self, values: &[&str], end: usize, is_next: bool) -> Vec<Placed> {
        let filled = || values.iter().enumerate().filter(|(_, value)| !value.is_empty());
        let delay = |rank: usize| ln(rank + 1) * if is_next { self.haste } else { 0.25 };
        let most = if is_next && self.cursor > 0 { 3 } else { 8 };
        let Some((_, longest)) = filled().max_by_key(|(_, value)| value.len()) else { return Vec::new() };

        let holds_all = |line: &usize| filled().all(|(_, value)| self.doc.line(*line).contains(value));
        let mut last = usize::MAX;
        let lines = self.doc.find(longest, self.cursor..end).map(|spot| spot.line);
        let lines = lines.filter(|line| std::mem::replace(&mut last, *line) != *line).filter(holds_all);
        let (mut found, mut rank): (Vec<Placed>, usize) = (Vec::new(), 0);
        for line in lines.take(60 * most) {
            let mut placed = self.assign(values, line, 0);
            let spots: Vec<Spot> = placed.spots.iter().flatten().copied().collect();
            let is_apart = |index: usize| spots[..index].iter().all(|other| !other.overlaps(&spots[index]));
            let cuts: f32 = spots.iter().map(|spot| edges_cost(self.doc, *spot)).sum();
            let is_clean = match spots.len() {
                1 => placed.cost < 0.9,
                count => (0..count).all(is_apart) && cuts < 0.9 + 0.35 * count as f32,
            };
            placed.cost += delay(rank);
            rank += usize::from(is_clean);
            found.push(placed);
            if rank >= most || rank > 0 && most == 3 && filled().count() > 1 {
                break;
            }
        }
        if filled().count() == 1 || rank > 0 && (self.was_one_line || !is_next) {
            return found;
        }
        let clean_lines = |value: &str| -> Vec<usize> {
            let spots =
                self.doc.find(value, self.cursor..end).filter(|spot| edges_cost(self.doc, *spot) < 3.0);
            let mut lines: Vec<usize> = spots.map(|spot| spot.line).take(200).collect();
            lines.dedup();
            lines
        };
        let mut pivots: Vec<Vec<usize>> = filled().map(|(_, value)| clean_lines(value)).collect();
        pivots.retain(|lines| !lines.is_empty());
        pivots.sort_by_key(Vec::len);
        for lines in pivots.iter().take(2) {
            for line in lines.iter().take(most) {
                let mut placed = self.assign(values, *line, REACH);
                let top = placed.lines().filter(|line| *line >= self.cursor).min().unwrap_or(end);
                // Each value's earlier copies are records that would have been passed over.
                let passed = pivots.iter().map(|lines| lines.partition_point(|line| *line < top)).min();
                placed.cost += delay(passed.unwrap_or(0)) + 0.1 * delay(top - self.cursor.min(top));
                found.push(placed);
            }
        }
        found
    }

    /// The best spots for the values within `reach` lines of the pivot.
    fn assign(&self, values: &[&str], pivot: usize, reach: usize) -> Placed {
        let mut beam = vec![Placed::default()];
        for (column, value) in values.iter().enumerate() {
            let options =
                if value.is_empty() { Vec::new() } else { self.options(column, value, pivot, reach) };
            if options.is_empty() {
                for placed in &mut beam {
                    placed.spots.push(None);
                    placed.cost += if value.is_empty() { 0.0 } else { MISSING };
                }
                continue;
            }
            let mut steps: Vec<(f32, usize, Spot)> = Vec::new();
            for (index, placed) in beam.iter().enumerate() {
                steps.extend(
                    options
                        .iter()
                        .map(|(cost, spot)| (placed.cost + cost + step_cost(placed, spot), index, *spot)),
                );
            }
            steps.sort_by(|a, b| a.0.total_cmp(&b.0));
            let extend = |(cost, index, spot): &(f32, usize, Spot)| Placed {
                spots: beam[*index].spots.iter().copied().chain([Some(*spot)]).collect(),
                cost: *cost,
            };
            beam = steps.iter().take(BEAM).map(extend).collect();
        }
        beam.swap_remove(0)
    }

    fn options(&self, column: usize, value: &str, pivot: usize, reach: usize) -> Vec<(f32, Spot)> {
        let top = pivot.saturating_sub(reach);
        let mut spots: Vec<Spot> = self.doc.find(value, top..pivot + reach + 1).collect();
        let is_clean = |spot: &Spot| edges_cost(self.doc, *spot) < 1.0;
        if reach > 0 && !spots.iter().any(|spot| spot.line <= pivot && is_clean(spot)) {
            spots.extend(self.doc.find(value, 0..top).filter(is_clean).last());
        }
        let plain = |spot: Spot| {
            let behind = if self.headings.contains(&spot) { 0.3 } else { f32::from(spot.line < self.cursor) };
            (edges_cost(self.doc, spot) + 0.15 * ln(1 + spot.line.abs_diff(pivot)) + behind, spot)
        };
        let mut options: Vec<(f32, Spot)> = spots.into_iter().map(plain).collect();
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        options.truncate(3 * MOST_SPOTS);
        options.iter_mut().for_each(|(cost, spot)| *cost += self.context_cost(column, *spot));
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        options.truncate(MOST_SPOTS);
        options
    }

    fn context_cost(&self, column: usize, spot: Spot) -> f32 {
        let (before, after) = self.doc.around(spot);
        let Some(model) = self.models[column] else { return -0.9 * naming(&self.columns[column], before) };
        let (model_before, model_after) = self.doc.around(model);
        let key_cost = match key_before(model_before) {
            Some(key) if key_before(before) == Some(key) => return -0.1,
            Some(key) if is_marked(key) => 0.9,
            Some(_) => 0.1,
            None => 0.0,
        };
        let words = |text: &str| text.split_ascii_whitespace().take(64).count();
        let delimiter = model_before.chars().next_back().filter(|c| c.is_ascii_punctuation() || *c == '\t');
        if let Some(delimiter) = delimiter.filter(|delimiter| model_before.matches(*delimiter).count() > 1) {
            let count = |text: &str| text.matches(delimiter).count();
            return key_cost
                + 0.5 * f32::from(count(before) != count(model_before))
                + 0.3 * f32::from(!before.ends_with(delimiter));
        }
        let is_level = self.doc.is_level(spot, model);
        let stands_alike =
            is_level || words(before) == words(model_before) || words(after) == words(model_after);
        key_cost
            + 0.8 * f32::from(!stands_alike)
            + 0.5 * f32::from(self.doc.likeness(spot.line, model.line) < 0.4)
    }
}

/// Values are mostly typed in the order in which they stand, and stand close together.
fn step_cost(placed: &Placed, spot: &Spot) -> f32 {
    let Some(last) = placed.spots.iter().flatten().next_back() else {
        return 1e-4 * spot.start.min(999) as f32;
    };
    let overlap = 4.0 * f32::from(placed.spots.iter().flatten().any(|taken| taken.overlaps(spot)));
    let (top, bottom) = (placed.lines().min().unwrap_or(0), placed.lines().max().unwrap_or(0));
    let span_cost = |span: usize| 0.3 * ln(1 + span) + 0.02 * span.min(REACH) as f32;
    let growth = span_cost(bottom.max(spot.line) - top.min(spot.line)) - span_cost(bottom - top);
    let order = match spot.line.cmp(&last.line) {
        std::cmp::Ordering::Equal if spot.start >= last.end => 0.03 * ln(1 + spot.start - last.end),
        std::cmp::Ordering::Equal => 0.6,
        std::cmp::Ordering::Greater => 0.2,
        std::cmp::Ordering::Less if spot.line >= top => 0.6,
        std::cmp::Ordering::Less => 1.2,
    };
    overlap + growth + order
}
