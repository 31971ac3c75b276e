//! Flags that several commands share.

use std::path::{Path, PathBuf};

use likeso_core::Report;

use crate::files::Output;
use crate::table::{Format, ReadOptions};
use crate::{Error, Result, filling, terminal};

/// The flags of the commands that write a table again.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Rewriting {
    #[command(flatten)]
    pub destination: Destination,
    #[command(flatten)]
    pub checking: Checking,
    #[command(flatten)]
    pub read: ReadOptions,
}

impl Rewriting {
    /// The files that these flags name for writing.
    pub fn outputs(&self) -> [Option<&Path>; 2] {
        [self.destination.output.as_deref(), self.checking.report.as_deref()]
    }

    /// Writes the filled columns' report, if one is wanted, and fails if `--strict` is not met.
    pub fn conclude(&self, reports: &[(String, Report)]) -> Result<()> {
        if let Some(path) = &self.checking.report {
            filling::write_report(path, reports)?;
        }
        reports.iter().try_for_each(|(_, report)| self.checking.judge(report))
    }
}

/// Where a table that has been changed goes.
#[derive(clap::Args)]
#[command(next_help_heading = "Writing the result", about = None, long_about = None)]
pub struct Destination {
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The output's format [default: from -o's extension, else the input's]
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<Format>,
    /// Replace the input file
    #[arg(long, conflicts_with_all = ["output", "to"])]
    pub in_place: bool,
    /// In a workbook, colour the cells that are worth a look
    #[arg(long)]
    pub highlight: bool,
}

impl Destination {
    /// Opens the output for `input`, which must not have been read yet.
    pub fn open(&self, input: &Path) -> Result<Output> {
        if self.in_place { Output::in_place(input) } else { Output::create(self.output.as_deref()) }
    }

    /// The format that the flags name, if they do.
    pub fn format(&self) -> Option<Format> {
        self.to.or_else(|| self.output.as_deref().and_then(Format::of_path))
    }
}

/// What to do about doubt.
#[derive(clap::Args)]
#[command(next_help_heading = "Checking the result", about = None, long_about = None)]
pub struct Checking {
    /// Write the rule, its confidence and the rows to check to this file, as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// End with status 1, and write no output file, if a row is unfilled or in doubt
    #[arg(long)]
    pub strict: bool,
}

impl Checking {
    /// Fails if `--strict` was given and the report leaves anything to check.
    pub fn judge(&self, report: &Report) -> Result<()> {
        match report.unfilled {
            _ if !self.strict => Ok(()),
            0 if report.sure => Ok(()),
            0 => Err(Error::Failed("--strict: the result is in doubt".into())),
            rows => {
                Err(Error::Failed(format!("--strict: {} could not be filled", terminal::count(rows, "row"))))
            }
        }
    }
}
