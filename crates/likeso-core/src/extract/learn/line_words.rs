//! The evidence that the words around the examples' values give for a line's starting a record, as in a log
//! with many kinds of message.

use std::ops::Range;

use super::doc::Doc;
use super::features::F;
use crate::extract::language::{Mark, Trait};
use crate::rank::Features;

const FEWEST_WORDS: u32 = 3;
const MOST_WORDS: usize = 16;
/// A word in fewer lines than this is data.
const FEWEST_LINES: usize = 3;

/// The recurring words that all examples have outside their values.
pub struct Wording {
    /// For each line, a bit for each of them that it has.
    lines: Vec<u32>,
    all: u32,
    /// Those that are missing from the line most like the examples that is known to start no record.
    telling: u32,
}

impl Wording {
    /// `values` are those of the first of the `models`, which are the examples' lines.
    pub fn new(doc: &Doc, models: &[usize], known: &[Option<bool>], values: &[Range<usize>]) -> Wording {
        let (text, mut lines, mut all) = (doc.line(models[0]), vec![0u32; doc.len()], 0u32);
        let is_free = |word: &Range<usize>| {
            word.len() > 2 && values.iter().all(|value| value.end <= word.start || word.end <= value.start)
        };
        for (bit, word) in Mark::Letters.matches(text, 0).filter(is_free).take(MOST_WORDS).enumerate() {
            let test = Trait::Has(text[word].to_owned());
            let holds: Vec<bool> = doc.lines.iter().map(|line| test.holds(line.text)).collect();
            if models.iter().all(|line| holds[*line])
                && holds.iter().filter(|holds| **holds).count() >= FEWEST_LINES
            {
                all |= 1 << bit;
                lines.iter_mut().zip(holds).for_each(|(bits, holds)| *bits |= u32::from(holds) << bit);
            }
        }
        let skipped = lines.iter().zip(known).filter(|(bits, known)| **known == Some(false) && **bits != 0);
        let nearest = skipped.map(|(bits, _)| *bits).max_by_key(|bits| bits.count_ones());
        Wording { lines, all, telling: nearest.map_or(0, |bits| all & !bits) }
    }

    /// Whether the line has all the words, if they are enough to make a phrase.
    pub fn is_in(&self, line: usize) -> bool {
        self.all.count_ones() >= FEWEST_WORDS && self.lines[line] == self.all
    }

    pub fn describe(&self, line: usize, features: &mut Features) {
        let (lacking, count) = (self.all & !self.lines[line], self.all.count_ones());
        if count >= FEWEST_WORDS {
            features.add(F::LineLacksWords, lacking.count_ones() as f32 / count as f32);
        }
        features.flag(F::LineLacksTellingWords, self.telling != 0 && lacking & self.telling == self.telling);
    }
}
