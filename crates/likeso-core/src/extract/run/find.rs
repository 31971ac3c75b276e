//! Tests one line, and finds values in it.

use std::ops::Range;

use super::scan::{closing, find_text, offset_of, run_end, text_at};
use crate::extract::language::{Field, Finder, Mark, More, Split, Subject, Test, Trait};
use crate::extract::look::{has_skeleton, indent, is_blank, is_wordy, symbol, symbols};

/// For each column, its value in the line at hand.
pub(in crate::extract) type Found = [Option<Range<usize>>];

/// A line, with as much of the text above it as a test may ask about.
#[derive(Debug, Clone, Copy)]
pub(in crate::extract) struct Line<'a> {
    pub text: &'a str,
    pub previous: &'a str,
    pub paragraph: &'a str,
}

impl<'a> Line<'a> {
    pub const BEFORE_ALL: Line<'static> = Line { text: "", previous: "", paragraph: "" };

    #[inline]
    pub fn followed_by(self, text: &'a str) -> Line<'a> {
        Line { text, previous: self.text, paragraph: if self.is_blank() { text } else { self.paragraph } }
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }
}

/// The lines of a text as ranges, without their line breaks.
#[inline]
pub(in crate::extract) fn lines(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut next = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain(unended).map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        start..end - usize::from(text.as_bytes()[start..end].ends_with(b"\r"))
    })
}

impl Split {
    /// The parts of a line, without the spaces before them.
    pub(in crate::extract) fn parts(&self, line: &str) -> Vec<Range<usize>> {
        let cuts: Vec<Range<usize>> = match self {
            Split::At(text) => line.match_indices(text.as_str()).map(|(at, _)| at..at + text.len()).collect(),
            Split::Before(text) => line.match_indices(text.as_str()).map(|(at, _)| at..at).collect(),
            Split::Items(symbol) => between_items(line, *symbol),
        };
        let (mut parts, mut start) = (Vec::new(), 0);
        for cut in cuts {
            parts.push(start..cut.start);
            start = cut.end;
        }
        parts.push(start..line.len());
        parts.iter_mut().for_each(|part| part.start += indent(&line[part.clone()]));
        parts.retain(|part| !part.is_empty());
        parts
    }
}

fn between_items(line: &str, symbol: char) -> Vec<Range<usize>> {
    let start = indent(line);
    let bracket = || line[start..].starts_with('[').then(|| closing(line.as_bytes(), start + 1)).flatten();
    let label = || line.find(": ").filter(|end| !line[..*end].contains(symbol));
    let mut cuts = Vec::from_iter(label().or_else(bracket).map(|last| last + 1..last + 1));
    let (mut at, mut is_nested) = (cuts.first().map_or(0, |cut| cut.end), true);
    while let Some(next) = line[at..].chars().next() {
        at += next.len_utf8();
        if next == symbol {
            cuts.push(at - next.len_utf8()..at);
        } else if is_nested && "([{\"".contains(next) {
            // After a bracket that is never closed, no other is looked for: that would take quadratic time.
            let end = closing(line.as_bytes(), at);
            (at, is_nested) = (end.map_or(at, |end| end + 1), end.is_some());
        }
    }
    cuts
}

impl Trait {
    pub(in crate::extract) fn holds(&self, text: &str) -> bool {
        let bytes = text.as_bytes();
        match self {
            Trait::Present => !text.trim_ascii_start().is_empty(),
            Trait::Worded => text.bytes().any(is_wordy),
            Trait::HasDigit => bytes.iter().any(u8::is_ascii_digit),
            Trait::Starts(start) => text_at(start.as_bytes(), bytes, indent(text)).is_some(),
            Trait::Ends(end) => text.trim_ascii_end().ends_with(end),
            Trait::Has(part) => find_text(part.as_bytes(), bytes, 0).is_some(),
            Trait::Indent(least, most) => (*least..=*most).contains(&(indent(text) as u32)),
            Trait::Words(least, most) => {
                let enough = if *most == u32::MAX { *least } else { most + 1 };
                (*least..=*most).contains(&(Mark::Word.matches(text, 0).take(enough as usize).count() as u32))
            }
            Trait::Opens(start) => symbols(text).take(start.len()).eq(start.bytes()),
            Trait::Like(wanted) => has_skeleton(text, wanted),
            Trait::MadeOf(allowed) => {
                !text.is_empty() && text.bytes().all(|byte| allowed.as_bytes().contains(&symbol(byte)))
            }
            Trait::Inked(column) => bytes.get(offset_of(text, *column)).is_some_and(|byte| !is_blank(*byte)),
        }
    }
}

impl Test {
    #[inline]
    pub(in crate::extract) fn passes(&self, line: &Line, found: &Found) -> bool {
        let part = |range: Option<Range<usize>>| range.map_or("", |range| &line.text[range]);
        let text = match self.on {
            Subject::Line => line.text,
            Subject::Previous => line.previous,
            Subject::Paragraph => line.paragraph,
            Subject::Word(nth) => part(Mark::Word.nth(line.text, 0, nth)),
            Subject::Value(column) => part(found.get(column).cloned().flatten()),
        };
        self.is.holds(text) != self.not
    }
}

impl Finder {
    /// Where the value starts, if the line has its landmarks. The value may still be empty.
    #[inline(always)]
    pub(in crate::extract) fn start_in(&self, line: &Line, found: &Found) -> Option<usize> {
        if self.when.as_ref().is_some_and(|test| !test.passes(line, found)) {
            return None;
        }
        let mut at = match self.after {
            Some(column) => found[column].as_ref().filter(|value| value.end > value.start)?.end,
            None => 0,
        };
        for step in &self.start {
            at = step.from(line.text, at)?;
        }
        Some(run_end(line.text.as_bytes(), at, |byte| byte == b' '))
    }

    /// The value that starts there.
    #[inline(always)]
    pub(in crate::extract) fn value_from(&self, line: &str, start: usize) -> Option<Range<usize>> {
        let is_quoted = self.unquote && line.as_bytes().get(start) == Some(&b'"');
        let range = match is_quoted {
            true => trimmed(line, start + 1..closing(line.as_bytes(), start + 1)?)?,
            false => trimmed(line, start..self.end.from(line, start)?)?,
        };
        if self.only.is_none() && self.except.is_empty() {
            return Some(range);
        }
        let value = &line[range.clone()];
        let is_kept = self.only.as_ref().is_none_or(|kind| kind.holds(value));
        (is_kept && !self.except.iter().any(|text| text == value)).then_some(range)
    }
}

/// The range without the spaces at its ends, unless nothing is left.
#[inline(always)]
pub(in crate::extract) fn trimmed(line: &str, range: Range<usize>) -> Option<Range<usize>> {
    let rest = line.as_bytes()[range.clone()].trim_ascii_start();
    let start = range.end - rest.len();
    (!rest.is_empty()).then(|| start..start + rest.trim_ascii_end().len())
}

impl Field {
    /// The value's range, and how it runs on. The range is empty if only the value's landmarks are there.
    #[inline(always)]
    pub(in crate::extract) fn find(
        &self,
        line: &Line,
        found: &Found,
    ) -> Option<(Range<usize>, Option<More>)> {
        let mut empty = None;
        for finder in &self.finders {
            let Some(start) = finder.start_in(line, found) else { continue };
            match finder.value_from(line.text, start) {
                Some(range) => return Some((range, finder.more)),
                None => empty = empty.or(Some((start..start, finder.more))),
            }
        }
        empty
    }
}

impl More {
    /// Whether a value whose own line has this indent takes in `line`.
    pub(in crate::extract) fn takes(self, own_indent: usize, line: &Line) -> bool {
        match self {
            More::Record => true,
            More::Paragraph => !line.is_blank(),
            More::Indented => !line.is_blank() && indent(line.text) > own_indent,
        }
    }
}
