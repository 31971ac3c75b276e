//! The `likeso` command, as a library that other programs can embed.
//!
//! ```
//! assert_eq!(likeso::run(["likeso", "--version"]), 0);
//! ```

mod commands;
pub mod editing;
mod error;
pub mod extracting;
pub mod files;
pub mod filling;
pub mod limits;
pub mod parallel;
pub mod saved;
mod serve;
pub mod table;
pub mod terminal;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::Parser;

pub use error::{Error, Result};

/// Runs the command with `args`, the first of which is the program's name, and gives its exit status:
/// 0 if done, 1 if nothing fits the examples or `--strict` met a doubt, and 2 for a wrong call or
/// unreadable input.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let cli = match commands::Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    // A panic must not unwind into a program that embeds this one.
    let outcome = catch_unwind(AssertUnwindSafe(|| cli.run()))
        .unwrap_or_else(|_| Err(Error::invalid("this is a fault in likeso; please report it")));
    match outcome {
        Ok(()) | Err(Error::ClosedPipe) => 0,
        Err(error) => {
            terminal::error(&error);
            if matches!(error, Error::Failed(_)) { 1 } else { 2 }
        }
    }
}
