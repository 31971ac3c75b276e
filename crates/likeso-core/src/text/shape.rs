//! Shapes: what is left of a text when its letters and digits are forgotten.
//!
//! In a shape `9` stands for digits, `A` for capitals, `a` for other letters, and a space for spaces.
//! Any other character stands for itself.

pub mod lanes;

use std::cell::Cell;
use std::sync::LazyLock;

use wide::u8x16;

use self::lanes::within;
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
#[inline(always)]
pub fn key(text: &str) -> u64 {
    const SLOTS: usize = 4096;
    thread_local! {
        /// A column has few exact shapes, so most keys have been worked out before.
        static RECENT: [Cell<(u64, u64)>; SLOTS] = const { [const { Cell::new((0, 0)) }; SLOTS] };
    }
    let fingerprint = fingerprint(text);
    let slot = fingerprint as usize % SLOTS;
    let (known, key) = RECENT.with(|recent| recent[slot].get());
    if known == fingerprint {
        return key;
    }
    let key = hash_runs(text);
    RECENT.with(|recent| recent[slot].set((fingerprint, key)));
    key
}

#[inline(never)]
fn hash_runs(text: &str) -> u64 {
    let (mut hash, mut length) = (0u64, 0u64);
    for_each_run(text, |_, symbol| (hash, length) = (mix(hash, symbol), length + 1));
    length.min(255) << 56 | hash >> 8
}

/// Calls `visit` with the byte offset and the symbol of each run, in order.
///
/// The insides of ASCII runs are skipped 16 bytes at a time.
#[inline(always)]
fn for_each_run(text: &str, mut visit: impl FnMut(usize, u32)) {
    let (bytes, mut last) = (text.as_bytes(), u32::MAX);
    let mut base = 0;
    while base < bytes.len() {
        let mut starts = possible_starts(&bytes[base..bytes.len().min(base + 64)]);
        while starts != 0 {
            let at = base + starts.trailing_zeros() as usize;
            let symbol = match ASCII_SYMBOLS.get(usize::from(bytes[at])) {
                Some(symbol) => u32::from(*symbol),
                None => wide_symbol(text, at),
            };
            if symbol != last {
                visit(at, symbol);
                last = symbol;
            }
            starts &= starts - 1;
        }
        base += 64;
    }
}

/// The symbol of the character at `at`, which is not ASCII.
#[inline]
fn wide_symbol(text: &str, at: usize) -> u32 {
    /// Latin, Greek, Cyrillic, Hebrew and Arabic, without a search of Unicode's tables.
    static TWO_BYTES: LazyLock<Vec<char>> = LazyLock::new(|| ('\0'..'\u{800}').map(symbol).collect());
    match text.as_bytes()[at..] {
        [first @ ..0xE0, second, ..] => {
            TWO_BYTES[usize::from(first & 0x1F) << 6 | usize::from(second & 0x3F)].into()
        }
        _ => text[at..].chars().next().map_or(0, |c| symbol(c).into()),
    }
}

/// A bit for each of 1 to 64 bytes, except those inside a character or inside a run of ASCII.
#[inline(always)]
fn possible_starts(bytes: &[u8]) -> u64 {
    let repeated = |first: u8, last: u8| {
        let class = lanes::places(bytes, |block| within(block, first, last));
        class & class << 1
    };
    let inside = repeated(b'0', b'9') | repeated(b'A', b'Z') | repeated(b'a', b'z');
    !(inside | lanes::places(bytes, |block| within(block, 0x80, 0xBF))) & u64::MAX >> (64 - bytes.len())
}

/// A hash that two texts share only if they have the same shape, and that texts of the same
/// [`exact`] shape share if they are ASCII. It takes a few instructions and no loop over runs.
#[inline(always)]
pub(crate) fn fingerprint(text: &str) -> u64 {
    lanes::hash(
        text.as_bytes(),
        #[inline(always)]
        |block| {
            // Takes each digit or letter down to the first of its class.
            let excess = |first: u8, last: u8| (block - u8x16::splat(first)) & within(block, first, last);
            block - (excess(b'0', b'9') | excess(b'A', b'Z') | excess(b'a', b'z'))
        },
    )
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn runs_are_those_of_the_shape(text in "([a-z]{1,9}|[A-Z]{1,3}|[0-9]{1,5}|[ \t/:@`{éЖ\u{301}]|\\PC){0,40}") {
            let mut symbols = String::new();
            super::for_each_run(&text, |_, symbol| symbols.extend(char::from_u32(symbol)));
            prop_assert_eq!(super::key(&text), super::hash_runs(&symbols));
            prop_assert_eq!(symbols, super::of(&text));
        }

        #[test]
        fn fingerprints_tell_exact_shapes_apart(text in "[ -~]{1,50}", at: prop::sample::Index, new in "[ -~]") {
            let (mut other, at) = (text.clone(), at.index(text.len()));
            other.replace_range(at..=at, &new);
            let is_alike = super::fingerprint(&text) == super::fingerprint(&other);
            prop_assert_eq!(is_alike, super::exact(&text) == super::exact(&other));
        }
    }
}
