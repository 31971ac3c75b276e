//! Finds the tests that all shown places pass and that look-alikes fail.

use std::collections::BTreeSet;

use super::features::{F, is_digits};
use super::replay::{Place, Status};
use super::search::{Candidate, Judge};
use crate::edit::language::{Guard, Test};
use crate::edit::lines::{self, has_word, offsets, tokens};
use crate::edit::run::extent;
use crate::edit::run::guard::{Setting, above, below, column, first_word, parent};
use crate::rank::Features;
use crate::text::{Class, shape};

const MOST_GUARDS: usize = 3;
const MOST_WORDS: usize = 8;
/// How many sets of guards are tried for one edit.
const MOST_SETS: usize = 8;
/// Spared and open places each get the bits of one mask.
const MOST_PLACES: usize = 64;

/// Some guards, with the spared and the open places that they rule out.
#[derive(Clone, Default)]
struct Sieve {
    guards: Vec<Guard>,
    features: Features,
    spared: u64,
    open: u64,
}

/// The candidate with guards that rule out the places that the user spared. If there are none, with
/// guards that keep it to the kind of setting that the shown places are in.
pub fn guarded(judge: &mut Judge, candidate: &Candidate) -> Vec<Candidate> {
    let (text, replay, model) = (judge.evidence.alignment.old, &candidate.outcome.replay, judge.model);
    let places = |status| replay.with(status).take(MOST_PLACES).collect::<Vec<&Place>>();
    let (shown, spared, open) = (places(Status::Shown), places(Status::Spared), places(Status::Open));
    let mut guards = vec![Guard::Unless(Test::Commented), Guard::Unless(Test::Quoted)];
    // Only a word can be the end of a longer name.
    guards
        .extend(text[shown[0].cuts[0]..].starts_with(lines::is_word).then_some(Guard::If(Test::StandsFree)));
    if !spared.is_empty() {
        guards.extend(facts(text, shown[0]).into_iter().map(Guard::If));
        guards.extend(spared.iter().take(4).flat_map(|place| facts(text, place)).map(Guard::Unless));
    }
    guards.extend(word_sets(text, &shown, &open).map(Guard::If));
    guards.retain(|guard| shown.iter().all(|place| guard.holds(text, &place.cuts)));
    let mask = |guard: &Guard, places: &[&Place]| {
        places.iter().rev().fold(0, |mask, place| mask << 1 | u64::from(!guard.holds(text, &place.cuts)))
    };
    let mut singles: Vec<Sieve> = Vec::new();
    for guard in guards {
        let ruled_out = mask(&guard, &spared);
        if ruled_out != 0 || spared.is_empty() {
            let (mut features, open) = (features(&guard), mask(&guard, &open));
            features.flag(F::GuardUnasked, spared.is_empty());
            // A guard that rules out one look-alike and nothing else may only remember it.
            features.flag(
                F::GuardNarrow,
                ruled_out.count_ones() == 1 && open == 0 && features.get(F::GuardDeniesWord) > 0.0,
            );
            singles.push(Sieve { features, spared: ruled_out, open, guards: vec![guard] });
        }
    }
    // A guard that also rules out most of the other places is likely to hold by chance.
    let worth = |sieve: &Sieve| {
        let kept = 1.0 - f64::from(sieve.open.count_ones()) / (open.len() + 1) as f64;
        let missed = spared.len() as f64 - f64::from(sieve.spared.count_ones());
        model.score(&sieve.features) + 3.0 * libm::log(kept) - 2.5 * missed.min(2.0) - 0.1 * missed
    };
    let best = |mut sieves: Vec<Sieve>, most: usize| {
        sieves.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        let mut seen = rustc_hash::FxHashSet::default();
        sieves.retain(|sieve| sieve.spared | sieve.open != 0 && seen.insert((sieve.spared, sieve.open)));
        sieves.truncate(most);
        sieves
    };
    let singles = best(singles, 40);
    let is_enough = |sieve: &Sieve| sieve.spared.count_ones() as usize == spared.len();
    let (mut enough, mut growing): (Vec<_>, Vec<_>) = singles.iter().cloned().partition(is_enough);
    for _ in 1..MOST_GUARDS {
        let longer = growing.iter().take(12).flat_map(|sieve| {
            singles.iter().filter(|next| next.spared & !sieve.spared != 0 && !is_enough(next)).map(|next| {
                Sieve {
                    guards: [&sieve.guards[..], &next.guards[..]].concat(),
                    features: sieve.features.plus(&next.features),
                    spared: sieve.spared | next.spared,
                    open: sieve.open | next.open,
                }
            })
        });
        let (done, rest): (Vec<_>, Vec<_>) = best(longer.collect(), 40).into_iter().partition(is_enough);
        enough.extend(done);
        growing = rest;
    }
    let mut enough = best(enough, MOST_SETS);
    enough.extend(same_widths(text, &shown));
    let with = |sieve: Sieve| {
        let mut edit = candidate.edit.clone();
        edit.only.extend(sieve.guards);
        judge.judge(edit, candidate.pattern.plus(&sieve.features), candidate.template.clone())
    };
    enough.into_iter().filter_map(with).collect()
}

/// Keeps each number to the width that it has at all shown places, as in dates and phone numbers.
fn same_widths(text: &str, shown: &[&Place]) -> Option<Sieve> {
    let parts = shown[0].cuts.windows(2).enumerate().filter(|(_, cut)| is_digits(&text[cut[0]..cut[1]]));
    let widths = parts.map(|(index, cut)| Guard::If(Test::Length(index, cut[1] - cut[0])));
    let guards: Vec<Guard> =
        widths.filter(|guard| shown.iter().all(|place| guard.holds(text, &place.cuts))).collect();
    (guards.len() > 1).then(|| Sieve { guards, features: Features::of(F::GuardWidths), ..Sieve::default() })
}

/// For each part that starts with one of a few words at the shown places and at several others, that set.
fn word_sets<'a>(text: &'a str, shown: &'a [&Place], open: &'a [&Place]) -> impl Iterator<Item = Test> + 'a {
    (0..shown[0].cuts.len() - 1).filter_map(move |part| {
        let first = |place: &&Place| first_word(&text[place.cuts[part]..place.cuts[part + 1]]);
        let words: BTreeSet<&str> = shown.iter().map(first).collect();
        let again = open.iter().map(first).filter(|word| words.contains(word)).count();
        let is_set = (2..=MOST_WORDS).contains(&words.len())
            && again >= words.len()
            && words.iter().all(|word| !word.trim().is_empty());
        is_set.then(|| Test::Among(part, words.into_iter().map(str::to_owned).collect()))
    })
}

/// The text's first one, two and more tokens, up to `most` and within its first line.
fn heads(text: &str, most: usize) -> Vec<String> {
    let text = text.lines().next().unwrap_or_default();
    let text = &text[..text.floor_char_boundary(80)];
    offsets(&tokens(text)).into_iter().skip(1).take(most).map(|end| text[..end].to_owned()).collect()
}

fn tails(text: &str, most: usize) -> Vec<String> {
    let text = text.rsplit('\n').next().unwrap_or_default();
    let text = &text[text.floor_char_boundary(text.len().saturating_sub(80))..];
    offsets(&tokens(text))
        .into_iter()
        .rev()
        .skip(1)
        .take(most)
        .map(|start| text[start..].to_owned())
        .collect()
}

/// The tests that this place passes.
fn facts(text: &str, place: &Place) -> Vec<Test> {
    let range = extent(&place.cuts);
    let (start, line) = (range.start, lines::line(text, range.start).trim());
    let distinct = |text: &str, most: usize| {
        let mut found: Vec<String> = Vec::new();
        for token in tokens(text).into_iter().filter(|token| !token.contains('\n')) {
            if found.len() < most && !found.iter().any(|known| known == token) {
                found.push(token.to_owned());
            }
        }
        found
    };
    let opening =
        |line: &str| if line.trim().is_empty() { vec![String::new()] } else { heads(line.trim(), 3) };
    let mut tests = vec![
        Test::StandsFree,
        Test::StandsApart,
        Test::Quoted,
        Test::Commented,
        Test::Indent(lines::indentation(text, start).len()),
    ];
    tests.extend(tails(&text[lines::line_start(text, start)..start], 4).into_iter().map(Test::Follows));
    if !lines::is_line_start(text, range.end) {
        tests.extend(
            heads(&text[range.end..lines::line_end(text, range.end)], 3).into_iter().map(Test::Precedes),
        );
    }
    tests.extend(heads(line, 4).into_iter().map(Test::LineStarts));
    tests.extend(tails(line, 2).into_iter().map(Test::LineEnds));
    tests.extend(distinct(line, 24).into_iter().map(Test::LineHas));
    tests.extend(Setting::at(text, start).open.last().copied().map(Test::Within));
    tests.extend(
        ",;|\t".chars().filter(|c| line.contains(*c)).map(|c| Test::Column(c, column(text, start, c))),
    );
    tests.extend(opening(above(text, start).next().unwrap_or_default()).into_iter().map(Test::Above));
    tests.extend(opening(below(text, range.end)).into_iter().map(Test::Below));
    tests.extend(parent(text, start).into_iter().flat_map(|line| heads(line.trim(), 5)).map(Test::Parent));
    let heading =
        |mark: char| above(text, start).take(200).map(str::trim).find(|line| line.starts_with(mark));
    tests.extend("[#`".chars().filter_map(heading).map(|line| Test::Under(line.to_owned())));
    for (index, cut) in place.cuts.windows(2).enumerate().filter(|(_, cut)| has_word(&text[cut[0]..cut[1]])) {
        let part = &text[cut[0]..cut[1]];
        tests.extend(heads(part, 3).into_iter().map(|head| Test::Starts(index, head)));
        tests.extend(tails(part, 2).into_iter().map(|tail| Test::Ends(index, tail)));
        tests.extend(distinct(part, 12).into_iter().map(|token| Test::Has(index, token)));
        for class in [Class::Digit, Class::Upper, Class::Lower] {
            tests.extend([Test::Opens(index, class), Test::Closes(index, class)]);
        }
        tests.extend([Test::Shape(index, shape::of(part)), Test::Length(index, part.chars().count())]);
    }
    tests.retain(|test| test.holds(text, &place.cuts));
    tests
}

fn features(guard: &Guard) -> Features {
    let (kind, text) = match guard.test() {
        Test::Follows(text) | Test::Precedes(text) => (F::GuardTouches, &text[..]),
        Test::StandsFree => (F::GuardFree, ""),
        Test::StandsApart => (F::GuardApart, ""),
        Test::LineStarts(text) => (F::GuardLineStart, &text[..]),
        Test::LineHas(text) => (F::GuardLineHas, &text[..]),
        Test::LineEnds(text) => (F::GuardLineEnd, &text[..]),
        Test::Indent(_) => (F::GuardIndent, ""),
        Test::Quoted | Test::Commented => (F::GuardSetting, ""),
        Test::Within(_) => (F::GuardWithin, ""),
        Test::Column(..) => (F::GuardColumn, ""),
        Test::Above(text) | Test::Below(text) => (F::GuardNeighbour, &text[..]),
        Test::Parent(_) | Test::Under(_) => (F::GuardHeading, ""),
        Test::Starts(_, text) | Test::Ends(_, text) => (F::GuardPartEdge, &text[..]),
        Test::Among(..) => (F::GuardAmong, ""),
        Test::Has(_, text) => (F::GuardPartHas, &text[..]),
        Test::Opens(_, Class::Digit) | Test::Closes(_, Class::Digit) => (F::GuardClass, ""),
        Test::Opens(..) | Test::Closes(..) => (F::GuardCase, ""),
        Test::Shape(..) => (F::GuardShape, ""),
        Test::Length(..) => (F::GuardLength, ""),
    };
    let denies = matches!(guard, Guard::Unless(_));
    Features::of(F::Guard)
        .with(kind, 1.0)
        .with(F::ContextBlank, f32::from(!text.is_empty() && text.trim().is_empty()))
        .with(F::GuardDenies, f32::from(denies))
        .with(F::GuardDeniesWord, f32::from(denies && has_word(text)))
        .with(
            F::GuardDeniesKind,
            f32::from(
                denies && matches!(kind, F::GuardShape | F::GuardLength | F::GuardIndent | F::GuardColumn),
            ),
        )
        .with(F::GuardWord, lines::words(text).count() as f32)
        .with(F::ContextLength, tokens(text).len() as f32)
}
