//! The shortcut for a cell that is just a number, such as -1234.5678, and is at most rounded to a decimal place.

use crate::fill::language::NumberStep;
use crate::text::number::{Decimal, Direction, Format, Notation};
use crate::text::shape::lanes;

/// Any number of this many digits fits in 64 bits.
const MOST_DIGITS: usize = 18;

#[derive(Debug)]
pub struct QuickNumber {
    mark: u8,
    decimals: usize,
    direction: Direction,
    format: Format,
    /// Whether the format is just the digits, with a minus sign and exactly `decimals` decimals.
    is_plain: bool,
    /// Whether it writes a whole number as just its digits, perhaps with zeros in front.
    only_pads: bool,
}

impl QuickNumber {
    pub fn new(step: &NumberStep) -> Option<QuickNumber> {
        let (direction, decimals) = match step.round {
            Some(rounding) if rounding.step.mantissa() == 1 && rounding.origin.is_zero() => {
                (rounding.direction, rounding.step.scale() as u8)
            }
            Some(_) => return None,
            None => (Direction::TowardZero, MOST_DIGITS as u8),
        };
        let only_rounds = NumberStep {
            notation: Notation { unit: None, ..step.notation },
            round: step.round,
            format: step.format,
            ..NumberStep::default()
        };
        let format = step.format;
        let plain = Format {
            decimals,
            digits: format.digits.min(1),
            keep_zeros: format.keep_zeros,
            mark: step.notation.mark,
            ..Format::default()
        };
        (*step == only_rounds).then_some(QuickNumber {
            mark: step.notation.mark.symbol() as u8,
            decimals: decimals.into(),
            direction,
            format,
            is_plain: format == plain,
            only_pads: step.round.is_none()
                && format == Format { decimals: 0, digits: format.digits, ..plain },
        })
    }

    /// Appends the result. False, with nothing appended, where the evaluator must decide.
    #[inline]
    pub fn write(&self, text: &str, out: &mut String) -> bool {
        let (is_negative, digits) =
            text.as_bytes().strip_prefix(b"-").map_or((false, text.as_bytes()), |rest| (true, rest));
        if digits.len() > MOST_DIGITS {
            return false;
        }
        let others = lanes::places(digits, |block| !lanes::within(block, b'0', b'9'));
        let (whole, fraction) = match digits.split_at(digits.len().min(others.trailing_zeros() as usize)) {
            ([], _) => return false,
            (whole, []) => (whole, &[][..]),
            (whole, [mark, rest @ ..])
                if *mark == self.mark && !rest.is_empty() && others == 1 << whole.len() =>
            {
                (whole, rest)
            }
            _ => return false,
        };
        if self.only_pads && fraction.is_empty() && !is_negative {
            let significant = lanes::places(whole, |block| lanes::within(block, b'1', b'9'));
            let shown = &text[(significant.trailing_zeros() as usize).min(whole.len() - 1)..];
            (shown.len()..self.format.digits.into()).for_each(|_| out.push('0'));
            lanes::push_str(out, shown);
            return true;
        }
        let (kept, dropped) = fraction.split_at(self.decimals.min(fraction.len()));
        let is_inexact = || dropped.iter().any(|digit| *digit != b'0');
        let grows = match self.direction {
            Direction::Nearest => dropped.first().is_some_and(|digit| *digit >= b'5'),
            Direction::Down => is_negative && is_inexact(),
            Direction::Up => !is_negative && is_inexact(),
            Direction::TowardZero => false,
        };
        // Mostly the result is the cell's own start, with its last digit raised by one or not at all.
        let last = kept.last().unwrap_or(&whole[whole.len() - 1]) + u8::from(grows);
        if self.is_plain && kept.len() == self.decimals && last <= b'9' && whole[0] != b'0' {
            let length = usize::from(is_negative) + whole.len() + usize::from(!kept.is_empty()) + kept.len();
            lanes::push_str(out, &text[..length - 1]);
            out.push(char::from(last & 127));
            return true;
        }
        let size = whole.iter().chain(kept).fold(0, |size, digit| size * 10 + i64::from(digit - b'0'))
            + i64::from(grows);
        self.format.push(Decimal::new(if is_negative { -size } else { size }, kept.len() as u32), out);
        true
    }
}
