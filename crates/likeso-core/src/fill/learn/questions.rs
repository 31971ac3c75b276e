//! Picks the rows that the user should look at, and says why.

use std::collections::BTreeMap;

use super::candidates::columns_read;
use super::novelty::{could_depend_on_category, novelty};
use super::outputs::Shown;
use super::ranked::Ranked;
use super::rows::{Mask, has, members};
use crate::Check;
use crate::fill::Audit;
use crate::rank::{Opinion, disagreement, telling_rows};
use crate::text::shape;

/// Past the first few, a row is listed only if it is worth this much.
const WORTH_LISTING: f64 = 0.02;
const ALWAYS_LISTED: usize = 3;
const MOST_CANDIDATES: usize = 4;
/// The ranking's probabilities are too extreme for choosing questions, so their roots are used.
const FLATTEN: f64 = 0.6;

pub fn checks(ranked: &Ranked, unsettled_dates: &BTreeMap<usize, String>, most: usize) -> Vec<Check> {
    let (rows, best) = (&ranked.rows, ranked.best());
    let columns = columns_read(rows, ranked.best_program());
    let blank = rows.blank(&columns);
    let (odd, new) =
        (Shown::new(rows).oddities(rows, &best.results, rows.others() & !blank), novelty(rows, &columns));
    let unsettled: Mask = rows.mask(|row| unsettled_dates.contains_key(&row));
    let all_empty = rows.outputs.iter().all(|output| output.is_empty());
    let could_depend = could_depend_on_category(rows, ranked.best_features());
    let reasons = [
        (odd.unfilled, 1.0, Audit::UNFILLED),
        (unsettled, 0.8, "the column does not settle whether the day or the month comes first"),
        (odd.empty, 0.6, "the result is empty"),
        (odd.unbalanced | odd.stray_space | odd.doubled_symbol, 0.25, "the result looks malformed"),
        (odd.outline | odd.new_symbol, 0.12, "the result is unlike the examples'"),
        (ranked.outliers[ranked.choice.best()], 0.08, "the result is an outlier"),
        (new.filling, 0.2, "no example has these columns filled"),
        (new.category, if could_depend { 0.25 } else { 0.01 }, "no example is of this row's kind"),
        (odd.thousands, 0.1, "no example's result is this large"),
        (odd.case_lost, 0.15, "the result's case is unlike the examples'"),
        (odd.case | odd.ends, 0.05, "the result is unlike the examples'"),
        (new.outline, 0.1, "no example has this shape"),
        (new.shape, 0.03, "no example has this shape"),
        (new.width | odd.width, 0.01, "no example has this length"),
        (blank & rows.others(), 0.03, "no example has a blank input"),
    ];

    let flat = |index: &usize| libm::pow(ranked.choice.probabilities[*index], FLATTEN);
    let total: f64 = ranked.choice.order.iter().map(flat).sum();
    let opinion = |index: &usize| Opinion {
        probability: flat(index) / total,
        results: (0..rows.len()).map(|row| ranked.candidates[*index].results.text(row)).collect(),
    };
    let opinions: Vec<Opinion<&str>> = ranked.choice.order.iter().map(opinion).collect();
    let kinds: Vec<Vec<u64>> = rows
        .cells
        .iter()
        .map(|cells| columns.iter().map(|column| shape::outline_key(cells[*column])).collect())
        .collect();
    let suspicion = |row: usize, asked: &[usize]| {
        let own: f64 = reasons.iter().filter(|(mask, ..)| has(*mask, row)).map(|(_, worth, _)| worth).sum();
        // A second row of the same kind, doubted for the same reasons, says less.
        let is_alike = |other: &&usize| {
            kinds[**other] == kinds[row]
                && reasons[..5].iter().all(|(mask, ..)| has(*mask, **other) == has(*mask, row))
        };
        (own + 0.03 * libm::log1p(new.pairs[row] as f64))
            * libm::pow(0.3, asked.iter().filter(is_alike).count() as f64)
    };
    let is_first = |row: &usize| {
        !rows.cells[..*row]
            .iter()
            .any(|earlier| columns.iter().all(|column| earlier[*column] == rows.cells[*row][*column]))
    };
    let open: Vec<usize> = members(rows.others()).filter(is_first).collect();

    let telling = telling_rows(&opinions, &open, most, suspicion).into_iter().enumerate();
    let listed = telling.filter(|(place, (_, worth))| {
        *place == 0 || *worth >= if *place < ALWAYS_LISTED { 1e-3 } else { WORTH_LISTING }
    });
    let check = |(_, (row, _)): (usize, (usize, f64))| {
        let results = disagreement(&opinions, row);
        let rival = results.get(1).map_or(0.0, |(_, probability)| *probability);
        let reason =
            reasons.iter().find(|(mask, worth, _)| has(*mask, row) && *worth > rival).map(|(.., why)| *why);
        let why = match reason {
            _ if all_empty => "every example is empty, and this row is unlike them",
            Some(why) => why,
            None if rival > 0.0 => "two likely rules disagree",
            None => "one more example would confirm the rule",
        };
        let likely =
            results.iter().enumerate().filter(|(place, (_, probability))| *place < 2 || *probability > 0.02);
        let mut candidates: Vec<String> = likely.map(|(_, (text, _))| (**text).to_owned()).collect();
        if let Some(flipped) = unsettled_dates.get(&row).filter(|flipped| !candidates.contains(flipped)) {
            candidates.insert(1, flipped.clone());
        }
        candidates.retain(|text| !text.is_empty() || has(best.results.works, row));
        candidates.truncate(MOST_CANDIDATES);
        Check { row: ranked.numbers[row - rows.outputs.len()], why: why.to_owned(), candidates }
    };
    listed.map(check).collect()
}
