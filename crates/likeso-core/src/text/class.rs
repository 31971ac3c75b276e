//! Classes of characters, and steps of one character as a reader sees it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_general_category::{GeneralCategory, get_general_category};

const JOINER: char = '\u{200d}';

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

/// Goes by Unicode's general categories, which exported Python and SQL can name too.
fn wide_kind(c: char) -> u8 {
    use GeneralCategory::*;
    match get_general_category(c) {
        LowercaseLetter => LOWER,
        UppercaseLetter => UPPER,
        TitlecaseLetter | ModifierLetter | OtherLetter => CASELESS,
        NonspacingMark | SpacingMark | EnclosingMark => MARK,
        SpaceSeparator | LineSeparator | ParagraphSeparator => SPACE,
        _ if c == '\u{85}' => SPACE,
        _ => SYMBOL,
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
///
/// A letter with its accents, a Hangul syllable, a flag or a joined emoji is one character. That is a
/// part of Unicode's rules for graphemes, small enough for exported code to follow exactly.
#[inline]
pub fn skip_chars(text: &str, mut at: usize, count: i32) -> Option<usize> {
    for _ in 0..count {
        at = character_end(text, at)?;
    }
    for _ in count..0 {
        // An ASCII character starts a character of its own, unless a joiner stands before it.
        let is_start =
            |start: &usize| text.as_bytes()[*start].is_ascii() && char_before(text, *start) != Some(JOINER);
        let known = (0..at).rev().find(is_start).unwrap_or(0);
        at = std::iter::successors(Some(known), |start| character_end(text, *start))
            .take_while(|start| *start < at)
            .last()?;
    }
    Some(at)
}

#[inline]
fn character_end(text: &str, at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    if bytes.get(at)?.is_ascii() && bytes.get(at + 1).is_none_or(u8::is_ascii) {
        return Some(at + 1);
    }
    let is_flag_half = |c: char| ('\u{1f1e6}'..='\u{1f1ff}').contains(&c);
    let first = char_after(text, at)?;
    let mut end = at + first.len_utf8();
    if is_flag_half(first) && char_after(text, end).is_some_and(is_flag_half) {
        end += first.len_utf8();
    }
    while let Some(c) = char_after(text, end) {
        end += match c {
            JOINER => c.len_utf8() + char_after(text, end + c.len_utf8()).map_or(0, char::len_utf8),
            '\u{1160}'..='\u{11ff}' | '\u{1f3fb}'..='\u{1f3ff}' => c.len_utf8(),
            _ if kind(c) == MARK => c.len_utf8(),
            _ => break,
        };
    }
    Some(end)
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
