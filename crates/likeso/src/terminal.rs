//! What the user reads on standard error: notes, warnings, errors, doubts and progress.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use likeso_core::Report;

/// Inputs below this size are done before a progress bar could be read.
const PROGRESS_FROM_BYTES: u64 = 16 << 20;
const CHECKS_SHOWN: usize = 5;
const QUOTED_CHARS: usize = 60;

/// Tells the user of a choice that was made for them.
pub fn note(message: impl Display) {
    say("note", AnsiColor::Cyan.on_default(), message);
}

/// Tells the user of something that may be wrong.
pub fn warn(message: impl Display) {
    say("warning", AnsiColor::Yellow.on_default(), message);
}

/// Tells the user why the command stopped.
pub fn error(message: impl Display) {
    say("error", AnsiColor::Red.on_default(), message);
}

/// Writes `label: message`.
pub fn say(label: &str, style: Style, message: impl Display) {
    let style = style.bold();
    let line = format!("{style}{label}:{style:#} {}\n", harmless(&message.to_string()));
    // If standard error is closed, there is nobody to tell.
    let _ = anstream::stderr().write_all(line.as_bytes());
}

/// Text with its control characters escaped, since a cell must not steer the terminal.
pub fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && letter != '\n' {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

/// A user's text in quotes, on one line, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let (start, rest) = match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => (&text[..end], "…"),
        None => (text, ""),
    };
    format!("\"{}{rest}\"", start.replace('\n', "\\n"))
}

/// A count with its noun: "1 row", "2 rows".
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Shows a report's rule, and the places to check with their candidates.
///
/// `unit` is what the report's numbers count ("row" or "line"), and `input` gives a place's text.
pub fn report(report: &Report, unit: &str, input: impl Fn(u64) -> Option<String>) {
    say("rule", AnsiColor::Green.on_default(), &report.rule);
    if report.unfilled > 0 {
        warn(format_args!("the rule could not handle {}", count(report.unfilled, unit)));
    }
    if report.sure {
        return;
    }
    let mut text = format!("{:.0}% likely that every {unit} is right", report.confidence * 100.0);
    for check in report.check.iter().take(CHECKS_SHOWN) {
        let input = input(check.row).map(|input| format!(" ({input})")).unwrap_or_default();
        text += &format!("\n  {unit} {}{input}: {}", check.row, check.why);
        if !check.candidates.is_empty() {
            let candidates: Vec<String> = check.candidates.iter().map(|text| quoted(text)).collect();
            text += &format!("\n      {}", candidates.join(" or "));
        }
    }
    if report.check.len() > CHECKS_SHOWN {
        text += &format!("\n  and {} more, which --report lists", report.check.len() - CHECKS_SHOWN);
    }
    say("not sure", AnsiColor::Yellow.on_default(), text);
}

/// A progress bar over `bytes`, if that is a long job and a person is watching. It clears itself.
pub fn progress(name: &str, bytes: u64) -> Option<ProgressBar> {
    if bytes < PROGRESS_FROM_BYTES || !std::io::stderr().is_terminal() {
        return None;
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}").ok()?;
    let bar = ProgressBar::new(bytes).with_style(style).with_message(name.to_owned());
    Some(bar.with_finish(ProgressFinish::AndClear))
}
