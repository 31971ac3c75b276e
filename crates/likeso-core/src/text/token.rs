//! Tokens: the kinds of text that a rule can look for.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::number::{self, Mark};
use super::{Class, Dictionary, date, patterns, quoted, shape, skip_chars, trim_range};

/// A kind of text. Its matches never overlap, and are found from the left.
///
/// ```
/// use likeso_core::text::Token;
/// let text = "Dr. Joost van den Berg, PhD";
/// assert_eq!(Token::Name.nth(text, -1).map(|range| &text[range]), Some("van den Berg"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Token {
    /// A longest run of one class of characters.
    Run(Class),
    /// This very text.
    Literal(String),
    /// This very text, where it is no part of a longer word or number.
    Keyword(String),
    /// Any one of these characters.
    AnyOf(String),
    /// Letters, with the apostrophes and hyphens between them.
    Word,
    /// A capital and the small letters after it.
    Capitalized,
    /// A word of two or more letters, all capitals.
    Capitals,
    /// Words with single spaces or ampersands between them.
    Phrase,
    /// A phrase whose words all start with a capital.
    ProperPhrase,
    /// A word of a person's name with its particles, but no honorific or suffix.
    Name,
    /// A number with its sign, grouping and decimals.
    Number(Mark),
    /// Digits with dots between them, such as a version or an IP address.
    Dotted,
    /// A number and its unit.
    Quantity,
    /// A number and its currency symbol.
    Money,
    /// An e-mail address.
    Email,
    /// A web address.
    Url,
    /// A host name: labels with dots between them, the last of which is all letters.
    Host,
    /// A run of letters and digits that has both, such as a part number.
    Code,
    /// A company's legal form at the end of the text, with the comma and spaces before it.
    LegalForm,
    /// A date, with its time if it has one.
    Date,
    /// A time of day.
    Time,
    /// What stands between these brackets or quotes.
    Inside(char, char),
    /// What stands between these separators, without spaces at its ends. It may be empty.
    Field(String),
    /// What stands between tabs, or gaps of two or more spaces.
    Cell,
    /// The next so many characters.
    Chunk(u16),
    /// Text of this [`shape`].
    Shape(String),
    /// Text of this [`shape`], character for character.
    ExactShape(String),
    /// An entry of a dictionary.
    Known(Dictionary),
}

impl Token {
    /// All matches, from the left.
    #[inline]
    pub fn matches<'a>(&'a self, text: &'a str) -> Matches<'a> {
        Matches { token: self, text, at: 0 }
    }

    /// The match with this number: 1 is the first and -1 the last.
    #[inline]
    pub fn nth(&self, text: &str, nth: i32) -> Option<Range<usize>> {
        match self {
            _ if nth > 0 => self.matches(text).nth(nth as usize - 1),
            Token::Run(class) => {
                (nth..0).try_fold(text.len()..text.len(), |run, _| class.previous_run(text, run.start))
            }
            _ if nth == -1 => self.matches(text).last(),
            _ => {
                let index = self.matches(text).count().checked_sub(nth.unsigned_abs() as usize)?;
                self.matches(text).nth(index)
            }
        }
    }

    /// Whether the token can match at all. Those in a saved rule are checked with this.
    pub fn is_sound(&self) -> bool {
        match self {
            Token::Literal(text)
            | Token::Keyword(text)
            | Token::Field(text)
            | Token::Shape(text)
            | Token::ExactShape(text) => !text.is_empty(),
            Token::Chunk(size) => *size > 0,
            _ => true,
        }
    }

    /// The token as an English noun without an article.
    pub fn noun(&self) -> String {
        let fixed = match self {
            Token::Literal(text) | Token::Keyword(text) => return quoted(text),
            Token::AnyOf(chars) => return format!("character out of {}", quoted(chars)),
            Token::Inside(open, close) => return format!("text inside {open}{close}"),
            Token::Field(separator) => return format!("{}-separated part", quoted(separator)),
            Token::Chunk(1) => "character",
            Token::Chunk(size) => return format!("group of {size} characters"),
            Token::ExactShape(shape) if shape.bytes().all(|byte| byte == b'9') => {
                return format!("{}-digit number", shape.len());
            }
            Token::Shape(shape) | Token::ExactShape(shape) => {
                return format!("text shaped like {}", quoted(shape));
            }
            Token::Known(dictionary) => dictionary.name(),
            Token::Run(Class::Digit) => "run of digits",
            Token::Run(Class::Letter) => "run of letters",
            Token::Run(Class::Upper) => "run of capitals",
            Token::Run(Class::Lower) => "run of small letters",
            Token::Run(Class::Alnum) => "run of letters or digits",
            Token::Run(Class::Space) => "space",
            Token::Run(Class::Symbol) => "run of symbols",
            Token::Run(Class::NonSpace) => "word",
            Token::Run(Class::NonAlnum) => "run of spaces or symbols",
            Token::Run(Class::NonDigit) => "run of non-digits",
            Token::Word => "word of letters",
            Token::Capitalized => "capitalized word",
            Token::Capitals => "word in capitals",
            Token::Phrase => "series of words",
            Token::ProperPhrase => "series of capitalized words",
            Token::Name => "name",
            Token::Number(_) => "number",
            Token::Dotted => "dotted number",
            Token::Quantity => "quantity",
            Token::Money => "amount of money",
            Token::Email => "e-mail address",
            Token::Url => "web address",
            Token::Host => "host name",
            Token::Code => "code of letters and digits",
            Token::LegalForm => "legal form",
            Token::Date => "date",
            Token::Time => "time",
            Token::Cell => "column of text",
        };
        fixed.to_owned()
    }

    /// The first match at or after `from`, and where to look for the next.
    #[inline]
    fn find(&self, text: &str, from: usize) -> Option<(Range<usize>, usize)> {
        let found = match self {
            Token::Run(class) => class.next_run(text, from),
            Token::Literal(literal) => patterns::literal(text, from, literal),
            Token::Keyword(keyword) => patterns::keyword(text, from, keyword),
            Token::AnyOf(chars) => {
                let (offset, c) = text[from..].char_indices().find(|(_, c)| chars.contains(*c))?;
                Some(from + offset..from + offset + c.len_utf8())
            }
            Token::Word => patterns::word(text, from),
            Token::Capitalized => patterns::capitalized(text, from),
            Token::Capitals => patterns::capitals(text, from),
            Token::Phrase => patterns::phrase(text, from, Class::Letter),
            Token::ProperPhrase => patterns::phrase(text, from, Class::Upper),
            Token::Name => patterns::name(text, from),
            Token::Number(mark) => number::find(text, from, *mark),
            Token::Dotted => patterns::dotted(text, from),
            Token::Quantity => patterns::quantity(text, from),
            Token::Money => patterns::money(text, from),
            Token::Email => patterns::email(text, from),
            Token::Url => patterns::url(text, from),
            Token::Host => patterns::host(text, from),
            Token::Code => patterns::code(text, from),
            Token::LegalForm => patterns::legal_form(text, from),
            Token::Date => date::find_date(text, from),
            Token::Time => date::find_time(text, from),
            Token::Inside(open, close) => {
                let inside = patterns::inside(text, from, *open, *close)?;
                return Some((inside.clone(), inside.end + close.len_utf8()));
            }
            Token::Field(separator) => {
                let next = patterns::literal(text, from, separator).unwrap_or(text.len()..usize::MAX);
                return Some((trim_range(text, from..next.start), next.end));
            }
            Token::Cell => patterns::cell(text, from),
            Token::Chunk(size) => (from < text.len())
                .then(|| from..skip_chars(text, from, (*size).into()).unwrap_or(text.len())),
            Token::Shape(wanted) => {
                patterns::whole(text, from, |at| shape::match_at(wanted, false, text, at))
            }
            Token::ExactShape(wanted) => {
                patterns::whole(text, from, |at| shape::match_at(wanted, true, text, at))
            }
            Token::Known(dictionary) => patterns::known(text, from, *dictionary),
        }?;
        (!found.is_empty()).then(|| (found.clone(), found.end))
    }
}

/// The matches of a token in a text, as byte ranges.
#[derive(Debug, Clone)]
pub struct Matches<'a> {
    token: &'a Token,
    text: &'a str,
    at: usize,
}

impl Iterator for Matches<'_> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        if self.at > self.text.len() {
            return None;
        }
        let found = self.token.find(self.text, self.at);
        self.at = found.as_ref().map_or(usize::MAX, |(_, next)| *next);
        found.map(|(range, _)| range)
    }
}
