//! The vocabulary that all jobs share: tokens, positions, shapes, dates, numbers and dictionaries.

mod case;
mod class;
pub mod date;
mod dictionary;
mod distance;
mod escape;
pub mod number;
mod patterns;
mod position;
pub mod shape;
mod token;

pub use case::{Case, UMLAUTS, push_unaccented, push_without_umlauts};
pub use class::{Class, atoms, char_after, char_before, char_count, is_atom_edge, skip_chars};
pub use dictionary::{Dictionary, Entry};
pub use distance::edit_distance;
pub use escape::Escape;
pub(crate) use position::ordinal_suffix;
pub use position::{Anchor, Boundary, Position, Selector, ordinal, trim_range};
pub use token::{Matches, Token};

/// For `skip_serializing_if`: saved rules leave out what has its usual value.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The text in double quotes, as messages show it: line breaks escaped, and long text cut short.
pub fn quoted(text: &str) -> String {
    const MOST: usize = 60;
    let end = skip_chars(text, 0, MOST as i32).unwrap_or(text.len());
    let shown = serde_json::Value::from(&text[..end]).to_string();
    if end < text.len() { format!("{shown}…") } else { shown }
}
