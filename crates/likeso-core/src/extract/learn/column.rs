//! The search for one column: finders that give the examples' values, grouped by their results.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::oddness;
use super::cover;
use super::doc::{Doc, Spot};
use super::features::F;
use super::moves::Way;
use super::outputs::Describer;
use crate::extract::language::{Field, Finder, Mark, More, Move, Place};
use crate::extract::look::indent;
use crate::rank::{Behaviour, Features, Model};

/// Finders are proposed from so many examples, and checked on the others.
const MOST_SOURCES: usize = 3;
pub const MOST_PROGRAMS: usize = 4;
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
    /// The character columns of its label in a header.
    pub label: Option<Range<usize>>,
    /// The symbol that nearly every row has equally often, if there is one.
    pub delimiter: Option<char>,
}

/// Fields that give the same results.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub hits: Hits,
    pub fields: Vec<Field>,
    pub behaviour: Behaviour,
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
        // An example in quotes does not show where a value without them ends.
        let word = (Finder { end: Move::Past(Mark::Word, 1), ..Finder::default() }, Features::of(F::EndWord));
        let unquoting = |(end, features): &Way<Finder>| {
            (Finder { unquote: true, ..end.clone() }, features.clone().with(F::Unquotes, 1.0))
        };
        let usual = ends.iter().all(|(end, _)| *end != word.0).then_some(&word);
        let unquoting: Vec<Way<Finder>> =
            ends.iter().chain(usual).filter(|_| !runs_on).map(unquoting).collect();
        let (mut found, mut places): (Vec<Candidate>, FxHashMap<Hits, usize>) = Default::default();
        for starts in self.starts(&targets, fit_all) {
            let is_quoted = |(line, start): &(usize, usize)| self.doc.line(*line)[*start..].starts_with('"');
            let has_quotes = starts.at.iter().flatten().any(is_quoted);
            for (end, end_features) in ends.iter().chain(unquoting.iter().filter(|_| has_quotes)) {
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
                    let finder = || Finder {
                        end: end.end.clone(),
                        more: end.more,
                        unquote: end.unquote,
                        ..start.clone()
                    };
                    let delimited = start
                        .start
                        .last()
                        .into_iter()
                        .chain([&end.end])
                        .filter(|step| self.is_delimiter(step))
                        .count();
                    let features = self.in_context(
                        features.plus(end_features).with(F::EvenDelimiter, delimited as f32),
                        &found[index].behaviour.shared,
                    );
                    found[index].offer(features, || self.field(*place, vec![finder()]));
                }
            }
        }
        found
    }

    pub fn field(&self, place: Place, finders: Vec<Finder>) -> Field {
        Field { column: self.index, place, finders, format: None }
    }

    fn is_delimiter(&self, step: &Move) -> bool {
        let (Move::Past(Mark::Text(text), 1..) | Move::Until(Mark::Text(text)) | Move::Label(text)) = step
        else {
            return false;
        };
        text.chars().eq(self.delimiter) && self.delimiter.is_some()
    }

    /// Adds what a finder's features mean for this text: columns need aligned rows, and keys may be optional.
    fn in_context(&self, features: Features, shared: &Features) -> Features {
        let any = |wanted: &[F]| f32::from(wanted.iter().any(|feature| features.get(*feature) > 0.0));
        let by_columns =
            any(&[F::StartColumn, F::StartUnderWord, F::StartUnderCell, F::EndColumn, F::EndWordsBefore]);
        let by_key = (any(&[F::StartMarkedKey]) + 0.7 * any(&[F::StartBareKey, F::StartBeforeKey])).min(1.0)
            * (1.0 - any(&[F::KeyIsData, F::KeyHasDigits]));
        let (is_marked, named) = (any(&[F::StartMarkedKey]) > 0.0, features.get(F::KeyIsNamed));
        let (empty, odd) = (shared.get(F::Empty), oddness(shared));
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
