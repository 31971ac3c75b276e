//! Explains a place's new text as copies of its old text, with typed text between them.

use std::ops::Range;

use crate::edit::lines::{self, has_word, offsets, tokens};
use crate::text::Case;

/// With more pairs of tokens than this, only the ends of a place are compared.
const MOST_PAIRS: usize = 100_000;
const RECASINGS: [&[Case]; 10] = [
    &[Case::Upper],
    &[Case::Lower],
    &[Case::Camel],
    &[Case::Pascal],
    &[Case::Snake],
    &[Case::Kebab],
    &[Case::Snake, Case::Upper],
    &[Case::Capital],
    &[Case::Title],
    &[Case::Sentence],
];

/// A stretch of the new text that comes from the old. Offsets count from the start of each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tile {
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub cases: &'static [Case],
    /// Whether both texts start or end with it, so that it only stands beside the change.
    pub is_beside: bool,
}

/// The ways to tile the new text: with plain copies, and with each change of case that explains some of it.
/// Each is in the order of the new text.
pub fn tilings(old: &str, new: &str) -> Vec<Vec<Tile>> {
    let (a, b) = (tokens(old), tokens(new));
    let mut starts = vec![Vec::new()];
    let is_recased =
        |token: &&str| !a.contains(token) && a.iter().any(|own| own.to_lowercase() == token.to_lowercase());
    let rejoins = ["_", "-"].iter().any(|sign| a.contains(sign) != b.contains(sign));
    if a.len() * b.len() <= MOST_PAIRS / 20 && (rejoins || b.iter().any(is_recased)) {
        let mut found: Vec<_> = RECASINGS.iter().map(|cases| recased(old, new, &a, &b, cases)).collect();
        let covered = |tiles: &Vec<Tile>| tiles.iter().map(|tile| tile.new.len()).sum::<usize>();
        found.sort_by_key(|tiles| (std::cmp::Reverse(covered(tiles)), tiles.len()));
        let most = covered(&found[0]);
        starts.extend(found.into_iter().filter(|tiles| most > 0 && covered(tiles) * 2 > most).take(4));
    }
    starts.extend(Some(padded(&a, &b)).filter(|tiles| !tiles.is_empty()));
    starts.into_iter().map(|tiles| with_copies(&a, &b, tiles)).collect()
}

/// The numbers that have got zeros in front. Such a tile is longer in the new text, and has no cases.
fn padded(a: &[&str], b: &[&str]) -> Vec<Tile> {
    let (old_at, new_at) = (offsets(a), offsets(b));
    let numbers =
        (0..b.len()).filter(|to| b[*to].starts_with('0') && b[*to].len() < 20 && !a.contains(&b[*to]));
    let tile = |to: usize| {
        let from = a.iter().position(|old| {
            b[to].strip_suffix(old).is_some_and(|zeros| zeros.bytes().all(|digit| digit == b'0'))
        })?;
        Some(Tile {
            old: old_at[from]..old_at[from + 1],
            new: new_at[to]..new_at[to + 1],
            cases: &[],
            is_beside: false,
        })
    };
    numbers.filter_map(tile).collect()
}

fn recased(old: &str, new: &str, a: &[&str], b: &[&str], cases: &'static [Case]) -> Vec<Tile> {
    const MOST_TOKENS: usize = 24;
    let (old_at, new_at) = (offsets(a), offsets(b));
    let starts = (0..a.len()).filter(|start| has_word(a[*start]));
    let mut found = Vec::new();
    for start in starts {
        for end in (start + 1..=a.len().min(start + MOST_TOKENS)).filter(|end| has_word(a[end - 1])) {
            let source = old_at[start]..old_at[end];
            let made = cases.iter().fold(old[source.clone()].to_owned(), |text, case| {
                let mut out = String::new();
                case.push(&text, &mut out);
                out
            });
            let is_whole = |at: &usize| new_at.contains(at) && new_at.contains(&(at + made.len()));
            let drops_signs = old[source.clone()]
                .contains(|c: char| !lines::is_word(c) && !" -".contains(c) && !made.contains(c));
            if made.is_empty() || drops_signs || old.contains(&made) {
                continue;
            }
            found.extend(new.match_indices(&made).map(|(at, _)| at).filter(is_whole).map(|at| Tile {
                old: source.clone(),
                new: at..at + made.len(),
                cases,
                is_beside: false,
            }));
        }
    }
    // Whole names are better sources than long stretches that happen to change only in one of them.
    let is_phrase =
        |tile: &Tile| old[tile.old.clone()].contains(|c: char| !lines::is_word(c) && !" -'".contains(c));
    found.sort_by_key(|tile| (is_phrase(tile), std::cmp::Reverse(tile.new.len())));
    let mut tiles: Vec<Tile> = Vec::new();
    for tile in found {
        if tiles.iter().all(|other| other.new.end <= tile.new.start || tile.new.end <= other.new.start) {
            tiles.push(tile);
        }
    }
    tiles
}

/// Adds the common start and end, and then the longest copies first.
fn with_copies(a: &[&str], b: &[&str], mut tiles: Vec<Tile>) -> Vec<Tile> {
    let (old_at, new_at) = (offsets(a), offsets(b));
    let mut used: Vec<bool> =
        old_at.iter().map(|at| tiles.iter().any(|tile| tile.old.contains(at))).collect();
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
        tiles.extend((length > 0).then_some(Tile { old, new, cases: &[], is_beside: end.is_some() }));
    }
    tiles.sort_by_key(|tile| tile.new.start);
    tiles
}

/// The start in each list and the length of the common run with most letters. Unused sources count double.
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
            if letters > 0 && worth > best.0 {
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
