//! How a column's dates are read.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::cursor::{Cursor, value};
use super::moment::DAY;
use super::{Moment, loose, scan};
use crate::text::{Class, Token, char_after, char_before, is_default};

/// What `03/04/05` starts with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Order {
    #[default]
    MonthFirst,
    DayFirst,
    YearFirst,
}

impl Order {
    /// The order with day and month exchanged.
    pub fn flipped(self) -> Order {
        if self == Order::DayFirst { Order::MonthFirst } else { Order::DayFirst }
    }
}

/// What kind of text is read as a moment.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// A date in any common layout, anywhere in the text.
    #[default]
    Date,
    /// As `Date`, or else a date's parts in any order.
    LooseDate,
    /// A time in any common layout, anywhere in the text.
    Time,
    /// As `Time`, but also `2h 5m`, `16.26` or `1626`.
    LooseTime,
    /// `83500` for 8:35:00.
    PackedSeconds,
    /// Six digits that are a date.
    PackedShortDate,
    /// Seconds or milliseconds since 1970.
    Unix,
    /// Days since the end of 1899, as spreadsheets count.
    Serial,
    /// Days since 1970.
    UnixDays,
    /// A month's number.
    MonthNumber,
    /// A number of seconds, as a duration.
    Seconds,
    /// A number of minutes, as a duration.
    Minutes,
}

/// How to find a moment in a text. What is ambiguous in a cell is settled here for the column.
///
/// ```
/// use likeso_core::text::date::{Order, Reading};
/// let reading = Reading { order: Order::DayFirst, ..Reading::default() };
/// assert_eq!(reading.read("paid 03/04/2021").unwrap().month, Some(4));
/// assert_eq!(reading.read("le 3 févr. 21").unwrap().month, Some(2));
/// assert_eq!(reading.read("04/23/2021"), None);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    /// What is looked for.
    pub style: Style,
    /// Which of several: 1 is the first and -1 the last.
    pub nth: i32,
    /// The order of dates that are all digits.
    pub order: Order,
    /// Separators whose dates have day and month the other way round. `9` stands for none.
    #[serde(skip_serializing_if = "is_default")]
    pub except: String,
    /// Whether a date that is impossible in its order is read in the other.
    #[serde(skip_serializing_if = "is_default")]
    pub mixed: bool,
    /// Two-digit years below this are in the 2000s, and the others in the 1900s.
    pub pivot: u8,
}

impl Default for Reading {
    fn default() -> Reading {
        Reading {
            style: Style::Date,
            nth: 1,
            order: Order::MonthFirst,
            except: String::new(),
            mixed: false,
            pivot: 50,
        }
    }
}

impl Reading {
    /// The separator of dates that have none.
    pub const PACKED: char = '9';

    /// The moment in the text, or `None` if it has none that this reading takes.
    #[inline]
    pub fn read(&self, text: &str) -> Option<Moment> {
        let found = || self.locate(text).map(|(_, moment)| moment);
        let digits = || Some(text.trim()).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        let number =
            |least, most| digits().filter(|d| (least..=most).contains(&d.len()))?.parse::<i64>().ok();
        let clock = |n: i64| {
            scan::clock(Some(n as u32 / 10_000).filter(|h| *h < 24)?, n as u32 / 100 % 100, n as u32 % 100)
        };
        match self.style {
            Style::Date | Style::Time => found(),
            Style::LooseDate => found()
                .filter(|m| m.date().is_some() && !text.contains('#'))
                .or_else(|| loose::date(text, self))
                .or_else(found),
            Style::LooseTime => loose::duration(text)
                .or_else(found)
                .or_else(|| loose::time_of_day(text))
                .or_else(|| clock(number(1, 4)? * 100)),
            Style::PackedSeconds => clock(number(1, 6)?),
            Style::PackedShortDate => {
                let digits = Token::Run(Class::Digit)
                    .matches(text)
                    .map(|run| &text.as_bytes()[run])
                    .find(|d| d.len() == 6)?;
                self.numeric([0, 2, 4].map(|at| value(&digits[at..at + 2])), true, Reading::PACKED)
            }
            Style::Unix => {
                Moment::from_seconds(number(8, 10).or_else(|| Some(number(12, 13)? / 1000))?).map(|moment| {
                    Moment { millisecond: number(12, 13).map_or(0, |n| (n % 1000) as i16), ..moment }
                })
            }
            Style::Serial => {
                Moment::from_seconds((number(5, 5)? - 25_569) * DAY).map(|m| Moment { time: None, ..m })
            }
            Style::UnixDays => Moment::from_seconds(i64::from(text.parse::<i32>().ok()?) * DAY)
                .map(|m| Moment { time: None, ..m }),
            Style::MonthNumber => Moment::on(None, number(1, 2)? as u32, None),
            Style::Seconds => Some(Moment::at(number(1, 8)? as i32)),
            Style::Minutes => Some(Moment::at(number(1, 6)? as i32 * 60)),
        }
    }

    /// The date or time in a common layout that `nth` asks for, and where it stands.
    #[inline]
    pub fn locate(&self, text: &str) -> Option<(Range<usize>, Moment)> {
        let next = |from| match self.style {
            Style::Time | Style::LooseTime => next_found(text, from, scan::time),
            _ => next_found(text, from, |cursor| scan::date_and_time(cursor, self)),
        };
        if self.nth == 1 {
            return next(0);
        }
        let all = || std::iter::successors(next(0), |(range, _)| next(range.end));
        let index = if self.nth > 0 {
            self.nth as usize - 1
        } else {
            all().count().checked_sub(self.nth.unsigned_abs() as usize)?
        };
        all().nth(index)
    }

    pub(super) fn full_year(&self, two_digits: u32) -> u32 {
        two_digits + if two_digits < self.pivot.into() { 2000 } else { 1900 }
    }

    /// The date of three numbers, whose last is a full year unless `is_short`.
    #[inline]
    pub(super) fn numeric(&self, [a, b, c]: [u32; 3], is_short: bool, separator: char) -> Option<Moment> {
        let year = Some(if is_short { self.full_year(c) } else { c });
        let in_order = |order| match order {
            Order::YearFirst if is_short => Moment::on(Some(self.full_year(a)), b, Some(c)),
            Order::MonthFirst => Moment::on(year, a, Some(b)),
            _ => Moment::on(year, b, Some(a)),
        };
        let is_exception = !self.except.is_empty() && self.except.contains(separator);
        let order = if is_exception { self.order.flipped() } else { self.order };
        in_order(order).or_else(|| self.mixed.then(|| in_order(order.flipped()))?)
    }
}

#[inline]
fn next_found(
    text: &str,
    mut from: usize,
    read: impl Fn(&mut Cursor) -> Option<Moment>,
) -> Option<(Range<usize>, Moment)> {
    loop {
        let start = Class::NonAlnum.run_end(text, from);
        let class = Class::of(char_after(text, start)?);
        // The tail of `13/45/2020` or of `10:61:30` is no date or time of its own.
        let is_tail = matches!(char_before(text, start), Some('/' | '.' | ':'))
            && class == Class::Digit
            && (1..=2).contains(&(start - 1 - Class::Digit.run_start(text, start - 1)));
        let mut cursor = Cursor { text, at: start };
        if !is_tail && let Some(moment) = read(&mut cursor) {
            return Some((start..cursor.at, moment));
        }
        from = class.run_end(text, start);
    }
}

/// The first date at or after `from`, in either order of day and month.
pub fn find_date(text: &str, from: usize) -> Option<Range<usize>> {
    let reading = Reading { mixed: true, ..Reading::default() };
    next_found(text, from, |cursor| scan::date_and_time(cursor, &reading)).map(|(range, _)| range)
}

/// The first time of day at or after `from`.
pub fn find_time(text: &str, from: usize) -> Option<Range<usize>> {
    next_found(text, from, scan::time).map(|(range, _)| range)
}
