//! Fits the weights to tasks, which are texts with all their records, and measures them as a user
//! would meet them.

use super::features::{D, F};
use super::search::{self, Plans};
use super::{SURE, doubt, solve};
use crate::extract::{Examples, Sample};
use crate::rank::{Behaviour, Case, Family, Features, Model, Random, Spec, train_doubt, train_ranking};

pub use super::tasks::Task;

/// A user gives up after so many examples.
pub const MOST_CORRECTIONS: usize = 5;
/// So many lines of each kind are learned from in each lesson.
const MOST_LINES: usize = 12;
const FOLD_SEED: u64 = 2014;

/// What one task teaches.
#[derive(Debug, Clone, Default)]
pub struct Lessons {
    /// Choices of lines, columns and plans, with their answers.
    cases: Vec<Case>,
    /// For each round, the features of its doubt, and whether the table was right.
    doubts: Vec<(Features, bool)>,
    /// The number of corrections after which the table was right, counting the first example.
    pub needed: Option<usize>,
    /// The chance that columns picked at random from the first round's frontiers are all right.
    pub chance: f64,
}

impl Lessons {
    /// Whether the first example alone gave the right table, if this model of doubt would be sure of it.
    pub fn sure_verdict(&self, doubt: &Model) -> Option<bool> {
        self.doubts
            .first()
            .filter(|(features, _)| doubt.probability(features) >= SURE)
            .map(|(_, right)| *right)
    }
}

impl Task {
    /// Plays a user who types the first record and then corrects the first mistake, up to `most` times.
    pub fn play(&self, model: &Model, most: usize) -> Lessons {
        let wanted = &self.answer.records;
        let sample = Sample { text: self.text.clone(), stretches: Vec::new() };
        let (mut shown, mut not, mut lessons) = (vec![0], Vec::new(), Lessons::default());
        for round in 1..=most.min(wanted.len() - 1) {
            let first = shown.iter().enumerate().take_while(|(index, shown)| index == *shown).count();
            let records = shown.iter().map(|index| wanted[*index].clone()).collect();
            let examples =
                Examples { columns: self.answer.columns.clone(), records, first, not: not.clone() };

            let mut got = Vec::new();
            if let Ok(plans) = solve(&sample, &examples, model) {
                got = plans.best().plan.records.iter().map(|(_, values)| values.clone()).collect();
                let cases = self.cases(&plans, if round == 1 { 1.0 } else { 0.5 });
                if round == 1 && got.len() == wanted.len() {
                    let share = |case: &Case| {
                        case.right.iter().filter(|right| **right).count() as f64 / case.right.len() as f64
                    };
                    lessons.chance =
                        cases.iter().take(1 + plans.best().plan.columns.len()).map(share).product();
                }
                lessons.cases.extend(cases);
                lessons.doubts.push((doubt::features(&plans, &examples, model), got == *wanted));
            }
            let Some(at) = (0..got.len().max(wanted.len())).find(|at| got.get(*at) != wanted.get(*at)) else {
                lessons.needed = Some(round);
                break;
            };
            match (wanted.get(at), got.get(at)) {
                (want, Some(have))
                    if !wanted.contains(have) && want.is_none_or(|want| got[at..].contains(want)) =>
                {
                    not.push(have.clone())
                }
                (Some(want), _)
                    if !got.contains(want)
                        && wanted.iter().filter(|record| *record == want).count() == 1
                        && !shown.contains(&at) =>
                {
                    shown.push(at)
                }
                _ => shown.extend(0..wanted.len().min(at.max(first) + 1)),
            }
            shown.sort_unstable();
            shown.dedup();
            if shown.len() == wanted.len() {
                break;
            }
        }
        lessons
    }

    fn cases(&self, plans: &Plans, weight: f64) -> Vec<Case> {
        let wanted = &self.answer.records;
        let merit = |found: &search::Found| {
            let is_wanted = |(_, values): &&(usize, Vec<String>)| wanted.contains(values);
            2 * found.plan.records.iter().filter(is_wanted).count() as i64 - found.plan.records.len() as i64
        };
        let merits: Vec<i64> = plans.plans.iter().map(merit).collect();
        let best = (0..merits.len()).rev().max_by_key(|index| merits[*index]).unwrap_or(0);
        let behaviours = plans.plans.iter().map(|found| found.behaviour.clone()).collect();
        let mut cases = vec![Case {
            behaviours,
            right: merits.iter().map(|merit| *merit == merits[best]).collect(),
            weight,
        }];

        let (found, doc) = (&plans.plans[best], &plans.docs[plans.plans[best].doc]);
        let is_right = found.plan.records.iter().map(|(_, values)| values).eq(wanted);
        let own = is_right.then(|| found.plan.records.iter().map(|(line, _)| *line).collect());
        let Some(leads) =
            own.or_else(|| search::leads(&search::placements(doc, &self.answer)[0], found.lead_column))
        else {
            return cases;
        };
        for solved in &found.plan.columns {
            let answers = || {
                solved
                    .leads
                    .iter()
                    .map(|lead| Some(wanted[leads.binary_search(lead).ok()?][solved.field.column].as_str()))
            };
            let fits = |(hit, answer): (&Option<super::doc::Spot>, Option<&str>)| {
                answer.is_none_or(|answer| {
                    hit.map_or("", |spot| doc.value(spot)) == super::place::first_line(answer)
                })
            };
            let right = solved
                .candidates
                .iter()
                .map(|candidate| candidate.hits.iter().zip(answers()).all(fits))
                .collect();
            let behaviours = solved.candidates.iter().map(|candidate| candidate.behaviour.clone()).collect();
            cases.push(Case { behaviours, right, weight: weight / (found.plan.columns.len() as f64).sqrt() });
        }
        cases.extend(line_cases(&found.plan.lines, &leads, weight));
        cases
    }
}

/// The lines of each kind that the hand-set costs find hardest, and some others, each as a choice of two.
fn line_cases(lines: &[(usize, Features)], leads: &[usize], weight: f64) -> Vec<Case> {
    let mut cases = Vec::new();
    for is_lead in [true, false] {
        let mut kind: Vec<&Features> = lines
            .iter()
            .filter(|(line, _)| leads.binary_search(line).is_ok() == is_lead)
            .map(|(_, features)| features)
            .collect();
        let ease = |features: &Features| features.cost(F::TABLE) * if is_lead { -1.0 } else { 1.0 };
        kind.sort_by(|a, b| ease(a).total_cmp(&ease(b)));
        let (hard, rest) = kind.split_at(kind.len().min(MOST_LINES / 3));
        for features in hard.iter().copied().chain(crate::counts::spread(rest, MOST_LINES * 2 / 3)) {
            let choice = |shared: Features| Behaviour { shared, programs: vec![Features::default()] };
            let behaviours = vec![choice(features.clone()), choice(Features::default())];
            cases.push(Case { behaviours, right: vec![is_lead, !is_lead], weight: weight * 0.3 });
        }
    }
    cases
}

/// Each task's fold. Tasks with one text share a fold, or each would be measured on a text that it was trained on.
pub fn folds_of(tasks: &[Task], folds: usize) -> Vec<usize> {
    let order = Random::new(FOLD_SEED).permutation(tasks.len());
    let first_alike = |task: &Task| tasks.iter().position(|other| other.text == task.text).unwrap_or(0);
    tasks.iter().map(|task| order[first_alike(task)] % folds.max(1)).collect()
}

/// The ranking before any training.
pub fn hand_set() -> Model {
    Model::hand_set(F::TABLE)
}

/// Fits the ranking to lessons.
pub fn fit_ranking<'a>(lessons: impl Iterator<Item = &'a Lessons>) -> Model {
    let cases: Vec<&Case> = lessons.flat_map(|lessons| &lessons.cases).collect();
    train_ranking(&cases, &hand_set(), |_| true)
}

/// Fits a ranking whose columns and plans are judged by these families of features alone, starting from
/// the hand-set costs or from zero. The features of lines stay, since no record could be selected without them.
pub fn fit_families<'a>(
    lessons: impl Iterator<Item = &'a Lessons>,
    families: &[Family],
    from_zero: bool,
) -> Model {
    let cases: Vec<&Case> = lessons.flat_map(|lessons| &lessons.cases).collect();
    let is_kept = |index: usize| index >= F::LineBias as usize || families.contains(&F::TABLE[index].family);
    let start = |(index, spec): (usize, &Spec)| Spec {
        cost: if is_kept(index) && !from_zero { spec.cost } else { 0.0 },
        ..*spec
    };
    train_ranking(
        &cases,
        &Model::hand_set(&F::TABLE.iter().enumerate().map(start).collect::<Vec<_>>()),
        is_kept,
    )
}

/// Fits the model of doubt to lessons that were played without their own tasks' weights.
pub fn fit_doubt<'a>(played: impl Iterator<Item = &'a Lessons>) -> Model {
    let outcomes: Vec<_> =
        played.flat_map(|lessons| &lessons.doubts).map(|(features, right)| (features, *right, 1.0)).collect();
    train_doubt(&outcomes, &Model::hand_set(D::TABLE))
}
