//! Typed values that are not in the text as they stand. Each is traced to its source, the rule is
//! learned for the sources, and the fill language then leads from those to the values.

use super::doc::{Doc, Spot};
use super::place::{Placed, first_line};
use super::plan::Plan;
use crate::extract::Examples;
use crate::extract::language::Mark;
use crate::fill::{self, language::Piece};
use crate::text::date::find_date;
use crate::text::{edit_distance, quoted};
use crate::{Error, Result};

/// A source has at most so many words.
const MOST_WORDS: usize = 6;
/// So many lines are searched for a source or for the nearest match.
const MOST_LINES: usize = 3000;

/// The columns with a value that has no spot.
pub fn columns(placed: &[Placed], examples: &Examples) -> Vec<usize> {
    let lacks = |column: usize| {
        placed
            .iter()
            .zip(&examples.records)
            .any(|(placed, record)| placed.spots[column].is_none() && !record[column].is_empty())
    };
    (0..examples.columns.len()).filter(|column| lacks(*column)).collect()
}

/// The runs of letters and of digits, in lower case and without leading zeros.
fn parts(text: &str) -> Vec<String> {
    let runs = Mark::Letters.matches(text, 0).chain(Mark::Digits.matches(text, 0));
    runs.map(|run| text[run].trim_start_matches('0').to_lowercase()).collect()
}

/// The words of a line that hold most of a value, with a score for that.
fn source_in(doc: &Doc, line: usize, wanted: &[String]) -> Option<(usize, Spot)> {
    let text = doc.line(line);
    let words: Vec<_> = Mark::Word.matches(text, 0).take(200).collect();
    let held = |word: &std::ops::Range<usize>| {
        let ours = parts(&text[word.clone()]);
        let joined = ours.concat();
        let holds = |part: &String| ours.contains(part) || part.len() > 2 && joined.contains(part.as_str());
        wanted
            .iter()
            .take(64)
            .enumerate()
            .fold(0u64, |mask, (bit, part)| mask | u64::from(holds(part)) << bit)
    };
    let masks: Vec<u64> = words.iter().map(held).collect();
    let mut best: Option<(usize, Spot)> = None;
    for first in (0..words.len()).filter(|word| masks[*word] != 0) {
        let mut mask = 0;
        for last in first..words.len().min(first + MOST_WORDS) {
            mask |= masks[last];
            let size: usize = (0..wanted.len().min(64))
                .filter(|bit| mask >> bit & 1 == 1)
                .map(|bit| wanted[bit].len().max(1))
                .sum();
            let score = (4 * size).saturating_sub(last - first);
            if best.is_none_or(|(top, _)| score > top) {
                best = Some((score, Spot::new(line, words[first].start..words[last].end)));
            }
        }
    }
    best
}

/// The spot, or the date that it touches with it, without brackets around.
fn widened(doc: &Doc, mut spot: Spot) -> Spot {
    let (text, mut from) = (doc.line(spot.line), 0);
    while let Some(date) = find_date(text, from).filter(|date| date.start < spot.end) {
        if date.end > spot.start {
            (spot.start, spot.end) = (spot.start.min(date.start), spot.end.max(date.end));
        }
        from = date.end;
    }
    let value = doc.value(spot);
    let inner = value.trim_start_matches(['[', '(', '"']);
    spot.start += value.len() - inner.len();
    spot.end = spot.start + inner.trim_end_matches([']', ')', '"', ',', ';']).len();
    spot
}

/// The examples with each value of these columns replaced by its source.
pub fn sources(doc: &Doc, placed: &[Placed], examples: &Examples, columns: &[usize]) -> Result<Examples> {
    let mut sources = Examples { not: Vec::new(), ..examples.clone() };
    let mut cursor = 0;
    for (index, (placed, record)) in placed.iter().zip(&mut sources.records).enumerate() {
        let sure = || {
            (0..placed.spots.len())
                .filter(|column| !columns.contains(column))
                .filter_map(|column| Some(placed.spots[column]?.line))
        };
        let mut lines: Vec<usize> = match sure().min().zip(sure().max()) {
            Some((top, bottom)) => {
                (top..doc.len().min(bottom + 8)).chain((top.saturating_sub(8)..top).rev()).collect()
            }
            None => (cursor..doc.len().min(cursor + MOST_LINES)).collect(),
        };
        lines.truncate(MOST_LINES);
        for &column in columns {
            if record[column].is_empty() {
                continue;
            }
            let wanted = parts(&record[column]);
            let found = lines.iter().filter_map(|line| source_in(doc, *line, &wanted));
            // The record's own lines come first, and win a near tie.
            let best = found.reduce(|best, next| {
                if next.0 > best.0 + 4 * usize::from(sure().any(|line| line == best.1.line)) {
                    next
                } else {
                    best
                }
            });
            let Some((_, spot)) = best else { return Err(not_found(doc, examples, index, column)) };
            record[column] = doc.value(widened(doc, spot)).to_owned();
            cursor = cursor.max(spot.line + 1);
        }
    }
    Ok(sources)
}

/// Learns how a column's sources become the typed values, and rewrites the plan's records so.
pub fn add_format(plan: &mut Plan, sources: &Examples, examples: &Examples, column: usize) -> Option<()> {
    let pairs =
        sources.records.iter().zip(&examples.records).filter(|(source, _)| !source[column].is_empty());
    let pairs: Vec<fill::Example> =
        pairs.map(|(source, typed)| fill::Example::new(&[&source[column]], &typed[column])).collect();
    let rows: Vec<[&str; 1]> = plan.records.iter().map(|(_, values)| [values[column].as_str()]).collect();
    let learned = fill::learn(
        &[examples.columns[column].clone()],
        &pairs,
        &fill::Sample::of(1, &rows),
        &fill::Options::default(),
    )
    .ok()?;
    // A slip of the finger can be explained too, but only by making text up or by cutting words apart.
    let pieces = || learned.rule.program().branches.iter().flat_map(|branch| &branch.then);
    let invents = pieces().any(|piece| matches!(piece, Piece::Text(text) if text.chars().any(char::is_alphanumeric) && !is_unit(text)));
    if invents || !learned.notes.is_empty() || pairs.iter().any(|pair| is_slip(&pair.inputs[0], &pair.output))
    {
        return None;
    }
    for (_, values) in &mut plan.records {
        values[column] = learned.rule.apply(&[&values[column]]).unwrap_or_default();
    }
    plan.program.fields.iter_mut().find(|field| field.column == column)?.format =
        Some(learned.rule.program().clone());
    Some(())
}

/// Whether a constant is a letter that layouts of dates have.
fn is_unit(text: &str) -> bool {
    matches!(text, "T" | "Z")
}

/// Whether two texts differ in just a letter or two.
fn is_slip(source: &str, typed: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let (source, typed) = (letters(source), letters(typed));
    typed.len() > 3
        && source.len() < 200
        && !source.starts_with(&typed)
        && (1..=2).contains(&edit_distance(&source, &typed))
}

/// Names a value that could not be placed, with the text most like it.
pub fn not_found(doc: &Doc, examples: &Examples, index: usize, column: usize) -> Error {
    let value = first_line(&examples.records[index][column]);
    let name = format!("{} ({}, example {})", quoted(value), examples.columns[column], index + 1);
    if let Some(spot) = doc.find(value, 0..doc.len()).next() {
        return Error::NothingFits(format!(
            "{name} is in line {}, but not with the rest of its record and below the example before it; give examples in the text's order",
            doc.numbers[spot.line]
        ));
    }
    let nearest = nearest(doc, value).map(|spot| {
        format!("; the nearest is {} in line {}", quoted(doc.value(spot)), doc.numbers[spot.line])
    });
    Error::NothingFits(format!("{name} is not in the text{}", nearest.unwrap_or_default()))
}

fn nearest(doc: &Doc, value: &str) -> Option<Spot> {
    let value = &value[..value.floor_char_boundary(100)];
    let shared = |line: &usize| {
        let text = doc.line(*line).as_bytes();
        value
            .as_bytes()
            .windows(3.min(value.len()))
            .filter(|three| memchr::memmem::find(text, three).is_some())
            .count()
    };
    let mut lines: Vec<usize> = (0..doc.len()).collect();
    lines.sort_by_cached_key(|line| std::cmp::Reverse(shared(line)));
    let stretches = |line: usize| {
        let atoms: Vec<_> = crate::text::atoms(doc.line(line)).take(400).collect();
        let spans = (0..atoms.len()).flat_map(|first| (first..atoms.len()).map(move |last| (first, last)));
        let spots = spans.map(|(first, last)| Spot::new(line, atoms[first].start..atoms[last].end));
        spots
            .filter(|spot| (spot.end - spot.start).abs_diff(value.len()) <= 2 + value.len() / 4)
            .collect::<Vec<_>>()
    };
    lines.into_iter().take(8).flat_map(stretches).min_by_key(|spot| edit_distance(doc.value(*spot), value))
}
