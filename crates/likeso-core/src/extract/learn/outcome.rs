//! What a plan does to the sample: its records, its features as a whole, and what its rule should remember.

use std::collections::BTreeMap;

use super::doc::Doc;
use super::features::F;
use super::plan::Plan;
use crate::counts::{ln, mean};
use crate::extract::language::{Place, Program, Split, Subject, Test, Trait};
use crate::extract::look::{opening, skeleton, spelled, symbols};
use crate::extract::rule::Seen;
use crate::extract::{Examples, Rule};
use crate::rank::{Features, Model};

const MOST_SHAPES: usize = 8;
const MOST_SKIPPED: usize = 500;
/// From so many records on, what holds for all of them is expected of new ones.
const ENOUGH_RECORDS: usize = 20;

/// Each record's first line in the sample, and its values.
pub fn records(doc: &Doc, program: &Program, columns: &[String]) -> Vec<(usize, Vec<String>)> {
    let examples = Examples { columns: columns.to_vec(), ..Examples::default() };
    let Ok(rule) = Rule::new(program.clone(), examples, Seen::default(), 0.0) else { return Vec::new() };
    let (mut records, mut runner) = (Vec::new(), rule.runner());
    let mut keep = |record: crate::extract::Record| {
        let line = doc.offsets.partition_point(|offset| (*offset as u64) < record.offset);
        records.push((line, record.values().map(str::to_owned).collect()));
    };
    runner.push(doc.text, &mut keep);
    runner.finish(&mut keep);
    records
}

impl Plan {
    /// How much of its worst column is empty, or has nothing in common with the examples.
    pub fn worst_column(&self) -> f32 {
        let shared = self.columns.iter().map(|solved| &solved.best().behaviour.shared);
        shared.map(|shared| shared.get(F::Empty).max(shared.get(F::Apart))).fold(0.0, f32::max)
    }

    /// The features by which plans are compared. `plain` is the number of records without nesting or splitting.
    pub fn features(&self, examples: usize, plain: Option<usize>) -> Features {
        let hand_set = Model::hand_set(F::TABLE);
        let (count, is_nested) = (
            self.records.len(),
            self.program.fields.iter().any(|field| matches!(field.place, Place::Heading | Place::Above)),
        );
        let odds = |(_, features): &(usize, Features)| hand_set.score(features).clamp(-4.0, 4.0) as f32 / 4.0;
        let misfit = |line: &(usize, Features)| {
            if self.selection.is_lead[line.0] { -odds(line) } else { odds(line) }.max(0.0)
        };
        let mut features = Features::default();
        features.flag(F::PlanNested, is_nested);
        features.flag(F::PlanSplit, self.program.split.is_some());
        features.flag(
            F::PlanSplitAtSpace,
            matches!(&self.program.split, Some(Split::At(text)) if text.starts_with(' ')),
        );
        features.flag(F::PlanInVain, plain.is_some_and(|plain| count <= plain));
        features.add(F::PlanWorstColumn, self.worst_column());
        features.add(F::PlanTests, self.selection.cost);
        features.add(
            F::PlanColumns,
            mean(self.columns.iter().map(|solved| -hand_set.log_mass(&solved.best().behaviour) as f32)),
        );
        features.add(F::PlanMisfit, self.lines.iter().map(misfit).sum::<f32>() / count.max(1) as f32);
        features.add(
            F::PlanLikeness,
            mean(self.lines.iter().filter(|line| self.selection.is_lead[line.0]).map(odds)),
        );
        features.flag(F::PlanLonely, count <= examples);
        features.add(F::PlanRecords, ln(count.max(1)));
        features.add(
            F::PlanGain,
            plain.map_or(0.0, |plain| (ln(count.max(1)) - ln(plain.max(1))).clamp(0.0, 1.0).sqrt()),
        );
        features
    }

    pub fn seen(&self, doc: &Doc, model: &Model) -> Seen {
        let mut shapes: BTreeMap<String, usize> = BTreeMap::new();
        for (line, _) in &self.records {
            *shapes.entry(spelled(symbols(doc.line(*line)).take(120))).or_default() += 1;
        }
        let mut shapes: Vec<(String, usize)> = shapes.into_iter().collect();
        shapes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let unused =
            (0..doc.len()).filter(|line| !self.selection.is_lead[*line] && !doc.lines[*line].is_blank());
        let is_suspect = |line: usize| {
            let open = self.lines.binary_search_by_key(&line, |(line, _)| *line);
            open.is_ok_and(|index| model.probability(&self.lines[index].1) > 0.1)
        };
        let word = |line: usize| opening(doc.line(line));
        // A record's own first word says nothing against a line, unless the rule needs more than one line to tell.
        let kept: Vec<&str> = unused.clone().filter(|line| is_suspect(*line)).map(word).collect();
        let is_shared = |text: &str| {
            self.program.has_short_records() && self.records.iter().any(|(line, _)| word(*line) == text)
        };
        let mut skipped: Vec<&str> = unused.clone().map(word).collect();
        skipped.sort_unstable();
        skipped.dedup();
        let skipped =
            skipped.into_iter().filter(|text| !kept.contains(text) && !is_shared(text)).take(MOST_SKIPPED);
        let is_filled = |column: &usize| self.records.iter().all(|(_, values)| !values[*column].is_empty());
        let columns = self.program.fields.iter().map(|field| field.column);
        Seen {
            shapes: shapes.into_iter().take(MOST_SHAPES).map(|(shape, _)| shape).collect(),
            skipped: skipped.map(str::to_owned).collect(),
            always_filled: columns.filter(is_filled).collect(),
            all_records: unused.count() * 10 <= self.records.len(),
        }
    }

    /// Where every line of the sample was a record, the rule would take any line of another text for one.
    /// So it is held to the most telling shape that one of its columns always has, such as a time's.
    pub fn add_guard(&mut self) {
        if self.records.len() < ENOUGH_RECORDS || self.program.starts.iter().any(|tests| !tests.is_empty()) {
            return;
        }
        let heads = self.program.fields.iter().filter(|field| field.place == Place::First);
        let guard = |column: usize| {
            let shape = spelled(skeleton(&self.records[0].1[column]));
            let is_steady =
                self.records.iter().all(|(_, values)| skeleton(&values[column]).eq(shape.bytes()));
            let is_time = shape.contains("w:w") && shape.len() < 24;
            (is_steady && is_time).then_some(Test {
                on: Subject::Value(column),
                is: Trait::Like(shape),
                not: false,
            })
        };
        let mut guards = heads
            .filter(|field| field.finders.iter().all(|finder| finder.more.is_none()))
            .filter_map(|field| guard(field.column));
        self.program.starts = vec![guards.next().into_iter().collect()];
    }
}
