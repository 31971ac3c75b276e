//! The ways to generalise one part of a place.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::features::F;
use crate::edit::language::{Element, Kind};
use crate::edit::lines::{self, has_word, is_word, offsets, tokens};
use crate::edit::run::matcher::is_run;
use crate::rank::{Features, Model};

const MOST_READINGS: usize = 64;
/// How much of the text around the first difference tells common words from rare ones.
const NEIGHBOURHOOD: usize = 20_000;

/// Options with their features, the likeliest first.
pub type Choices<T> = Vec<(T, Features)>;
pub type Reading = (Vec<Element>, Features);

/// What the edit does with a part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Dropped,
    /// It stays at the start or the end of the place.
    Beside,
    /// It is moved, copied or wrapped.
    Carried,
}

/// Reads stretches of the original, each once.
pub struct Reader<'a> {
    pub text: &'a str,
    around: &'a str,
    model: &'a Model,
    known: FxHashMap<(Range<usize>, Role), Rc<Vec<Reading>>>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, near: usize, model: &'a Model) -> Reader<'a> {
        let [start, end] = [near.saturating_sub(NEIGHBOURHOOD / 4), near + NEIGHBOURHOOD];
        let around = &text[text.floor_char_boundary(start)..text.floor_char_boundary(end)];
        Reader { text, around, model, known: FxHashMap::default() }
    }

    /// How often this occurs nearby, up to a handful.
    pub fn count(&self, wanted: &str) -> usize {
        self.around.matches(wanted).take(6).count()
    }

    pub fn best_first<T: PartialEq>(&self, choices: Choices<T>) -> Choices<T> {
        let mut scored: Vec<_> =
            choices.into_iter().map(|choice| (self.model.score(&choice.1), choice)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best: Choices<T> = Vec::new();
        for (_, choice) in scored {
            if best.len() < MOST_READINGS && best.iter().all(|known| known.0 != choice.0) {
                best.push(choice);
            }
        }
        best
    }

    pub fn part(&mut self, range: Range<usize>, role: Role) -> Rc<Choices<Vec<Element>>> {
        if let Some(known) = self.known.get(&(range.clone(), role)) {
            return known.clone();
        }
        let read = Rc::new(self.best_first(self.readings(range.clone(), role)));
        self.known.insert((range, role), read.clone());
        read
    }

    fn readings(&self, range: Range<usize>, role: Role) -> Vec<Reading> {
        let (text, opens_line) = (&self.text[range.clone()], lines::is_line_start(self.text, range.start));
        if opens_line && text.bytes().all(lines::is_blank) {
            let exact = Vec::from_iter((!text.is_empty()).then(|| Element::Text(text.to_owned())));
            return vec![(vec![Element::Spaces], Features::default()), (exact, Features::of(F::ExactIndent))];
        }
        let fixed = self.fixed(text, role, opens_line);
        let mut readings = vec![(loosened(&fixed.0), fixed.1.clone().with(F::LooseBlanks, 1.0)), fixed];
        if role == Role::Dropped && !opens_line && text.ends_with('\n') {
            // Lines that are joined lose their indentation, though this one has none.
            let (elements, features) = readings[1].clone();
            readings.push(([elements, vec![Element::Spaces]].concat(), features.with(F::LooseBlanks, 1.0)));
        }
        if !has_word(text) && text.trim().len() < 2 {
            let is_sign = role != Role::Dropped && is_run(&Kind::Sign, text);
            readings.extend(is_sign.then(|| (vec![Element::Run(Kind::Sign)], Features::of(F::Sign))));
            return readings;
        }
        let varies = match role {
            Role::Dropped => F::DroppedVaries,
            Role::Beside => F::BesideVaries,
            Role::Carried => F::CarriedVaries,
        };
        let mut free = self.affixed(&range, role, opens_line);
        free.extend(self.structured(&range, role, opens_line));
        for (elements, features) in free {
            let features = features
                .with(varies, 1.0)
                .with(F::CommonVaries, f32::from(self.count(text) > 3 && text.len() > 2));
            if elements.iter().any(|element| matches!(element, Element::Text(text) if text.contains(' '))) {
                readings.push((loosened(&elements), features.clone().with(F::LooseBlanks, 2.0)));
            }
            readings.push((elements, features));
        }
        readings
    }

    /// The text as it is, but for its indentation and the kind of its line ends.
    pub fn fixed(&self, text: &str, role: Role, mut opens_line: bool) -> Reading {
        let (mut elements, mut features) = (Vec::new(), Features::default());
        for token in tokens(text) {
            match (token, elements.last_mut()) {
                ("\n" | "\r\n", _) => elements.push(Element::Break),
                _ if opens_line && token.trim().is_empty() => elements.push(Element::Spaces),
                (_, Some(Element::Text(last))) => last.push_str(token),
                _ => elements.push(Element::Text(token.to_owned())),
            }
            opens_line = token.ends_with('\n');
            features.flag(F::Break, opens_line);
        }
        let word = match role {
            Role::Dropped => F::DroppedWord,
            Role::Beside => F::BesideWord,
            Role::Carried => F::CarriedWord,
        };
        let words = || lines::words(text);
        features.add(word, words().count().min(4) as f32);
        features.flag(F::FixedNumber, words().any(|word| word.starts_with(|c: char| c.is_ascii_digit())));
        features.flag(F::FixedOnce, text.lines().any(|line| has_word(line) && self.count(line.trim()) < 2));
        (elements, features)
    }

    /// One wildcard, with the first and last few tokens as they are.
    fn affixed(&self, range: &Range<usize>, role: Role, opens_line: bool) -> Vec<Reading> {
        let text = &self.text[range.clone()];
        let at = offsets(&tokens(text));
        let is_cut = |at: &usize| !lines::is_inside_word(text, *at);
        let (mut heads, mut tails): (Vec<usize>, Vec<usize>) = (
            at.iter().copied().filter(is_cut).take(8).collect(),
            at.iter().rev().copied().filter(is_cut).take(5).collect(),
        );
        // An end is worth fixing as far as it recurs, or as far as a bracket or quote.
        let often = |end: &str| memchr::memmem::find_iter(self.around.as_bytes(), end).take(100).count();
        let (longer_heads, longer_tails) = (heads.clone(), tails.clone());
        heads.retain(|head| {
            let longer = longer_heads.iter().find(|longer| *longer > head);
            *head == 0
                || text[..*head].ends_with(['(', '[', '{', '"', '\'', '>'])
                || longer.is_none_or(|longer| often(&text[..*longer]) < often(&text[..*head]))
        });
        tails.retain(|tail| {
            let longer = longer_tails.iter().find(|longer| *longer < tail);
            *tail == text.len()
                || text[*tail..].starts_with([')', ']', '}', '"', '\'', '<'])
                || longer.is_none_or(|longer| often(&text[*longer..]) < often(&text[*tail..]))
        });
        heads.extend(at.get(1).into_iter().chain(at.get(2)).filter(|at| !is_cut(at)));
        if let (Some(first), Some(last)) = (text.find('\n'), text.trim_end().rfind('\n')) {
            heads.extend([lines::line_end(text, 0), first + 1]);
            tails.extend([last + 1, lines::line_end(text, lines::line_start(text, last))]);
            heads.sort_unstable();
            heads.dedup();
        }
        let mut readings = Vec::new();
        for (head, tail) in heads.iter().flat_map(|head| tails.iter().map(move |tail| (*head, *tail))) {
            let Some(middle) = text
                .get(head..tail)
                .filter(|middle| has_word(middle) || middle.len() == text.len() || is_rule(middle))
            else {
                continue;
            };
            let is_ragged = |end: &str| end.starts_with([' ', '\t']) && !text[..head].ends_with('\n');
            if middle.len() < text.len() && (is_ragged(middle) || middle.ends_with([' ', '\t'])) {
                continue;
            }
            let start = self.fixed(&text[..head], role, opens_line);
            let end = self.fixed(&text[tail..], role, text[..tail].ends_with('\n'));
            let mut shared = start.1.plus(&end.1);
            shared.add(F::Affix, f32::from(head > 0) + f32::from(tail < text.len()));
            shared.flag(F::AffixWord, text[..head].ends_with(is_word) || text[tail..].starts_with(is_word));
            shared.flag(F::AffixCutsWord, !is_cut(&head));
            if shared.get(F::FixedOnce) > 0.0 {
                continue;
            }
            let is_inner = head > 0 && tail < text.len();
            let found = self.wildcards(range.start + head..range.start + tail);
            for (element, features) in found.into_iter().filter(|(e, _)| {
                !is_inner || !matches!(e, Element::Run(Kind::Solid | Kind::Link | Kind::Joined(_)))
            }) {
                readings.push(([&start.0[..], &[element], &end.0[..]].concat(), features.plus(&shared)));
            }
        }
        readings
    }
}

/// The same elements with any number of blanks wherever there are some, and around `=` and after a comma.
fn loosened(elements: &[Element]) -> Vec<Element> {
    let mut loose: Vec<Element> = Vec::new();
    for element in elements {
        let Element::Text(text) = element else {
            loose.push(element.clone());
            continue;
        };
        let tokens = tokens(text);
        for (index, token) in tokens.iter().enumerate() {
            let is_sign = |index: usize| tokens.get(index).is_some_and(|token| "=,:;{}()".contains(token));
            match loose.last_mut() {
                _ if token.trim().is_empty() && token.is_ascii() => {
                    let may_lack = is_sign(index + 1) || is_sign(index.wrapping_sub(1));
                    loose.push(if may_lack { Element::Spaces } else { Element::Gap });
                }
                Some(Element::Text(last)) => last.push_str(token),
                _ => loose.push(Element::Text((*token).to_owned())),
            }
        }
    }
    loose
}

/// Whether the text is one sign many times over, as under a heading.
fn is_rule(text: &str) -> bool {
    text.len() > 2 && text.bytes().all(|byte| byte == text.as_bytes()[0] && byte.is_ascii_punctuation())
}
