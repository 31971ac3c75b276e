//! The scanners behind the tokens. Each gives the first match at or after `from`.

use std::ops::Range;

use super::number::{self, Mark, is_currency};
use super::{Class, Dictionary, Entry, char_after, char_before};

type Found = Option<Range<usize>>;

/// No honorific, suffix or particle is longer, so longer words need no look-up.
const LONGEST_NAME_PART: usize = 5;
const MOST_WORDS_IN_ENTRY: usize = 4;

/// The first match of `next` that `accept` takes, as `accept` gives it back.
fn first(mut from: usize, next: impl Fn(usize) -> Found, accept: impl Fn(Range<usize>) -> Found) -> Found {
    loop {
        let found = next(from)?;
        from = found.end;
        if let Some(accepted) = accept(found) {
            return Some(accepted);
        }
    }
}

#[inline]
pub fn literal(text: &str, from: usize, literal: &str) -> Found {
    let (rest, needle) = (&text.as_bytes()[from..], literal.as_bytes());
    let offset = match needle {
        [byte] => memchr::memchr(*byte, rest),
        _ => memchr::memmem::find(rest, needle),
    }?;
    Some(from + offset..from + offset + needle.len())
}

fn splits_run(text: &str, at: usize) -> bool {
    [Class::Letter, Class::Digit].iter().any(|class| class.is_before(text, at) && class.is_at(text, at))
}

pub fn keyword(text: &str, from: usize, keyword: &str) -> Found {
    let is_whole = |found: &Range<usize>| !splits_run(text, found.start) && !splits_run(text, found.end);
    first(
        from,
        |at| literal(text, at, keyword).filter(|found| !found.is_empty()),
        |f| Some(f).filter(is_whole),
    )
}

/// The first text that `match_at` takes and that cuts no word or number in two.
pub fn whole(text: &str, from: usize, match_at: impl Fn(usize) -> Option<usize>) -> Found {
    text[from..].char_indices().map(|(offset, _)| from + offset).find_map(|start| {
        let is_inside_run = start > from && char_before(text, start) == char_after(text, start);
        if is_inside_run || splits_run(text, start) {
            return None;
        }
        match_at(start).filter(|end| !splits_run(text, *end)).map(|end| start..end)
    })
}

pub fn word(text: &str, from: usize) -> Found {
    let mut run = Class::Letter.next_run(text, from)?;
    while let Some(joint @ ('\'' | '’' | '-')) = char_after(text, run.end)
        && Class::Letter.is_at(text, run.end + joint.len_utf8())
    {
        run.end = Class::Letter.run_end(text, run.end + joint.len_utf8());
    }
    Some(run)
}

pub fn capitalized(text: &str, from: usize) -> Found {
    first(
        from,
        |at| Class::Upper.next_run(text, at),
        |run| {
            let (capital, _) = text[run.clone()].char_indices().rfind(|(_, c)| c.is_uppercase())?;
            let end = Class::Lower.run_end(text, run.end);
            (end > run.end).then_some(run.start + capital..end)
        },
    )
}

pub fn capitals(text: &str, from: usize) -> Found {
    let is_capitals = |run: &Range<usize>| {
        Class::Upper.run_end(text, run.start) == run.end && text[run.clone()].chars().count() > 1
    };
    first(from, |at| Class::Letter.next_run(text, at), |run| Some(run).filter(is_capitals))
}

pub fn phrase(text: &str, from: usize, initial: Class) -> Found {
    let mut found = first(from, |at| word(text, at), |word| initial.is_at(text, word.start).then_some(word))?;
    let goes_on = |end: usize| {
        [" ", " & "]
            .iter()
            .any(|joint| text[end..].starts_with(joint) && initial.is_at(text, end + joint.len()))
    };
    while goes_on(found.end) {
        found.end = word(text, found.end)?.end;
    }
    Some(found)
}

pub fn name(text: &str, from: usize) -> Found {
    let entry = |word: &Range<usize>| match word.len() {
        2..=LONGEST_NAME_PART => Entry::of(&text[word.clone()]),
        _ => Entry::default(),
    };
    let mut last = word(text, from)?;
    let mut known = entry(&last);
    // Lord and Lady are also surnames: an honorific stands before a name.
    while known.is_in(Dictionary::NameSuffix)
        || (known.is_in(Dictionary::Honorific) && Class::Letter.next_run(text, last.end).is_some())
    {
        last = word(text, last.end)?;
        known = entry(&last);
    }
    let start = last.start;
    // Al and Van are also first names: at the start, a particle is in small letters.
    let takes_particles = from > 0 || Class::Lower.is_at(text, start);
    while takes_particles
        && known.is_in(Dictionary::Particle)
        && char_after(text, last.end) == Some(' ')
        && Class::Letter.is_at(text, last.end + 1)
    {
        last = word(text, last.end)?;
        known = entry(&last);
    }
    Some(start..last.end)
}

pub fn dotted(text: &str, from: usize) -> Found {
    first(
        from,
        |at| Class::Digit.next_run(text, at),
        |run| {
            let mut end = run.end;
            while char_after(text, end) == Some('.') && Class::Digit.is_at(text, end + 1) {
                end = Class::Digit.run_end(text, end + 1);
            }
            (end > run.end).then_some(run.start..end)
        },
    )
}

pub fn quantity(text: &str, from: usize) -> Found {
    first(
        from,
        |at| number::find(text, at, Mark::Point),
        |number| {
            let unit = number.end + usize::from(char_after(text, number.end) == Some(' '));
            let end = if char_after(text, unit) == Some('%') {
                unit + 1
            } else {
                Class::Letter.run_end(text, unit)
            };
            let is_unit =
                unit == number.end || end == unit + 1 || Entry::of(&text[unit..end]).is_in(Dictionary::Unit);
            (end > unit && is_unit && !Class::Letter.is_before(text, number.start))
                .then_some(number.start..end)
        },
    )
}

pub fn money(text: &str, from: usize) -> Found {
    first(
        from,
        |at| number::find(text, at, Mark::Point),
        |number| {
            let before = char_before(text, number.start).filter(|c| is_currency(*c) && number.start > from);
            let after = char_after(text, number.end).filter(|c| is_currency(*c));
            match (before, after) {
                (Some(symbol), _) => Some(number.start - symbol.len_utf8()..number.end),
                (_, Some(symbol)) => Some(number.start..number.end + symbol.len_utf8()),
                _ => text[number.clone()].contains(is_currency).then_some(number),
            }
        },
    )
}

pub fn email(text: &str, from: usize) -> Found {
    first(
        from,
        |at| literal(text, at, "@"),
        |sign| {
            let is_local = |c: char| Class::Alnum.has(c) || "._%+-".contains(c);
            let start = from + text[from..sign.start].trim_end_matches(is_local).len();
            let rest = &text[sign.end..];
            let length = rest.find(|c| !Class::Alnum.has(c) && c != '.' && c != '-').unwrap_or(rest.len());
            let domain = rest[..length].trim_end_matches(['.', '-']);
            (start < sign.start && domain.contains('.')).then_some(start..sign.end + domain.len())
        },
    )
}

pub fn url(text: &str, from: usize) -> Found {
    let start = first(
        from,
        |at| Class::Letter.next_run(text, at),
        |run| {
            let rest = &text[run.end..];
            (rest.starts_with("://") || (&text[run.clone()] == "www" && rest.starts_with('.'))).then_some(run)
        },
    )?
    .start;
    let rest = &text[start..];
    let length = rest.find(|c: char| c.is_whitespace() || "\"<>".contains(c)).unwrap_or(rest.len());
    Some(start..start + rest[..length].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'']).len())
}

pub fn host(text: &str, from: usize) -> Found {
    let in_label = |c: char| Class::Alnum.has(c) || c == '-';
    let label_end = |at: usize| text[at..].find(|c| !in_label(c)).map_or(text.len(), |length| at + length);
    let labels = |at: usize| {
        let start = at + text[at..].find(in_label)?;
        let mut end = label_end(start);
        while text[end..].strip_prefix('.').is_some_and(|rest| rest.starts_with(in_label)) {
            end = label_end(end + 1);
        }
        Some(start..end)
    };
    first(from, labels, |found| {
        let (_, last) = text[found.clone()].rsplit_once('.')?;
        (last.chars().count() > 1 && last.chars().all(|c| Class::Letter.has(c))).then_some(found)
    })
}

pub fn code(text: &str, from: usize) -> Found {
    let is_mixed = |run: &Range<usize>| {
        [Class::Letter, Class::Digit].iter().all(|class| class.run_end(text, run.start) < run.end)
    };
    first(from, |at| Class::Alnum.next_run(text, at), |run| Some(run).filter(is_mixed))
}

pub fn legal_form(text: &str, from: usize) -> Found {
    let rest = text[from..].trim_end_matches(' ');
    let (before, word) = rest.rsplit_once(' ')?;
    let is_form = word.is_ascii() && Entry::of(&word.replace('.', "")).is_in(Dictionary::CompanySuffix);
    is_form.then(|| from + before.trim_end_matches([' ', ',']).len()..from + rest.len())
}

pub fn inside(text: &str, from: usize, open: char, close: char) -> Found {
    let start = from + text[from..].find(open)? + open.len_utf8();
    let mut depth = 0;
    for (offset, c) in text[start..].char_indices() {
        if c == close && depth == 0 {
            return Some(start..start + offset);
        }
        depth += i32::from(c == open) - i32::from(c == close);
    }
    None
}

pub fn cell(text: &str, from: usize) -> Found {
    let mut found = Class::NonSpace.next_run(text, from)?;
    while char_after(text, found.end) == Some(' ') && Class::NonSpace.is_at(text, found.end + 1) {
        found.end = Class::NonSpace.run_end(text, found.end + 1);
    }
    Some(found)
}

pub fn known(text: &str, from: usize, dictionary: Dictionary) -> Found {
    let is_entry = |entry: &str| {
        // "in" and "or" are states, and "all" is a currency, only in capitals.
        let is_code = matches!((dictionary, entry.len()), (Dictionary::Currency, _) | (_, 2));
        let needs_capitals =
            is_code && matches!(dictionary, Dictionary::Currency | Dictionary::State | Dictionary::Country);
        Entry::of(entry).is_in(dictionary) && !(needs_capitals && entry.contains(char::is_lowercase))
    };
    first(
        from,
        |at| word(text, at),
        |head| {
            let longer = |end: &usize| {
                let follows = char_after(text, *end) == Some(' ') && Class::Letter.is_at(text, end + 1);
                follows.then(|| word(text, *end).map(|next| next.end))?
            };
            let ends = std::iter::successors(Some(head.end), longer).take(MOST_WORDS_IN_ENTRY);
            ends.filter(|end| is_entry(&text[head.start..*end])).last().map(|end| head.start..end)
        },
    )
}
