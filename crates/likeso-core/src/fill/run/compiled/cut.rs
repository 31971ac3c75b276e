//! Shortcuts for selections: a few characters, a simple token, or a part that a separator marks off.

use super::items::{Finder, places_of, take_bit, trimmed};
use crate::text::shape::lanes;
use crate::text::{Anchor, Boundary, Position, Selector, Token};

/// A selector, and the shortcut for it if there is one.
#[derive(Debug)]
pub struct Cut<'a> {
    selector: &'a Selector,
    shortcut: Option<Shortcut<'a>>,
}

#[derive(Debug)]
enum Shortcut<'a> {
    /// The first so many characters, from 1 to 8.
    First(usize),
    Last(usize),
    Match(Finder, i32),
    /// What comes after a separator.
    After(Mark<'a>),
    /// What comes before it.
    Before(Mark<'a>),
}

/// One occurrence of a separator that cannot overlap itself, so that it can be counted from either end.
#[derive(Debug)]
struct Mark<'a> {
    first: u8,
    rest: &'a [u8],
    nth: i32,
    /// Whether a text without it has no such part.
    is_needed: bool,
    keep_spaces: bool,
}

impl<'a> Cut<'a> {
    pub fn new(selector: &'a Selector) -> Cut<'a> {
        use Position::{At, Edge, Offset};
        let shortcut = match selector {
            Selector::Match { token, nth } => {
                Finder::new(token).filter(|_| *nth != 0).map(|finder| Shortcut::Match(finder, *nth))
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
                    })
                };
                match (start, end) {
                    (Edge, Offset(count @ 1..=8)) => Some(Shortcut::First(*count as usize)),
                    (Offset(count @ -8..=-1), Edge) => Some(Shortcut::Last(count.unsigned_abs() as usize)),
                    (At { boundary: Boundary { left: Some(token), right: None }, nth, or_edge }, Edge) => {
                        mark(token, *nth, *or_edge).map(Shortcut::After)
                    }
                    (Edge, At { boundary: Boundary { left: None, right: Some(token) }, nth, or_edge }) => {
                        mark(token, *nth, *or_edge).map(Shortcut::Before)
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        Cut { selector, shortcut }
    }

    #[inline(always)]
    pub fn apply<'t>(&self, text: &'t str) -> Option<&'t str> {
        let bytes = text.as_bytes();
        match &self.shortcut {
            // The next character must be plain too, or it might be one with its neighbour.
            Some(Shortcut::First(count))
                if bytes.iter().take(count + 1).all(u8::is_ascii_graphic) && bytes.len() >= *count =>
            {
                return text.get(..*count);
            }
            Some(Shortcut::Last(count))
                if bytes.iter().rev().take(count + 1).all(u8::is_ascii_graphic) && bytes.len() >= *count =>
            {
                return text.get(bytes.len() - count..);
            }
            Some(Shortcut::Match(finder, nth)) if let Some(items) = finder.items(text) => {
                return items.nth(*nth);
            }
            Some(side @ (Shortcut::After(mark) | Shortcut::Before(mark)))
                if bytes.len() <= lanes::LONGEST =>
            {
                if let Some(at) = mark.find(bytes) {
                    let is_after = matches!(side, Shortcut::After(_));
                    let (start, end) =
                        if is_after { (at + 1 + mark.rest.len(), text.len()) } else { (0, at) };
                    return Some(if mark.keep_spaces {
                        &text[start..end]
                    } else {
                        trimmed(text, start, end)
                    });
                }
                if mark.is_needed {
                    return None;
                }
            }
            _ => {}
        }
        text.get(self.selector.select(text)?)
    }
}

impl Mark<'_> {
    #[inline(always)]
    fn find(&self, bytes: &[u8]) -> Option<usize> {
        let (mut places, mut left) = (places_of(bytes, self.first), self.nth.unsigned_abs());
        loop {
            let at = take_bit(&mut places, self.nth < 0)?;
            left -= u32::from(self.rest.iter().zip(at + 1..).all(|(byte, at)| bytes.get(at) == Some(byte)));
            if left == 0 {
                return Some(at);
            }
        }
    }
}
