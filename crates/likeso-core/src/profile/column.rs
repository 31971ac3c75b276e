//! The patterns of a whole column, found in one pass and in bounded memory.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::Describer;
use crate::text::shape;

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
    key: (u64, u64),
    count: u64,
    /// The distinct cells with the smallest hashes, each with its hash and first row.
    samples: Vec<(u64, u64, String)>,
}

impl Shape {
    fn add_sample(&mut self, hash: u64, row: u64, cell: &str) {
        let is_wanted = self.samples.get(SAMPLES_KEPT - 1).is_none_or(|(largest, ..)| hash < *largest);
        if is_wanted && let Err(place) = self.samples.binary_search_by_key(&hash, |(hash, ..)| *hash) {
            self.samples.insert(place, (hash, row, cell.to_owned()));
            self.samples.truncate(SAMPLES_KEPT);
        }
    }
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
        let runs = cell.as_bytes().split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
        let widths = runs.take(4).fold(0, |widths, run| widths << 8 | run.len().min(12) as u64);
        if let Some(shape) = self.shape((shape::key(cell), widths)) {
            shape.count += 1;
            shape.add_sample(FxBuildHasher.hash_one(cell), row, cell);
        }
    }

    /// Adds the cells that follow, whose rows `row_offset` is added to.
    pub fn merge(&mut self, later: Profiler, row_offset: u64) {
        self.rows += later.rows;
        for other in later.shapes {
            if let Some(shape) = self.shape(other.key) {
                shape.count += other.count;
                other
                    .samples
                    .iter()
                    .for_each(|(hash, row, cell)| shape.add_sample(*hash, row + row_offset, cell));
            }
        }
    }

    fn shape(&mut self, key: (u64, u64)) -> Option<&mut Shape> {
        if self.shapes.len() < MOST_SHAPES
            && *self.places.entry(key).or_insert(self.shapes.len()) == self.shapes.len()
        {
            self.shapes.push(Shape { key, count: 0, samples: Vec::new() });
        }
        self.shapes.get_mut(*self.places.get(&key)?)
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
                    .map(move |(index, (_, row, text))| (*row, &text[..], each + u64::from(index < extra)))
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
