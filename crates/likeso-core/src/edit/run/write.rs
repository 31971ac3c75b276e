//! Writes a place's new text.

use std::fmt::Write;

use super::{clock, extent};
use crate::edit::language::{Edit, Piece};
use crate::edit::lines::{self, skip_bracket, skip_quoted};
use crate::fill::Evaluator;

/// One place, with what its pieces need.
struct Writer<'a> {
    text: &'a str,
    cuts: &'a [usize],
    index: usize,
    evaluator: &'a mut Evaluator,
}

impl<'a> Writer<'a> {
    fn parts(&self, from: usize, to: usize) -> &'a str {
        &self.text[self.cuts[from]..self.cuts[to]]
    }

    fn push(&mut self, pieces: &[Piece], out: &mut String) -> Option<()> {
        for piece in pieces {
            match piece {
                Piece::Text(literal) => out.push_str(literal),
                Piece::Part(part) => out.push_str(self.parts(*part, part + 1)),
                Piece::Break => out.push_str(lines::line_break(self.text, self.cuts[0])),
                Piece::Indent => out.push_str(lines::indentation(self.text, self.cuts[0])),
                Piece::Counter { start, step, width } => {
                    let value = i128::from(*start) + i128::from(*step) * self.index as i128;
                    write!(out, "{value:0width$}", width = usize::from(*width)).ok()?;
                }
                Piece::Fill { from, to, program } => {
                    let cell = self.parts(*from, *to);
                    self.evaluator.run(program, &[cell], out).then_some(())?;
                }
                Piece::Later { from, to, by } => clock::push_later(self.parts(*from, *to), *by, out)?,
                Piece::Rejoin { from, to, at, with } => {
                    for (nth, item) in items(self.parts(*from, *to), at).into_iter().enumerate() {
                        self.push(if nth == 0 { &[] } else { with }, out)?;
                        out.push_str(item);
                    }
                }
                Piece::Weave { from, to, list, mark, around } => {
                    weave(self.parts(*from, *to), self.parts(list.0, list.1), mark, around, out)?;
                }
            }
        }
        Some(())
    }
}

impl Edit {
    /// Appends the new text of the place with this index. Gives false if it cannot be made.
    pub(in crate::edit) fn render(
        &self,
        text: &str,
        cuts: &[usize],
        index: usize,
        evaluator: &mut Evaluator,
        out: &mut String,
    ) -> bool {
        let start = out.len();
        let is_made = Writer { text, cuts, index, evaluator }.push(&self.write, out).is_some();
        if is_made && self.once && self.is_done(text, cuts, &out[start..]) {
            out.truncate(start);
            out.push_str(&text[extent(cuts)]);
        }
        is_made
    }

    /// Whether the place lies within a copy of its own new text, or has beside it all that would be typed.
    pub(in crate::edit) fn is_done(&self, text: &str, cuts: &[usize], new: &str) -> bool {
        let range = extent(cuts);
        let around = range.end.saturating_sub(new.len())..text.len().min(range.start + new.len());
        let is_within = new.len() > range.len()
            && text.as_bytes()[around].windows(new.len()).any(|window| window == new.as_bytes());
        let mut at = range.start;
        let mut has_typed = false;
        let is_there = |piece: &Piece| match piece {
            Piece::Part(part) => std::mem::replace(&mut at, cuts[part + 1]) == cuts[*part],
            Piece::Text(typed) => {
                has_typed = true;
                text[at..].starts_with(typed) || text[..at].ends_with(typed)
            }
            _ => false,
        };
        is_within || (self.write.iter().all(is_there) && has_typed)
    }
}

/// A list's items. Brackets and quotes hold an item together, unless the separator is one itself. Where
/// the separator has blanks, any will do.
pub fn items<'t>(list: &'t str, separator: &str) -> Vec<&'t str> {
    let (bytes, sign) = (list.as_bytes(), separator.trim());
    let nests = !sign.contains(['"', '\'', '`', '(', '[', '{']);
    let (mut items, mut start, mut at) = (Vec::new(), 0, 0);
    while at < bytes.len() {
        if sign.is_empty() && bytes[at].is_ascii_whitespace() {
            items.extend((start < at).then(|| &list[start..at]));
            (start, at) = (at + 1, at + 1);
        } else if !sign.is_empty() && bytes[at..].starts_with(sign.as_bytes()) {
            items.push(&list[start..at]);
            (start, at) = (at + sign.len(), at + sign.len());
        } else {
            let nested = || skip_quoted(bytes, at).or_else(|| skip_bracket(bytes, at));
            at = nests.then(nested).flatten().unwrap_or(at + 1);
        }
    }
    items.push(&list[start..]);
    if sign != separator { items.into_iter().map(str::trim).collect() } else { items }
}

/// The text between the marks. `%` stands for itself with any letter after it.
pub fn between_marks<'t>(text: &'t str, mark: &str) -> Vec<&'t str> {
    let (mut stretches, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices(mark) {
        if mark != "%" || text[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic()) {
            stretches.push(&text[start..at]);
            start = at + mark.len() + usize::from(mark == "%");
        }
    }
    stretches.push(&text[start..]);
    stretches
}

/// Appends the text with an item of the list in the place of each mark, if there are as many of both.
pub fn weave(text: &str, list: &str, mark: &str, around: &(String, String), out: &mut String) -> Option<()> {
    let (stretches, items) = (between_marks(text, mark), items(list, ", "));
    (stretches.len() == items.len() + 1).then_some(())?;
    out.push_str(stretches[0]);
    for (item, stretch) in items.into_iter().zip(&stretches[1..]) {
        out.extend([&around.0, item, &around.1, stretch]);
    }
    Some(())
}
