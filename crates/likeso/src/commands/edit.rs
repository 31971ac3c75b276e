//! `likeso edit`.

use std::io::Write;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use likeso_core::Report;
use likeso_core::edit::actions::Recording;
use likeso_core::edit::{self, Options, Replacement, Rule};

use super::flags::Checking;
use crate::editing::{self, Document, Results, dialogue};
use crate::files::{self, Output};
use crate::{Error, Result, terminal};

/// Finish a repetitive edit that you have started
///
/// Change the first place or two in any editor, save, and run this. It prints the file with all the
/// other places edited too. The text above the last place that you edited counts as finished.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso edit tests.py --diff
  likeso edit tests.py --in-place --also src
  likeso edit notes.txt --original notes.txt.bak -i -o done.txt")]
pub struct Args {
    /// The file with its first places edited; - is standard input
    file: PathBuf,
    /// The file as it was before [default: git's copy]
    #[arg(long, value_name = "FILE")]
    original: Option<PathBuf>,
    /// Learn from these recorded actions, which start from FILE as it is, and not from a difference
    #[arg(long, value_name = "ACTIONS.jsonl", conflicts_with_all = ["original", "interactive"])]
    actions: Option<PathBuf>,
    /// With --actions, print only the action that is likely to come next
    #[arg(long, requires = "actions", conflicts_with_all = ["in_place", "diff", "also", "save"])]
    next: bool,
    /// Ask at each place, and learn from each answer
    #[arg(short, long)]
    interactive: bool,
    /// Carry the edit to this file or folder too. Without --in-place, the result is a patch
    #[arg(long, value_name = "PATH", num_args = 1..)]
    also: Vec<PathBuf>,
    /// The text's encoding, such as windows-1252 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = files::parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// Rank with weights that `likeso train` made
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Writing the result")]
    output: Option<PathBuf>,
    /// Print a patch for `git apply`, and not the whole text
    #[arg(long, help_heading = "Writing the result")]
    diff: bool,
    /// Change the files themselves
    #[arg(long, conflicts_with_all = ["output", "diff"], help_heading = "Writing the result")]
    in_place: bool,
    /// Keep the rule in this file, for `likeso apply`
    #[arg(long, value_name = "RULE.json", help_heading = "Writing the result")]
    save: Option<PathBuf>,
    #[command(flatten)]
    checking: Checking,
}

/// What is left to do in the file. Actions give a rule for other files only if one is needed.
struct Plan {
    replacements: Vec<Replacement>,
    rule: Option<Rule>,
    report: Report,
}

pub fn run(args: &Args) -> Result<()> {
    let others =
        editing::others(&args.also, &[Some(&args.file), args.original.as_ref(), args.actions.as_ref()])?;
    args.protect_inputs(&others)?;
    let in_place = args.in_place.then(|| Output::in_place(&args.file)).transpose()?;
    let document = Document::read(&args.file, args.encoding)?;
    let mut options =
        Options { weights: super::train::weights(args.weights.as_deref())?, ..Options::default() };
    let mut asker =
        args.interactive.then(|| dialogue::Asker::open(args.reads_standard_input())).transpose()?;
    let plan = match &args.actions {
        Some(path) => {
            let recording = Recording::from_json_lines(&document.text, &files::read_text(path)?);
            let recording = recording.map_err(|error| Error::from(error).within(path.display()))?;
            if args.next {
                return files::write_file(args.output.as_deref(), recording.next_action_json()? + "\n");
            }
            args.plan_from_actions(&document.text, &recording, &options)?
        }
        None => {
            let original = editing::original(&args.file, args.original.as_deref(), &document)?;
            let learned = match &mut asker {
                Some(asker) => asker.learn(&original, &document.text, &mut options)?,
                None => edit::learn(&original, &document.text, &options)?,
            };
            learned.notes.iter().for_each(terminal::note);
            let replacements = learned.changes.into_iter().map(|change| change.replacement).collect();
            Plan { replacements, rule: Some(learned.rule), report: learned.report }
        }
    };
    conclude(&plan.report, &args.checking)?;

    let mut results = Results::new(args.in_place, args.diff || !args.also.is_empty());
    results.add(&args.file, &document, &plan.replacements, in_place)?;
    if let Some(rule) = &plan.rule {
        for path in &others {
            results.carry(rule, path, args.encoding, asker.as_mut())?;
        }
        if args.checking.strict && results.unfilled() > 0 {
            return Err(Error::Failed("--strict: the rule could not handle a place in another file".into()));
        }
        if let Some(path) = &args.save {
            files::write_file(Some(path), rule.to_json())?;
        }
    }
    let mut output = Output::create(args.output.as_deref())?;
    let printed = results.finish(output.is_terminal())?;
    output.write_all(&printed)?;
    output.finish()
}

/// Shows and writes the report, and fails if `--strict` finds fault with it.
pub(super) fn conclude(report: &Report, checking: &Checking) -> Result<()> {
    terminal::report(report, "line", |_| None);
    if let Some(path) = &checking.report {
        files::write_json(Some(path), report)?;
    }
    checking.judge(report)
}

/// The rule, then the first places that it was learned from.
pub(super) fn english(rule: &Rule, examples: usize) -> String {
    let shown = rule.examples().iter().take(examples);
    let lines = shown
        .map(|place| format!("  {} → {}\n", terminal::quoted(&place.before), terminal::quoted(&place.after)));
    terminal::harmless(&format!("{}\n{}", rule.english(), lines.collect::<String>()))
}

impl Args {
    fn reads_standard_input(&self) -> bool {
        [Some(&self.file), self.original.as_ref()].into_iter().flatten().any(|path| files::is_standard(path))
    }

    fn protect_inputs(&self, others: &[PathBuf]) -> Result<()> {
        let named = [Some(&self.file), self.original.as_ref(), self.actions.as_ref(), self.weights.as_ref()];
        let inputs: Vec<&Path> = named.into_iter().flatten().chain(others).map(PathBuf::as_path).collect();
        if inputs.iter().filter(|path| files::is_standard(path)).count() > 1 {
            return Err(Error::invalid("only one input can be standard input"));
        }
        files::protect_inputs(
            &inputs,
            &[self.output.as_deref(), self.save.as_deref(), self.checking.report.as_deref()],
        )
    }

    fn plan_from_actions(&self, text: &str, recording: &Recording, options: &Options) -> Result<Plan> {
        let (finished, report) = recording.finish()?;
        let needs_rule = self.save.is_some() || !self.also.is_empty();
        let rule = needs_rule
            .then(|| edit::learn(text, &finished, options))
            .transpose()?
            .map(|learned| learned.rule);
        Ok(Plan { replacements: edit::differences(text, &finished), rule, report })
    }
}
