//! Finds the cells of CSV text, 64 bytes at a time.
//!
//! A quote opens a cell only at the cell's start, so a stray one (5" nails) is an ordinary character.
//! CSV libraries give a cell's value but not its place, which is needed to copy the rest as it is.

use wide::u8x16;

use crate::table::cells::Span;

const BLOCK: usize = 64;

/// How a CSV file is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::table) struct Dialect {
    pub separator: u8,
    /// The byte that ends a line: `\n`, with or without `\r` before it, or else `\r` alone.
    pub newline: u8,
    /// Whether double quotes enclose cells.
    pub quotes: bool,
    /// Whether a space follows each separator, as people type it.
    pub spaced: bool,
}

/// What use some text makes of quotes. The less it does, the quicker its values are found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quoting {
    None,
    /// Quotes only stand around cells.
    Outer,
    Any,
}

/// Why text is not CSV.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct OpenQuote;

impl Dialect {
    /// Calls `cell` with each cell's place, quotes included, and whether it is the last of its row.
    #[inline]
    pub(super) fn split(self, bytes: &[u8], mut cell: impl FnMut(Span, bool)) -> Result<Quoting, OpenQuote> {
        let quote = if self.quotes { b'"' } else { self.separator };
        let (mut start, mut after_quote) = (0, usize::MAX);
        let (mut inside, mut spans_lines, mut stray, mut quoting) = (false, false, false, Quoting::None);
        let before_return =
            |start: usize, end: usize| end - usize::from(end > start && bytes[end - 1] == b'\r');
        for_each_of(
            bytes,
            [self.separator, self.newline, quote],
            #[inline(always)]
            |at| {
                let byte = bytes[at];
                if inside {
                    spans_lines |= byte == self.newline;
                    (inside, after_quote) = (byte != b'"', at + 1);
                } else if byte == self.separator || byte == self.newline {
                    let last = byte == self.newline;
                    let end = if last { before_return(start, at) } else { at };
                    if spans_lines {
                        // A stray quote at a cell's start would swallow the rows up to the next quote.
                        stray = !bytes[after_quote..end].trim_ascii().is_empty();
                        spans_lines = false;
                        if stray {
                            return false;
                        }
                    }
                    cell(Span::new(start, end), last);
                    start = at + 1;
                } else if at != after_quote && (at == start || self.opens_cell(bytes, at)) {
                    (inside, quoting) = (true, quoting.max(Quoting::Outer));
                } else {
                    (inside, quoting) = (at == after_quote, Quoting::Any);
                }
                true
            },
        );
        if inside || stray || (spans_lines && !bytes[after_quote..].trim_ascii().is_empty()) {
            return Err(OpenQuote);
        }
        if bytes.last().is_some_and(|&last| last != self.newline) {
            cell(Span::new(start, before_return(start, bytes.len())), true);
        }
        Ok(quoting)
    }

    /// The places of all cells, if the text is ended rows of `width` cells without quotes, as most is.
    #[inline(never)]
    pub(super) fn split_regular(self, bytes: &[u8], width: usize) -> Option<Vec<Span>> {
        if bytes.last() != Some(&self.newline) || (self.quotes && memchr::memchr(b'"', bytes).is_some()) {
            return None;
        }
        let rows = memchr::memchr_iter(self.newline, bytes).count();
        let length = rows.checked_mul(width).filter(|length| *length <= bytes.len())?;
        let (mut spans, mut count, mut start) = (vec![Span::default(); length], 0, 0);
        for_each_of(
            bytes,
            [self.separator, self.newline],
            #[inline(always)]
            |at| {
                count += 1;
                let Some(span) = spans.get_mut(count - 1) else { return false };
                (*span, start) = (Span::new(start, at), at + 1);
                true
            },
        );
        if count != length {
            return None;
        }
        for last in spans.iter_mut().skip(width - 1).step_by(width) {
            if bytes[last.end as usize] != self.newline {
                return None;
            }
            last.end -= u32::from(bytes[last.range()].ends_with(b"\r"));
        }
        Some(spans)
    }

    /// Whether the quote at `at`, which is outside any quoted cell, has only spaces before it in its cell.
    #[inline]
    fn opens_cell(self, bytes: &[u8], at: usize) -> bool {
        let before = bytes[..at].iter().rev().find(|&&byte| byte != b' ' || byte == self.separator);
        before.is_none_or(|&byte| byte == self.separator || byte == self.newline)
    }

    /// Where the last whole row of `bytes` ends.
    pub(super) fn cut(self, bytes: &[u8]) -> Option<usize> {
        if self.quotes && memchr::memchr(b'"', bytes).is_some() {
            return self.cut_quoted(bytes);
        }
        memchr::memrchr(self.newline, bytes).map(|at| at + 1)
    }

    fn cut_quoted(self, bytes: &[u8]) -> Option<usize> {
        let (mut inside, mut after_quote, mut end) = (false, usize::MAX, None);
        for_each_of(bytes, [b'"', self.newline], |at| {
            match (bytes[at] == b'"', inside) {
                (true, true) => (inside, after_quote) = (false, at + 1),
                (true, false) => inside = at == after_quote || self.opens_cell(bytes, at),
                (false, false) => end = Some(at + 1),
                (false, true) => {}
            }
            true
        });
        end
    }

    /// The place of a cell's value inside `raw`, and whether it has doubled quotes to undo.
    #[inline]
    pub(super) fn value(self, bytes: &[u8], raw: Span, quoting: Quoting) -> (Span, bool) {
        let cell = &bytes[raw.range()];
        if !matches!(cell.first(), Some(b'"' | b' ')) {
            return (raw, false);
        }
        if self.quotes
            && let [b'"', inner @ .., b'"'] = cell.trim_ascii()
        {
            let escaped = quoting == Quoting::Any && inner.contains(&b'"');
            // In `"a" or "b"`, the quotes are part of the text.
            if !escaped || inner.chunk_by(|a, b| a == b).all(|run| run[0] != b'"' || run.len() % 2 == 0) {
                let start = raw.end as usize - cell.trim_ascii_start().len() + 1;
                return (Span::new(start, start + inner.len()), escaped);
            }
        }
        (Span { start: raw.start + u32::from(self.spaced && cell[0] == b' '), ..raw }, false)
    }
}

/// Calls `visit` with the position of each byte that is one of `wanted`, until it returns false.
#[inline(always)]
fn for_each_of<const N: usize>(bytes: &[u8], wanted: [u8; N], mut visit: impl FnMut(usize) -> bool) {
    let wanted = wanted.map(u8x16::splat);
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    let mut padded = [0; BLOCK];
    padded[..rest.len()].copy_from_slice(rest);
    for index in 0..=blocks.len() {
        let mut found = 0;
        for (lane, sixteen) in blocks.get(index).unwrap_or(&padded).as_chunks::<16>().0.iter().enumerate() {
            let sixteen = u8x16::from_array(*sixteen);
            let equal = wanted.iter().fold(u8x16::splat(0), |equal, byte| equal | sixteen.simd_eq(*byte));
            found |= u64::from(equal.to_bitmask()) << (lane * 16);
        }
        while found != 0 {
            if !visit(index * BLOCK + found.trailing_zeros() as usize) {
                return;
            }
            found &= found - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(3000) })]

        #[test]
        fn regular_rows_split_as_any_do(
            text in prop_oneof!["([a \r]{0,30},[a\r]{0,2}\n){1,9}", "[a,\n]{0,8}\n", "[a\",\r\n]{0,8}"],
            width in 1..4usize,
        ) {
            let dialect = Dialect { separator: b',', newline: b'\n', quotes: true, spaced: false };
            let mut cells = Vec::new();
            let quoting = dialect.split(text.as_bytes(), |span, last| cells.push((span, last)));
            let is_regular = quoting == Ok(Quoting::None)
                && text.ends_with('\n')
                && cells.iter().zip(1..).all(|((_, last), number)| *last == (number % width == 0));
            let spans = cells.into_iter().map(|(span, _)| span).collect();
            prop_assert_eq!(dialect.split_regular(text.as_bytes(), width), is_regular.then_some(spans));
        }
    }
}
