//! Letter case and accents.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_canonical;

use super::{Class, char_after};

/// A way to set the case of letters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Case {
    /// `ada lovelace`
    Lower,
    /// `ADA LOVELACE`
    Upper,
    /// `O'Neill Didn't Stay`
    Title,
    /// `Lord of the Rings`: like `Title`, but for short function words.
    Headline,
    /// `Ada lovelace`
    Sentence,
    /// The first letter in upper case, and the others as they are.
    Capital,
    /// `aDA lOVELACE`
    Swap,
    /// `adaLovelace`
    Camel,
    /// `AdaLovelace`
    Pascal,
    /// `ada_lovelace`
    Snake,
    /// `ada-lovelace`
    Kebab,
    /// The words of camelCase or snake_case, apart and otherwise as they are.
    Spaced,
}

impl Case {
    /// The words that `Headline` leaves in lower case.
    pub const MINOR_WORDS: [&str; 16] = [
        "a", "an", "and", "as", "at", "but", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with",
    ];

    /// Appends the text in this case.
    ///
    /// ```
    /// let mut out = String::new();
    /// likeso_core::text::Case::Snake.push("parseHTTPReply now", &mut out);
    /// assert_eq!(out, "parse_http_reply_now");
    /// ```
    pub fn push(self, text: &str, out: &mut String) {
        match self {
            Case::Lower => push_lower(text, out),
            Case::Upper => push_upper(text, out),
            Case::Title | Case::Headline => push_title(text, self == Case::Headline, out),
            Case::Sentence | Case::Capital => {
                let first = Class::Alnum.next_run(text, 0).map_or(text.len(), |run| run.start);
                let rest = first + char_after(text, first).map_or(0, char::len_utf8);
                push_upper(&text[..rest], out);
                if self == Case::Sentence {
                    push_lower(&text[rest..], out)
                } else {
                    out.push_str(&text[rest..])
                }
            }
            Case::Swap => text.chars().for_each(|c| {
                if c.is_uppercase() { out.extend(c.to_lowercase()) } else { out.extend(c.to_uppercase()) }
            }),
            Case::Camel | Case::Pascal | Case::Snake | Case::Kebab | Case::Spaced => {
                self.push_words(text, out)
            }
        }
    }

    /// The text in this case.
    pub fn apply(self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        self.push(text, &mut out);
        out
    }

    fn push_words(self, text: &str, out: &mut String) {
        for (index, (start, word)) in identifier_words(text).enumerate() {
            // The tail of "what's" is no word of its own.
            if index > 0 && word.len() <= 2 && text[..start].ends_with(['\'', '’']) {
                push_lower(word, out);
                continue;
            }
            match self {
                Case::Snake if index > 0 => out.push('_'),
                Case::Kebab if index > 0 => out.push('-'),
                Case::Spaced if index > 0 => out.push(' '),
                _ => {}
            }
            match self {
                Case::Spaced => out.push_str(word),
                Case::Pascal => Case::Sentence.push(word, out),
                Case::Camel if index > 0 => Case::Sentence.push(word, out),
                _ => push_lower(word, out),
            }
        }
    }
}

fn push_lower(text: &str, out: &mut String) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_lowercase();
    } else if text.contains('Σ') {
        // Only the whole-string method knows that a final sigma has a form of its own.
        out.push_str(&text.to_lowercase());
    } else {
        out.extend(text.chars().flat_map(char::to_lowercase));
    }
}

fn push_upper(text: &str, out: &mut String) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_uppercase();
    } else {
        out.extend(text.chars().flat_map(char::to_uppercase));
    }
}

fn push_title(text: &str, spare_minor: bool, out: &mut String) {
    let (mut at, mut previous_length) = (0, 0);
    while let Some(run) = Class::Alnum.next_run(text, at) {
        let (gap, word) = (&text[at..run.start], &text[run.clone()]);
        out.push_str(gap);
        // O'Neill has a capital after its apostrophe; didn't and I'll have none.
        let contraction = at > 0 && matches!(gap, "'" | "’") && (previous_length > 1 || word.len() <= 2);
        let minor = spare_minor && at > 0 && Case::MINOR_WORDS.iter().any(|w| w.eq_ignore_ascii_case(word));
        let head = if contraction || minor { 0 } else { char_after(word, 0).map_or(0, char::len_utf8) };
        push_upper(&word[..head], out);
        push_lower(&word[head..], out);
        (at, previous_length) = (run.end, word.len());
    }
    out.push_str(&text[at..]);
}

/// Runs of letters and digits, cut again at the humps of `camelCase` and `HTTPReply`.
fn identifier_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let run = Class::Alnum.next_run(text, at)?;
        let word = &text[run.clone()];
        let is_hump = |&(offset, c): &(usize, char)| {
            c.is_uppercase()
                && (Class::Lower.is_before(word, offset) || Class::Lower.is_at(word, offset + c.len_utf8()))
        };
        let length = word.char_indices().skip(1).find(is_hump).map_or(word.len(), |(offset, _)| offset);
        at = run.start + length;
        Some((run.start, &word[..length]))
    })
}

/// Appends the text without the accents on its Latin, Greek and Cyrillic letters.
pub fn push_unaccented(text: &str, out: &mut String) {
    let is_accent = |c: char| ('\u{300}'..='\u{36f}').contains(&c);
    for c in text.chars() {
        match c {
            _ if c.is_ascii() => out.push(c),
            'ß' => out.push_str("ss"),
            'æ' => out.push_str("ae"),
            'Æ' => out.push_str("AE"),
            'œ' => out.push_str("oe"),
            'Œ' => out.push_str("OE"),
            'ø' => out.push('o'),
            'Ø' => out.push('O'),
            'ł' => out.push('l'),
            'Ł' => out.push('L'),
            'đ' => out.push('d'),
            'Đ' => out.push('D'),
            'ı' => out.push('i'),
            // Hangul and kana also decompose, but into parts that are no accents.
            _ if c.nfd().any(is_accent) => {
                decompose_canonical(c, |part| out.extend((!is_accent(part)).then_some(part)))
            }
            _ => out.push(c),
        }
    }
}

/// How German spells its umlauts and its sharp s where only ASCII will do.
pub const UMLAUTS: [(&str, &str); 7] =
    [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("Ä", "Ae"), ("Ö", "Oe"), ("Ü", "Ue"), ("ß", "ss")];

/// Appends the text with its [`UMLAUTS`] spelled out.
pub fn push_without_umlauts(text: &str, out: &mut String) {
    for own in text.split_inclusive(|_| true) {
        out.push_str(UMLAUTS.iter().find(|(umlaut, _)| *umlaut == own).map_or(own, |(_, spelled)| spelled));
    }
}
