//! What stands around a change. The places of a good edit are alike in most of that, and the look-alikes
//! that it leaves out are not.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::features::F;
use crate::counts::ln;
use crate::edit::lines::{self, is_word, words};
use crate::edit::run::guard::Setting;
use crate::rank::Features;

/// For each trait, the feature for a few places that differ in it from the shown ones, and the feature for
/// shown places that would have to agree in it by chance.
const TRAITS: [(F, F); 18] = [
    (F::OtherBefore, F::SameBefore),
    (F::OtherSignBefore, F::SameSignBefore),
    (F::OtherWordBefore, F::SameWordBefore),
    (F::OtherAfter, F::SameAfter),
    (F::OtherSignAfter, F::SameSignAfter),
    (F::OtherWordAfter, F::SameWordAfter),
    (F::OtherLineStart, F::SameLineStart),
    (F::OtherLineWord, F::SameLineWord),
    (F::OtherLineEnd, F::SameLineEnd),
    (F::OtherHead, F::SameHead),
    (F::OtherTail, F::SameTail),
    (F::OtherIndent, F::SameIndent),
    (F::OtherBracket, F::SameBracket),
    (F::OtherSkeleton, F::SameSkeleton),
    (F::OtherFirst, F::SameFirst),
    (F::OtherLast, F::SameLast),
    (F::OtherFirstWord, F::SameFirstWord),
    (F::OtherLineSigns, F::SameLineSigns),
];
/// How many bytes on either side of a change are read.
const SIGHT: usize = 160;
/// Other traits already say that a word is missing, so this value is not held against a place.
const NO_WORD: u32 = 0;

/// A change's traits, each as a hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Look([u32; TRAITS.len()]);

fn hash(value: impl Hash) -> u32 {
    FxBuildHasher.hash_one(value) as u32
}

/// A sign as itself, and other characters by their kind.
pub fn class(c: Option<char>) -> char {
    match c {
        Some(c) if is_word(c) => 'a',
        Some(c) if !c.is_whitespace() => c,
        _ => ' ',
    }
}

fn fine_class(c: Option<char>) -> char {
    match c {
        Some(c) if c.is_ascii_digit() => '0',
        Some(c) if c.is_uppercase() => 'A',
        _ => class(c),
    }
}

/// The text without the minus of a number that it starts with, which does not make it another kind of text.
pub fn unsigned(text: &str) -> &str {
    text.strip_prefix('-').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(text)
}

/// One bit for each sign that the text holds.
pub fn signs(text: &str) -> u128 {
    text.bytes().filter(u8::is_ascii_punctuation).fold(0, |signs, sign| signs | 1 << sign)
}

/// The text's signs, with one `a` for the words and blanks between two of them.
fn skeleton(text: &str) -> u32 {
    let mut classes: Vec<char> = text.chars().map(|c| class(Some(c))).filter(|c| *c != ' ').collect();
    classes.dedup();
    hash(classes)
}

impl Look {
    pub fn of(text: &str, change: &Range<usize>) -> Look {
        let start = lines::line_start(text, change.start)
            .max(text.floor_char_boundary(change.start.saturating_sub(SIGHT)));
        let own = text[change.start..text.floor_char_boundary(change.end.min(change.start + SIGHT))].trim();
        let takes_lines = !change.is_empty() && lines::is_line_start(text, change.end);
        let end = lines::line_end(text, change.end).min(text.floor_char_boundary(change.end + SIGHT));
        let (head, tail) = (text[start..change.start].trim_start(), &text[change.end..end]);
        let tail = if takes_lines { "" } else { tail.trim_end() };
        let line = lines::line(text, change.start).trim();
        let [own, line] = [own, line].map(unsigned);
        let word = |word: Option<&str>| word.map_or(NO_WORD, hash);
        let side = |c: Option<char>| hash((c.is_some(), class(c)));
        Look([
            side(head.chars().next_back()),
            hash(fine_class(head.trim_end().chars().next_back())),
            word(words(head).next_back()),
            side(tail.chars().next()),
            hash(fine_class(unsigned(tail.trim_start()).chars().next())),
            word(words(tail).next()),
            hash(fine_class(line.chars().next())),
            word(words(head).next()),
            hash(class(line.chars().next_back())),
            skeleton(head),
            skeleton(tail),
            hash(lines::indentation(text, change.start).is_empty()),
            hash(Setting::at(text, change.start).open.last()),
            skeleton(own),
            hash(fine_class(own.chars().next())),
            hash(fine_class(own.chars().next_back())),
            word(words(own).next()),
            hash(signs(line)),
        ])
    }

    /// The share of its traits that the nearest of the others has too.
    pub fn likeness(&self, others: &[Look]) -> f32 {
        let same = |other: &Look| self.0.iter().zip(other.0).filter(|(a, b)| **a == *b).count();
        others.iter().map(same).max().unwrap_or(0) as f32 / TRAITS.len() as f32
    }
}

/// How the places that are left differ from those that were shown.
pub fn features(shown: &[Look], left: &[Look]) -> Features {
    let (mut features, mut strangeness) = (Features::default(), vec![0.0; left.len()]);
    if left.is_empty() {
        return features;
    }
    for (index, (other, same)) in TRAITS.into_iter().enumerate() {
        let is_among = |look: &Look, looks: &[Look]| looks.iter().any(|seen| seen.0[index] == look.0[index]);
        let alike = left.iter().filter(|look| is_among(look, shown)).count();
        if alike == left.len() || shown.iter().all(|look| look.0[index] == NO_WORD) {
            continue;
        }
        // A trait that varies all over says little of any one place.
        let share = alike as f32 / left.len() as f32;
        let repeats = (1..shown.len()).filter(|nth| is_among(&shown[*nth], &shown[..*nth])).count().min(3);
        features.add(other, share);
        features.add(same, repeats as f32 * (ln(left.len() + shown.len()) - ln(alike + shown.len())));
        let unlike = left.iter().zip(&mut strangeness).filter(|(look, _)| !is_among(look, shown));
        unlike.for_each(|(_, sum)| *sum += share);
    }
    let unlikeness = || left.iter().map(|look| 1.0 - look.likeness(shown));
    let outlier = (strangeness.into_iter().fold(1.5, f32::max) - 1.5).sqrt();
    features
        .with(F::Outlier, outlier)
        .with(F::OutlierLater, outlier * ln(shown.len().clamp(1, 3)))
        .with(F::Unlike, unlikeness().sum::<f32>() / left.len() as f32 * ln(1 + left.len()))
        .with(F::MostUnlike, unlikeness().fold(0.0, f32::max) * 3.0)
}
