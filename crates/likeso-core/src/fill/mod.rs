//! Completes a column from examples.
//!
//! Feed the column's rows to a [`Sampler`], [`learn`] a [`Rule`] from the examples and the sample,
//! and run it on every row with a [`Runner`].

mod describe;
mod export;
pub mod language;
mod learn;
mod rule;
mod run;
mod sample;
mod walk;

pub use learn::{
    Fill, LARGEST_FRONTIER, LONGEST_EXAMPLE, Learned, MOST_EXAMPLES, Options, SURE, Weights, frontier, learn,
    training,
};
pub use rule::{Example, Rule};
pub use run::{Audit, Auditor, Evaluator, Runner};
pub use sample::{Sample, Sampler};
