//! A job's trained weights, and their file format.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::{Model, Spec};
use crate::{Error, Result};

const VERSION: u32 = 1;
/// No training comes near this, and sums of larger weights could overflow.
const LARGEST_WEIGHT: f64 = 1e6;

/// What the ranking needs to know of a job.
pub trait Job {
    /// The job's name in saved files.
    const NAME: &str;
    /// The features of its programs and behaviours.
    const RANKING: &[Spec];
    /// The features of its choices.
    const DOUBT: &[Spec];
    /// Training draws the ranking toward the hand-set costs times this. Costs that are meant to keep a
    /// search wide are too mild to choose by.
    const SHARPNESS: f64 = 1.0;
    /// The weights that ship with it, as JSON.
    const SHIPPED: &str;
}

/// The two models of a job. The default is the weights that ship with it.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights<J> {
    /// Ranks behaviours.
    pub ranking: Model,
    /// Gives the probability that the best behaviour is right.
    pub doubt: Model,
    job: PhantomData<J>,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    job: String,
    ranking: BTreeMap<String, f64>,
    doubt: BTreeMap<String, f64>,
}

impl<J: Job> Weights<J> {
    /// Joins two models over the job's tables.
    pub fn new(ranking: Model, doubt: Model) -> Self {
        Weights { ranking, doubt, job: PhantomData }
    }

    /// The weights before any training.
    pub fn hand_set() -> Self {
        Weights::new(Model::hand_set(J::RANKING), Model::hand_set(J::DOUBT))
    }

    /// The weights as readable JSON, each under its feature's name.
    pub fn to_json(&self) -> String {
        let named = |model: &Model, table: &[Spec]| {
            table
                .iter()
                .zip(&model.weights)
                .map(|(spec, w)| (spec.name.to_owned(), (w * 1e4).round() / 1e4))
                .collect()
        };
        let (ranking, doubt) = (named(&self.ranking, J::RANKING), named(&self.doubt, J::DOUBT));
        let file = File { version: VERSION, job: J::NAME.to_owned(), ranking, doubt };
        serde_json::to_string_pretty(&file).unwrap_or_default() + "\n"
    }

    /// Reads saved weights. A feature that the file does not name keeps its hand-set weight.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the text is no weights file, is another job's, or is from a later release.
    pub fn from_json(text: &str) -> Result<Self> {
        let invalid =
            |cause: String| Error::Invalid(format!("these are not weights for {}: {cause}", J::NAME));
        let file: File = serde_json::from_str(text).map_err(|error| invalid(error.to_string()))?;
        if file.version != VERSION {
            return Err(invalid(format!(
                "they have version {}, and this likeso reads version {VERSION}",
                file.version
            )));
        }
        if file.job != J::NAME {
            return Err(invalid(format!("they are for {}", file.job)));
        }
        let model = |named: BTreeMap<String, f64>, table: &[Spec]| {
            let mut model = Model::hand_set(table);
            for (name, weight) in named {
                let index = table.iter().position(|spec| spec.name == name);
                let index = index.ok_or_else(|| invalid(format!("there is no feature {name}")))?;
                if weight.abs() > LARGEST_WEIGHT {
                    return Err(invalid(format!("the weight of {name} is too large")));
                }
                model.weights[index] = weight;
            }
            Ok(model)
        };
        Ok(Weights::new(model(file.ranking, J::RANKING)?, model(file.doubt, J::DOUBT)?))
    }
}

impl<J: Job> Default for Weights<J> {
    fn default() -> Self {
        Weights::from_json(J::SHIPPED).expect("each job's tests read its shipped weights")
    }
}
