//! Dates whose parts stand in any order, with anything between them.

use jiff::civil::{Date, Weekday};
use smallvec::SmallVec;

use super::cursor::{Cursor, month_named, value};
use super::scan::{clock, time, week_date};
use super::{Moment, Order, Reading};
use crate::text::{Class, Entry};

/// The parts of a date that a text holds.
#[derive(Default)]
struct Parts {
    year: Option<u32>,
    year_is_first: bool,
    month: Option<u32>,
    weekday: Option<i8>,
    /// Whether a number follows the weekday after `#`, or ends the text there.
    counts_weekdays: bool,
    week: Option<u32>,
    others: SmallVec<[u32; 4]>,
    time: Option<Moment>,
}

/// Reads the whole text as one date, going by which parts it has.
pub fn date(text: &str, reading: &Reading) -> Option<Moment> {
    let parts = collect(text)?;
    let on = |date: Date| Moment::default().with_date(date);
    let first_of = |year: u32, month: u32| Date::new(year as i16, month as i8, 1).ok();
    let date = match (parts.year, parts.month, parts.weekday, &parts.others[..]) {
        (Some(year), None, weekday, []) if let Some(week) = parts.week => {
            week_date(year, week, weekday.unwrap_or(1) as u32)
        }
        (Some(year), Some(month), Some(weekday), &[number]) => {
            // The number is the day if that day is the weekday named. Else it counts such weekdays.
            let weekday = Weekday::from_monday_one_offset(weekday).ok()?;
            let day = Moment::on(Some(year), month, Some(number))?;
            if day.date()?.weekday() == weekday && (number > 5 || !parts.counts_weekdays) {
                Some(day)
            } else {
                first_of(year, month)?.nth_weekday_of_month(number as i8, weekday).ok().map(on)
            }
        }
        (year, Some(month), _, [] | [_]) => Moment::on(year, month, parts.others.first().copied()),
        (Some(year), None, _, &[day]) => {
            first_of(year, 1)?.with().day_of_year(day as i16).build().ok().map(on)
        }
        (Some(year), None, _, &[month, day]) if parts.year_is_first => {
            Moment::on(Some(year), month, Some(day))
        }
        (Some(year), None, _, &[a, b]) => reading.numeric([a, b, year], false, ' '),
        (None, None, _, &[a, b, year @ ..100]) => reading.numeric([a, b, year], true, ' '),
        (None, None, _, &[a, b]) if reading.order == Order::DayFirst => Moment::on(None, b, Some(a)),
        (None, None, _, &[a, b]) => Moment::on(None, a, Some(b)),
        (Some(year), None, None, []) => Some(Moment { year: Some(year as i16), ..Moment::default() }),
        _ => None,
    }?;
    Some(date.with_time_of(parts.time.unwrap_or_default()))
}

/// Whether six digits are a year and a month, such as `202208`.
fn is_period(digits: u32) -> bool {
    (1900..2200).contains(&(digits / 100)) && (1..=12).contains(&(digits % 100))
}

fn collect(text: &str) -> Option<Parts> {
    let (mut parts, mut at, mut after_week, mut after_weekday) = (Parts::default(), 0, false, false);
    while let Some(run) = Class::Alnum.next_run(text, at) {
        let mut cursor = Cursor { text, at: run.start };
        if let Some(time) = cursor.attempt(time) {
            parts.time = Some(time);
        } else if let digits @ [_, ..] = cursor.digits() {
            match digits.len() {
                1 | 2 if after_week => parts.week = Some(value(digits)),
                1..=3 if parts.others.len() < 3 => parts.others.push(value(digits)),
                4 if parts.year.is_none() => {
                    (parts.year, parts.year_is_first) = (Some(value(digits)), parts.others.is_empty());
                }
                6 if parts.year.is_none() && is_period(value(digits)) => {
                    (parts.year, parts.month) = (Some(value(digits) / 100), Some(value(digits) % 100));
                }
                _ => return None,
            }
            parts.counts_weekdays |=
                text[..run.start].ends_with('#') || (after_weekday && cursor.rest().is_empty());
            (after_week, after_weekday) = (false, false);
        } else {
            after_week = cursor.one_of(&["w", "wk", "week", "kw"]).is_some();
            let word = cursor.word();
            after_weekday = month_named(word).is_none() && Entry::of(word).weekday().is_some();
            match month_named(word) {
                Some(month) => parts.month = Some(month),
                None if word.len() > 2 => parts.weekday = parts.weekday.or(Entry::of(word).weekday()),
                None => {}
            }
        }
        at = cursor.at;
    }
    Some(parts)
}

/// Reads the whole text as hours and minutes, and perhaps seconds, with any separator.
pub fn time_of_day(text: &str) -> Option<Moment> {
    let parts = collect(text).filter(|parts| parts.year.is_none())?;
    match parts.others[..] {
        [hour @ ..24, minute] => clock(hour, minute, 0),
        [hour @ ..24, minute, second] => clock(hour, minute, second),
        _ => None,
    }
}

/// Reads the whole text as numbers with units, such as `1h 5m` or `22 min 3 s`.
pub fn duration(text: &str) -> Option<Moment> {
    const UNITS: [&[&str]; 3] = [
        &["h", "hr", "hrs", "hour", "hours"],
        &["m", "min", "mins", "minute", "minutes"],
        &["s", "sec", "secs", "second", "seconds"],
    ];
    let (mut cursor, mut seconds) = (Cursor { text: text.trim(), at: 0 }, None);
    for (names, size) in UNITS.into_iter().zip([3600, 60, 1]) {
        let count = cursor.attempt(|cursor| {
            let count = cursor.number(1, 4)?;
            cursor.eat(b' ');
            cursor.one_of(names)?;
            cursor.eat(b' ');
            Some(count)
        });
        seconds = count.map(|count| seconds.unwrap_or(0) + count * size).or(seconds);
    }
    seconds.filter(|_| cursor.rest().is_empty()).map(|seconds| Moment::at(seconds as i32))
}
