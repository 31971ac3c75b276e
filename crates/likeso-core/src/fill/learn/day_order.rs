//! Finds the dates whose order of day and month nothing settles.

use std::collections::BTreeMap;

use super::candidates::{Candidate, Draft};
use super::rows::{Rows, members};
use crate::fill::language::{Piece, Program, Source, Step, Value};
use crate::rank::Features;
use crate::text::date::Reading;

/// The rows that would change if some layout's day and month were read the other way round, where
/// neither an example nor an impossible date rules that out.
pub fn unsettled_dates(rows: &Rows, best: &Candidate) -> BTreeMap<usize, String> {
    let mut unsettled = BTreeMap::new();
    for (program, separator) in best
        .programs
        .iter()
        .flat_map(|program| ['/', '-', '.', ' ', '_', Reading::PACKED].map(|s| (program, s)))
    {
        let (mut flipped, mut is_mixed) = (program.clone(), false);
        for_each_reading(&mut flipped, &mut |reading| {
            is_mixed |= reading.mixed;
            reading.except = if reading.except.contains(separator) {
                reading.except.replace(separator, "")
            } else {
                format!("{}{separator}", reading.except)
            };
        });
        if flipped == *program {
            continue;
        }
        let other = Draft::run(rows, flipped, Features::default(), 0.0).results;
        let changed = rows.mask(|row| other.get(row) != best.results.get(row));
        if is_mixed || (changed & rows.examples() == 0 && best.results.works & !other.works == 0) {
            unsettled.extend(
                members(changed & rows.others() & other.works).map(|row| (row, other.text(row).to_owned())),
            );
        }
    }
    unsettled
}

fn for_each_reading(program: &mut Program, change: &mut dyn FnMut(&mut Reading)) {
    fn in_pieces(pieces: &mut [Piece], change: &mut dyn FnMut(&mut Reading)) {
        for piece in pieces {
            if let Piece::Value(value) = piece {
                in_value(value, change);
            }
        }
    }
    fn in_value(value: &mut Value, change: &mut dyn FnMut(&mut Reading)) {
        if let Source::Calculation(left, _, right) = &mut value.from {
            in_value(left, change);
            in_value(right, change);
        }
        for step in &mut value.steps {
            match step {
                Step::Date(step) => change(&mut step.reading),
                Step::Replace { with, .. } => in_pieces(with, change),
                _ => {}
            }
        }
    }
    program.branches.iter_mut().for_each(|branch| in_pieces(&mut branch.then, change));
}
