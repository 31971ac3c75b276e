//! The words that name a value in the text.

use crate::extract::look::{is_blank, is_wordy};

/// The word just before a value, with the marks between them: `mtu`, `Port:` or `id="`.
pub fn key_before(before: &str) -> Option<&str> {
    let before = before.trim_ascii_end();
    let bytes = before.as_bytes();
    let end = bytes.iter().rposition(|byte| is_wordy(*byte))? + 1;
    let is_inside = |byte: &u8| is_wordy(*byte) || b"-_".contains(byte);
    let start = bytes[..end].iter().rposition(|byte| !is_inside(byte)).map_or(0, |at| at + 1);
    let start = start + bytes[start..].iter().position(|byte| is_wordy(*byte))?;
    // The last part of a path or an address names nothing, but that of a tag does.
    let is_part =
        start > 0 && b"/:@\\".contains(&bytes[start - 1]) && (start < 2 || bytes[start - 2] != b'<');
    let is_tag = before.ends_with('>') && start > 0 && bytes[start - 1] == b':';
    ((!is_part || is_tag) && !bytes[start].is_ascii_digit() && bytes.len() - start < 60)
        .then(|| &before[start..])
}

/// The name in a label that has details after it, which may vary: `TEL` in `TEL;TYPE=HOME:`.
pub fn stem(before: &str) -> Option<&str> {
    let label = before.trim_ascii().strip_suffix(':').filter(|label| !label.contains([' ', ':']))?;
    let name = &label[..label.find([';', '(', '['])?];
    (name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')).then_some(name)
}

/// Whether a key ends in a mark that says that a value follows.
pub fn is_marked(key: &str) -> bool {
    let marks = key.trim_end_matches(['"', '\'', '[', '(', ' ']);
    marks.ends_with([':', '=', '>']) || marks.ends_with("..")
}

/// The text with one space for each run of blanks.
pub fn loosened(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// The words before a value, back to the start of their cell: `Maximum power (W):`.
pub fn phrase_before(before: &str) -> Option<&str> {
    let before = before.trim_ascii_end();
    let key = key_before(before)?;
    let mut start = before.len() - key.len();
    let bytes = before.as_bytes();
    while start > 0 && before.len() - start < 60 {
        let is_gap = is_blank(bytes[start - 1]) && (start == 1 || !is_wordy(bytes[start - 2]));
        if is_gap || b"\t,;|:=".contains(&bytes[start - 1]) {
            break;
        }
        start -= 1;
    }
    before.get(start..)
}

/// How well the words before a value match its column's name, from 0 to 1.
pub fn naming(name: &str, before: &str) -> f32 {
    let Some(phrase) = phrase_before(before) else { return 0.0 };
    let (phrase, name) = (phrase.to_lowercase(), name.to_lowercase());
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).map(str::to_owned).collect()
    };
    let (said, named) = (words(&phrase), words(&name));
    if !named.is_empty() && said.concat().ends_with(&named.concat()) {
        return if said.concat() == named.concat() { 1.0 } else { 0.8 };
    }
    let said = &said[said.len().saturating_sub(3)..];
    let is_said = |word: &&String| said.iter().any(|ours| ours.starts_with(*word) || word.starts_with(ours));
    0.7 * named.iter().filter(is_said).count() as f32 / named.len().max(1) as f32
}
