//! `likeso serve`.

use std::path::PathBuf;

use crate::table::ReadOptions;
use crate::{Result, serve};

/// Do the same jobs in a browser, on this machine alone
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso serve
  likeso serve people.csv --port 8080")]
pub struct Args {
    /// A table or a text to open; the page can also be given files
    file: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    #[command(flatten)]
    read: ReadOptions,
}

pub fn run(args: &Args) -> Result<()> {
    serve::run(args.port, args.file.as_deref().map(|path| (path, args.read.clone())))
}
