//! Joins tables to the fill learner, for `fill` and `apply`.
//!
//! A [`Request`] says which columns are meant. [`Job::gather`] is the first pass, which collects the
//! examples and a sample. A [`Run`] is the second, which fills every row and notes those to check.

mod dialogue;
mod found;
mod gaps;
mod gather;
mod report;
mod request;
mod run;

pub use dialogue::Dialogue;
pub use found::{Batch, Chosen, Found};
pub(crate) use gaps::Gaps;
pub use gather::{Job, Target};
pub use report::{show, write_report};
pub use request::{Request, read_options_for};
pub use run::{Column, Run};

/// The name of the column that a rule without one adds.
const RESULT_COLUMN: &str = "result";
