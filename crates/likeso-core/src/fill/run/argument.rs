//! Runs the steps that take an argument from another column.

use super::eval::{Row, pad};
use crate::fill::language::Operation;
use crate::text::number::push_integer;
use crate::text::{char_count, skip_chars};

pub fn apply(operation: Operation, text: &str, argument: &str, row: Row, out: &mut String) -> Option<()> {
    let count = || argument.trim().parse::<u16>().ok().map(i32::from);
    let index = || (count()? as usize).checked_sub(1);
    let after_first = || Some(skip_chars(text, 0, count()?).unwrap_or(text.len()));
    let before_last = || Some(skip_chars(text, text.len(), -count()?).unwrap_or(0));
    let sought = || Some(argument).filter(|argument| !argument.is_empty());
    match operation {
        Operation::First => out.push_str(&text[..after_first()?]),
        Operation::DropFirst => out.push_str(&text[after_first()?..]),
        Operation::Last => out.push_str(&text[before_last()?..]),
        Operation::DropLast => out.push_str(&text[..before_last()?]),
        Operation::Character => {
            let start = skip_chars(text, 0, index()? as i32)?;
            out.push_str(&text[start..skip_chars(text, start, 1)?]);
        }
        Operation::Word => out.push_str(text.split_whitespace().nth(index()?)?),
        Operation::Field(separator) => out.push_str(text.split(separator).nth(index()?)?.trim()),
        Operation::Pad(with) => pad(text, count()? as usize, with, false, out),
        Operation::Before => out.push_str(text.split_once(sought()?)?.0.trim()),
        Operation::After => out.push_str(text.split_once(sought()?)?.1.trim()),
        Operation::Remove => out.extend(text.split(argument)),
        Operation::ReplaceBy(column) => {
            for (index, part) in text.split(sought()?).enumerate() {
                out.extend([if index > 0 { row.cell(column) } else { "" }, part]);
            }
        }
        Operation::Count => push_integer(text.matches(sought()?).count() as i64, 1, out),
        Operation::Find => push_integer(char_count(&text[..text.find(sought()?)?]) as i64 + 1, 1, out),
    }
    Some(())
}
