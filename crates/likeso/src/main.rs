//! The `likeso` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(likeso::run(std::env::args_os()))
}
