//! Dates and times: finding, reading, adjusting and writing them.

mod adjust;
mod cursor;
mod loose;
mod moment;
mod names;
mod read;
mod scan;
mod write;

pub use adjust::Adjustment;
pub use moment::Moment;
pub use names::{NameList, Names};
pub use read::{Order, Reading, Style, find_date, find_time};
pub use write::{Field, Part, write};
