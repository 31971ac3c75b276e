//! Guesses where one shown place starts and ends.

use std::ops::Range;

use super::align::{Alignment, Hunk};
use super::features::F;
use crate::edit::lines::{self, is_line_start, is_word, line_end, line_start, skip_blanks};
use crate::rank::Features;

/// A place's differences are at most this many lines apart.
const LINES_APART: usize = 40;
const MOST_HUNKS: usize = 40;
const MOST_ENDS: usize = 10;
/// How many lines away new text may be copied from.
const COPY_LINES: usize = 4;
const LONGEST_SEED: usize = 20_000;

/// A stretch of the original with what the user made of it, and the features of the hunks in it.
pub type Seed = (Hunk, Features);

/// The stretches that may be the place whose first difference is hunk `first`.
pub fn starting_at(alignment: &Alignment, first: usize) -> Vec<Seed> {
    let (old, hunks) = (alignment.old, &alignment.hunks);
    let mut seeds: Vec<Seed> = Vec::new();
    for last in last_hunks(alignment, first) {
        let (left, right) = (&alignment.stretches[first], &alignment.stretches[last + 1]);
        let tight = Hunk {
            old: hunks[first].old.start..hunks[last].old.end,
            new: hunks[first].new.start..hunks[last].new.end,
        };
        let features = of_hunks(alignment, &hunks[first..=last]);
        let mut ranges = widened(old, &tight.old);
        if first == last {
            ranges.extend(slid(old, &tight, right.wide.start..left.wide.end));
        } else if hunks[last].old.is_empty() || hunks[last].new.is_empty() {
            // Its last insertion or deletion may slide too, as that of a bracket beside another does.
            let ends = [right.wide.start, alignment.stretches[last].wide.end + hunks[last].old.len()];
            let is_near = |end: &usize| *end > tight.old.start && end.abs_diff(tight.old.end) <= 4;
            ranges.extend(ends.into_iter().filter(is_near).map(|end| tight.old.start..end));
        }
        ranges.extend(with_sources(old, &tight.old, &alignment.new[tight.new.clone()]));
        for range in ranges {
            let new = range.start.wrapping_add_signed(left.shift)..range.end.wrapping_add_signed(right.shift);
            let agrees = (left.wide.start..=left.wide.end).contains(&range.start)
                && (right.wide.start..=right.wide.end).contains(&range.end);
            let is_text = old.get(range.clone()).is_some() && alignment.new.get(new.clone()).is_some();
            let seed = (Hunk { old: range, new }, features.clone());
            if agrees && is_text && !seed.0.old.is_empty() && !seeds.contains(&seed) {
                seeds.push(seed);
            }
        }
    }
    seeds.extend(leading_lines(old, &hunks[first]));
    seeds.retain(|(seed, _)| seed.old.len().max(seed.new.len()) <= LONGEST_SEED);
    seeds
}

/// A place may have the same difference at both ends, but more of them are likelier to be several places.
fn of_hunks(alignment: &Alignment, hunks: &[Hunk]) -> Features {
    let texts = |hunk: &Hunk| (&alignment.old[hunk.old.clone()], &alignment.new[hunk.new.clone()]);
    let same = hunks.iter().filter(|hunk| texts(hunk) == texts(&hunks[0])).count();
    Features::default().with(F::Hunks, hunks.len() as f32).with(F::SameHunks, same.saturating_sub(2) as f32)
}

/// The hunks that may be the place's last: the next few, those that end a line, and those before a repeat.
fn last_hunks(alignment: &Alignment, first: usize) -> Vec<usize> {
    let (old, hunks) = (alignment.old, &alignment.hunks);
    let lines_after = |index: usize| {
        let next = hunks.get(index + 1)?;
        Some(old[hunks[index].old.end..next.old.start].matches('\n').take(LINES_APART + 1).count())
    };
    let written = |index: usize| &alignment.new[hunks[index].new.clone()];
    let mut lasts = Vec::new();
    for (last, hunk) in hunks.iter().enumerate().skip(first).take(MOST_HUNKS) {
        let Some(gap) = lines_after(last).filter(|gap| *gap <= LINES_APART) else {
            lasts.push(last);
            break;
        };
        let ends_line = gap > 0 || is_line_start(old, hunk.old.end);
        if last < first + 4 || ends_line || written(last + 1) == written(first) {
            lasts.push(last);
        }
        // The same words typed in a later line start the next place.
        if ends_line && written(last + 1) == written(first) && lines::has_word(written(first)) {
            break;
        }
    }
    lasts.truncate(MOST_ENDS);
    lasts
}

/// The range as it is, and grown to words, names, chunks and lines.
fn widened(text: &str, range: &Range<usize>) -> Vec<Range<usize>> {
    let grown = |keeps: &dyn Fn(char) -> bool| {
        let (head, tail) = (&text[..range.start], &text[range.end..]);
        let start = head.trim_end_matches(keeps).len();
        let end = text.len() - tail.trim_start_matches(keeps).len();
        let start = range.start - head[start..].trim_start_matches(|c| !is_word(c)).len();
        start..range.end + text[range.end..end].trim_end_matches(|c| !is_word(c)).len()
    };
    let content = skip_blanks(text, line_start(text, range.start)).min(range.start);
    let end = line_end(text, range.end);
    let mut ranges = vec![range.clone()];
    if is_line_start(text, range.start) && is_line_start(text, range.end) && range.is_empty() {
        ranges.extend(lines_beside(text, range.start));
    } else if !is_line_start(text, range.end) {
        ranges.push(grown(&is_word));
        ranges.push(grown(&|c| is_word(c) || ".-/:".contains(c)));
        ranges.push(grown(&|c| !c.is_whitespace() && !"\"<>(),".contains(c)));
        ranges.push(grown(&|c| is_word(c) || ".,:".contains(c)));
        ranges.extend([content..end, range.start..end]);
    } else if !is_line_start(text, range.start) {
        // A line is joined to the one above.
        let first = lines::tokens(&text[range.end..end]).first().map_or(0, |token| token.len());
        ranges.push(range.start..range.end + first);
    }
    if range.is_empty() {
        let before = lines::tokens(&text[content..range.start]).last().map_or(0, |token| token.len());
        let after = lines::tokens(&text[range.end..end]).first().map_or(0, |token| token.len());
        ranges.extend([range.start - before..range.end, range.start..range.end + after]);
    }
    ranges
}

/// The lines above and below the line break at which lines were put in.
fn lines_beside(text: &str, at: usize) -> Vec<Range<usize>> {
    let content = |at: usize| skip_blanks(text, line_start(text, at))..line_end(text, line_start(text, at));
    let mut ranges = vec![content(at), at..content(at).end];
    ranges.extend((at > 0).then(|| content(at - 1)));
    ranges
}

/// The other places that a bare insertion or deletion could equally be in. `room` runs from its
/// earliest end to its latest start.
fn slid(text: &str, hunk: &Hunk, room: Range<usize>) -> Vec<Range<usize>> {
    if !hunk.old.is_empty() && !hunk.new.is_empty() {
        return Vec::new();
    }
    let (earliest, latest) = (room.start.saturating_sub(hunk.old.len()), room.end);
    let whole_lines = (earliest..=latest.min(earliest + 2_000)).filter(|at| is_line_start(text, *at)).take(3);
    if hunk.old.is_empty() {
        return whole_lines.flat_map(|at| lines_beside(text, at)).collect();
    }
    let is_lines = is_line_start(text, hunk.old.start) && is_line_start(text, hunk.old.end);
    let is_clean = |at: &usize| text.is_char_boundary(*at) && !lines::is_inside_word(text, *at);
    let starts = whole_lines.chain([earliest, latest].into_iter().filter(|at| !is_lines && is_clean(at)));
    starts.map(|start| start..start + hunk.old.len()).collect()
}

/// The lines around the range, as far as the nearest places that hold a word of the new text.
fn with_sources(text: &str, range: &Range<usize>, new: &str) -> Vec<Range<usize>> {
    let mut top = line_start(text, range.start);
    let mut bottom = line_end(text, range.end);
    for _ in 0..COPY_LINES {
        top = if top > 0 { line_start(text, text.floor_char_boundary(top - 1)) } else { 0 };
        bottom = line_end(text, lines::next_line(text, bottom).min(text.floor_char_boundary(bottom + 2)));
    }
    let at_break = is_line_start(text, range.end) && range.end > 0 && range.is_empty();
    let end = line_end(text, if at_break { line_start(text, range.end - 1) } else { range.end });
    let start = skip_blanks(text, line_start(text, range.start));
    let mut ranges = Vec::new();
    let words =
        new.split(|c| !is_word(c)).filter(|word| word.len() > 1 && !text[range.clone()].contains(word));
    for word in words.take(12) {
        if let Some(found) = text[top..range.start].rfind(word) {
            ranges.push(skip_blanks(text, line_start(text, top + found))..end);
        } else if let Some(found) = text[range.end..bottom].find(word) {
            ranges.push(start..line_end(text, range.end + found));
        }
    }
    ranges.dedup();
    ranges.truncate(3);
    ranges
}

/// Deleted lines that touch are one hunk, so its first line or lines may be a place too.
fn leading_lines(text: &str, hunk: &Hunk) -> Vec<Seed> {
    if !hunk.new.is_empty() || !is_line_start(text, hunk.old.start) {
        return Vec::new();
    }
    let opening = |at: usize| lines::tokens(lines::line(text, at).trim_start()).first().copied();
    let starts = text[hunk.old.clone()].match_indices('\n').map(|(at, _)| hunk.old.start + at + 1);
    let ends = starts
        .enumerate()
        .filter(|(nth, at)| *at < hunk.old.end && (*nth == 0 || opening(*at) == opening(hunk.old.start)));
    ends.take(4)
        .map(|(_, end)| (Hunk { old: hunk.old.start..end, new: hunk.new.clone() }, Features::of(F::Hunks)))
        .collect()
}
