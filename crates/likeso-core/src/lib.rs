//! The learners behind likeso. This crate touches no file, terminal or network.

mod error;
mod report;
pub mod space;
pub mod trace;

pub use error::{Error, Result};
pub use report::{Check, Report};
