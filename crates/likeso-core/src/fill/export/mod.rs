//! Translates programs into other languages: exactly, or not at all.

mod patterns;
mod python;
mod sql;

use super::Rule;
use crate::{Error, Result};

impl Rule {
    /// The rule as a Python function `program`, which needs only the standard library. Its parameters
    /// are the columns that the rule reads, and it gives `None` for a row that the rule cannot handle.
    ///
    /// ```
    /// # use likeso_core::fill::{Example, Options, Sample, learn};
    /// # let examples = [Example::new(&["ada@example.org"], "ada")];
    /// # let rule = learn(&["mail".to_owned()], &examples, &Sample::of(1, &[["bo@example.net"]]), &Options::default())?.rule;
    /// assert!(rule.python()?.contains("def program(mail: str | None) -> str | None:"));
    /// # Ok::<(), likeso_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NothingFits`] with the reason, if the rule has no exact translation.
    pub fn python(&self) -> Result<String> {
        python::module(self.program(), self.columns()).map_err(|reason| refusal("Python", reason))
    }

    /// The rule as one DuckDB expression over the input columns. It is `NULL` for a row that the rule
    /// cannot handle.
    ///
    /// # Errors
    /// [`Error::NothingFits`] with the reason, if the rule has no exact translation.
    pub fn sql(&self) -> Result<String> {
        sql::expression(self.program(), self.columns()).map_err(|reason| refusal("SQL", reason))
    }
}

/// Code, or what it is in the rule that has none.
type Code = std::result::Result<String, String>;

fn refusal(language: &str, reason: String) -> Error {
    Error::NothingFits(format!("the rule has no exact translation into {language}, because it {reason}"))
}
