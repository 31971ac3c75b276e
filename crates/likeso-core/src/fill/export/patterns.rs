//! Tokens as regular expressions, in the syntax that Python's `re` and DuckDB's RE2 share.
//!
//! RE2 cannot look around, so nothing here does. `\p{…}` stands only inside brackets, where the
//! exported Python can spell it out.

use crate::text::number::Mark;
use crate::text::{Class, Token};

const LETTERS: &str = r"\p{L}\p{M}";
const SPACES: &str = r"\t-\r\x85\p{Z}";
pub const CURRENCY: &str = "[$¢-¥฿₠-\u{20c0}]";
/// One character, as [`skip_chars`](crate::text::skip_chars) counts them.
pub const CHARACTER: &str = "(?:[\u{1f1e6}-\u{1f1ff}]{2}|[\\s\\S])(?:[\\p{M}\u{1160}-\u{11ff}\u{1f3fb}-\u{1f3ff}]|\u{200d}[\\s\\S]?)*";

/// One character of the class.
pub fn class(class: Class) -> String {
    match class {
        Class::Digit => "[0-9]".to_owned(),
        Class::NonDigit => "[^0-9]".to_owned(),
        Class::Letter => format!("[{LETTERS}]"),
        Class::Upper => r"[\p{Lu}\p{M}]".to_owned(),
        Class::Lower => r"[\p{Ll}\p{M}]".to_owned(),
        Class::Alnum => format!("[0-9{LETTERS}]"),
        Class::NonAlnum => format!("[^0-9{LETTERS}]"),
        Class::Space => format!("[{SPACES}]"),
        Class::NonSpace => format!("[^{SPACES}]"),
        Class::Symbol => format!("[^0-9{LETTERS}{SPACES}]"),
    }
}

pub fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        _ if c.is_ascii_control() => format!("\\x{:02x}", c as u32),
        _ if "\\.+*?()|[]{}^$-&~".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// The token's pattern, if whether it matches does not depend on what stands around it.
pub fn plain(token: &Token) -> Option<String> {
    let (letter, upper, non_space) = (class(Class::Letter), class(Class::Upper), class(Class::NonSpace));
    let word_tail = format!("{letter}*(?:['’-]{letter}+)*");
    Some(match token {
        Token::Run(run) => format!("{}+", class(*run)),
        Token::Literal(text) => escape(text),
        Token::AnyOf(chars) if !chars.is_empty() => format!("[{}]", escape(chars)),
        Token::Word => format!("{letter}+(?:['’-]{letter}+)*"),
        Token::Capitalized => r"[\p{Lu}][\p{M}]*[\p{Ll}][\p{Ll}\p{M}]*".to_owned(),
        Token::Phrase => format!("{letter}+(?:(?:['’ -]| & ){letter}+)*"),
        // Other words are matched too, so that no match starts inside one. They are not kept.
        Token::ProperPhrase => {
            format!("{upper}{word_tail}(?: (?:& )?{upper}{word_tail})*|{letter}{word_tail}")
        }
        Token::Capitals => format!("{letter}+"),
        Token::Code => format!("{}+", class(Class::Alnum)),
        Token::Host => format!(r"[0-9{LETTERS}\-]+(?:\.[0-9{LETTERS}\-]+)+"),
        Token::Dotted => r"[0-9]+(?:\.[0-9]+)+".to_owned(),
        Token::Cell => format!("{non_space}+(?: {non_space}+)*"),
        Token::Chunk(size @ ..=100) => format!("(?:{CHARACTER}){{1,{size}}}"),
        _ => return None,
    })
}

/// What a match of the token's [`plain`] pattern must itself match from its start, to be kept.
pub fn filter(token: &Token) -> Option<String> {
    match token {
        Token::ProperPhrase => Some(class(Class::Upper)),
        Token::Capitals => Some(format!("{}{{2,}}$", class(Class::Upper))),
        Token::Code => Some(format!("(?:[{LETTERS}]+[0-9]|[0-9]+[{LETTERS}])")),
        Token::Host => Some(format!(r".*\.[{LETTERS}]{{2,}}$")),
        _ => None,
    }
}

/// Each symbol of a shape as a class.
pub fn shape_classes(shape: &str) -> impl Iterator<Item = String> + '_ {
    shape.chars().map(|symbol| match symbol {
        '9' => class(Class::Digit),
        'A' => r"[\p{Lu}]".to_owned(),
        'a' => r"[\p{Ll}\p{Lt}\p{Lm}\p{Lo}\p{M}]".to_owned(),
        ' ' => class(Class::Space),
        other => escape(&other.to_string()),
    })
}

/// The separators between groups of digits.
pub fn group_separators(mark: Mark) -> Vec<&'static str> {
    let own: &[&str] = if mark == Mark::Point { &[","] } else { &[r"\.", " "] };
    [own, &["'", "’", "\u{a0}", "\u{202f}"]].concat()
}

/// A number's digits, with their groups and decimals. `group_end` follows each group of three.
pub fn digits(mark: Mark, group_end: &str) -> String {
    let groups = group_separators(mark).into_iter().map(|separator| match separator {
        "," => format!("(?:(?:,[0-9]{{2}})*,[0-9]{{3}}{group_end})+"),
        other => format!("(?:{other}[0-9]{{3}}{group_end})+"),
    });
    let (groups, point) = (groups.collect::<Vec<_>>().join("|"), escape(&mark.symbol().to_string()));
    format!("(?:[1-9][0-9]{{0,2}}(?:{groups})|[0-9]+)(?:{point}[0-9]+)?")
}
