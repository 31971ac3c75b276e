//! A date, a time, or both.

use jiff::civil::{Date, DateTime, Time};

pub(super) const DAY: i64 = 86_400;

/// What a text says of a point in time. Any part may be missing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Moment {
    pub year: Option<i16>,
    pub month: Option<i8>,
    pub day: Option<i8>,
    /// Seconds since midnight. A duration such as `27:30` has more than a day's.
    pub time: Option<i32>,
    pub millisecond: i16,
    /// Minutes east of UTC.
    pub zone: Option<i16>,
}

impl Moment {
    /// A day in a month, or `None` if the calendar has no such day.
    #[inline]
    pub(super) fn on(year: Option<u32>, month: u32, day: Option<u32>) -> Option<Moment> {
        let year = year.map(i16::try_from).transpose().ok()?;
        let (month, day) = (i8::try_from(month).ok()?, day.map(i8::try_from).transpose().ok()?);
        // Without a year, the 29th of February may exist.
        Date::new(year.unwrap_or(2000), month, day.unwrap_or(1)).ok()?;
        Some(Moment { year, month: Some(month), day, ..Moment::default() })
    }

    pub(super) fn at(seconds: i32) -> Moment {
        Moment { time: Some(seconds), ..Moment::default() }
    }

    /// The full date, if the year, month and day are all known.
    #[inline]
    pub fn date(&self) -> Option<Date> {
        Date::new(self.year?, self.month?, self.day?).ok()
    }

    pub(super) fn with_date(self, date: Date) -> Moment {
        Moment { year: Some(date.year()), month: Some(date.month()), day: Some(date.day()), ..self }
    }

    pub(super) fn with_time_of(self, other: Moment) -> Moment {
        Moment { time: other.time, millisecond: other.millisecond, zone: other.zone, ..self }
    }

    /// Seconds since 1970 began, on the clock that the text uses.
    pub fn seconds(&self) -> Option<i64> {
        let midnight = self.date()?.to_datetime(Time::midnight());
        Some(midnight.duration_since(EPOCH).as_secs() + i64::from(self.time.unwrap_or(0)))
    }

    pub(super) fn from_seconds(seconds: i64) -> Option<Moment> {
        let moment = EPOCH.checked_add(jiff::SignedDuration::from_secs(seconds)).ok()?;
        Some(Moment::at(seconds.rem_euclid(DAY) as i32).with_date(moment.date()))
    }

    /// The moment so many seconds later. A time without a date goes round the clock.
    pub fn later(self, seconds: i64) -> Option<Moment> {
        match self.seconds() {
            Some(now) => {
                let then = Moment::from_seconds(now.checked_add(seconds)?)?;
                Some(Moment { time: self.time.and(then.time), ..self.with_date(then.date()?) })
            }
            None => {
                let time = i64::from(self.time?).checked_add(seconds)?;
                // Without its year a date cannot move, so it is lost when the time passes midnight.
                let rest = if (0..DAY).contains(&time) { self } else { Moment::default().with_time_of(self) };
                let time = if i64::from(self.time?) < DAY { time.rem_euclid(DAY) } else { time };
                Some(Moment { time: Some(i32::try_from(time).ok().filter(|time| *time >= 0)?), ..rest })
            }
        }
    }
}

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
