//! What the ranking and the model of doubt know of an edit.

use super::replay::{Evidence, Place, Replay, Status};
use crate::edit::language::{Context, Edit, Element, Kind};
use crate::edit::lines::{self, has_word, is_word};
use crate::edit::run::extent;
use crate::edit::run::guard::Setting;
use crate::rank::Features;

crate::feature_table! {
    /// The features of an edit, and of the places that it finds.
    pub enum F {
        Program {
            Part: 0.15, Hunks: 0.2, SplitsWord: 0.3, Break: 0.5,
            CarriedWord: 0.8, DroppedWord: 0.05, BesideWord: 0.5, FixedNumber: 1.5, FixedOnce: 3.0,
            CarriedVaries: 0.0, DroppedVaries: 2.0, BesideVaries: 1.2, CommonVaries: 1.0,
            Digits: 0.3, Number: 0.1, Word: 0.7, Joined: 0.9, Expression: 0.7, Solid: 1.0, Link: 1.0,
            Except: 1.0, Line: 0.7, Farthest: 1.8, Balanced: 0.5, Nested: 1.5, Lines: 1.5, Block: 1.2,
            TextForNumber: 0.4, LinkForAddress: -1.5, Affix: 0.3, AffixWord: 0.2, AffixCutsWord: 1.0,
            Fields: 0.3, Shaped: 0.6, Hollowed: 0.3, LooseBlanks: 0.3, ExactIndent: 0.6,
            StartsLine: -0.7, StartsContent: -1.0, EndsLine: -0.8, StartsLineNeedlessly: 0.7, EndsLineNeedlessly: 1.0,
            ContextBlank: 1.0, Span: 0.3, NumberAtEdge: -0.5,  FillSize: 0.4, Anywhere: 2.0,
            ContextSigns: 0.8, ContextWord: 0.6, ContextLength: 0.15,
            Unanchored: 3.0, TouchingWildcards: 3.0,
            TypedNearby: 2.0, TypedNumber: 0.5, TypedAlike: 2.0,
            Recased: 0.5, Counter: 2.0, CounterFromOne: 1.5, CounterOdd: 1.5,
            Filled: 2.0, FillDoubt: 3.0, FillBranches: 3.0,
            Guard: 1.5, GuardWord: 0.3, GuardDenies: 0.4, GuardDeniesWord: 0.7, GuardDeniesKind: 1.5, GuardTouches: 0.0, GuardFree: -0.3,
            GuardLineStart: 0.2, GuardLineHas: 1.5, GuardLineEnd: 1.2, GuardIndent: 0.8, GuardSetting: -0.5,
            GuardWithin: 1.0, GuardColumn: 1.0, GuardNeighbour: 2.0, GuardHeading: 1.2,
            GuardPartEdge: 0.7, GuardPartHas: 0.8, GuardShape: 1.2, GuardLength: 1.8,
            GuardDone: -2.5, GuardWidths: 1.0, GuardClass: 0.6, GuardCase: 2.0, GuardApart: 0.0, CarriedLines: 3.0, CutsChunk: 2.0,
        }
        Trace {
            Unexplained: 7.0, UnexplainedShare: 22.0, UnexplainedInLine: 5.0,
            Spared: 9.0, SparedMany: 2.0, Repeats: -3.0,
        }
        Output {
            Memorises: 22.0, NothingLeft: 7.0, Left: -2.2, LeftEach: -0.4, Leftover: 1.0, OtherSigns: 2.0,
            OtherWidth: 0.7, LeftoverAlike: 1.0, MoreWords: 0.5, Crowded: 1.5, Failing: 2.0,
            OtherStart: 1.0, OtherEnd: 0.5, OtherBefore: 0.7, OtherAfter: 0.3, OtherLineStart: 0.3,
            IntoComment: 1.5, IntoQuotes: 1.5, CutsName: 2.0, CutsNameAfter: 2.0,
            Unbalances: 2.5, OtherClass: 0.7, EmptyPart: 0.7, LongPart: 1.5, OtherHeight: 0.7,
            MostlyFixed: 1.5, AlreadyDone: 3.0,
        }
    }
}

crate::feature_table! {
    /// The features of a choice among edits.
    pub enum D {
        Doubt {
            Bias: 2.0, Probability: -3.5, Entropy: 0.5, Shown: -1.0, Unexplained: 1.5, Spared: 2.0,
            Odd: 0.7, Guards: 0.4, Computed: 0.5, Failing: 2.0,
        }
    }
}

/// From this many places on, more are no sign of a better edit.
const PLENTY: usize = 16;
/// How many places are looked at closely.
const INSPECTED: usize = 40;

fn ln(count: usize) -> f32 {
    libm::logf(count as f32)
}

/// The features that the whole pattern has, beyond those of its parts.
pub fn of_pattern(edit: &Edit) -> Features {
    use crate::edit::language::Edge::{Content, Line};
    let varies = |element: &Element| matches!(element, Element::Run(_) | Element::Any(_));
    let has_sign =
        edit.elements().any(|element| matches!(element, Element::Text(text) if !text.trim().is_empty()));
    let is_held = [&edit.before, &edit.after]
        .iter()
        .any(|side| !side.text.trim().is_empty() || matches!(side.edge, Line | Content));
    let touching =
        edit.elements().zip(edit.elements().skip(1)).filter(|(a, b)| varies(a) && varies(b)).count();
    // A line's end adds little to text that already says where the place stops.
    let is_needless = |side: &Context, outer: Option<&Element>| {
        matches!(side.edge, Line | Content)
            && (!side.text.is_empty() || matches!(outer, Some(Element::Text(_))))
    };
    let is_number =
        |outer: &Option<&Element>| matches!(outer, Some(Element::Run(Kind::Number | Kind::Digits)));
    let (first, last) = (edit.elements().next(), edit.elements().last());
    Features::default()
        .with(F::StartsLineNeedlessly, f32::from(is_needless(&edit.before, first)))
        .with(F::EndsLineNeedlessly, f32::from(is_needless(&edit.after, last)))
        .with(F::NumberAtEdge, [first, last].iter().filter(|outer| is_number(outer)).count() as f32)
        .with(F::Unanchored, f32::from(!has_sign && !is_held))
        .with(F::TouchingWildcards, touching as f32)
}

/// How well the places agree with what the user did.
pub fn of_trace(evidence: &Evidence, replay: &Replay) -> Features {
    let mut features = Features::default();
    let (old, hunks) = (evidence.alignment.old, &evidence.alignment.hunks);
    let missed = evidence.hunks.saturating_sub(replay.hunks.len());
    features.flag(F::Unexplained, missed > 0);
    features.add(F::UnexplainedShare, missed as f32 / evidence.hunks.max(1) as f32);
    let strays = |index: usize, other: usize| {
        hunks.get(other).is_some_and(|hunk| {
            replay.hunks.binary_search(&other).is_err()
                && lines::line_start(old, hunk.old.start) == lines::line_start(old, hunks[index].old.start)
        })
    };
    let in_line = |index: &usize| strays(*index, index + 1) || strays(*index, index.wrapping_sub(1));
    features.flag(F::UnexplainedInLine, missed > 0 && replay.hunks.iter().any(in_line));
    let (shown, spared, left) =
        (replay.count(Status::Shown), replay.count(Status::Spared), replay.count(Status::Open));
    features.flag(F::Spared, spared > 0);
    features.add(F::SparedMany, ln(spared.max(1)));
    features.add(F::Repeats, ln(shown.clamp(1, PLENTY)));
    features.flag(if shown > 1 { F::NothingLeft } else { F::Memorises }, left == 0);
    features.add(F::Left, ln(1 + left.min(PLENTY)));
    features.add(F::LeftEach, left.min(PLENTY) as f32);
    features.add(F::Crowded, ln(left.max(2 * PLENTY)) - ln(2 * PLENTY));
    features
}

/// Whether the longest text that the edit looks for is still found after the shown places, outside its own.
pub fn of_leftovers(evidence: &Evidence, edit: &Edit, replay: &Replay) -> Features {
    let texts = edit
        .elements()
        .filter_map(|element| if let Element::Text(text) = element { Some(text) } else { None });
    let Some(clue) = texts.filter(|text| has_word(text)).max_by_key(|text| text.len()) else {
        return Features::default();
    };
    let (old, from) =
        (evidence.alignment.old, replay.with(Status::Shown).last().map_or(0, |last| last.cuts[0]));
    let found = evidence
        .spans
        .iter()
        .flat_map(|span| old[span.clone()].match_indices(clue).map(|(at, _)| span.start + at));
    let is_left = |at: &usize| {
        *at > from
            && !lines::is_inside_word(old, *at)
            && !replay.places.iter().any(|place| extent(&place.cuts).contains(at))
    };
    let left: Vec<usize> = found.filter(is_left).take(6).collect();
    let setting = |at: usize| {
        let Setting { quoted, commented, .. } = Setting::at(old, at);
        (quoted, commented, class(old[..at].chars().next_back()))
    };
    let own = old[from..].find(clue).map(|at| setting(from + at));
    Features::default()
        .with(F::Leftover, left.len().min(3) as f32 / 3.0)
        .with(F::LeftoverAlike, f32::from(left.iter().any(|at| Some(setting(*at)) == own)))
}

/// How much the places that are left differ from those that were shown.
pub fn of_places(text: &str, replay: &Replay) -> Features {
    let mut features = Features::default();
    let shown: Vec<Look> = replay.with(Status::Shown).take(8).map(|place| Look::of(text, place)).collect();
    let left: Vec<&Place> = replay.with(Status::Open).take(INSPECTED).collect();
    let mut counts: Vec<(F, usize)> = Vec::new();
    for feature in left.iter().flat_map(|place| Look::of(text, place).oddities(&shown)) {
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
        let agree = shown.iter().all(|look| look.parts[*part] == value);
        agree && has_word(value) && same < left.len() && same * 2 >= left.len()
    });
    features.with(F::MostlyFixed, mostly_fixed.count().min(2) as f32)
}

/// The ways in which a place is unlike every shown one, each in words.
pub fn oddities(text: &str, replay: &Replay) -> impl Fn(&Place) -> Option<&'static str> {
    let shown: Vec<Look> = replay.with(Status::Shown).take(8).map(|place| Look::of(text, place)).collect();
    move |place| {
        Look::of(text, place).oddities(&shown).into_iter().find_map(|feature| match feature {
            F::IntoComment => Some("it is in a comment, unlike the places shown"),
            F::IntoQuotes => Some("it is in quotes, unlike the places shown"),
            F::CutsName | F::CutsNameAfter => Some("it is part of a longer name"),
            F::Unbalances => Some("a part of it has a bracket or quote without its partner"),
            F::LongPart => Some("it is much longer than the places shown"),
            F::AlreadyDone => Some("it looks as if it has been edited already"),
            _ => None,
        })
    }
}

/// What a reader notices of a place.
struct Look<'t> {
    parts: Vec<&'t str>,
    fails: bool,
    starts_line: bool,
    ends_line: bool,
    sides: [char; 2],
    joined: [bool; 2],
    line_start: char,
    setting: Setting,
    spans_lines: bool,
    is_done: bool,
    /// The punctuation whose amount the change alters, one bit for each sign.
    signs: u128,
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn class(c: Option<char>) -> char {
    match c {
        Some(c) if is_word(c) => 'a',
        Some(c) if !c.is_whitespace() => c,
        _ => ' ',
    }
}

fn altered_signs(old: &str, new: &str) -> u128 {
    // Text that is dropped takes any signs with it.
    if new.len() * 2 < old.len() {
        return 0;
    }
    let mut surplus = [0i32; 128];
    for (text, step) in [(old, 1), (new, -1)] {
        text.bytes().filter(u8::is_ascii_punctuation).for_each(|sign| surplus[usize::from(sign)] += step);
    }
    surplus.iter().fold(0, |signs, count| signs << 1 | u128::from(*count > 0))
}

impl<'t> Look<'t> {
    fn of(text: &'t str, place: &Place) -> Look<'t> {
        let range = extent(&place.cuts);
        let (head, own, tail) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
        let joins = |mut chars: Box<dyn Iterator<Item = char> + 't>| {
            let (near, far) = (chars.next(), chars.next());
            near.is_some_and(|near| is_word(near) || (".-:/>".contains(near) && far.is_some_and(is_word)))
        };
        Look {
            parts: place.cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect(),
            fails: place.text.is_none(),
            signs: altered_signs(own, place.text.as_deref().unwrap_or(own)),
            starts_line: text[lines::line_start(text, range.start)..range.start].trim().is_empty(),
            ends_line: own.ends_with('\n') || lines::is_line_end(text, range.end),
            sides: [
                class(head.chars().next_back()),
                class(tail.chars().next().filter(|_| !own.ends_with('\n'))),
            ],
            joined: [
                own.starts_with(is_word) && joins(Box::new(head.chars().rev())),
                own.ends_with(is_word) && joins(Box::new(tail.chars())),
            ],
            line_start: class(lines::line(text, range.start).trim_start().chars().next()),
            setting: Setting::at(text, range.start),
            spans_lines: own.trim_end().contains('\n'),
            is_done: super::guards::is_done(text, place),
        }
    }

    fn oddities(&self, shown: &[Look]) -> Vec<F> {
        let new = |same: &dyn Fn(&Look) -> bool| !shown.iter().any(same);
        let any_part = |is_odd: &dyn Fn(&str, &str) -> bool| {
            let odd =
                |(index, part): (usize, &&str)| shown.iter().all(|look| is_odd(part, look.parts[index]));
            self.parts.iter().enumerate().any(odd)
        };
        let kind = |part: &str| (part.contains(char::is_alphabetic), class(part.chars().next()) == 'a');
        let checks = [
            (F::Failing, self.fails),
            (F::OtherSigns, new(&|look| self.signs & !look.signs == 0)),
            (F::AlreadyDone, self.is_done && new(&|look| look.is_done)),
            (F::IntoComment, self.setting.commented && new(&|look| look.setting.commented)),
            (F::IntoQuotes, self.setting.quoted && new(&|look| look.setting.quoted)),
            (F::CutsName, self.joined[0] && new(&|look| look.joined[0])),
            (F::CutsNameAfter, self.joined[1] && new(&|look| look.joined[1])),
            (
                F::Unbalances,
                any_part(&|part, seen| part != seen && !lines::is_balanced(part) && lines::is_balanced(seen)),
            ),
            (F::LongPart, any_part(&|part, seen| part.len() > 6 * seen.len() + 30)),
            (F::OtherStart, !self.starts_line && new(&|look| !look.starts_line)),
            (F::OtherEnd, !self.ends_line && new(&|look| !look.ends_line)),
            (F::OtherBefore, new(&|look| look.sides[0] == self.sides[0])),
            (F::OtherAfter, new(&|look| look.sides[1] == self.sides[1])),
            (F::OtherLineStart, new(&|look| look.line_start == self.line_start)),
            (F::OtherClass, any_part(&|part, seen| has_word(seen) && kind(part) != kind(seen))),
            (
                F::OtherWidth,
                shown.len() > 1 && any_part(&|part, seen| is_digits(seen) && part.len() != seen.len()),
            ),
            (
                F::MoreWords,
                any_part(&|part, seen| has_word(seen) && part.contains(' ') && !seen.contains(' ')),
            ),
            (F::EmptyPart, any_part(&|part, seen| part.is_empty() && has_word(seen))),
            (F::OtherHeight, new(&|look| look.spans_lines == self.spans_lines)),
        ];
        checks.into_iter().filter(|(_, holds)| *holds).map(|(feature, _)| feature).collect()
    }
}
