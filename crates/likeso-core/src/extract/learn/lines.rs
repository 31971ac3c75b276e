//! The evidence that a line starts a record: its likeness to the examples' lines, judged by how much
//! the lines most like them vary.

use super::doc::{Doc, Spot};
use super::features::F;
use super::line_key::Key;
use super::line_words::Wording;
use super::oddness::Oddness;
use crate::counts::{mean, spread};
use crate::extract::language::{Field, Mark, Trait};
use crate::extract::look::{indent, is_wordy, opening, symbols};
use crate::extract::run::find::Found;
use crate::rank::Features;

const MOST_MODELS: usize = 10;
const MOST_SEEDS: usize = 200;

/// What is known of the lines before any rule is.
pub struct Evidence<'a> {
    doc: &'a Doc<'a>,
    /// For each line, whether it starts a record, if the examples say.
    pub known: Vec<Option<bool>>,
    /// Unlike each other, some of the examples' first lines.
    pub models: Vec<usize>,
    /// Unlike each other, some lines that are known to start no record.
    skipped: Vec<usize>,
    /// The open lines that most probably start records.
    pub seeds: Vec<usize>,
    likeness: Vec<f32>,
    key: Option<Key>,
}

/// Plain facts about a line, to compare with the examples' lines.
#[derive(PartialEq)]
struct Facts<'a> {
    indent: usize,
    first: Option<u8>,
    first_word: &'a str,
    words: usize,
    has_digit: bool,
    /// Whether the line above is blank, a ruler or text.
    above: (bool, bool),
    is_above_ruler: bool,
}

fn is_ruler(text: &str) -> bool {
    text.trim_ascii().len() > 2 && !text.bytes().any(is_wordy)
}

fn unlike_each_other(doc: &Doc, lines: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
    let mut kept: Vec<usize> = Vec::new();
    for line in lines {
        let is_new = |other: &usize| {
            doc.likeness(line, *other) < 0.95 || opening(doc.line(line)) != opening(doc.line(*other))
        };
        if kept.len() < most && !doc.lines[line].is_blank() && kept.iter().all(is_new) {
            kept.push(line);
        }
    }
    kept
}

impl<'a> Evidence<'a> {
    /// `firsts` has the leftmost value in the first line of each example at work.
    pub fn new(doc: &'a Doc<'a>, known: Vec<Option<bool>>, firsts: &[Spot]) -> Evidence<'a> {
        let models = unlike_each_other(doc, firsts.iter().map(|spot| spot.line), MOST_MODELS);
        let skipped = unlike_each_other(
            doc,
            (0..doc.len()).filter(|line| known[*line] == Some(false)),
            3 * MOST_MODELS,
        );
        let likeness = (0..doc.len()).map(|line| closest(doc, line, &models)).collect();
        let mut evidence =
            Evidence { doc, known, models, skipped, seeds: Vec::new(), likeness, key: Key::of(doc, firsts) };
        evidence.seeds = evidence.seeds();
        evidence
    }

    pub fn open(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.doc.len()).filter(|line| self.known[*line].is_none() && !self.doc.lines[*line].is_blank())
    }

    /// The lines known to start no record that are most like those that do.
    pub fn near_misses(&self, most: usize) -> Vec<usize> {
        let mut lines: Vec<usize> =
            (0..self.doc.len()).filter(|line| self.known[*line] == Some(false)).collect();
        lines.retain(|line| self.likeness[*line] > 0.5);
        lines.sort_by(|a, b| self.likeness[*b].total_cmp(&self.likeness[*a]));
        lines.truncate(most);
        lines
    }

    /// How many lines are known to start no record, though they look just like those that do.
    pub fn decoys(&self) -> usize {
        let usual = mean(self.seeds.iter().map(|seed| self.likeness[*seed]));
        let has_key = |line: usize| self.key.as_ref().is_none_or(|key| key.lines[line]);
        let is_decoy = |line: &usize| {
            self.known[*line] == Some(false) && has_key(*line) && self.likeness[*line] >= usual - 0.1
        };
        (self.models[0]..self.doc.len()).filter(is_decoy).count()
    }

    fn seeds(&self) -> Vec<usize> {
        let lines: Vec<usize> = match &self.key {
            Some(key) if key.is_marked || key.sparseness > 0.5 => {
                self.open().filter(|line| key.lines[*line]).collect()
            }
            _ => {
                let best = self.open().map(|line| self.likeness[line]).fold(0.0, f32::max);
                let is_close = |line: &usize| {
                    let likeness = self.likeness[*line];
                    likeness >= (best - 0.35).max(0.35) && likeness >= closest(self.doc, *line, &self.skipped)
                };
                self.open().filter(is_close).collect()
            }
        };
        spread(&lines, MOST_SEEDS)
    }

    fn facts(&self, line: usize) -> Facts<'a> {
        let (text, previous) = (self.doc.line(line), self.doc.lines[line].previous);
        Facts {
            indent: indent(text),
            first: symbols(text).next(),
            first_word: opening(text),
            words: Mark::Word.matches(text, 0).take(64).count(),
            has_digit: Trait::HasDigit.holds(text),
            above: (Trait::Present.holds(previous), Trait::Worded.holds(previous)),
            is_above_ruler: self.doc.lines.get(line + 1).is_some_and(|next| is_ruler(next.text)),
        }
    }

    /// How the line differs from all the examples' lines, in the order of [`DIFFERENCES`].
    fn differences(&self, line: usize, models: &[Facts]) -> [bool; DIFFERENCES.len()] {
        let ours = self.facts(line);
        let all = |differs: &dyn Fn(&Facts) -> bool| models.iter().all(differs);
        [
            all(&|theirs| ours.indent != theirs.indent),
            all(&|theirs| ours.first != theirs.first),
            all(&|theirs| ours.first_word != theirs.first_word),
            all(&|theirs| ours.words != theirs.words),
            all(&|theirs| ours.words * 3 < theirs.words * 2),
            all(&|theirs| !ours.has_digit && theirs.has_digit),
            all(&|theirs| ours.above != theirs.above),
            all(&|theirs| ours.is_above_ruler && !theirs.is_above_ruler),
        ]
    }

    /// For each open line, the features of its starting a record. `values` has each line's values by `fields`.
    pub fn features(
        &self,
        fields: &[&Field],
        values: &[Box<Found>],
        names: &[String],
    ) -> Vec<(usize, Features)> {
        let doc = self.doc;
        let models: Vec<Facts> = self.models.iter().map(|line| self.facts(*line)).collect();
        let steadiness = |differs: &dyn Fn(usize) -> f32| {
            (1.0 - mean(self.seeds.iter().map(|seed| differs(*seed)))).powi(2)
        };
        let of_seeds: Vec<_> = self.seeds.iter().map(|seed| self.differences(*seed, &models)).collect();
        let steady: Vec<f32> = (0..DIFFERENCES.len())
            .map(|index| (1.0 - mean(of_seeds.iter().map(|all| f32::from(all[index])))).powi(3))
            .collect();
        let oddness = Oddness::new(doc, &self.models, fields, values);
        let own: Vec<_> = values[self.models[0]].iter().flatten().cloned().collect();
        let wording = Wording::new(doc, &self.models, &self.known, &own);
        let field_steady: Vec<(f32, f32)> = (0..fields.len())
            .map(|field| {
                let lacks = |seed: usize| f32::from(oddness.of(seed, field).is_none());
                (
                    steadiness(&lacks),
                    steadiness(&|seed| oddness.of(seed, field).map_or(0.0, |odd| (2.0 * odd.0).min(1.0))),
                )
            })
            .collect();
        let alignment =
            |line: usize| self.models.iter().map(|model| doc.alignment(line, *model)).fold(0.0, f32::max);
        let usual_alignment = mean(self.seeds.iter().map(|seed| alignment(*seed)));
        let usual_likeness = mean(self.seeds.iter().map(|seed| self.likeness[*seed]));
        let is_likely = |line: usize| {
            self.known
                .get(line)
                .is_some_and(|known| known.unwrap_or(self.likeness[line] > usual_likeness - 0.3))
        };
        // In a table the line after a record is another. Elsewhere it is more of the same record.
        let belows: Vec<usize> =
            self.models.iter().map(|line| line + 1).filter(|line| *line < doc.len()).collect();
        let is_table = match &self.key {
            Some(key) if key.sparseness > 0.5 => 0.0,
            _ => mean(self.seeds.iter().chain(&self.models).map(|line| f32::from(is_likely(line + 1)))),
        };
        let (runs, blocks) = (self.runs(), self.blocks());
        let names: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();

        let describe = |line: usize| {
            let (text, likeness) = (doc.line(line), self.likeness[line]);
            let mut features = Features::of(F::LineBias).with(F::LineUnlike, 1.0 - likeness);
            features.add(F::LineUnlikeSeeds, (usual_likeness - likeness).max(0.0));
            features.add(F::LineAligned, usual_alignment * alignment(line));
            features.add(F::LineMisaligned, (usual_alignment - alignment(line)).max(0.0));
            let like_skipped = closest(doc, line, &self.skipped);
            features.add(F::LineLikeSkipped, (like_skipped - likeness).max(0.0));
            features.flag(F::LineTwinOfSkipped, like_skipped > 0.85 && like_skipped > likeness + 0.05);
            let first_word = opening(text);
            let opens_alike = |other: &usize| opening(doc.line(*other)) == first_word;
            let is_skipped_word = !first_word.is_empty() && self.skipped.iter().any(opens_alike);
            features.flag(F::LineOpensAsSkipped, is_skipped_word && !self.models.iter().any(opens_alike));
            for ((feature, differs), steady) in
                DIFFERENCES.iter().zip(self.differences(line, &models)).zip(&steady)
            {
                let scale = if matches!(feature, F::LineOtherAbove | F::LineOtherFirstWord) {
                    1.0 - is_table
                } else {
                    1.0
                };
                features.add(*feature, f32::from(differs) * steady * scale);
            }
            features.flag(F::LineIsRuler, !Trait::Worded.holds(text));
            if let Some(key) = &self.key {
                key.describe(line, &mut features);
            }
            wording.describe(line, &mut features);
            oddness.describe(line, &field_steady, &mut features);
            let named = |field: &&&Field| {
                let value = values[line][field.column].clone().map(|range| text[range].to_lowercase());
                value.is_some_and(|value| value == names[field.column])
            };
            features.add(
                F::LineHasNames,
                (fields.iter().filter(named).count() as f32 / fields.len().clamp(1, 3) as f32).min(1.0),
            );
            let below = if line + 1 < doc.len() { closest(doc, line + 1, &belows) } else { 0.5 };
            features.add(
                if below > 0.5 { F::LineLikeBelow } else { F::LineOtherBelow },
                (1.0 - is_table) * (2.0 * below - 1.0).abs(),
            );
            let neighbours = u8::from(is_likely(line + 1)) + u8::from(line > 0 && is_likely(line - 1));
            features.add(F::LineAmongSeeds, is_table * f32::from(neighbours == 2));
            features.add(F::LineAlone, is_table * f32::from(neighbours == 0));
            features.add(
                if self.opens_paragraph(line) { F::LineOpensBlock } else { F::LineInsideBlock },
                blocks
                    * if blocks > 0.0 && self.opens_paragraph(line) {
                        self.block_likeness(line)
                    } else {
                        1.0
                    },
            );
            features.add(F::LineInRun, is_table * f32::from(runs[line]));
            (line, features)
        };
        self.open().map(describe).collect()
    }

    fn opens_paragraph(&self, line: usize) -> bool {
        !self.doc.lines[line].is_blank() && !Trait::Present.holds(self.doc.lines[line].previous)
    }

    /// How like an example's the paragraph is that this line opens, by its first line or by its last.
    fn block_likeness(&self, line: usize) -> f32 {
        let last = |line: usize| {
            (line..self.doc.len()).take(80).take_while(|line| !self.doc.lines[*line].is_blank()).last()
        };
        let ends = last(line).filter(|end| *end > line).zip(last(self.models[0]));
        ends.map_or(0.0, |(ours, theirs)| self.doc.likeness(ours, theirs) - 0.1).max(self.likeness[line])
    }

    /// How much the text looks like records between blank lines, from 0 to 1.
    fn blocks(&self) -> f32 {
        let is_continued = |line: usize| {
            let is_other = |next: usize| {
                self.known[next].map_or(self.doc.likeness(line, next) < 0.6, |is_lead| !is_lead)
            };
            line + 1 < self.doc.len() && !self.doc.lines[line + 1].is_blank() && is_other(line + 1)
        };
        let has_more = |line: usize| {
            let mut rest =
                (line + 1..self.doc.len()).take(80).take_while(|next| !self.doc.lines[*next].is_blank());
            rest.any(|next| self.doc.likeness(line, next) > 0.7 && self.doc.alignment(line, next) > 0.6)
        };
        if !self
            .models
            .iter()
            .all(|line| self.opens_paragraph(*line) && is_continued(*line) && !has_more(*line))
        {
            return 0.0;
        }
        let openers = self.open().filter(|line| self.opens_paragraph(*line));
        mean(openers.map(|line| f32::from(self.block_likeness(line) > 0.45)))
    }

    /// For each line, whether it stands in an unbroken run of text with an example.
    fn runs(&self) -> Vec<bool> {
        let mut runs = vec![false; self.doc.len()];
        for model in &self.models {
            let lines = (*model..self.doc.len()).take_while(|line| Trait::Worded.holds(self.doc.line(*line)));
            lines.for_each(|line| runs[line] = true);
        }
        runs
    }
}

const DIFFERENCES: [F; 8] = [
    F::LineOtherIndent,
    F::LineOtherOpening,
    F::LineOtherFirstWord,
    F::LineOtherWords,
    F::LineFewWords,
    F::LineLacksDigits,
    F::LineOtherAbove,
    F::LineAboveRuler,
];

/// A line's likeness to the most similar of these, by shape and by columns.
fn closest(doc: &Doc, line: usize, others: &[usize]) -> f32 {
    let likeness = |other: &usize| {
        let shape = doc.likeness(line, *other);
        shape.max((shape + doc.alignment(line, *other)) / 2.0)
    };
    others.iter().map(likeness).fold(0.0, f32::max)
}
