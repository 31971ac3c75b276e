//! The state of an editor, and the actions that change it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Something that a user does in an editor. `At` is how a position is given.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Action<At = Position> {
    /// Puts the cursor there, and drops the selection.
    Move { to: At },
    /// Selects from the cursor to there, where the cursor then is. A selection that is there already grows.
    Select { to: At },
    /// Types over the selection, or at the cursor.
    Insert { text: String },
    /// Deletes the selection, or else from the cursor to there.
    Delete {
        #[serde(skip_serializing_if = "Option::is_none")]
        to: Option<At>,
    },
    /// Moves the selection to the clipboard.
    Cut,
    /// Puts the selection on the clipboard.
    Copy,
    /// Types what is on the clipboard.
    Paste,
}

/// A position in the text as it is when the action starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Position {
    /// So many characters (Unicode code points) from the start.
    Offset(usize),
    /// A line and a column in characters, both counted from 1.
    LineColumn(usize, usize),
}

impl<At> Action<At> {
    /// The same action with its position given in another way, if it can be.
    pub(super) fn located<To>(&self, locate: impl Fn(&At) -> Option<To>) -> Option<Action<To>> {
        Some(match self {
            Action::Move { to } => Action::Move { to: locate(to)? },
            Action::Select { to } => Action::Select { to: locate(to)? },
            Action::Insert { text } => Action::Insert { text: text.clone() },
            Action::Delete { to: Some(to) } => Action::Delete { to: Some(locate(to)?) },
            Action::Delete { to: None } => Action::Delete { to: None },
            Action::Cut => Action::Cut,
            Action::Copy => Action::Copy,
            Action::Paste => Action::Paste,
        })
    }

    pub(super) fn target(&self) -> Option<&At> {
        match self {
            Action::Move { to } | Action::Select { to } | Action::Delete { to: Some(to) } => Some(to),
            _ => None,
        }
    }

    pub(super) fn changes_text(&self) -> bool {
        !matches!(self, Action::Move { .. } | Action::Select { .. } | Action::Copy)
    }
}

/// The paper's state: the text, the cursor, the selection and the clipboard. Offsets are in bytes.
#[derive(Debug, Clone, Default)]
pub struct Editor {
    pub text: String,
    pub cursor: usize,
    /// The end of the selection that the cursor is not at.
    anchor: Option<usize>,
    clipboard: String,
    /// How many actions have been done.
    pub steps: usize,
}

impl Editor {
    pub fn new(text: &str) -> Editor {
        Editor { text: text.to_owned(), ..Editor::default() }
    }

    pub fn offset(&self, position: Position) -> Option<usize> {
        let nth =
            |text: &str, count: usize| text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(count);
        match position {
            Position::Offset(count) => nth(&self.text, count),
            Position::LineColumn(line, column) => {
                let ends = self.text.match_indices('\n').map(|(at, _)| at + 1);
                let start = [0].into_iter().chain(ends).nth(line.checked_sub(1)?)?;
                Some(
                    start
                        + nth(self.text[start..].lines().next().unwrap_or_default(), column.checked_sub(1)?)?,
                )
            }
        }
    }

    fn selection(&self) -> Range<usize> {
        let anchor = self.anchor.unwrap_or(self.cursor);
        anchor.min(self.cursor)..anchor.max(self.cursor)
    }

    fn type_over(&mut self, text: &str) {
        let range = self.selection();
        (self.cursor, self.anchor) = (range.start + text.len(), None);
        self.text.replace_range(range, text);
    }

    pub fn perform(&mut self, action: &Action<usize>) {
        self.steps += 1;
        match action {
            Action::Move { to } => (self.cursor, self.anchor) = (*to, None),
            Action::Select { to } => (self.anchor, self.cursor) = (self.anchor.or(Some(self.cursor)), *to),
            Action::Insert { text } => self.type_over(text),
            Action::Delete { to } => {
                self.anchor = to.or(self.anchor);
                self.type_over("");
            }
            Action::Cut | Action::Copy => {
                self.clipboard = self.text[self.selection()].to_owned();
                if *action == Action::Cut {
                    self.type_over("");
                }
            }
            Action::Paste => self.type_over(&self.clipboard.clone()),
        }
    }
}
