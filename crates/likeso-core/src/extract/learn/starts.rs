//! The ways to a column's line and to its value's start, grouped by where they lead in each row.

use rustc_hash::FxHashSet;

use super::column::{Column, MOST_PROGRAMS, Row};
use super::doc::Spot;
use super::features::F;
use super::moves::{Target, Way};
use super::place::{edges_cost, first_line};
use super::tests_of;
use crate::counts::ln;
use crate::extract::language::{Finder, Mark, Move, Place};
use crate::extract::look::is_wordy;
use crate::extract::run::find::Found;

/// Finders that lack only their ends, and start at the same places.
pub struct Starts {
    pub at: Vec<Option<(usize, usize)>>,
    pub ways: Vec<Way<(Place, Finder)>>,
}

impl Column<'_> {
    /// The spots to propose finders from: the examples' own, and other copies of the first one's value.
    pub fn targets(&self, most: usize) -> Vec<(usize, Spot, Target<'_>, f32)> {
        let shown: Vec<(usize, Spot)> = self.shown().collect();
        let mut spots: Vec<(usize, Spot, f32)> = Vec::new();
        // The last examples are the corrections, which show what the first did not.
        for (row, spot) in shown.iter().take(1).chain(shown.iter().skip(1).rev()).take(most) {
            spots.push((*row, *spot, 0.0));
        }
        if let Some((row, own)) = shown.first() {
            let Row { lead, end, .. } = self.rows[*row];
            let lines =
                if self.is_first_line { lead..lead + 1 } else { lead.min(own.line)..end.min(own.line + 60) };
            let is_rival =
                |spot: &Spot| spot != own && edges_cost(self.doc, *spot) < edges_cost(self.doc, *own) + 0.7;
            spots.extend(
                self.doc
                    .find(self.doc.value(*own), lines)
                    .filter(is_rival)
                    .take(6)
                    .map(|spot| (*row, spot, 1.0)),
            );
        }
        // Quotes may be there only where a value needs them.
        let with_quotes = |(row, spot, displaced): &(usize, Spot, f32)| {
            let (before, after) = self.doc.around(*spot);
            let wider = || (*row, Spot::new(spot.line, spot.start - 1..spot.end + 1), *displaced);
            (before.ends_with('"') && after.starts_with('"')).then(wider)
        };
        spots.extend(spots.iter().find_map(with_quotes));
        let target = |(row, spot, displaced): (usize, Spot, f32)| {
            let others =
                self.others(row).filter(|other| other.line == spot.line).map(|other| other.start..other.end);
            let (line, value) = (self.doc.line(spot.line), spot.start..spot.end);
            (
                row,
                spot,
                Target { line, value, name: self.name, others: others.collect(), gutters: self.gutters },
                displaced,
            )
        };
        spots.into_iter().map(target).collect()
    }

    pub fn starts(&self, targets: &[(usize, Spot, Target, f32)], fit_all: bool) -> Vec<Starts> {
        let (mut groups, mut tried): (Vec<Starts>, FxHashSet<_>) = Default::default();
        let mut found = vec![None; self.table.len()];
        for (row, spot, target, displaced) in targets {
            for ((place, finder), features) in self.placed_starts(*row, *spot, target) {
                if !tried.insert((place, finder.when.clone(), finder.after, finder.start.clone())) {
                    continue;
                }
                let leads_to = |(row, value): &(usize, &str)| {
                    let at = self.locate(place, &finder, *row, 0, &mut found);
                    value.is_empty()
                        || at.is_some_and(|(line, at)| {
                            let rest = self.doc.line(line)[at..].trim_ascii_start();
                            [rest, rest.trim_start_matches('"')]
                                .iter()
                                .any(|rest| rest.starts_with(first_line(value)))
                        })
                };
                if fit_all && !self.wanted.iter().all(leads_to) {
                    continue;
                }
                let mut at: Vec<Option<(usize, usize)>> = Vec::with_capacity(self.rows.len());
                for row in 0..self.rows.len() {
                    // A heading that is not below the row before is that row's heading.
                    let earlier = row.checked_sub(1).filter(|_| place == Place::Heading);
                    let floor = earlier.map_or(0, |earlier| self.rows[earlier].lead);
                    at.push(self.locate(place, &finder, row, floor, &mut found).or_else(|| at[earlier?]));
                }
                let way = ((place, finder), features.with(F::Displaced, *displaced));
                match groups.iter_mut().find(|group| group.at == at) {
                    Some(group) => group.ways.push(way),
                    None => groups.push(Starts { at, ways: vec![way] }),
                }
            }
        }
        for group in &mut groups {
            group.ways.sort_by(|a, b| a.1.cost(F::TABLE).total_cmp(&b.1.cost(F::TABLE)));
            group.ways.truncate(MOST_PROGRAMS - 1);
        }
        groups
    }

    /// The ways to a spot's start, each with the ways to its line.
    fn placed_starts(&self, row: usize, spot: Spot, target: &Target) -> Vec<Way<(Place, Finder)>> {
        let finder = |after, (start, features): Way<Vec<Move>>| {
            (Finder { after, start, ..Finder::default() }, features)
        };
        let mut ways: Vec<Way<Finder>> = target.starts(0).into_iter().map(|way| finder(None, way)).collect();
        let left = self.settled.iter().filter_map(|column| Some((self.table[*column][row]?, *column)));
        if let Some((left, column)) =
            left.filter(|(left, _)| left.line == spot.line && left.end <= spot.start).max()
        {
            let chained = |(start, features): Way<Vec<Move>>| {
                finder(Some(column), (start, features.with(F::StartChained, 1.0)))
            };
            ways.extend(target.starts(left.end).into_iter().map(chained));
        }
        if self.is_first_line {
            return ways.into_iter().map(|(finder, features)| ((Place::First, finder), features)).collect();
        }
        ways.sort_by(|a, b| a.1.cost(F::TABLE).total_cmp(&b.1.cost(F::TABLE)));
        let (lead, guards, mut placed) =
            (self.rows[row].lead, tests_of::guards(&self.doc.lines[spot.line], spot.start), Vec::new());
        let mut found = vec![None; self.table.len()];
        for (rank, (finder, features)) in ways.into_iter().enumerate().take(30) {
            if let Some(depth) = spot.line.checked_sub(lead) {
                let below =
                    features.clone().with(F::PlaceBelow, 1.0).with(F::PlaceDistance, ln(depth.max(1)));
                placed.push((
                    (if depth == 0 { Place::First } else { Place::Below(depth as u32) }, finder.clone()),
                    below,
                ));
            }
            let is_telling = |step: &Move| match step {
                Move::Label(text) | Move::Past(Mark::Text(text), _) => {
                    text.bytes().any(is_wordy) || finder.start.len() == 1
                }
                step => matches!(step, Move::To(Mark::Like(_) | Mark::Part(_), _) | Move::Before(_)),
            };
            let plain = (finder.after.is_some() || finder.start.iter().any(is_telling))
                .then(|| (finder.clone(), features.clone()));
            let guarded = guards.iter().filter(|_| rank < 5 && finder.after.is_none()).map(|(test, cost)| {
                (
                    Finder { when: Some(test.clone()), ..finder.clone() },
                    features.clone().with(F::Guarded, 1.0).with(F::GuardCost, *cost),
                )
            });
            for (finder, features) in plain.into_iter().chain(guarded) {
                if spot.line < lead {
                    placed.push((
                        (Place::Heading, finder.clone()),
                        features.clone().with(F::PlaceHeading, 1.0),
                    ));
                    placed.push(((Place::Above, finder), features.with(F::PlaceAbove, 1.0)));
                    continue;
                }
                let passed = (lead..spot.line)
                    .filter(|line| self.start_in(&finder, row, *line, &mut found).is_some())
                    .count();
                if passed < 4 {
                    let features =
                        features.with(F::PlaceInside, 1.0).with(F::PlacePassedOver, (passed as f32).sqrt());
                    placed.push(((Place::Inside(passed as u32), finder), features));
                }
            }
        }
        placed.retain(|((place, finder), _)| *place != Place::First || finder.after.is_none());
        placed
    }

    fn start_in(
        &self,
        finder: &Finder,
        row: usize,
        line: usize,
        found: &mut Found,
    ) -> Option<(usize, usize)> {
        if let Some(column) = finder.after {
            found[column] =
                self.table[column][row].filter(|spot| spot.line == line).map(|spot| spot.start..spot.end);
        }
        let text = Some(&self.doc.lines[line]).filter(|text| !text.is_blank())?;
        Some((line, finder.start_in(text, found)?))
    }

    /// The line and offset at which a finder starts in a row, as the runner would find them.
    fn locate(
        &self,
        place: Place,
        finder: &Finder,
        row: usize,
        top: usize,
        found: &mut Found,
    ) -> Option<(usize, usize)> {
        let Row { lead, end, floor, .. } = self.rows[row];
        let mut start = |line: usize| self.start_in(finder, row, line, found);
        match place {
            Place::First => start(lead),
            Place::Below(depth) => Some(lead + depth as usize).filter(|line| *line < end).and_then(start),
            Place::Inside(passed) => (lead..end).filter_map(start).nth(passed as usize),
            Place::Above => (floor..lead).rev().find_map(start),
            Place::Heading => (top..lead).rev().filter(|line| !self.is_lead[*line]).find_map(start),
        }
    }
}
