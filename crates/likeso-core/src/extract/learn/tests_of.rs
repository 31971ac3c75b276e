//! Proposes tests that a line passes, each with a cost that grows with how particular it is.

use super::keys::{is_marked, loosened};
use crate::extract::language::{Mark, Subject, Test, Trait};
use crate::extract::look::{indent, is_blank, is_wordy, opening, skeleton, spelled, symbols};
use crate::extract::run::find::Line;

pub type Priced<T> = (T, f32);

/// What a value is like.
pub fn value_traits(value: &str) -> Vec<Priced<Trait>> {
    let mut alphabet: Vec<u8> = symbols(value).collect();
    alphabet.sort_unstable();
    alphabet.dedup();
    let mut traits = vec![
        (Trait::Worded, 0.4),
        (Trait::HasDigit, 0.5),
        (Trait::Opens(spelled(symbols(value).take(1))), 0.6),
        (Trait::MadeOf(spelled(alphabet.into_iter())), 0.8),
        (Trait::Like(spelled(skeleton(value))), 0.9),
    ];
    traits.extend(own_symbols(value).take(3).map(|symbol| (Trait::Has(symbol), 0.9)));
    traits.retain(|(kind, _)| kind.holds(value));
    traits
}

fn own_symbols(text: &str) -> impl Iterator<Item = String> + '_ {
    let mut seen = 0u128;
    let is_new = move |byte: &u8| {
        let before = seen;
        seen |= 1 << byte;
        seen != before
    };
    text.bytes()
        .filter(|byte| !is_wordy(*byte) && *byte != b' ')
        .filter(is_new)
        .map(|byte| char::from(byte).to_string())
}

/// The texts that a line starts with: its first word, and its words up to a mark.
fn openings(text: &str) -> Vec<Priced<Trait>> {
    let text = text.trim_ascii();
    let mut starts = vec![(opening(text).to_owned(), 1.0)];
    let label = text.find([':', '=']).filter(|end| *end < 60).map(|end| &text[..=end]);
    starts.extend(
        label
            .filter(|label| !label.bytes().any(|byte| byte.is_ascii_digit()))
            .map(|label| (loosened(label), 0.9)),
    );
    let two = Mark::Word.nth(text, 0, 2).map(|word| &text[..word.end]);
    starts.extend(two.map(|two| (loosened(two), 1.8)));
    starts.extend(text.split_ascii_whitespace().next().map(|word| (word.to_owned(), 2.0)));
    starts
        .into_iter()
        .filter(|(start, _)| !start.is_empty())
        .map(|(start, cost)| (Trait::Starts(start), cost))
        .collect()
}

/// What a whole line is like.
pub fn line_traits(text: &str) -> Vec<Priced<Trait>> {
    let (indent, words) = (indent(text) as u32, Mark::Word.matches(text, 0).count() as u32);
    let mut traits = vec![
        (Trait::Worded, 0.3),
        (Trait::HasDigit, 0.6),
        (Trait::Indent(indent, indent), if indent == 0 { 0.6 } else { 1.0 }),
        (Trait::Indent(0, indent), 1.2),
        (Trait::Indent(indent, u32::MAX), 1.2),
        (Trait::Words(words, u32::MAX), 1.2),
        (Trait::Words(0, words), 1.3),
        (Trait::Words(words, words), 1.5),
        (Trait::Like(spelled(skeleton(text).take(200))), 1.8),
    ];
    let opens =
        |length: usize| (Trait::Opens(spelled(symbols(text).take(length))), 0.6 + 0.1 * length as f32);
    traits.extend([1, 2, 3, 5, 8].map(opens));
    traits.extend(openings(text));
    traits.extend(own_symbols(text).take(10).map(|symbol| (Trait::Has(symbol), 1.1)));
    let last = text.trim_ascii_end().bytes().next_back().filter(|byte| !is_wordy(*byte));
    traits.extend(last.map(|byte| (Trait::Ends(char::from(byte).to_string()), 1.1)));
    for word in Mark::Letters.matches(text, 0).filter(|word| word.len() > 1).take(12) {
        let mark = text.as_bytes().get(word.end).filter(|byte| !is_blank(**byte) && !is_wordy(**byte));
        let key = &text[word.start..word.end + usize::from(mark.is_some())];
        traits.push(if is_marked(key) {
            (Trait::Has(key.to_owned()), 1.2)
        } else {
            (Trait::Has(text[word].to_owned()), 1.9)
        });
    }
    traits.retain(|(kind, _)| kind.holds(text));
    traits
}

fn on(subject: Subject, extra: f32, traits: Vec<Priced<Trait>>) -> impl Iterator<Item = Priced<Test>> {
    traits.into_iter().map(move |(is, cost)| (Test { on: subject, is, not: false }, cost + extra))
}

/// Tests on the text above a line.
fn context(line: &Line) -> Vec<Priced<Test>> {
    let mut previous = openings(line.previous);
    previous.extend([
        (Trait::Present, 0.0),
        (Trait::Worded, 0.3),
        (Trait::HasDigit, 1.2),
        (Trait::Indent(0, 0), 1.0),
    ]);
    previous.push((Trait::Opens(spelled(symbols(line.previous).take(1))), 1.2));
    previous.push((Trait::Like(spelled(skeleton(line.previous).take(200))), 2.0));
    let mut tests: Vec<_> = on(Subject::Previous, 1.0, previous)
        .chain(on(Subject::Paragraph, 1.5, openings(line.paragraph)))
        .collect();
    tests.iter_mut().for_each(|(test, _)| test.not = !test.passes(line, &[]));
    tests
}

/// The tests that may tell this line from others, when the start of a record is in question.
pub fn telling(line: &Line) -> Vec<Priced<Test>> {
    let mut tests: Vec<_> = on(Subject::Line, 0.0, line_traits(line.text)).chain(context(line)).collect();
    for nth in [1, 2, 3, -1] {
        let word = Mark::Word.nth(line.text, 0, nth);
        tests.extend(on(
            Subject::Word(nth),
            0.7,
            word.map_or(Vec::new(), |word| value_traits(&line.text[word])),
        ));
    }
    tests
}

/// The few tests that may pick out the line of a value that starts at this offset.
pub fn guards(line: &Line, value_start: usize) -> Vec<Priced<Test>> {
    let is_apt = |(kind, _): &Priced<Trait>| match kind {
        Trait::Starts(text) => indent(line.text) + text.len() <= value_start,
        Trait::Indent(least, most) => least == most,
        Trait::Opens(shape) => shape.len() < 4,
        Trait::Has(text) => text.len() < 2 || !line.text[value_start..].starts_with(text),
        Trait::Like(_) | Trait::Ends(_) => true,
        _ => false,
    };
    let own = line_traits(line.text).into_iter().filter(is_apt).take(14).collect();
    let last = Mark::Word.nth(line.text, 0, -1).map_or(Vec::new(), |word| value_traits(&line.text[word]));
    on(Subject::Line, 0.0, own)
        .chain(on(Subject::Word(-1), 0.5, last))
        .chain(context(line).into_iter().filter(|(_, cost)| *cost < 2.6))
        .collect()
}
