//! `likeso train`.

use std::path::{Path, PathBuf};

use likeso_core::edit::{self, Editing};
use likeso_core::fill::training::Task;
use likeso_core::fill::{Fill, SURE};
use likeso_core::rank::{self, Job, Lesson, Outcome};

use crate::{Error, Result, files, parallel, terminal};

/// Fit the ranking to tasks whose results are all known
#[derive(clap::Args)]
#[command(after_help = "A task is one line of JSON:
  {\"id\": \"initials\", \"rows\": [{\"in\": [\"Ada Lovelace\"], \"out\": \"AL\"}, …]}
or, for extract:
  {\"id\": \"stock\", \"text\": \"bolts: 40\\n…\", \"records\": [{\"part\": \"bolts\", \"count\": \"40\"}, …]}

Example:
  likeso train corpus/fill/*.jsonl mine.jsonl -o weights.json
  likeso fill people.csv --weights weights.json")]
pub struct Args {
    /// Files of tasks, all for one job
    #[arg(value_name = "TASKS.jsonl", required = true)]
    tasks: Vec<PathBuf>,
    /// Measure on each of N parts of the tasks, with weights trained on the others
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=50))]
    folds: u8,
    /// Write the weights to this file [default: standard output]
    #[arg(short, long, value_name = "WEIGHTS")]
    output: Option<PathBuf>,
}

/// A task's JSON, with where it came from.
struct Line {
    file: usize,
    place: String,
    text: String,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs: Vec<_> = args.tasks.iter().map(PathBuf::as_path).collect();
    files::protect_inputs(&inputs, &[args.output.as_deref()])?;
    let lines = args.lines()?;
    if serde_json::from_str::<serde_json::Value>(&lines[0].text)
        .is_ok_and(|task| task.get("records").is_some())
    {
        let tasks = parse(&lines, likeso_core::extract::training::Task::from_json)?;
        let sets: Vec<usize> = lines.iter().map(|line| line.file).collect();
        let weights = crate::extracting::train(&tasks, &sets, &args.tasks, args.folds.into())?;
        return files::write_file(args.output.as_deref(), weights.to_json());
    }
    if edit::training::Task::from_json(&lines[0].text).is_ok() {
        let tasks = parse(&lines, edit::training::Task::from_json)?;
        let weights =
            args.train::<Editing, _, _>(&lines, &tasks, edit::training::Task::lessons, edit::SURE)?;
        return files::write_file(args.output.as_deref(), weights);
    }
    let tasks = parse(&lines, Task::from_json)?;
    let weights = args.train::<Fill, _, _>(&lines, &tasks, Task::lessons, SURE)?;
    files::write_file(args.output.as_deref(), weights)
}

/// The weights in the file that `--weights` names, or else those that ship.
pub(super) fn weights<J: Job>(path: Option<&Path>) -> Result<rank::Weights<J>> {
    let Some(path) = path else { return Ok(rank::Weights::default()) };
    rank::Weights::from_json(&files::read_text(path)?)
        .map_err(|error| Error::from(error).within(path.display()))
}

fn parse<T>(lines: &[Line], read: impl Fn(&str) -> likeso_core::Result<T>) -> Result<Vec<T>> {
    lines
        .iter()
        .map(|line| read(&line.text).map_err(|error| Error::from(error).within(&line.place)))
        .collect()
}

impl Args {
    fn lines(&self) -> Result<Vec<Line>> {
        let mut lines = Vec::new();
        for (file, path) in self.tasks.iter().enumerate() {
            let text = files::read_text(path)?;
            let filled = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
            lines.extend(filled.map(|(number, line)| Line {
                file,
                place: format!("{}, line {number}", path.display()),
                text: line.to_owned(),
            }));
        }
        if lines.len() < self.folds.into() {
            return Err(Error::invalid(format!(
                "{} folds need as many tasks, and there are {}",
                self.folds,
                lines.len()
            )));
        }
        Ok(lines)
    }

    /// Gives the weights as JSON, and shows how each file's tasks went out of fold. A task's first
    /// lesson is the one with its first example alone.
    fn train<'t, J: Job, T: Sync, L: Lesson + Send>(
        &self,
        lines: &[Line],
        tasks: &'t [T],
        lessons_of: impl Fn(&'t T) -> Vec<L> + Sync,
        sure: f64,
    ) -> Result<String> {
        let mut lessons = Vec::new();
        parallel::in_order(tasks.iter(), lessons_of, |found| {
            lessons.push(found);
            Ok(())
        })?;
        let fit = rank::fit::<J, L>(&lessons, self.folds.into());
        for (file, path) in self.tasks.iter().enumerate() {
            let own = lines.iter().zip(&fit.outcomes).filter(|(line, _)| line.file == file);
            let firsts: Vec<Option<&Outcome>> = own.map(|(_, outcomes)| outcomes.first()).collect();
            let percent = |counts: &dyn Fn(&Outcome) -> bool| {
                100.0 * firsts.iter().flatten().filter(|outcome| counts(outcome)).count() as f64
                    / firsts.len().max(1) as f64
            };
            terminal::note(format_args!(
                "{}: {}; out of fold, {:.1}% right from one example, {:.1}% sure and right, {:.1}% sure but wrong",
                path.display(),
                terminal::count(firsts.len() as u64, "task"),
                percent(&|outcome| outcome.right),
                percent(&|outcome| outcome.right && outcome.confidence >= sure),
                percent(&|outcome| !outcome.right && outcome.confidence >= sure),
            ));
        }
        Ok(fit.weights.to_json())
    }
}
