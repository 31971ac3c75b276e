//! What the other rows' inputs have that no example shows.

use std::collections::BTreeSet;

use super::features::F;
use super::rows::{Mask, Rows, fold, members};
use crate::rank::Features;
use crate::text::{Class, Token, shape};

/// A column or a word with at most so many values, each of which recurs, names a category.
const MOST_CATEGORIES: usize = 6;

/// The ways in which rows' inputs differ from all the examples'.
pub struct Novelty {
    pub shape: Mask,
    pub outline: Mask,
    pub width: Mask,
    /// Other columns are blank, whether the program reads them or not.
    pub filling: Mask,
    pub category: Mask,
    /// For each row, how many pairs of neighbours in its shape no example has.
    pub pairs: Vec<usize>,
}

pub fn novelty(rows: &Rows, columns: &[usize]) -> Novelty {
    let open = rows.others() & !rows.blank(columns);
    let unlike = |key: &dyn Fn(&str) -> u64| {
        let keys =
            |row: usize| columns.iter().map(|column| key(rows.cells[row][*column])).collect::<Vec<_>>();
        let shown: Vec<Vec<u64>> = members(rows.examples()).map(keys).collect();
        open & rows.mask(|row| !shown.contains(&keys(row)))
    };
    let pairs_of = |row: usize| {
        let shapes = columns
            .iter()
            .map(|column| format!("\n{}\n", shape::of(rows.cells[row][*column])).chars().collect::<Vec<_>>());
        shapes
            .flat_map(|shape| shape.windows(2).map(|pair| (pair[0], pair[1])).collect::<Vec<_>>())
            .collect::<BTreeSet<_>>()
    };
    let shown: BTreeSet<(char, char)> = members(rows.examples()).flat_map(pairs_of).collect();
    let pairs = (0..rows.len())
        .map(|row| if open >> row & 1 == 1 { pairs_of(row).difference(&shown).count() } else { 0 });
    let filled = |row: usize| {
        rows.columns.iter().map(|column| rows.cells[row][*column].trim().is_empty()).collect::<Vec<_>>()
    };
    let fillings: Vec<Vec<bool>> = members(rows.examples()).map(filled).collect();
    Novelty {
        filling: rows.mask(|row| !fillings.contains(&filled(row))) & !rows.blank(&rows.columns),
        category: new_categories(rows),
        shape: unlike(&shape::key),
        outline: unlike(&shape::outline_key),
        width: unlike(&|cell| cell.len() as u64),
        pairs: pairs.collect(),
    }
}

/// The rows of a category, such as debit or credit, that no example is in and no result copies.
fn new_categories(rows: &Rows) -> Mask {
    let letters = Token::Run(Class::Letter);
    let word =
        |cell: &str, nth: i32| letters.nth(cell, nth).map(|word| fold(&cell[word])).unwrap_or_default();
    let of_words = |(column, nth): (usize, i32)| {
        let keys: Vec<String> = rows.cells.iter().map(|cells| word(cells[column], nth)).collect();
        let (count, shown) = (keys.iter().collect::<BTreeSet<_>>().len(), &keys[..rows.outputs.len()]);
        let is_copied = shown.iter().zip(&rows.outputs).any(|(key, output)| {
            !key.is_empty() && Token::Keyword(key.clone()).nth(&fold(output), 1).is_some()
        });
        let is_category = count <= MOST_CATEGORIES && count * 3 <= rows.len() + 1 && !is_copied;
        rows.mask(|row| is_category && !keys[row].is_empty() && !shown.contains(&keys[row]))
    };
    rows.columns
        .iter()
        .flat_map(|column| [(*column, 1), (*column, -1)])
        .map(of_words)
        .fold(0, |all, new| all | new)
}

/// Whether a program writes a word, a sign or a scale that a row's category might have decided.
pub fn could_depend_on_category(rows: &Rows, program: &Features) -> bool {
    let is_signed =
        |row: usize| rows.outputs[row].starts_with('-') && !rows.cells[row].concat().contains('-');
    let is_chosen =
        [F::ConstantWords, F::Negate, F::ScaleByTen].into_iter().any(|own| program.get(own) > 0.0);
    is_chosen || members(rows.examples()).any(is_signed)
}
