//! Finds the stretches of a place's new text that are made from its old text: in another case, padded,
//! by arithmetic, or as a later time. One place shows these, and no fill program need be searched for.

use std::ops::Range;

use super::features::F;
use super::tiles::{Made, Tile};
use crate::edit::language::Kind;
use crate::edit::lines::{self, has_word, offsets};
use crate::edit::run::clock;
use crate::edit::run::matcher::run_end;
use crate::fill::language::{NumberStep, Step};
use crate::rank::Features;
use crate::text::Case;
use crate::text::number::{Decimal, Direction, Format, Rounding};

/// With more pairs of tokens than this, no change of case is looked for.
const MOST_PAIRS: usize = 5_000;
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

/// Sets of tiles, each made in one way. `a` and `b` are the tokens of the two texts.
pub fn all(old: &str, new: &str, a: &[&str], b: &[&str]) -> Vec<Vec<Tile>> {
    let mut sets = Vec::new();
    let is_recased =
        |token: &&str| !a.contains(token) && a.iter().any(|own| own.to_lowercase() == token.to_lowercase());
    let rejoins = ["_", "-"].iter().any(|sign| a.contains(sign) != b.contains(sign));
    if a.len() * b.len() <= MOST_PAIRS && (rejoins || b.iter().any(is_recased)) {
        let mut found: Vec<_> = RECASINGS.iter().map(|cases| recased(old, new, a, b, cases)).collect();
        let covered = |tiles: &Vec<Tile>| tiles.iter().map(|tile| tile.new.len()).sum::<usize>();
        found.sort_by_key(|tiles| (std::cmp::Reverse(covered(tiles)), tiles.len()));
        let most = covered(&found[0]);
        sets.extend(found.into_iter().filter(|tiles| covered(tiles) * 2 > most).take(5));
    }
    sets.push(padded(a, b));
    sets.extend(shifted(old, new));
    sets.extend(calculated(old, new));
    sets.retain(|tiles| !tiles.is_empty());
    sets
}

/// The numbers that have got zeros in front.
fn padded(a: &[&str], b: &[&str]) -> Vec<Tile> {
    let (old_at, new_at) = (offsets(a), offsets(b));
    let numbers =
        (0..b.len()).filter(|to| b[*to].starts_with('0') && b[*to].len() < 20 && !a.contains(&b[*to]));
    let tile = |to: usize| {
        let from = a.iter().position(|old| {
            b[to].strip_suffix(old).is_some_and(|zeros| zeros.bytes().all(|digit| digit == b'0'))
        })?;
        let made = Made::Steps(vec![Step::Pad { width: b[to].len() as u16, with: '0', after: false }]);
        let (old, new) = (old_at[from]..old_at[from + 1], new_at[to]..new_at[to + 1]);
        Some(Tile::made(old, new, made, Features::of(F::Padded)))
    };
    numbers.filter_map(tile).collect()
}

fn recased(old: &str, new: &str, a: &[&str], b: &[&str], cases: &'static [Case]) -> Vec<Tile> {
    const MOST_TOKENS: usize = 24;
    let (old_at, new_at) = (offsets(a), offsets(b));
    let starts = (0..a.len()).filter(|start| has_word(a[*start]));
    let is_for_code = matches!(cases[0], Case::Camel | Case::Pascal | Case::Snake | Case::Kebab);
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
            // A name in code may have points between its words.
            let between = if is_for_code && !old[source.clone()].contains(' ') { "-." } else { " -" };
            let drops_signs = old[source.clone()]
                .contains(|c: char| !lines::is_word(c) && !between.contains(c) && !made.contains(c));
            if made.is_empty() || drops_signs || old.contains(&made) {
                continue;
            }
            let steps = || Made::Steps(cases.iter().map(|case| Step::Case(*case)).collect());
            let starts = new.match_indices(&made).map(|(at, _)| at).filter(is_whole);
            let features = || Features::of(F::Recased).with(F::RecasedAsCode, f32::from(is_for_code));
            found.extend(
                starts.map(|at| Tile::made(source.clone(), at..at + made.len(), steps(), features())),
            );
        }
    }
    // Whole names are better sources than long stretches that happen to change only in one of them.
    let is_kept = |c: char| !lines::is_word(c) && !" -'".contains(c);
    let is_phrase =
        |tile: &Tile| old[tile.old.clone()].contains(is_kept) && new[tile.new.clone()].contains(is_kept);
    found.sort_by_key(|tile| (is_phrase(tile), std::cmp::Reverse(tile.new.len())));
    let mut tiles: Vec<Tile> = Vec::new();
    for tile in found {
        if tiles.iter().all(|other| other.new.end <= tile.new.start || tile.new.end <= other.new.start) {
            tiles.push(tile);
        }
    }
    tiles
}

/// The runs of a kind that differ between the two texts, in pairs, if both have as many.
fn changed_runs(old: &str, new: &str, kind: &Kind) -> Vec<(Range<usize>, Range<usize>)> {
    let [a, b] = [old, new].map(|text| {
        let (mut runs, mut at) = (Vec::new(), 0);
        while let Some(found) = text[at..].find(|c: char| c.is_ascii_digit()) {
            let (start, end) = (at + found, run_end(kind, text, at + found));
            runs.extend((end > start).then_some(start..end));
            at = end.max(run_end(&Kind::Digits, text, start));
        }
        runs
    });
    let count = if a.len() == b.len() { a.len() } else { 0 };
    a.into_iter().zip(b).take(count).filter(|(a, b)| old[a.clone()] != new[b.clone()]).collect()
}

/// The clocks, if all that changed have moved by the same time.
fn shifted(old: &str, new: &str) -> Option<Vec<Tile>> {
    let pairs = changed_runs(old, new, &Kind::Clock);
    let (from, to) = pairs.first()?;
    let by = (clock::seconds(&new[to.clone()])? - clock::seconds(&old[from.clone()])?).normalize();
    let tile = |(from, to): (Range<usize>, Range<usize>)| {
        let mut out = String::new();
        clock::push_later(&old[from.clone()], by, &mut out)?;
        (out == new[to.clone()]).then(|| Tile::made(from, to, Made::Later(by), Features::of(F::Later)))
    };
    pairs.into_iter().map(tile).collect()
}

/// The numbers, for each addition, multiplication or division that gives all that changed.
fn calculated(old: &str, new: &str) -> Vec<Vec<Tile>> {
    let pairs = changed_runs(old, new, &Kind::Number);
    let read = |(from, to): &(Range<usize>, Range<usize>)| {
        Some((old[from.clone()].parse::<Decimal>().ok()?, new[to.clone()].parse::<Decimal>().ok()?))
    };
    let values: Vec<(Decimal, Decimal)> = pairs.iter().map(read).collect::<Option<_>>().unwrap_or_default();
    let Some(&(from, to)) = values.first().filter(|(from, to)| from != to) else { return Vec::new() };
    // Decimals that both numbers have are a habit of the text, as in prices.
    let decimals = if from.scale() == to.scale() { to.scale() } else { 0 };
    let written = &new[pairs[0].1.clone()];
    let digits = if written.starts_with('0') { written.find('.').unwrap_or(written.len()) } else { 0 };
    let round = (decimals > 0).then(|| Rounding {
        direction: Direction::Nearest,
        step: Decimal::new(1, decimals),
        origin: Decimal::ZERO,
    });
    let format = Format {
        digits: if digits > 1 { digits as u8 } else { 0 },
        decimals: decimals as u8,
        ..Format::default()
    };
    type Solve = fn(Decimal, Decimal) -> Option<Decimal>;
    let operations: [(F, Solve); 3] = [
        (F::Plus, |from, to| to.checked_sub(from)),
        (F::Times, |from, to| to.checked_div(from)),
        (F::Over, |from, to| from.checked_div(to).filter(Decimal::is_integer)),
    ];
    let tiles = |(operation, solve): (F, Solve)| {
        let by = solve(from, to).filter(|by| !by.is_zero())?.normalize();
        let figures = by.mantissa().unsigned_abs().to_string().trim_end_matches('0').len();
        (figures <= 3 && values.iter().all(|(from, to)| solve(*from, *to) == Some(by))).then_some(())?;
        let only = |wanted: F| (operation == wanted).then_some(by);
        let (plus, times, over) = (only(F::Plus), only(F::Times), only(F::Over));
        let step = Step::Number(NumberStep { plus, times, over, round, format, ..NumberStep::default() });
        let features = Features::of(operation).with(F::Figures, figures as f32 - 1.0);
        let tile = |(old, new): &(Range<usize>, Range<usize>)| {
            Tile::made(old.clone(), new.clone(), Made::Steps(vec![step.clone()]), features.clone())
        };
        Some(pairs.iter().map(tile).collect())
    };
    operations.into_iter().filter_map(tiles).collect()
}
