//! Times from the start of a recording, such as `3:07` and `00:01:02,500`. Unlike a time of day, one does
//! not wrap around, and keeps the layout that it has.

use std::fmt::Write;

use crate::text::number::Decimal;

const MOST_DIGITS: usize = 9;

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the clock that the text starts with, or 0.
pub fn length(text: &str) -> usize {
    let first = digits(text);
    let mut end = first;
    while end < first + 6 && text[end..].strip_prefix(':').is_some_and(|rest| digits(rest) == 2) {
        end += 3;
    }
    match text[end..].strip_prefix(['.', ',']).map_or(0, digits) {
        _ if !(1..=MOST_DIGITS).contains(&first) || end == first => 0,
        decimals @ 1..=MOST_DIGITS => end + 1 + decimals,
        _ => end,
    }
}

/// The clock's seconds, if all of the text is one.
pub fn seconds(text: &str) -> Option<Decimal> {
    (length(text) == text.len()).then_some(())?;
    text.split(':').try_fold(Decimal::ZERO, |sum, field| {
        Some(sum * Decimal::from(60) + field.replace(',', ".").parse::<Decimal>().ok()?)
    })
}

/// Appends the clock moved by so many seconds, unless that is before the start or too fine for its layout.
pub fn push_later(text: &str, by: Decimal, out: &mut String) -> Option<()> {
    let (whole, fraction) = text.split_at(text.find(['.', ',']).unwrap_or(text.len()));
    let decimals = fraction.len().saturating_sub(1);
    let later = seconds(text)?.checked_add(by)?;
    let unit = 10u64.pow(decimals as u32);
    let ticks = later.checked_mul(unit.into()).filter(Decimal::is_integer)?;
    let ticks = u64::try_from(ticks).ok()?;
    let mut size = unit * 60u64.pow(whole.matches(':').count() as u32);
    write!(out, "{:01$}", ticks / size, digits(text)).ok()?;
    while size > unit {
        size /= 60;
        write!(out, ":{:02}", ticks / size % 60).ok()?;
    }
    if decimals > 0 {
        write!(out, "{}{:0decimals$}", &fraction[..1], ticks % unit).ok()?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_carries_and_keeps_its_layout() {
        let later = |text: &str, by: &str| {
            let mut out = String::new();
            push_later(text, by.parse().unwrap(), &mut out).map(|()| out)
        };
        assert_eq!(later("00:59:59,900", "0.25").as_deref(), Some("01:00:00,150"));
        assert_eq!(later("9:50", "45").as_deref(), Some("10:35"));
        assert_eq!(later("01:00.40", "-1.2").as_deref(), Some("00:59.20"));
        for (text, by) in [("0:05", "-6"), ("0:05", "0.5"), ("16:9", "1"), ("", "1")] {
            assert_eq!(later(text, by), None, "{text}");
        }
    }
}
