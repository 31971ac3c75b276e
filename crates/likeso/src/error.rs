//! The ways in which a command ends early, one for each exit status.

use std::fmt::Display;
use std::io;

/// Why a command stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Nothing fits the examples, or `--strict` met a doubt. Exit status 1.
    #[error("{0}")]
    Failed(String),
    /// A wrong call, or input that cannot be read. Exit status 2.
    #[error("{0}")]
    Invalid(String),
    /// Whoever read the output has seen enough. The command ends quietly.
    #[error("the output was closed")]
    ClosedPipe,
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A wrong call, or input that cannot be read.
    pub fn invalid(message: impl Display) -> Self {
        Self::Invalid(message.to_string())
    }

    /// The same error, with the file or column that it concerns in front.
    pub fn within(self, place: impl Display) -> Self {
        match self {
            Self::Failed(message) => Self::Failed(format!("{place}: {message}")),
            Self::Invalid(message) => Self::Invalid(format!("{place}: {message}")),
            Self::ClosedPipe => Self::ClosedPipe,
        }
    }
}

impl From<likeso_core::Error> for Error {
    fn from(error: likeso_core::Error) -> Self {
        match error {
            likeso_core::Error::NothingFits(message) => Self::Failed(message),
            other => Self::invalid(other),
        }
    }
}

/// The readers and writers in [`crate::files`] have already put the file's name in the message.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::invalid(error) }
    }
}
