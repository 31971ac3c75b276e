//! Writes a moment in any layout.

use serde::{Deserialize, Serialize};

use super::adjust::duration;
use super::moment::DAY;
use super::{Moment, NameList, Names};
use crate::text::Case;
use crate::text::number::push_integer;
use crate::text::position::ordinal_suffix;

/// A number that a moment has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Field {
    Year,
    ShortYear,
    Month,
    Day,
    Hour,
    Hour12,
    Minute,
    Second,
    Millisecond,
    Quarter,
    IsoWeek,
    IsoYear,
    DayOfYear,
    /// From 1 for Monday.
    Weekday,
    UnixSeconds,
    UnixMilliseconds,
    /// Days since 1970.
    UnixDays,
    /// Minutes since midnight.
    TotalMinutes,
    /// Seconds since midnight.
    TotalSeconds,
}

impl Field {
    /// The field's value, or `None` if the moment does not say.
    #[inline]
    pub fn of(self, moment: &Moment) -> Option<i64> {
        let time = || moment.time.map(i64::from);
        let unix = || Some(moment.seconds()? - 60 * i64::from(moment.zone.unwrap_or(0)));
        Some(match self {
            Field::Year => moment.year?.into(),
            Field::ShortYear => i64::from(moment.year?).rem_euclid(100),
            Field::Month => moment.month?.into(),
            Field::Day => moment.day?.into(),
            Field::Hour => time()? / 3600,
            Field::Hour12 => (time()? / 3600 + 11) % 12 + 1,
            Field::Minute => time()? / 60 % 60,
            Field::Second => time()? % 60,
            Field::Millisecond => time().and(Some(moment.millisecond))?.into(),
            Field::Quarter => (i64::from(moment.month?) + 2) / 3,
            Field::IsoWeek => moment.date()?.iso_week_date().week().into(),
            Field::IsoYear => moment.date()?.iso_week_date().year().into(),
            Field::DayOfYear => moment.date()?.day_of_year().into(),
            Field::Weekday => moment.date()?.weekday().to_monday_one_offset().into(),
            Field::UnixSeconds => unix()?,
            Field::UnixMilliseconds => unix()? * 1000 + i64::from(moment.millisecond),
            Field::UnixDays => moment.seconds()?.div_euclid(DAY),
            Field::TotalMinutes => time()? / 60,
            Field::TotalSeconds => time()?,
        })
    }
}

/// One part of a layout.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Part {
    /// This very text.
    Text(String),
    /// A field, with zeros in front to make up this many digits.
    Number(Field, u8),
    /// The day as `1st` or `22nd`.
    OrdinalDay,
    /// The name of the month or weekday, in its language's usual case unless one is given.
    Name(Names, Option<Case>),
    /// The first text before noon, and the second from noon on.
    Half(String, String),
    /// The parts after this one show the moment so many seconds later: the end of a range.
    Later(i32),
}

impl Part {
    /// Appends the part, or gives `None` if the moment lacks what it shows.
    #[inline]
    pub fn push(&self, moment: &Moment, out: &mut String) -> Option<()> {
        match self {
            Part::Text(text) => out.push_str(text),
            Part::Number(field, width) => push_integer(field.of(moment)?, (*width).into(), out),
            Part::OrdinalDay => {
                push_integer(moment.day?.into(), 1, out);
                out.push_str(ordinal_suffix(moment.day? as u32));
            }
            Part::Name(names, case) => {
                let number = if names.are_months() { Field::Month } else { Field::Weekday }.of(moment)?;
                let name = names.words().get(number as usize - 1)?;
                match case {
                    Some(case) => case.push(name, out),
                    None => out.push_str(name),
                }
            }
            Part::Half(before, after) => {
                out.push_str(if Field::Hour.of(moment)? % 24 < 12 { before } else { after })
            }
            Part::Later(_) => {}
        }
        Some(())
    }

    /// The part as layouts are commonly spelled: `YYYY`, `MMM`, `hh`.
    pub fn english(&self) -> String {
        match self {
            Part::Text(text) => text.clone(),
            Part::Number(field, width) => {
                let letters = |letter: &str| letter.repeat((*width).max(1).into());
                match field {
                    Field::Year => "YYYY".to_owned(),
                    Field::ShortYear => "YY".to_owned(),
                    Field::Month => letters("M"),
                    Field::Day => letters("D"),
                    Field::Hour => letters("H"),
                    Field::Hour12 => letters("h"),
                    Field::Minute => letters("m"),
                    Field::Second => letters("s"),
                    Field::Millisecond => "SSS".to_owned(),
                    Field::Quarter => "{quarter}".to_owned(),
                    Field::IsoWeek => "{ISO week}".to_owned(),
                    Field::IsoYear => "{ISO year}".to_owned(),
                    Field::DayOfYear => "{day of the year}".to_owned(),
                    Field::Weekday => "{weekday's number}".to_owned(),
                    Field::UnixSeconds => "{Unix time}".to_owned(),
                    Field::UnixMilliseconds => "{Unix time in milliseconds}".to_owned(),
                    Field::UnixDays => "{days}".to_owned(),
                    Field::TotalMinutes => "{minutes in all}".to_owned(),
                    Field::TotalSeconds => "{seconds in all}".to_owned(),
                }
            }
            Part::OrdinalDay => "Dth".to_owned(),
            Part::Name(names, case) => {
                let name = match names.list() {
                    NameList::Month | NameList::MonthAlone => "Month",
                    NameList::MonthShort => "Mon",
                    NameList::Weekday => "Weekday",
                    NameList::WeekdayShort => "Wkd",
                };
                let name = case.map_or_else(|| name.to_owned(), |case| case.apply(name));
                if names.language() == "en" { name } else { format!("{name}({})", names.language()) }
            }
            Part::Half(before, after) => format!("{{{before}|{after}}}"),
            Part::Later(seconds) => format!("{{{} later}}", duration(seconds.unsigned_abs().into())),
        }
    }
}

/// Appends the moment in the layout, or gives `None` if it lacks a part that the layout shows.
#[inline]
pub fn write(layout: &[Part], mut moment: Moment, out: &mut String) -> Option<()> {
    for part in layout {
        if let Part::Later(seconds) = part {
            moment = moment.later((*seconds).into())?;
        }
        part.push(&moment, out)?;
    }
    Some(())
}
