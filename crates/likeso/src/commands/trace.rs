//! `likeso trace`.

use std::path::PathBuf;

use anstyle::AnsiColor;
use likeso_core::trace::{self, TraceReader, TraceReport, Traces};

use crate::table::{ReadOptions, Table};
use crate::{Error, Result, files, terminal};

const OPEN_SHOWN: usize = 5;

/// Recover a Python function from traces of its variables
///
/// The table has one state a row. A column named trace numbers the runs, step labels the statement about
/// to run, and changed names the variables that it assigns; each may be left out. Every other column is
/// a variable: an integer, or an array such as [1, 2].
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso trace gcd.csv
  likeso trace runs.jsonl -o program.py --report report.json")]
pub struct Args {
    /// The traces, or - for standard input
    table: PathBuf,
    /// Write the program here [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the open statements, their rivals and the best start to try next, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Print no program, and exit with status 1, while any statement is in doubt
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    read: ReadOptions,
}

pub fn run(args: &Args) -> Result<()> {
    files::protect_inputs(&[&args.table], &[args.output.as_deref(), args.report.as_deref()])?;
    let mut table = Table::stream(&args.table, &args.read)?;
    let traces = read(&mut table)?;
    let learned = trace::learn(&traces).map_err(|error| Error::from(error).within(table.name()))?;
    if let Some(path) = &args.report {
        files::write_json(Some(path), &learned)?;
    }
    let refused = args.strict && !learned.report.sure;
    if !refused {
        files::write_file(args.output.as_deref(), &learned.report.rule)?;
    }
    show_doubts(&learned);
    if refused { Err(Error::Failed("the traces do not settle the program".into())) } else { Ok(()) }
}

fn read(table: &mut Table) -> Result<Traces> {
    let name = table.name().to_owned();
    let named = |error: likeso_core::Error| Error::from(error).within(&name);
    let mut reader = TraceReader::new(table.columns()).map_err(named)?;
    let columns: Vec<usize> = (0..table.columns().len()).collect();
    table.scan_cells(
        &columns,
        |_| (),
        |(), cells, _| {
            (0..cells.rows()).try_for_each(|row| reader.push(|column| cells.text(row, column))).map_err(named)
        },
    )?;
    reader.finish().map_err(named)
}

fn show_doubts(learned: &TraceReport) {
    if learned.report.sure {
        return;
    }
    let mut text = format!("{:.0}% likely that the program is right", learned.report.confidence * 100.0);
    for open in learned.open.iter().take(OPEN_SHOWN) {
        let place = open.step.as_ref().map_or(format!("row {}", open.row), |step| format!("step {step}"));
        let rivals: Vec<&str> = open.rivals.iter().take(3).map(|rival| rival.statement.as_str()).collect();
        text += &if open.untaken {
            format!("\n  {place}: no trace took one branch, so its test, {}, is a guess", open.statement)
        } else {
            format!("\n  {place}: {} could be {}", open.statement, rivals.join(", or "))
        };
    }
    if learned.open.len() > OPEN_SHOWN {
        text += &format!("\n  and {} more, which --report lists", learned.open.len() - OPEN_SHOWN);
    }
    terminal::say("not sure", AnsiColor::Yellow.on_default(), text);
    if let Some(start) = &learned.next_start {
        terminal::note(format_args!("a run from {start} would settle the most"));
    }
}
