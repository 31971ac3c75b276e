//! Rounding to any step.

use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};

use crate::text::is_default;

/// Which neighbouring step a value goes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// The nearest, with halves away from zero, as in spreadsheets.
    Nearest,
    /// The lower.
    Down,
    /// The higher.
    Up,
    /// The one nearer to zero.
    TowardZero,
}

impl Direction {
    /// The direction as it reads between "rounded" and a step.
    pub fn english(self) -> &'static str {
        match self {
            Direction::Nearest => "to the nearest",
            Direction::Down => "down to",
            Direction::Up => "up to",
            Direction::TowardZero => "toward zero to",
        }
    }
}

/// Rounding to the values `origin + n × step`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rounding {
    /// Which way to go.
    pub direction: Direction,
    /// The distance between results.
    pub step: Decimal,
    /// One of the results.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Decimal,
}

impl Rounding {
    /// The rounded value, or `None` if the step is zero or the result too large.
    pub fn apply(&self, value: Decimal) -> Option<Decimal> {
        let strategy = match self.direction {
            Direction::Nearest => RoundingStrategy::MidpointAwayFromZero,
            Direction::Down => RoundingStrategy::ToNegativeInfinity,
            Direction::Up => RoundingStrategy::ToPositiveInfinity,
            Direction::TowardZero => RoundingStrategy::ToZero,
        };
        if self.step.mantissa() == 1 && self.origin.is_zero() {
            return Some(value.round_dp_with_strategy(self.step.scale(), strategy));
        }
        let steps = value.checked_sub(self.origin)?.checked_div(self.step)?;
        steps.round_dp_with_strategy(0, strategy).checked_mul(self.step)?.checked_add(self.origin)
    }
}
