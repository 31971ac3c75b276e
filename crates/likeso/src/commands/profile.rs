//! `likeso profile`.

use std::path::PathBuf;

use likeso_core::profile::{Profile, Profiler};
use serde::Serialize;

use crate::table::{Cells, ReadOptions, Table};
use crate::{Result, files, terminal};

const BAR_WIDTH: usize = 20;
const PATTERNS_SHOWN: usize = 20;

/// List the patterns in a column, with counts and outliers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso profile people.csv --column phone
  likeso profile people.csv --json")]
pub struct Args {
    /// The table or list of lines; - is standard input
    #[arg(default_value = "-")]
    table: PathBuf,
    /// A column, by name or number; may be repeated [default: all]
    #[arg(short, long = "column", value_name = "NAME")]
    columns: Vec<String>,
    /// Write JSON, as an output file that ends in .json also does
    #[arg(long)]
    json: bool,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
}

#[derive(Serialize)]
struct Column {
    column: String,
    #[serde(flatten)]
    profile: Profile,
}

pub fn run(args: &Args) -> Result<()> {
    let output = args.output.as_deref();
    files::protect_inputs(&[&args.table], &[output])?;
    let mut table = Table::open(&args.table, &args.read)?;
    let mut wanted: Vec<usize> = args.columns.iter().map(|name| table.column(name)).collect::<Result<_>>()?;
    if wanted.is_empty() {
        wanted.extend(0..table.columns().len());
    }

    let new = || vec![Profiler::default(); wanted.len()];
    let work = |cells: &Cells| {
        let mut profilers = new();
        for row in (0..cells.rows()).filter(|row| !cells.is_spacer(*row)) {
            profilers
                .iter_mut()
                .zip(&wanted)
                .for_each(|(profiler, column)| profiler.push(row as u64 + 1, cells.text(row, *column)));
        }
        profilers
    };
    let mut profilers = new();
    table.scan(&wanted, work, |later, before| {
        profilers.iter_mut().zip(later).for_each(|(profiler, later)| profiler.merge(later, before));
        Ok(())
    })?;

    let named = |(profiler, column): (Profiler, &usize)| Column {
        column: table.columns()[*column].clone(),
        profile: profiler.finish(),
    };
    let columns: Vec<Column> = profilers.into_iter().zip(&wanted).map(named).collect();
    if args.json || output.is_some_and(|path| path.extension().is_some_and(|extension| extension == "json")) {
        return files::write_json(output, &columns);
    }
    files::write_file(output, terminal::harmless(&columns.iter().map(chart).collect::<Vec<_>>().join("\n")))
}

fn chart(Column { column, profile }: &Column) -> String {
    let mut text = format!("{column}: {}\n", terminal::count(profile.rows, "row"));
    let width = profile.rows.to_string().len();
    let line = |count: u64, label: &str| {
        let share = count as f64 / profile.rows as f64;
        let bar = "█".repeat((share * BAR_WIDTH as f64).round() as usize);
        format!(
            "  {:<BAR_WIDTH$} {count:>width$} {:>5.1}%  {label}\n",
            if bar.is_empty() { "▏" } else { &bar },
            share * 100.0
        )
    };
    for pattern in profile.patterns.iter().take(PATTERNS_SHOWN) {
        text += &line(
            pattern.count,
            &format!("{}{}", pattern.pattern, if pattern.outlier { "  (outlier)" } else { "" }),
        );
        let sample = |(text, row): (&String, &u64)| {
            terminal::quoted(text) + &if pattern.outlier { format!(" in row {row}") } else { String::new() }
        };
        let samples: Vec<String> = pattern.samples.iter().zip(&pattern.rows).map(sample).collect();
        text += &format!("{:indent$}{}\n", "", samples.join(", "), indent = BAR_WIDTH + width + 12);
    }
    let rest = profile.other
        + profile.patterns.iter().skip(PATTERNS_SHOWN).map(|pattern| pattern.count).sum::<u64>();
    if rest > 0 {
        text += &line(rest, "other patterns");
    }
    text
}
