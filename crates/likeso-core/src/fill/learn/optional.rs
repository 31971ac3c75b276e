//! Paths over columns that are blank in some rows. There the column is left out with its separator,
//! or another stands in for it.

use super::candidates::Draft;
use super::features::{F, cost};
use super::paths::Path;
use super::rows::{Rows, members};
use crate::fill::language::{Branch, Piece, Program, Source, Step, Test, Value};
use crate::text::{Class, Selector, shape};

/// Each set of blank columns takes a branch.
const MOST_OPTIONAL: usize = 3;
const MOST_PATHS: usize = 16;

pub fn drafts(rows: &Rows, paths: &[Path]) -> Vec<Draft> {
    let filled = !rows.blank(&rows.columns);
    let is_optional = |column: &usize| rows.blank(&[*column]) & filled != 0;
    let optional: Vec<usize> = rows.columns.iter().copied().filter(is_optional).collect();
    let mut paths: Vec<&Path> = paths.iter().filter(|_| !optional.is_empty()).collect();
    // A path is charged for the rows on which it fails, which are just those that will be mended.
    paths.sort_by(|a, b| cost(&a.programs[0].1).total_cmp(&cost(&b.programs[0].1)));
    let mut drafts = Vec::new();
    for (pieces, features) in paths.into_iter().take(MOST_PATHS).map(|path| &path.programs[0]) {
        let unseen = with_unseen(pieces, &optional).map(|pieces| (pieces, F::ColumnUnseen));
        let shortened = [(pieces.clone(), F::OptionalColumns)].into_iter().chain(unseen);
        let shortened =
            shortened.filter_map(|(pieces, feature)| Some((program(&pieces, &optional)?, feature)));
        for (program, feature) in
            shortened.chain(fallbacks(rows, pieces).map(|program| (program, F::OtherColumn)))
        {
            let features = features.clone().with(feature, 1.0);
            let cost = cost(&features);
            drafts.push(Draft::run(rows, program, features, cost));
        }
    }
    drafts
}

fn column(piece: &Piece) -> Option<usize> {
    if let Piece::Value(Value { from: Source::Column(column), .. }) = piece { Some(*column) } else { None }
}

/// The path of one column, but over another where that is blank and the other holds the like of it.
fn fallbacks<'a>(rows: &'a Rows, pieces: &'a [Piece]) -> impl Iterator<Item = Program> + 'a {
    let reads = Program::of(pieces.to_vec()).reads();
    rows.columns.iter().filter_map(move |&other| {
        let &[own] = &reads[..] else { return None };
        let outline = |column: usize, row: usize| shape::outline_key(rows.cells[row][column].trim());
        let outlines: Vec<u64> =
            members(rows.all() & !rows.blank(&[own])).map(|row| outline(own, row)).collect();
        let needy = rows.blank(&[own]) & !rows.blank(&[other]);
        let alike = members(needy).filter(|row| outlines.contains(&outline(other, *row))).count();
        let moved = |piece: &Piece| match piece {
            Piece::Value(value) => {
                column(piece).map(|_| Piece::Value(Value { from: Source::Column(other), ..value.clone() }))
            }
            Piece::Text(_) => Some(piece.clone()),
        };
        let first = Branch {
            when: Some(Test::Blank(vec![own])),
            then: pieces.iter().map(moved).collect::<Option<_>>()?,
        };
        let branches = vec![first, Branch { when: None, then: pieces.to_vec() }];
        (alike * 2 > needy.count_ones() as usize).then_some(Program { branches })
    })
}

/// The path with the optional columns put in that lie between two whole cells which it joins.
fn with_unseen(pieces: &[Piece], optional: &[usize]) -> Option<Vec<Piece>> {
    let mut longer = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        longer.push(piece.clone());
        let [Piece::Value(value), joint @ Piece::Text(_), next, ..] = &pieces[index..] else { continue };
        let is_whole =
            value.steps.iter().all(|step| !matches!(step, Step::Select(part) if *part != Selector::TRIM));
        let between = column(piece).zip(column(next)).map_or(0..0, |(own, next)| own + 1..next);
        for unseen in between.filter(|unseen| is_whole && optional.contains(unseen)) {
            longer.extend([
                joint.clone(),
                Piece::Value(Value { from: Source::Column(unseen), ..value.clone() }),
            ]);
        }
    }
    (longer.len() > pieces.len()).then_some(longer)
}

fn program(pieces: &[Piece], optional: &[usize]) -> Option<Program> {
    let whole = Program::of(pieces.to_vec());
    let reads = whole.reads();
    let optional: Vec<usize> = reads.iter().copied().filter(|read| optional.contains(read)).collect();
    if reads.len() < 2 || !(1..=MOST_OPTIONAL).contains(&optional.len()) {
        return None;
    }
    let columns =
        |set: u32| (0..optional.len()).filter(move |bit| set >> bit & 1 == 1).map(|bit| optional[bit]);
    let mut sets: Vec<Vec<usize>> = (1..1 << optional.len()).map(|set| columns(set).collect()).collect();
    sets.retain(|blank| blank.len() < reads.len());
    sets.sort_by_key(|blank| std::cmp::Reverse(blank.len()));
    let branch = |blank: Vec<usize>| {
        let mut then = pieces.to_vec();
        while let Some(index) =
            then.iter().position(|piece| column(piece).is_some_and(|c| blank.contains(&c)))
        {
            leave_out(&mut then, index);
        }
        Branch { when: Some(Test::Blank(blank)), then }
    };
    Some(Program { branches: sets.into_iter().map(branch).chain(whole.branches).collect() })
}

/// Takes out a piece with what belongs to it: its brackets, its label, or the weaker of its separators.
fn leave_out(pieces: &mut Vec<Piece>, index: usize) {
    let text = |index: Option<usize>| match pieces.get(index?) {
        Some(Piece::Text(text)) => Some(text.as_str()),
        _ => None,
    };
    let (before, after) = (text(index.checked_sub(1)), text(Some(index + 1)));
    let stretch = index - usize::from(before.is_some())..index + 1 + usize::from(after.is_some());
    let (is_first, is_last) = (stretch.start == 0, stretch.end == pieces.len());
    let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
    let has_word = |text: &str| text.contains(|c| Class::Alnum.has(c));
    let is_strong = |text: &str| text.contains(|c| Class::Symbol.has(c) && c != '.');
    let unbracketed = before.strip_suffix(['(', '[', '<', '"']).zip(after.strip_prefix([')', ']', '>', '"']));
    let kept = match unbracketed {
        Some((before, after)) if is_first => format!("{before}{}", after.trim_start()),
        Some((before, after)) => format!("{}{after}", before.trim_end()),
        None if is_first => before.to_owned(),
        None if is_last => (if has_word(after) || is_strong(after) { after } else { "" }).to_owned(),
        None if has_word(before) || (is_strong(after) && !is_strong(before)) => after.to_owned(),
        None => before.to_owned(),
    };
    pieces.splice(stretch, (!kept.is_empty()).then_some(Piece::Text(kept)));
}
