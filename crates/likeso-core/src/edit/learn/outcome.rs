//! What an edit does to the text, as the ranking sees it: the features that do not depend on how it is written.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::features::{self, F};
use super::looks::{self, Look};
use super::oddities;
use super::replay::{Evidence, Place, Replay, Status};
use crate::counts::ln;
use crate::edit::lines;
use crate::edit::run::extent;
use crate::rank::Features;

/// How many places of each status are looked at closely.
const INSPECTED: usize = 32;
/// Looking at a place takes about so many steps of the matcher.
const STEPS_A_LOOK: usize = 40;
const MOST_SPARED: usize = 64;

/// The looks of the changes that have been seen.
pub type Looks = FxHashMap<Range<usize>, Look>;

/// What the edits that find the same places and write the same there share.
#[derive(Debug)]
pub struct Outcome {
    pub replay: Replay,
    pub features: Features,
    pub key: u64,
    left: Vec<Site>,
    spared: Vec<Look>,
}

/// A change that is left to be made.
#[derive(Debug, Clone)]
struct Site {
    range: Range<usize>,
    look: Look,
    /// How like the shown changes it is, from 0 to 1.
    likeness: f32,
    /// Whether its edit does just what the user did.
    fits: bool,
}

impl Outcome {
    pub fn new(evidence: &Evidence, replay: Replay, key: u64, known: &mut Looks) -> Outcome {
        let text = evidence.alignment.old;
        let mut looks = |status: Status| -> (Vec<Range<usize>>, Vec<Look>) {
            let places = replay.with(status).filter(|place| place.text.is_some()).take(INSPECTED);
            let look = |range: Range<usize>| {
                (range.clone(), *known.entry(range).or_insert_with_key(|range| Look::of(text, range)))
            };
            places.map(|place| replay.change(text, place)).map(look).unzip()
        };
        let ((_, shown), (_, spared)) = (looks(Status::Shown), looks(Status::Spared));
        let (ranges, left) = looks(Status::Open);
        let open: Vec<&Place> = replay.with(Status::Open).take(INSPECTED).collect();
        evidence.spend(STEPS_A_LOOK * (shown.len() + open.len()));
        let features = features::of_trace(evidence, &replay)
            .plus(&looks::features(&shown, &left))
            .plus(&oddities::features(text, &replay, &open))
            .plus(&of_constants(text, &replay, &open));
        let fits = features.get(F::Spared) + features.get(F::Unexplained) == 0.0;
        let site =
            |(range, look): (Range<usize>, Look)| Site { range, look, likeness: look.likeness(&shown), fits };
        Outcome { left: ranges.into_iter().zip(left).map(site).collect(), replay, features, key, spared }
    }
}

/// Text that is the same at all places is suspect if the first has it from nearby, or has another number.
fn of_constants(text: &str, replay: &Replay, open: &[&Place]) -> Features {
    let mut features = Features::default();
    let Some((first, new)) = replay.with(Status::Shown).find_map(|place| Some((place, place.text.as_ref()?)))
    else {
        return features;
    };
    let holds = |text: &str, word: &str| text.contains(word) && lines::words(text).any(|own| own == word);
    let is_near = |place: &Place, word: &str| holds(lines::around(text, &extent(&place.cuts)), word);
    let old = |place: &Place| &text[extent(&place.cuts)];
    for word in lines::words(new).filter(|word| !holds(old(first), word)).take(8) {
        let types = |place: &&&Place| place.text.as_ref().is_some_and(|new| holds(new, word));
        let typing = || open.iter().filter(types);
        if typing().count() * 2 <= open.len() {
            continue;
        }
        if word.len() > 1 && replay.with(Status::Shown).take(4).all(|place| is_near(place, word)) {
            features
                .flag(F::Borrowed, typing().filter(|place| !is_near(place, word)).count() * 2 > open.len());
        }
        let digits = |place: &Place| text[replay.change(text, place)].bytes().filter(u8::is_ascii_digit);
        let is_number = word.contains(|c: char| c.is_ascii_digit()) && digits(first).next().is_some();
        features.flag(F::Flattens, is_number && typing().any(|place| digits(place).ne(digits(first))));
    }
    features
}

/// The changes that any of some outcomes would make, and the look-alikes that the user spared.
#[derive(Debug, Default)]
pub struct Rivals {
    sites: Vec<Site>,
    spared: Vec<Look>,
}

impl Rivals {
    pub fn new<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> Rivals {
        let mut rivals = Rivals::default();
        for outcome in outcomes {
            rivals.sites.extend(outcome.left.iter().cloned());
            for look in &outcome.spared {
                if rivals.spared.len() < MOST_SPARED && !rivals.spared.contains(look) {
                    rivals.spared.push(*look);
                }
            }
        }
        rivals
            .sites
            .sort_by(|a, b| a.range.start.cmp(&b.range.start).then(b.likeness.total_cmp(&a.likeness)));
        rivals.sites.dedup_by(|later, kept| {
            kept.fits |= later.fits && later.range.start == kept.range.start;
            later.range.start == kept.range.start
        });
        rivals
    }

    /// How like the shown places those are that the outcome leaves out, and how like the spared ones its own.
    pub fn features(&self, text: &str, outcome: &Outcome) -> Features {
        let replay = &outcome.replay;
        let covered = replay.places.iter().map(|place| match place.status {
            Status::Open => replay.change(text, place),
            _ => extent(&place.cuts),
        });
        let covered: Vec<Range<usize>> = covered.collect();
        let is_omitted = |site: &&Site| {
            let next = covered.partition_point(|own| own.end < site.range.start);
            covered.get(next).is_none_or(|own| own.start > site.range.end)
        };
        let omitted = || self.sites.iter().filter(is_omitted);
        let lead = |site: &Site| site.likeness - site.look.likeness(&self.spared);
        let nearness = |site: &Site| site.likeness * site.likeness * site.likeness;
        let has_spared = f32::from(!self.spared.is_empty());
        let is_twin = |site: &Site| site.likeness < 1.0 && self.spared.contains(&site.look);
        Features::default()
            .with(F::TwinOfSpared, f32::from(outcome.left.iter().any(is_twin)))
            .with(F::Omits, omitted().map(nearness).fold(0.0, f32::max) * 2.0)
            .with(
                F::OmitsFitting,
                f32::from(omitted().any(|site| site.fits)) * ln(replay.count(Status::Shown).clamp(1, 3)),
            )
            .with(F::OmitsMany, ln(1 + (4.0 * omitted().map(nearness).sum::<f32>()) as usize))
            .with(F::OmitsUnspared, has_spared * omitted().map(lead).fold(0.0, f32::max) * 4.0)
            .with(F::NearSpared, outcome.left.iter().map(|site| -lead(site)).fold(0.0, f32::max) * 4.0)
    }
}
