//! A program as one DuckDB expression. What fails is `NULL`.

mod case;
mod numbers;
mod syntax;
mod times;
mod tokens;

use super::Code;
use super::patterns::{self, CHARACTER};
use crate::fill::language::{List, Piece, Place, Program, Source, Step, Test, Value};
use crate::text::number::Notation;
use crate::text::{Token, UMLAUTS};
use syntax::{Scope, concatenated, identifier, literal, trim};
use tokens::{all, part, replaced};

pub fn expression(program: &Program, columns: &[String]) -> Code {
    if columns.iter().any(|name| name.is_empty() || name.contains('\0')) {
        return Err("reads a column that SQL cannot name".to_owned());
    }
    let scope = Scope::new(columns);
    let writer = Writer { scope: &scope, columns, item: "''" };
    let mut rest: Option<String> = None;
    for branch in program.branches.iter().rev() {
        let result = writer.pieces(&branch.then)?;
        rest = Some(match (&branch.when, rest) {
            (Some(test), Some(rest)) => {
                format!("CASE WHEN {} THEN {result}\nELSE {rest} END", writer.test(test)?)
            }
            (Some(test), None) => format!("CASE WHEN {} THEN {result} END", writer.test(test)?),
            (None, Some(rest)) => format!("coalesce({result},\n{rest})"),
            (None, None) => result,
        });
    }
    Ok(rest.unwrap_or_else(|| "NULL".to_owned()) + "\n")
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    scope: &'a Scope,
    columns: &'a [String],
    /// The current item of a list.
    item: &'a str,
}

impl Writer<'_> {
    fn column(&self, index: usize) -> String {
        format!("coalesce({}::VARCHAR, '')", identifier(&self.columns[index]))
    }

    fn pieces(&self, pieces: &[Piece]) -> Code {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => Ok(literal(text)),
            Piece::Value(value) => self.value(value),
        };
        let pieces: Vec<String> = pieces.iter().map(piece).collect::<Result<_, _>>()?;
        Ok(if pieces.is_empty() { literal("") } else { pieces.join("\n  || ") })
    }

    fn value(&self, value: &Value) -> Code {
        let source = match &value.from {
            Source::Column(column) => self.column(*column),
            Source::Item => self.item.to_owned(),
            Source::Columns(_) => return Err("reads a date over several columns".to_owned()),
            Source::Calculation(..) => return Err("calculates with two of the row's numbers".to_owned()),
        };
        value.steps.iter().try_fold(source, |text, step| self.step(step, &text))
    }

    fn step(&self, step: &Step, text: &str) -> Code {
        let scope = self.scope;
        match step {
            Step::Select(selector) => scope.select(selector, text),
            Step::Case(case) => scope.cased(*case, text),
            Step::Replace { token, with } => self.replace(token, with, text),
            Step::Each(list) => scope.with(text, |text| self.list(list, text)),
            Step::Pad { width, with, after } => scope.with(text, |text| {
                let padding = format!(
                    "repeat({}, {width} - len({}))",
                    literal(&with.to_string()),
                    all(text, CHARACTER)
                );
                Ok(if *after { format!("{text} || {padding}") } else { format!("{padding} || {text}") })
            }),
            Step::Mask(mask) => scope.with(text, |text| Ok(masked(mask, text))),
            Step::EnsurePrefix(prefix) => scope.with(text, |text| {
                Ok(format!(
                    "CASE WHEN starts_with({text}, {0}) THEN '' ELSE {0} END || {text}",
                    literal(prefix)
                ))
            }),
            Step::EnsureSuffix(suffix) => scope.with(text, |text| {
                Ok(format!(
                    "{text} || CASE WHEN ends_with({text}, {0}) THEN '' ELSE {0} END",
                    literal(suffix)
                ))
            }),
            Step::Count(token) => {
                scope.with(text, |text| Ok(format!("len({})::VARCHAR", scope.texts(token, text)?)))
            }
            Step::Number(step) => scope.number(step, text),
            Step::Date(step) => scope.time(step, text),
            Step::Map(table) if table.is_empty() => Ok("NULL::VARCHAR".to_owned()),
            Step::Map(table) => scope.with(&case::lower(&trim(text)), |key| {
                let entries: String = table
                    .iter()
                    .map(|(from, to)| format!(" WHEN {} THEN {}", literal(from), literal(to)))
                    .collect();
                Ok(format!("CASE {key}{entries} END"))
            }),
            Step::Umlauts => Ok(UMLAUTS.iter().fold(text.to_owned(), |text, (old, new)| {
                format!("replace({text}, {}, {})", literal(old), literal(new))
            })),
            Step::Unaccent => Err("strips accents, which DuckDB does differently".to_owned()),
            Step::Unescape(_) => Err("decodes escapes, which DuckDB does differently".to_owned()),
            Step::With(..) => Err("takes an argument from another column".to_owned()),
        }
    }

    fn replace(&self, token: &Token, with: &[Piece], text: &str) -> Code {
        let scope = self.scope;
        match (patterns::plain(token).filter(|_| patterns::filter(token).is_none()), with) {
            (Some(pattern), []) => return Ok(replaced(text, &pattern, "")),
            (Some(pattern), [Piece::Text(new)]) => {
                return Ok(replaced(text, &pattern, &new.replace('\\', r"\\")));
            }
            _ => {}
        }
        scope.with(text, |text| {
            scope.with(&scope.spans(token, text)?, |spans| {
                let each = scope.map(&format!("generate_series(1, len({spans}))"), |index| {
                    let gap = format!("{text}[coalesce({spans}[{index} - 1][2], 0) + 1:{spans}[{index}][1]]");
                    Ok(format!(
                        "{gap} || {}",
                        scope.with(&part(text, &format!("{spans}[{index}]")), |item| Writer {
                            item,
                            ..*self
                        }
                        .pieces(with))?
                    ))
                })?;
                Ok(format!("{} || {text}[coalesce({spans}[-1][2], 0) + 1:]", self.joined(&each, "")?))
            })
        })
    }

    fn list(&self, list: &List, text: &str) -> Code {
        if list.sort || list.distinct {
            return Err("sorts a list, or drops its repeats".to_owned());
        }
        let mut items = self.scope.texts(&list.items, text)?;
        if let Some(test) = &list.keep {
            items = self.scope.filter(&items, |item| Writer { item, ..*self }.test(test))?;
        }
        if list.reverse {
            items = format!("list_reverse({items})");
        }
        self.joined(&self.scope.map(&items, |item| Writer { item, ..*self }.pieces(&list.each))?, &list.join)
    }

    /// The items with a joint between them, or `NULL` if any of them is.
    fn joined(&self, items: &str, joint: &str) -> Code {
        self.scope.with(items, |items| {
            let text = if joint.is_empty() {
                concatenated(items)
            } else {
                format!("coalesce(array_to_string({items}, {}), '')", literal(joint))
            };
            Ok(format!("CASE WHEN list_count({items}) = len({items}) THEN {text} END"))
        })
    }

    fn test(&self, test: &Test) -> Code {
        let scope = self.scope;
        let number = |value: &Value| {
            scope.with_number(Notation::default(), &self.value(value)?, |number, _| Ok(number.to_owned()))
        };
        let code = match test {
            Test::Blank(columns) => {
                let cells: Vec<String> = columns.iter().map(|column| self.column(*column)).collect();
                return Ok(format!(
                    "{} = ''",
                    trim(&if cells.is_empty() { literal("") } else { cells.join(" || ") })
                ));
            }
            Test::Not(test) => return Ok(format!("NOT ({})", self.test(test)?)),
            Test::Has(value, place, token) => scope.with(&trim(&self.value(value)?), |text| {
                scope.with(&scope.spans(token, text)?, |spans| {
                    Ok(match place {
                        Place::Anywhere => format!("len({spans}) > 0"),
                        Place::Start => format!("{spans}[1][1] = 0"),
                        Place::End => format!("{spans}[-1][2] = length({text})"),
                        Place::Whole => format!("{spans}[1] = [0, length({text})]"),
                    })
                })
            })?,
            Test::Below(value, limit) => format!("{} < {}", number(value)?, numbers::scaled(*limit)?),
            Test::Less(a, b) => format!("{} < {}", number(a)?, number(b)?),
            Test::Same(a, b) => format!("{} = {}", trim(&self.value(a)?), trim(&self.value(b)?)),
            Test::Includes(a, b) => {
                format!("contains({}, nullif({}, ''))", trim(&self.value(a)?), trim(&self.value(b)?))
            }
        };
        Ok(format!("coalesce({code}, false)"))
    }
}

fn masked(mask: &str, text: &str) -> String {
    let (mut parts, mut taken) = (vec![literal("")], 0);
    let places: Vec<char> = mask.chars().collect();
    for run in places.chunk_by(|a, b| (*a == '#') == (*b == '#')) {
        if run[0] == '#' {
            parts.push(format!("{text}[{}:{}]", taken + 1, taken + run.len()));
            taken += run.len();
        } else {
            parts.push(literal(&run.iter().collect::<String>()));
        }
    }
    format!(
        "CASE WHEN length({text}) = {taken} THEN {} END",
        parts[usize::from(parts.len() > 1)..].join(" || ")
    )
}
