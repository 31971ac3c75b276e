//! The subcommands, one to a file. Each has its `Args`, whose doc comments are its help and its
//! manual, and a `run`.

mod apply;
mod completions;
mod edit;
mod extract;
mod fill;
mod flags;
mod manual;
mod notices;
mod profile;
mod serve;
mod show;
mod trace;
mod train;

use clap::{Parser, Subcommand};

use crate::Result;

/// Show it one example, and it does the rest like so.
#[derive(Parser)]
#[command(name = "likeso", bin_name = "likeso", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  likeso fill people.csv -o filled.csv

Exit status:
  0  done
  1  nothing fits the examples, or --strict met a row that is unfilled or in doubt
  2  a wrong call, or input that cannot be read";

#[derive(Subcommand)]
enum Command {
    Fill(fill::Args),
    Extract(extract::Args),
    Edit(edit::Args),
    Trace(trace::Args),
    Profile(profile::Args),
    Apply(apply::Args),
    Show(show::Args),
    Train(train::Args),
    Serve(serve::Args),
    Completions(completions::Args),
    Manual(manual::Args),
    Notices(notices::Args),
}

impl Cli {
    pub fn run(self) -> Result<()> {
        match self.command {
            Command::Fill(args) => fill::run(&args),
            Command::Extract(args) => extract::run(&args),
            Command::Edit(args) => edit::run(&args),
            Command::Trace(args) => trace::run(&args),
            Command::Profile(args) => profile::run(&args),
            Command::Apply(args) => apply::run(&args),
            Command::Show(args) => show::run(&args),
            Command::Train(args) => train::run(&args),
            Command::Serve(args) => serve::run(&args),
            Command::Completions(args) => completions::run(&args),
            Command::Manual(args) => manual::run(&args),
            Command::Notices(args) => notices::run(&args),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_sound() {
        super::Cli::command().debug_assert();
    }
}
