//! Trains a job's two models, and measures them on tasks that they have not seen.

use super::{Case, Choice, Features, Job, Model, Random, Weights, train_doubt, train_ranking};

const FOLD_SEED: u64 = 2003;

/// A frontier with a known answer, as a job hands it in for training.
pub trait Lesson {
    /// The frontier and its answer.
    fn case(&self) -> &Case;

    /// The features for the model of doubt, if the ranking made this choice.
    fn doubt(&self, choice: &Choice) -> Features;
}

/// How one lesson went under weights that were trained without its task.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outcome {
    /// Whether the likeliest behaviour was right.
    pub right: bool,
    /// The confidence that would have been reported.
    pub confidence: f64,
}

/// The result of training.
#[derive(Debug, Clone)]
pub struct Fit<J> {
    /// Weights trained on all tasks.
    pub weights: Weights<J>,
    /// For each task and each of its lessons, the out-of-fold outcome.
    pub outcomes: Vec<Vec<Outcome>>,
    /// For each fold, the ranking that was trained without it.
    pub rankings: Vec<Model>,
    /// The fold of each task.
    pub folds: Vec<usize>,
}

/// Trains on tasks, each a list of lessons with frontiers that are not empty.
///
/// The ranking is trained once without each of the `folds` parts, and the model of doubt learns from
/// its results on the part left out. That way it sees the mistakes that new tasks bring, those where
/// no behaviour is right among them.
pub fn fit<J: Job, L: Lesson>(tasks: &[Vec<L>], folds: usize) -> Fit<J> {
    let fold_of: Vec<usize> = Random::new(FOLD_SEED)
        .permutation(tasks.len())
        .into_iter()
        .map(|place| place % folds.max(1))
        .collect();
    let outside = |fold: Option<usize>| {
        let fold_of = &fold_of;
        (0..tasks.len()).filter(move |task| Some(fold_of[*task]) != fold)
    };
    let ranking_without = |fold| {
        let cases: Vec<&Case> = outside(fold).flat_map(|task| &tasks[task]).map(Lesson::case).collect();
        train_ranking(&cases, &Model::prior::<J>(), |_| true)
    };

    let rankings: Vec<Model> = (0..folds.max(1)).map(|fold| ranking_without(Some(fold))).collect();
    let judge = |lesson: &L, fold: usize| {
        let case = lesson.case();
        let choice = rankings[fold].choose(&case.behaviours);
        (lesson.doubt(&choice), case.right[choice.best()], case.weight)
    };
    let judged: Vec<Vec<_>> = tasks
        .iter()
        .zip(&fold_of)
        .map(|(task, fold)| task.iter().map(|lesson| judge(lesson, *fold)).collect())
        .collect();
    let doubt_without = |fold| {
        let outcomes: Vec<_> = outside(fold)
            .flat_map(|task| &judged[task])
            .map(|(features, right, weight)| (features, *right, *weight))
            .collect();
        train_doubt(&outcomes, &Model::hand_set(J::DOUBT))
    };

    let doubts: Vec<Model> = (0..rankings.len()).map(|fold| doubt_without(Some(fold))).collect();
    let outcomes = judged.iter().zip(&fold_of).map(|(task, fold)| {
        task.iter()
            .map(|(features, right, _)| Outcome {
                right: *right,
                confidence: doubts[*fold].probability(features),
            })
            .collect()
    });
    Fit {
        weights: Weights::new(ranking_without(None), doubt_without(None)),
        outcomes: outcomes.collect(),
        rankings,
        folds: fold_of.clone(),
    }
}
