//! The parts of a cell that a rewrite or a list might work on.

use std::ops::Range;

use crate::fill::learn::select::separators;
use crate::text::{Class, Token, trim_range};

const MOST_REGIONS: usize = 28;
const MOST_OF_A_KIND: usize = 6;

/// The whole text first, then what lies before, after and between its symbols, and its longer words.
pub fn of(text: &str) -> Vec<Range<usize>> {
    let mut regions = vec![trim_range(text, 0..text.len())];
    let mut add = |range: Range<usize>| {
        let range = trim_range(text, range);
        if range.len() > 2 && regions.len() < MOST_REGIONS && !regions.contains(&range) {
            regions.push(range);
        }
    };
    let brackets = [('(', ')'), ('[', ']'), ('"', '"')].map(|(open, close)| Token::Inside(open, close));
    let fields = separators(text).into_iter().map(Token::Field);
    for token in fields.chain(brackets).chain([Token::Run(Class::NonSpace)]) {
        let matches: Vec<Range<usize>> = token.matches(text).collect();
        matches.iter().take(MOST_OF_A_KIND).cloned().for_each(&mut add);
        match (&token, &matches[..]) {
            (Token::Inside(open, _), [first, ..]) => add(0..first.start - open.len_utf8()),
            (_, [_, second, ..]) => {
                add(second.start..text.len());
                add(0..matches[matches.len() - 2].end);
            }
            _ => {}
        }
    }
    // A short mark in front, such as `0x` or `#`.
    (1..=2).filter(|skip| text.is_char_boundary(*skip)).for_each(|skip| add(skip..text.len()));
    regions
}
