//! The search for one column: finders that give the examples' values, grouped by their results.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Describer;
use super::doc::{Doc, Spot, ln};
use super::features::F;
use super::moves::{Target, Way};
use super::place::{edges_cost, first_line};
use super::{cover, tests_of};
use crate::extract::language::{Field, Finder, Mark, More, Move, Place};
use crate::extract::look::{indent, is_wordy};
use crate::extract::run::find::Found;
use crate::rank::{Behaviour, Features, Model};

/// Finders are proposed from so many examples, and checked on the others.
const MOST_SOURCES: usize = 3;
const MOST_PROGRAMS: usize = 4;
const MOST_BEHAVIOURS: usize = 40;
/// Where the best single finder costs more than this, several are tried together.
const POOR: f64 = 5.0;

/// A record in the sample.
#[derive(Debug, Clone, Copy)]
pub struct Row {
    /// Its first line.
    pub lead: usize,
    /// The first line of the next record.
    pub end: usize,
    /// The line after the first line of the record before.
    pub floor: usize,
    pub example: Option<usize>,
}

/// A finder's value in each row.
pub type Hits = Vec<Option<Spot>>;

/// All that the search for one column needs.
pub struct Column<'a> {
    pub doc: &'a Doc<'a>,
    pub rows: &'a [Row],
    /// For each line, whether it starts a record.
    pub is_lead: &'a [bool],
    pub index: usize,
    pub name: &'a str,
    /// The rows that are examples, with their values.
    pub wanted: Vec<(usize, &'a str)>,
    /// Values that were struck out.
    pub struck: Vec<&'a str>,
    /// For each column, its spot in each row as far as it is known.
    pub table: &'a [Hits],
    /// The columns whose finders are settled, so that this one may start from their values.
    pub settled: &'a [usize],
    /// The columns that stand before this one and after it, nearest first.
    pub sides: (Vec<usize>, Vec<usize>),
    pub is_first_line: bool,
    /// How well the rows' words stand in the example's columns.
    pub alignment: f32,
    pub gutters: &'a [bool],
}

/// Fields that give the same results.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub hits: Hits,
    pub fields: Vec<Field>,
    pub behaviour: Behaviour,
}

/// Finders that lack only their ends, and start at the same places.
struct Starts {
    at: Vec<Option<(usize, usize)>>,
    ways: Vec<Way<(Place, Finder)>>,
}

impl<'a> Column<'a> {
    /// The examples that have a value, as their rows and its spots.
    pub fn shown(&self) -> impl Iterator<Item = (usize, Spot)> + '_ {
        self.wanted.iter().filter_map(|(row, _)| Some((*row, self.table[self.index][*row]?)))
    }

    pub fn neighbours(&self, row: usize) -> (Option<Spot>, Option<Spot>) {
        let nearest = |columns: &[usize]| columns.iter().find_map(|column| self.table[*column][row]);
        (nearest(&self.sides.0), nearest(&self.sides.1))
    }

    pub fn others(&self, row: usize) -> impl Iterator<Item = Spot> + '_ {
        self.sides.0.iter().chain(&self.sides.1).filter_map(move |column| self.table[*column][row])
    }

    /// The distinct behaviours that fit the examples, best first under the hand-set costs.
    pub fn frontier(&self, model: &Model) -> Vec<Candidate> {
        let mut describer = Describer::new(self);
        let mut found = self.singles(true, &mut describer);
        let is_poor = found.iter().all(|candidate| -model.log_mass(&candidate.behaviour) > POOR);
        if self.wanted.len() > 1 && (is_poor || self.wanted.iter().any(|(_, value)| value.is_empty())) {
            let pool = self.singles(false, &mut describer);
            let lists = cover::lists(self, pool, &mut describer, model);
            found.extend(lists);
        }
        let mut scored: Vec<(f64, Candidate)> =
            found.into_iter().map(|one| (model.log_mass(&one.behaviour), one)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = FxHashSet::default();
        scored.retain(|(_, candidate)| seen.insert(candidate.hits.clone()));
        scored.into_iter().take(MOST_BEHAVIOURS).map(|(_, candidate)| candidate).collect()
    }

    /// Fields of one finder that fit all the examples, or else at least one.
    fn singles(&self, fit_all: bool, describer: &mut Describer) -> Vec<Candidate> {
        let targets = self.targets(if fit_all { MOST_SOURCES } else { 2 * MOST_SOURCES });
        let mut ends: Vec<Way<Move>> = Vec::new();
        for way in targets.iter().flat_map(|(_, _, target, _)| target.ends()) {
            if ends.iter().all(|(known, _)| *known != way.0) {
                ends.push(way);
            }
        }
        let runs_on = self.wanted.iter().any(|(_, value)| value.contains('\n'));
        let ends: Vec<Way<Finder>> = if runs_on {
            let way = |(more, cost)| {
                (Finder { more: Some(more), ..Finder::default() }, Features::default().with(F::RunsOn, cost))
            };
            [(More::Record, 0.0), (More::Indented, 1.0), (More::Paragraph, 2.0)].map(way).into()
        } else {
            ends.into_iter().map(|(end, features)| (Finder { end, ..Finder::default() }, features)).collect()
        };
        let (mut found, mut places): (Vec<Candidate>, FxHashMap<Hits, usize>) = Default::default();
        for starts in self.starts(&targets, fit_all) {
            for (end, end_features) in &ends {
                let hit = |row: usize| {
                    let (line, start) = starts.at[row]?;
                    Some(Spot::new(line, end.value_from(self.doc.line(line), start)?))
                };
                let fits = |(row, value): &(usize, &str)| self.gives(*row, hit(*row), end.more, value);
                let is_useful = |wanted: &(usize, &str)| !wanted.1.is_empty() && fits(wanted);
                if !(if fit_all { self.wanted.iter().all(fits) } else { self.wanted.iter().any(is_useful) }) {
                    continue;
                }
                let hits: Hits = (0..self.rows.len()).map(hit).collect();
                let index = *places.entry(hits).or_insert_with_key(|hits| {
                    let behaviour = Behaviour { shared: describer.describe(hits), programs: Vec::new() };
                    found.push(Candidate { hits: hits.clone(), fields: Vec::new(), behaviour });
                    found.len() - 1
                });
                for ((place, start), features) in &starts.ways {
                    let finder = || Finder { end: end.end.clone(), more: end.more, ..start.clone() };
                    let features =
                        self.in_context(features.plus(end_features), &found[index].behaviour.shared);
                    found[index].offer(features, || self.field(*place, vec![finder()]));
                }
            }
        }
        found
    }

    pub fn field(&self, place: Place, finders: Vec<Finder>) -> Field {
        Field { column: self.index, place, finders, format: None }
    }

    /// Adds what a finder's features mean for this text: columns need aligned rows, and keys may be optional.
    fn in_context(&self, features: Features, shared: &Features) -> Features {
        let any = |wanted: &[F]| f32::from(wanted.iter().any(|feature| features.get(*feature) > 0.0));
        let by_columns =
            any(&[F::StartColumn, F::StartUnderWord, F::StartUnderCell, F::EndColumn, F::EndWordsBefore]);
        let by_key = (any(&[F::StartMarkedKey]) + 0.7 * any(&[F::StartBareKey])).min(1.0)
            * (1.0 - any(&[F::KeyIsData, F::KeyHasDigits]));
        let (is_marked, named) = (any(&[F::StartMarkedKey]) > 0.0, features.get(F::KeyIsNamed));
        let kinds = [
            F::OtherShape,
            F::OtherSkeleton,
            F::NewSymbols,
            F::NewClass,
            F::LostClass,
            F::Apart,
            F::OtherFirst,
            F::OtherLast,
        ];
        let (empty, odd) = (shared.get(F::Empty), kinds.iter().map(|kind| shared.get(*kind)).sum::<f32>());
        features
            .with(F::RaggedColumns, by_columns * (1.0 - self.alignment))
            .with(
                if is_marked { F::EmptyWithKey } else { F::EmptyWithBareKey },
                by_key * shared.get(F::KeyIsAbsent),
            )
            .with(F::EmptyWithNamedKey, named * shared.get(F::KeyIsAbsent))
            .with(F::OddWithKey, by_key * odd)
            .with(F::EmptyUnderColumns, by_columns * self.alignment * empty)
    }

    /// Whether a row's hit is this value.
    pub fn gives(&self, row: usize, hit: Option<Spot>, more: Option<More>, value: &str) -> bool {
        let (Some(spot), Some(more)) = (hit, more) else {
            return hit.map_or("", |spot| self.doc.value(spot)) == value;
        };
        let own = self.doc.line(spot.line);
        let below = self.doc.lines[spot.line + 1..self.rows[row].end.max(spot.line + 1)].iter();
        let taken = below.take_while(|line| more.takes(indent(own), line)).map(|line| line.text);
        [&own[spot.start..]].into_iter().chain(taken).collect::<Vec<_>>().join("\n").trim_ascii() == value
    }

    /// The spots to propose finders from: the examples' own, and other copies of the first one's value.
    fn targets(&self, most: usize) -> Vec<(usize, Spot, Target<'_>, f32)> {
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

    fn starts(&self, targets: &[(usize, Spot, Target, f32)], fit_all: bool) -> Vec<Starts> {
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
                            self.doc.line(line)[at..].trim_ascii_start().starts_with(first_line(value))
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
                step => matches!(step, Move::To(Mark::Like(_), _)),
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

impl Candidate {
    /// Keeps a field if it is among the cheapest few.
    fn offer(&mut self, features: Features, field: impl FnOnce() -> Field) {
        let (programs, cost) = (&mut self.behaviour.programs, features.cost(F::TABLE));
        let rank = programs.partition_point(|known| known.cost(F::TABLE) <= cost);
        if rank < MOST_PROGRAMS {
            programs.insert(rank, features);
            programs.truncate(MOST_PROGRAMS);
            self.fields.insert(rank, field());
            self.fields.truncate(MOST_PROGRAMS);
        }
    }
}
