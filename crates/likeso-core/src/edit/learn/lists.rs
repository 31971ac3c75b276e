//! Finds lists in a place, whose length may differ from place to place: one that gets other separators,
//! one that gets a line for each item, and one whose items go into the marks of a format string.

use std::ops::Range;

use super::features::F;
use super::tiles::{Made, Tile, core};
use crate::edit::lines::{self, has_word};
use crate::edit::run::unchanged_ends;
use crate::edit::run::write::{between_marks, items, weave};
use crate::rank::Features;

const MARKS: [&str; 3] = ["{}", "%", "?"];
/// The most bytes between a format string and its arguments.
const NEAR: usize = 12;
/// The most bytes on either side of an item that goes into a mark.
const MOST_AROUND: usize = 6;

/// For each separator that is replaced between copies, the same tiling with those copies as one tile.
pub fn rejoined(old: &str, new: &str, tiles: &[Tile]) -> Vec<Vec<Tile>> {
    let cores: Vec<Option<(Range<usize>, Range<usize>)>> = tiles
        .iter()
        .map(|tile| {
            let text = Some(&old[tile.old.clone()]).filter(|text| has_word(text))?;
            let Range { start, end } = core(text);
            Some((tile.old.start + start..tile.old.start + end, tile.new.start + start..tile.new.start + end))
        })
        .collect();
    let joint = |pair: &[Option<(Range<usize>, Range<usize>)>]| {
        let (left, right) = (pair[0].as_ref()?, pair[1].as_ref()?);
        let (at, with) = (old.get(left.0.end..right.0.start)?, &new[left.1.end..right.1.start]);
        let is_sign = |c: char| !lines::is_word(c) && !"()[]{}<>".contains(c);
        (!at.is_empty() && at != with && at.trim().len() <= 2 && at.chars().all(is_sign))
            .then_some((at, with))
    };
    let joints: Vec<Option<(&str, &str)>> = cores.windows(2).map(joint).collect();
    let (mut tilings, mut first) = (Vec::new(), 0);
    for run in joints.chunk_by(|a, b| a == b) {
        let last = first + run.len();
        if let (Some((at, with)), Some(left), Some(right)) = (run[0], &cores[first], &cores[last]) {
            let (from, to) = (left.0.start..right.0.end, left.1.start..right.1.end);
            let is_telling = run.len() > 1 || !at.trim().is_empty();
            if is_telling && items(&old[from.clone()], at).join(with) == new[to.clone()] {
                let made = Made::Rejoined { at: at.to_owned(), with: with.to_owned(), head: 0..0 };
                let features = Features::of(F::Rejoined).with(F::RejoinedOnce, f32::from(run.len() == 1));
                tilings.push(vec![Tile::made(from, to, made, features)]);
            }
        }
        first = last;
    }
    tilings.truncate(3);
    tilings
}

/// The tile of a list whose items each get a line that starts and ends as its own did.
pub fn distributed(old: &str, new: &str) -> Option<Tile> {
    let (first, rest) = new.split_once('\n')?;
    let (first, last) = (first.trim_end_matches('\r'), rest.rsplit('\n').next()?);
    let head = lines::skip_blanks(old, 0)..unchanged_ends(first, old).0;
    let start = old.get(head.clone())?.trim_end_matches(lines::is_word).len() + head.start;
    let (head, tail) = (head.start..start, old.len() - old.trim_end_matches([';', ')', ']', '"']).len());
    let (from, to) = (start..old.len() - tail, start..new.len().checked_sub(tail)?);
    let with = [&old[from.end..], "\n", &last[..lines::skip_blanks(last, 0)]].concat();
    let joined = items(old.get(from.clone())?, ", ").join(&[&with, &old[head.clone()]].concat());
    (has_word(&old[head.clone()]) && joined == new.get(to.clone())?.replace('\r', "")).then(|| {
        Tile::made(from, to, Made::Rejoined { at: ", ".to_owned(), with, head }, Features::of(F::Rejoined))
    })
}

/// The tile of the first format string that the new text has with its arguments in place.
pub fn woven(old: &str, new: &str) -> Option<Tile> {
    let bytes = old.as_bytes();
    let mut strings =
        (0..old.len()).filter_map(|at| Some(at + 1..lines::skip_quoted(bytes, at)? - 1)).take(8);
    strings.find_map(|string| {
        let text = &old[string.clone()];
        let mark = MARKS.into_iter().find(|mark| between_marks(text, mark).len() > 1)?;
        let starts = (string.end + 1..old.len()).take(NEAR).filter(|at| b",([%".contains(&bytes[*at]));
        starts.map(|at| lines::skip_blanks(old, at + 1)).find_map(|start| {
            let list = start..start + lines::unbracketed(&old[start..lines::line_end(old, start)]);
            let (around, to) = surroundings(text, &old[list.clone()], mark, new)?;
            let made = Made::Woven { list, mark, around };
            Some(Tile::made(string.clone(), to, made, Features::of(F::Woven)))
        })
    })
}

/// What the new text has on either side of each item, and where the woven text is in it.
fn surroundings(text: &str, list: &str, mark: &str, new: &str) -> Option<((String, String), Range<usize>)> {
    let item = Some(items(list, ", ")[0]).filter(|item| !item.is_empty())?;
    let mut arounds = new.match_indices(item).take(4).flat_map(|(at, _)| {
        let end = at + item.len();
        let sizes = (1..=MOST_AROUND).flat_map(|open| (0..=MOST_AROUND).map(move |close| (open, close)));
        sizes.filter_map(move |(open, close)| {
            Some((new.get(at.checked_sub(open)?..at)?, new.get(end..end + close)?))
        })
    });
    arounds.find_map(|(open, close)| {
        let (around, mut out) = ((open.to_owned(), close.to_owned()), String::new());
        weave(text, list, mark, &around, &mut out)?;
        // The quotes tell where it ends, if it starts or ends with a mark.
        let is_quoted = |at: &usize| {
            let quote = new[..*at].chars().next_back().filter(|c| "\"'`".contains(*c));
            quote.is_some_and(|quote| new[at + out.len()..].starts_with(quote))
        };
        let at = new.match_indices(&out).map(|(at, _)| at).find(is_quoted)?;
        Some((around, at..at + out.len()))
    })
}
