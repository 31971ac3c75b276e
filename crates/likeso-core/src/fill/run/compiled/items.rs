//! Finds all matches of a simple token in a short text at once, as bits.

use wide::u8x16;

use crate::text::shape::lanes;
use crate::text::{Class, Token, trim_range};

/// A token that single bytes decide.
#[derive(Debug)]
pub enum Finder {
    Runs(AsciiClass),
    /// What stands between these separators.
    Fields(u8),
}

/// The ASCII characters inside these ranges, or else those outside them.
#[derive(Debug)]
pub struct AsciiClass {
    ranges: [(u8, u8); 3],
    outside: bool,
}

/// The matches that are left, by the offsets of their starts and their ends.
pub struct Items<'t> {
    text: &'t str,
    starts: u64,
    ends: u64,
    trims: bool,
}

impl AsciiClass {
    pub fn new(class: Class) -> Option<AsciiClass> {
        [false, true].into_iter().find_map(|outside| {
            let (mut ranges, mut count) = ([(u8::MAX, u8::MAX); 3], 0usize);
            for byte in (0..128).filter(|byte| class.has(char::from(*byte)) != outside) {
                match count.checked_sub(1).map(|last| &mut ranges[last].1) {
                    Some(end) if *end + 1 == byte => *end = byte,
                    _ => (*ranges.get_mut(count)?, count) = ((byte, byte), count + 1),
                }
            }
            Some(AsciiClass { ranges, outside })
        })
    }

    /// A bit for each byte that is in the class. `None` unless the text is short and ASCII.
    #[inline(always)]
    pub fn places(&self, bytes: &[u8]) -> Option<u64> {
        if bytes.len() > lanes::LONGEST || lanes::places(bytes, |block| block) != 0 {
            return None;
        }
        let range = |block, index: usize| lanes::within(block, self.ranges[index].0, self.ranges[index].1);
        let inside = lanes::places(
            bytes,
            #[inline(always)]
            |block| range(block, 0) | range(block, 1) | range(block, 2),
        );
        Some(if self.outside { inside ^ ((1 << bytes.len()) - 1) } else { inside })
    }
}

impl Finder {
    pub fn new(token: &Token) -> Option<Finder> {
        match token {
            Token::Field(separator) if separator.len() == 1 => Some(Finder::Fields(separator.as_bytes()[0])),
            Token::Run(class) => AsciiClass::new(*class).map(Finder::Runs),
            _ => None,
        }
    }

    /// `None` where the evaluator must find them.
    #[inline(always)]
    pub fn items<'t>(&self, text: &'t str) -> Option<Items<'t>> {
        let bytes = text.as_bytes();
        Some(match self {
            Finder::Fields(_) if bytes.len() > lanes::LONGEST => return None,
            Finder::Fields(separator) => {
                let found = places_of(bytes, *separator);
                Items { text, starts: found << 1 | 1, ends: found | 1 << bytes.len(), trims: true }
            }
            Finder::Runs(class) => {
                let run = class.places(bytes)?;
                Items { text, starts: run & !(run << 1), ends: !run & run << 1, trims: false }
            }
        })
    }
}

impl<'t> Items<'t> {
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.starts.count_ones()
    }

    /// Takes the first match that is left, or the last.
    #[inline(always)]
    pub fn take(&mut self, from_end: bool) -> Option<&'t str> {
        let (start, end) = (take_bit(&mut self.starts, from_end)?, take_bit(&mut self.ends, from_end)?);
        Some(if self.trims { trimmed(self.text, start, end) } else { &self.text[start..end] })
    }

    /// As [`Token::nth`].
    #[inline(always)]
    pub fn nth(mut self, nth: i32) -> Option<&'t str> {
        for _ in 1..nth.unsigned_abs() {
            take_bit(&mut self.starts, nth < 0).and(take_bit(&mut self.ends, nth < 0))?;
        }
        self.take(nth < 0)
    }
}

#[inline(always)]
pub fn places_of(bytes: &[u8], byte: u8) -> u64 {
    lanes::places(bytes, |block| block.simd_eq(u8x16::splat(byte)))
}

/// Clears the lowest bit that is set, or the highest, and gives its place.
#[inline(always)]
pub fn take_bit(bits: &mut u64, highest: bool) -> Option<usize> {
    let known = std::num::NonZero::new(*bits)?;
    let place = if highest { known.ilog2() } else { known.trailing_zeros() };
    *bits ^= 1 << place;
    Some(place as usize)
}

/// Whether a character that starts with this byte is surely no space. Beyond ASCII, every space
/// starts with 0xC2 or with one of 0xE1 to 0xE3.
#[inline(always)]
pub fn starts_solid(byte: u8) -> bool {
    (byte > b' ') & (byte != 0xC2) & !(0xE1..=0xE3).contains(&byte)
}

#[inline(always)]
pub fn trimmed(text: &str, start: usize, end: usize) -> &str {
    // One space after a separator is usual.
    let start = start + usize::from(text.as_bytes()[start..end].first() == Some(&b' '));
    match text.as_bytes()[start..end] {
        [first, .., before, last]
            if starts_solid(first) & (last.is_ascii_graphic() | ((before > 0xC2) & (last >= 0x80))) =>
        {
            &text[start..end]
        }
        _ => &text[trim_range(text, start..end)],
    }
}
