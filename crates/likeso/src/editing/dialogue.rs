//! `edit -i`: asks at each place, and learns from the answers.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use likeso_core::edit::{self, Change, Learned, Options, Replacement, replace};

use super::{Document, patch};
use crate::{Error, Result, terminal};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
    /// Yes, here and at all later places.
    All,
    /// No, here and at all later places.
    Quit,
}

/// Puts questions on standard error.
pub struct Asker {
    answers: Box<dyn BufRead>,
    standing: Option<Answer>,
}

impl Asker {
    /// If a text comes from standard input, the answers come from the terminal itself.
    pub fn open(stdin_is_taken: bool) -> Result<Self> {
        let answers: Box<dyn BufRead> = if stdin_is_taken {
            let keyboard = File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" });
            Box::new(BufReader::new(
                keyboard.map_err(|_| Error::invalid("-i needs a terminal, or texts that are files"))?,
            ))
        } else {
            Box::new(std::io::stdin().lock())
        };
        Ok(Self { answers, standing: None })
    }

    /// The last rule that the answers led to, with just the changes that the user took.
    pub fn learn(&mut self, original: &str, started: &str, options: &mut Options) -> Result<Learned> {
        let mut learned = edit::learn(original, started, options)?;
        let (mut taken, mut refused): (Vec<Change>, Vec<Change>) = Default::default();
        let mut queue = std::mem::take(&mut learned.changes).into_iter();
        while let Some(change) = queue.next() {
            if self.ask("", started, &change.replacement, change.doubt.as_deref())? {
                taken.push(change);
                continue;
            }
            if self.standing.is_some() {
                break;
            }
            let passed = change.replacement.range.end;
            refused.push(change);
            // The places taken so far are examples now, so ranges move between the two texts.
            let growth = |before: usize| -> isize {
                let made =
                    taken.iter().map(|change| &change.replacement).filter(|made| made.range.end <= before);
                made.map(|made| made.text.len() as isize - made.range.len() as isize).sum()
            };
            let moved = |change: &Change, by: isize| {
                let range = &change.replacement.range;
                range.start.saturating_add_signed(by)..range.end.saturating_add_signed(by)
            };
            options.refused =
                refused.iter().map(|no| moved(no, growth(no.replacement.range.start))).collect();
            let so_far = replace(started, taken.iter().map(|change| &change.replacement));
            let Ok(mut again) = edit::learn(original, &so_far, options) else { continue };
            let mut rest = std::mem::take(&mut again.changes);
            let grown = growth(passed);
            rest.retain(|change| change.replacement.range.start >= passed.saturating_add_signed(grown));
            rest.iter_mut().for_each(|change| change.replacement.range = moved(change, -grown));
            (learned, queue) = (again, rest.into_iter());
        }
        learned.changes = taken;
        if self.standing != Some(Answer::All) {
            (learned.report.sure, learned.report.check) = (true, Vec::new());
        }
        Ok(learned)
    }

    /// The changes in another file that the user takes.
    pub fn choose(
        &mut self,
        document: &Document,
        replacements: Vec<Replacement>,
    ) -> Result<Vec<Replacement>> {
        let mut taken = Vec::new();
        for replacement in replacements {
            if self.ask(document.name(), &document.text, &replacement, None)? {
                taken.push(replacement);
            }
        }
        Ok(taken)
    }

    fn ask(
        &mut self,
        name: &str,
        text: &str,
        replacement: &Replacement,
        doubt: Option<&str>,
    ) -> Result<bool> {
        if self.standing.is_none() {
            let hunk = patch::coloured(&patch::hunks("", text, std::slice::from_ref(replacement)));
            let doubt = doubt.map(|why| format!("In doubt: {why}.\n")).unwrap_or_default();
            // If standard error is closed, there is nobody to ask, and the answer will be the end of input.
            let _ = write!(anstream::stderr(), "{}\n{hunk}{doubt}", terminal::harmless(name));
        }
        let answer = loop {
            if let Some(answer) = self.standing {
                break answer;
            }
            let _ = write!(anstream::stderr(), "Make this change? [y]es, [n]o, [a]ll the rest, [q]uit > ");
            let mut line = String::new();
            let has_ended = self.answers.read_line(&mut line)? == 0;
            match line.trim().to_lowercase().as_str() {
                "y" | "yes" => break Answer::Yes,
                "n" | "no" => break Answer::No,
                "a" | "all" => self.standing = Some(Answer::All),
                word if has_ended || matches!(word, "q" | "quit") => self.standing = Some(Answer::Quit),
                _ => {}
            }
        };
        Ok(matches!(answer, Answer::Yes | Answer::All))
    }
}
