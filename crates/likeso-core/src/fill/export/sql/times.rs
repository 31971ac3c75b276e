//! Steps on a time of day as SQL. A date may stand in too many layouts for one expression.

use super::syntax::{Scope, literal};
use super::tokens::matches;
use crate::fill::export::Code;
use crate::fill::export::patterns::class;
use crate::fill::language::DateStep;
use crate::text::Class;
use crate::text::date::{Adjustment, Field, Part, Style};
use crate::text::number::Direction;

const DAY: i64 = 86_400;

impl Scope {
    pub fn time(&self, step: &DateStep, text: &str) -> Code {
        if (step.reading.style, step.reading.nth) != (Style::Time, 1) {
            return Err(
                "reads dates, whose many layouts one expression cannot tell apart as likeso does".to_owned()
            );
        }
        let adjusted = |time: &str| match step.adjust {
            None => Ok(time.to_owned()),
            Some(Adjustment::Shift(seconds)) => Ok(later(time, &seconds.to_string())),
            Some(Adjustment::Round { direction, step: size @ 1.., origin }) => {
                self.with(&format!("(({time} - {origin}) % {size} + {size}) % {size}"), |past| {
                    let goes_up = match direction {
                        Direction::Nearest => format!("{past} * 2 >= {size}"),
                        Direction::Up => format!("{past} > 0"),
                        Direction::Down | Direction::TowardZero => "false".to_owned(),
                    };
                    Ok(later(time, &format!("({goes_up})::INTEGER * {size} - {past}")))
                })
            }
            Some(_) => Err("moves a time between days or zones".to_owned()),
        };
        self.with(&self.with(text, |text| self.first_time(text))?, |time| {
            self.with(&adjusted(time)?, |time| self.layout(&step.layout, time))
        })
    }

    /// The first time in the text, in seconds.
    fn first_time(&self, text: &str) -> Code {
        let starts = self.filter(&format!("generate_series(1, length({text}))"), |at| {
            let before = matches(&format!("{text}[:{at} - 1]"), "[0-9]$|(?:^|[^0-9])[0-9]{1,2}[/.:]$");
            Ok(format!("{} AND NOT {before}", matches(&format!("{text}[{at}]"), "[0-9]")))
        })?;
        let half = format!(r" ?([AaPp])(?:\.[Mm]\.|[Mm])(?:[^{}|$)", &class(Class::Letter)[1..]);
        let clock = format!(
            "^([0-9]{{1,2}})(?::([0-9]{{2}})|h([0-9]{{1,2}}))(?::([0-9]{{2}})(?:[.,][0-9]+)?)?(?:{half}|[^0-9]|$)"
        );
        let dotted = format!(r"^([0-9]{{1,2}})(?:\.([0-9]{{2}})()(?:\.([0-9]{{2}}))?)?{half}");
        let times = self.map(&starts, |at| {
            let read = |pattern: &str, hours: u8| {
                self.with(&format!("regexp_extract({text}[{at}:], {}, ['h', 'm', 'n', 's', 'half'])", literal(pattern)), |found| {
                    let field = |name: &str| format!("{found}['{name}']");
                    let number = |digits: String| format!("coalesce(try_cast({digits} AS INTEGER), 0)");
                    let (hour, minute, second) = (number(field("h")), number(format!("{} || {}", field("m"), field("n"))), number(field("s")));
                    let hour_of_day = format!("CASE WHEN {0} <> '' AND {hour} <= 12 THEN {hour} % 12 + (lower({0}) = 'p')::INTEGER * 12 ELSE {hour} END", field("half"));
                    let is_valid = format!("{} <> '' AND {hour} <= {hours} AND {minute} < 60 AND {second} < 60", field("h"));
                    Ok(format!("CASE WHEN {is_valid} THEN {hour_of_day} * 3600 + {minute} * 60 + {second} END"))
                })
            };
            Ok(format!("coalesce({}, {})", read(&clock, 99)?, read(&dotted, 12)?))
        })?;
        Ok(format!("{}[1]", self.filter(&times, |time| Ok(format!("{time} IS NOT NULL")))?))
    }

    fn layout(&self, parts: &[Part], time: &str) -> Code {
        let mut written = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            written.push(match part {
                Part::Text(text) => literal(text),
                Part::Half(before, after) => format!(
                    "CASE WHEN {time} % {DAY} < 43200 THEN {} ELSE {} END",
                    literal(before),
                    literal(after)
                ),
                Part::Number(field, width) => {
                    format!("printf('%0{}d', {})", width.max(&1), number(*field, time)?)
                }
                Part::Later(seconds) => {
                    written.push(self.with(&later(time, &seconds.to_string()), |time| {
                        self.layout(&parts[index + 1..], time)
                    })?);
                    break;
                }
                Part::Name(..) | Part::OrdinalDay => return Err("writes a part of a date".to_owned()),
            });
        }
        Ok(if written.is_empty() { literal("") } else { written.join(" || ") })
    }
}

/// A time goes round the clock, and a duration of a day or more does not.
fn later(time: &str, seconds: &str) -> String {
    let sum = format!("({time} + {seconds})");
    format!("CASE WHEN {time} < {DAY} THEN ({sum} % {DAY} + {DAY}) % {DAY} WHEN {sum} >= 0 THEN {sum} END")
}

fn number(field: Field, time: &str) -> Code {
    Ok(match field {
        Field::Hour => format!("{time} // 3600"),
        Field::Hour12 => format!("({time} // 3600 + 11) % 12 + 1"),
        Field::Minute => format!("{time} // 60 % 60"),
        Field::Second => format!("{time} % 60"),
        Field::TotalMinutes => format!("{time} // 60"),
        Field::TotalSeconds => time.to_owned(),
        _ => return Err("writes a part of a date, or of a second".to_owned()),
    })
}
