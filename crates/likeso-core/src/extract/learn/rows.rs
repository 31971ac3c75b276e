//! The records that columns are learned on, and what their first lines have in common.

use rustc_hash::FxHashSet;

use super::column::Row;
use super::doc::{Doc, Spot};
use super::plan::Reading;
use crate::counts::spread;

/// The first drafts of the columns are made on so many rows.
pub const SEED_ROWS: usize = 16;

impl Reading<'_> {
    /// The columns that have values, in the order in which those stand.
    pub fn order(&self, working: &[usize]) -> Vec<usize> {
        let mut order: Vec<usize> = Vec::new();
        for index in working {
            let spots = self.placed[*index].spots.iter().enumerate();
            let mut spots: Vec<(Spot, usize)> =
                spots.filter_map(|(column, spot)| Some(((*spot)?, column))).collect();
            spots.sort_unstable();
            let mut next = 0;
            for (_, column) in spots {
                let position = order.iter().position(|known| *known == column);
                if position.is_none() {
                    order.insert(next, column);
                }
                next = position.unwrap_or(next) + 1;
            }
        }
        order
    }

    /// The examples at work, and up to `most` other records: some at even steps, and the most unusual.
    pub fn rows(&self, working: &[usize], is_lead: &[bool], most: usize) -> Vec<Row> {
        let leads: Vec<usize> = (0..is_lead.len()).filter(|line| is_lead[*line]).collect();
        let mut kept: FxHashSet<usize> =
            spread(&leads, if leads.len() > most { most / 2 } else { most }).into_iter().collect();
        if leads.len() > most {
            let likeness =
                |one: usize, other: usize| self.doc.likeness(one, other) + self.doc.alignment(one, other);
            let mut nearest: Vec<f32> = leads.iter().map(|line| likeness(*line, self.leads[0])).collect();
            for _ in 0..if most > SEED_ROWS { most / 2 } else { 0 } {
                let furthest =
                    (0..leads.len()).min_by(|a, b| nearest[*a].total_cmp(&nearest[*b])).unwrap_or(0);
                kept.insert(leads[furthest]);
                nearest
                    .iter_mut()
                    .zip(&leads)
                    .for_each(|(near, line)| *near = near.max(likeness(*line, leads[furthest])));
            }
        }
        let row = |(index, lead): (usize, &usize)| {
            let example = working.iter().copied().find(|example| self.leads[*example] == *lead);
            let end = leads.get(index + 1).copied().unwrap_or(is_lead.len());
            let floor = index.checked_sub(1).map_or(0, |before| leads[before] + 1);
            (example.is_some() || kept.contains(lead)).then_some(Row { lead: *lead, end, floor, example })
        };
        leads.iter().enumerate().filter_map(row).collect()
    }
}

/// For each character column, whether nearly all the rows' first lines leave it blank.
pub fn gutters(doc: &Doc, rows: &[Row]) -> Vec<bool> {
    let mut inked: Vec<usize> = Vec::new();
    for row in rows {
        for (column, _) in doc.line(row.lead).chars().take(1000).enumerate().filter(|(_, c)| *c != ' ') {
            inked.resize(inked.len().max(column + 2), 0);
            inked[column] += 1;
        }
    }
    inked.into_iter().map(|count| count * 25 <= rows.len()).collect()
}

/// The usual delimiter of which nearly all the rows' first lines have the same number.
pub fn delimiter(doc: &Doc, rows: &[Row]) -> Option<char> {
    ['\t', '|', ';', ',', ':'].into_iter().find(|symbol| {
        let counts: Vec<usize> = rows.iter().map(|row| doc.line(row.lead).matches(*symbol).count()).collect();
        let is_enough = counts[0] > if *symbol == ':' { 2 } else { usize::from(*symbol == ',') };
        is_enough && counts.iter().filter(|count| **count == counts[0]).count() * 10 >= counts.len() * 9
    })
}
