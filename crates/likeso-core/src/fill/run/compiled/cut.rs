//! Shortcuts for selections: a few characters, or a part that a separator marks off.

use std::num::NonZero;

use super::starts_solid;
use crate::text::{Anchor, Boundary, Position, Selector, Token, trim_range};

/// A selector, and the shortcut for it if there is one.
#[derive(Debug)]
pub enum Cut<'a> {
    /// The first so many characters, from 1 to 8.
    First(usize, &'a Selector),
    /// The field with this index, or the last for `None`.
    Field(u8, Option<usize>),
    /// What comes after a separator.
    After(Mark<'a>),
    /// What comes before it.
    Before(Mark<'a>),
    Other(&'a Selector),
}

/// One occurrence of a separator that cannot overlap itself, so that it can be counted from either end.
#[derive(Debug)]
pub struct Mark<'a> {
    first: u8,
    rest: &'a [u8],
    nth: i32,
    /// Whether a text without it has no such part.
    is_needed: bool,
    keep_spaces: bool,
    selector: &'a Selector,
}

impl<'a> Cut<'a> {
    pub fn new(selector: &'a Selector) -> Cut<'a> {
        use Position::{At, Edge, Offset};
        let shortcut = match selector {
            Selector::Match { token: Token::Field(separator), nth: nth @ (-1 | 1..) }
                if separator.len() == 1 =>
            {
                Some(Cut::Field(separator.as_bytes()[0], usize::try_from(nth - 1).ok()))
            }
            Selector::Between { start, end, anchor: Anchor::Text, keep_spaces } => {
                let mark = |token: &'a Token, nth: i32, or_edge: bool| {
                    let Token::Literal(literal) = token else { return None };
                    let (&first, rest) = literal.as_bytes().split_first()?;
                    (nth != 0 && !rest.contains(&first)).then_some(Mark {
                        first,
                        rest,
                        nth,
                        is_needed: !or_edge,
                        keep_spaces: *keep_spaces,
                        selector,
                    })
                };
                match (start, end) {
                    (Edge, Offset(count @ 1..=8)) => Some(Cut::First(*count as usize, selector)),
                    (At { boundary: Boundary { left: Some(token), right: None }, nth, or_edge }, Edge) => {
                        mark(token, *nth, *or_edge).map(Cut::After)
                    }
                    (Edge, At { boundary: Boundary { left: None, right: Some(token) }, nth, or_edge }) => {
                        mark(token, *nth, *or_edge).map(Cut::Before)
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        shortcut.unwrap_or(Cut::Other(selector))
    }

    #[inline(always)]
    pub fn apply<'t>(&self, text: &'t str) -> Option<&'t str> {
        let bytes = text.as_bytes();
        let selector = match self {
            // The next character must be plain too, or it might be an accent on the last one.
            Cut::First(count, _)
                if bytes.get(..=*count).is_some_and(|start| start.iter().all(u8::is_ascii_graphic)) =>
            {
                return text.get(..*count);
            }
            Cut::Field(separator, None) => {
                return Some(trimmed(text, find_last(bytes, *separator).map_or(0, |at| at + 1), text.len()));
            }
            Cut::Field(separator, Some(index)) => {
                let mut start = 0;
                for _ in 0..*index {
                    start += find(&bytes[start..], *separator)? + 1;
                }
                return Some(trimmed(
                    text,
                    start,
                    find(&bytes[start..], *separator).map_or(text.len(), |at| start + at),
                ));
            }
            Cut::After(mark) | Cut::Before(mark) => match mark.find(bytes) {
                Some(at) => {
                    let (start, end) = if matches!(self, Cut::After(_)) {
                        (at + 1 + mark.rest.len(), text.len())
                    } else {
                        (0, at)
                    };
                    return Some(if mark.keep_spaces {
                        &text[start..end]
                    } else {
                        trimmed(text, start, end)
                    });
                }
                None if mark.is_needed => return None,
                None => mark.selector,
            },
            Cut::First(_, selector) | Cut::Other(selector) => selector,
        };
        text.get(selector.select(text)?)
    }
}

impl Mark<'_> {
    #[inline(always)]
    fn find(&self, bytes: &[u8]) -> Option<usize> {
        let (mut start, mut end, mut left) = (0, bytes.len(), self.nth.unsigned_abs());
        loop {
            let at = if self.nth > 0 {
                start + find(&bytes[start..], self.first)?
            } else {
                find_last(&bytes[..end], self.first)?
            };
            left -= u32::from(self.rest.iter().zip(at + 1..).all(|(byte, at)| bytes.get(at) == Some(byte)));
            if left == 0 {
                return Some(at);
            }
            (start, end) = (at + 1, at);
        }
    }
}

/// The top bit of each of eight bytes that equals `byte`. Cells are too short to repay a call to memchr.
#[inline(always)]
fn equal(word: &[u8; 8], byte: u8) -> u64 {
    const LOW: u64 = u64::from_ne_bytes([127; 8]);
    let difference = u64::from_le_bytes(*word) ^ u64::from_ne_bytes([byte; 8]);
    !(((difference & LOW) + LOW) | difference | LOW)
}

#[inline(always)]
fn find(bytes: &[u8], byte: u8) -> Option<usize> {
    let Some(last) = bytes.last_chunk() else { return bytes.iter().position(|own| *own == byte) };
    let first_in = |word, start: usize| {
        NonZero::new(equal(word, byte)).map(|found| start + found.trailing_zeros() as usize / 8)
    };
    let mut words = bytes.as_chunks().0.iter().enumerate();
    words.find_map(|(index, word)| first_in(word, index * 8)).or_else(|| first_in(last, bytes.len() - 8))
}

#[inline(always)]
fn find_last(mut bytes: &[u8], byte: u8) -> Option<usize> {
    while let Some((before, word)) = bytes.split_last_chunk() {
        if let Some(found) = NonZero::new(equal(word, byte)) {
            return Some(bytes.len() - 1 - found.leading_zeros() as usize / 8);
        }
        bytes = before;
    }
    bytes.iter().rposition(|own| *own == byte)
}

#[inline(always)]
fn trimmed(text: &str, start: usize, end: usize) -> &str {
    match text.as_bytes()[start..end] {
        [first, .., before, last]
            if starts_solid(first) && (last.is_ascii_graphic() | ((before > 0xC2) & (last >= 0x80))) =>
        {
            &text[start..end]
        }
        _ => &text[trim_range(text, start..end)],
    }
}
