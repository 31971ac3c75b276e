//! How much of its row's letters and digits a result keeps, drops and adds.
//!
//! A rule that only rearranges the example should not lose a word in another row, or write one twice.

use super::features::F;
use super::rows::{Mask, Results, Rows, members};
use crate::rank::Features;
use crate::text::Class;

const DIGITS: usize = 10;
const LETTERS: usize = 54;

/// How often each digit and each letter occurs, whatever its case. Letters beyond ASCII share slots.
#[derive(Clone, Copy)]
struct Bag([u16; DIGITS + LETTERS]);

impl Bag {
    fn of(text: &str) -> Bag {
        let mut bag = Bag([0; DIGITS + LETTERS]);
        for c in text.chars() {
            let slot = match c {
                '0'..='9' => c as usize - '0' as usize,
                'a'..='z' | 'A'..='Z' => DIGITS + (c as usize & 31) - 1,
                _ if Class::Letter.has(c) => DIGITS + 26 + c.to_lowercase().next().unwrap_or(c) as usize % 28,
                _ => continue,
            };
            bag.0[slot] = bag.0[slot].saturating_add(1);
        }
        bag
    }

    fn plus(self, other: &Bag) -> Bag {
        Bag(std::array::from_fn(|slot| self.0[slot].saturating_add(other.0[slot])))
    }

    /// How many digits and how many letters it has that the other lacks.
    fn beyond(&self, other: &Bag) -> [u32; 2] {
        let count = |slots: std::ops::Range<usize>| {
            slots.map(|slot| u32::from(self.0[slot].saturating_sub(other.0[slot]))).sum()
        };
        [count(0..DIGITS), count(DIGITS..DIGITS + LETTERS)]
    }
}

#[derive(Clone, Copy)]
struct Change {
    dropped: [u32; 2],
    added: [u32; 2],
}

/// The letters and digits of each row's searched columns.
pub struct Content(Vec<Bag>);

impl Content {
    pub fn new(rows: &Rows) -> Content {
        let of_row = |cells: &Vec<&str>| {
            rows.columns.iter().fold(Bag::of(""), |all, column| all.plus(&Bag::of(cells[*column])))
        };
        Content(rows.cells.iter().map(of_row).collect())
    }

    /// The ways in which these rows' results treat their content otherwise than the examples' do.
    pub fn features(&self, rows: &Rows, results: &Results, among: Mask) -> Features {
        let change = |row: usize| {
            let (input, output) = (&self.0[row], Bag::of(results.text(row)));
            Change { dropped: input.beyond(&output), added: output.beyond(input) }
        };
        let shown: Vec<Change> =
            members(rows.examples()).filter(|row| !rows.outputs[*row].is_empty()).map(change).collect();
        let mut sums = [0.0; 7];
        for row in members(among).filter(|_| !shown.is_empty()) {
            let own = change(row);
            let unlike = |is: &dyn Fn(&Change) -> bool| f32::from(is(&own) && !shown.iter().any(is));
            let differs =
                |of: &dyn Fn(&Change) -> [u32; 2]| f32::from(shown.iter().all(|s| of(s) != of(&own)));
            let size = |change: &Change| (change.dropped[0] + change.dropped[1] + 2) as f32;
            let ratios = shown.iter().map(|shown| size(shown).max(size(&own)) / size(shown).min(size(&own)));
            let values = [
                unlike(&|change| change.dropped[0] > 0),
                unlike(&|change| change.dropped[1] > 0),
                unlike(&|change| change.dropped == [0, 0]),
                unlike(&|change| change.added != [0, 0]),
                differs(&|change| change.dropped),
                differs(&|change| change.added),
                libm::logf(ratios.fold(f32::MAX, f32::min)),
            ];
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * rows.weight(row));
        }
        let names = [
            F::LosesDigits,
            F::LosesLetters,
            F::DropsNothing,
            F::Invents,
            F::DropsOtherwise,
            F::AddsOtherwise,
            F::DroppedSpread,
        ];
        names.into_iter().zip(sums).fold(Features::default(), |all, (name, sum)| all.with(name, sum))
    }
}
