//! The version space of Figure 5 in Lau, Domingos and Weld (2003): a union of loops of 1 to N actions.

use std::cell::OnceCell;
use std::rc::Rc;

use super::editor::{Action, Editor};
use super::location::Location;
use crate::edit::lines;
use crate::space::{Enumerated, LazyJoin, Space, Union, Weighted};
use crate::text::quoted;

/// One action of a loop's body: a function from the editor's state to what is done in it.
#[derive(Debug, Clone, PartialEq)]
pub enum Statement {
    /// This action, wherever its location leads.
    Do(Action<Location>),
    /// Types a number that grows with each repetition, between two texts.
    Count { before: String, start: i64, step: i64, width: usize, after: String },
    /// Types these lines, each after the first with the indentation of the cursor's line.
    Indented(String),
}

/// What a statement reads: the state, and which repetition this is.
pub type Moment<'e> = (&'e Editor, usize);

impl Statement {
    pub fn run(&self, (editor, repetition): &Moment) -> Option<Action<usize>> {
        let text = match self {
            Statement::Do(action) => return action.located(|location| location.find(editor)),
            Statement::Count { before, start, step, width, after } => {
                format!("{before}{:0width$}{after}", start + step * *repetition as i64)
            }
            Statement::Indented(text) => {
                text.replace('\n', &format!("\n{}", lines::indentation(&editor.text, editor.cursor)))
            }
        };
        Some(Action::Insert { text })
    }

    /// The statements that do this action in this state, in the first repetition.
    fn all(editor: &Editor, action: &Action<usize>) -> Weighted<Statement> {
        let at = |location: &Location| action.located(|_| Some(location.clone())).map(Statement::Do);
        if let Some(to) = action.target() {
            return Location::all(editor, *to)
                .iter()
                .filter_map(|(location, weight)| Some((at(location)?, *weight)))
                .collect();
        }
        let mut found = Vec::from_iter(action.located(|_| None).map(|same| (Statement::Do(same), 0.4)));
        let Action::Insert { text } = action else { return found };
        let indented = format!("\n{}", lines::indentation(&editor.text, editor.cursor));
        if text.contains('\n')
            && text.matches(&indented).count() == text.matches('\n').count()
            && !text.ends_with('\n')
        {
            found.push((Statement::Indented(text.replace(&indented, "\n")), 0.5));
        }
        let tokens = lines::tokens(text);
        for (index, token) in tokens.iter().enumerate() {
            let Ok(start) = token.parse::<i32>() else { continue };
            let (before, after) = (tokens[..index].concat(), tokens[index + 1..].concat());
            let width = if token.starts_with('0') { token.len() } else { 1 };
            found.extend([1, -1, 2, 5, 10, 100].map(|step| {
                let count = Statement::Count {
                    before: before.clone(),
                    start: start.into(),
                    step,
                    width,
                    after: after.clone(),
                };
                (count, if step == 1 { 0.05 } else { 0.005 })
            }));
        }
        found
    }

    pub fn english(&self) -> String {
        match self {
            Statement::Do(Action::Move { to }) => format!("move {}", to.english()),
            Statement::Do(Action::Select { to }) => format!("select {}", to.english()),
            Statement::Do(Action::Delete { to: Some(to) }) => format!("delete {}", to.english()),
            Statement::Do(Action::Delete { to: None }) => "delete".to_owned(),
            Statement::Do(Action::Insert { text }) => format!("type {}", quoted(text)),
            Statement::Do(Action::Cut) => "cut".to_owned(),
            Statement::Do(Action::Copy) => "copy".to_owned(),
            Statement::Do(Action::Paste) => "paste".to_owned(),
            Statement::Indented(text) => format!("type {}, indented", quoted(text)),
            Statement::Count { before, start, step, after, .. } => {
                format!("type {}, counting by {step}", quoted(&format!("{before}{start}{after}")))
            }
        }
    }
}

type Run = fn(&Statement, &Moment) -> Option<Action<usize>>;
type Statements = Enumerated<Statement, Run>;
/// The statements that fit each of the first actions. Loops of all lengths start from the same ones.
type Firsts = Rc<[OnceCell<Weighted<Statement>>]>;

/// The loops of one length: a join of a space of statements for each action of the body.
pub struct Loop {
    pub length: usize,
    firsts: Firsts,
    body: LazyJoin<Statements, Box<dyn Fn(usize) -> Statements>>,
}

impl Loop {
    /// The statements that are left for each action.
    pub fn body(&self) -> &[Statements] {
        self.body.parts()
    }
}

impl Space<Editor> for Loop {
    type Output = Action<usize>;
    type Hypothesis = Vec<Statement>;

    fn update(&mut self, editor: &Editor, action: &Action<usize>) {
        let (repetition, position) = (editor.steps / self.length, editor.steps % self.length);
        if repetition == 0 {
            self.firsts[position].get_or_init(|| Statement::all(editor, action));
            self.body.part(position);
        } else {
            self.body.part(position).update(&(editor, repetition), action);
        }
    }

    fn mass(&self) -> f64 {
        Space::<[Moment]>::mass(&self.body)
    }

    fn members(&self, limit: usize) -> Weighted<Vec<Statement>> {
        Space::<[Moment]>::members(&self.body, limit)
    }

    fn run(&self, editor: &Editor) -> Weighted<Action<usize>> {
        let Some(part) = self.body().get(editor.steps % self.length) else { return Vec::new() };
        let outputs = part.predict(&(editor, editor.steps / self.length));
        outputs.into_iter().map(|(action, probability)| (action, probability * self.mass())).collect()
    }

    fn is_empty(&self) -> bool {
        Space::<[Moment]>::is_empty(&self.body)
    }
}

/// The loops of 1 to `longest` actions, each length half as likely as the one before.
pub fn up_to(longest: usize) -> Union<Loop> {
    let firsts: Firsts = (0..longest).map(|_| OnceCell::new()).collect();
    Union::new((1..=longest).map(|length| {
        let known = firsts.clone();
        let make = move |position: usize| {
            Enumerated::new(known[position].get().cloned().unwrap_or_default(), Statement::run as Run)
        };
        (
            Loop { length, firsts: firsts.clone(), body: LazyJoin::new(Box::new(make)) },
            0.5f64.powi(length as i32),
        )
    }))
}
