//! Collects pieces, and groups those with equal results.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::fill::language::{Step, Value};
use crate::fill::learn::features::{F, case_feature, cost};
use crate::fill::learn::rows::{Budget, Goal, Mask, Results, Rows, fold, members};
use crate::fill::learn::select::{View, Want};
use crate::fill::run::Evaluator;
use crate::rank::Features;
use crate::text::{Case, Class};

/// Each group of pieces with equal results keeps this many members.
const MEMBERS: usize = 2;
const SHOWN_CASES: [Case; 7] =
    [Case::Lower, Case::Upper, Case::Title, Case::Headline, Case::Sentence, Case::Capital, Case::Swap];

/// A piece that can stand in a path.
#[derive(Debug, Clone)]
pub struct Edge {
    pub value: Value,
    pub features: Features,
    /// The hand-set cost, with the charge for the rows on which it fails.
    pub cost: f32,
    pub results: Rc<Results>,
}

/// A value that further steps may follow, with its text in each row.
#[derive(Debug, Clone)]
pub struct Base<'a> {
    pub value: Value,
    pub features: Features,
    pub texts: Vec<Option<&'a str>>,
    /// The rows on which it has nothing to work on.
    pub blank: Mask,
}

pub struct Pool<'a> {
    pub rows: &'a Rows<'a>,
    pub goal: Goal,
    pub budget: &'a Budget,
    breadth: f32,
    /// The examples' results, folded to lower case.
    pub folded: Vec<String>,
    groups: Vec<Vec<Edge>>,
    places: FxHashMap<u64, usize>,
    evaluator: Evaluator,
    scratch: String,
}

impl<'a> Pool<'a> {
    pub fn new(rows: &'a Rows<'a>, goal: Goal, breadth: f32, budget: &'a Budget) -> Pool<'a> {
        let folded = rows.outputs.iter().map(|output| fold(output)).collect();
        let (groups, places, evaluator, scratch) = Default::default();
        Pool { rows, goal, budget, breadth, folded, groups, places, evaluator, scratch }
    }

    pub fn into_edges(self) -> Vec<Edge> {
        self.groups.into_iter().flatten().collect()
    }

    /// So many alternatives in an ordinary search, and more in a wider one.
    pub fn quota(&self, ordinary: usize) -> usize {
        (ordinary as f32 * self.breadth).ceil() as usize
    }

    /// The whole cell as a base.
    pub fn whole(&self, view: &'a View) -> Base<'a> {
        let texts = view.texts.iter().map(|text| Some(&text[..])).collect();
        Base { value: view.value.clone(), features: view.features.clone(), texts, blank: view.blank }
    }

    /// The best ways to select a part of an example, as bases.
    pub fn select(
        &self,
        view: &'a View,
        example: usize,
        span: Range<usize>,
        most: usize,
        accepts: &dyn Fn(usize, &str) -> bool,
    ) -> Vec<Base<'a>> {
        let want =
            Want { rows: self.rows, goal: self.goal, budget: self.budget, most: self.quota(most), accepts };
        let bases = view.selections(example, span, &want).into_iter().map(|selection| {
            let mut value = view.value.clone();
            value.steps.extend(selection.selector.map(Step::Select));
            let texts = selection
                .ranges
                .into_iter()
                .zip(&view.texts)
                .map(|(range, text)| Some(&text[range?]))
                .collect();
            Base { value, features: view.features.plus(&selection.features), texts, blank: view.blank }
        });
        bases.collect()
    }

    /// What the steps make of a text in a row.
    pub fn run(&mut self, text: &str, steps: &[Step], row: usize) -> Option<String> {
        let mut out = String::new();
        self.evaluator.steps(text, steps, self.rows.row(row), &mut out).map(|()| out)
    }

    /// Whether the steps could turn this text into part of the example's result, in some letter case.
    pub fn could_fit(&self, text: &str, steps: &[Step], example: usize) -> bool {
        let mut out = String::new();
        Evaluator::default().steps(text, steps, self.rows.row(example), &mut out).is_some()
            && self.folded[example].contains(&fold(&out))
    }

    /// Adds the piece that `make` builds if its results, which `push` gives, occur in the examples'.
    pub fn offer(
        &mut self,
        blank: Mask,
        mut push: impl FnMut(usize, &mut String) -> Option<()>,
        make: impl FnOnce() -> (Value, Features),
    ) -> Option<Rc<Results>> {
        let mut shows = false;
        for example in members(self.goal.fit) {
            self.scratch.clear();
            push(example, &mut self.scratch)?;
            self.rows.outputs[example].find(&self.scratch)?;
            shows |= !self.scratch.is_empty();
        }
        if !shows || self.budget.is_spent() {
            return None;
        }
        let results = Results::collect(self.rows.len(), push);
        self.budget.spend(self.rows.len() + results.joined().len() / 16);
        let (value, features) = make();
        let fills = self.rows.mask(|row| !results.text(row).is_empty());
        let features = features.with(F::Value, 1.0).with(F::Silent, f32::from(self.goal.fit & !fills != 0));
        let cost = cost(&features) + self.goal.failure_cost(self.rows, fills, blank);

        let place = *self.places.entry(results.key()).or_insert(self.groups.len());
        if place == self.groups.len() {
            self.groups.push(Vec::new());
        }
        let group = &mut self.groups[place];
        let results = group.first().map_or_else(|| Rc::new(results), |edge| edge.results.clone());
        match group.iter().position(|edge| edge.value == value) {
            Some(twin) if group[twin].cost <= cost => return Some(results),
            Some(twin) => drop(group.remove(twin)),
            None => {}
        }
        group.insert(
            group.partition_point(|edge| edge.cost <= cost),
            Edge { value, features, cost, results: results.clone() },
        );
        group.truncate(MEMBERS);
        Some(results)
    }

    /// Offers the base followed by these steps.
    pub fn extend(&mut self, base: &Base, steps: &[Step], features: &Features) -> Option<Rc<Results>> {
        let (rows, mut evaluator) = (self.rows, std::mem::take(&mut self.evaluator));
        let push =
            |row: usize, out: &mut String| evaluator.steps(base.texts[row]?, steps, rows.row(row), out);
        let make = || {
            let value = Value { from: base.value.from.clone(), steps: [&base.value.steps, steps].concat() };
            (value, base.features.plus(features))
        };
        let results = self.offer(base.blank, push, make);
        self.evaluator = evaluator;
        results
    }

    /// Offers the base and steps with each letter case that gives `wanted` in the example.
    /// With `tidy`, it also offers the steps that change nothing there, but do in other rows.
    pub fn extend_cased(
        &mut self,
        base: &Base,
        steps: &[Step],
        features: &Features,
        example: usize,
        wanted: &str,
        tidy: bool,
    ) {
        let Some(made) = base.texts[example].and_then(|text| self.run(text, steps, example)) else { return };
        let followed = |step: Step| [steps, &[step]].concat();
        let plain = (made == wanted).then(|| self.extend(base, steps, features)).flatten();
        if let Some(results) = plain.as_ref().filter(|_| tidy) {
            self.tidy(base, steps, features, results);
        }
        if made == wanted && (!tidy || plain.is_none() || !made.contains(|c| Class::Letter.has(c))) {
            return;
        }
        // Of the cases that give the same results, the first in the list is the simplest.
        let mut seen: Vec<Rc<Results>> = plain.iter().cloned().collect();
        for case in SHOWN_CASES.into_iter().take(if made == wanted { 3 } else { SHOWN_CASES.len() }) {
            let is_new = |known: &Rc<Results>| {
                (0..self.rows.len()).any(|row| case.apply(known.text(row)) != known.text(row))
            };
            if case.apply(&made) != wanted || (made == wanted && !seen.iter().all(is_new)) {
                continue;
            }
            let mut features = features.clone().with(case_feature(case), 1.0);
            if let Some(plain) = &plain {
                features.extend(&self.unseen_case(case, plain));
            }
            features.flag(
                F::UnseenHeadline,
                case != Case::Title
                    && case != Case::Upper
                    && case != Case::Lower
                    && Case::Title.apply(&made) == wanted,
            );
            let steps = followed(Step::Case(case));
            let results = self.extend(base, &steps, &features).filter(|results| !seen.contains(results));
            if let Some(results) = results.as_ref().filter(|_| tidy) {
                self.tidy(base, &steps, &features, results);
            }
            seen.extend(results);
        }
    }
}
