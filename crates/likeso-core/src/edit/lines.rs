//! Words, lines, quotes and brackets around a position.

use memchr::{memchr, memrchr};

/// How far a look along a line goes, so that a file of one long line takes no quadratic time.
const SIGHT: usize = 4_096;
/// The most bytes between a bracket and its partner, and in a wildcard.
pub const LONGEST_SPAN: usize = 65_536;

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && unicode_normalization::char::is_combining_mark(c))
}

pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub fn is_inside_word(text: &str, at: usize) -> bool {
    text[at..].starts_with(is_word) && text[..at].ends_with(is_word)
}

pub fn line_start(text: &str, at: usize) -> usize {
    let floor = text.floor_char_boundary(at.saturating_sub(SIGHT));
    memrchr(b'\n', &text.as_bytes()[floor..at]).map_or(floor, |found| floor + found + 1)
}

/// Where the line's text ends, before `\n` or `\r\n`.
pub fn line_end(text: &str, at: usize) -> usize {
    let ceiling = text.floor_char_boundary(at + SIGHT);
    let Some(found) = memchr(b'\n', &text.as_bytes()[at..ceiling]) else { return ceiling };
    at + found - usize::from(found > 0 && text.as_bytes()[at + found - 1] == b'\r')
}

pub fn line(text: &str, at: usize) -> &str {
    &text[line_start(text, at)..line_end(text, at)]
}

/// The lines that hold the range, with the one above and the one below.
pub fn around<'t>(text: &'t str, range: &std::ops::Range<usize>) -> &'t str {
    let top = line_start(text, text.floor_char_boundary(line_start(text, range.start).saturating_sub(1)));
    &text[top..line_end(text, text.floor_char_boundary(line_end(text, range.end) + 2))]
}

pub fn next_line(text: &str, at: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |found| at + found + 1)
}

pub fn is_line_start(text: &str, at: usize) -> bool {
    at == 0 || text.as_bytes()[at - 1] == b'\n'
}

pub fn is_line_end(text: &str, at: usize) -> bool {
    matches!(text.as_bytes()[at..], [] | [b'\n', ..] | [b'\r', b'\n', ..])
}

/// Whether the line's first character that is no blank is here.
pub fn is_content_start(text: &str, at: usize) -> bool {
    let bytes = text.as_bytes();
    !bytes.get(at).is_some_and(|byte| is_blank(*byte))
        && bytes[..at].iter().rfind(|byte| !is_blank(**byte)).is_none_or(|byte| *byte == b'\n')
}

pub fn skip_blanks(text: &str, at: usize) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|byte| is_blank(**byte)).count()
}

pub fn indentation(text: &str, at: usize) -> &str {
    let start = line_start(text, at);
    &text[start..skip_blanks(text, start)]
}

/// The line end that this line has, or else the one above it.
pub fn line_break(text: &str, at: usize) -> &'static str {
    let (end, start) = (line_end(text, at), line_start(text, at));
    let is_crlf =
        if end < text.len() { text[end..].starts_with('\r') } else { text[..start].ends_with("\r\n") };
    if is_crlf { "\r\n" } else { "\n" }
}

/// Where the string that opens here ends, if one does within the line. An apostrophe after a word opens none.
pub fn skip_quoted(bytes: &[u8], at: usize) -> Option<usize> {
    if *bytes.get(at)? == b'\''
        && at > 0
        && (bytes[at - 1].is_ascii_alphanumeric() || !bytes[at - 1].is_ascii())
    {
        return None;
    }
    Some(closing_quote(bytes, at)? + 1)
}

/// Where the line next has the quote that is here.
pub fn closing_quote(bytes: &[u8], at: usize) -> Option<usize> {
    let quote = *bytes.get(at).filter(|byte| matches!(byte, b'"' | b'\'' | b'`'))?;
    let mut next = at + 1;
    while next < at + SIGHT {
        match *bytes.get(next)? {
            b'\n' => return None,
            b'\\' => next += 2,
            byte if byte == quote => return Some(next),
            _ => next += 1,
        }
    }
    None
}

/// Where the bracket that opens here ends.
pub fn skip_bracket(bytes: &[u8], at: usize) -> Option<usize> {
    if !matches!(bytes.get(at)?, b'(' | b'[' | b'{') {
        return None;
    }
    let (mut depth, mut next) = (0, at);
    while next < at + LONGEST_SPAN {
        match *bytes.get(next)? {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 1 => return Some(next + 1),
            b')' | b']' | b'}' => depth -= 1,
            b'"' | b'\'' | b'`' => next = skip_quoted(bytes, next).map_or(next, |end| end - 1),
            _ => {}
        }
        next += 1;
    }
    None
}

/// Whether every bracket and double quote in the text has its partner there.
pub fn is_balanced(text: &str) -> bool {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(byte) = bytes.get(at) {
        match skip_quoted(bytes, at).or_else(|| skip_bracket(bytes, at)) {
            Some(end) => at = end,
            None if b"()[]{}\"".contains(byte) => return false,
            None => at += 1,
        }
    }
    true
}

/// The length of the text up to a bracket that it did not open.
pub fn unbracketed(text: &str) -> usize {
    let (bytes, mut end) = (text.as_bytes(), 0);
    while end < bytes.len() && !b")]}".contains(&bytes[end]) {
        end = skip_quoted(bytes, end).or_else(|| skip_bracket(bytes, end)).unwrap_or(end + 1);
    }
    end
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

/// Cuts text into line ends, runs of blanks, runs of digits, the humps of words, and single signs.
pub fn tokens(text: &str) -> Vec<&str> {
    let joins = |last: char, next: char| match (last, next) {
        ('\r', '\n') | (' ' | '\t', ' ' | '\t') | ('0'..='9', '0'..='9') => true,
        ('_' | '0'..='9', _) | (_, '_' | '0'..='9') => false,
        _ => is_word(last) && is_word(next) && !(last.is_lowercase() && next.is_uppercase()),
    };
    let (mut tokens, mut start, mut last) = (Vec::new(), 0, None);
    for (at, next) in text.char_indices() {
        if last.replace(next).is_some_and(|last| !joins(last, next)) {
            tokens.push(&text[start..at]);
            start = at;
        }
    }
    tokens.extend((start < text.len()).then(|| &text[start..]));
    tokens
}

/// The offset of each token, and then their whole length.
pub fn offsets(tokens: &[&str]) -> Vec<usize> {
    let ends = tokens.iter().scan(0, |at, token| {
        *at += token.len();
        Some(*at)
    });
    [0].into_iter().chain(ends).collect()
}

pub fn has_word(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(x, y)| x == y).count()
}

pub fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count()
}
