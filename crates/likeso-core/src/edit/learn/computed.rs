//! Learns new text that is neither typed nor copied: counters, and programs of the fill language.

use std::ops::Range;

use super::features::F;
use super::replay::{Place, Status};
use super::search::{Candidate, Judge};
use crate::edit::language::{Edit, Piece};
use crate::edit::lines;
use crate::edit::run::extent;
use crate::fill::language::{Program, Step};
use crate::fill::{self, Example, Sample};
use crate::rank::Features;

/// Learning a fill program takes far longer than all else, so one search asks for only so many.
const MOST_FILLS: usize = 4;
const MOST_FILLED_BYTES: usize = 150;
/// With fewer examples, a program with branches only remembers them.
const EXAMPLES_FOR_BRANCHES: usize = 4;
const FILL_FRONTIER: usize = 12;
const LONGEST_FILLED: usize = 72;
pub const SHORT_PLACE: usize = 24;
const MOST_EXAMPLES: usize = 5;

/// A stretch of a template: pieces that stay, or a slot whose text may have to be computed.
#[derive(Debug, Clone)]
enum Span {
    Fixed(Piece),
    /// The pieces that the seed suggests for it.
    Slot(Vec<Piece>),
}

type Lesson = (Vec<(String, String)>, Vec<String>);

/// Fills the slots of templates, and remembers the fill programs that it has learned.
#[derive(Default)]
pub struct Computer {
    fills: Vec<(Lesson, Option<(Program, f64)>)>,
}

impl Computer {
    /// Edits with the candidate's places, which write there what the user wrote.
    pub fn complete(&mut self, judge: &mut Judge, candidate: &Candidate, may_fill: bool) -> Vec<Candidate> {
        let text = judge.evidence.alignment.old;
        // A date or an amount is written as a whole, though its digits look like copies.
        let is_short = |place: &Place| extent(&place.cuts).len() <= SHORT_PLACE;
        let mut templates = Vec::new();
        if may_fill && candidate.outcome.replay.with(Status::Shown).all(is_short) {
            templates = self.by_slots(text, candidate, &[Span::Slot(Vec::new())], true);
        }
        let is_settled = templates
            .iter()
            .any(|(_, features)| features.get(F::Filled) > 0.0 && features.get(F::FillSize) <= 2.0);
        let may_fill = may_fill && !is_settled;
        let by_parts = self.by_slots(text, candidate, &frame(&candidate.edit.write), may_fill);
        let is_weak = |(_, features): &(Vec<Piece>, Features)| features.get(F::FillBranches) > 0.0;
        let is_weak = by_parts.iter().all(is_weak);
        templates.extend(by_parts);
        if is_weak {
            templates.extend(self.by_slots(text, candidate, &[Span::Slot(Vec::new())], may_fill));
        }
        let judged = templates.into_iter().filter_map(|(write, features)| {
            let edit = Edit { write, once: false, ..candidate.edit.clone() };
            judge.judge(edit, candidate.pattern.clone(), candidate.template.plus(&features))
        });
        judged.collect()
    }

    fn by_slots(
        &mut self,
        text: &str,
        candidate: &Candidate,
        frame: &[Span],
        may_fill: bool,
    ) -> Vec<(Vec<Piece>, Features)> {
        let shown: Vec<&Place> = candidate.outcome.replay.with(Status::Shown).take(MOST_EXAMPLES).collect();
        let Some(values) =
            shown.iter().map(|place| slot_values(text, place, frame)).collect::<Option<Vec<_>>>()
        else {
            return Vec::new();
        };
        let mut templates = vec![(Vec::new(), Features::default())];
        for (index, span) in frame.iter().enumerate() {
            let options = match span {
                Span::Fixed(piece) => vec![(vec![piece.clone()], Features::default())],
                Span::Slot(pieces) => {
                    let wanted: Vec<&str> = values.iter().map(|place| place[index]).collect();
                    self.slot(text, candidate, &shown, pieces, &wanted, may_fill)
                }
            };
            let longer = templates.iter().flat_map(|(write, features)| {
                options
                    .iter()
                    .map(move |(pieces, own)| ([&write[..], &pieces[..]].concat(), features.plus(own)))
            });
            templates = longer.take(12).collect();
        }
        templates.retain(|(_, features)| features.get(F::Counter) < 2.0);
        templates.retain(|(_, features)| features.get(F::Counter) + features.get(F::Filled) > 0.0);
        templates
    }

    /// The ways to write the wanted text at each shown place.
    fn slot(
        &mut self,
        text: &str,
        candidate: &Candidate,
        shown: &[&Place],
        suggested: &[Piece],
        wanted: &[&str],
        may_fill: bool,
    ) -> Vec<(Vec<Piece>, Features)> {
        let edit = &candidate.edit;
        let plain = Edit { write: suggested.to_vec(), ..Edit::default() };
        let fits = shown.iter().zip(wanted).all(|(place, wanted)| {
            let mut out = String::new();
            plain.render(text, &place.cuts, 0, &mut fill::Evaluator::default(), &mut out) && out == *wanted
        });
        let is_typed = suggested.iter().any(|piece| matches!(piece, Piece::Text(_)));
        let mut options = Vec::new();
        if fits {
            options.push((suggested.to_vec(), Features::default().with(F::TypedNumber, f32::from(is_typed))));
            if !is_typed || shown.len() > 1 {
                return options;
            }
        }
        let above =
            candidate.outcome.replay.places.iter().take_while(|place| place.status != Status::Shown).count();
        options.extend(counters(wanted, above));
        let drops_number = |part: &usize| {
            !edit.write.contains(&Piece::Part(*part))
                && text[shown[0].cuts[*part]..shown[0].cuts[part + 1]].contains(|c: char| c.is_ascii_digit())
        };
        let is_counted = shown.len() > 2 && !options.is_empty();
        if !may_fill || is_counted || (fits && !(0..edit.parts.len()).any(|part| drops_number(&part))) {
            return options;
        }
        let parts: Vec<usize> = suggested
            .iter()
            .filter_map(|piece| if let Piece::Part(part) = piece { Some(*part) } else { None })
            .collect();
        let own =
            parts.iter().min().zip(parts.iter().max()).filter(|_| !is_typed).map(|(from, to)| *from..to + 1);
        let mut sources = own.into_iter().chain(std::iter::once(0..edit.parts.len()));
        options.extend(sources.find_map(|source| self.filled(text, candidate, shown, source, wanted)));
        options
    }

    fn filled(
        &mut self,
        text: &str,
        candidate: &Candidate,
        shown: &[&Place],
        source: Range<usize>,
        wanted: &[&str],
    ) -> Option<(Vec<Piece>, Features)> {
        let input = |place: &Place| text[place.cuts[source.start]..place.cuts[source.end]].to_owned();
        let pairs: Vec<_> =
            shown.iter().zip(wanted).map(|(place, wanted)| (input(place), (*wanted).to_owned())).collect();
        let others = candidate.outcome.replay.with(Status::Open).take(16).map(input);
        let lesson: Lesson = (pairs, others.filter(|input| input.len() <= LONGEST_FILLED).collect());
        let written =
            |lesson: &Lesson| lesson.0.iter().take(3).map(|(_, output)| output.len()).sum::<usize>();
        let spent: usize = self.fills.iter().map(|(known, _)| written(known)).sum();
        let is_long = lesson.0.iter().any(|(input, output)| input.len().max(output.len()) > LONGEST_FILLED);
        if is_long || lesson.1.is_empty() {
            return None;
        }
        let is_spent = self.fills.len() >= MOST_FILLS || spent + written(&lesson) > MOST_FILLED_BYTES;
        let known =
            |is_same: &dyn Fn(&Lesson) -> bool| self.fills.iter().position(|(known, _)| is_same(known));
        let index = match known(&|known| *known == lesson) {
            Some(index) => index,
            // What the same examples taught among other places is better than nothing.
            None if is_spent => known(&|known| known.0 == lesson.0)?,
            None => {
                let learned = learn_fill(&lesson);
                self.fills.push((lesson, learned));
                self.fills.len() - 1
            }
        };
        let (program, confidence) = self.fills[index].1.clone()?;
        let features = Features::of(F::Filled)
            .with(
                F::FillSize,
                program.branches.iter().map(|branch| branch.then.len()).max().unwrap_or(0) as f32,
            )
            .with(F::FillDoubt, 1.0 - confidence as f32)
            .with(F::FillBranches, program.branches.len().saturating_sub(2).min(2) as f32);
        Some((vec![Piece::Fill { from: source.start, to: source.end, program }], features))
    }
}

fn learn_fill((pairs, others): &Lesson) -> Option<(Program, f64)> {
    static OPTIONS: std::sync::LazyLock<fill::Options> =
        std::sync::LazyLock::new(|| fill::Options { frontier: FILL_FRONTIER, ..fill::Options::default() });
    let examples: Vec<Example> = pairs.iter().map(|(input, output)| Example::new(&[input], output)).collect();
    let rows: Vec<[&str; 1]> = others.iter().map(|input| [input.as_str()]).collect();
    let learned = fill::learn(&["it".to_owned()], &examples, &Sample::of(1, &rows), &OPTIONS).ok()?;
    let program = learned.rule.program();
    let branch = |(input, _): &(String, String)| {
        fill::Evaluator::default().branch_taken(program, &[input], &mut String::new())
    };
    let may_branch =
        pairs.iter().all(|pair| branch(pair) == branch(&pairs[0])) || pairs.len() >= EXAMPLES_FOR_BRANCHES;
    (may_branch && !looks_up(program) && learned.notes.is_empty() && !program.reads().is_empty())
        .then(|| (program.clone(), learned.confidence))
}

/// Whether the program has a table of results, which would pass any unrelated edits off as one.
fn looks_up(program: &Program) -> bool {
    program.branches.iter().flat_map(|branch| &branch.then).any(|piece| {
matches!(piece, fill::language::Piece::Value(value) if value.steps.iter().any(|step| matches!(step, Step::Map(_))))
})
}

/// The counters that give these values, if places above the first had the right number already or none.
fn counters(wanted: &[&str], above: usize) -> Vec<(Vec<Piece>, Features)> {
    let read = |text: &&str| text.parse::<i32>().ok().map(i64::from);
    let Some(values) = wanted.iter().map(read).collect::<Option<Vec<i64>>>() else { return Vec::new() };
    let is_padded = wanted[0].len() > 1 && wanted[0].starts_with('0');
    let width = if is_padded { wanted[0].len().min(20) as u8 } else { 1 };
    let step = values.get(1).map_or(1, |second| second - values[0]);
    // Places that were right already leave gaps in the values, so a step of one is always tried.
    let mut steps = vec![step, 1];
    steps.dedup();
    // One value alone is taken for a count only where counts start.
    let may_start = values.len() > 1 || values[0] <= 1 + above as i64;
    let rises = may_start && values.windows(2).all(|pair| (pair[1] - pair[0]).signum() * step > 0);
    let mut found = Vec::new();
    for step in steps.into_iter().filter(|_| rises) {
        let mut starts = vec![values[0], values[0] - step * above as i64];
        starts.extend((above > 0 && values[0] > 1).then_some(step));
        starts.sort_unstable();
        starts.dedup();
        for start in starts {
            let features =
                Features::of(F::Counter).with(F::CounterFromOne, f32::from(values.len() == 1)).with(
                    F::CounterOdd,
                    f32::from(![0, 1, step].contains(&start)) + f32::from(![1, 10].contains(&step)),
                );
            found.push((vec![Piece::Counter { start, step, width }], features));
        }
    }
    found
}

/// The template, with a slot for each stretch of copies and typed numbers.
fn frame(write: &[Piece]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut push = |piece: Piece, is_fixed: bool| match spans.last_mut() {
        Some(Span::Fixed(Piece::Text(last))) if is_fixed && let Piece::Text(text) = &piece => {
            last.push_str(text)
        }
        _ if is_fixed => spans.push(Span::Fixed(piece)),
        Some(Span::Slot(pieces)) => pieces.push(piece),
        _ => spans.push(Span::Slot(vec![piece])),
    };
    for piece in write {
        match piece {
            Piece::Text(text) => lines::tokens(text).into_iter().for_each(|token| {
                push(Piece::Text(token.to_owned()), !token.starts_with(|c: char| c.is_ascii_digit()));
            }),
            other => push(other.clone(), matches!(other, Piece::Break | Piece::Indent)),
        }
    }
    spans
}

/// What each span of the frame stands for in the text that the user wrote at this place.
fn slot_values<'p>(text: &str, place: &'p Place, frame: &[Span]) -> Option<Vec<&'p str>> {
    let fixed = |span: &Span| match span {
        Span::Fixed(Piece::Text(typed)) => Some(typed.clone()),
        Span::Fixed(Piece::Break) => Some(lines::line_break(text, place.cuts[0]).to_owned()),
        Span::Fixed(_) => Some(lines::indentation(text, place.cuts[0]).to_owned()),
        Span::Slot(_) => None,
    };
    let (mut rest, mut values) = (place.text.as_deref()?, Vec::new());
    for (index, span) in frame.iter().enumerate() {
        let following: Vec<String> = frame[index + 1..].iter().map_while(fixed).collect();
        let length = match fixed(span) {
            Some(typed) => rest.starts_with(&typed).then_some(typed.len())?,
            None if index + 1 + following.len() == frame.len() => {
                rest.strip_suffix(&following.concat())?.len()
            }
            None => rest.find(&following.concat())?,
        };
        values.push(&rest[..length]);
        rest = &rest[length..];
    }
    rest.is_empty().then_some(values)
}
