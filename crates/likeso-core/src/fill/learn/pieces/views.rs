//! The forms of each column in which parts are looked for.

use std::borrow::Cow;

use crate::fill::language::Step;
use crate::fill::learn::features::F;
use crate::fill::learn::rows::{Rows, fold};
use crate::fill::learn::select::View;
use crate::fill::run::Evaluator;
use crate::rank::Features;
use crate::text::{Class, Escape, Token, UMLAUTS, shape};

/// The columns, and those simple changes to them that the examples' results hint at.
pub fn all<'a>(rows: &Rows<'a>) -> Vec<View<'a>> {
    let mut views = Vec::new();
    for &column in &rows.columns {
        let cells = || rows.cells.iter().map(|cells| cells[column]);
        views.push(View::new(
            rows,
            column,
            rows.source(column),
            Features::default(),
            cells().map(Cow::Borrowed).collect(),
        ));

        let examples = || cells().zip(&rows.outputs);
        let loses_accents = examples().any(|(cell, output)| {
            cell.chars().any(|c| !c.is_ascii() && c.is_alphabetic() && !output.contains(c))
        });
        let digit_count = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
        let is_uneven_code = examples()
            .any(|(cell, output)| digit_count(cell) >= 7 && digit_count(output) >= 3 && cell.len() <= 40)
            && cells().any(|cell| shape::key(cell) != shape::key(rows.cells[0][column]));
        let is_mixed_code =
            |cell: &str| cell.len() <= 40 && digit_count(cell) > 1 && cell.contains(|c| Class::Letter.has(c));
        let is_regrouped = examples().any(|(cell, output)| {
            is_mixed_code(cell) && bare(cell) == bare(output) && fold(cell) != fold(output)
        });
        let is_escaped = |escape: Escape| {
            let changes = |cell: &str| {
                let mut undone = String::new();
                escape.push_undone(cell, &mut undone).is_some() && undone != cell
            };
            cells().any(changes) && !rows.outputs.iter().any(|output| changes(output))
        };
        let spells_umlauts = examples().any(|(cell, output)| {
            UMLAUTS
                .iter()
                .any(|(umlaut, spelled)| cell.contains(umlaut) && fold(output).contains(&fold(spelled)))
        });
        let changes = [
            (spells_umlauts, Step::Umlauts, F::Umlauts),
            (is_escaped(Escape::Percent), Step::Unescape(Escape::Percent), F::Unescape),
            (is_escaped(Escape::Entity), Step::Unescape(Escape::Entity), F::Unescape),
            (is_regrouped, Step::replace(Token::Run(Class::NonAlnum), ""), F::DigitsOnly),
            (loses_accents, Step::Unaccent, F::Unaccent),
            (is_uneven_code, Step::replace(Token::Run(Class::NonDigit), ""), F::DigitsOnly),
        ];
        for (_, step, feature) in changes.into_iter().filter(|(is_hinted, ..)| *is_hinted) {
            let value = rows.source(column).then(step);
            let texts = (0..rows.len()).map(|row| {
                let mut text = String::new();
                Evaluator::default().value(&value, rows.row(row), &mut text)?;
                Some(Cow::Owned(text))
            });
            let texts: Option<Vec<_>> = texts.collect();
            views.extend(texts.map(|texts| View::new(rows, column, value, Features::of(feature), texts)));
        }
    }
    views
}

/// The text's letters and digits, in lower case.
fn bare(text: &str) -> String {
    fold(text).replace(|c| Class::NonAlnum.has(c), "")
}
