//! The learners behind likeso. This crate touches no file, terminal or network.

mod counts;
pub mod edit;
mod error;
pub mod extract;
pub mod fill;
pub mod profile;
pub mod rank;
mod report;
mod saved;
pub mod space;
pub mod text;
pub mod trace;

pub use error::{Error, Result};
pub use report::{Check, Learned, Report};
