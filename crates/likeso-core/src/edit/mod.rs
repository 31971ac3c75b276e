//! Finishes a repetitive edit that the user has started.
//!
//! [`learn`] takes the original and the started text, and gives the [`Change`]s that are left and a
//! [`Rule`] for other texts. [`actions`] learns from recorded cursor and clipboard actions instead.

pub mod actions;
mod describe;
pub mod language;
mod learn;
mod lines;
mod rule;
mod run;
#[cfg(test)]
mod tests;

pub use learn::{
    Change, Editing, Learned, MOST_CHANGED_LINES, Options, SURE, Weights, differences, learn, training,
};
pub use rule::{Example, Rule};
pub use run::stream::{Stream, Tally};
pub use run::{Replacement, replace};
