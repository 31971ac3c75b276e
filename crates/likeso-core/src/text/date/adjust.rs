//! Changes to a moment between reading and writing it.

use jiff::Span;
use serde::{Deserialize, Serialize};

use super::Moment;
use super::moment::DAY;
use crate::text::is_default;
use crate::text::number::Direction;

/// A rounding or a shift.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Adjustment {
    /// Rounds the time of day to `origin + n × step` seconds.
    Round {
        /// Which way to go.
        direction: Direction,
        /// The distance between results.
        step: u32,
        /// One of the results.
        #[serde(default, skip_serializing_if = "is_default")]
        origin: u32,
    },
    /// Moves by so many seconds.
    Shift(i64),
    /// Moves by so many months, to that month's last day if it is too short.
    ShiftMonths(i16),
    /// Moves to the time in UTC.
    Utc,
    /// Moves back to this weekday, from 1 for Monday.
    WeekStart(i8),
    /// Moves to the month's first day.
    MonthStart,
    /// Moves to the month's last day.
    MonthEnd,
}

impl Adjustment {
    /// The adjusted moment, or `None` if it lacks a part that this needs or leaves the calendar.
    pub fn apply(self, moment: Moment) -> Option<Moment> {
        match self {
            Adjustment::Round { direction, step, origin } => {
                let step = i64::from(step);
                let past = (i64::from(moment.time?) - i64::from(origin)).checked_rem_euclid(step)?;
                let goes_up = match direction {
                    Direction::Nearest => past * 2 >= step,
                    Direction::Up => past > 0,
                    Direction::Down | Direction::TowardZero => false,
                };
                Moment { millisecond: 0, ..moment }.later(if goes_up { step - past } else { -past })
            }
            Adjustment::Shift(seconds) => moment.later(seconds),
            Adjustment::ShiftMonths(months) => {
                Some(moment.with_date(moment.date()?.checked_add(Span::new().try_months(months).ok()?).ok()?))
            }
            Adjustment::Utc => Moment { zone: Some(0), ..moment }.later(-60 * i64::from(moment.zone?)),
            Adjustment::WeekStart(first) => {
                let past = i64::from(moment.date()?.weekday().to_monday_one_offset()) - i64::from(first);
                moment.later(-past.rem_euclid(7) * DAY)
            }
            Adjustment::MonthStart => Some(moment.with_date(moment.date()?.first_of_month())),
            Adjustment::MonthEnd => Some(moment.with_date(moment.date()?.last_of_month())),
        }
    }

    /// The adjustment as an English phrase that follows its noun.
    pub fn english(self) -> String {
        match self {
            Adjustment::Round { direction, step, origin: 0 } => {
                format!("rounded {} {}", direction.english(), duration(step.into()))
            }
            Adjustment::Round { direction, step, origin } => format!(
                "rounded {} {} counted from {} past midnight",
                direction.english(),
                duration(step.into()),
                duration(origin.into())
            ),
            Adjustment::Shift(seconds @ ..0) => format!("minus {}", duration(seconds.unsigned_abs())),
            Adjustment::Shift(seconds) => format!("plus {}", duration(seconds.unsigned_abs())),
            Adjustment::ShiftMonths(months) => format!("moved by {months:+} months"),
            Adjustment::Utc => "in UTC".to_owned(),
            Adjustment::WeekStart(7) => "moved back to Sunday".to_owned(),
            Adjustment::WeekStart(_) => "moved back to the start of its week".to_owned(),
            Adjustment::MonthStart => "moved to the start of its month".to_owned(),
            Adjustment::MonthEnd => "moved to the end of its month".to_owned(),
        }
    }
}

/// A number of seconds in the largest unit that divides it.
pub(super) fn duration(seconds: u64) -> String {
    let units = [(DAY as u64, "day"), (3600, "hour"), (60, "minute")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds.is_multiple_of(*size)).unwrap_or((1, "second"));
    format!("{} {unit}{}", seconds / size, if seconds == size { "" } else { "s" })
}
