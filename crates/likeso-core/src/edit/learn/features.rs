//! What the ranking and the model of doubt know of an edit.

use super::looks::class;
use super::replay::{Evidence, Replay, Status};
use crate::counts::ln;
use crate::edit::language::{Context, Edit, Element, Kind, Piece};
use crate::edit::lines::{self, has_word, is_word};
use crate::edit::run::extent;
use crate::edit::run::guard::Setting;
use crate::rank::Features;

crate::feature_table! {
    /// The features of an edit, and of the places that it finds.
    pub enum F {
        Program {
            // The place as a whole.
            Part: 0.25, Hunks: 0.2, SameHunks: 1.5, Span: 0.3, SplitsWord: 0.5, Break: 0.3, CarriedLines: 4.0, CutsChunk: 2.0,
            Unanchored: 3.0, TouchingWildcards: 3.0, NumberAtEdge: -0.3, IdleEdge: 2.5, FencedRun: 0.4,
            // Its parts.
            CarriedWord: 0.5, DroppedWord: 0.0, BesideWord: 0.1, FixedNumber: 1.5, FixedOnce: 3.0,
            CarriedVaries: 0.0, DroppedVaries: 2.0, BesideVaries: 1.2, CommonVaries: 1.2,
            Affix: 0.4, AffixWord: 0.1, AffixCutsWord: 1.0, LooseBlanks: 0.4, ExactIndent: 0.8,
            // Their wildcards.
            Digits: 0.3, Number: 0.0, Clock: 0.0, Sign: 1.0, Word: 0.5, Joined: 0.8, Expression: 0.8, Solid: 1.1, Link: 1.2,
            Except: 1.2, Line: 0.6, Farthest: 1.8, Quoted: 0.0, Balanced: 0.3, Nested: 1.8, Lines: 1.8, Block: 1.2,
            TextForNumber: 0.3, LinkForAddress: -1.4, Fields: 0.2, Shaped: 0.6, Hollowed: 0.2, Named: 0.6,
            // Its contexts.
            StartsLine: -0.5, StartsContent: -0.6, EndsLine: -0.5, StartsLineNeedlessly: 1.0, StartsLineWithCall: 1.5, EndsLineNeedlessly: 1.0,
            ContextBlank: 1.2, ContextSigns: 0.7, ContextWord: 0.2, ContextLength: 0.25, Anywhere: 2.0,
            // What is written.
            TypedNearby: 2.0, TypedNumber: 1.0, TypedAlike: 2.0, Recased: 0.5, RecasedAsCode: 0.1, Padded: 0.5,
            Plus: 2.0, Times: 2.2, Over: 2.2, Figures: 0.7, Later: 0.5, Rejoined: 0.5, RejoinedOnce: 2.5, Woven: -1.0,
            Counter: 1.6, CounterFromOne: 1.0, CounterOdd: 1.5, Filled: 2.0, FillSize: 0.4, FillDoubt: 3.0, FillBranches: 3.0,
            // Its guards.
            Guard: 1.5, GuardWord: 0.3, GuardDenies: 0.8, GuardDeniesWord: 0.9, GuardDeniesKind: 1.5, GuardTouches: 0.0,
            GuardFree: -0.5, GuardApart: 0.0, GuardLineStart: 0.2, GuardLineHas: 1.5, GuardLineEnd: 1.2, GuardIndent: 0.8,
            GuardSetting: -0.9, GuardWithin: 1.0, GuardColumn: 1.0, GuardNeighbour: 2.2, GuardHeading: 1.4,
            GuardPartEdge: 0.7, GuardPartHas: 0.8, GuardShape: 1.2, GuardLength: 1.9, GuardAmong: 0.5, GuardUnasked: 0.3, GuardNarrow: 1.0,
            GuardWidths: 0.6, GuardClass: 0.7, GuardCase: 1.8,
        }
        Trace {
            Unexplained: 7.0, UnexplainedShare: 22.0, UnexplainedInLine: 5.0,
            Spared: 9.0, SparedMany: 2.0, Repeats: -3.0, Chained: 1.5,
        }
        Output {
            // How many places are left, and what is left out.
            Memorises: 22.0, NothingLeft: 7.0, Left: -3.5, LeftLater: -0.5, LeftEach: -0.2, Crowded: 1.5, Leftover: 0.8, LeftoverAlike: 1.2,
            Omits: 1.5, OmitsFitting: 0.7, OmitsMany: 0.5, OmitsUnspared: 1.0, NearSpared: 1.5, TwinOfSpared: 3.0,
            // Oddities.
            Failing: 2.0, OtherSigns: 2.0, HoldsFrame: 1.2, LacksSign: 0.1, LacksSteadySign: 0.6, IntoComment: 1.5,
            IntoQuotes: 1.8, OutOfQuotes: 1.0, CutsName: 2.0, CutsNameAfter: 1.8, CutsSign: 2.0, Unbalances: 2.8,
            LongPart: 1.5, OtherClass: 0.6, OtherWidth: 0.7, MoreWords: 0.2, Ragged: 1.5, EmptyPart: 0.5, OtherHeight: 0.7,
            MostlyFixed: 1.2, HoldsOwnWord: 1.5, BreaksLines: 2.0, FramedOutlier: -0.2, FramedClass: -0.4, Borrowed: 3.0, Flattens: 1.0,
            // Looks.
            OtherBefore: 0.4, OtherSignBefore: 0.2, OtherWordBefore: 0.7, OtherAfter: 0.2, OtherSignAfter: 0.1,
            OtherWordAfter: 0.3, OtherLineStart: 0.1, OtherLineWord: 0.3, OtherLineEnd: 0.0, OtherHead: 0.1, OtherTail: 0.0,
            OtherIndent: 0.1, OtherBracket: 0.1, OtherSkeleton: 0.2, OtherFirst: 0.2, OtherLast: 0.1, OtherFirstWord: 0.5,
            OtherLineSigns: 0.0,
            SameBefore: 0.2, SameSignBefore: 0.2, SameWordBefore: 0.7, SameAfter: 0.2, SameSignAfter: 0.1, SameWordAfter: 0.4,
            SameLineStart: 0.1, SameLineWord: 0.3, SameLineEnd: 0.1, SameHead: 0.1, SameTail: 0.1, SameIndent: 0.2,
            SameBracket: 0.1, SameSkeleton: 0.2, SameFirst: 0.2, SameLast: 0.1, SameFirstWord: 0.5, SameLineSigns: 0.1,
            Outlier: 0.3, OutlierLater: 0.0, Unlike: 1.0, MostUnlike: 0.3,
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

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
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
    // A call may stand anywhere in a line, unless the edit treats it as one.
    let is_call = matches!(first, Some(Element::Text(text)) if text.trim_start_matches(|c| is_word(c) || c == '.').starts_with('('))
        && !edit.write.contains(&Piece::Break)
        && last != Some(&Element::Break);
    Features::default()
        .with(F::StartsLineWithCall, f32::from(is_call && is_needless(&edit.before, first)))
        .with(F::StartsLineNeedlessly, f32::from(is_needless(&edit.before, first)))
        .with(F::EndsLineNeedlessly, f32::from(is_needless(&edit.after, last)))
        .with(F::NumberAtEdge, [first, last].iter().filter(|outer| is_number(outer)).count() as f32)
        .with(F::FencedRun, fenced_runs(edit) as f32)
        .with(F::IdleEdge, idle_edges(edit) as f32)
        .with(F::Unanchored, f32::from(!has_sign && !is_held))
        .with(F::TouchingWildcards, touching as f32)
}

/// How many runs stand between two signs, which would tell where any text ends.
fn fenced_runs(edit: &Edit) -> usize {
    let is_sign = |c: char| c.is_ascii_punctuation();
    let elements: Vec<&Element> = edit.elements().collect();
    let is_fenced = |three: &&[&Element]| match three {
        [Element::Text(left), Element::Run(_), Element::Text(right)] => {
            left.ends_with(is_sign) && right.starts_with(is_sign)
        }
        _ => false,
    };
    elements.windows(3).filter(is_fenced).count()
}

/// How many ends of the place are a wildcard that is only copied to where it was. Such a one does little
/// but keep other places out of its line.
fn idle_edges(edit: &Edit) -> usize {
    let (last, write) = (edit.parts.len() - 1, &edit.write);
    let is_idle = |part: usize, piece: Option<&Piece>, outer: Option<&Element>, side: &Context| {
        let is_copied_once = write.iter().filter(|piece| **piece == Piece::Part(part)).count() == 1;
        piece == Some(&Piece::Part(part))
            && is_copied_once
            && matches!(outer, Some(Element::Any(_)))
            && side.text.is_empty()
    };
    usize::from(is_idle(0, write.first(), edit.elements().next(), &edit.before))
        + usize::from(is_idle(last, write.last(), edit.elements().last(), &edit.after))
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
    let (shown, spared) = (replay.count(Status::Shown), replay.count(Status::Spared));
    let left = replay.with(Status::Open).filter(|place| place.text.is_some()).count();
    features.flag(F::Spared, spared > 0);
    features.add(F::SparedMany, ln(spared.max(1)));
    features.add(F::Repeats, ln(shown.clamp(1, PLENTY)));
    // Places that lie in one difference may as well be one place.
    features.add(
        F::Chained,
        ln(shown.clamp(1, PLENTY)) - ln(replay.explained.len().clamp(1, shown.clamp(1, PLENTY))),
    );
    features.flag(if shown > 1 { F::NothingLeft } else { F::Memorises }, left == 0);
    features.add(F::Left, ln(1 + left.min(PLENTY)));
    features.add(F::LeftLater, ln(1 + left.min(PLENTY)) * ln(shown.clamp(1, 3)));
    features.add(F::LeftEach, left.min(PLENTY) as f32);
    features.add(F::Crowded, ln(left.max(2 * PLENTY)) - ln(2 * PLENTY));
    features
}

/// The more words a pattern spells out, the likelier is whatever it finds a place, however odd.
pub fn of_frame(edit: &Edit, outcome: &Features) -> Features {
    let texts = edit
        .elements()
        .filter_map(|element| if let Element::Text(text) = element { Some(text) } else { None });
    let letters = texts.chain([&edit.before.text, &edit.after.text]).flat_map(|text| text.chars());
    let frame = letters.filter(|c| c.is_alphabetic()).count().min(16) as f32 / 16.0;
    Features::default()
        .with(F::FramedOutlier, frame * outcome.get(F::Outlier))
        .with(F::FramedClass, frame * (outcome.get(F::OtherClass) + outcome.get(F::MoreWords)))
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
