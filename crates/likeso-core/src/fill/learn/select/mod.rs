//! Finds the selectors that give one part of an example, grouped by what they give on all rows.

mod ends;
mod fit;
mod parts;
mod view;

pub use ends::counting;
pub use parts::Want;
pub use view::{View, separators};
