//! `likeso notices`.

use crate::{Result, files};

/// Print likeso's licence, and the notices for the word lists that it embeds
#[derive(clap::Args)]
#[command(after_help = "Example:
  likeso notices > NOTICE.md")]
pub struct Args {}

pub fn run(_: &Args) -> Result<()> {
    // Both are links, which `cargo package` replaces by the files.
    files::write_file(None, concat!(include_str!("../../LICENSE"), "\n", include_str!("../../NOTICE.md")))
}
