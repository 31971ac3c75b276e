//! Shortcuts for selections: a few characters, or a part that one ASCII character marks off.

use crate::text::{Anchor, Boundary, Position, Selector, Token, trim_range};

/// A selector, and the shortcut for it if there is one.
#[derive(Debug)]
pub enum Cut<'a> {
    /// The first so many characters, from 1 to 8.
    First(usize, &'a Selector),
    /// The field with this index, or the last for `None`.
    Field(u8, Option<usize>),
    /// What comes after the first or the last separator.
    After(Mark<'a>),
    /// What comes before it.
    Before(Mark<'a>),
    Other(&'a Selector),
}

#[derive(Debug)]
pub struct Mark<'a> {
    byte: u8,
    is_last: bool,
    keep_spaces: bool,
    selector: &'a Selector,
}

impl<'a> Cut<'a> {
    pub fn new(selector: &'a Selector) -> Cut<'a> {
        use Position::{At, Edge, Offset};
        match selector {
            Selector::Match { token: Token::Field(separator), nth: nth @ (-1 | 1..) }
                if separator.len() == 1 =>
            {
                Cut::Field(separator.as_bytes()[0], usize::try_from(nth - 1).ok())
            }
            Selector::Between { start, end, anchor: Anchor::Text, keep_spaces } => {
                let mark = |literal: &str, nth| Mark {
                    byte: literal.as_bytes()[0],
                    is_last: nth < 0,
                    keep_spaces: *keep_spaces,
                    selector,
                };
                match (start, end) {
                    (Edge, Offset(count @ 1..=8)) => Cut::First(*count as usize, selector),
                    (
                        At {
                            boundary: Boundary { left: Some(Token::Literal(literal)), right: None },
                            nth: nth @ (1 | -1),
                            ..
                        },
                        Edge,
                    ) if literal.len() == 1 => Cut::After(mark(literal, *nth)),
                    (
                        Edge,
                        At {
                            boundary: Boundary { left: None, right: Some(Token::Literal(literal)) },
                            nth: nth @ (1 | -1),
                            ..
                        },
                    ) if literal.len() == 1 => Cut::Before(mark(literal, *nth)),
                    _ => Cut::Other(selector),
                }
            }
            _ => Cut::Other(selector),
        }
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
                return Some(trimmed(text, find(bytes, *separator, true).map_or(0, |at| at + 1), text.len()));
            }
            Cut::Field(separator, Some(index)) => {
                let mut start = 0;
                for _ in 0..*index {
                    start += find(&bytes[start..], *separator, false)? + 1;
                }
                return Some(trimmed(
                    text,
                    start,
                    find(&bytes[start..], *separator, false).map_or(text.len(), |at| start + at),
                ));
            }
            Cut::After(mark) | Cut::Before(mark) => match find(bytes, mark.byte, mark.is_last) {
                Some(at) => {
                    let (start, end) =
                        if matches!(self, Cut::After(_)) { (at + 1, text.len()) } else { (0, at) };
                    return Some(if mark.keep_spaces {
                        &text[start..end]
                    } else {
                        trimmed(text, start, end)
                    });
                }
                None => mark.selector,
            },
            Cut::First(_, selector) | Cut::Other(selector) => selector,
        };
        text.get(selector.select(text)?)
    }
}

#[inline(always)]
fn find(bytes: &[u8], byte: u8, is_last: bool) -> Option<usize> {
    if is_last { memchr::memrchr(byte, bytes) } else { memchr::memchr(byte, bytes) }
}

#[inline(always)]
fn trimmed(text: &str, start: usize, end: usize) -> &str {
    match text.as_bytes()[start..end] {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => &text[start..end],
        _ => &text[trim_range(text, start..end)],
    }
}
