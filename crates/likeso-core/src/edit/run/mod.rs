//! Finds an edit's places in a text, and writes their new text.

pub(super) mod clock;
pub(super) mod guard;
pub(super) mod matcher;
pub(super) mod stream;
pub(super) mod write;

use std::cell::Cell;
use std::ops::Range;

use memchr::memmem::Finder;

use self::matcher::{Cuts, match_at};
use super::language::{Edge, Edit, Element, Piece, Reach};
use super::lines;

/// A stretch of a text, and what replaces it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Replacement {
    /// The stretch, in bytes.
    pub range: Range<usize>,
    /// Its new text.
    pub text: String,
}

impl Replacement {
    /// The same change without the whole words that it leaves as they are at either end.
    pub(super) fn trimmed(source: &str, range: Range<usize>, text: &str) -> Replacement {
        let (head, tail) = unchanged_ends(&source[range.clone()], text);
        Replacement {
            range: range.start + head..range.end - tail,
            text: text[head..text.len() - tail].to_owned(),
        }
    }

    /// Whether the two cannot both be made.
    pub(super) fn collides(&self, other: &Range<usize>) -> bool {
        (self.range.start < other.end && other.start < self.range.end) || self.range == *other
    }
}

/// The lengths of the whole words and signs that both texts start with, and that both end with.
pub(super) fn unchanged_ends(old: &str, new: &str) -> (usize, usize) {
    let splits = |text: &str, at: usize| {
        !text.is_char_boundary(at) || lines::is_inside_word(text, at) || text[..at].ends_with('\r')
    };
    let mut head = lines::common_prefix(old.as_bytes(), new.as_bytes());
    while head > 0 && (splits(old, head) || splits(new, head)) {
        head -= 1;
    }
    let mut tail = lines::common_suffix(&old.as_bytes()[head..], &new.as_bytes()[head..]);
    while tail > 0 && (splits(old, old.len() - tail) || splits(new, new.len() - tail)) {
        tail -= 1;
    }
    (head, tail)
}

/// The text with the replacements made. They must be in order and must not overlap, as any subset of
/// those that this module gives is.
///
/// # Panics
/// If they are not, or are for another text.
pub fn replace<'a>(text: &str, replacements: impl IntoIterator<Item = &'a Replacement>) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len() + text.len() / 8), 0);
    for replacement in replacements {
        out.push_str(&text[done..replacement.range.start]);
        out.push_str(&replacement.text);
        done = replacement.range.end;
    }
    out + &text[done..]
}

/// Finds one edit's places, and skips the text that lacks what each must hold.
pub(super) struct Scanner<'a> {
    edit: &'a Edit,
    /// Text that every place has in its first line or right before it.
    clue: Option<Finder<'a>>,
    /// How far after the clue's start the place starts, if that is fixed.
    offset: Option<usize>,
    /// The steps that matching has taken.
    pub work: Cell<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(edit: &'a Edit) -> Scanner<'a> {
        let literal = |element: &'a Element| match element {
            Element::Text(text) if !text.is_empty() => Some(text.as_str()),
            _ => None,
        };
        let leading = edit.elements().next().and_then(literal).map(|text| (text, Some(0)));
        let before =
            Some((&edit.before.text[..], Some(edit.before.text.len()))).filter(|(text, _)| !text.is_empty());
        let first_line = edit.elements().take_while(|element| !spans_lines(element));
        let inner = first_line.filter_map(literal).max_by_key(|text| text.len()).map(|text| (text, None));
        let worth =
            |(text, offset): &(&str, Option<usize>)| text.len().min(6) + 3 * usize::from(offset.is_some());
        let best = [inner, before, leading].into_iter().flatten().max_by_key(worth);
        Scanner {
            edit,
            clue: best.map(|(text, _)| Finder::new(text)),
            offset: best.and_then(|(_, offset)| offset),
            work: Cell::new(0),
        }
    }

    /// The first place that starts within `span`.
    pub fn find(&self, text: &str, span: Range<usize>) -> Option<Cuts> {
        let (mut at, bytes) = (span.start, text.as_bytes());
        let Some(clue) = &self.clue else { return self.try_each(text, span).ok() };
        let ceiling = lines::line_end(text, text.floor_char_boundary(span.end));
        while at < span.end {
            let from = at.saturating_sub(self.offset.unwrap_or(0));
            let found = from + clue.find(bytes.get(from..ceiling)?)?;
            let starts = match self.offset {
                Some(offset) => found + offset..found + offset + 1,
                None => lines::line_start(text, found).max(at)..found + 1,
            };
            match self.try_each(text, starts.start..starts.end.min(span.end)) {
                Ok(cuts) => return Some(cuts),
                Err(next) => at = next.max(starts.end),
            }
        }
        None
    }

    /// The first place that starts at one of these offsets, or else the offset from which to go on.
    fn try_each(&self, text: &str, starts: Range<usize>) -> Result<Cuts, usize> {
        let edit = self.edit;
        let leads_line =
            edit.before.text.is_empty() && matches!(edit.before.edge, Edge::Line | Edge::Content);
        let mut at = starts.start;
        while at < starts.end {
            let mut work = self.work.get() + 1;
            let found = text.is_char_boundary(at).then(|| match_at(edit, text, at, &mut work)).flatten();
            self.work.set(work);
            if let Some(cuts) = found {
                match edit.only.iter().find(|guard| !guard.holds(text, &cuts)) {
                    None => return Ok(cuts),
                    // What is no place for what it holds has none in it.
                    Some(guard) if guard.test().part().is_some() => {
                        at = extent(&cuts).end;
                        continue;
                    }
                    Some(_) => {}
                }
            }
            let bytes = &text.as_bytes()[at..starts.end];
            at += match bytes[0] {
                byte if leads_line && !lines::is_blank(byte) => {
                    memchr::memchr(b'\n', bytes).ok_or(starts.end)? + 1
                }
                _ if edit.before.text.is_empty() && edit.before.edge == Edge::Word => {
                    bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count().max(1)
                }
                _ => 1,
            };
        }
        Err(at)
    }

    /// All places that start within `span`.
    pub fn places(&self, text: &'a str, span: Range<usize>) -> impl Iterator<Item = Cuts> {
        let mut at = span.start;
        std::iter::from_fn(move || {
            let cuts = self.find(text, at..span.end)?;
            at = cuts[cuts.len() - 1];
            Some(cuts)
        })
    }
}

fn spans_lines(element: &Element) -> bool {
    matches!(element, Element::Break | Element::Any(Reach::Nested | Reach::Lines | Reach::Block))
}

/// The stretch that a place covers.
pub(super) fn extent(cuts: &[usize]) -> Range<usize> {
    cuts[0]..cuts[cuts.len() - 1]
}

impl Edit {
    /// Whether each line is edited without a look at any other.
    pub(super) fn keeps_to_lines(&self) -> bool {
        let last = self.elements().count() - 1;
        let may_leave = |(index, element): (usize, &Element)| match element {
            Element::Break => index < last || self.after != Default::default(),
            other => spans_lines(other) || *other == Element::Any(Reach::Balanced),
        };
        !(self.elements().enumerate().any(may_leave)
            || self.only.iter().any(|guard| guard.test().reads_other_lines())
            || self.counts()
            || (self.once && self.write.contains(&Piece::Break)))
    }
}
