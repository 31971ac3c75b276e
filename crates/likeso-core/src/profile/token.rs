//! The tokens of patterns, each with a likelihood over the strings that it matches.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use crate::text::{Class, Dictionary, Entry, quoted};

/// The log prior of each token in a pattern, before a literal's own characters.
const LOG_TOKEN_PRIOR: f32 = -3.5;
const LN_10: f32 = std::f32::consts::LN_10;
const LN_26: f32 = 3.26;
/// The log probabilities that a run goes on, and that it stops.
const GO_ON: f32 = -0.22;
const STOP: f32 = -1.61;
const MOST_WORDS_IN_ENTRY: usize = 3;

/// One step of a pattern. It covers one or more whole atoms.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum PatternToken {
    /// This very atom.
    Literal(Rc<str>),
    /// Exactly so many digits.
    Width(u8),
    Digits,
    Year,
    /// Digits with a sign, groups or decimals.
    Number,
    Hex,
    /// One capital.
    Initial,
    Lower,
    Upper,
    Capitalized,
    Letters,
    Alnum,
    /// Letters, and the single spaces, hyphens and apostrophes between them.
    Words,
    /// Such words, all capitalized.
    CapitalizedWords,
    NonSpace,
    Spaces,
    Symbol,
    Month,
    Weekday,
    Known(Dictionary),
    /// The rest of a long text.
    Rest,
}

impl PatternToken {
    pub(super) fn log_prior(&self) -> f32 {
        match self {
            PatternToken::Literal(text) => LOG_TOKEN_PRIOR + 2.0 - 3.3 * text.chars().count() as f32,
            _ => LOG_TOKEN_PRIOR,
        }
    }
}

impl fmt::Display for PatternToken {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PatternToken::Literal(text) => f.write_str(&quoted(text)),
            PatternToken::Width(1) => f.write_str("Digit"),
            PatternToken::Width(width) => write!(f, "Digit×{width}"),
            PatternToken::Known(dictionary) => write!(f, "{dictionary:?}"),
            other => write!(f, "{other:?}"),
        }
    }
}

/// The log likelihood of a run, given that of each character.
fn run(text: &str, each: f32) -> f32 {
    text.chars().count() as f32 * (GO_ON - each) + STOP - GO_ON
}

pub(super) fn rest(text: &str) -> f32 {
    run(text, 3.9)
}

/// Gives each token that matches at atom `at`, with the atom after its match and its log likelihood.
/// A token matches as much as it can, so it has one match at most.
pub(super) fn matches(
    text: &str,
    atoms: &[Range<usize>],
    at: usize,
    add: &mut impl FnMut(PatternToken, usize, f32),
) {
    let atom = |index: usize| atoms.get(index).map_or("", |range| &text[range.clone()]);
    let is = |index: usize, class: Class| class.is_at(atom(index), 0);
    let through = |end: usize| &text[atoms[at].start..atoms[end - 1].end];
    let while_in = |class: Class| (at..).find(|index| !is(*index, class)).unwrap_or(at);
    // The end of a series of atoms of one class, with one of these joints between each two.
    let series = |mut last: usize, class: Class, joints: &[&str]| {
        while joints.contains(&atom(last + 1)) && is(last + 2, class) {
            last += 2;
        }
        last + 1
    };
    let (first, next) = (atom(at), at + 1);

    add(PatternToken::Literal(first.into()), next, 0.0);
    if is(at, Class::Space) {
        return add(PatternToken::Spaces, next, run(first, 0.5));
    }
    add(PatternToken::NonSpace, while_in(Class::NonSpace), run(through(while_in(Class::NonSpace)), 4.4));
    let digits_at = at + usize::from(matches!(first, "-" | "+"));
    if is(digits_at, Class::Digit) {
        let end = series(digits_at, Class::Digit, &[".", ","]);
        add(PatternToken::Number, end, run(through(end), LN_10 + 0.2));
    }
    if is(at, Class::Symbol) {
        return add(PatternToken::Symbol, next, -3.0);
    }
    let alnum = through(while_in(Class::Alnum));
    add(PatternToken::Alnum, while_in(Class::Alnum), run(alnum, 4.0));
    if alnum.len() > 1 && alnum.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        add(PatternToken::Hex, while_in(Class::Alnum), run(alnum, 2.9));
    }
    if is(at, Class::Digit) {
        add(PatternToken::Digits, next, run(first, LN_10));
        add(PatternToken::Width(first.len().min(255) as u8), next, -LN_10 * first.len() as f32);
        if first.len() == 4 && ("1700".."2300").contains(&first) {
            add(PatternToken::Year, next, if ("1900".."2050").contains(&first) { -5.2 } else { -8.0 });
        }
        return;
    }

    add(PatternToken::Letters, next, run(first, LN_26 + 0.5));
    add(
        letter_case(first),
        next,
        if letter_case(first) == PatternToken::Initial { -LN_26 } else { run(first, LN_26 - 0.3) },
    );
    let words_end = series(at, Class::Letter, &[" ", "-", "'", "’"]);
    add(PatternToken::Words, words_end, run(through(words_end), LN_26 + 0.2));
    if is(at, Class::Upper) {
        let end = series(at, Class::Upper, &[" ", "-", "'", "’"]);
        add(PatternToken::CapitalizedWords, end, run(through(end), LN_26 - 0.15));
    }
    let ends = (next..words_end + 1).step_by(2).take(MOST_WORDS_IN_ENTRY);
    add_entries(ends.rev().map(|end| (end, Entry::of(through(end)))), add);
}

fn letter_case(word: &str) -> PatternToken {
    let capitals = Class::Upper.run_end(word, 0);
    let one = word.chars().next().map_or(0, char::len_utf8);
    match (capitals, Class::Lower.run_end(word, capitals) == word.len()) {
        _ if capitals == word.len() && capitals == one => PatternToken::Initial,
        _ if capitals == word.len() => PatternToken::Upper,
        (0, true) => PatternToken::Lower,
        (_, true) if capitals == one => PatternToken::Capitalized,
        _ => PatternToken::Letters,
    }
}

/// Adds the longest entry of each dictionary, given the entries from the longest down.
fn add_entries(
    entries: impl Iterator<Item = (usize, Entry)>,
    add: &mut impl FnMut(PatternToken, usize, f32),
) {
    /// Dictionaries ignore case, so a word's case has to be paid for.
    const CASE: f32 = -1.0;
    let mut found = [false; Dictionary::ALL.len()];
    for (end, entry) in entries.filter(|(_, entry)| *entry != Entry::default()) {
        for (dictionary, _) in Dictionary::ALL {
            if let Some(likelihood) = entry.log_probability(dictionary)
                && !std::mem::replace(&mut found[dictionary as usize], true)
            {
                add(PatternToken::Known(dictionary), end, likelihood + CASE);
            }
        }
        entry.month().into_iter().for_each(|_| add(PatternToken::Month, end, -4.0));
        entry.weekday().into_iter().for_each(|_| add(PatternToken::Weekday, end, -3.5));
    }
}
