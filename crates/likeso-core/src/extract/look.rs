//! How a line or a value looks, in forms that are quick to compare.

use super::run::scan::run_end;
use crate::text::shape;

#[inline(always)]
pub(super) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// Whether a byte belongs to a letter or a digit. All that is not ASCII counts as letters.
#[inline(always)]
pub(super) fn is_wordy(byte: u8) -> bool {
    const WORDY: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    WORDY[usize::from(byte)]
}

pub(super) fn indent(text: &str) -> usize {
    text.bytes().take_while(|byte| is_blank(*byte)).count()
}

/// `9` for a digit, `a` for a letter, a space for a tab, and otherwise the byte itself.
pub(super) fn symbol(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' => b'9',
        b'\t' => b' ',
        _ if is_wordy(byte) => b'a',
        _ => byte,
    }
}

/// The shape without letter case or outer spaces, with one symbol for each run.
pub(super) fn symbols(text: &str) -> impl Iterator<Item = u8> + '_ {
    let mut last = 0;
    text.trim_ascii().bytes().map(symbol).filter(move |next| std::mem::replace(&mut last, *next) != *next)
}

/// The shape in which `w` stands for letters and digits, and for a series of such words.
pub(super) fn skeleton(text: &str) -> impl Iterator<Item = u8> + '_ {
    let mut coarse = symbols(text).map(|symbol| if is_wordy(symbol) { b'w' } else { symbol }).peekable();
    let mut last = 0;
    std::iter::from_fn(move || {
        loop {
            let next = coarse.next()?;
            if next != last && !(next == b' ' && last == b'w' && coarse.peek() == Some(&b'w')) {
                last = next;
                return Some(next);
            }
        }
    })
}

/// Whether this is the text's [`skeleton`]. Rules ask on every line, so it is matched and not made.
pub(super) fn has_skeleton(text: &str, wanted: &str) -> bool {
    let (bytes, mut at) = (text.trim_ascii().as_bytes(), 0);
    for symbol in wanted.bytes() {
        let start = at;
        at = match symbol {
            b'w' => run_end(bytes, at, is_wordy),
            b' ' => run_end(bytes, at, is_blank),
            _ => run_end(bytes, at, |byte| byte == symbol),
        };
        if at == start {
            return false;
        }
        while symbol == b'w' && bytes.get(at).is_some_and(|byte| is_blank(*byte)) {
            let next = run_end(bytes, at, is_blank);
            match run_end(bytes, next, is_wordy) {
                end if end > next => at = end,
                _ => break,
            }
        }
    }
    at == bytes.len()
}

pub(super) fn spelled(symbols: impl Iterator<Item = u8>) -> String {
    symbols.map(char::from).collect()
}

pub(super) fn hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(7, |hash: u64, byte| {
        (hash.rotate_left(23) ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

/// The first word, up to any digit or any mark that ends a key.
pub(super) fn opening(text: &str) -> &str {
    let text = text.trim_ascii_start();
    let ends = |byte: u8| is_blank(byte) || byte.is_ascii_digit() || b":=>".contains(&byte);
    &text[..text.bytes().position(ends).unwrap_or(text.len())]
}

/// A set of small numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Marks([u64; 8]);

impl Marks {
    pub fn add(&mut self, number: usize) {
        self.0[number / 64 % 8] |= 1 << (number % 64);
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|bits| bits.count_ones()).sum()
    }

    pub fn shared(&self, other: &Marks) -> u32 {
        self.0.iter().zip(other.0).map(|(ours, theirs)| (ours & theirs).count_ones()).sum()
    }

    /// Dice's coefficient: 1 for equal sets, and 0 for sets with nothing in common.
    pub fn likeness(&self, other: &Marks) -> f32 {
        (2 * self.shared(other)) as f32 / (self.count() + other.count()).max(1) as f32
    }

    /// The short stretches of a line's shape and skeleton. Its start counts most, since free text comes last.
    pub fn of_shape(line: &str) -> Marks {
        const MOST_SYMBOLS: usize = 120;
        const LEADING: usize = 8;
        let mut marks = Marks::default();
        let mut add = |symbols: &mut dyn Iterator<Item = u8>, span: u32| {
            let mut recent = 0u64;
            for (index, next) in symbols.take(MOST_SYMBOLS).chain([b'\n']).enumerate() {
                recent = recent << 8 | u64::from(next);
                let stretch = recent & ((1 << (8 * span)) - 1) | u64::from(span) << 40;
                marks.add((stretch.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize);
                if index < LEADING {
                    marks.add(((!recent).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize);
                }
            }
        };
        add(&mut symbols(line), 2);
        add(&mut skeleton(line), 3);
        marks
    }
}

/// What a value is like, from the finest view to the coarsest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Kind {
    pub shape: u64,
    pub skeleton: u64,
    /// A bit for each symbol in its shape.
    pub alphabet: u128,
    pub first: u8,
    pub last: u8,
}

impl Kind {
    pub const DIGIT: u128 = 1 << b'9';
    pub const LETTER: u128 = 1 << b'a';
    pub const SPACE: u128 = 1 << b' ';
    pub const WORDY: u128 = Kind::DIGIT | Kind::LETTER;

    pub fn of(value: &str) -> Kind {
        Kind {
            shape: shape::key(value),
            skeleton: hash(skeleton(value)),
            alphabet: value.bytes().fold(0, |bits, byte| bits | 1 << symbol(byte)),
            first: value.bytes().next().map_or(0, symbol),
            last: value.bytes().next_back().map_or(0, symbol),
        }
    }

    /// From 0 for values that look alike to 1 for those that have nothing in common.
    pub fn distance(&self, other: &Kind) -> f32 {
        let differing = self.alphabet ^ other.alphabet;
        if self.skeleton == other.skeleton && self.skeleton != hash(b"w".iter().copied()) {
            return if self.alphabet & other.alphabet & Kind::WORDY == 0 { 0.4 } else { 0.0 };
        }
        let is_apart = self.alphabet & other.alphabet & Kind::WORDY == 0;
        let parts = [
            (is_apart, 0.4),
            (differing & Kind::DIGIT != 0, 0.15),
            (self.first != other.first, 0.15),
            (differing & !(Kind::WORDY | Kind::SPACE) != 0, 0.2),
            (self.skeleton != other.skeleton, 0.1),
        ];
        parts.iter().filter(|(holds, _)| *holds).map(|(_, part)| part).sum()
    }
}
