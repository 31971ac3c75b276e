//! The ways in which a place that is left, or what is written there, may be unlike every shown one.

use super::features::{F, is_digits};
use super::looks::{class, signs, unsigned};
use super::replay::{Place, Replay, Status};
use crate::edit::lines::{self, has_word, is_word};
use crate::edit::run::extent;
use crate::edit::run::guard::Setting;
use crate::rank::Features;

/// The oddities that are worth a look, in words.
pub const WORRIES: [(F, &str); 7] = [
    (F::IntoComment, "it is in a comment, unlike the places shown"),
    (F::IntoQuotes, "it is in quotes, unlike the places shown"),
    (F::CutsName, "it is part of a longer name"),
    (F::CutsNameAfter, "it is part of a longer name"),
    (F::CutsSign, "it is part of a longer sign"),
    (F::Unbalances, "a part of it has a bracket or quote without its partner"),
    (F::LongPart, "it is much longer than the places shown"),
];

/// The features of the oddities of these places.
pub fn features(text: &str, replay: &Replay, left: &[&Place]) -> Features {
    let (mut features, shown) = (Features::default(), Facts::of_shown(text, replay));
    let mut counts: Vec<(F, usize)> = Vec::new();
    for feature in left.iter().flat_map(|place| Facts::of(text, replay, place).oddities(&shown)) {
        match counts.iter_mut().find(|(known, _)| *known == feature) {
            Some((_, count)) => *count += 1,
            None => counts.push((feature, 1)),
        }
    }
    // The first odd place says most.
    for (feature, count) in counts {
        features.add(feature, 0.5 + count as f32 / left.len() as f32);
    }
    let Some(first) = shown.first() else { return features };
    let mostly_fixed = (0..first.parts.len()).filter(|part| {
        let value = first.parts[*part];
        let same =
            left.iter().filter(|place| text[place.cuts[*part]..place.cuts[part + 1]] == *value).count();
        let agree = shown.iter().all(|facts| facts.parts[*part] == value);
        agree && has_word(value) && same < left.len() && same * 2 >= left.len()
    });
    features.with(F::MostlyFixed, mostly_fixed.count().min(2) as f32)
}

/// Why a place is worth a look, if it is.
pub fn worry(text: &str, replay: &Replay) -> impl Fn(&Place) -> Option<&'static str> {
    let shown = Facts::of_shown(text, replay);
    move |place| {
        let oddities = Facts::of(text, replay, place).oddities(&shown);
        WORRIES.iter().find(|(feature, _)| oddities.contains(feature)).map(|(_, why)| *why)
    }
}

struct Facts<'t> {
    parts: Vec<&'t str>,
    fails: bool,
    /// Whether a name goes on before the change, and after it.
    joined: [bool; 2],
    cuts_sign: bool,
    setting: Setting,
    spans_lines: bool,
    /// Whether it takes a line end, but not the start of that line.
    breaks_lines: bool,
    /// The signs of which the change leaves fewer.
    lost: u128,
    /// The signs of the old and the new text.
    signs: u128,
}

fn lost_signs(old: &str, new: &str) -> u128 {
    // Text that is dropped takes any signs with it.
    if new.len() * 2 < old.len() {
        return 0;
    }
    let mut surplus = [0i16; 128];
    for (text, step) in [(old, 1), (new, -1)] {
        for sign in text.bytes().filter(u8::is_ascii_punctuation) {
            surplus[usize::from(sign)] = surplus[usize::from(sign)].wrapping_add(step);
        }
    }
    old.bytes()
        .filter(|sign| sign.is_ascii_punctuation() && surplus[usize::from(*sign)] > 0)
        .fold(0, |signs, sign| signs | 1 << sign)
}

/// The signs that stand outside the text's brackets and quotes.
fn outer_signs(text: &str) -> u128 {
    let (bytes, mut at, mut signs) = (text.as_bytes(), 0, 0);
    while let Some(byte) = bytes.get(at) {
        let nested = lines::skip_quoted(bytes, at).or_else(|| lines::skip_bracket(bytes, at));
        signs |= if nested.is_none() && byte.is_ascii_punctuation() { 1 << byte } else { 0 };
        at = nested.unwrap_or(at + 1);
    }
    signs
}

impl<'t> Facts<'t> {
    fn of_shown(text: &'t str, replay: &Replay) -> Vec<Facts<'t>> {
        replay.with(Status::Shown).take(8).map(|place| Facts::of(text, replay, place)).collect()
    }

    fn of(text: &'t str, replay: &Replay, place: &Place) -> Facts<'t> {
        let (old, change) = (&text[extent(&place.cuts)], replay.change(text, place));
        let new = place.text.as_deref().unwrap_or(old);
        let (head, own, tail) = (&text[..change.start], &text[change.clone()], &text[change.end..]);
        let joins = |chars: &mut dyn Iterator<Item = char>| {
            let (near, far) = (chars.next(), chars.next());
            near.is_some_and(|near| is_word(near) || (".-:/>".contains(near) && far.is_some_and(is_word)))
        };
        let is_operator = |c: char| "=<>!&|+-*:".contains(c);
        let cuts_sign = |at: usize| text[..at].ends_with(is_operator) && text[at..].starts_with(is_operator);
        Facts {
            parts: place.cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect(),
            fails: place.text.is_none(),
            lost: lost_signs(old, new),
            signs: signs(old) | signs(new),
            joined: [
                own.starts_with(is_word) && joins(&mut head.chars().rev()),
                own.ends_with(is_word) && joins(&mut tail.chars()),
            ],
            cuts_sign: cuts_sign(change.start) || cuts_sign(change.end),
            setting: Setting::at(text, change.start),
            breaks_lines: old.ends_with('\n') && !lines::is_line_start(text, place.cuts[0]),
            spans_lines: old.trim_end().contains('\n'),
        }
    }

    fn oddities(&self, shown: &[Facts]) -> Vec<F> {
        let new = |same: &dyn Fn(&Facts) -> bool| !shown.iter().any(same);
        let is_seen = |index: &usize| shown.iter().any(|facts| facts.parts[*index] == self.parts[*index]);
        let varied: Vec<usize> = (0..self.parts.len()).filter(|index| !is_seen(index)).collect();
        let any_part = |is_odd: &dyn Fn(&str, &str) -> bool| {
            varied
                .iter()
                .any(|index| shown.iter().all(|facts| is_odd(self.parts[*index], facts.parts[*index])))
        };
        let (mut gained, mut lacking) = (0, 0);
        for index in &varied {
            let seen = || shown.iter().map(|facts| signs(facts.parts[*index]));
            gained |= outer_signs(self.parts[*index]) & !seen().fold(0, |all, signs| all | signs);
            lacking |= !signs(self.parts[*index]) & seen().fold(u128::MAX, |all, signs| all & signs);
        }
        let fixed = (0..self.parts.len()).filter(is_seen).flat_map(|index| lines::words(self.parts[index]));
        let mut own_words = fixed.filter(|word| word.len() > 2).take(4);
        let kind =
            |part: &str| (part.contains(char::is_alphabetic), class(unsigned(part).chars().next()) == 'a');
        let checks = [
            (F::Failing, self.fails),
            (F::OtherSigns, new(&|facts| self.lost & !facts.lost == 0)),
            (F::HoldsFrame, shown.iter().all(|facts| gained & facts.signs != 0)),
            (if shown.len() > 1 { F::LacksSteadySign } else { F::LacksSign }, lacking != 0),
            (
                F::HoldsOwnWord,
                own_words.any(|word| any_part(&|part, seen| part.contains(word) && !seen.contains(word))),
            ),
            (F::BreaksLines, self.breaks_lines && new(&|facts| facts.breaks_lines)),
            (F::IntoComment, self.setting.commented && new(&|facts| facts.setting.commented)),
            (F::IntoQuotes, self.setting.quoted && new(&|facts| facts.setting.quoted)),
            (F::OutOfQuotes, !self.setting.quoted && new(&|facts| !facts.setting.quoted)),
            (F::CutsName, self.joined[0] && new(&|facts| facts.joined[0])),
            (F::CutsNameAfter, self.joined[1] && new(&|facts| facts.joined[1])),
            (F::CutsSign, self.cuts_sign && new(&|facts| facts.cuts_sign)),
            (F::Unbalances, any_part(&|part, seen| !lines::is_balanced(part) && lines::is_balanced(seen))),
            (F::LongPart, any_part(&|part, seen| part.len() > 6 * seen.len() + 30)),
            (F::OtherClass, any_part(&|part, seen| has_word(seen) && kind(part) != kind(seen))),
            (
                F::OtherWidth,
                shown.len() > 1 && any_part(&|part, seen| is_digits(seen) && part.len() != seen.len()),
            ),
            (
                F::MoreWords,
                any_part(&|part, seen| has_word(seen) && part.contains(' ') && !seen.contains(' ')),
            ),
            (F::Ragged, any_part(&|part, seen| has_word(part) && part != part.trim() && seen == seen.trim())),
            (F::EmptyPart, any_part(&|part, seen| part.is_empty() && has_word(seen))),
            (F::OtherHeight, new(&|facts| facts.spans_lines == self.spans_lines)),
        ];
        checks.into_iter().filter(|(_, holds)| *holds).map(|(feature, _)| feature).collect()
    }
}
