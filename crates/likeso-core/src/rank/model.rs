//! The log-linear model, summed over the programs that behave alike (Equation 4).

use super::{Features, Job, Spec};

/// Programs that give the same results on every row.
#[derive(Debug, Clone, Default)]
pub struct Behaviour {
    /// The features of those results, which all of the programs share.
    pub shared: Features,
    /// Each program's own features. There is at least one program.
    pub programs: Vec<Features>,
}

/// A weight for each feature in a job's table. Higher scores are likelier.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(super) weights: Vec<f64>,
}

/// The probabilities of a frontier's behaviours.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// Each behaviour's probability, given that one of them is right.
    pub probabilities: Vec<f64>,
    /// The behaviours' indices, likeliest first. Ties keep the frontier's order.
    pub order: Vec<usize>,
}

impl Choice {
    /// The index of the likeliest behaviour.
    ///
    /// # Panics
    /// If the frontier was empty.
    pub fn best(&self) -> usize {
        self.order[0]
    }

    /// The entropy of the probabilities, in nats.
    pub fn entropy(&self) -> f64 {
        self.probabilities.iter().filter(|p| **p > 0.0).map(|p| -p * libm::log(*p)).sum()
    }
}

impl Model {
    /// The model whose score is the hand-set cost, negated.
    pub fn hand_set(table: &[Spec]) -> Model {
        Model { weights: table.iter().map(|spec| -f64::from(spec.cost)).collect() }
    }

    /// Where the job's training starts, and what it is drawn back to.
    pub fn prior<J: Job>() -> Model {
        Model { weights: J::RANKING.iter().map(|spec| -f64::from(spec.cost) * J::SHARPNESS).collect() }
    }

    /// The model that scores everything alike.
    pub fn zero(table: &[Spec]) -> Model {
        Model { weights: vec![0.0; table.len()] }
    }

    /// θ · φ.
    pub fn score(&self, features: &Features) -> f64 {
        features.iter().map(|(index, value)| self.weights[index] * f64::from(value)).sum()
    }

    /// The score read as log odds: the probability under a logistic model.
    pub fn probability(&self, features: &Features) -> f64 {
        1.0 / (1.0 + libm::exp(-self.score(features)))
    }

    /// The log of the behaviour's mass, before it is normalised.
    pub fn log_mass(&self, behaviour: &Behaviour) -> f64 {
        let own = match &behaviour.programs[..] {
            [only] => self.score(only),
            programs => {
                normalise(&mut programs.iter().map(|program| self.score(program)).collect::<Vec<_>>())
            }
        };
        self.score(&behaviour.shared) + own
    }

    /// Weighs a frontier.
    pub fn choose<'a>(&self, behaviours: impl IntoIterator<Item = &'a Behaviour>) -> Choice {
        let mut probabilities: Vec<f64> =
            behaviours.into_iter().map(|behaviour| self.log_mass(behaviour)).collect();
        normalise(&mut probabilities);
        let mut order: Vec<usize> = (0..probabilities.len()).collect();
        order.sort_by(|a, b| probabilities[*b].total_cmp(&probabilities[*a]));
        Choice { probabilities, order }
    }

    /// The index of the behaviour's best single program.
    pub fn best_program(&self, behaviour: &Behaviour) -> usize {
        let scores = behaviour.programs.iter().map(|program| self.score(program));
        scores.enumerate().min_by(|(_, a), (_, b)| b.total_cmp(a)).map_or(0, |(index, _)| index)
    }
}

/// Turns scores into probabilities, and gives the log of the sum of their exponentials.
/// `libm` gives the same bits on every machine, which the standard library does not promise.
pub(super) fn normalise(scores: &mut [f64]) -> f64 {
    let top = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    scores.iter_mut().for_each(|score| *score = libm::exp(*score - top));
    let total: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    top + libm::log(total)
}
