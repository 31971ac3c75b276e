//! How an entry is packed into 64 bits. The build script writes this layout and the library reads it.

/// The word lists. Bit `n` of an entry says that list `n` holds the word.
pub const FILES: [&str; 13] = [
    "first_names",
    "surnames",
    "words",
    "cities",
    "states",
    "countries",
    "street_types",
    "currencies",
    "honorifics",
    "name_suffixes",
    "particles",
    "company_suffixes",
    "units",
];
/// This many leading lists are in order of frequency, and store a cost for each word.
pub const RANKED: usize = 3;
pub const MONTH_SHIFT: u32 = 16;
pub const WEEKDAY_SHIFT: u32 = 20;
pub const COST_SHIFT: u32 = 24;
pub const COST_BITS: u32 = 5;
/// The unit of a stored cost, in nats.
pub const COST_STEP: f32 = 0.5;
