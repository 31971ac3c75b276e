//! `fill -i`: shows a preview, asks about the most telling row, and repeats until the rule is sure.
//!
//! Questions come from a small frontier, at once. While the user reads one, a larger frontier is
//! searched for the likeliest answers. The last word is always the larger one's, so the result does
//! not depend on how fast the user is.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use likeso_core::Check;
use likeso_core::fill::{self, Example, LARGEST_FRONTIER, Learned, Options, Sample};

use super::Target;
use crate::table::list;
use crate::terminal::{self, quoted};
use crate::{Error, Result};

const LARGER: usize = 10;
const PREVIEW_ROWS: usize = 5;

type Outcome = likeso_core::Result<Learned>;

/// What every search in a dialogue shares.
struct Problem {
    columns: Vec<String>,
    sample: Sample,
    small: Options,
    large: Options,
}

/// Asks the user, and reads the answers from the keyboard.
pub struct Dialogue {
    answers: Box<dyn BufRead>,
    /// Larger searches under way, each with its examples.
    ahead: Vec<(Vec<Example>, JoinHandle<Outcome>)>,
}

impl Dialogue {
    /// If the table comes from standard input, the answers come from the terminal itself.
    pub fn open(stdin_is_taken: bool) -> Result<Self> {
        let answers: Box<dyn BufRead> = if stdin_is_taken {
            let keyboard = File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" });
            Box::new(BufReader::new(
                keyboard.map_err(|_| Error::invalid("-i needs a terminal, or a table that is a file"))?,
            ))
        } else {
            Box::new(std::io::stdin().lock())
        };
        Ok(Self { answers, ahead: Vec::new() })
    }

    /// Learns the target's rule, with the user's answers as further examples.
    pub fn learn(&mut self, columns: &[String], target: &Target, options: &Options) -> Result<Learned> {
        let large =
            Options { frontier: (options.frontier * LARGER).min(LARGEST_FRONTIER), ..options.clone() };
        let problem = Arc::new(Problem {
            columns: columns.to_vec(),
            sample: target.sample.clone(),
            small: options.clone(),
            large,
        });
        self.ahead.clear();
        let mut examples = target.examples.clone();
        let mut learned = problem.learn(&examples, &problem.small)?;
        loop {
            if learned.check.is_empty() {
                learned = self.larger(&problem, &examples)?;
            }
            let Some(check) = learned.check.first() else { return Ok(learned) };
            let inputs = problem.sample.cells(check.row).unwrap_or_default();
            let answered = |output: &str| {
                [
                    &examples[..],
                    &[Example { row: Some(check.row), inputs: inputs.to_vec(), output: output.to_owned() }],
                ]
                .concat()
            };
            self.look_ahead(
                &problem,
                check
                    .candidates
                    .first()
                    .map(|likeliest| answered(likeliest))
                    .into_iter()
                    .chain([examples.clone()]),
            );
            show(&problem.sample, &learned, check, &target.name);

            let Some(answer) = self.answer(check)? else { return self.larger(&problem, &examples) };
            let more = answered(&answer);
            match problem.learn(&more, &problem.small) {
                Ok(next) if next.notes.len() > learned.notes.len() => {
                    terminal::warn(format_args!(
                        "{} looks mistyped beside the other examples, and is not taken",
                        quoted(&answer)
                    ));
                }
                Ok(next) => (examples, learned) = (more, next),
                Err(error) => terminal::warn(format_args!("{error}; the answer is not taken")),
            }
        }
    }

    fn look_ahead(&mut self, problem: &Arc<Problem>, guesses: impl Iterator<Item = Vec<Example>>) {
        let mut earlier = std::mem::take(&mut self.ahead);
        for examples in guesses {
            let search = earlier
                .iter()
                .position(|(known, _)| *known == examples)
                .map(|index| earlier.swap_remove(index));
            self.ahead.push(search.unwrap_or_else(|| {
                let (problem, own) = (problem.clone(), examples.clone());
                (examples, thread::spawn(move || problem.learn(&own, &problem.large)))
            }));
        }
    }

    fn larger(&mut self, problem: &Problem, examples: &[Example]) -> Result<Learned> {
        let ready = self
            .ahead
            .iter()
            .position(|(known, _)| known == examples)
            .and_then(|index| self.ahead.swap_remove(index).1.join().ok());
        Ok(ready.unwrap_or_else(|| problem.learn(examples, &problem.large))?)
    }

    /// The result that the user picks or types, or `None` to finish.
    fn answer(&mut self, check: &Check) -> Result<Option<String>> {
        let mut line = String::new();
        self.answers
            .read_line(&mut line)
            .map_err(|error| Error::invalid(format!("cannot read the answer: {error}")))?;
        let line = line.trim_end_matches(['\r', '\n']);
        let picked = match line.as_bytes() {
            [] => return Ok(None),
            [letter @ b'a'..=b'z'] => check.candidates.get(usize::from(letter - b'a')),
            _ => None,
        };
        Ok(Some(picked.map_or(line.strip_prefix('=').unwrap_or(line), String::as_str).to_owned()))
    }
}

impl Problem {
    fn learn(&self, examples: &[Example], options: &Options) -> Outcome {
        fill::learn(&self.columns, examples, &self.sample, options)
    }
}

fn show(sample: &Sample, learned: &Learned, check: &Check, target: &str) {
    let (rule, reads) = (&learned.rule, learned.rule.reads());
    let inputs = |cells: &[String]| {
        let read: Vec<String> = reads.iter().map(|column| cells[*column].clone()).collect();
        list(if read.is_empty() { cells } else { &read })
    };
    let mut text = format!("\n{target}: {}\n", rule.english());
    for (row, cells) in sample.first_rows().take(PREVIEW_ROWS) {
        let result = rule.apply(&cells.iter().map(String::as_str).collect::<Vec<_>>());
        text += &format!(
            "  row {row}: {} → {}\n",
            inputs(cells),
            result.map_or("unfilled".to_owned(), |result| quoted(&result))
        );
    }
    let cells = sample.cells(check.row).map(inputs).unwrap_or_default();
    text += &format!("\nWhat should row {} ({cells}) give? Asked because {}.\n", check.row, check.why);
    for (letter, candidate) in ('a'..).zip(&check.candidates) {
        text += &format!("  {letter}) {}\n", quoted(candidate));
    }
    text +=
        "Pick a letter, or type the result (after = if it is empty or one letter). Enter alone finishes.\n> ";
    // If standard error is closed, there is nobody to ask, and the answer will be the end of input.
    let _ = std::io::stderr().write_all(terminal::harmless(&text).as_bytes());
}
