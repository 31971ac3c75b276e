//! Finds marks in a line, and moves a cursor by them.

use std::ops::Range;

use memchr::memchr;
use smallvec::SmallVec;

use super::bytes::{find_either, nth_byte, nth_word};
use crate::extract::language::{Mark, Move};
use crate::extract::look::{has_skeleton, is_blank, is_wordy};

/// The symbols that seldom stand inside a name.
pub(in crate::extract) const PUNCTUATION: &str = ",;:=|\"()[]{}<>";

/// The end of the run of bytes, from `at`, for which `holds` is true.
#[inline(always)]
pub(in crate::extract) fn run_end(bytes: &[u8], at: usize, holds: impl Fn(u8) -> bool) -> usize {
    let mut end = at;
    while end < bytes.len() && holds(bytes[end]) {
        end += 1;
    }
    end
}

#[inline(always)]
fn word(bytes: &[u8], from: usize) -> Option<Range<usize>> {
    let start = run_end(bytes, from, is_blank);
    (start < bytes.len()).then(|| start..find_either(bytes, start, b' ', b'\t').unwrap_or(bytes.len()))
}

fn run(bytes: &[u8], from: usize, holds: impl Fn(u8) -> bool) -> Option<Range<usize>> {
    let start = run_end(bytes, from, |byte| !holds(byte));
    (start < bytes.len()).then(|| start..run_end(bytes, start, holds))
}

/// The end of `text` if it stands at `at`, and is no part of a longer word.
#[inline]
pub(in crate::extract) fn text_at(text: &[u8], bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    for (index, wanted) in text.iter().enumerate() {
        if *wanted == b' ' && index > 0 && index + 1 < text.len() {
            at = run_end(bytes, at, is_blank);
        } else if bytes.get(at) == Some(wanted) {
            at += 1;
        } else {
            return None;
        }
    }
    let runs_on = text.last()?.is_ascii_alphabetic() && bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
    (!runs_on).then_some(at)
}

#[inline]
pub(in crate::extract) fn find_text(text: &[u8], bytes: &[u8], mut from: usize) -> Option<Range<usize>> {
    let first = *text.first()?;
    if text.len() == 1 && !first.is_ascii_alphabetic() {
        return nth_byte(bytes, from, first, 1).map(|at| at..at + 1);
    }
    loop {
        let start = from + memchr(first, &bytes[from..])?;
        let joins = |at: usize| bytes[at].is_ascii_alphabetic();
        let is_inside = first.is_ascii_alphabetic()
            && (start > 0 && joins(start - 1)
                || start > 1 && b"-_".contains(&bytes[start - 1]) && joins(start - 2));
        if !is_inside && let Some(end) = text_at(text, bytes, start) {
            return Some(start..end);
        }
        from = start + 1;
    }
}

fn number(bytes: &[u8], from: usize) -> Option<Range<usize>> {
    let Range { mut start, mut end } = run(bytes, from, |byte| byte.is_ascii_digit())?;
    start -= usize::from(start > from && b"+-".contains(&bytes[start - 1]));
    if bytes.get(end) == Some(&b'.') && bytes.get(end + 1).is_some_and(u8::is_ascii_digit) {
        end = run_end(bytes, end + 1, |byte| byte.is_ascii_digit());
    }
    Some(start..end)
}

fn key(bytes: &[u8], mut from: usize) -> Option<Range<usize>> {
    loop {
        let Range { start, end } = word(bytes, from)?;
        let name = run_end(bytes, start, |byte| is_wordy(byte) || b"-_.".contains(&byte));
        let is_key = bytes.get(name) == Some(&b'=') || name + 1 == end && bytes[name] == b':';
        if is_key && bytes[start].is_ascii_alphabetic() && (start == 0 || is_blank(bytes[start - 1])) {
            return Some(start..name + 1);
        }
        from = end;
    }
}

fn part(line: &str, mut from: usize, skeleton: &str) -> Option<Range<usize>> {
    let is_edge = |byte: u8| {
        is_blank(byte) || (PUNCTUATION.as_bytes().contains(&byte) && !skeleton.as_bytes().contains(&byte))
    };
    loop {
        let found = run(line.as_bytes(), from, |byte| !is_edge(byte))?;
        let text = &line[found.clone()];
        let fits = if skeleton == "@" { text.contains('@') } else { has_skeleton(text, skeleton) };
        if fits {
            return Some(found);
        }
        from = found.end;
    }
}

/// The start of the word that ends at `end` or at the blanks before it, and not left of `from`.
fn word_before(bytes: &[u8], from: usize, end: usize) -> Option<usize> {
    let before = bytes[from..end].trim_ascii_end();
    let start =
        before.iter().rposition(|byte| is_blank(*byte) || b"([{=|;".contains(byte)).map_or(0, |at| at + 1);
    (start < before.len()).then_some(from + start)
}

impl Mark {
    /// The first match at or after `from`. It is never empty.
    #[inline]
    pub(in crate::extract) fn next(&self, line: &str, from: usize) -> Option<Range<usize>> {
        match self {
            Mark::Text(text) => find_text(text.as_bytes(), line.as_bytes(), from),
            Mark::Word => word(line.as_bytes(), from),
            _ => self.next_rare(line, from),
        }
    }

    fn next_rare(&self, line: &str, from: usize) -> Option<Range<usize>> {
        let bytes = line.as_bytes();
        match self {
            Mark::Text(_) | Mark::Word => self.next(line, from),
            Mark::Cell => {
                let mut cell = word(bytes, from)?;
                while matches!(bytes[cell.end..], [b' ', next, ..] if !is_blank(next)) {
                    cell.end = word(bytes, cell.end)?.end;
                }
                Some(cell)
            }
            Mark::Digits => run(bytes, from, |byte| byte.is_ascii_digit()),
            Mark::Number => number(bytes, from),
            Mark::Letters => run(bytes, from, |byte| is_wordy(byte) && !byte.is_ascii_digit()),
            Mark::Capital => {
                let (offset, capital) = line[from..].char_indices().find(|(_, c)| c.is_uppercase())?;
                let rest = &line[from + offset + capital.len_utf8()..];
                Some(from + offset..line.len() - rest.trim_start_matches(char::is_lowercase).len())
            }
            Mark::Key => key(bytes, from),
            Mark::Part(skeleton) => part(line, from, skeleton),
            Mark::Name => {
                Mark::Word.matches(line, from).find(|word| line[word.clone()].contains(char::is_alphabetic))
            }
            Mark::Like(wanted) => {
                Mark::Word.matches(line, from).find(|word| has_skeleton(&line[word.clone()], wanted))
            }
        }
    }

    pub(in crate::extract) fn matches<'a>(
        &'a self,
        line: &'a str,
        mut from: usize,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        std::iter::from_fn(move || self.next(line, from).inspect(|found| from = found.end))
    }

    #[inline(always)]
    pub(in crate::extract) fn nth(&self, line: &str, mut from: usize, nth: i32) -> Option<Range<usize>> {
        if nth < 0 {
            return self.nth_back(line, from, nth.unsigned_abs() as usize);
        }
        let bytes = line.as_bytes();
        match self {
            Mark::Word if nth > 1 => return word(bytes, nth_word(bytes, from, nth as u32)?),
            Mark::Word => return word(bytes, from),
            Mark::Text(text) if text.len() == 1 && !text.as_bytes()[0].is_ascii_alphabetic() => {
                return nth_byte(bytes, from, text.as_bytes()[0], nth as u32).map(|at| at..at + 1);
            }
            _ => {}
        }
        for _ in 1..nth {
            from = self.next(line, from)?.end;
        }
        self.next(line, from)
    }

    fn nth_back(&self, line: &str, from: usize, nth: usize) -> Option<Range<usize>> {
        if let Mark::Text(text) = self
            && let [byte] = text.as_bytes()
            && !byte.is_ascii_alphabetic()
        {
            let at = from + memchr::memrchr_iter(*byte, &line.as_bytes()[from..]).nth(nth - 1)?;
            return Some(at..at + 1);
        }
        let all: SmallVec<[Range<usize>; 24]> = self.matches(line, from).collect();
        all.get(all.len().checked_sub(nth)?).cloned()
    }
}

/// The byte offset of a character column, or the line's length if it is shorter.
pub(in crate::extract) fn offset_of(line: &str, column: u32) -> usize {
    let guess = line.len().min(column as usize);
    if line.as_bytes()[..guess].is_ascii() {
        return guess;
    }
    line.char_indices().nth(column as usize).map_or(line.len(), |(offset, _)| offset)
}

/// Where the bracket or quote before `at` is closed.
pub(super) fn closing(bytes: &[u8], at: usize) -> Option<usize> {
    let open = *bytes[..at].trim_ascii_end().last()?;
    let close = match open {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        b'"' | b'\'' => open,
        _ => return None,
    };
    let (mut depth, mut from) = (0u32, at);
    loop {
        let next = find_either(bytes, from, close, if open == close { b'\\' } else { open })?;
        from = next + 1;
        match bytes[next] {
            byte if byte == close && depth == 0 => return Some(next),
            byte if byte == close => depth -= 1,
            b'\\' => from = bytes.len().min(from + 1),
            _ => depth += 1,
        }
    }
}

impl Move {
    /// Where the cursor lands, which is never left of `at`.
    #[inline(always)]
    pub(in crate::extract) fn from(&self, line: &str, at: usize) -> Option<usize> {
        let bytes = line.as_bytes();
        Some(match self {
            Move::LineEnd => line.len(),
            Move::To(mark, nth) => mark.nth(line, at, *nth)?.start,
            Move::Past(mark, nth) => mark.nth(line, at, *nth)?.end,
            Move::Until(mark) => mark.next(line, at).map_or(line.len(), |found| found.start),
            Move::Before(text) => word_before(bytes, at, find_text(text.as_bytes(), bytes, at)?.start)?,
            Move::Label(text) => text_at(text.as_bytes(), bytes, run_end(bytes, at, is_blank))?,
            Move::Column(column) => offset_of(line, *column).max(at),
            Move::Under(mark, left, right) => {
                let left = offset_of(line, *left);
                let found = mark.matches(line, at).find(|found| found.end > left)?;
                (found.start < offset_of(line, *right)).then_some(found.start)?
            }
            Move::WordsBefore(column) => {
                let limit = offset_of(line, *column);
                Mark::Word.matches(line, at).take_while(|word| word.start < limit).last()?.end
            }
            Move::Over(symbols) => {
                run_end(bytes, at, |byte| is_wordy(byte) || symbols.as_bytes().contains(&byte))
            }
            Move::Stop(symbols) => run_end(bytes, at, |byte| {
                byte >= 128 || !is_blank(byte) && !symbols.as_bytes().contains(&byte)
            }),
            Move::Closing => closing(bytes, at)?,
        })
    }
}
