//! Positions in a text, and the parts that they select.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Class, Token, is_default, skip_chars};

/// The places where one token ends and another begins. A side without a token takes anything.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Boundary {
    /// The token that ends there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub left: Option<Token>,
    /// The token that begins there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub right: Option<Token>,
}

impl Boundary {
    /// The boundary's byte offsets, from the left.
    pub fn places<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + Clone + 'a {
        let mut ends = self.left.as_ref().map(|token| token.matches(text));
        let mut starts = self.right.as_ref().map(|token| token.matches(text));
        std::iter::from_fn(move || match (&mut ends, &mut starts) {
            (Some(ends), Some(starts)) => {
                let (mut end, mut start) = (ends.next()?.end, starts.next()?.start);
                while end != start {
                    if end < start { end = ends.next()?.end } else { start = starts.next()?.start }
                }
                Some(end)
            }
            (Some(ends), None) => ends.next().map(|found| found.end),
            (None, starts) => starts.as_mut()?.next().map(|found| found.start),
        })
    }

    /// The offsets that count for an end that is sought from `start`.
    /// A token that ends at `start` lies outside the part, so it does not count.
    pub fn window_after(&self, start: usize) -> Range<usize> {
        start + usize::from(self.left.is_some())..usize::MAX
    }

    /// The offsets that count for a start that is sought back from `end`.
    pub fn window_before(&self, end: usize) -> Range<usize> {
        0..end + usize::from(self.right.is_none())
    }
}

/// One end of a part of a text.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Position {
    /// The start of the text for a start, and its end for an end.
    Edge,
    /// So many characters from the start, or from the end if negative.
    Offset(i32),
    /// One of a boundary's places.
    At {
        /// The places to choose from.
        boundary: Boundary,
        /// 1 is the first and -1 the last.
        nth: i32,
        /// Whether the text's edge stands in where there is no such place.
        #[serde(default, skip_serializing_if = "is_default")]
        or_edge: bool,
    },
}

/// What the two ends of a part are counted from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    /// Both count in the whole text.
    #[default]
    Text,
    /// The end counts on from the part's start.
    Start,
    /// The start counts back from the part's end.
    End,
}

/// A way to find one part of a text.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Selector {
    /// One match of a token.
    Match {
        /// What to look for.
        token: Token,
        /// 1 is the first and -1 the last.
        nth: i32,
    },
    /// The text between two positions.
    Between {
        /// Where the part starts.
        start: Position,
        /// Where the part ends.
        end: Position,
        /// What they are counted from.
        #[serde(default, skip_serializing_if = "is_default")]
        anchor: Anchor,
        /// Whether spaces at the part's ends stay in it.
        #[serde(default, skip_serializing_if = "is_default")]
        keep_spaces: bool,
    },
}

impl Position {
    /// The position as the start of a part, counted back from `end` if that is given.
    #[inline]
    pub fn as_start(&self, text: &str, end: Option<usize>) -> Option<usize> {
        match self {
            Position::Edge => Some(0),
            // The last four characters of a shorter text are all of it.
            Position::Offset(count @ ..0) => skip_chars(text, end.unwrap_or(text.len()), *count).or(Some(0)),
            Position::Offset(count) => skip_chars(text, 0, *count),
            Position::At { boundary, nth, or_edge } => {
                let window = end.map_or(0..usize::MAX, |end| boundary.window_before(end));
                pick(boundary, text, window, *nth).or(or_edge.then_some(0))
            }
        }
    }

    /// The position as the end of a part, counted on from `start` if that is given.
    #[inline]
    pub fn as_end(&self, text: &str, start: Option<usize>) -> Option<usize> {
        match self {
            Position::Edge => Some(text.len()),
            Position::Offset(count @ ..0) => skip_chars(text, text.len(), *count),
            Position::Offset(count) => skip_chars(text, start.unwrap_or(0), *count).or(Some(text.len())),
            Position::At { boundary, nth, or_edge } => {
                let window = start.map_or(0..usize::MAX, |start| boundary.window_after(start));
                pick(boundary, text, window, *nth).or(or_edge.then_some(text.len()))
            }
        }
    }

    fn english(&self, is_start: bool, is_relative: bool) -> String {
        let edge = if is_start { "the start" } else { "the end" };
        let (boundary, nth, or_edge) = match self {
            Position::Edge => return edge.to_owned(),
            Position::Offset(count) => {
                let size = if count.unsigned_abs() == 1 {
                    "1 character".to_owned()
                } else {
                    format!("{} characters", count.unsigned_abs())
                };
                return match (is_relative, *count < 0) {
                    (true, true) => format!("{size} before that"),
                    (true, false) => format!("{size} on"),
                    (false, true) => format!("{size} before the end"),
                    (false, false) => format!("{size} in"),
                };
            }
            Position::At { boundary, nth, or_edge } => (boundary, *nth, *or_edge),
        };
        let which = match (is_relative, nth) {
            (true, 1) => "next".to_owned(),
            (true, -1) => "nearest".to_owned(),
            (true, 2..) => format!("{} next", ordinal(nth)),
            (true, _) => format!("{} nearest", ordinal(nth.saturating_neg())),
            (false, _) => ordinal(nth),
        };
        let place = match (&boundary.left, &boundary.right) {
            (Some(left), Some(right)) => {
                format!("the {which} place between {} and {}", left.noun(), right.noun())
            }
            (Some(left), None) if is_start => format!("after the {which} {}", left.noun()),
            (Some(left), None) => format!("the end of the {which} {}", left.noun()),
            (None, Some(right)) => format!("the {which} {}", right.noun()),
            (None, None) => "nowhere".to_owned(),
        };
        if or_edge { format!("{place} (or {edge})") } else { place }
    }
}

#[inline]
fn pick(boundary: &Boundary, text: &str, window: Range<usize>, nth: i32) -> Option<usize> {
    let mut places = boundary.places(text).take_while(|at| *at < window.end).filter(|at| *at >= window.start);
    match nth {
        1.. => places.nth(nth as usize - 1),
        -1 => places.last(),
        _ => {
            let index = places.clone().count().checked_sub(nth.unsigned_abs() as usize)?;
            places.nth(index)
        }
    }
}

impl Selector {
    /// The whole text, without the spaces at its ends.
    pub const TRIM: Selector = Selector::Between {
        start: Position::Edge,
        end: Position::Edge,
        anchor: Anchor::Text,
        keep_spaces: false,
    };

    /// The first `count` characters, or the last if negative.
    pub fn chars(count: i32) -> Selector {
        let (start, end) = if count < 0 {
            (Position::Offset(count), Position::Edge)
        } else {
            (Position::Edge, Position::Offset(count))
        };
        Selector::Between { start, end, anchor: Anchor::Text, keep_spaces: true }
    }

    /// The part's byte range, or `None` if the text has no such part.
    #[inline]
    pub fn select(&self, text: &str) -> Option<Range<usize>> {
        match self {
            Selector::Match { token, nth } => token.nth(text, *nth),
            Selector::Between { start, end, anchor, keep_spaces } => {
                let range = match anchor {
                    Anchor::Text => start.as_start(text, None)?..end.as_end(text, None)?,
                    Anchor::Start => {
                        let start = start.as_start(text, None)?;
                        start..end.as_end(text, Some(start))?
                    }
                    Anchor::End => {
                        let end = end.as_end(text, None)?;
                        start.as_start(text, Some(end))?..end
                    }
                };
                (range.start <= range.end).then(|| if *keep_spaces { range } else { trim_range(text, range) })
            }
        }
    }

    /// The tokens that the selector looks for.
    pub fn tokens(&self) -> Vec<&Token> {
        match self {
            Selector::Match { token, .. } => vec![token],
            Selector::Between { start, end, .. } => [start, end]
                .into_iter()
                .flat_map(|position| match position {
                    Position::At { boundary, .. } => [boundary.left.as_ref(), boundary.right.as_ref()],
                    _ => [None, None],
                })
                .flatten()
                .collect(),
        }
    }

    /// The selected part of `whole` as an English noun phrase.
    pub fn english(&self, whole: &str) -> String {
        use Position::{Edge, Offset};
        match self {
            Selector::Match { token, nth } => format!("{} {} of {whole}", ordinal(*nth), token.noun()),
            Selector::Between { start: Edge, end: Offset(1), .. } => format!("first character of {whole}"),
            Selector::Between { start: Offset(-1), end: Edge, .. } => format!("last character of {whole}"),
            Selector::Between { start: Edge, end: Offset(n @ 2..), .. } => {
                format!("first {n} characters of {whole}")
            }
            Selector::Between { start: Offset(n @ ..0), end: Edge, .. } => {
                format!("last {} characters of {whole}", n.unsigned_abs())
            }
            Selector::Between { start: Edge, end: Edge, .. } => format!("trimmed {whole}"),
            Selector::Between { start: Edge, end, .. } => {
                format!("{whole} up to {}", end.english(false, false))
            }
            Selector::Between { start, end: Edge, anchor: Anchor::Text | Anchor::Start, .. } => {
                format!("{whole} from {} on", start.english(true, false))
            }
            Selector::Between { start, end, anchor: Anchor::End, .. } => {
                format!("{whole} up to {}, from {}", end.english(false, false), start.english(true, true))
            }
            Selector::Between { start, end, anchor, .. } => {
                format!(
                    "{whole} from {} to {}",
                    start.english(true, false),
                    end.english(false, *anchor == Anchor::Start)
                )
            }
        }
    }
}

/// The range without the spaces at its ends.
#[inline]
pub fn trim_range(text: &str, range: Range<usize>) -> Range<usize> {
    let start = Class::Space.run_end(&text[..range.end], range.start);
    start..start + Class::Space.run_start(&text[start..range.end], range.end - start)
}

/// "first", "second", and so on; "last", "second last" and so on for negative numbers.
pub fn ordinal(nth: i32) -> String {
    const WORDS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
    let size = nth.unsigned_abs();
    let word = match WORDS.get((size as usize).wrapping_sub(1)) {
        Some(word) => (*word).to_owned(),
        None => format!("{size}{}", ordinal_suffix(size)),
    };
    match nth {
        -1 => "last".to_owned(),
        ..0 => format!("{word} last"),
        _ => word,
    }
}

pub(crate) fn ordinal_suffix(number: u32) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}
