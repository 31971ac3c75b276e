//! Choosing among the programs that fit the examples, and doubting the choice.
//!
//! This is the log-linear model of Ellis and Gulwani (2017, section 3). It knows nothing of strings.
//! A job lists its features with [`feature_table!`](crate::feature_table), groups its programs into
//! [`Behaviour`]s, and gets probabilities from a [`Model`]. A second model, over features of that
//! choice, gives the confidence. [`fit`] trains both.

mod ask;
mod features;
mod fit;
mod model;
mod random;
mod train;
mod weights;

pub use ask::{Opinion, disagreement, telling_rows};
pub use features::{Family, Features, Spec};
pub use fit::{Fit, Lesson, Outcome, fit};
pub use model::{Behaviour, Choice, Model};
pub use random::Random;
pub use train::{Case, train_doubt, train_ranking};
pub use weights::{Job, Weights};
