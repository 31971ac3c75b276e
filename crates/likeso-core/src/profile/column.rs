//! The patterns of a whole column, found in one pass and in bounded memory.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Describer;
use crate::text::{Token, shape};

/// Cells of further shapes are only counted.
const MOST_SHAPES: usize = 2000;
const MOST_MERGED: usize = 60;
const SAMPLES_KEPT: usize = 24;
const SAMPLES_SHOWN: usize = 3;
/// A pattern is an outlier if the commonest has this many times its cells.
const OUTLIER_RATIO: u64 = 8;
const OUTLIER_SHARE: f64 = 0.1;

/// Collects a column's [`Profile`].
///
/// ```
/// let mut profiler = likeso_core::profile::Profiler::default();
/// for row in 1..=20 {
///     profiler.push(row, &format!("AB-{}", row * 37 + 100));
/// }
/// profiler.push(21, "unknown");
/// let profile = profiler.finish();
/// assert_eq!((profile.patterns[0].count, profile.patterns[1].outlier), (20, true));
/// ```
#[derive(Debug, Clone, Default)]
pub struct Profiler {
    rows: u64,
    places: FxHashMap<(u64, u64), usize>,
    shapes: Vec<Shape>,
}

#[derive(Debug, Clone)]
struct Shape {
    count: u64,
    /// Distinct cells with their rows. Gaps between them double, so that they span the column.
    samples: Vec<(u64, String)>,
}

/// What a column holds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Profile {
    /// The number of cells.
    pub rows: u64,
    /// The patterns, commonest first.
    pub patterns: Vec<Pattern>,
    /// The cells whose shapes came after the first 2,000.
    pub other: u64,
}

/// Cells that share a pattern.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pattern {
    /// Its tokens, or `(empty)`.
    pub pattern: String,
    /// The number of cells.
    pub count: u64,
    /// A few of them.
    pub samples: Vec<String>,
    /// The row of each sample.
    pub rows: Vec<u64>,
    /// Whether it is rare beside the column's main pattern.
    pub outlier: bool,
}

impl Profiler {
    /// Adds the cell in this data row.
    pub fn push(&mut self, row: u64, cell: &str) {
        self.rows += 1;
        // A pattern states widths, so cells whose numbers differ in width must each be seen.
        let digits = Token::Run(crate::text::Class::Digit);
        let widths =
            digits.matches(cell).take(4).fold(0, |widths, run| widths << 8 | run.len().min(12) as u64);
        let key = (shape::key(cell), widths);
        if !self.places.contains_key(&key) && self.shapes.len() < MOST_SHAPES {
            self.places.insert(key, self.shapes.len());
            self.shapes.push(Shape { count: 0, samples: Vec::new() });
        }
        let Some(shape) = self.places.get(&key).map(|place| &mut self.shapes[*place]) else { return };
        shape.count += 1;
        let is_due = shape.samples.len() < SAMPLES_KEPT || shape.count.is_power_of_two();
        if is_due && shape.samples.iter().all(|(_, known)| known != cell) {
            shape.samples.push((row, cell.to_owned()));
        }
    }

    /// Ends the pass and finds the patterns.
    pub fn finish(self) -> Profile {
        // Each sample stands for an equal part of its shape's cells.
        let samples: Vec<(u64, &str, u64)> = (self.shapes.iter())
            .flat_map(|shape| {
                let (each, extra) =
                    (shape.count / shape.samples.len() as u64, shape.count % shape.samples.len() as u64);
                (0..)
                    .zip(&shape.samples)
                    .map(move |(index, (row, text))| (*row, &text[..], each + u64::from(index < extra)))
            })
            .collect();
        let texts: Vec<&str> = samples.iter().map(|(_, text, _)| *text).collect();
        let clusters = Describer::new(MOST_MERGED, usize::MAX).describe(&texts).clusters;
        let mut patterns: Vec<Pattern> = (clusters.into_iter())
            .map(|mut cluster| {
                cluster.members.sort_by_key(|member| samples[*member].0);
                let shown = || cluster.members.iter().take(SAMPLES_SHOWN).map(|member| samples[*member]);
                let tokens: Vec<String> = cluster.pattern.iter().map(ToString::to_string).collect();
                Pattern {
                    pattern: if tokens.is_empty() { "(empty)".to_owned() } else { tokens.join(" ") },
                    count: cluster.members.iter().map(|member| samples[*member].2).sum(),
                    samples: shown().map(|(_, text, _)| text.to_owned()).collect(),
                    rows: shown().map(|(row, _, _)| row).collect(),
                    outlier: false,
                }
            })
            .collect();
        patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.count));
        let commonest = patterns.first().map_or(0, |pattern| pattern.count);
        for pattern in &mut patterns {
            pattern.outlier = pattern.count * OUTLIER_RATIO <= commonest
                && pattern.count as f64 <= OUTLIER_SHARE * self.rows as f64;
        }
        let other = self.rows - patterns.iter().map(|pattern| pattern.count).sum::<u64>();
        Profile { rows: self.rows, patterns, other }
    }
}
