//! `likeso apply`.

use std::path::{Path, PathBuf};

use likeso_core::fill::Rule;

use super::flags::Rewriting;
use crate::extracting::Extraction;
use crate::filling::{self, Column, Run};
use crate::saved::Saved;
use crate::table::{Format, Rewriter, Table};
use crate::{Error, Result, files};

/// Run a saved rule on new data
///
/// A fill rule adds its column at the end, or completes it if it is there. Several files with the
/// same columns come out as one table, unless each is changed --in-place. An extract rule
/// makes one table from all the texts.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso apply rule.json people.csv -o filled.csv
  likeso apply rule.json 2024/*.csv.gz --strict -o year.parquet")]
pub struct Args {
    /// A rule that --save wrote
    #[arg(value_name = "RULE.json")]
    rule: PathBuf,
    /// The files to run it on; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// The column to fill [default: the one that the rule was learned on]
    #[arg(short, long, value_name = "NAME")]
    column: Option<String>,
    /// The column to read in place of the rule's own; repeat it for each column that the rule reads
    #[arg(long, value_name = "NAME")]
    from: Vec<String>,
    #[command(flatten)]
    flags: Rewriting,
}

impl Args {
    /// Whether a flag is given that only a fill rule can use.
    fn is_about_columns(&self) -> bool {
        self.flags.destination.highlight || self.column.is_some() || !self.from.is_empty()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let inputs: Vec<&Path> = args.files.iter().chain([&args.rule]).map(PathBuf::as_path).collect();
    files::protect_inputs(&inputs, &args.flags.outputs())?;
    let batches = if args.flags.destination.in_place { 1 } else { args.files.len() };
    if batches < args.files.len() && args.flags.checking.report.is_some() {
        return Err(Error::invalid("--report describes one output, so with --in-place it takes one file"));
    }
    match Saved::load(&args.rule)? {
        Saved::Fill(rules) => args.files.chunks(batches).try_for_each(|files| fill(args, &rules, files)),
        Saved::Extract(rule) => extract(args, &rule),
        Saved::Edit(rule) => args.files.chunks(batches).try_for_each(|files| edit(args, &rule, files)),
    }
}

/// Writes the edited texts one after another.
fn edit(args: &Args, rule: &likeso_core::edit::Rule, files: &[PathBuf]) -> Result<()> {
    if args.flags.destination.to.is_some() || args.is_about_columns() {
        return Err(Error::invalid("--to, --highlight, --column and --from are not for a rule that edits"));
    }
    let (mut output, mut tally) =
        (args.flags.destination.open(&files[0])?, likeso_core::edit::Tally::default());
    for path in files {
        tally.append(crate::editing::apply(
            rule,
            &mut files::Input::open(path)?,
            args.flags.read.encoding,
            &mut output,
        )?);
    }
    super::edit::conclude(&rule.report(&tally), &args.flags.checking)?;
    crate::terminal::note(crate::terminal::count(tally.changed, "change"));
    if tally.changed == 0 && output.is_in_place() { Ok(()) } else { output.finish() }
}

/// Writes the records of all the files as one table.
fn extract(args: &Args, rule: &likeso_core::extract::Rule) -> Result<()> {
    if args.flags.destination.in_place || args.is_about_columns() {
        return Err(Error::invalid(
            "--in-place, --highlight, --column and --from are not for a rule that extracts",
        ));
    }
    let mut extraction =
        Extraction::new(rule, args.flags.destination.output.as_deref(), args.flags.destination.to)?;
    for path in &args.files {
        extraction.add(&mut files::Input::open(path)?.with_encoding(args.flags.read.encoding))?;
    }
    let report = rule.report(extraction.audit());
    super::extract::conclude(extraction, &report, &args.flags.checking)
}

/// Writes `files` as one filled table.
fn fill(args: &Args, rules: &[Rule], files: &[PathBuf]) -> Result<()> {
    if rules.len() > 1 && (args.column.is_some() || !args.from.is_empty()) {
        return Err(Error::invalid("--column and --from are for a rule that fills one column"));
    }
    let output = args.flags.destination.open(&files[0])?;
    let (mut table, mut run) = prepare(args, rules, &files[0])?;
    let format = args.flags.destination.format().unwrap_or(table.format());
    let mut rewriter = Rewriter::new(output, format, &table, run.plan(), files.len() > 1)?;
    let mut rows = rewriter.add(&mut table, run.plan(), &run)?;
    for path in &files[1..] {
        let (mut table, next) = prepare(args, rules, path)?;
        run = next.after(run, rows);
        rows += rewriter.add(&mut table, run.plan(), &run)?;
    }
    let reports = run.reports();
    filling::show(&reports, (files.len() == 1).then_some((&mut table, &run, rows)));
    args.flags.conclude(&reports)?;
    rewriter.finish()
}

fn prepare<'a>(args: &Args, rules: &'a [Rule], path: &Path) -> Result<(Table, Run<'a>)> {
    let options = filling::read_options_for(rules, &args.from, &args.flags.read);
    // To lay JSON Lines out in columns, all its keys must be known first.
    let needs_all_keys =
        !matches!(args.flags.destination.format(), None | Some(Format::Jsonl | Format::Lines));
    let mut table = if needs_all_keys { Table::open(path, &options) } else { Table::stream(path, &options) }?;
    let columns = rules.iter().map(|rule| Column::saved(rule, &table, &args.from, args.column.as_deref()));
    let columns = columns.collect::<Result<_>>()?;
    let run = Run::new(&mut table, columns, args.flags.destination.highlight)?;
    Ok((table, run))
}
