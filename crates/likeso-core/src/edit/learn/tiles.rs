//! Explains a place's new text as copies of its old text, with typed text between them.

use std::ops::Range;

use super::{lists, made};
use crate::edit::lines::{self, has_word, offsets, tokens};
use crate::fill::language::Step;
use crate::rank::Features;
use crate::text::number::Decimal;

/// With more pairs of tokens than this, only the ends of a place are compared.
const MOST_PAIRS: usize = 100_000;

/// A stretch of the new text that comes from the old. Offsets count from the start of each.
#[derive(Debug, Clone)]
pub struct Tile {
    pub old: Range<usize>,
    pub new: Range<usize>,
    /// How it is made, with the features of that, unless it is a copy.
    pub made: Option<(Made, Features)>,
    /// Whether both texts start or end with it, so that it only stands beside the change.
    pub is_beside: bool,
}

/// A way to make a tile's new text, each for one kind of [`Piece`](crate::edit::language::Piece).
#[derive(Debug, Clone)]
pub enum Made {
    Steps(Vec<Step>),
    Later(Decimal),
    /// `head` is a stretch of the old text that is copied after `with`.
    Rejoined {
        at: String,
        with: String,
        head: Range<usize>,
    },
    Woven {
        list: Range<usize>,
        mark: &'static str,
        around: (String, String),
    },
}

impl Tile {
    pub fn made(old: Range<usize>, new: Range<usize>, made: Made, features: Features) -> Tile {
        Tile { old, new, made: Some((made, features)), is_beside: false }
    }

    /// The stretches of the old text that it reads.
    pub fn sources(&self) -> impl Iterator<Item = &Range<usize>> {
        let list = if let Some((Made::Woven { list, .. }, _)) = &self.made { Some(list) } else { None };
        [&self.old].into_iter().chain(list)
    }

    pub fn reads(&self, at: usize) -> bool {
        self.sources().any(|source| source.contains(&at))
    }
}

/// The ways to tile the new text: with copies alone, and with each other way to make some of it. Each is in
/// the order of the new text.
pub fn tilings(old: &str, new: &str) -> Vec<Vec<Tile>> {
    let (a, b) = (tokens(old), tokens(new));
    let copies = with_copies(&a, &b, Vec::new());
    let mut others = made::all(old, new, &a, &b);
    others.extend(lists::rejoined(old, new, &copies));
    others.extend(
        [lists::woven(old, new), lists::distributed(old, new)].into_iter().flatten().map(|tile| vec![tile]),
    );
    let is_cut = |tile: &Tile| [tile.new.start, tile.new.end].iter().all(|at| offsets(&b).contains(at));
    others.retain(|tiles| tiles.iter().all(is_cut));
    [copies].into_iter().chain(others.into_iter().map(|tiles| with_copies(&a, &b, tiles))).collect()
}

/// Adds the common start and end, and then the longest copies first.
fn with_copies(a: &[&str], b: &[&str], mut tiles: Vec<Tile>) -> Vec<Tile> {
    let (old_at, new_at) = (offsets(a), offsets(b));
    let mut used: Vec<bool> = old_at.iter().map(|at| tiles.iter().any(|tile| tile.reads(*at))).collect();
    let mut done: Vec<bool> =
        new_at.iter().map(|at| tiles.iter().any(|tile| tile.new.contains(at))).collect();
    let shortest = a.len().min(b.len());
    let head = (0..shortest).take_while(|n| a[*n] == b[*n] && !done[*n]).count();
    let tail =
        (1..=shortest - head).take_while(|n| a[a.len() - n] == b[b.len() - n] && !done[b.len() - n]).count();
    let mut ends = [(0, 0, head), (a.len() - tail, b.len() - tail, tail)].into_iter();
    loop {
        let end = ends.next();
        let copy = || (a.len() * b.len() <= MOST_PAIRS).then(|| best_copy(a, b, &used, &done)).flatten();
        let Some((from, to, length)) = end.or_else(copy) else { break };
        used[from..from + length].fill(true);
        done[to..to + length].fill(true);
        let (old, new) = (old_at[from]..old_at[from + length], new_at[to]..new_at[to + length]);
        tiles.extend((length > 0).then_some(Tile { old, new, made: None, is_beside: end.is_some() }));
    }
    tiles.sort_by_key(|tile| tile.new.start);
    tiles
}

/// The start in each list and the length of the common run with most letters. Unused sources count double.
/// Signs alone are typed, unless one is all of the old text.
fn best_copy(a: &[&str], b: &[&str], used: &[bool], done: &[bool]) -> Option<(usize, usize, usize)> {
    let mut best = (0, None);
    let opens_line = |tokens: &[&str], at: usize| at == 0 || tokens[at - 1].ends_with('\n');
    for to in (0..b.len()).filter(|to| !done[*to]) {
        for from in (0..a.len()).filter(|from| a[*from] == b[to]) {
            // Indentation is not copied from blanks within a line, nor the other way round.
            if a[from].trim().is_empty()
                && (a[from].ends_with('\n') || opens_line(a, from) != opens_line(b, to))
            {
                continue;
            }
            let same =
                |n: &usize| a.get(from + n) == b.get(to + n) && !done[to + n] && used[from + n] == used[from];
            let length = (0..b.len() - to).take_while(same).count();
            let letters: usize =
                a[from..from + length].iter().filter(|t| has_word(t)).map(|t| t.len() + 1).sum();
            let worth = (4 * letters + length) * if used[from] { 1 } else { 2 };
            if (letters > 0 || (a.len() == 1 && !a[0].trim().is_empty())) && worth > best.0 {
                best = (worth, Some((from, to, length)));
            }
        }
    }
    best.1
}

/// The part of a copy that varies: without the separators, and the brackets that lack a partner, at its ends.
pub fn core(text: &str) -> Range<usize> {
    let is_loose = |c: char| c.is_whitespace() || ",;:.=|<>/".contains(c);
    let is_mark = |c: char| is_loose(c) || "()[]{}\"'`".contains(c);
    let bare = text.len() - text.trim_start_matches(is_mark).len()..text.trim_end_matches(is_mark).len();
    if bare.is_empty() {
        return 0..text.len();
    }
    let is_whole = |range: &Range<usize>| {
        let inner = &text[range.clone()];
        let is_paired = |quote: char| {
            !(inner.starts_with(quote) || inner.ends_with(quote))
                || inner.matches(quote).count().is_multiple_of(2)
        };
        !inner.starts_with(is_loose)
            && !inner.ends_with(is_loose)
            && lines::is_balanced(inner)
            && is_paired('\'')
            && is_paired('`')
    };
    let starts = (bare.start.saturating_sub(8)..=bare.start).filter(|at| text.is_char_boundary(*at));
    let ends = (bare.end..=text.len().min(bare.end + 8)).filter(|at| text.is_char_boundary(*at));
    let ranges = starts.flat_map(|start| ends.clone().map(move |end| start..end));
    ranges.filter(is_whole).max_by_key(Range::len).unwrap_or(bare)
}
