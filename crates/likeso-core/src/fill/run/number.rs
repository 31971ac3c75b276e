//! Runs the steps that work on numbers.

use crate::fill::language::{NumberStep, Operator};
use crate::text::number::Decimal;

const COMPACT_SUFFIXES: [&str; 5] = ["", "K", "M", "B", "T"];

pub fn calculate(left: Decimal, operator: Operator, right: Decimal) -> Option<Decimal> {
    match operator {
        Operator::Plus => left.checked_add(right),
        Operator::Minus => left.checked_sub(right),
        Operator::Times => left.checked_mul(right),
        Operator::Over => left.checked_div(right),
        Operator::PercentOff => left.checked_mul(Decimal::ONE.checked_sub(right / Decimal::ONE_HUNDRED)?),
        Operator::PercentOn => left.checked_mul(Decimal::ONE.checked_add(right / Decimal::ONE_HUNDRED)?),
        Operator::Least => Some(left.min(right)),
        Operator::Greatest => Some(if right > left { right } else { left }),
    }
}

/// The number before it is rounded.
#[inline]
pub fn scale(step: &NumberStep, value: Decimal) -> Option<Decimal> {
    let value = step.times.map_or(Some(value), |times| value.checked_mul(times))?;
    let value = step.over.map_or(Some(value), |over| value.checked_div(over))?;
    step.plus.map_or(Some(value), |plus| value.checked_add(plus))
}

#[inline]
pub fn write(step: &NumberStep, value: Decimal, out: &mut String) -> Option<()> {
    let round = |value| step.round.map_or(Some(value), |rounding| rounding.apply(value));
    let (mut exact, mut power) = (scale(step, value)?, 0);
    let mut value = round(exact)?;
    while step.compact && value.abs() >= Decimal::ONE_THOUSAND && power + 1 < COMPACT_SUFFIXES.len() {
        (exact, power) = (exact / Decimal::ONE_THOUSAND, power + 1);
        value = round(exact)?;
    }
    match &step.range {
        Some((low, separator, high)) => {
            step.format.push(value.checked_add(*low)?, out);
            out.push_str(separator);
            step.format.push(value.checked_add(*high)?, out);
        }
        None => step.format.push(value, out),
    }
    out.push_str(COMPACT_SUFFIXES[power]);
    Some(())
}
