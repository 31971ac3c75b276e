//! A place in a text, with the small steps that dates are read in.

use crate::text::{Class, Entry, char_after};

/// Copy it to try a reading, and assign it back to accept that.
#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    /// Runs `read`, and moves on only if it succeeds.
    #[inline]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Cursor<'a>) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let value = read(&mut trial)?;
        *self = trial;
        Some(value)
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The whole run of digits here, which may be empty.
    #[inline]
    pub fn digits(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += length;
        &rest[..length]
    }

    /// A whole run of `least` to `most` digits.
    #[inline]
    pub fn number(&mut self, least: usize, most: usize) -> Option<u32> {
        let digits = self.digits();
        (least..=most).contains(&digits.len()).then(|| value(digits))
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.at += usize::from(found);
        found
    }

    /// The few spaces and symbols between two parts of a date.
    #[inline]
    pub fn gap(&mut self) -> &'a str {
        let start = self.at;
        for _ in 0..3 {
            match char_after(self.text, self.at) {
                Some(c @ (' ' | '/' | '-' | '.' | ',' | '_' | ':' | '\'' | '\u{a0}' | '年' | '月')) => {
                    self.at += c.len_utf8()
                }
                _ => break,
            }
        }
        &self.text[start..self.at]
    }

    #[inline]
    pub fn word(&mut self) -> &'a str {
        let start = self.at;
        self.at = Class::Letter.run_end(self.text, start);
        &self.text[start..self.at]
    }

    /// Skips one of these words, in any case, and says which it was.
    #[inline]
    pub fn one_of(&mut self, words: &[&str]) -> Option<usize> {
        self.attempt(|cursor| {
            let word = cursor.word();
            words.iter().position(|known| known.eq_ignore_ascii_case(word))
        })
    }

    /// The number of the month that is named here.
    #[inline]
    pub fn month(&mut self) -> Option<u32> {
        self.attempt(|cursor| month_named(cursor.word()))
    }
}

#[inline]
pub fn value(digits: &[u8]) -> u32 {
    digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'))
}

#[inline]
pub fn month_named(word: &str) -> Option<u32> {
    const ENGLISH: [&[u8; 3]; 12] =
        [b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov", b"dec"];
    match *word.as_bytes() {
        [] | [_] | [_, _] => None,
        // The commonest spellings skip the dictionary.
        [a, b, c] if let Some(index) = ENGLISH.iter().position(|name| **name == [a | 32, b | 32, c | 32]) => {
            Some(index as u32 + 1)
        }
        _ if word.eq_ignore_ascii_case("sept") => Some(9),
        _ => Entry::of(word).month().map(|month| month as u32),
    }
}
