//! Fits weights by gradient ascent with RMSProp.

use super::model::normalise;
use super::{Behaviour, Features, Model, Random};

const SEED: u64 = 2017;
const BATCH: usize = 32;
const DECAY: f64 = 0.99;
/// How strongly each weight is drawn to where it started, against the sum over all cases.
const RANKING_PULL: f64 = 0.8;
const DOUBT_PULL: f64 = 3.0;

/// One frontier, with its answer known.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// The frontier.
    pub behaviours: Vec<Behaviour>,
    /// For each behaviour, whether it is right. None may be.
    pub right: Vec<bool>,
    /// How much the case counts.
    pub weight: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Objective {
    /// The log probability of a right behaviour. It has a slope even where the model is far off.
    Likelihood,
    /// The probability of a right behaviour (Equation 5), which gives up on hopeless cases.
    Accuracy,
}

/// Maximises the expected number of cases got right (Equation 5), moving only the weights that
/// `is_free` allows. The objective is not convex, so a few passes on the likelihood come first.
pub fn train_ranking(cases: &[&Case], start: &Model, is_free: impl Fn(usize) -> bool) -> Model {
    let cases: Vec<&Case> = cases
        .iter()
        .copied()
        .filter(|case| case.right.contains(&true) && case.right.contains(&false))
        .collect();
    let mut model = start.clone();
    for (objective, passes, rate, pull) in [
        (Objective::Likelihood, 10, 0.06, RANKING_PULL),
        (Objective::Accuracy, 12, 0.025, RANKING_PULL / 8.0),
    ] {
        let schedule = Schedule { passes, rate, pull };
        schedule.ascend(&mut model, start, cases.len(), &is_free, |model, index, gradient| {
            add_gradient(model, cases[index], objective, gradient);
        });
    }
    model
}

/// Fits a logistic model to features with their outcomes and weights.
pub fn train_doubt(outcomes: &[(&Features, bool, f64)], start: &Model) -> Model {
    let mut model = start.clone();
    let schedule = Schedule { passes: 60, rate: 0.02, pull: DOUBT_PULL };
    schedule.ascend(&mut model, start, outcomes.len(), &|_| true, |model, index, gradient| {
        let (features, right, weight) = outcomes[index];
        add_scaled(gradient, features, weight * (f64::from(right) - model.probability(features)));
    });
    model
}

struct Schedule {
    passes: usize,
    rate: f64,
    pull: f64,
}

impl Schedule {
    fn ascend(
        &self,
        model: &mut Model,
        prior: &Model,
        count: usize,
        is_free: &dyn Fn(usize) -> bool,
        add_case: impl Fn(&Model, usize, &mut [f64]),
    ) {
        let mut random = Random::new(SEED);
        let mut mean_squares = vec![1.0; model.weights.len()];
        for pass in 0..self.passes {
            let rate = self.rate * (1.0 - pass as f64 / self.passes as f64);
            for batch in random.permutation(count).chunks(BATCH) {
                let mut gradient = vec![0.0; model.weights.len()];
                batch.iter().for_each(|index| add_case(model, *index, &mut gradient));
                let pull = self.pull * batch.len() as f64 / count as f64;
                for index in (0..gradient.len()).filter(|index| is_free(*index)) {
                    let slope = gradient[index] - pull * (model.weights[index] - prior.weights[index]);
                    mean_squares[index] = DECAY * mean_squares[index] + (1.0 - DECAY) * slope * slope;
                    model.weights[index] += rate * slope / (mean_squares[index].sqrt() + 1e-2);
                }
            }
        }
    }
}

fn add_scaled(gradient: &mut [f64], features: &Features, scale: f64) {
    features.iter().for_each(|(index, value)| gradient[index] += scale * f64::from(value));
}

/// Adds the gradient of the case's objective, and gives the probability of a right behaviour.
fn add_gradient(model: &Model, case: &Case, objective: Objective, gradient: &mut [f64]) -> f64 {
    let mut probabilities: Vec<f64> =
        case.behaviours.iter().map(|behaviour| model.log_mass(behaviour)).collect();
    normalise(&mut probabilities);
    let right: f64 = probabilities.iter().zip(&case.right).filter(|(_, right)| **right).map(|(p, _)| p).sum();
    let scale = case.weight / if objective == Objective::Likelihood { right.max(1e-300) } else { 1.0 };
    for ((behaviour, probability), is_right) in case.behaviours.iter().zip(probabilities).zip(&case.right) {
        let slope = scale * probability * (f64::from(*is_right) - right);
        if slope.abs() < 1e-7 {
            continue;
        }
        add_scaled(gradient, &behaviour.shared, slope);
        let mut shares: Vec<f64> = behaviour.programs.iter().map(|program| model.score(program)).collect();
        normalise(&mut shares);
        for (program, share) in behaviour.programs.iter().zip(shares) {
            add_scaled(gradient, program, slope * share);
        }
    }
    right
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEATURES: usize = 6;

    fn random_features(random: &mut Random) -> Features {
        (0..3).fold(Features::default(), |features, _| {
            features.with(random.below(FEATURES) as u16, random.below(20) as f32 / 10.0 - 1.0)
        })
    }

    fn random_case(random: &mut Random) -> Case {
        let behaviours: Vec<Behaviour> = (0..5)
            .map(|_| Behaviour {
                shared: random_features(random),
                programs: (0..=random.below(3)).map(|_| random_features(random)).collect(),
            })
            .collect();
        Case { behaviours, right: vec![true, false, false, false, false], weight: 1.0 }
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut random = Random::new(1);
        for objective in [Objective::Accuracy, Objective::Likelihood].repeat(20) {
            let case = random_case(&mut random);
            let model =
                Model { weights: (0..FEATURES).map(|_| random.below(200) as f64 / 100.0 - 1.0).collect() };
            let mut gradient = [0.0; FEATURES];
            add_gradient(&model, &case, objective, &mut gradient);
            for (index, slope) in gradient.into_iter().enumerate() {
                let value_at = |step: f64| {
                    let mut moved = model.clone();
                    moved.weights[index] += step;
                    let right = moved.choose(&case.behaviours).probabilities[0];
                    if objective == Objective::Accuracy { right } else { right.ln() }
                };
                let numeric = (value_at(1e-5) - value_at(-1e-5)) / 2e-5;
                assert!((slope - numeric).abs() < 1e-5, "{slope} against {numeric}");
            }
        }
    }

    #[test]
    fn training_recovers_a_hidden_preference() {
        let mut random = Random::new(2);
        let hidden = Model { weights: vec![3.0, -3.0, 1.0, 0.0, -1.0, 2.0] };
        let cases: Vec<Case> = (0..600)
            .map(|_| {
                let case = random_case(&mut random);
                let best = hidden.choose(&case.behaviours).best();
                Case { right: (0..5).map(|index| index == best).collect(), ..case }
            })
            .collect();
        let (seen, unseen) = cases.split_at(500);
        let model =
            train_ranking(&seen.iter().collect::<Vec<_>>(), &Model { weights: vec![0.0; FEATURES] }, |_| {
                true
            });
        let right = unseen.iter().filter(|case| case.right[model.choose(&case.behaviours).best()]).count();
        assert!(right >= 85, "{right} of 100");
    }
}
