//! `likeso extract`.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use likeso_core::Report;
use likeso_core::extract::{self, Examples, Options};

use super::flags::Checking;
use crate::extracting::{self, Extraction};
use crate::files::Input;
use crate::saved::Saved;
use crate::table::{Format, ReadOptions, Table};
use crate::{Error, Result, files, terminal};

/// Make a table from a log, a report or a command's output
///
/// Type the values of one record, and it finds all the others. To correct the result, add the record
/// that came out wrong, or put one that should not have come out in --not. Without examples, it
/// proposes columns.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso extract access.log --examples one-record.csv -o requests.csv
  df -h | likeso extract -e disk /dev/sda1 -e used 41%
  likeso extract report.txt --examples corrected.csv --first 200 --save rule.json")]
pub struct Args {
    /// The text, which may be gzipped; - is standard input
    #[arg(default_value = "-")]
    text: PathBuf,
    /// A table of records, in the text's order; an empty cell means that the record lacks the field
    #[arg(long, value_name = "TABLE")]
    examples: Option<PathBuf>,
    /// A column and its value in one record; repeat it for each column, and again for a later record
    #[arg(short = 'e', long = "value", num_args = 2, value_names = ["COLUMN", "VALUE"])]
    #[arg(allow_hyphen_values = true, conflicts_with = "examples")]
    values: Vec<String>,
    /// The first N examples are exactly the text's first N records
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    first: usize,
    /// A table of records that came out and should not
    #[arg(long, value_name = "TABLE")]
    not: Option<PathBuf>,
    /// Add a saved rule's examples to the new ones, to correct it
    #[arg(long, value_name = "RULE.json")]
    rule: Option<PathBuf>,
    /// Keep the rule in this file, for `apply` and `show`
    #[arg(long, value_name = "RULE.json")]
    save: Option<PathBuf>,
    /// Rank with weights that `likeso train` made
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The text's encoding, such as utf-16le or windows-1252 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = files::parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The output's format [default: from -o's extension, else csv]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    #[command(flatten)]
    checking: Checking,
}

pub fn run(args: &Args) -> Result<()> {
    args.check_files()?;
    let (options, earlier) =
        (Options { weights: super::train::weights(args.weights.as_deref())? }, args.earlier()?);
    let mut examples = args.examples(earlier.as_ref())?;
    let mut input = Input::open(&args.text)?.with_encoding(args.encoding);
    input.spool()?;
    let mut sought = examples.clone();
    sought.records.extend(earlier.iter().flat_map(|earlier| earlier.records.clone()));
    let sample = extracting::sample(&mut input, &sought)?;
    let name = input.name().to_owned();
    let in_text = |error: likeso_core::Error| Error::from(error).within(&name);

    if let Some(lost @ 1..) = earlier.map(|earlier| examples.add_earlier(&earlier, &sample)) {
        terminal::warn(format_args!(
            "this text lacks {} of the saved rule",
            terminal::count(lost as u64, "example")
        ));
    }
    let is_proposal = examples.columns.is_empty();
    if is_proposal {
        examples = extract::propose(&sample).map_err(in_text)?;
    }
    if let Some(path) = &args.not {
        examples.not.extend(read_records(path, &examples.columns)?);
    }
    let mut learned = extract::learn(&sample, &examples, &options).map_err(in_text)?;
    learned.sure &= !is_proposal;

    let mut extraction = Extraction::new(&learned.rule, args.output.as_deref(), args.to)?;
    extraction.add(&mut input)?;
    if let Some(path) = &args.save {
        files::write_file(Some(path), learned.rule.to_json())?;
    }
    learned.notes.iter().for_each(terminal::warn);
    if is_proposal {
        terminal::note(
            "these columns are a proposal: rename, drop or correct some, and give the rows back with --examples",
        );
    }
    let report = learned.report(extraction.audit());
    conclude(extraction, &report, &args.checking)
}

/// Shows and saves the report, and completes the table unless `--strict` forbids it.
pub fn conclude(extraction: Extraction, report: &Report, checking: &Checking) -> Result<()> {
    extraction.show(report);
    if let Some(path) = &checking.report {
        files::write_json(Some(path), report)?;
    }
    checking.judge(&Report { unfilled: 0, ..report.clone() })?;
    extraction.finish()
}

impl Args {
    fn check_files(&self) -> Result<()> {
        if files::is_standard(&self.text) && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
            return Err(Error::invalid("name a text, or pipe one in; `likeso extract --help` has examples"));
        }
        let inputs = [Some(&self.text), self.examples.as_ref(), self.not.as_ref(), self.weights.as_ref()];
        let inputs: Vec<&Path> = inputs.into_iter().flatten().map(PathBuf::as_path).collect();
        if inputs.iter().filter(|path| files::is_standard(path)).count() > 1 {
            return Err(Error::invalid("only one input can come from standard input"));
        }
        let (output, report) = (self.output.as_deref(), self.checking.report.as_deref());
        files::protect_inputs(&inputs, &[output, report, self.save.as_deref()])?;
        // A corrected rule may be saved over the old one, but nothing else may.
        files::protect_inputs(self.rule.as_deref().as_slice(), &[output, report])
    }

    fn earlier(&self) -> Result<Option<Examples>> {
        match self.rule.as_deref().map(Saved::load).transpose()? {
            Some(Saved::Extract(rule)) => Ok(Some(rule.examples().clone())),
            Some(_) => Err(Error::invalid("--rule takes a rule that `likeso extract` saved")),
            None => Ok(None),
        }
    }

    /// The typed examples, in the columns of the saved rule if there is one.
    fn examples(&self, earlier: Option<&Examples>) -> Result<Examples> {
        let mut columns = earlier.map(|earlier| earlier.columns.clone()).unwrap_or_default();
        let records = match &self.examples {
            Some(path) if earlier.is_some() => read_records(path, &columns)?,
            Some(path) => {
                let mut table = Table::open(path, &ReadOptions::default())?;
                columns = table.columns().to_vec();
                Some(table.read_all()?).filter(|records| !records.is_empty()).ok_or_else(|| {
                    Error::invalid(format!(
                        "{} has no records: it needs a row of column names, and one of values",
                        table.name()
                    ))
                })?
            }
            None => self.typed_records(&mut columns, earlier.is_some())?,
        };
        if self.first > records.len() {
            return Err(Error::invalid(format!(
                "--first is {}, which is more than the examples given",
                self.first
            )));
        }
        Ok(Examples { columns, records, first: self.first, not: Vec::new() })
    }

    /// The records of the `-e` flags. A column that is named again starts the next.
    fn typed_records(&self, columns: &mut Vec<String>, are_fixed: bool) -> Result<Vec<Vec<String>>> {
        for pair in self.values.chunks_exact(2) {
            if !columns.contains(&pair[0]) {
                if are_fixed {
                    return Err(Error::invalid(format!(
                        "the saved rule has no column {}",
                        terminal::quoted(&pair[0])
                    )));
                }
                columns.push(pair[0].clone());
            }
        }
        let mut records: Vec<Vec<Option<&String>>> = Vec::new();
        for pair in self.values.chunks_exact(2) {
            let column = columns.iter().position(|name| *name == pair[0]).unwrap_or(0);
            if records.last().is_none_or(|record| record[column].is_some()) {
                records.push(vec![None; columns.len()]);
            }
            records.last_mut().into_iter().for_each(|record| record[column] = Some(&pair[1]));
        }
        Ok(records
            .into_iter()
            .map(|record| record.into_iter().map(|value| value.cloned().unwrap_or_default()).collect())
            .collect())
    }
}

/// The records of a table that has these columns, in any order.
fn read_records(path: &Path, columns: &[String]) -> Result<Vec<Vec<String>>> {
    let mut table = Table::open(path, &ReadOptions { expected: columns.to_vec(), ..ReadOptions::default() })?;
    let rows = table.read_all()?;
    if rows.is_empty() {
        return Ok(rows);
    }
    let positions = columns.iter().map(|name| table.column(name)).collect::<Result<Vec<usize>>>()?;
    Ok(rows.iter().map(|row| positions.iter().map(|position| row[*position].clone()).collect()).collect())
}
