//! Makes up a first example from the text's own regularity, for the user to correct.

use std::ops::Range;

use super::language::Mark;
use super::look::{Marks, is_wordy, opening};
use super::{Examples, MOST_COLUMNS, Sample};
use crate::text::date::{find_date, find_time};
use crate::{Error, Result};

/// The proposal rests on so many lines from the top.
const MOST_LINES: usize = 300;
/// What holds for this share of the records is taken for their layout.
const MOSTLY: f32 = 0.8;

/// Proposes columns, and one record with its values. Learn from it as from a typed example.
///
/// ```
/// use likeso_core::extract::{Examples, Sample, propose};
///
/// let text = "user=ada took=31\nuser=alan took=7\nuser=grace took=112\n";
/// let examples = propose(&Sample::of(text, &Examples::default()))?;
/// assert_eq!(examples.columns, ["user", "took"]);
/// # Ok::<(), likeso_core::Error>(())
/// ```
///
/// # Errors
/// [`Error::NothingFits`] if the text has no letters or digits.
pub fn propose(sample: &Sample) -> Result<Examples> {
    let lines: Vec<&str> =
        sample.text.lines().filter(|line| line.bytes().any(is_wordy)).take(MOST_LINES).collect();
    let mut fields = from_blocks(&lines, labelled)
        .or_else(|| from_blocks(&lines, worded))
        .or_else(|| from_lines(&lines))
        .unwrap_or_default();
    if fields.is_empty() {
        return Err(Error::NothingFits("the text has nothing that looks like a record".to_owned()));
    }
    fields.truncate(MOST_COLUMNS);
    let mut columns: Vec<String> = Vec::new();
    for (name, _) in &fields {
        let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
        columns.extend(names.find(|name| !columns.contains(name)));
    }
    let record = fields.into_iter().map(|(_, value)| value.to_owned()).collect();
    Ok(Examples { columns, records: vec![record], ..Examples::default() })
}

fn share<T>(items: &[T], holds: impl Fn(&T) -> bool) -> f32 {
    items.iter().filter(|item| holds(item)).count() as f32 / items.len().max(1) as f32
}

/// The name and value of a line such as `Serial number: 12`.
fn labelled(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '='])?;
    let name = name.trim().trim_end_matches(['.', ' ']);
    let is_name = name.starts_with(char::is_alphabetic)
        && name.len() < 40
        && !name.ends_with(|c: char| c.is_ascii_digit());
    is_name.then_some((name, value.trim()))
}

/// The same for a line such as `mtu 1500`.
fn worded(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().split_once([' ', '\t'])?;
    let is_name = name.starts_with(char::is_alphabetic) && !name.ends_with(|c: char| c.is_ascii_digit());
    is_name.then_some((name.trim_end_matches(':'), value.trim()))
}

/// The fields of the first block, where most lines are labelled and the labels come round in turn.
fn from_blocks<'a>(
    lines: &[&'a str],
    labelled: fn(&str) -> Option<(&str, &str)>,
) -> Option<Vec<(String, &'a str)>> {
    let pairs: Vec<(&str, &str)> =
        lines.iter().filter_map(|line| labelled(line)).filter(|(_, value)| !value.is_empty()).collect();
    let recurs = |name: &str| pairs.iter().filter(|(other, _)| *other == name).count() > 1;
    let repeats = share(&pairs.windows(2).collect::<Vec<_>>(), |two| two[0].0 == two[1].0);
    // Rows of one kind may start with a few recurring words too, but then all that follows is alike.
    let shapes: Vec<Marks> = pairs.iter().map(|(_, value)| Marks::of_shape(value)).collect();
    let is_long = share(&pairs, |(_, value)| value.split_whitespace().count() > 3) > MOSTLY;
    let are_rows = is_long && share(&shapes, |shape| shape.likeness(&shapes[0]) > 0.4) > 0.5;
    if are_rows
        || pairs.len() * 2 < lines.len()
        || repeats > 0.3
        || share(&pairs, |(name, _)| recurs(name)) < 0.6
    {
        return None;
    }
    let mut fields: Vec<(String, &str)> = Vec::new();
    for (name, value) in pairs.iter().filter(|(name, _)| recurs(name)) {
        match fields.iter().position(|(known, _)| known == name) {
            Some(0) => break,
            Some(_) => {}
            None => fields.push(((*name).to_owned(), value)),
        }
    }
    Some(fields)
}

/// The fields of the first line of the commonest kind.
fn from_lines<'a>(lines: &[&'a str]) -> Option<Vec<(String, &'a str)>> {
    let shapes: Vec<Marks> = lines.iter().map(|line| Marks::of_shape(line)).collect();
    let company = |line: &usize| shapes.iter().map(|shape| shape.likeness(&shapes[*line])).sum::<f32>();
    let typical = (0..lines.len()).min_by(|a, b| company(b).total_cmp(&company(a)))?;
    let has_digit = |line: &str| line.bytes().any(|byte| byte.is_ascii_digit());
    let is_record = |line: &usize| {
        shapes[*line].likeness(&shapes[typical]) > 0.5 && has_digit(lines[*line]) == has_digit(lines[typical])
    };
    let numbers: Vec<usize> = (0..lines.len()).filter(is_record).collect();
    let records: Vec<&str> = numbers.iter().map(|line| lines[*line]).collect();
    let header =
        numbers.first()?.checked_sub(1).map(|line| lines[line]).filter(|line| !line.contains(['=', '"']));

    let count = |line: &str, delimiter: char| line.matches(delimiter).count();
    let is_delimiter = |delimiter: &char| {
        let usual = count(lines[typical], *delimiter);
        let is_alone = !lines[typical].contains(' ')
            || b"\t|;".contains(&(*delimiter as u8))
            || *delimiter == ',' && usual > 1;
        usual > 0 && is_alone && share(&records, |line| count(line, *delimiter) == usual) > 0.95
    };
    let delimiter = ['\t', '|', ';', ',', ':'].into_iter().find(is_delimiter);
    let cut = |line: &'a str| {
        delimiter.map_or_else(|| tokens(line), |delimiter| line.split(delimiter).map(str::trim).collect())
    };
    let rows: Vec<Vec<&str>> = records.iter().map(|line| cut(line)).collect();
    let names: Vec<&str> = header
        .map(|line| if delimiter.is_some() { cut(line) } else { line.split_whitespace().collect() })
        .unwrap_or_default();
    let steady =
        if delimiter.is_some() { cut(lines[typical]).len() } else { steady_tokens(&rows, names.len()) };
    let is_model = |row: &&Vec<&str>| {
        row.len() >= steady && row.iter().take(steady).all(|token| token.bytes().any(is_wordy))
    };
    let (line, model) =
        records.iter().zip(&rows).find(|(_, row)| is_model(row)).or(records.iter().zip(&rows).next())?;

    let mut fields = Vec::new();
    let is_named = names.len() == steady + usize::from(rows.iter().any(|row| row.len() > steady))
        && names.iter().all(|name| !name.starts_with(|c: char| c.is_ascii_digit()));
    for (index, token) in model.iter().take(steady).enumerate() {
        let (key, value) = unwrapped(token);
        let is_filler =
            !value.bytes().any(is_wordy) && share(&rows, |row| row.get(index) == Some(token)) == 1.0;
        if !is_filler && !value.is_empty() {
            let name = names
                .get(index)
                .copied()
                .filter(|_| is_named)
                .or(key)
                .map_or_else(|| kind_name(value), str::to_owned);
            fields.push((name, value));
        }
    }
    if let Some(next) = model.get(steady) {
        let rest = line[next.as_ptr() as usize - line.as_ptr() as usize..].trim();
        fields.push((names.last().copied().filter(|_| is_named).unwrap_or("message").to_owned(), rest));
    }
    Some(fields)
}

/// The words of a line, where a date, or anything in quotes or brackets, is one.
fn tokens(line: &str) -> Vec<&str> {
    let (mut tokens, mut from) = (Vec::new(), 0);
    let mut date = find_date(line, 0);
    while let Some(Range { start, mut end }) =
        Mark::Word.next(line, from).filter(|_| tokens.len() <= MOST_COLUMNS)
    {
        if let Some(found) = date
            .take_if(|date| date.start < end)
            .filter(|date| !line[start..date.start].bytes().any(is_wordy))
        {
            end = Mark::Word.next(line, found.end.saturating_sub(1)).map_or(end, |word| word.end.max(end));
        }
        let word = &line[start..end];
        for (open, close) in [('"', '"'), ('[', ']'), ('(', ')')] {
            let is_open = if open == close {
                word.matches(open).count() % 2 == 1
            } else {
                word.contains(open) && !word.contains(close)
            };
            if let Some(length) = line[end..].find(close).filter(|_| is_open) {
                end = Mark::Word.next(line, end + length).map_or(end, |word| word.end);
                break;
            }
        }
        tokens.push(&line[start..end]);
        from = end;
    }
    tokens
}

/// How many tokens most records have before any free text.
fn steady_tokens(rows: &[Vec<&str>], named: usize) -> usize {
    let mut counts: Vec<usize> = rows.iter().map(Vec::len).collect();
    counts.sort_unstable();
    let (least, usual) = (counts[counts.len() / 20], counts[counts.len() / 2]);
    if share(&counts, |count| *count == usual) > 0.95 {
        return usual;
    }
    if (2..=least + 1).contains(&named) {
        return named - 1;
    }
    // Free text starts after the last token that is marked in most records: by a digit, capitals, a key or a bracket.
    let is_marked = |token: &str| {
        !token.bytes().any(|byte| byte.is_ascii_lowercase())
            || token.contains([':', '=', '[', '"', '.'])
            || opening(token).len() < token.len()
    };
    (0..least)
        .rev()
        .find(|index| share(rows, |row| row.get(*index).is_some_and(|token| is_marked(token))) >= MOSTLY)
        .map_or(0, |index| index + 1)
}

/// A token's key if it has one, and its value without quotes, brackets or a closing mark.
fn unwrapped(token: &str) -> (Option<&str>, &str) {
    let key = Mark::Key.next(token, 0).filter(|key| key.start == 0 && key.end < token.len());
    let value = token[key.as_ref().map_or(0, |key| key.end)..].trim_end_matches([':', ',', ';']);
    let inner =
        ["\"\"", "[]", "()"].iter().find_map(|pair| value.strip_prefix(&pair[..1])?.strip_suffix(&pair[1..]));
    (key.map(|key| &token[..key.end - 1]), inner.unwrap_or(value).trim())
}

fn kind_name(value: &str) -> String {
    const LEVELS: [&str; 7] = ["TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL"];
    let is_most = |found: Option<Range<usize>>| found.is_some_and(|found| found.len() * 2 > value.len());
    match value {
        _ if value.parse::<std::net::IpAddr>().is_ok() => "address",
        _ if value.parse::<f64>().is_ok() => "number",
        _ if is_most(find_date(value, 0)) => "date",
        _ if is_most(find_time(value, 0)) => "time",
        _ if LEVELS.contains(&value.to_ascii_uppercase().as_str()) => "level",
        _ if value.starts_with("http") && value.contains("://") => "url",
        _ if value.starts_with('/') => "path",
        _ => "text",
    }
    .to_owned()
}
