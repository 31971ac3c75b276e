//! Steps that change nothing in the example, but would make other rows' results look like it.

use super::pool::{Base, Pool};
use crate::fill::language::Step;
use crate::fill::learn::features::F;
use crate::fill::learn::rows::{Results, members};
use crate::rank::Features;
use crate::text::{Case, Class, Token};

impl Pool<'_> {
    /// The features of a case that changes nothing in the example, given the results without it.
    pub(super) fn unseen_case(&self, case: Case, plain: &Results) -> Features {
        let is_mixed = |text: &str| text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
        let changed = members(self.rows.all()).filter(|row| case.apply(plain.text(*row)) != plain.text(*row));
        let changes_mixed = changed.clone().any(|row| is_mixed(plain.text(row)));
        let is_uneven = |row: usize| {
            let mut cells = self
                .rows
                .columns
                .iter()
                .map(|column| (self.rows.cells[row][*column], self.rows.cells[0][*column]));
            cells.any(|(cell, first)| {
                cell.len() > plain.text(row).len() + 2 && is_mixed(first) != is_mixed(cell)
            })
        };
        let mut features = Features::of(F::UnseenCase)
            .with(if changes_mixed { F::CaseChangesMixed } else { F::CaseRepairs }, 1.0);
        features.flag(F::UnseenUpper, case == Case::Upper);
        features.flag(F::UnseenTitle, case == Case::Title);
        features.flag(F::CaseIsUneven, members(self.rows.others()).any(is_uneven));
        features
    }

    /// Offers the base and steps, which give these results, with each tidying step that some row needs.
    pub(super) fn tidy(&mut self, base: &Base, steps: &[Step], features: &Features, results: &Results) {
        let texts = || (0..self.rows.len()).map(|row| results.text(row));
        let mut more = Vec::new();
        if texts().any(|text| text.contains("  ")) {
            let squeeze = Step::replace(Token::Run(Class::Space), " ");
            more.push((squeeze, Features::of(F::Squeeze).with(F::UnseenSqueeze, 1.0)));
        }
        if results.joined().contains(|c: char| !c.is_ascii() && c.is_alphabetic())
            && !base.value.steps.contains(&Step::Unaccent)
        {
            more.push((Step::Unaccent, Features::of(F::UnseenUnaccent)));
        }
        // A word that goes into an address or a code loses its spaces, and perhaps its punctuation.
        let (shown, output) = (results.text(self.goal.anchor()), self.rows.outputs[self.goal.anchor()]);
        let is_in_code = shown.len() > 1
            && shown.len() < output.len()
            && shown.chars().all(|c| Class::Letter.has(c))
            && !output.contains(' ')
            && matches!(steps.last(), Some(Step::Case(Case::Lower | Case::Upper)));
        for (class, feature) in [(Class::Space, F::UnseenSpaceless), (Class::NonAlnum, F::UnseenBare)] {
            let needed = if class == Class::Space { class } else { Class::Symbol };
            if is_in_code && results.joined().contains(|c| needed.has(c)) {
                more.push((Step::replace(Token::Run(class), ""), Features::of(feature)));
            }
        }
        for (step, own) in more {
            self.extend(base, &[steps, &[step]].concat(), &features.plus(&own));
        }
    }
}
