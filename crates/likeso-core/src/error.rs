//! The ways in which learning or loading a rule fails.

/// Why a job gave no result. Each message is a whole sentence for the user.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The call was sound, but no program reproduces the examples.
    #[error("{0}")]
    NothingFits(String),
    /// The examples, or a saved rule or weights, cannot be used as given.
    #[error("{0}")]
    Invalid(String),
    /// The input is past a stated limit.
    #[error("{0}")]
    Limit(String),
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;
