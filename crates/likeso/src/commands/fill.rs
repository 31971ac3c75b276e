//! `likeso fill`.

use std::path::PathBuf;

use likeso_core::fill::{Example, LARGEST_FRONTIER, Options};

use super::flags::Rewriting;
use crate::filling::{self, Column, Dialogue, Job, Request, Run};
use crate::saved::{self, Saved};
use crate::table::{Rewriter, Table};
use crate::{Error, Result, files};

/// Complete a column from the cells already typed into it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso fill people.csv -o filled.csv
  likeso fill book.xlsx --column 'Short name' --highlight --in-place
  cut -f1 people.tsv | likeso fill -e 'Ada Lovelace' 'Lovelace, A.'")]
pub struct Args {
    /// The table or list of lines; - is standard input
    #[arg(default_value = "-")]
    table: PathBuf,
    /// A column to complete, by name or number; may be repeated [default: the one mostly empty column]
    #[arg(short, long = "column", value_name = "NAME")]
    columns: Vec<String>,
    /// A column that the rule may read; may be repeated [default: all the others]
    #[arg(long, value_name = "NAME")]
    from: Vec<String>,
    /// An input and its result; may be repeated
    #[arg(short, long, num_args = 2, value_names = ["INPUT", "OUTPUT"], allow_hyphen_values = true)]
    example: Vec<String>,
    /// The first N rows are examples even where their cells are empty
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    examples: u64,
    /// Ask about the most telling rows until the rule is sure
    #[arg(short, long)]
    interactive: bool,
    /// Add a saved rule's examples to the new ones, to correct it
    #[arg(long, value_name = "RULE.json")]
    rule: Option<PathBuf>,
    /// Keep the rule in this file, for `apply` and `show`
    #[arg(long, value_name = "RULE.json")]
    save: Option<PathBuf>,
    /// Rank with weights that `likeso train` made
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// How many distinct results the search keeps, up to 10000
    #[arg(long, value_name = "K", default_value_t = Options::default().frontier as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=LARGEST_FRONTIER as i64))]
    frontier: u16,
    #[command(flatten)]
    flags: Rewriting,
}

pub fn run(args: &Args) -> Result<()> {
    args.check_files()?;
    let (options, request) = (args.options()?, args.request()?);
    let output = args.flags.destination.open(&args.table)?;
    let mut table = Table::open(&args.table, &request.read_options(&args.flags.read))?;
    table.set_answered(args.examples);

    let dialogue = args.interactive.then(|| Dialogue::open(files::is_standard(&args.table))).transpose()?;
    let job = Job::gather(&mut table, &request)?;
    let learned = job.learn(&options, dialogue)?;

    let columns = learned
        .iter()
        .zip(&job.targets)
        .map(|(learned, target)| Column::learned(learned, target, &job.inputs));
    let run = Run::new(&mut table, columns.collect(), args.flags.destination.highlight)?;
    let format = args.flags.destination.format().unwrap_or(table.format());
    let mut rewriter = Rewriter::new(output, format, &table, run.plan(), false)?;
    let rows = rewriter.add(&mut table, run.plan(), &run)?;

    let reports = run.reports();
    filling::show(&reports, Some((&mut table, &run, rows)));
    if let Some(path) = &args.save {
        saved::save_fill(path, learned.iter().map(|learned| &learned.rule))?;
    }
    args.flags.conclude(&reports)?;
    rewriter.finish()
}

impl Args {
    fn check_files(&self) -> Result<()> {
        if self.table.as_os_str() == "-" && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
            return Err(Error::invalid("name a table, or pipe one in; `likeso fill --help` has examples"));
        }
        let [output, report] = self.flags.outputs();
        let inputs: Vec<_> =
            [Some(&self.table), self.weights.as_ref()].into_iter().flatten().map(PathBuf::as_path).collect();
        files::protect_inputs(&inputs, &[output, report, self.save.as_deref()])?;
        // A corrected rule may be saved over the old one, but nothing else may.
        files::protect_inputs(self.rule.as_deref().as_slice(), &[output, report])
    }

    fn options(&self) -> Result<Options> {
        Ok(Options {
            frontier: self.frontier.into(),
            weights: super::train::weights(self.weights.as_deref())?,
        })
    }

    fn request(&self) -> Result<Request> {
        let earlier = match self.rule.as_deref().map(Saved::load).transpose()? {
            Some(Saved::Fill(rules)) => rules,
            Some(_) => return Err(Error::invalid("--rule takes a rule that `likeso fill` saved")),
            None => Vec::new(),
        };
        let example =
            |pair: &[String]| Example { row: None, inputs: vec![pair[0].clone()], output: pair[1].clone() };
        let typed = self.example.chunks_exact(2).map(example).collect();
        Ok(Request { columns: self.columns.clone(), from: self.from.clone(), typed, earlier })
    }
}
