//! Shapes: what is left of a text when its letters and digits are forgotten.
//!
//! In a shape `9` stands for digits, `A` for capitals, `a` for other letters, and a space for spaces.
//! Any other character stands for itself.

use super::Class;

#[inline]
fn symbol(c: char) -> char {
    match Class::of(c) {
        Class::Digit => '9',
        Class::Space => ' ',
        Class::Letter if c.is_uppercase() => 'A',
        Class::Letter => 'a',
        _ => c,
    }
}

const ASCII_SYMBOLS: [u8; 128] = {
    let mut symbols = [0; 128];
    let mut byte = 0;
    while byte < 128 {
        symbols[byte as usize] = match byte {
            b'0'..=b'9' => b'9',
            b'A'..=b'Z' => b'A',
            b'a'..=b'z' => b'a',
            9..=13 => b' ',
            _ => byte,
        };
        byte += 1;
    }
    symbols
};

/// The shape, with one symbol for each run.
///
/// ```
/// assert_eq!(likeso_core::text::shape::of("Flat 12, Oslo"), "Aa 9, Aa");
/// ```
pub fn of(text: &str) -> String {
    let mut symbols: Vec<char> = text.chars().map(symbol).collect();
    symbols.dedup();
    symbols.into_iter().collect()
}

/// The shape with one symbol for each character, so that widths count.
pub fn exact(text: &str) -> String {
    text.chars().map(symbol).collect()
}

/// A hash of the text's shape, the same on every machine. A shape has the key of its texts,
/// and a shorter shape has a smaller key.
#[inline]
pub fn key(text: &str) -> u64 {
    let (mut hash, mut length, mut last) = (0u64, 0u64, u32::MAX);
    let mut add = |symbol: u32| {
        hash = if symbol == last { hash } else { mix(hash, symbol) };
        length += u64::from(symbol != last);
        last = symbol;
    };
    if text.is_ascii() {
        text.bytes().for_each(|byte| add(ASCII_SYMBOLS[usize::from(byte & 127)].into()));
    } else {
        text.chars().for_each(|c| add(symbol(c).into()));
    }
    length.min(255) << 56 | hash >> 8
}

/// A hash of the outline: the shape without letter case, and with a series of words as one.
pub fn outline_key(text: &str) -> u64 {
    let (mut hash, mut last) = (0u64, '\0');
    let mut chars = text.chars().map(symbol).map(|s| if s == 'A' { 'a' } else { s }).peekable();
    while let Some(symbol) = chars.next() {
        let joins_words = last == 'a' && matches!(symbol, ' ' | '-' | '\'') && chars.peek() == Some(&'a');
        if symbol != last && !joins_words {
            (hash, last) = (mix(hash, symbol.into()), symbol);
        }
    }
    hash
}

#[inline]
fn mix(hash: u64, symbol: u32) -> u64 {
    (hash.rotate_left(23) ^ u64::from(symbol + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The end of the text at `at` that has this shape, if there is one.
pub(super) fn match_at(shape: &str, is_exact: bool, text: &str, mut at: usize) -> Option<usize> {
    for wanted in shape.chars() {
        let mut run = text[at..].chars().take_while(|c| symbol(*c) == wanted).map(char::len_utf8);
        at += run.next()?;
        if !is_exact {
            at += run.sum::<usize>();
        }
    }
    Some(at)
}
