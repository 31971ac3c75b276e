//! The line of labels above an aligned table. It says where a column is.

use std::ops::Range;

use super::doc::{Doc, Spot};
use super::place::Placed;
use super::plan::Reading;
use crate::extract::language::{Field, Finder, Mark, Move, Place};

/// So many lines above the first example are searched.
const REACH: usize = 12;
/// A label has at most so many words.
const MOST_WORDS: usize = 4;

/// A word's letters and digits in lower case, and its character columns.
type Word = (String, Range<usize>);

/// Each column's label, if it has one, as character columns.
pub struct Header(Vec<Option<Range<usize>>>);

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn words(doc: &Doc, line: usize) -> Vec<Word> {
    let word = |range: Range<usize>| {
        let spot = Spot::new(line, range);
        (letters(doc.value(spot)), doc.columns(spot))
    };
    Mark::Word.matches(doc.line(line), 0).take(100).map(word).collect()
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// The words that spell the name, or else the only word that shortens it or that it shortens.
fn label(words: &[Word], name: &str) -> Option<Range<usize>> {
    let name = letters(name);
    let spells = |run: &&[Word]| run.iter().flat_map(|(word, _)| word.chars()).eq(name.chars());
    let exact = (1..=MOST_WORDS).flat_map(|count| words.windows(count)).find(spells);
    let is_short = |(word, _): &&Word| {
        word.len().min(name.len()) > 2 && (name.starts_with(word) || word.starts_with(&name))
    };
    let near: Vec<_> = words.iter().filter(is_short).collect();
    let exact = exact.filter(|_| !name.is_empty()).map(|run| run[0].1.start..run[run.len() - 1].1.end);
    exact.or_else(|| (near.len() == 1).then(|| near[0].1.clone()))
}

/// Whether this line has no numbers, and words that stand over those of the other.
fn is_header(above: &[Word], row: &[Word]) -> bool {
    let count = |holds: fn(&Range<usize>, &Range<usize>) -> bool| {
        row.iter().filter(|(_, word)| above.iter().any(|(_, label)| holds(word, label))).count()
    };
    let is_number = |(word, _): &Word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_digit());
    above.iter().filter(|(word, _)| !word.is_empty()).count() > 2
        && !above.iter().any(is_number)
        && count(overlap) * 2 >= row.len()
        && count(|word, label| word.start == label.start || word.end == label.end) > 1
}

impl Header {
    /// The header of the table in which the first example starts at `lead`.
    pub fn above(doc: &Doc, lead: usize, names: &[String], first: &Placed) -> Header {
        let row = words(doc, lead);
        let headers = (lead.saturating_sub(REACH)..lead)
            .map(|line| words(doc, line))
            .filter(|above| is_header(above, &row));
        let named =
            headers.map(|above| (names.iter().map(|name| label(&above, name)).collect::<Vec<_>>(), above));
        let Some((mut labels, above)) = named.max_by_key(|(labels, _)| labels.iter().flatten().count())
        else {
            return Header(vec![None; names.len()]);
        };
        // An empty column with another name has the one label between its neighbours that stands over nothing.
        let own = |column: usize| {
            first.spots.get(column)?.filter(|spot| spot.line == lead).map(|spot| doc.columns(spot))
        };
        for column in (1..names.len()).filter(|column| first.spots[*column].is_none()) {
            let right = if column + 1 == names.len() {
                Some(usize::MAX)
            } else {
                own(column + 1).map(|next| next.start)
            };
            let (Some(left), Some(right), None) = (own(column - 1), right, &labels[column]) else { continue };
            let is_free = |label: &&Range<usize>| {
                left.end < label.start
                    && label.end < right
                    && row.iter().all(|(_, word)| !overlap(word, label))
            };
            if let [only] = above.iter().map(|(_, label)| label).filter(is_free).collect::<Vec<_>>()[..] {
                labels[column] = Some(only.clone());
            }
        }
        Header(labels)
    }

    pub fn label(&self, column: usize) -> Option<Range<usize>> {
        self.0[column].clone()
    }

    /// The field for a column that no example shows, if all their lines are blank under its label.
    fn guess(&self, doc: &Doc, column: usize, leads: &[usize]) -> Option<Field> {
        let label = self.label(column)?;
        let is_free = |line: &usize| words(doc, *line).iter().all(|(_, word)| !overlap(word, &label));
        leads.iter().all(is_free).then_some(())?;
        // Values may have several words, unless that would take in what the example has next.
        let next =
            words(doc, leads[0]).into_iter().map(|(_, word)| word.start).find(|start| *start >= label.end);
        let start = Move::Under(Mark::Word, label.start as u32, label.end as u32);
        let runs_over = |line: usize| {
            let cell = start.from(doc.line(line), 0).and_then(|at| Mark::Cell.next(doc.line(line), at));
            cell.zip(next).is_some_and(|(cell, next)| doc.columns(Spot::new(line, cell)).end > next)
        };
        let is_row = |line: &usize| {
            doc.likeness(*line, leads[0]) > 0.5 && !is_header(&words(doc, *line), &words(doc, leads[0]))
        };
        let is_tight = (leads[0]..doc.len()).filter(|line| runs_over(*line)).any(|line| is_row(&line));
        let end = Move::Past(if is_tight { Mark::Word } else { Mark::Cell }, 1);
        let finders = vec![Finder { start: vec![start], end, ..Finder::default() }];
        Some(Field { column, place: Place::First, finders, format: None })
    }
}

impl Reading<'_> {
    /// The fields for the columns that no example shows and a label names. Each gets its place in the order,
    /// so that the other columns keep off its values.
    pub fn guesses_under_labels(&self, order: &mut Vec<usize>) -> Vec<Field> {
        let is_unshown =
            |column: &usize| self.examples.records.iter().all(|record| record[*column].is_empty());
        let unshown = (0..self.examples.columns.len()).filter(is_unshown);
        let guesses: Vec<Field> =
            unshown.filter_map(|column| self.header.guess(self.doc, column, &self.leads)).collect();
        for guess in &guesses {
            let start = self.header.label(guess.column).map_or(0, |label| label.start);
            let is_later = |column: &usize| {
                let spot = self.placed[0].spots[*column].filter(|spot| spot.line == self.leads[0]);
                spot.is_some_and(|spot| self.doc.columns(spot).start > start)
            };
            order.insert(order.iter().position(is_later).unwrap_or(order.len()), guess.column);
        }
        guesses
    }

    /// Whether the first example has this column's value under the label.
    pub fn may_be_under(&self, column: usize, label: &Range<usize>) -> bool {
        let (value, lead) = (&self.examples.records[0][column], self.leads[0]);
        !value.is_empty()
            && self.doc.find(value, lead..lead + 1).any(|spot| overlap(&self.doc.columns(spot), label))
    }
}
