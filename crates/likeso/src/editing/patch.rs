//! Writes known changes as a unified diff.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use likeso_core::edit::Replacement;

use crate::terminal;

const CONTEXT: usize = 3;

/// Whole lines of the text, with the lines that replace them.
struct Block {
    lines: Range<usize>,
    new: String,
}

/// The two lines that name a file, from the current folder.
pub fn header(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(&here).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let side = |side: char| match name.contains(['"', '\\', '\t', '\n']) {
        true => serde_json::Value::from(format!("{side}/{name}")).to_string(),
        false => format!("{side}/{name}{}", if name.contains(' ') { "\t" } else { "" }),
    };
    format!("--- {}\n+++ {}\n", side('a'), side('b'))
}

/// The hunks that make the replacements. `mark` stands before the first line.
pub fn hunks(mark: &str, text: &str, replacements: &[Replacement]) -> String {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let blocks = blocks(text, replacements);
    let (mut patch, mut growth) = (String::new(), 0isize);
    for group in blocks.chunk_by(|a, b| b.lines.start - a.lines.end <= 2 * CONTEXT) {
        let start = group[0].lines.start.saturating_sub(CONTEXT);
        let end = lines.len().min(group[group.len() - 1].lines.end + CONTEXT);
        let mut rows: Vec<(char, &str)> = Vec::new();
        let mut at = start;
        for block in group {
            rows.extend(lines[at..block.lines.start].iter().map(|line| (' ', *line)));
            rows.extend(lines[block.lines.clone()].iter().map(|line| ('-', *line)));
            rows.extend(block.new.split_inclusive('\n').map(|line| ('+', line)));
            at = block.lines.end;
        }
        rows.extend(lines[at..end].iter().map(|line| (' ', *line)));
        let (old, new) = (end - start, rows.iter().filter(|(sign, _)| *sign != '-').count());
        let first = |start: usize, count: usize| start + usize::from(count > 0);
        let new_start = first(start.saturating_add_signed(growth), new);
        let _ = writeln!(patch, "@@ -{},{old} +{new_start},{new} @@", first(start, old));
        growth += new as isize - old as isize;
        let firsts = ['+', '-'].map(|other| rows.iter().position(|(sign, _)| start == 0 && *sign != other));
        for (index, (sign, line)) in rows.into_iter().enumerate() {
            let mark = if firsts.contains(&Some(index)) { mark } else { "" };
            let ending = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(patch, "{sign}{mark}{line}{ending}");
        }
    }
    patch
}

fn blocks(text: &str, replacements: &[Replacement]) -> Vec<Block> {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |found| found + 1);
    let next_line = |at: usize| text[at..].find('\n').map_or(text.len(), |found| at + found + 1);
    let (mut blocks, mut replacements) = (Vec::new(), replacements.iter().peekable());
    let (mut counted, mut line) = (0, 0);
    while let Some(first) = replacements.peek() {
        let start = line_start(first.range.start);
        let (mut new, mut at, mut end) = (String::new(), start, next_line(first.range.start));
        while let Some(next) = replacements
            .next_if(|next| next.range.start < end.max(at + 1) || end == text.len() && !text.ends_with('\n'))
        {
            new.push_str(&text[at..next.range.start]);
            new.push_str(&next.text);
            at = next.range.end;
            let is_whole = (at == 0 || text[..at].ends_with('\n')) && (new.is_empty() || new.ends_with('\n'));
            end = if is_whole {
                at
            } else if at < end {
                end
            } else {
                next_line(at)
            };
        }
        new.push_str(&text[at..end]);
        line += text[counted..start].matches('\n').count();
        counted = start;
        blocks.push(Block { lines: line..line + text[start..end].split_inclusive('\n').count(), new });
    }
    blocks
}

/// A patch for a person to read: in colour, and with nothing that could steer the terminal.
pub fn coloured(patch: &str) -> String {
    let colour = |line: &str| {
        let style = match line.as_bytes() {
            [b'-', b'-', b'-', b' ', b'a' | b'"', ..] | [b'+', b'+', b'+', b' ', b'b' | b'"', ..] => {
                Style::new().bold()
            }
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        let safe: Vec<String> = line.split('\t').map(terminal::harmless).collect();
        format!("{style}{}{style:#}\n", safe.join("\t"))
    };
    patch.lines().map(colour).collect()
}
