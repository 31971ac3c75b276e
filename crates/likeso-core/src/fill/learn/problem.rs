//! Chooses the columns and rows that a search looks at.

use std::collections::{BTreeMap, BTreeSet};

use super::LONGEST_EXAMPLE;
use super::candidates::Candidate;
use super::rows::{Budget, Goal, Rows, fold};
use super::search::Search;
use crate::fill::language::Program;
use crate::fill::run::Evaluator;
use crate::fill::sample::Kept;
use crate::fill::{Example, Sample};
use crate::text::date::find_date;
use crate::text::{Class, Token, shape};

const MOST_COLUMNS: usize = 8;
/// The rows that a search starts with, beside the examples.
const WORKING_ROWS: usize = 64;
/// Long cells make each row dear, so there are only as many rows as fit in so many bytes.
const WORKING_BYTES: usize = 24_000;
const FEWEST_ROWS: usize = 10;
/// A search starts with this many examples.
const FIRST_EXAMPLES: usize = 10;
const WORK_FOR_A_BEHAVIOUR: usize = 4_000;
const LEAST_WORK: usize = 600_000;

/// The examples and the sample, with the columns that seem to matter.
#[derive(Debug)]
pub struct Problem<'a> {
    pub examples: Vec<&'a Example>,
    pub sample: &'a Sample,
    pub columns: Vec<usize>,
    /// Every kept row with its weight, the most telling first.
    pub kept: Vec<(&'a Kept, f32)>,
    /// How many of them a search starts with.
    pub working: usize,
}

pub fn cells(owned: &[String]) -> Vec<&str> {
    owned.iter().map(String::as_str).collect()
}

impl<'a> Problem<'a> {
    pub fn new(examples: Vec<&'a Example>, sample: &'a Sample) -> Problem<'a> {
        let columns = likely_columns(&examples);
        let kept = telling_rows(sample, &columns);
        let mut bytes = 0;
        let fits = |(kept, _): &&(&Kept, f32)| {
            bytes += columns.iter().map(|column| kept.cells[*column].len()).sum::<usize>();
            bytes <= WORKING_BYTES
        };
        let working =
            kept.iter().take(WORKING_ROWS).take_while(fits).count().max(FEWEST_ROWS).min(kept.len());
        Problem { examples, sample, columns, kept, working }
    }

    /// The examples that a search starts with: all if they are few, else one of each kind.
    pub fn first_examples(&self) -> Vec<usize> {
        if self.examples.len() <= FIRST_EXAMPLES {
            return (0..self.examples.len()).collect();
        }
        let mut outlines = BTreeSet::new();
        let is_new =
            |index: &usize| outlines.insert(shape::outline_key(&self.examples[*index].output)) || *index < 2;
        (0..self.examples.len()).filter(is_new).take(4).collect()
    }

    /// The rows for a search with these examples and these kept rows.
    pub fn rows(&self, examples: &[usize], others: &[usize]) -> Rows<'a> {
        let examples = examples
            .iter()
            .map(|index| (cells(&self.examples[*index].inputs), &self.examples[*index].output[..]));
        let others = others.iter().map(|index| (cells(&self.kept[*index].0.cells), self.kept[*index].1));
        Rows::new(examples.collect(), others.collect(), self.columns.clone())
    }

    /// The frontier for these rows, and whether the search ran out of budget.
    pub fn frontier(&self, rows: &Rows, most: usize) -> (Vec<Candidate>, bool) {
        let budget = Budget::new(LEAST_WORK + WORK_FOR_A_BEHAVIOUR * most);
        let all: Vec<(Vec<&str>, &str)> =
            self.examples.iter().map(|example| (cells(&example.inputs), &example.output[..])).collect();
        (Search::new(rows, &budget).frontier(&all, most), budget.is_spent())
    }

    /// The best programs without branches for these rows.
    pub fn single_paths(&self, rows: &Rows, most: usize) -> Vec<Program> {
        let budget = Budget::new(LEAST_WORK);
        let paths = Search::new(rows, &budget).paths(Goal { fit: rows.examples(), elsewhere: 0 }, most);
        paths.into_iter().flat_map(|path| path.programs).map(|(pieces, _)| Program::of(pieces)).collect()
    }

    /// The examples that the program does not reproduce, each with what it gives instead.
    pub fn misses<'p>(&'p self, program: &'p Program) -> impl Iterator<Item = (usize, Option<String>)> + 'p {
        let mut evaluator = Evaluator::default();
        self.examples.iter().enumerate().filter_map(move |(index, example)| {
            let mut out = String::new();
            let works = evaluator.run(program, &cells(&example.inputs), &mut out);
            (!works || out != example.output).then_some((index, works.then_some(out)))
        })
    }
}

/// The columns whose cells have most in common with the examples' results.
fn likely_columns(examples: &[&Example]) -> Vec<usize> {
    let shown: Vec<(&Example, String)> =
        examples.iter().filter(|e| !e.output.is_empty()).take(3).map(|e| (*e, fold(&e.output))).collect();
    let score = |column: usize| -> usize {
        shown.iter().map(|(example, output)| overlap(&example.inputs[column], output)).sum()
    };
    let is_short =
        |column: &usize| examples.iter().all(|example| example.inputs[*column].len() <= LONGEST_EXAMPLE);
    let mut columns: Vec<usize> = (0..examples[0].inputs.len()).filter(is_short).collect();
    columns.sort_by_cached_key(|column| std::cmp::Reverse(score(*column)));
    // A long result may draw on many columns, each of which it then holds in full.
    let is_held = |column: &&usize| {
        shown
            .iter()
            .all(|(e, output)| Token::Keyword(fold(e.inputs[**column].trim())).nth(output, 1).is_some())
    };
    let held = if shown.is_empty() { 0 } else { columns.iter().filter(is_held).count() };
    columns.truncate(MOST_COLUMNS.max((held + 2).min(4 * MOST_COLUMNS)));
    columns
}

/// A rough measure of how much of a folded result could come from the cell.
fn overlap(cell: &str, output: &str) -> usize {
    let cell = fold(&cell[..cell.floor_char_boundary(LONGEST_EXAMPLE)]);
    let words = Token::Run(Class::Alnum);
    let shared = |word: &str| {
        let ends = word.char_indices().map(|(at, c)| at + c.len_utf8()).take(24);
        let prefix = ends.take_while(|end| output.contains(&word[..*end])).last().unwrap_or(0);
        prefix * prefix.min(4) + 4 * usize::from(prefix == word.len())
    };
    let mut scores: Vec<usize> = words.matches(&cell).take(200).map(|word| shared(&cell[word])).collect();
    scores.sort_unstable_by(|a, b| b.cmp(a));
    let has_digits = |text: &str| text.contains(|c| Class::Digit.has(c));
    let typed = 8 * usize::from(find_date(&cell, 0).is_some())
        + 2 * usize::from(has_digits(&cell) && has_digits(output));
    scores.iter().take(4).sum::<usize>() + typed
}

/// The kept rows: in turns a row of a new shape from each column, then details, then plain values.
fn telling_rows<'a>(sample: &'a Sample, columns: &[usize]) -> Vec<(&'a Kept, f32)> {
    if sample.is_whole() && sample.head.len() <= WORKING_ROWS {
        return sample.head.iter().map(|kept| (kept, 1.0)).collect();
    }
    let mut ranked: Vec<(usize, &Kept, f32)> = Vec::new();
    // The weight grows more slowly than the count, so that a rare shape still has a say.
    let weight = |count: u64| 1.0 + 8.0 * (count as f32 / sample.rows() as f32).sqrt();
    for (place, column) in columns.iter().map(|column| &sample.columns[*column]).enumerate() {
        let turn = |index: usize, pace: usize| (index + 1) * pace * (1 + place / 2);
        ranked.extend(
            column
                .shapes
                .iter()
                .enumerate()
                .map(|(index, (kept, count))| (turn(index, 1), kept, weight(*count))),
        );
        ranked.extend(
            column
                .details
                .iter()
                .enumerate()
                .map(|(index, (kept, count))| (turn(index, 2), kept, weight(*count))),
        );
        ranked.extend(column.values.iter().enumerate().map(|(index, kept)| (turn(index, 3), kept, 1.0)));
    }
    ranked.extend(sample.head.iter().enumerate().map(|(index, kept)| ((index + 1) * 2, kept, 1.0)));
    ranked.sort_by_key(|(turn, kept, _)| (*turn, kept.row));
    let (mut places, mut rows): (BTreeMap<u64, usize>, Vec<(&Kept, f32)>) = Default::default();
    for (_, kept, weight) in ranked {
        let place = *places.entry(kept.row).or_insert(rows.len());
        match rows.get_mut(place) {
            Some((_, known)) => *known = known.max(weight),
            None => rows.push((kept, weight)),
        }
    }
    rows
}
