//! Numbers as people write them. All arithmetic is exact, on up to 28 digits.

mod read;
mod round;
mod unit;
mod write;

pub use read::{Mark, Notation, find, is_currency, next_word};
pub use round::{Direction, Rounding};
pub use rust_decimal::Decimal;
pub use unit::Unit;
pub use write::{Format, Grouping, Sign, push_integer};
