//! The evidence that a recurring key gives for a line's starting a record.

use super::doc::{Doc, Spot};
use super::features::F;
use super::keys::{is_marked, key_before, loosened, phrase_before, stem};
use crate::counts::mean;
use crate::extract::language::Trait;
use crate::extract::look::opening;
use crate::rank::Features;

/// The words before the first value, if they recur.
pub struct Key {
    pub is_marked: bool,
    /// For each line, whether it has them.
    pub lines: Vec<bool>,
    /// The share of those lines that stand apart from the others, as in records of many lines.
    pub sparseness: f32,
}

impl Key {
    pub fn of(doc: &Doc, firsts: &[Spot]) -> Option<Key> {
        let before = doc.around(firsts[0]).0;
        let whole = Some(before.trim_ascii())
            .filter(|text| (1..60).contains(&text.len()) && !Trait::HasDigit.holds(text));
        let first_word = Some(opening(before))
            .filter(|word| word.len() > 1 && word.len() < before.trim_ascii_start().len());
        let starts = |text: &str| (Trait::Starts(loosened(text)), is_marked(text));
        let has = |text: &str| (Trait::Has(loosened(text)), is_marked(text));
        let tests = [
            stem(before).map(|name| (starts(name).0, true)),
            whole.map(starts),
            phrase_before(before).map(has),
            key_before(before).map(has),
            first_word.map(starts),
        ];
        tests.into_iter().flatten().find_map(|(test, is_marked)| {
            let lines: Vec<bool> = doc.lines.iter().map(|line| test.holds(line.text)).collect();
            let with_key = || (0..lines.len()).filter(|line| lines[*line]);
            // In a table, the first word of a row is no key just because the next row has another.
            let is_row = |line: usize| {
                !is_marked
                    && line + 1 < doc.len()
                    && doc.alignment(line, line + 1) > 0.6
                    && doc.likeness(line, line + 1) > 0.6
            };
            let is_apart = |line: usize| {
                lines.get(line + 1) != Some(&true) && (line == 0 || !lines[line - 1]) && !is_row(line)
            };
            let sparseness = mean(with_key().map(|line| f32::from(is_apart(line))));
            let recurs = firsts.iter().all(|spot| lines[spot.line]) && with_key().count() > 1;
            recurs.then_some(Key { is_marked, lines, sparseness })
        })
    }

    pub fn describe(&self, line: usize, features: &mut Features) {
        if self.lines[line] {
            features.add(F::LineHasKey, 1.0);
            features.add(F::LineHasSparseKey, self.sparseness);
        } else {
            features.add(if self.is_marked { F::LineLacksMarkedKey } else { F::LineLacksBareKey }, 1.0);
            features.add(F::LineLacksSparseKey, self.sparseness);
        }
    }
}
