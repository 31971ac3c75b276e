//! One reading of the examples, worked out in full: the lines that start records, and a field for each column.
//!
//! Each depends on the other. So fields are first learned on the lines most like the examples', which
//! helps to select the records, and are then learned again on those.

use super::column::{Candidate, Column, Hits, Row};
use super::doc::{Doc, Spot};
use super::features::F;
use super::header::Header;
use super::lines::Evidence;
use super::place::Placed;
use super::rows::{SEED_ROWS, delimiter, gutters};
use super::select::{Selection, select};
use crate::counts::mean;
use crate::extract::Examples;
use crate::extract::language::{Field, Place, Program};
use crate::extract::run::find::Found;
use crate::rank::{Choice, Features, Model};

const MOST_ROWS: usize = 72;
/// The search starts with so many examples, and adds those that its result gets wrong.
const FIRST_EXAMPLES: usize = 8;
const MOST_ROUNDS: usize = 12;

/// The examples with their places, and the line at which each starts.
pub struct Reading<'a> {
    pub doc: &'a Doc<'a>,
    pub examples: &'a Examples,
    pub placed: &'a [Placed],
    pub leads: Vec<usize>,
    pub header: Header,
    pub model: &'a Model,
}

/// A column's frontier, and the choice among it.
#[derive(Debug, Clone)]
pub struct Solved {
    pub candidates: Vec<Candidate>,
    pub choice: Choice,
    pub field: Field,
    /// The first line of each row that the candidates were run on.
    pub leads: Vec<usize>,
}

impl Solved {
    pub fn best(&self) -> &Candidate {
        &self.candidates[self.choice.best()]
    }
}

/// A program that fits the examples, with the evidence that it was chosen by.
#[derive(Debug, Clone)]
pub struct Plan {
    pub program: Program,
    pub selection: Selection,
    /// The features of each line that the examples leave open.
    pub lines: Vec<(usize, Features)>,
    pub columns: Vec<Solved>,
    /// Each record's first line and values.
    pub records: Vec<(usize, Vec<String>)>,
}

/// Why a reading gave no plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Records,
    Column(usize),
}

impl Reading<'_> {
    /// `known` says for each line whether it starts a record, if that is settled.
    pub fn plan(&self, mut known: Vec<Option<bool>>) -> Result<Plan, Failure> {
        let count = self.leads.len();
        let mut working: Vec<usize> =
            (0..count).filter(|index| index + 3 >= count || *index < FIRST_EXAMPLES - 3).collect();
        for column in 0..self.examples.columns.len() {
            let shows = |index: &usize| self.placed[*index].spots[column].is_some();
            if !working.iter().any(shows) && working.len() < 64 - MOST_ROUNDS {
                working.extend((0..count).find(shows));
            }
        }
        let mut failure = Failure::Records;
        for _ in 0..MOST_ROUNDS {
            working.sort_unstable();
            let mut plan = self.attempt(&working, known.clone())?;
            let mut struck =
                plan.records.iter().filter(|(_, values)| self.examples.not.contains(values)).peekable();
            let mut is_done = struck.peek().is_none();
            for (line, _) in struck {
                known[*line] =
                    Some(if known[*line].is_none() { false } else { return Err(Failure::Records) });
            }
            if let Some((index, column)) = self.first_mistake(&plan) {
                (failure, is_done) = (Failure::Column(column), false);
                if working.contains(&index) {
                    break;
                }
                working.push(index);
            }
            if is_done {
                plan.add_guesses(self.doc, self.examples, &self.leads);
                return Ok(plan);
            }
        }
        Err(failure)
    }

    fn first_mistake(&self, plan: &Plan) -> Option<(usize, usize)> {
        self.leads.iter().zip(&self.examples.records).enumerate().find_map(|(index, (lead, wanted))| {
            let Ok(found) = plan.records.binary_search_by_key(lead, |(line, _)| *line) else {
                return Some((index, 0));
            };
            Some((index, wanted.iter().zip(&plan.records[found].1).position(|(a, b)| a != b)?))
        })
    }

    fn attempt(&self, working: &[usize], known: Vec<Option<bool>>) -> Result<Plan, Failure> {
        let mut order = self.order(working);
        let in_first_line = |column: &usize| {
            working.iter().all(|index| {
                self.placed[*index].spots[*column].is_none_or(|spot| spot.line == self.leads[*index])
            })
        };
        let (heads, others): (Vec<usize>, Vec<usize>) = order.iter().copied().partition(in_first_line);
        let guesses = self.guesses_under_labels(&mut order);
        let first_spot = |index: &usize| {
            self.placed[*index].spots.iter().flatten().filter(|spot| spot.line == self.leads[*index]).min()
        };
        let firsts: Vec<Spot> = working.iter().filter_map(first_spot).copied().collect();
        let evidence = Evidence::new(self.doc, known, &firsts);

        let mut is_lead: Vec<bool> = evidence.known.iter().map(|known| *known == Some(true)).collect();
        evidence.seeds.iter().for_each(|seed| is_lead[*seed] = true);
        let rows = self.rows(working, &is_lead, SEED_ROWS);
        // A value that runs on needs the true records, so the first pass may fail where the second does not.
        let runs_on =
            |column: &usize| self.examples.records.iter().any(|record| record[*column].contains('\n'));
        let short: Vec<usize> = heads.iter().copied().filter(|column| !runs_on(column)).collect();
        let mut columns = self.columns(&short, &order, &rows, &is_lead, &guesses, true)?;
        let (first_selection, _) = self.select(&evidence, &columns)?;

        let rows = self.rows(working, &first_selection.is_lead, MOST_ROWS);
        let drafts: Vec<Field> =
            columns.iter().map(|solved| &solved.field).chain(&guesses).cloned().collect();
        columns = self.columns(&heads, &order, &rows, &first_selection.is_lead, &drafts, true)?;
        let (selection, lines) = self.select(&evidence, &columns)?;

        if !others.is_empty() {
            let rows = self.rows(working, &selection.is_lead, MOST_ROWS);
            let settled: Vec<Field> = columns.iter().map(|solved| solved.field.clone()).collect();
            columns.extend(self.columns(&others, &order, &rows, &selection.is_lead, &settled, false)?);
        }
        let fields = columns.iter().map(|solved| solved.field.clone()).chain(guesses).collect();
        let program = Program { split: self.doc.split.clone(), starts: selection.starts.clone(), fields };
        let records = super::outcome::records(self.doc, &program, &self.examples.columns);
        Ok(Plan { program, selection, lines, columns, records })
    }

    /// Learns these columns in turn. `known` has fields for first lines, which are drafts if `in_first_line`.
    fn columns(
        &self,
        wanted: &[usize],
        order: &[usize],
        rows: &[Row],
        is_lead: &[bool],
        known: &[Field],
        in_first_line: bool,
    ) -> Result<Vec<Solved>, Failure> {
        let (doc, width) = (self.doc, self.examples.columns.len());
        let mut table: Vec<Hits> = vec![Vec::new(); width];
        for row in rows {
            let values = self.values_in(row.lead, known.iter());
            for (column, hits) in table.iter_mut().enumerate() {
                let found = values[column]
                    .clone()
                    .filter(|range| !range.is_empty())
                    .map(|range| Spot::new(row.lead, range));
                hits.push(row.example.map_or(found, |example| self.placed[example].spots[column]));
            }
        }
        let open = || rows.iter().filter(|row| row.example.is_none());
        let (gutters, delimiter) = (gutters(doc, rows), delimiter(doc, rows).filter(|_| in_first_line));
        let mut settled: Vec<usize> =
            known.iter().filter(|_| !in_first_line).map(|field| field.column).collect();
        let mut solved = Vec::new();
        for &index in wanted {
            let position = order.iter().position(|column| *column == index).unwrap_or(0);
            let model_line = table[index]
                .iter()
                .zip(rows)
                .find_map(|(hit, row)| Some((hit.filter(|_| row.example.is_some())?.line, row.lead)));
            let (line, lead) = model_line.unwrap_or_default();
            let level = |row: &Row| (row.lead + line).saturating_sub(lead).min(doc.len() - 1);
            let value = |(row, example): (usize, &Row)| {
                Some((row, self.examples.records[example.example?][index].as_str()))
            };
            let column = Column {
                doc,
                rows,
                is_lead,
                index,
                name: &self.examples.columns[index],
                wanted: rows.iter().enumerate().filter_map(value).collect(),
                struck: self
                    .examples
                    .not
                    .iter()
                    .filter(|_| width == 1)
                    .map(|record| record[0].as_str())
                    .collect(),
                table: &table,
                settled: &settled,
                sides: (order[..position].iter().rev().copied().collect(), order[position + 1..].to_vec()),
                is_first_line: in_first_line,
                delimiter,
                alignment: mean(open().map(|row| doc.alignment(level(row), line))),
                label: self
                    .header
                    .label(index)
                    .filter(|label| in_first_line && self.may_be_under(index, label)),
                gutters: if in_first_line { &gutters } else { &[] },
            };
            let candidates = column.frontier(self.model);
            if candidates.is_empty() {
                return Err(Failure::Column(index));
            }
            let choice = self.model.choose(candidates.iter().map(|candidate| &candidate.behaviour));
            let best = &candidates[choice.best()];
            let field = best.fields[self.model.best_program(&best.behaviour)].clone();
            table[index].clone_from(&best.hits);
            if in_first_line || field.place != Place::First {
                settled.push(index);
            }
            solved.push(Solved {
                candidates,
                choice,
                field,
                leads: rows.iter().map(|row| row.lead).collect(),
            });
        }
        Ok(solved)
    }

    fn values_in<'f>(&self, line: usize, fields: impl Iterator<Item = &'f Field>) -> Box<Found> {
        let mut found: Box<Found> = vec![None; self.examples.columns.len()].into();
        for field in fields {
            found[field.column] = field.find(&self.doc.lines[line], &found).map(|(range, _)| range);
        }
        found
    }

    fn select(
        &self,
        evidence: &Evidence,
        columns: &[Solved],
    ) -> Result<(Selection, Vec<(usize, Features)>), Failure> {
        let fields: Vec<&Field> = columns.iter().map(|solved| &solved.field).collect();
        let values: Vec<Box<Found>> =
            (0..self.doc.len()).map(|line| self.values_in(line, fields.iter().copied())).collect();
        let mut lines = evidence.features(&fields, &values, &self.examples.columns);
        for record in &self.examples.not {
            let struck = self.struck_lines(record);
            for (_, features) in lines.iter_mut().filter(|(line, _)| struck.binary_search(line).is_ok()) {
                features.add(F::LineIsStruck, 1.0 / struck.len() as f32);
            }
        }
        let odds: Vec<(usize, f32)> =
            lines.iter().map(|(line, features)| (*line, self.model.score(features) as f32)).collect();
        Ok((select(self.doc, evidence, &values, &odds).ok_or(Failure::Records)?, lines))
    }
}
