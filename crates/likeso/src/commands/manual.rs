//! `likeso manual`.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_mangen::Man;

use super::Cli;
use crate::{Error, Result, files};

/// Print a manual page, or write them all to a folder
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso manual fill | man -l -
  likeso manual --folder ~/.local/share/man/man1")]
pub struct Args {
    /// The command whose page to print [default: the page of likeso itself]
    command: Option<String>,
    /// Write every page into this folder
    #[arg(long, conflicts_with = "command")]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut likeso = Cli::command().disable_help_subcommand(true);
    likeso.build();
    if let Some(folder) = &args.folder {
        std::fs::create_dir_all(folder).map_err(|error| Error::from(error).within(folder.display()))?;
        for command in likeso.get_subcommands().chain([&likeso]) {
            let name = Man::new(command.clone()).get_filename();
            files::write_file(Some(&folder.join(name)), page(command)?)?;
        }
        return Ok(());
    }
    let command = match &args.command {
        Some(name) => likeso
            .find_subcommand(name)
            .ok_or_else(|| Error::invalid(format!("there is no command {name}")))?,
        None => &likeso,
    };
    files::write_file(None, page(command)?)
}

fn page(command: &clap::Command) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    Man::new(command.clone()).render(&mut page)?;
    Ok(page)
}
