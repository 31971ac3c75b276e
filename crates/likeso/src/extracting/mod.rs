//! Runs extract rules on files and pipes.

mod train;

use std::path::Path;

use likeso_core::Report;
use likeso_core::extract::{Audit, Examples, Record, Rule, Runner, Sample, Sampler};

pub use self::train::train;
use crate::files::{self, CHUNK_BYTES, Chunks, Input, Output};
use crate::table::{Format, Layout, Rows, TableWriter};
use crate::{Error, Result, parallel, terminal};

const MISSED_SHOWN: usize = 5;

/// The whole lines of an input, a chunk at a time.
fn chunks(input: &mut Input) -> Result<impl Iterator<Item = Result<Vec<u8>>> + Send + use<>> {
    Ok(Chunks::new(input.text()?, input, CHUNK_BYTES, files::after_last_line))
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

fn not_text(name: &str, lines_before: u64) -> Error {
    Error::invalid(format!(
        "{name}: line {} has bytes that are not UTF-8; mend them, or name the encoding with --encoding",
        lines_before + 1
    ))
}

/// Hands each chunk of an input's text to `take`, in order.
fn read(input: &mut Input, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut lines = 0;
    for chunk in chunks(input)? {
        let text =
            files::into_text(chunk?).map_err(|good| not_text(input.name(), lines + count_lines(&good)))?;
        lines += count_lines(text.as_bytes());
        take(&text)?;
    }
    Ok(())
}

/// Passes over the whole input, and keeps the part to learn from.
pub fn sample(input: &mut Input, examples: &Examples) -> Result<Sample> {
    let mut sampler = Sampler::new(examples);
    read(input, |text| {
        sampler.push(text);
        Ok(())
    })?;
    Ok(sampler.finish())
}

/// A table being made from one text or several. Dropping it unfinished leaves no file.
pub struct Extraction<'a> {
    rule: &'a Rule,
    writer: TableWriter,
    audit: Audit,
    /// Each input's name, and the number of lines before it.
    inputs: Vec<(String, u64)>,
}

/// Rows on their way to the table, and the first failure to add one.
struct Batch<'a> {
    rows: Rows<'a>,
    outcome: Result<()>,
}

impl<'a> Batch<'a> {
    fn new(layout: &'a Layout) -> Self {
        Self { rows: layout.rows(), outcome: Ok(()) }
    }

    #[inline]
    fn push(&mut self, record: Record) {
        if let Err(error) = self.rows.push(record.values()) {
            self.outcome = Err(error);
        }
    }

    fn write(self, writer: &mut TableWriter) -> Result<()> {
        self.outcome.and_then(|()| writer.write(self.rows))
    }
}

impl<'a> Extraction<'a> {
    /// Starts a table at `path`, or on standard output. It is CSV unless `to` or the extension says otherwise.
    pub fn new(rule: &'a Rule, path: Option<&Path>, to: Option<Format>) -> Result<Self> {
        let layout = Layout::new(Format::of_output(to, path, Format::Csv), rule.columns().to_vec());
        let writer = TableWriter::new(Output::create(path)?, layout)?;
        Ok(Self { rule, writer, audit: Audit::default(), inputs: Vec::new() })
    }

    /// Adds the records of a text. No record or heading reaches from one text into the next.
    pub fn add(&mut self, input: &mut Input) -> Result<()> {
        self.inputs.push((input.name().to_owned(), self.audit.lines));
        let layout = self.writer.layout().clone();
        let audit = if self.rule.is_line_by_line() {
            self.in_parallel(input, &layout)
        } else {
            self.in_turn(input, &layout)
        }?;
        self.audit.append(audit);
        Ok(())
    }

    fn in_parallel(&mut self, input: &mut Input, layout: &Layout) -> Result<Audit> {
        let (rule, name, mut total) = (self.rule, input.name().to_owned(), Audit::default());
        let work = |chunk: Result<Vec<u8>>| {
            Ok(files::into_text(chunk?).map(|text| {
                let (mut batch, mut runner) = (Batch::new(layout), rule.runner());
                runner.push(&text, |record| batch.push(record));
                let audit = runner.finish(|record| batch.push(record));
                (batch, audit)
            }))
        };
        parallel::in_order(chunks(input)?, work, |done: Result<_>| {
            let (batch, audit) = done?.map_err(|good| not_text(&name, total.lines + count_lines(&good)))?;
            total.append(audit);
            batch.write(&mut self.writer)
        })?;
        Ok(total)
    }

    fn in_turn(&mut self, input: &mut Input, layout: &Layout) -> Result<Audit> {
        let mut runner: Runner = self.rule.runner();
        read(input, |text| {
            let mut batch = Batch::new(layout);
            runner.push(text, |record| batch.push(record));
            batch.write(&mut self.writer)
        })?;
        let mut batch = Batch::new(layout);
        let audit = runner.finish(|record| batch.push(record));
        batch.write(&mut self.writer).map(|()| audit)
    }

    /// What the runs found. Its line numbers count on from one text to the next.
    pub fn audit(&self) -> &Audit {
        &self.audit
    }

    /// Shows the rule, the lines that gave no record, and the other lines to check.
    pub fn show(&self, report: &Report) {
        let Audit { missed, first_missed, incomplete, records, .. } = &self.audit;
        let is_missed = |line: u64| first_missed.iter().any(|(missed, _)| *missed == line);
        let check: Vec<_> = report.check.iter().filter(|check| !is_missed(check.row)).cloned().collect();
        let has_doubts = !check.is_empty() || *missed == 0 && !report.sure;
        let shown = Report { check, unfilled: 0, sure: !has_doubts, ..report.clone() };
        terminal::report(&shown, "line", |line| (self.inputs.len() > 1).then(|| self.place(line)));
        if *missed > 0 {
            let mut text =
                format!("no record came from {} like the records", terminal::count(*missed, "line"));
            for (line, content) in first_missed.iter().take(MISSED_SHOWN) {
                text += &format!("\n  {}: {}", self.place(*line), terminal::quoted(content));
            }
            terminal::warn(text);
        }
        if *incomplete > 0 {
            terminal::warn(format_args!(
                "a value is missing from {}",
                terminal::count(*incomplete, "record")
            ));
        }
        if *records == 0 {
            terminal::warn("the text has no records");
        }
    }

    fn place(&self, line: u64) -> String {
        match self.inputs.iter().rfind(|(_, before)| *before < line) {
            Some((name, before)) if self.inputs.len() > 1 => format!("{name}, line {}", line - before),
            _ => format!("line {line}"),
        }
    }

    /// Completes the table, and gives the file its name.
    pub fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}
