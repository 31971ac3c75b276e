//! Number and date steps as Python.

use super::syntax::{literal, raw};
use super::tokens;
use crate::fill::export::Code;
use crate::fill::language::{DateStep, NumberStep};
use crate::text::date::{Adjustment, Field, Order, Part, Reading, Style};
use crate::text::number::{Decimal, Direction, Format, Grouping, Mark, Sign, Unit};
use crate::text::{Case, ordinal_suffix};

/// The keyword arguments whose conditions hold, each after a comma.
fn keywords(all: &[(bool, String)]) -> String {
    all.iter().filter(|(is_given, _)| *is_given).map(|(_, keyword)| format!(", {keyword}")).collect()
}

pub fn number(step: &NumberStep, text: &str) -> Code {
    let is_divided = step.over.is_some() || step.compact || step.notation.unit.is_some();
    if step.format.keep_zeros && (step.round.is_some() || is_divided) {
        return Err("keeps the zeros of a number that it has divided or rounded".to_owned());
    }
    if step.round.is_some_and(|rounding| rounding.step.is_zero()) {
        return Err("rounds to a step of zero".to_owned());
    }
    let notation = keywords(&[
        (step.notation.mark == Mark::Comma, format!("{}, \",\"", raw(&tokens::number(Mark::Comma)))),
        (step.notation.kilo > 0, format!("kilo={}", step.notation.kilo)),
    ]) + &step.notation.unit.map_or_else(String::new, conversion);
    let calculate = |value: String, (operator, operand): (&str, Option<Decimal>)| {
        operand.map_or(value.clone(), |operand| {
            format!("_calculate({value}, \"{operator}\", Decimal(\"{operand}\"))")
        })
    };
    let value = [("*", step.times), ("/", step.over), ("+", step.plus)]
        .into_iter()
        .fold(format!("_number({text}{notation})"), calculate);
    let rounded = |value: &str| {
        let Some(rounding) = step.round else { return value.to_owned() };
        let direction = match rounding.direction {
            Direction::Nearest => "ROUND_HALF_UP",
            Direction::Down => "ROUND_FLOOR",
            Direction::Up => "ROUND_CEILING",
            Direction::TowardZero => "ROUND_DOWN",
        };
        let origin = keywords(&[(!rounding.origin.is_zero(), format!("origin=\"{}\"", rounding.origin))]);
        format!("_round({value}, \"{}\", {direction}{origin})", rounding.step)
    };
    let write = |value: &str| format!("_write({value}{})", format(&step.format));
    let written = |value: &str| match &step.range {
        Some((low, separator, high)) => {
            let [low, high] = [low, high].map(|end| write(&calculate(value.to_owned(), ("+", Some(*end)))));
            format!("{low} + {} + {high}", literal(separator))
        }
        None => write(value),
    };
    Ok(match (step.compact, &step.range) {
        (true, _) => format!(
            "_compact({value}, lambda value: {}, lambda value: {})",
            rounded("value"),
            written("value")
        ),
        (false, Some(_)) => format!("(lambda value: {})({})", written("value"), rounded(&value)),
        (false, None) => written(&rounded(&value)),
    })
}

/// The arguments of `_number` that convert to this unit.
fn conversion(unit: Unit) -> String {
    let entries =
        |unit: Unit| unit.spellings().map(move |word| format!("{}: \"{}\"", literal(word), unit.size()));
    let sizes: Vec<String> = unit.siblings().flat_map(entries).collect();
    format!(", unit=(\"{}\", {{{}}})", unit.size(), sizes.join(", "))
}

fn format(format: &Format) -> String {
    let signs = match format.sign {
        Sign::Minus | Sign::Never => r#"("", "")"#,
        Sign::Always => r#"("+", "-")"#,
        Sign::Brackets => r#"("", "(")"#,
    };
    let group = if let Grouping::Thousands(separator) = format.grouping { separator } else { ',' };
    keywords(&[
        (format.digits > 1, format!("digits={}", format.digits)),
        (format.decimals > 0, format!("decimals={}", format.decimals)),
        (format.keep_zeros, "keep_zeros=True".to_owned()),
        (format.mark == Mark::Comma, "mark=\",\"".to_owned()),
        (format.grouping != Grouping::None, format!("group={}", literal(&group.to_string()))),
        (format.grouping == Grouping::Indian, "indian=True".to_owned()),
        (format.sign != Sign::Minus, format!("signs={signs}")),
        (
            format.symbol.is_some(),
            format!("symbol={}", literal(&format.symbol.map(String::from).unwrap_or_default())),
        ),
        (format.ordinal, "ordinal=True".to_owned()),
        (format.align != (0, 0), format!("align={:?}", format.align)),
    ])
}

fn read(reading: &Reading, text: &str) -> Code {
    let order = match reading.order {
        Order::MonthFirst => "MDY",
        Order::DayFirst => "DMY",
        Order::YearFirst => "YMD",
    };
    let details = keywords(&[
        (!reading.except.is_empty(), format!("exceptions={}", literal(&reading.except))),
        (reading.mixed, "mixed=True".to_owned()),
        (reading.pivot != Reading::default().pivot, format!("pivot={}", reading.pivot)),
    ]);
    let (settings, index) =
        (format!("_Reading(\"{order}\"{details})"), reading.nth - i32::from(reading.nth > 0));
    Ok(match reading.style {
        Style::Date if reading.nth != 0 => format!("_dates({text}, {settings})[{index}]"),
        Style::Time if reading.nth != 0 => format!("_times({text})[{index}]"),
        _ if reading.nth != 1 => {
            return Err("counts among dates in a way that it cannot have learned".to_owned());
        }
        Style::Date | Style::LooseDate => format!("_loose_date({text}, {settings})"),
        Style::Time | Style::LooseTime => format!("_loose_time({text})"),
        Style::PackedSeconds => format!("_some(_packed_time(str(_whole({text}, *range(1, 7))).zfill(6)))"),
        Style::PackedShortDate => {
            let pairs = format!("_all(\"..\", _all(\"(?<![0-9])[0-9]{{6}}(?![0-9])\", {text})[0])");
            format!("_some(_numeric(*[int(item) for item in {pairs}], True, \"9\", {settings}))")
        }
        Style::Unix => format!("_unix({text})"),
        Style::Serial => format!("_from_seconds((_whole({text}, 5) - 25569) * 86400)._replace(time=None)"),
        Style::UnixDays => {
            format!("_from_seconds(int(_all(r\"^[-+]?[0-9]+\\Z\", {text})[0]) * 86400)._replace(time=None)")
        }
        Style::MonthNumber => format!("_some(_on(None, _whole({text}, 1, 2), None))"),
        Style::Seconds => format!("_Moment(time=_whole({text}, *range(1, 9)))"),
        Style::Minutes => format!("_Moment(time=_whole({text}, *range(1, 7)) * 60)"),
    })
}

fn adjusted(adjust: Adjustment, moment: &str) -> Code {
    Ok(match adjust {
        Adjustment::Round { step: 0, .. } => return Err("rounds to a step of zero".to_owned()),
        Adjustment::Round { direction, step, origin } => {
            let direction = match direction {
                Direction::Nearest => "nearest",
                Direction::Up => "up",
                Direction::Down | Direction::TowardZero => "down",
            };
            format!(
                "_round_time({moment}, {step}, \"{direction}\"{})",
                keywords(&[(origin > 0, format!("origin={origin}"))])
            )
        }
        Adjustment::Shift(seconds) => format!("_later({moment}, {seconds})"),
        Adjustment::ShiftMonths(months) => format!("_in_month({moment}, months={months})"),
        Adjustment::MonthStart => format!("_in_month({moment}, day=1)"),
        Adjustment::MonthEnd => format!("_in_month({moment}, day=31)"),
        Adjustment::WeekStart(weekday) => format!("_week_start({moment}, {weekday})"),
        Adjustment::Utc => format!("_utc({moment})"),
    })
}

fn show(parts: &[Part], moment: &str) -> String {
    let (mut layout, mut lists) = (String::new(), Vec::new());
    for (index, part) in parts.iter().enumerate() {
        let mut look_up = |field: &str, words: Vec<String>| {
            lists.push(format!(
                ", [{}]",
                words.iter().map(|word| literal(word)).collect::<Vec<_>>().join(", ")
            ));
            format!("{{{}:{field}}}", lists.len() - 1)
        };
        layout += &match part {
            Part::Text(text) => text.replace('{', "{{").replace('}', "}}"),
            Part::Number(field, ..=1) => format!("{{{}}}", field_name(*field)),
            Part::Number(field, width) => format!("{{{}:0{width}}}", field_name(*field)),
            Part::OrdinalDay => format!(
                "{{day}}{}",
                look_up("day", (1..=31).map(|day| ordinal_suffix(day).to_owned()).collect())
            ),
            Part::Half(before, after) => look_up("half", vec![before.clone(), after.clone()]),
            Part::Name(names, case) => {
                let cased =
                    |word: &&str| case.map_or_else(|| (*word).to_owned(), |case: Case| case.apply(word));
                look_up(
                    if names.are_months() { "month" } else { "weekday" },
                    names.words().iter().map(cased).collect(),
                )
            }
            Part::Later(seconds) => {
                let rest = show(&parts[index + 1..], &format!("_later(value, {seconds})"));
                return format!("(lambda value: {} + {rest})({moment})", show(&parts[..index], "value"));
            }
        };
    }
    format!("_show({moment}, {}{})", literal(&layout), lists.concat())
}

fn field_name(field: Field) -> String {
    serde_json::to_value(field).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}

pub fn date(step: &DateStep, text: &str) -> Code {
    let moment = read(&step.reading, text)?;
    Ok(show(&step.layout, &step.adjust.map_or(Ok(moment.clone()), |adjust| adjusted(adjust, &moment))?))
}
