//! The layouts of dates and times that are known wherever they stand in a text.

use jiff::civil::{ISOWeekDate, Weekday};

use super::cursor::{Cursor, value};
use super::{Moment, Reading};
use crate::text::{Class, Entry};

/// A date here, with the weekday before it and the time before or after it.
#[inline]
pub fn date_and_time(cursor: &mut Cursor, reading: &Reading) -> Option<Moment> {
    if let Some(date) = cursor.attempt(|cursor| date(cursor, reading)) {
        return Some(with_time_after(cursor, date));
    }
    if Class::Letter.is_at(cursor.text, cursor.at) {
        let weekday = cursor.word();
        cursor.gap();
        let date =
            date(cursor, reading).filter(|_| weekday.len() > 2 && Entry::of(weekday).weekday().is_some())?;
        return Some(with_time_after(cursor, date));
    }
    let time = time(cursor)?;
    cursor.gap();
    Some(date(cursor, reading)?.with_time_of(time))
}

#[inline]
fn with_time_after(cursor: &mut Cursor, mut date: Moment) -> Moment {
    if cursor.rest().is_empty() || date.time.is_some() {
        return date;
    }
    let found = cursor.attempt(|cursor| {
        let gap = cursor.gap();
        let is_iso = cursor.one_of(&["t", "at", "um", "à"]) == Some(0);
        cursor.gap();
        cursor.attempt(time).or_else(|| {
            (is_iso || gap == "_" || gap == "-" || (gap == " " && date.year.is_some()))
                .then(|| packed_time(cursor))?
        })
    });
    let Some(time) = found else { return date };
    if date.year.is_none() {
        // As in `Mon Jan  2 15:04:05 UTC 2006`.
        let year = cursor.attempt(|cursor| {
            cursor.gap();
            cursor.word();
            cursor.gap();
            cursor.number(4, 4).filter(|year| (1900..2200).contains(year))
        });
        date.year = year.map(|year| year as i16);
    }
    date.with_time_of(time)
}

#[inline]
fn date(cursor: &mut Cursor, reading: &Reading) -> Option<Moment> {
    let digits = cursor.digits();
    match digits.len() {
        0 => month_first(cursor, reading),
        1 | 2 => small_first(cursor, value(digits), reading),
        4 => year_first(cursor, value(digits)),
        8 => packed_date(digits, reading),
        12 | 14 => Some(
            packed_date(&digits[..8], reading)?.with_time_of(clock_digits(&digits[8..]).unwrap_or_default()),
        ),
        _ => None,
    }
}

fn skip_ordinal(cursor: &mut Cursor) {
    cursor.one_of(&["st", "nd", "rd", "th", "er", "º"]);
}

/// The gap around a month's name, with the "of" or "de" in it.
fn gap_with_filler<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let gap = cursor.gap();
    if cursor.one_of(&["of", "de", "del"]).is_some() {
        cursor.gap();
    }
    gap
}

/// A year that is not the hour of a time.
#[inline]
fn year(cursor: &mut Cursor, reading: &Reading) -> Option<u32> {
    let digits = cursor.digits();
    match digits.len() {
        4 => Some(value(digits)).filter(|year| *year >= 1000),
        2 if !matches!(cursor.rest(), [b':', b'0'..=b'9', ..]) => Some(reading.full_year(value(digits))),
        _ => None,
    }
}

fn year_after_name(cursor: &mut Cursor, reading: &Reading) -> Option<u32> {
    cursor.attempt(|cursor| {
        gap_with_filler(cursor);
        year(cursor, reading)
    })
}

fn month_first(cursor: &mut Cursor, reading: &Reading) -> Option<Moment> {
    let name = cursor.word();
    cursor.gap();
    let digits = cursor.digits();
    if !matches!(digits.len(), 1 | 2 | 4) {
        return None;
    }
    let month = super::cursor::month_named(name)?;
    if digits.len() == 4 {
        return Moment::on(Some(value(digits)), month, None);
    }
    skip_ordinal(cursor);
    Moment::on(year_after_name(cursor, reading), month, Some(value(digits)))
}

#[inline]
fn small_first(cursor: &mut Cursor, first: u32, reading: &Reading) -> Option<Moment> {
    let numeric = cursor.attempt(|cursor| {
        let gap = cursor.gap();
        let separator = gap.chars().next().filter(|c| !matches!(c, ':' | ','))?;
        let digits = cursor.digits();
        if digits.len() == 4
            && separator != ' '
            && !matches!(cursor.rest(), [b'-' | b'/' | b'.', b'0'..=b'9', ..])
        {
            return Moment::on(Some(value(digits)).filter(|year| (1900..2200).contains(year)), first, None)
                .filter(|moment| moment.year.is_some());
        }
        if !(1..=2).contains(&digits.len()) || cursor.gap() != gap {
            return None;
        }
        let last = cursor.digits();
        // A fourth number after the same separator makes it an address or a version.
        let runs_on = separator == '.' && matches!(cursor.rest(), [b'.', b'0'..=b'9', ..]);
        let is_year = last.len() == 4 || (last.len() == 2 && separator != ' ' && !runs_on);
        is_year.then(|| reading.numeric([first, value(digits), value(last)], last.len() == 2, separator))?
    });
    numeric.or_else(|| {
        skip_ordinal(cursor);
        gap_with_filler(cursor);
        let month = cursor.month()?;
        Moment::on(year_after_name(cursor, reading), month, Some(first))
    })
}

#[inline]
fn year_first(cursor: &mut Cursor, year: u32) -> Option<Moment> {
    if year < 1000 {
        return None;
    }
    let gap = cursor.gap();
    if cursor.eat(b'W') {
        let week = cursor.number(2, 2)?;
        cursor.eat(b'-').then_some(())?;
        return week_date(year, week, cursor.number(1, 1)?);
    }
    let named = cursor.month();
    let month = named.or_else(|| cursor.number(1, 2))?;
    let day = cursor.attempt(|cursor| {
        let second_gap = cursor.gap();
        (named.is_some() || second_gap == gap || second_gap == "月").then(|| cursor.number(1, 2))?
    });
    if cursor.text[cursor.at..].starts_with('日') {
        cursor.at += '日'.len_utf8();
    }
    let is_month_alone = named.is_some() || (matches!(gap, "-" | "/" | "年") && (1900..2200).contains(&year));
    (day.is_some() || is_month_alone).then(|| Moment::on(Some(year), month, day))?
}

pub fn week_date(year: u32, week: u32, weekday: u32) -> Option<Moment> {
    let weekday = Weekday::from_monday_one_offset(weekday.try_into().ok()?).ok()?;
    let date = ISOWeekDate::new(year.try_into().ok()?, week.try_into().ok()?, weekday).ok()?.date();
    Some(Moment::default().with_date(date))
}

/// Eight digits: year first if that gives a likely date, else year last.
fn packed_date(digits: &[u8], reading: &Reading) -> Option<Moment> {
    let part = |start: usize, end: usize| value(&digits[start..end]);
    let is_likely = |moment: &Moment| moment.year.is_some_and(|year| (1500..2500).contains(&year));
    Moment::on(Some(part(0, 4)), part(4, 6), Some(part(6, 8))).filter(is_likely).or_else(|| {
        reading.numeric([part(0, 2), part(2, 4), part(4, 8)], false, Reading::PACKED).filter(is_likely)
    })
}

pub fn clock(hour: u32, minute: u32, second: u32) -> Option<Moment> {
    (minute < 60 && second < 60).then(|| Moment::at((hour * 3600 + minute * 60 + second) as i32))
}

/// `HHMM` or `HHMMSS`.
fn clock_digits(digits: &[u8]) -> Option<Moment> {
    let hour = matches!(digits.len(), 4 | 6).then(|| value(&digits[..2])).filter(|hour| *hour < 24)?;
    clock(hour, value(&digits[2..4]), value(&digits[4..]))
}

fn packed_time(cursor: &mut Cursor) -> Option<Moment> {
    let time = clock_digits(cursor.digits())
        .filter(|_| !matches!(cursor.rest(), [b'-' | b'/' | b',', b'0'..=b'9', ..]))?;
    Some(Moment { zone: cursor.attempt(zone), ..time })
}

/// `18:25`, `6:25:57.123 p.m. +02:00`, `6pm` or `18h25`.
#[inline]
pub fn time(cursor: &mut Cursor) -> Option<Moment> {
    let mut hour = cursor.number(1, 2)?;
    let after = |cursor: &mut Cursor, marks: &[u8], least: usize| {
        cursor
            .attempt(|cursor| marks.iter().any(|mark| cursor.eat(*mark)).then(|| cursor.number(least, 2))?)
    };
    let minute = after(cursor, b":", 2).or_else(|| after(cursor, b"h", 1));
    let second = minute.and_then(|_| after(cursor, b":", 2));
    let millisecond = second.and_then(|_| cursor.attempt(milliseconds));
    let dotted_minute = if minute.is_none() { after(cursor, b".", 2) } else { None };
    let dotted_second = dotted_minute.and_then(|_| after(cursor, b".", 2));
    match cursor.attempt(afternoon) {
        Some(is_afternoon) if hour <= 12 => hour = hour % 12 + if is_afternoon { 12 } else { 0 },
        _ if minute.is_none() => return None,
        _ => {}
    }
    let time = clock(hour, minute.or(dotted_minute).unwrap_or(0), second.or(dotted_second).unwrap_or(0))?;
    Some(Moment {
        millisecond: millisecond.unwrap_or(0),
        zone: second.and_then(|_| cursor.attempt(zone)),
        ..time
    })
}

fn milliseconds(cursor: &mut Cursor) -> Option<i16> {
    (cursor.eat(b'.') || cursor.eat(b',')).then_some(())?;
    let digits = cursor.digits();
    let kept = &digits[..digits.len().min(3)];
    (!kept.is_empty()).then(|| (value(kept) * 10u32.pow(3 - kept.len() as u32)) as i16)
}

fn afternoon(cursor: &mut Cursor) -> Option<bool> {
    cursor.eat(b' ');
    let (letter, length) = match cursor.rest() {
        [letter, b'.', b'm' | b'M', b'.', ..] => (*letter, 4),
        [letter, b'm' | b'M', ..] => (*letter, 2),
        _ => return None,
    };
    let is_afternoon = [b'a', b'p'].iter().position(|known| *known == letter.to_ascii_lowercase())? == 1;
    cursor.at += length;
    (!Class::Letter.is_at(cursor.text, cursor.at)).then_some(is_afternoon)
}

fn zone(cursor: &mut Cursor) -> Option<i16> {
    if cursor.eat(b'Z') {
        return Some(0);
    }
    cursor.eat(b' ');
    let sign = if cursor.eat(b'+') { 1 } else { cursor.eat(b'-').then_some(-1)? };
    let (hours, minutes) = match cursor.digits() {
        digits @ [_, _, _, _] => (value(&digits[..2]), value(&digits[2..])),
        digits @ [_, _] if cursor.eat(b':') => (value(digits), cursor.number(2, 2)?),
        _ => return None,
    };
    // `09:00:00-11:30:00` is a range.
    (hours <= 14 && minutes % 15 == 0 && !cursor.eat(b':')).then_some(sign * (hours * 60 + minutes) as i16)
}
