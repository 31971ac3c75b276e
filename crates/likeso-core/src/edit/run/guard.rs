//! Answers the questions that tell places from look-alikes.

use crate::edit::language::{Guard, Test};
use crate::edit::lines::{self, is_word, line_end, line_start, skip_quoted};
use crate::text::shape;

/// How many lines up a heading is looked for.
const LINES_IN_SIGHT: usize = 2_000;

impl Guard {
    pub(in crate::edit) fn holds(&self, text: &str, cuts: &[usize]) -> bool {
        self.test().holds(text, cuts) == matches!(self, Guard::If(_))
    }
}

impl Test {
    pub(in crate::edit) fn holds(&self, text: &str, cuts: &[usize]) -> bool {
        let (start, end) = (cuts[0], cuts[cuts.len() - 1]);
        let part = |index: &usize| &text[cuts[*index]..cuts[index + 1]];
        let line = || lines::line(text, start).trim();
        match self {
            Test::Follows(wanted) => ends(&text[..start], wanted),
            Test::Precedes(wanted) => starts(&text[end..], wanted),
            Test::StandsFree => !text[..start].ends_with(|c: char| !c.is_whitespace() && !"([{".contains(c)),
            Test::StandsApart => !text[..start].ends_with(|c: char| !c.is_whitespace()),
            Test::LineStarts(wanted) => starts(line(), wanted),
            Test::LineHas(wanted) => holds(line(), wanted),
            Test::LineEnds(wanted) => ends(line(), wanted),
            Test::Indent(width) => lines::indentation(text, start).len() == *width,
            Test::Quoted => Setting::at(text, start).quoted,
            Test::Commented => Setting::at(text, start).commented,
            Test::Within(bracket) => Setting::at(text, start).open.last() == Some(bracket),
            Test::Column(separator, count) => column(text, start, *separator) == *count,
            Test::Above(wanted) => opens(above(text, start).next().unwrap_or_default(), wanted),
            Test::Below(wanted) => opens(below(text, end), wanted),
            Test::Parent(wanted) => parent(text, start).is_some_and(|line| opens(line, wanted)),
            Test::Under(heading) => heading.chars().next().is_some_and(|mark| {
                above(text, start).map(str::trim).find(|line| line.starts_with(mark)) == Some(heading)
            }),
            Test::Starts(index, wanted) => starts(part(index), wanted),
            Test::Among(index, words) => words.iter().any(|word| word == first_word(part(index))),
            Test::Has(index, wanted) => holds(part(index), wanted),
            Test::Ends(index, wanted) => ends(part(index), wanted),
            Test::Opens(index, class) => part(index).starts_with(|c| class.has(c)),
            Test::Closes(index, class) => part(index).ends_with(|c| class.has(c)),
            Test::Shape(index, wanted) => shape::of(part(index)) == *wanted,
            Test::Length(index, length) => part(index).chars().count() == *length,
        }
    }

    pub(super) fn reads_other_lines(&self) -> bool {
        matches!(self, Test::Above(_) | Test::Below(_) | Test::Parent(_) | Test::Under(_))
    }
}

fn starts(text: &str, wanted: &str) -> bool {
    text.strip_prefix(wanted)
        .is_some_and(|rest| !(wanted.ends_with(char::is_alphabetic) && rest.starts_with(char::is_lowercase)))
}

fn ends(text: &str, wanted: &str) -> bool {
    text.strip_suffix(wanted)
        .is_some_and(|rest| !(wanted.starts_with(char::is_lowercase) && rest.ends_with(char::is_alphabetic)))
}

/// The text's first word, or all of it if it has none.
pub fn first_word(text: &str) -> &str {
    lines::words(text).next().unwrap_or(text)
}

fn holds(text: &str, wanted: &str) -> bool {
    text.match_indices(wanted)
        .any(|(at, _)| starts(&text[at..], wanted) && ends(&text[..at + wanted.len()], wanted))
}

fn opens(line: &str, wanted: &str) -> bool {
    if wanted.is_empty() { line.trim().is_empty() } else { starts(line.trim(), wanted) }
}

/// The lines above this position's, the nearest first.
pub fn above(text: &str, at: usize) -> impl Iterator<Item = &str> {
    let start = line_start(text, at);
    text[text.floor_char_boundary(start.saturating_sub(lines::LONGEST_SPAN))..start]
        .lines()
        .rev()
        .take(LINES_IN_SIGHT)
}

/// The line after the place that ends here.
pub fn below(text: &str, end: usize) -> &str {
    let start = if lines::is_line_start(text, end) { end } else { lines::next_line(text, end) };
    &text[start..line_end(text, start)]
}

pub fn parent(text: &str, at: usize) -> Option<&str> {
    let depth = lines::indentation(text, at).len();
    let is_outer = |line: &&str| !line.trim().is_empty() && lines::skip_blanks(line, 0) < depth;
    (depth > 0).then(|| above(text, at).find(is_outer)).flatten()
}

pub fn column(text: &str, at: usize, separator: char) -> usize {
    let outside_quotes = text[line_start(text, at)..at].split('"').step_by(2);
    outside_quotes.map(|stretch| stretch.matches(separator).count()).sum()
}

/// What the start of its line says of a position, by the habits that most languages share.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub quoted: bool,
    pub commented: bool,
    pub open: Vec<char>,
}

impl Setting {
    pub fn at(text: &str, position: usize) -> Setting {
        let (bytes, mut setting) = (text.as_bytes(), Setting::default());
        let first = lines::skip_blanks(text, line_start(text, position));
        let mut at = first;
        while at < position {
            if let Some(end) = skip_quoted(bytes, at) {
                setting.quoted = end > position;
                at = end;
                continue;
            }
            match bytes[at] {
                byte @ (b'(' | b'[' | b'{' | b'<') => setting.open.push(byte.into()),
                b')' | b']' | b'}' | b'>' => drop(setting.open.pop()),
                _ => {}
            }
            if bytes[at].is_ascii_punctuation() && (at == first || lines::is_blank(bytes[at - 1])) {
                setting.commented |= opens_comment(&text[at..position], at == first);
            }
            at += 1;
        }
        // A comment's own mark is part of it.
        let opening = &text[position..text.floor_char_boundary(position + 4)];
        setting.commented |= position == first && opens_comment(opening, true);
        setting
    }
}

/// Whether a comment opens at the start of this text, and is still open at its end.
fn opens_comment(text: &str, starts_line: bool) -> bool {
    let unclosed = |open: &str, close: &str| text.starts_with(open) && !text.contains(close);
    ["//", "# ", "-- "].iter().any(|mark| text.starts_with(mark))
        || unclosed("/*", "*/")
        || unclosed("<!--", "-->")
        || (starts_line
            && text.starts_with([';', '%', '#'])
            && (text.len() == 1 || !text[1..].starts_with(is_word)))
}
