//! Turns tasks whose places are all known into lessons for [`rank::fit`](crate::rank::fit).

use serde::Deserialize;

use super::align::Alignment;
use super::doubt;
use super::frontier::{Effort, Frontier};
use super::replay::{Evidence, Status};
use crate::edit::run::{Replacement, extent, replace};
use crate::rank::{self, Case, Choice, Features};
use crate::{Error, Result};

/// A task gives a lesson for each number of shown places up to this.
const MOST_SHOWN: usize = 3;
/// How much a lesson counts against the hand-set costs.
const WEIGHT: f64 = 2.0;

/// A text with all of its places marked.
#[derive(Debug, Clone, Deserialize)]
pub struct Task {
    /// Its name.
    #[serde(default)]
    pub id: String,
    parts: Vec<Part>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
enum Part {
    Stays(String),
    Changes(String, String),
}

/// The frontier of a task with its first places shown.
#[derive(Debug)]
pub struct Lesson {
    frontier: Frontier,
    case: Case,
}

impl rank::Lesson for Lesson {
    fn case(&self) -> &Case {
        &self.case
    }

    fn doubt(&self, choice: &Choice) -> Features {
        doubt::features(&self.frontier, choice)
    }
}

impl Task {
    /// Reads `{"id": …, "parts": [text that stays, or [before, after], …]}`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the text is no such task.
    pub fn from_json(text: &str) -> Result<Task> {
        serde_json::from_str(text).map_err(|error| Error::Invalid(format!("this is no edit task: {error}")))
    }

    /// How many places it has.
    pub fn places(&self) -> usize {
        self.parts.iter().filter(|part| matches!(part, Part::Changes(..))).count()
    }

    /// The text with so many of its first places edited.
    pub fn edited(&self, mut places: usize) -> String {
        let texts = self.parts.iter().map(|part| match part {
            Part::Stays(text) => text.as_str(),
            Part::Changes(before, _) if places == 0 => before,
            Part::Changes(_, after) => {
                places -= 1;
                after
            }
        });
        texts.collect()
    }

    /// A lesson for one shown place, then for two, and so on.
    pub fn lessons(&self) -> Vec<Lesson> {
        let (original, finished) = (self.edited(0), self.edited(usize::MAX));
        let lesson = |shown: usize| {
            let started = self.edited(shown);
            let alignment =
                Alignment::new(&original, &started).ok().filter(|found| !found.hunks.is_empty())?;
            let frontier = Frontier::search(&Evidence::whole(&alignment, &[]), Effort::of_round(0));
            let right = frontier.groups.iter().map(|group| {
                let made =
                    group[0].outcome.replay.places.iter().filter(|place| place.status != Status::Spared);
                let made = made.filter_map(|place| {
                    Some(Replacement { range: extent(&place.cuts), text: place.text.clone()? })
                });
                replace(&original, &made.collect::<Vec<_>>()) == finished
            });
            let case =
                Case { behaviours: frontier.behaviours.clone(), right: right.collect(), weight: WEIGHT };
            (!case.right.is_empty()).then_some(Lesson { frontier, case })
        };
        (1..self.places().min(MOST_SHOWN + 1)).filter_map(lesson).collect()
    }
}
