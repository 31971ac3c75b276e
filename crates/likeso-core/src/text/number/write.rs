//! Writes numbers.

use std::iter::repeat_n;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::Mark;
use crate::text::is_default;
use crate::text::position::ordinal_suffix;

/// How the digits before the decimal mark are grouped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    /// `1234567`
    #[default]
    None,
    /// `1,234,567`, with this separator.
    Thousands(char),
    /// `12,34,567`
    Indian,
}

/// How the sign is shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    /// `-5` and `5`
    #[default]
    Minus,
    /// `-5` and `+5`
    Always,
    /// `(5)` and `5`
    Brackets,
    /// `5` and `5`
    Never,
}

/// A way to write a number. It never rounds.
///
/// ```
/// use likeso_core::text::number::{Decimal, Format, Grouping};
/// let format = Format { decimals: 2, grouping: Grouping::Indian, ..Format::default() };
/// let mut out = String::new();
/// format.push(Decimal::new(12345675, 1), &mut out);
/// assert_eq!(out, "12,34,567.50");
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Format {
    /// Zeros in front make up this many digits before the mark.
    #[serde(skip_serializing_if = "is_default")]
    pub digits: u8,
    /// Zeros behind make up this many decimals.
    #[serde(skip_serializing_if = "is_default")]
    pub decimals: u8,
    /// Whether further zeros at the end of the decimals stay.
    #[serde(skip_serializing_if = "is_default")]
    pub keep_zeros: bool,
    /// The decimal mark.
    #[serde(skip_serializing_if = "is_default")]
    pub mark: Mark,
    /// The groups of digits.
    #[serde(skip_serializing_if = "is_default")]
    pub grouping: Grouping,
    /// The sign.
    #[serde(skip_serializing_if = "is_default")]
    pub sign: Sign,
    /// A currency symbol between the sign and the digits.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: Option<char>,
    /// Whether `st`, `nd`, `rd` or `th` follows.
    #[serde(skip_serializing_if = "is_default")]
    pub ordinal: bool,
    /// Spaces make up these widths before and after the mark, so that a column's marks line up.
    #[serde(skip_serializing_if = "is_default")]
    pub align: (u8, u8),
}

impl Format {
    /// Appends the number.
    pub fn push(&self, value: Decimal, out: &mut String) {
        let mut buffer = [b'0'; 40];
        let first = fill_digits(value.mantissa().unsigned_abs(), &mut buffer);
        let point = buffer.len() - value.scale() as usize;
        let whole = &buffer[first.min(point - 1)..point];
        let mut fraction = &buffer[point..];
        while !self.keep_zeros && fraction.last() == Some(&b'0') {
            fraction = &fraction[..fraction.len() - 1];
        }

        let negative = value.is_sign_negative() && !value.is_zero();
        let sign = match self.sign {
            Sign::Brackets if negative => Some('('),
            Sign::Minus | Sign::Always if negative => Some('-'),
            Sign::Always => Some('+'),
            _ => None,
        };
        let width = whole.len().max(self.digits.into());
        out.extend(repeat_n(
            ' ',
            usize::from(self.align.0).saturating_sub(width + usize::from(sign.is_some())),
        ));
        out.extend(sign);
        out.extend(self.symbol);
        for (index, digit) in repeat_n(&b'0', width - whole.len()).chain(whole).enumerate() {
            if index > 0 {
                out.extend(self.grouping.separator_before(width - index));
            }
            out.push(*digit as char);
        }

        let decimals = fraction.len().max(self.decimals.into());
        if decimals > 0 || self.align.1 > 0 {
            out.push(self.mark.symbol());
        }
        out.extend(fraction.iter().map(|digit| *digit as char));
        out.extend(repeat_n('0', decimals - fraction.len()));
        if self.ordinal {
            let last_two =
                whole.iter().rev().take(2).rev().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
            out.push_str(ordinal_suffix(last_two));
        }
        out.extend((sign == Some('(')).then_some(')'));
        out.extend(repeat_n(' ', usize::from(self.align.1).saturating_sub(decimals)));
    }
}

impl Grouping {
    fn separator_before(self, digits_left: usize) -> Option<char> {
        match self {
            Grouping::Thousands(separator) if digits_left.is_multiple_of(3) => Some(separator),
            Grouping::Indian if digits_left >= 3 && digits_left % 2 == 1 => Some(','),
            _ => None,
        }
    }
}

/// Writes the digits at the end of the buffer, and gives the index of the first.
fn fill_digits(mut number: u128, buffer: &mut [u8; 40]) -> usize {
    let mut at = buffer.len();
    // Dividing 128 bits is slow, and few numbers need it.
    while number > u128::from(u64::MAX) {
        at -= 1;
        buffer[at] = b'0' + (number % 10) as u8;
        number /= 10;
    }
    let mut small = number as u64;
    while small > 0 {
        at -= 1;
        buffer[at] = b'0' + (small % 10) as u8;
        small /= 10;
    }
    at
}

/// Appends a whole number, with zeros in front to make up `width` digits, 40 at most.
#[inline]
pub fn push_integer(number: i64, width: usize, out: &mut String) {
    if (0..100).contains(&number) && width <= 2 {
        if number >= 10 || width == 2 {
            out.push((b'0' + number as u8 / 10) as char);
        }
        return out.push((b'0' + number as u8 % 10) as char);
    }
    let mut buffer = [b'0'; 40];
    let first = fill_digits(number.unsigned_abs().into(), &mut buffer);
    out.extend((number < 0).then_some('-'));
    out.extend(
        buffer[first.min(buffer.len().saturating_sub(width.max(1)))..].iter().map(|digit| *digit as char),
    );
}
