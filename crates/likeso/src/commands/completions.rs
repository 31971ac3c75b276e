//! `likeso completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::{Result, files};

/// Print a script that completes likeso's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:
  likeso completions bash > ~/.local/share/bash-completion/completions/likeso")]
pub struct Args {
    /// The shell to write for
    shell: Shell,
}

pub fn run(args: &Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "likeso", &mut script);
    files::write_file(None, script)
}
