//! Undoes the escapes of web addresses and of markup.

use serde::{Deserialize, Serialize};

/// A way of writing awkward characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Escape {
    /// `caf%C3%A9`
    Percent,
    /// `&amp;`, `&#233;` and `&#xE9;`
    Entity,
}

impl Escape {
    /// The entities that are known by name. A no-break space becomes a plain one.
    pub const ENTITIES: [(&str, char); 6] =
        [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", ' ')];

    /// Appends the text without these escapes. It fails where they spell no character.
    ///
    /// ```
    /// let mut out = String::new();
    /// likeso_core::text::Escape::Percent.push_undone("caf%C3%A9, 100%", &mut out);
    /// assert_eq!(out, "café, 100%");
    /// ```
    pub fn push_undone(self, text: &str, out: &mut String) -> Option<()> {
        let mark = if self == Escape::Percent { '%' } else { '&' };
        let mut rest = text;
        while let Some(at) = rest.find(mark) {
            out.push_str(&rest[..at]);
            let escaped = &rest[at..];
            let length = if self == Escape::Percent { bytes(escaped, out) } else { entity(escaped, out) }?;
            out.extend((length == 0).then_some(mark));
            rest = &escaped[length.max(1)..];
        }
        out.push_str(rest);
        Some(())
    }
}

fn number(digits: &str, radix: u32) -> Option<u32> {
    u32::from_str_radix(digits, radix).ok().filter(|_| digits.len() <= 7 && !digits.starts_with('+'))
}

/// Appends the escaped bytes that the text starts with, and gives their length there.
fn bytes(text: &str, out: &mut String) -> Option<usize> {
    let byte = |index: usize| number(text.get(3 * index..3 * index + 3)?.strip_prefix('%')?, 16);
    let bytes: Vec<u8> = (0..).map_while(byte).map(|byte| byte as u8).collect();
    out.push_str(std::str::from_utf8(&bytes).ok()?);
    Some(3 * bytes.len())
}

/// Appends the entity that the text starts with, if it does, and gives its length there.
fn entity(text: &str, out: &mut String) -> Option<usize> {
    let Some(end) = text.bytes().take(11).position(|byte| byte == b';') else { return Some(0) };
    let name = &text[1..end];
    let code = match name.strip_prefix('#') {
        Some(digits) => digits.strip_prefix(['x', 'X']).map_or(number(digits, 10), |hex| number(hex, 16)),
        None => Escape::ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, c)| u32::from(*c)),
    };
    let Some(code) = code else { return Some(0) };
    out.push(char::from_u32(code)?);
    Some(end + 1)
}
