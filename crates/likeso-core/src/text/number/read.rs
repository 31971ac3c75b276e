//! Finds numbers in text and reads their values.

use std::ops::Range;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::Unit;
use crate::text::{Class, char_after, char_before, is_default};

/// The decimal mark. The other of the two groups thousands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// `1,234.5`
    #[default]
    Point,
    /// `1.234,5` or `1 234,5`
    Comma,
}

impl Mark {
    /// The mark itself.
    pub fn symbol(self) -> char {
        if self == Mark::Point { '.' } else { ',' }
    }

    fn groups_with(self, c: char) -> bool {
        match c {
            '\'' | '’' | '\u{a0}' | '\u{202f}' => true,
            ',' => self == Mark::Point,
            '.' | ' ' => self == Mark::Comma,
            _ => false,
        }
    }
}

/// How a column writes its numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notation {
    /// The decimal mark.
    #[serde(skip_serializing_if = "is_default")]
    pub mark: Mark,
    /// If not 0, what a `K` after the number multiplies it by; `M`, `B` or `G`, and `T` are its powers.
    #[serde(skip_serializing_if = "is_default")]
    pub kilo: u16,
    /// If given, a unit of its kind follows the number, and the value is converted to this one.
    #[serde(skip_serializing_if = "is_default")]
    pub unit: Option<Unit>,
}

/// Whether the character is a currency symbol.
pub fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20c0}')
}

fn is_sign(c: char) -> bool {
    matches!(c, '-' | '−' | '+')
}

/// The first number at or after `from`, with its sign.
pub fn find(text: &str, from: usize, mark: Mark) -> Option<Range<usize>> {
    let digits = Class::Digit.next_run(text, from)?;
    let mut start = digits.start;
    let after_mark = start > from && char_before(text, start) == Some(mark.symbol());
    let bare_fraction = after_mark
        && mark == Mark::Point
        && char_before(text, start - 1).is_none_or(|c| c == ' ' || is_sign(c) || is_currency(c));
    let mut end = digits.end;
    if bare_fraction {
        start -= 1;
    } else {
        end = if digits.len() <= 3 && !text[start..].starts_with('0') {
            groups_end(text, end, mark)
        } else {
            end
        };
        if char_after(text, end) == Some(mark.symbol()) && Class::Digit.is_at(text, end + 1) {
            end = Class::Digit.run_end(text, end + 1);
        }
    }
    let symbol = char_before(text, start).filter(|c| is_currency(*c)).map_or(0, char::len_utf8);
    // After a letter or digit, a hyphen joins and is no sign.
    if let Some(sign) = char_before(text, start - symbol).filter(|c| is_sign(*c))
        && let signed = start - symbol - sign.len_utf8()
        && signed >= from
        && !Class::Alnum.is_before(text, signed)
    {
        start = signed;
    }
    Some(start..exponent_end(text, end))
}

/// The end of the groups of three digits, or of India's twos and a three, that start at `at`.
fn groups_end(text: &str, mut at: usize, mark: Mark) -> usize {
    let Some(separator) = char_after(text, at).filter(|c| mark.groups_with(*c)) else { return at };
    let mut end = at;
    while char_after(text, at) == Some(separator) {
        let start = at + separator.len_utf8();
        at = Class::Digit.run_end(text, start);
        match at - start {
            3 => end = at,
            2 if separator == ',' => {}
            _ => break,
        }
    }
    end
}

fn exponent_end(text: &str, at: usize) -> usize {
    let start = match &text.as_bytes()[at..] {
        [b'e' | b'E', b'+' | b'-', ..] => at + 2,
        [b'e' | b'E', ..] => at + 1,
        _ => return at,
    };
    let end = Class::Digit.run_end(text, start);
    if (1..=2).contains(&(end - start)) && !Class::Letter.is_at(text, end) { end } else { at }
}

impl Notation {
    /// The value of the first number in the text. `(5)` and `5-` are negative.
    ///
    /// Gives `None` if there is none, if it has more than 28 digits, or if it runs on in another notation.
    ///
    /// ```
    /// use likeso_core::text::number::Notation;
    /// let read = |text| Notation::default().read(text).map(|value| value.to_string());
    /// assert_eq!(read("-$1,234.50").as_deref(), Some("-1234.50"));
    /// assert_eq!(read("1.234,50"), None);
    /// ```
    pub fn read(self, text: &str) -> Option<Decimal> {
        let range = find(text, 0, self.mark)?;
        let (before, number, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
        if matches!(after.as_bytes(), [b'.' | b',', b'0'..=b'9', ..]) {
            return None;
        }
        let mut value = parse(number, self.mark)?;
        if self.kilo > 0 {
            value = (0..magnitude(after, self.kilo))
                .try_fold(value, |value, _| value.checked_mul(self.kilo.into()))?;
        }
        if let Some(unit) = self.unit {
            value = self.measure(unit, value, after)?.checked_div(unit.size())?;
        }
        if is_marked_negative(before, after) {
            value.set_sign_negative(true);
        }
        Some(value)
    }

    /// The size of a number with the unit after it, and of the quantities that follow on, as in `1h 30m`.
    fn measure(self, kind: Unit, mut number: Decimal, mut after: &str) -> Option<Decimal> {
        let mut total = Decimal::ZERO;
        loop {
            let word = next_word(after);
            total = total.checked_add(number.checked_mul(kind.sibling(word)?.size())?)?;
            let rest = after.trim_start()[word.len()..].trim_start();
            let digits = Class::Digit.run_end(rest, 0);
            if digits == 0 || kind.sibling(next_word(&rest[digits..])).is_none() {
                return Some(total);
            }
            (number, after) = (parse(&rest[..digits], self.mark)?, &rest[digits..]);
        }
    }
}

fn is_marked_negative(before: &str, after: &str) -> bool {
    if before.is_empty() && after.is_empty() {
        return false;
    }
    let is_filler = |c: char| c.is_whitespace() || is_currency(c);
    match (before.trim_matches(is_filler), after.trim_matches(is_filler)) {
        ("(", ")") | ("", "-") => true,
        ("-" | "−", _) => before.contains(is_currency),
        _ => false,
    }
}

fn parse(number: &str, mark: Mark) -> Option<Decimal> {
    let (mut mantissa, mut scale, mut in_fraction) = (0i128, 0i32, false);
    for (at, byte) in number.bytes().enumerate() {
        match byte {
            b'0'..=b'9' if mantissa >= 1 << 96 => return None,
            b'0'..=b'9' => {
                mantissa = mantissa * 10 + i128::from(byte - b'0');
                scale += i32::from(in_fraction);
            }
            b'e' | b'E' => {
                scale -= number[at + 1..].parse::<i32>().ok()?;
                break;
            }
            _ => in_fraction |= byte == mark.symbol() as u8,
        }
    }
    if scale < 0 {
        mantissa = mantissa.checked_mul(10i128.checked_pow(scale.unsigned_abs())?)?;
    }
    let signed = if number.starts_with(['-', '−']) { -mantissa } else { mantissa };
    Decimal::try_from_i128_with_scale(signed, scale.max(0) as u32).ok()
}

/// The letters that the text starts with after any spaces, or the mark for feet or inches.
pub fn next_word(text: &str) -> &str {
    let text = text.trim_start();
    let mark = char_after(text, 0).filter(|c| "'\"′″".contains(*c));
    &text[..mark.map_or(Class::Letter.run_end(text, 0), char::len_utf8)]
}

/// The power of a thousand that the start of the text names.
fn magnitude(after: &str, kilo: u16) -> u32 {
    let word = next_word(after);
    if kilo == 1024 && word.eq_ignore_ascii_case("b") {
        return 0; // Bytes, not billions.
    }
    let names: [&[&str]; 4] = [
        &["k", "kb", "kib", "thousand"],
        &["m", "mb", "mib", "mn", "million"],
        &["b", "g", "gb", "gib", "bn", "billion"],
        &["t", "tb", "tib", "trillion"],
    ];
    let position = names.iter().position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(word)));
    position.map_or(0, |index| index as u32 + 1)
}
