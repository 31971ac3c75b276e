//! What every job tells the user about its result.

use serde::{Deserialize, Serialize};

/// The most rows that a report lists.
pub(crate) const MOST_CHECKS: usize = 10;

/// How far a result can be trusted, and where to look first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The learned rule, in English.
    pub rule: String,
    /// Whether the user need look at no row at all.
    pub sure: bool,
    /// The estimated probability that every row is right.
    pub confidence: f64,
    /// The rows most worth a look, best first. Never an example.
    pub check: Vec<Check>,
    /// How many rows the rule could not handle.
    pub unfilled: u64,
}

/// One row that is worth a look.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// The data row, or the line of a text, counted from 1.
    pub row: u64,
    /// The reason for the doubt, in English.
    pub why: String,
    /// The likely results for this row, most likely first.
    pub candidates: Vec<String>,
}

/// A rule for a table, with the doubts that learning it from a sample left.
#[derive(Debug, Clone)]
pub struct Learned<Rule> {
    /// The likeliest rule.
    pub rule: Rule,
    /// Warnings for the user, such as that an example looks mistyped.
    pub notes: Vec<String>,
    /// The estimated probability that every row of the sample is right.
    pub confidence: f64,
    /// Whether no row of the sample needs a look.
    pub sure: bool,
    /// The rows of the sample most worth a look, best first.
    pub check: Vec<Check>,
}
