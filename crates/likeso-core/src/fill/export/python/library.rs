//! Picks the helpers that a piece of exported Python needs.

use std::collections::BTreeSet;

use super::syntax::{literal, raw};
use super::tokens;
use crate::fill::export::patterns::{self, CHARACTER, CURRENCY};
use crate::text::number::Mark;
use crate::text::{Case, Class, Dictionary, Entry, Escape, Token};

const SOURCES: [&str; 2] = [include_str!("helpers.py"), include_str!("dates.py")];
/// Each import, under the name that shows it is needed.
const IMPORTS: [(&str, &[&str]); 9] = [
    ("import calendar", &["calendar"]),
    ("import re", &["re"]),
    ("import unicodedata", &["unicodedata"]),
    ("from collections.abc import", &["Callable"]),
    ("from contextlib import", &["suppress"]),
    ("from datetime import", &["date", "timedelta"]),
    (
        "from decimal import",
        &[
            "ROUND_CEILING",
            "ROUND_DOWN",
            "ROUND_FLOOR",
            "ROUND_HALF_EVEN",
            "ROUND_HALF_UP",
            "Context",
            "Decimal",
        ],
    ),
    ("from functools import", &["lru_cache"]),
    ("from typing import", &["NamedTuple"]),
];

/// The names in code, outside its comments and the plain strings.
fn names(code: &str) -> BTreeSet<&str> {
    let (mut found, mut rest) = (BTreeSet::new(), code);
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' if rest.starts_with("\"\"\"") => rest[3..].find("\"\"\"").map_or(rest.len(), |end| end + 6),
            '"' => {
                let mut is_escaped = false;
                let end = rest[1..].find(|c| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = c == '\\';
                        c == '"'
                    }
                });
                end.map_or(rest.len(), |end| end + 2)
            }
            _ if is_name(first) => rest.find(|c| !is_name(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let is_formatted = first == '"' && code[..code.len() - rest.len()].ends_with('f');
        if is_name(first) || is_formatted {
            found.extend(rest[..length].split(|c| !is_name(c)));
        }
        rest = &rest[length..];
    }
    found
}

/// The name that a block of the library defines.
fn defined(block: &str) -> &str {
    let line = block.lines().find(|line| !line.starts_with(['@', '#'])).unwrap_or_default();
    let line = line.trim_start_matches("def ").trim_start_matches("class ");
    line.split(['(', ' ', ':']).next().unwrap_or_default()
}

/// A set of words, as Python.
pub fn word_set(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| word.as_ref().to_owned()).collect();
    format!("set({}.split(\"|\"))", literal(&words.join("|")))
}

/// The value of a table that the library leaves empty.
fn table(name: &str) -> Option<String> {
    let numbered = |number: fn(Entry) -> Option<i8>, count: i8| {
        let entries = Entry::all();
        let line = |wanted| {
            let words: Vec<&str> = entries
                .iter()
                .filter(|(_, entry)| number(*entry) == Some(wanted))
                .map(|(word, _)| &word[..])
                .collect();
            format!("    **dict.fromkeys({}.split(), {wanted}),\n", literal(&words.join(" ")))
        };
        format!("{{\n{}}}", (1..=count).map(line).collect::<String>())
    };
    Some(match name {
        "_LETTERS" => raw(&patterns::plain(&Token::Run(Class::Letter))?),
        "_ALNUM" => raw(&patterns::plain(&Token::Run(Class::Alnum))?),
        "_WORD" => raw(&patterns::plain(&Token::Word)?),
        "_NUMBER" => raw(&tokens::number(Mark::Point)),
        "_CHARACTER" => raw(CHARACTER),
        "_CURRENCY" => raw(CURRENCY),
        "_HONORIFICS" => word_set(Dictionary::Honorific.entries()),
        "_NAME_SUFFIXES" => word_set(Dictionary::NameSuffix.entries()),
        "_PARTICLES" => word_set(Dictionary::Particle.entries()),
        "_UNITS" => word_set(Dictionary::Unit.entries()),
        "_MINOR_WORDS" => word_set(Case::MINOR_WORDS),
        "_ENTITIES" => {
            let entries =
                Escape::ENTITIES.map(|(name, c)| format!("{}: {}", literal(name), literal(&c.to_string())));
            format!("{{{}}}", entries.join(", "))
        }
        "_MONTHS" => numbered(Entry::month, 12),
        "_WEEKDAYS" => numbered(Entry::weekday, 7),
        _ => return None,
    })
}

/// The imports and helpers that the code needs, to stand before it.
pub fn preamble(code: &str) -> String {
    let after_imports = |source: &'static str| &source[source.find("\n\n_").unwrap_or(0)..];
    let blocks: Vec<&str> =
        SOURCES.into_iter().flat_map(|source| after_imports(source).split("\n\n\n")).map(str::trim).collect();
    // A helper stands after those that it uses.
    let (mut needed, mut chosen) = (names(code), Vec::new());
    for block in blocks.into_iter().rev() {
        let name = defined(block);
        if needed.contains(name) {
            needed.extend(names(block));
            chosen.push(table(name).map_or_else(|| block.to_owned(), |value| format!("{name} = {value}")));
        }
    }
    let imports = IMPORTS.iter().filter_map(|(line, offered)| {
        let used: Vec<&str> = offered.iter().copied().filter(|name| needed.contains(name)).collect();
        (!used.is_empty()).then(|| {
            if line.starts_with("from") {
                format!("{line} {}\n", used.join(", "))
            } else {
                format!("{line}\n")
            }
        })
    });
    let imports: String = imports.collect();
    let helpers: String = chosen.into_iter().rev().map(|block| block + "\n\n\n").collect();
    if imports.is_empty() { helpers } else { format!("{imports}\n{helpers}") }
}
