//! A column that is empty in every example can still be found, if the text has its name as a key.

use super::doc::Doc;
use super::keys::{is_marked, loosened, naming, phrase_before};
use super::outcome::records;
use super::plan::Plan;
use crate::extract::Examples;
use crate::extract::language::{Field, Finder, Mark, Move, Place};

/// So many lines are searched for the name.
const MOST_LINES: usize = 2000;
/// What may stand between a name and its value.
const AFTER_NAME: [char; 5] = [' ', '\t', ':', '=', '>'];

impl Plan {
    /// Adds a field for each column that no example shows, where one is found that leaves the examples as they are.
    pub fn add_guesses(&mut self, doc: &Doc, examples: &Examples, leads: &[usize]) {
        for column in 0..examples.columns.len() {
            if self.program.fields.iter().any(|field| field.column == column) {
                continue;
            }
            let is_short = self.program.has_short_records();
            let lines = (leads[0]..doc.len())
                .filter(|line| !is_short || self.selection.is_lead[*line])
                .take(MOST_LINES);
            let Some(finder) =
                lines.filter_map(|line| named(doc.line(line), &examples.columns[column])).next()
            else {
                continue;
            };
            let mut program = self.program.clone();
            let place = if is_short { Place::First } else { Place::Inside(0) };
            program.fields.push(Field { column, place, finders: vec![finder], format: None });
            let records = records(doc, &program, &examples.columns);
            let spares_examples = records
                .iter()
                .all(|(line, values)| values[column].is_empty() || leads.binary_search(line).is_err());
            if spares_examples && records.len() == self.records.len() {
                (self.program, self.records) = (program, records);
            }
        }
    }
}

/// The finder for the value that follows this name in a line.
fn named(line: &str, name: &str) -> Option<Finder> {
    let last_word = name.rsplit(|c: char| !c.is_alphanumeric()).next()?.to_ascii_lowercase();
    let lower = line.to_ascii_lowercase();
    lower.match_indices(&last_word).find_map(|(at, word)| {
        let rest = Some(&line[at + word.len()..])
            .filter(|rest| rest.trim_start_matches('"').starts_with(AFTER_NAME))?;
        let value = rest.trim_start_matches('"').trim_start_matches(AFTER_NAME);
        let is_quoted = value.starts_with('"');
        let before = &line[..line.len() - value.len() + usize::from(is_quoted)];
        let phrase = phrase_before(before).filter(|_| naming(name, before) >= 0.8 && !value.is_empty())?;
        let is_label = phrase == before.trim_ascii() && naming(name, before) == 1.0;
        let name_start =
            phrase.match_indices(' ').map(|(at, _)| at + 1).rfind(|at| naming(name, &phrase[*at..]) == 1.0);
        let key = loosened(&phrase[name_start.filter(|_| !is_label).unwrap_or(0)..]);
        let end = match () {
            _ if is_quoted => Move::Closing,
            _ if key.ends_with('>') => Move::Until(Mark::Text("<".to_owned())),
            _ if key.contains('"') => Move::Stop(",}".to_owned()),
            _ if is_label => Move::LineEnd,
            _ if is_marked(&key) => Move::Until(Mark::Key),
            _ => Move::Past(Mark::Word, 1),
        };
        let start = if is_label { Move::Label(key) } else { Move::Past(Mark::Text(key), 1) };
        Some(Finder { start: vec![start], end, ..Finder::default() })
    })
}
