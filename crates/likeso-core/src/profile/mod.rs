//! Descriptors: the patterns in a set of strings (Ellis and Gulwani 2017, section 2.4).
//!
//! A descriptor is a mixture of patterns, each a sequence of tokens. Strings are assigned to patterns
//! under a Chinese Restaurant Process, with the patterns themselves summed out.

mod column;
mod descriptor;
mod lattice;
mod token;

pub use column::{Pattern, Profile, Profiler};
pub use descriptor::{Cluster, Describer, Descriptor};
pub use token::PatternToken;
