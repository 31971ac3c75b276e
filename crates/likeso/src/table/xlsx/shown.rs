//! What a cell shows: its value through its number format.

use std::borrow::Cow;

use calamine::{DataRef, Style};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use crate::table::cells::Kind;

/// The number format of each of a workbook's styles. `None` stands for General.
pub(super) struct Formats {
    formats: Vec<Option<NumberFormat>>,
    options: FormatOptions,
}

impl Formats {
    pub fn new(styles: &[Style], is_1904: bool) -> Self {
        let parse = |style: &Style| {
            let format = style.number_format.as_ref()?;
            // These two follow the reader's region, and Excel shows four-digit years for them.
            let code = match format.format_id {
                Some(14) => "m/d/yyyy",
                Some(22) => "m/d/yyyy h:mm",
                _ => &format.format_code,
            };
            let is_general = code.eq_ignore_ascii_case("general") || code == "@";
            NumberFormat::parse(code).ok().filter(|_| !is_general)
        };
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        Self { formats: styles.iter().map(parse).collect(), options }
    }

    pub fn show<'a>(&self, value: &'a DataRef, style: usize) -> (Cow<'a, str>, Kind) {
        let number = match value {
            DataRef::Int(number) => *number as f64,
            DataRef::Float(number) => *number,
            DataRef::DateTime(moment) => moment.as_f64(),
            DataRef::SharedString(text) => return ((*text).into(), Kind::Text),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                return (text.into(), Kind::Text);
            }
            DataRef::Bool(truth) => return (if *truth { "TRUE" } else { "FALSE" }.into(), Kind::Text),
            DataRef::Error(error) => return (error.to_string().into(), Kind::Text),
            DataRef::Empty => return ("".into(), Kind::Missing),
        };
        match self.formats.get(style).and_then(Option::as_ref) {
            // Accounting formats pad with spaces, which nobody sees as part of the value.
            Some(format) => (format.format(number, &self.options).trim().to_owned().into(), Kind::Text),
            None => (general(number).into(), if number.is_finite() { Kind::Literal } else { Kind::Text }),
        }
    }
}

/// A number to the 15 digits that a spreadsheet keeps. A narrow column would show a long id as
/// 1.23457E+12, but the user means all its digits.
fn general(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return (number as i64).to_string();
    }
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}
