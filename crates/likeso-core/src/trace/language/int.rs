//! Python's integers: any size, with division that rounds down.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

/// A product with more bits than this fails, so that a wrong guess cannot fill the memory.
const MOST_BITS: u64 = 1 << 22;

/// An integer. `Big` never holds a value that fits `Small`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Int {
    Small(i64),
    Big(Arc<BigInt>),
}

/// An operator on two integers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Min,
    Max,
}

impl Int {
    pub const ZERO: Int = Int::Small(0);

    pub fn parse(text: &str) -> Option<Int> {
        text.parse().map(Int::Small).ok().or_else(|| text.parse().ok().map(Int::from_big))
    }

    fn from_big(big: BigInt) -> Int {
        i64::try_from(&big).map_or_else(|_| Int::Big(Arc::new(big)), Int::Small)
    }

    fn big(&self) -> BigInt {
        match self {
            Int::Small(small) => (*small).into(),
            Int::Big(big) => (**big).clone(),
        }
    }

    /// The nearest `i64`.
    pub fn clamped(&self) -> i64 {
        match self {
            Int::Small(small) => *small,
            Int::Big(big) if big.sign() == Sign::Minus => i64::MIN,
            Int::Big(_) => i64::MAX,
        }
    }

    pub fn bits(&self) -> u64 {
        match self {
            Int::Small(small) => (64 - small.unsigned_abs().leading_zeros()).into(),
            Int::Big(big) => big.bits(),
        }
    }

    pub fn negated(&self) -> Int {
        match self {
            Int::Small(small) if *small != i64::MIN => Int::Small(-small),
            _ => Int::from_big(-self.big()),
        }
    }

    pub fn abs(&self) -> Int {
        if self.clamped() < 0 { self.negated() } else { self.clone() }
    }

    pub fn gcd(&self, other: &Int) -> Int {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) if *a != i64::MIN && *b != i64::MIN => Int::Small(a.gcd(b)),
            _ => Int::from_big(self.big().gcd(&other.big())),
        }
    }
}

impl Op {
    /// `None` where Python would raise.
    #[inline]
    pub fn apply(self, a: &Int, b: &Int) -> Option<Int> {
        if let (&Int::Small(a), &Int::Small(b)) = (a, b) {
            let small = match self {
                Op::Add => a.checked_add(b),
                Op::Sub => a.checked_sub(b),
                Op::Mul => a.checked_mul(b),
                Op::Div | Op::Mod if b == 0 => return None,
                Op::Div | Op::Mod if a == i64::MIN => None,
                Op::Div => Some(Integer::div_floor(&a, &b)),
                Op::Mod => Some(a.mod_floor(&b)),
                Op::Min => Some(a.min(b)),
                Op::Max => Some(a.max(b)),
            };
            if let Some(small) = small {
                return Some(Int::Small(small));
            }
        }
        self.apply_big(a.big(), b.big()).map(Int::from_big)
    }

    #[cold]
    fn apply_big(self, a: BigInt, b: BigInt) -> Option<BigInt> {
        Some(match self {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul if a.bits() + b.bits() > MOST_BITS => return None,
            Op::Mul => a * b,
            Op::Div | Op::Mod if b.sign() == Sign::NoSign => return None,
            Op::Div => a.div_floor(&b),
            Op::Mod => a.mod_floor(&b),
            Op::Min => a.min(b),
            Op::Max => a.max(b),
        })
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Int {
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Int::Small(small) => small.fmt(f),
            Int::Big(big) => big.fmt(f),
        }
    }
}
