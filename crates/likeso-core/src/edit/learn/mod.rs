//! Learns an edit from the original and the started text: align them, guess the first place, search
//! its generalisations, hold each against all that the user did, and rank what they do to the rest.

mod align;
mod computed;
mod contexts;
mod doubt;
mod draft;
mod features;
mod frontier;
mod guards;
mod kinds;
mod lists;
mod looks;
mod made;
mod oddities;
mod outcome;
mod readings;
mod replay;
mod search;
mod seeds;
mod tiles;
pub mod training;
mod wildcards;

use std::borrow::Cow;
use std::ops::Range;

use self::align::Alignment;
use self::kinds::Kind;
use self::replay::Status;
use super::Rule;
use super::run::{Replacement, extent, replace};
use crate::rank::{self, Job, Spec};
use crate::report::MOST_CHECKS;
use crate::{Error, Report, Result};

/// The most lines in which the started text may differ from the original.
pub const MOST_CHANGED_LINES: usize = 10_000;
/// The confidence from which a result is `sure`.
pub const SURE: f64 = 0.9;

/// The edit job, as the ranking knows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Editing;

impl Job for Editing {
    const NAME: &str = "edit";
    const RANKING: &[Spec] = features::F::TABLE;
    const DOUBT: &[Spec] = features::D::TABLE;
    const SHIPPED: &str = include_str!("../../../weights/edit.json");
}

/// The weights that rank edits and doubt them.
pub type Weights = rank::Weights<Editing>;

/// How to learn.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The ranges of changes that the user turned down, in bytes of the started text. They stay as they
    /// are, and so do the places that the rule then learns to tell from the shown ones.
    pub refused: Vec<Range<usize>>,
    /// The ranking's weights.
    pub weights: Weights,
}

/// A change that is still to be made.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Change {
    /// What to replace in the started text, and with what.
    #[serde(flatten)]
    pub replacement: Replacement,
    /// Its line in the started text, counted from 1.
    pub line: u64,
    /// Why it is worth a look, if it is.
    pub doubt: Option<String>,
}

/// A rule, with the changes that finish the text and the doubts that learning left.
#[derive(Debug, Clone)]
pub struct Learned {
    /// The likeliest rule.
    pub rule: Rule,
    /// The changes, in order. They do not overlap, so any of them may be made without the others.
    pub changes: Vec<Change>,
    /// Remarks for the user, such as that a lone edit is not repeated.
    pub notes: Vec<String>,
    /// The confidence, and the lines of the started text to check. A line's candidates are what it may become.
    pub report: Report,
}

impl Learned {
    /// The started text with every change made.
    ///
    /// # Panics
    /// If this is not the text that was learned from.
    pub fn finish(&self, started: &str) -> String {
        replace(started, self.changes.iter().map(|change| &change.replacement))
    }
}

/// Learns the edit that the user began in `started`, a copy of `original`, and finds its other places.
///
/// For each kind of edit, the text above its last shown place counts as finished. To accept a change,
/// make it and learn again; to turn one down, put its range in [`Options::refused`].
///
/// ```
/// use likeso_core::edit::{Options, learn};
///
/// let original = "print a\nprint b + 1\n# print c\nprint d\n";
/// let started = "print(a)\nprint b + 1\n# print c\nprint d\n";
/// let learned = learn(original, started, &Options::default())?;
/// assert_eq!(learned.changes[0].line, 2);
/// assert_eq!(learned.finish(started), "print(a)\nprint(b + 1)\n# print c\nprint(d)\n");
/// # Ok::<(), likeso_core::Error>(())
/// ```
///
/// # Errors
/// [`Error::Invalid`] if the texts are the same, [`Error::NothingFits`] if no difference can be read as
/// an edit, and [`Error::Limit`] past [`MOST_CHANGED_LINES`].
pub fn learn(original: &str, started: &str, options: &Options) -> Result<Learned> {
    let original = &*saved_alike(original, started);
    if original == started {
        return Err(Error::Invalid(
            "the text is the same as the original: edit the first place or two by hand".to_owned(),
        ));
    }
    let alignment = Alignment::new(original, started)?;
    let refused: Vec<_> = options.refused.iter().filter_map(|range| alignment.backward(range)).collect();
    let (kinds, mut strays) = kinds::sort(original, started, &refused, &options.weights)?;
    let kinds = carried_on(original, kinds, &mut strays);
    if kinds.is_empty() {
        return Err(Error::NothingFits(
            "no difference from the original can be read as an edit to repeat".to_owned(),
        ));
    }
    let numbering = Numbering::new(started);
    let mut changes = changes(&alignment, &kinds, &numbering);
    changes.retain(|change| !options.refused.iter().any(|range| change.replacement.collides(range)));
    let notes = stray_note(&alignment, strays, &numbering).into_iter().collect();

    let mut confidence: f64 = kinds.iter().map(|kind| kind.confidence).product();
    if kinds.len() > 1 && kinds.iter().any(|kind| kind.shown() == 1) {
        confidence = confidence.min(0.5);
    }
    let failing =
        kinds.iter().flat_map(|kind| kind.replay.with(Status::Open)).filter(|place| place.text.is_none());
    let unfilled = failing.count() as u64;
    let sure = confidence >= SURE && unfilled == 0;
    let check = if sure { Vec::new() } else { doubt::checks(&alignment, &kinds, &mut changes, &numbering) };
    let examples = kinds.iter().flat_map(|kind| kind.examples.clone()).collect();
    let rule = Rule::new(kinds.into_iter().map(|kind| kind.edit).collect(), examples, confidence);
    let report = Report { rule: rule.english().to_owned(), sure, confidence, check, unfilled };
    Ok(Learned { rule, changes, notes, report })
}

/// The original as the user's editor would have saved it. Editors change all line ends, and add or drop
/// the last one, without being asked.
fn saved_alike<'t>(original: &'t str, started: &str) -> Cow<'t, str> {
    let is_crlf =
        |text: &str| text.contains("\r\n") && text.matches('\n').count() == text.matches("\r\n").count();
    let mut text = match (original.contains("\r\n"), started.contains("\r\n")) {
        (true, false) if started.contains('\n') => Cow::Owned(original.replace("\r\n", "\n")),
        (_, true) if is_crlf(started) && !is_crlf(original) => {
            Cow::Owned(original.replace("\r\n", "\n").replace('\n', "\r\n"))
        }
        _ => Cow::Borrowed(original),
    };
    let ending = |text: &str| ["\r\n", "\n"].into_iter().find(|end| text.ends_with(end));
    match (ending(&text), ending(started)) {
        (None, Some(end)) => text.to_mut().push_str(end),
        (Some(end), None) => {
            let length = text.len() - end.len();
            text.to_mut().truncate(length);
        }
        _ => {}
    }
    text
}

/// The replacements that turn one text into the other. Past [`MOST_CHANGED_LINES`] that is one of all of it.
pub fn differences(old: &str, new: &str) -> Vec<Replacement> {
    let Ok(alignment) = Alignment::new(old, new) else {
        return vec![Replacement::trimmed(old, 0..old.len(), new)];
    };
    alignment
        .hunks
        .into_iter()
        .map(|hunk| Replacement { range: hunk.old, text: new[hunk.new].to_owned() })
        .collect()
}

/// Beside a kind that was shown twice or more, a lone edit that is no part of its loop is not repeated.
fn carried_on(text: &str, kinds: Vec<Kind>, strays: &mut Vec<usize>) -> Vec<Kind> {
    let repeated = || kinds.iter().filter(|kind| kind.shown() > 1);
    let has_more = |kind: &Kind| kind.replay.count(Status::Open) > 0;
    let goes_on = |kind: &Kind| match repeated().next() {
        Some(_) => kind.shown() > 1 || repeated().any(|main| kind.is_step_of(main, text)),
        None => has_more(kind) || !kinds.iter().any(has_more),
    };
    let verdicts: Vec<bool> = kinds.iter().map(goes_on).collect();
    let (kept, lone): (Vec<_>, Vec<_>) = kinds.into_iter().zip(verdicts).partition(|(_, goes_on)| *goes_on);
    strays.extend(lone.iter().map(|(kind, _)| kind.start()));
    kept.into_iter().map(|(kind, _)| kind).collect()
}

/// Where each line of a text starts, but the first.
struct Numbering(Vec<usize>);

impl Numbering {
    fn new(text: &str) -> Numbering {
        Numbering(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).collect())
    }

    fn line(&self, at: usize) -> u64 {
        self.0.partition_point(|start| *start <= at) as u64 + 1
    }
}

fn changes(alignment: &Alignment, kinds: &[Kind], numbering: &Numbering) -> Vec<Change> {
    let open = kinds.iter().flat_map(|kind| kind.replay.with(Status::Open));
    let in_started = open.filter_map(|place| {
        let Replacement { range, text } =
            Replacement::trimmed(alignment.old, extent(&place.cuts), place.text.as_ref()?);
        Some(Replacement { range: alignment.forward(&range)?, text })
    });
    let mut all: Vec<Replacement> = in_started.collect();
    all.sort_by_key(|replacement| (replacement.range.start, replacement.range.end));
    all.dedup_by(|later, earlier| later.collides(&earlier.range));
    let change = |replacement: Replacement| Change {
        line: numbering.line(replacement.range.start),
        replacement,
        doubt: None,
    };
    all.into_iter().map(change).collect()
}

fn stray_note(alignment: &Alignment, mut strays: Vec<usize>, numbering: &Numbering) -> Option<String> {
    strays.sort_unstable();
    let in_started = |at: &usize| {
        let stretch = &alignment.stretches[alignment.hunks.partition_point(|hunk| hunk.old.end < *at)];
        numbering.line(at.saturating_add_signed(stretch.shift)).to_string()
    };
    let mut lines: Vec<String> = strays.iter().map(in_started).collect();
    lines.dedup();
    match &lines[..] {
        [] => None,
        [line] => Some(format!("the edit in line {line} is unlike the others: it is kept, and not repeated")),
        _ => Some(format!(
            "the edits in lines {}{} are unlike the others: they are kept, and not repeated",
            lines[..lines.len().min(MOST_CHECKS)].join(", "),
            if lines.len() > MOST_CHECKS { " and more" } else { "" },
        )),
    }
}
