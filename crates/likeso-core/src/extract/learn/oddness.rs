//! The evidence that a line's values give for its starting a record.

use std::ops::Range;

use super::cell::Cell;
use super::doc::{Doc, Spot};
use super::features::F;
use crate::counts::mean;
use crate::extract::language::Field;
use crate::extract::run::find::Found;
use crate::rank::Features;

/// How far each line's values are from the examples'.
pub struct Oddness<'a> {
    doc: &'a Doc<'a>,
    columns: Vec<usize>,
    values: &'a [Box<Found>],
    /// For each field, its values in the examples, and whether one of them lacks it.
    models: Vec<(Vec<Cell<'a>>, bool)>,
    /// How rare it is for a line to have all the fields, from 0 to 1.
    rarity: f32,
}

impl<'a> Oddness<'a> {
    pub fn new(
        doc: &'a Doc<'a>,
        lines: &[usize],
        fields: &[&Field],
        values: &'a [Box<Found>],
    ) -> Oddness<'a> {
        let columns: Vec<usize> = fields.iter().map(|field| field.column).collect();
        let lacks_some = |line: usize| {
            columns.iter().any(|column| values[line][*column].as_ref().is_none_or(Range::is_empty))
        };
        let inked = (0..doc.len()).filter(|line| !doc.lines[*line].is_blank());
        let rarity = mean(inked.map(|line| f32::from(lacks_some(line)))).sqrt();
        let mut oddness = Oddness { doc, columns, values, models: Vec::new(), rarity };
        for field in 0..fields.len() {
            let cells: Vec<Cell> = lines.iter().filter_map(|line| oddness.cell(*line, field)).collect();
            let is_optional = cells.len() < lines.len();
            oddness.models.push((cells, is_optional));
        }
        oddness
    }

    fn cell(&self, line: usize, field: usize) -> Option<Cell<'a>> {
        let range = self.values[line][self.columns[field]].clone().filter(|range| !range.is_empty())?;
        Some(Cell::new(self.doc, Spot::new(line, range), (None, None)))
    }

    /// The distance of a line's value from the nearest example's, and whether other symbols touch it.
    pub fn of(&self, line: usize, field: usize) -> Option<(f32, bool)> {
        let (cell, models) = (self.cell(line, field)?, &self.models[field].0);
        let distance = models.iter().map(|model| cell.kind.distance(&model.kind)).fold(1.0, f32::min);
        Some((distance, models.iter().all(|model| model.sides != cell.sides)))
    }

    pub fn describe(&self, line: usize, steady: &[(f32, f32)], features: &mut Features) {
        let all: Vec<Option<(f32, bool)>> =
            (0..self.columns.len()).map(|field| self.of(line, field)).collect();
        let lacks = |field: usize| f32::from(all[field].is_none() && !self.models[field].1) * steady[field].0;
        let odd = |field: usize| all[field].map_or(0.0, |(distance, _)| distance * steady[field].1);
        let fields = || 0..all.len();
        features.add(F::LineLacksFields, mean(fields().map(lacks)));
        features.add(F::LineLacksSteadiest, fields().map(lacks).fold(0.0, f32::max));
        let lacking = fields().filter(|field| all[*field].is_none() && !self.models[*field].1).count();
        features.flag(F::LineLacksMost, lacking > 0 && lacking * 2 >= all.len());
        // Such a line shares no more than its prefix with the records, as in a log of several kinds of message.
        let has_none_alike = all.iter().flatten().all(|(distance, is_odd)| *distance > 0.3 || *is_odd);
        features.flag(F::LineIsForeign, lacking > 1 && lacking * 2 > all.len() && has_none_alike);
        features.flag(
            F::LineAllFit,
            all.len() > 2 && all.iter().all(|odd| odd.is_some_and(|odd| odd.0 < 0.3 && !odd.1)),
        );
        features.add(
            F::LineHasRareFields,
            self.rarity
                * f32::from(all.len() > 1 && all.iter().all(|odd| odd.is_some_and(|odd| odd.0 < 0.5))),
        );
        features.flag(F::LineLacksAll, !all.is_empty() && all.iter().all(Option::is_none));
        features.add(F::LineOddFields, mean(fields().filter(|field| all[*field].is_some()).map(odd)));
        features.add(F::LineOddestField, fields().map(odd).fold(0.0, f32::max));
        features.add(F::LineOddFirstField, mean(fields().take(1).map(|first| odd(first).max(lacks(first)))));
        features.add(F::LineOddEdges, mean(all.iter().flatten().map(|(_, is_odd)| f32::from(*is_odd))));
        features.add(
            F::LineFieldsFit,
            mean(all.iter().map(|odd| f32::from(odd.is_some_and(|odd| odd.0 < 0.05)))),
        );
    }
}
