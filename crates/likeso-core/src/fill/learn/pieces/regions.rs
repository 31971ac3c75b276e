//! The parts of a cell that a rewrite or a list might work on.

use std::ops::Range;

use crate::fill::learn::rows::fold;
use crate::fill::learn::select::separators;
use crate::text::{Class, Token, trim_range};

const MOST_REGIONS: usize = 28;
const MOST_OF_A_KIND: usize = 6;
const MOST_WORDS: usize = 40;

/// The whole text first, then the words that the folded result has in the same order, then what lies
/// before, after and between its symbols, and its longer words.
pub fn of(text: &str, folded_output: &str) -> Vec<Range<usize>> {
    let mut regions = vec![trim_range(text, 0..text.len())];
    let mut add = |range: Range<usize>| {
        let range = trim_range(text, range);
        if range.len() > 2 && regions.len() < MOST_REGIONS && !regions.contains(&range) {
            regions.push(range);
        }
    };
    shared_words(text, folded_output).into_iter().for_each(&mut add);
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

/// The longest series of two or more words that also follow each other in the result, however joined.
fn shared_words(text: &str, folded_output: &str) -> Option<Range<usize>> {
    let (folded, word) = (fold(text), Token::Run(Class::Alnum));
    let words: Vec<Range<usize>> = word.matches(text).take(MOST_WORDS).collect();
    let wanted: Vec<&str> =
        word.matches(folded_output).take(MOST_WORDS).map(|at| &folded_output[at]).collect();
    let length = |from: usize, to: usize| {
        words[from..]
            .iter()
            .zip(&wanted[to..])
            .take_while(|(own, other)| folded[(*own).clone()] == ***other)
            .count()
    };
    let starts = (0..words.len()).flat_map(|from| (0..wanted.len()).map(move |to| (from, to)));
    let (length, from) = starts.map(|(from, to)| (length(from, to), from)).max()?;
    (length > 1).then(|| words[from].start..words[from + length - 1].end)
}
