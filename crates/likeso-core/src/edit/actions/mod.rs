//! Learns a loop of unknown length from a user's actions, with no marks between its repetitions
//! (Lau, Domingos and Weld 2003, section 5).
//!
//! ```
//! use likeso_core::edit::actions::{Action, Position, Recording};
//!
//! let to_end_of = |line, column| Action::Move { to: Position::LineColumn(line, column) };
//! let semicolon = || Action::Insert { text: ";".to_owned() };
//! let recording = Recording::new("a = 1\nbc = x\nd = 33\n", &[to_end_of(1, 6), semicolon(), to_end_of(2, 7)])?;
//! assert_eq!(recording.next_action()?.0, semicolon());
//! assert_eq!(recording.finish()?.0, "a = 1;\nbc = x;\nd = 33;\n");
//! # Ok::<(), likeso_core::Error>(())
//! ```

mod editor;
mod location;
mod loops;

use self::editor::Editor;
pub use self::editor::{Action, Position};
use self::loops::{Loop, Moment, Statement};
use super::SURE;
use crate::report::MOST_CHECKS;
use crate::space::{Space, Union, Weighted};
use crate::{Check, Error, Report, Result};

/// The most actions in one repetition.
pub const LONGEST_LOOP: usize = 64;
/// The most bytes in a text that actions are run on.
pub const LONGEST_TEXT: usize = 4 << 20;
/// So many of the likeliest statements vote on each action while a task is finished.
const VOTERS: usize = 40;

/// The editor after some actions, with the loops that agree with them.
pub struct Recording {
    editor: Editor,
    loops: Union<Loop>,
}

impl Recording {
    /// Does the actions on the text, with the cursor at its start. They must hold one whole repetition,
    /// and may stop anywhere in a later one.
    ///
    /// # Errors
    /// [`Error::Invalid`] if none changes the text or a position is outside it, [`Error::NothingFits`]
    /// if they are no loop of up to [`LONGEST_LOOP`] actions, and [`Error::Limit`] past [`LONGEST_TEXT`].
    pub fn new(text: &str, actions: &[Action]) -> Result<Recording> {
        if text.len() > LONGEST_TEXT {
            return Err(Error::Limit(format!(
                "the text is larger than the limit of {} MB for actions",
                LONGEST_TEXT >> 20
            )));
        }
        if !actions.iter().any(Action::changes_text) {
            return Err(Error::Invalid(
                "no action changes the text: record at least one whole repetition".to_owned(),
            ));
        }
        let (mut editor, mut loops) = (Editor::new(text), loops::up_to(actions.len().min(LONGEST_LOOP)));
        for (number, action) in (1..).zip(actions) {
            let action = action.located(|position| editor.offset(*position));
            let action = action.ok_or_else(|| {
                Error::Invalid(format!("action {number} goes to a position that the text does not have"))
            })?;
            loops.update(&editor, &action);
            if loops.is_empty() {
                return Err(Error::NothingFits(format!(
                    "action {number} fits no loop of up to {LONGEST_LOOP} actions"
                )));
            }
            editor.perform(&action);
        }
        Ok(Recording { editor, loops })
    }

    /// As [`Recording::new`], with one action a line as JSON. Neighbouring insertions count as one, so that
    /// each keystroke may have its line.
    ///
    /// # Errors
    /// As [`Recording::new`], and [`Error::Invalid`] names a line that is no action.
    pub fn from_json_lines(text: &str, lines: &str) -> Result<Recording> {
        let mut actions: Vec<Action> = Vec::new();
        for (number, line) in (1..).zip(lines.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let action = serde_json::from_str(line)
                .map_err(|error| Error::Invalid(format!("line {number} is no action: {error}")))?;
            match (actions.last_mut(), action) {
                (Some(Action::Insert { text }), Action::Insert { text: more }) => text.push_str(&more),
                (_, action) => actions.push(action),
            }
        }
        Recording::new(text, &actions)
    }

    /// The likeliest next action, and its probability.
    ///
    /// # Errors
    /// [`Error::NothingFits`] if no loop can go on from here.
    pub fn next_action(&self) -> Result<(Action, f64)> {
        let in_characters = |at: &usize| Some(Position::Offset(self.editor.text[..*at].chars().count()));
        let best = self.loops.predict(&self.editor).into_iter().next();
        best.and_then(|(action, probability)| Some((action.located(in_characters)?, probability))).ok_or_else(
            || Error::NothingFits("no action can come next: the task seems to be finished".to_owned()),
        )
    }

    /// [`Recording::next_action`] as one line of JSON, with a `probability`.
    ///
    /// # Errors
    /// The same.
    pub fn next_action_json(&self) -> Result<String> {
        let (action, probability) = self.next_action()?;
        let mut json = serde_json::to_value(action).unwrap_or_default();
        json["probability"] = ((probability * 1e3).round() / 1e3).into();
        Ok(json.to_string())
    }

    /// Runs the likeliest loop until it finds no more places. Gives the text, and a report whose lines are that text's.
    ///
    /// # Errors
    /// [`Error::Limit`] if the text grows far past [`LONGEST_TEXT`].
    pub fn finish(&self) -> Result<(String, Report)> {
        let weights =
            self.loops.parts().iter().map(|(found, prior)| (found, found.mass() * prior / self.loops.mass()));
        let Some((best, mut confidence)) = weights.min_by(|a, b| b.1.total_cmp(&a.1)) else {
            return Err(Error::NothingFits("the actions fit no loop".to_owned()));
        };
        let body: Vec<Weighted<Statement>> =
            best.body().iter().map(|part| Space::<Moment>::members(part, VOTERS)).collect();
        let (mut editor, mut check, mut weakest) = (self.editor.clone(), Vec::<Check>::new(), 1.0f64);
        let mut left = usize::MAX;
        while let Some((next, doubt)) = repeat(&editor, &body) {
            // A repetition that gets no nearer to the end of the text would go on for ever.
            if next.text.len() - next.cursor >= left {
                break;
            }
            if next.text.len() > 4 * LONGEST_TEXT {
                return Err(Error::Limit("the loop makes the text grow without end".to_owned()));
            }
            let is_whole = editor.steps % body.len() == 0;
            left = if is_whole { next.text.len() - next.cursor } else { left };
            weakest = weakest.min(doubt);
            if doubt < SURE && check.len() < MOST_CHECKS {
                let row = next.text[..next.cursor].matches('\n').count() as u64 + 1;
                check.push(Check {
                    row,
                    why: "two likely loops disagree".to_owned(),
                    candidates: Vec::new(),
                });
            }
            editor = next;
        }
        confidence *= weakest * if self.editor.steps > body.len() { 1.0 } else { 0.5 };
        let steps: Vec<String> = body.iter().map(|statements| statements[0].0.english()).collect();
        let rule = format!("repeat: {}", steps.join("; "));
        Ok((editor.text, Report { rule, sure: confidence >= SURE, confidence, check, unfilled: 0 }))
    }
}

/// The editor at the end of the repetition that it is in, with the least agreement on any action of it.
/// `None` if one of its changes cannot be reached.
fn repeat(editor: &Editor, body: &[Weighted<Statement>]) -> Option<(Editor, f64)> {
    let (mut editor, mut weakest) = (editor.clone(), 1.0f64);
    let (repetition, first) = (editor.steps / body.len(), editor.steps % body.len());
    for (position, statements) in body.iter().enumerate().skip(first) {
        let mut votes: Weighted<Option<Action<usize>>> = Vec::new();
        for (statement, weight) in statements {
            let action = statement.run(&(&editor, repetition));
            match votes.iter_mut().find(|(known, _)| *known == action) {
                Some((_, total)) => *total += weight,
                None => votes.push((action, *weight)),
            }
        }
        let all: f64 = votes.iter().map(|(_, weight)| weight).sum();
        let (action, weight) = votes.into_iter().min_by(|a, b| b.1.total_cmp(&a.1))?;
        weakest = weakest.min(weight / all);
        let Some(action) = action else {
            // A loop may end with the move to the next place, of which the last has none.
            let only_moves = |rest: &[Weighted<Statement>]| {
                rest.iter().all(|s| matches!(&s[0].0, Statement::Do(a) if !a.changes_text()))
            };
            editor.cursor = editor.text.len();
            return (position > first && only_moves(&body[position..])).then_some((editor, weakest));
        };
        editor.perform(&action);
    }
    Some((editor, weakest))
}
