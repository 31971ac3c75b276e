//! Units of measure, for columns that mix several of one kind.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// A unit's spellings in lower case, and its size as digits and decimal places.
type Row = (&'static str, i64, u32);

/// Mass, length, volume and time.
const KINDS: [&[Row]; 4] = [
    &[
        ("g gr gram grams", 1, 0),
        ("kg kgs kilo kilos kilogram kilograms", 1000, 0),
        ("mg milligram milligrams", 1, 3),
        ("mcg ug µg μg", 1, 6),
        ("t tonne tonnes", 1_000_000, 0),
        ("lb lbs pound pounds", 45_359_237, 5),
        ("oz ounce ounces", 28_349_523_125, 9),
    ],
    &[
        ("m metre metres meter meters", 1, 0),
        ("km", 1000, 0),
        ("cm", 1, 2),
        ("mm", 1, 3),
        ("in inch inches \" ″", 254, 4),
        ("ft foot feet ' ′", 3048, 4),
        ("yd yard yards", 9144, 4),
        ("mi mile miles", 1_609_344, 3),
    ],
    &[("l litre litres liter liters", 1, 0), ("dl", 1, 1), ("cl", 1, 2), ("ml", 1, 3)],
    &[
        ("s sec secs second seconds", 1, 0),
        ("ms", 1, 3),
        ("us µs μs", 1, 6),
        ("ns", 1, 9),
        ("min m mins minute minutes", 60, 0),
        ("h hr hrs hour hours", 3600, 0),
        ("d day days", 86_400, 0),
        ("w wk week weeks", 604_800, 0),
    ],
];

/// A unit of mass, length, volume or time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Unit {
    kind: u8,
    index: u8,
}

impl Unit {
    /// The units that a word may name, in any letter case: `m` is a metre or a minute.
    pub fn named(word: &str) -> impl Iterator<Item = Unit> + '_ {
        (0..KINDS.len() as u8).filter_map(move |kind| Unit { kind, index: 0 }.sibling(word))
    }

    /// The unit of the same kind that the word names.
    pub fn sibling(self, word: &str) -> Option<Unit> {
        self.siblings().find(|unit| unit.spellings().any(|spelling| spelling.eq_ignore_ascii_case(word)))
    }

    /// All units of its kind.
    pub fn siblings(self) -> impl Iterator<Item = Unit> {
        (0..KINDS[usize::from(self.kind)].len() as u8).map(move |index| Unit { index, ..self })
    }

    /// Its spellings in lower case, its symbol first.
    pub fn spellings(self) -> impl Iterator<Item = &'static str> {
        self.row().0.split(' ')
    }

    /// Its size in grams, metres, litres or seconds.
    pub fn size(self) -> Decimal {
        Decimal::new(self.row().1, self.row().2)
    }

    fn row(self) -> Row {
        KINDS[usize::from(self.kind)][usize::from(self.index)]
    }
}

impl From<Unit> for String {
    fn from(unit: Unit) -> String {
        unit.spellings().take(1).collect()
    }
}

impl TryFrom<String> for Unit {
    type Error = String;

    fn try_from(symbol: String) -> Result<Unit, String> {
        let unit = Unit::named(&symbol).find(|unit| String::from(*unit) == symbol);
        unit.ok_or_else(|| format!("there is no unit {symbol:?}"))
    }
}
