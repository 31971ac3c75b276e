//! Python's literals and names.

use crate::text::Class;

/// Python's keywords, and the names that the exported function itself uses.
const RESERVED: &str = "and as assert async await break class continue def del elif else except finally for from \
    global if import in is lambda nonlocal not or pass raise return try while with yield \
    dict int item len list max min program range set sorted str suppress value re date calendar timedelta";

fn is_printable(c: char) -> bool {
    c == ' '
        || c.is_ascii_graphic()
        || (c.is_alphanumeric() && Class::Upper.has(c) != Class::Lower.has(c))
        || "’€£¥¢".contains(c)
}

fn escaped(c: char) -> String {
    match c as u32 {
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ ..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

/// The text as a string literal.
pub fn literal(text: &str) -> String {
    let spelled = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\t' => "\\t".to_owned(),
        _ if is_printable(c) => c.to_string(),
        _ => escaped(c),
    };
    format!("\"{}\"", text.chars().map(spelled).collect::<String>())
}

/// A regular expression as a raw literal. `re` reads the same escapes as Python does.
pub fn raw(pattern: &str) -> String {
    format!(
        "r\"{}\"",
        pattern
            .chars()
            .map(|c| if is_printable(c) && c != '"' { c.to_string() } else { escaped(c) })
            .collect::<String>()
    )
}

/// A distinct parameter name for each column.
pub fn parameters(columns: &[String]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for column in columns {
        let words = column.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut name = words.collect::<Vec<_>>().join("_").to_lowercase();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name = format!("column_{name}").trim_end_matches('_').to_owned();
        }
        while names.contains(&name) || RESERVED.split_whitespace().any(|word| word == name) {
            name.push('_');
        }
        names.push(name);
    }
    names
}
