//! Classes of characters, and steps of one character as a reader sees it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

const DIGIT: u8 = 1;
const UPPER: u8 = 2;
const LOWER: u8 = 4;
const CASELESS: u8 = 8;
const MARK: u8 = 16;
const SPACE: u8 = 32;
const SYMBOL: u8 = 64;
const LETTER: u8 = UPPER | LOWER | CASELESS | MARK;

const ASCII_KINDS: [u8; 128] = {
    let mut kinds = [SYMBOL; 128];
    let mut byte = 0;
    while byte < 128 {
        kinds[byte as usize] = match byte {
            b'0'..=b'9' => DIGIT,
            b'A'..=b'Z' => UPPER,
            b'a'..=b'z' => LOWER,
            b' ' | 9..=13 => SPACE,
            _ => SYMBOL,
        };
        byte += 1;
    }
    kinds
};

#[inline]
fn kind(c: char) -> u8 {
    match ASCII_KINDS.get(c as usize) {
        Some(kind) => *kind,
        None => wide_kind(c),
    }
}

fn wide_kind(c: char) -> u8 {
    if c.is_lowercase() {
        LOWER
    } else if c.is_uppercase() {
        UPPER
    } else if is_combining_mark(c) {
        MARK
    } else if c.is_alphabetic() {
        CASELESS
    } else if c.is_whitespace() {
        SPACE
    } else {
        SYMBOL
    }
}

/// A set of characters. Letters are those of any script, with their accents; digits are 0 to 9.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Class {
    Digit = DIGIT,
    Letter = LETTER,
    Upper = UPPER | MARK,
    Lower = LOWER | MARK,
    Alnum = LETTER | DIGIT,
    Space = SPACE,
    Symbol = SYMBOL,
    NonSpace = LETTER | DIGIT | SYMBOL,
    NonAlnum = SPACE | SYMBOL,
    NonDigit = LETTER | SPACE | SYMBOL,
}

impl Class {
    /// Which of `Digit`, `Letter`, `Space` and `Symbol` holds the character.
    pub fn of(c: char) -> Class {
        match kind(c) {
            DIGIT => Class::Digit,
            SPACE => Class::Space,
            SYMBOL => Class::Symbol,
            _ => Class::Letter,
        }
    }

    /// Whether the class holds the character.
    #[inline]
    pub fn has(self, c: char) -> bool {
        kind(c) & self as u8 != 0
    }

    /// Whether the character that starts at this offset is in the class.
    #[inline]
    pub fn is_at(self, text: &str, at: usize) -> bool {
        char_after(text, at).is_some_and(|c| self.has(c))
    }

    /// Whether the character that ends at this offset is in the class.
    #[inline]
    pub fn is_before(self, text: &str, at: usize) -> bool {
        char_before(text, at).is_some_and(|c| self.has(c))
    }

    /// The end of the run of this class that starts at `at`.
    #[inline]
    pub fn run_end(self, text: &str, at: usize) -> usize {
        skip_forward(text, at, self as u8)
    }

    /// The start of the run of this class that ends at `at`.
    #[inline]
    pub fn run_start(self, text: &str, at: usize) -> usize {
        skip_back(text, at, self as u8)
    }

    /// The first run that starts at or after `from`.
    #[inline]
    pub fn next_run(self, text: &str, from: usize) -> Option<Range<usize>> {
        let start = skip_forward(text, from, !(self as u8));
        (start < text.len()).then(|| start..self.run_end(text, start))
    }

    /// The last run that ends at or before `until`.
    #[inline]
    pub fn previous_run(self, text: &str, until: usize) -> Option<Range<usize>> {
        let end = skip_back(text, until, !(self as u8));
        (end > 0).then(|| self.run_start(text, end)..end)
    }
}

#[inline]
fn skip_forward(text: &str, mut at: usize, kinds: u8) -> usize {
    while let Some(c) = char_after(text, at).filter(|c| kind(*c) & kinds != 0) {
        at += c.len_utf8();
    }
    at
}

#[inline]
fn skip_back(text: &str, mut at: usize, kinds: u8) -> usize {
    while let Some(c) = char_before(text, at).filter(|c| kind(*c) & kinds != 0) {
        at -= c.len_utf8();
    }
    at
}

/// The character that starts at this byte offset.
#[inline]
pub fn char_after(text: &str, at: usize) -> Option<char> {
    let byte = *text.as_bytes().get(at)?;
    if byte.is_ascii() { Some(byte as char) } else { text.get(at..)?.chars().next() }
}

/// The character that ends at this byte offset.
#[inline]
pub fn char_before(text: &str, at: usize) -> Option<char> {
    let byte = *text.as_bytes().get(at.checked_sub(1)?)?;
    if byte.is_ascii() { Some(byte as char) } else { text.get(..at)?.chars().next_back() }
}

/// The offset `count` characters after `at`, or before it if negative; `None` past an end.
/// A letter with its accents, or a joined emoji, is one character.
#[inline]
pub fn skip_chars(text: &str, mut at: usize, count: i32) -> Option<usize> {
    let bytes = text.as_bytes();
    for _ in 0..count {
        let plain = bytes.get(at)?.is_ascii() && bytes.get(at + 1).is_none_or(u8::is_ascii);
        at += if plain { 1 } else { text[at..].graphemes(true).next()?.len() };
    }
    for _ in count..0 {
        let plain = bytes.get(at.checked_sub(1)?)?.is_ascii();
        at -= if plain { 1 } else { text[..at].graphemes(true).next_back()?.len() };
    }
    Some(at)
}

/// How many characters a reader sees in the text.
pub fn char_count(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    std::iter::successors(Some(0), |at| skip_chars(text, *at, 1)).count() - 1
}

/// Cuts text into atoms: runs of letters, of digits or of spaces, and single symbols.
pub fn atoms(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, c) = (at, char_after(text, at)?);
        at = match Class::of(c) {
            Class::Symbol => at + c.len_utf8(),
            class => class.run_end(text, at),
        };
        Some(start..at)
    })
}

/// Whether a person might cut the text here: between atoms, or at a hump of camelCase.
pub fn is_atom_edge(text: &str, at: usize) -> bool {
    let (Some(left), Some(right)) = (char_before(text, at), char_after(text, at)) else { return true };
    let class = Class::of(left);
    kind(right) != MARK
        && (class != Class::of(right)
            || class == Class::Symbol
            || (kind(left), kind(right)) == (LOWER, UPPER))
}
