//! Turns logs, reports and command output into a table, from a few records typed as values.
//!
//! [`learn`] a [`Rule`] from [`Examples`] and a [`Sample`] of the text, which a [`Sampler`] takes from
//! a stream. Then run it on a string with [`Rule::run`], or on chunks with a [`Runner`]. Without
//! examples, [`propose`] makes some up from the text's own regularity.

mod describe;
mod examples;
pub mod language;
mod learn;
mod look;
mod propose;
mod rule;
mod run;
mod sample;
#[cfg(test)]
mod tests;

pub use examples::Examples;
pub use learn::{Extract, Learned, MOST_COLUMNS, Options, Weights, learn, training};
pub use propose::propose;
pub use rule::Rule;
pub use run::{Audit, Extracted, Record, Runner, Value};
pub use sample::{Sample, Sampler};
