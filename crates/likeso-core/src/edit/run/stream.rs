//! Runs a rule on a text that comes in pieces.

use super::{Replacement, Scanner, extent};
use crate::edit::language::Edit;
use crate::edit::lines::LONGEST_SPAN;
use crate::fill::Evaluator;

/// How much text is kept on either side of the places being edited, for wildcards and guards to read.
const MARGIN: usize = 4 * LONGEST_SPAN;
/// The margins are copied once for so much text.
const BATCH: usize = 4 * MARGIN;
const MOST_LISTED: usize = 10;

/// What a rule did to a text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many places changed.
    pub changed: u64,
    /// How many places stay as they are because their new text could not be made.
    pub unfilled: u64,
    /// The lines of the first few of those, counted from 1.
    pub unfilled_lines: Vec<u64>,
    /// How many line ends the text has.
    lines: u64,
}

impl Tally {
    /// Adds the tally of the lines that come next.
    pub fn append(&mut self, later: Tally) {
        self.unfilled_lines.extend(later.unfilled_lines.iter().map(|line| self.lines + line));
        self.unfilled_lines.truncate(MOST_LISTED);
        self.changed += later.changed;
        self.unfilled += later.unfilled;
        self.lines += later.lines;
    }

    pub(in crate::edit) fn pass(&mut self, text: &str) {
        self.lines += line_ends(text);
    }
}

fn line_ends(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

/// How far each edit has come in a text.
#[derive(Debug)]
pub(in crate::edit) struct Progress<'a> {
    edits: &'a [Edit],
    /// For each edit, where its search goes on and how many places it has had.
    marks: Vec<(usize, usize)>,
    /// Changes that start past the last limit, where another edit may yet come first.
    waiting: Vec<Replacement>,
    /// Where the last change ended.
    done: usize,
    pub tally: Tally,
}

impl<'a> Progress<'a> {
    pub fn new(edits: &'a [Edit]) -> Progress<'a> {
        Progress {
            edits,
            marks: vec![(0, 0); edits.len()],
            waiting: Vec::new(),
            done: 0,
            tally: Tally::default(),
        }
    }

    /// Gives the changes that start before `limit`, in order, as a stretch and its new text.
    pub fn advance(
        &mut self,
        text: &str,
        limit: usize,
        mut change: impl FnMut(std::ops::Range<usize>, &str),
    ) {
        let (mut evaluator, mut new) = (Evaluator::default(), String::new());
        for (edit, (at, count)) in self.edits.iter().zip(&mut self.marks) {
            for cuts in Scanner::new(edit).places(text, *at..limit) {
                let range = extent(&cuts);
                new.clear();
                if !edit.render(text, &cuts, *count, &mut evaluator, &mut new) {
                    self.tally.unfilled += 1;
                    if self.tally.unfilled_lines.len() < MOST_LISTED {
                        self.tally
                            .unfilled_lines
                            .push(self.tally.lines + line_ends(&text[..range.start]) + 1);
                    }
                } else if new == text[range.clone()] {
                } else if self.edits.len() == 1 {
                    self.tally.changed += 1;
                    change(range.clone(), &new);
                } else {
                    self.waiting.push(Replacement::trimmed(text, range.clone(), &new));
                }
                (*at, *count) = (range.end, *count + 1);
            }
            *at = limit.max(*at);
        }
        self.waiting.sort_by_key(|next| (next.range.start, next.range.end));
        self.waiting.dedup_by(|later, earlier| later.collides(&earlier.range));
        let ready = self.waiting.partition_point(|next| next.range.start < limit || limit == text.len());
        for next in self.waiting.drain(..ready) {
            if next.range.start >= self.done {
                self.done = next.range.end;
                self.tally.changed += 1;
                change(next.range, &next.text);
            }
        }
    }

    /// Appends the edited text from `from` to `limit` or a little past it, and gives where that ends.
    pub fn write(&mut self, text: &str, mut from: usize, limit: usize, out: &mut String) -> usize {
        self.advance(text, limit, |range, new| {
            out.push_str(&text[from..range.start]);
            out.push_str(new);
            from = range.end;
        });
        out.push_str(&text[from..limit.max(from)]);
        limit.max(from)
    }

    /// Takes note that the text has lost this start.
    fn forget(&mut self, start: &str) {
        self.tally.pass(start);
        self.marks.iter_mut().for_each(|(at, _)| *at -= start.len());
        self.waiting
            .iter_mut()
            .for_each(|next| next.range = next.range.start - start.len()..next.range.end - start.len());
        self.done = self.done.saturating_sub(start.len());
    }
}

/// Edits a text piece by piece, in bounded memory. [`Rule::stream`](crate::edit::Rule::stream) makes one.
#[derive(Debug)]
pub struct Stream<'a> {
    progress: Progress<'a>,
    buffer: String,
    written: usize,
    out: String,
}

impl<'a> Stream<'a> {
    pub(in crate::edit) fn new(edits: &'a [Edit]) -> Stream<'a> {
        Stream { progress: Progress::new(edits), buffer: String::new(), written: 0, out: String::new() }
    }

    /// Takes the next piece, and gives as much edited text as is settled.
    pub fn push(&mut self, piece: &str) -> &str {
        self.buffer.push_str(piece);
        self.out.clear();
        if self.buffer.len() > self.written + BATCH + MARGIN {
            let limit = self.buffer.floor_char_boundary(self.buffer.len() - MARGIN);
            let written = self.progress.write(&self.buffer, self.written, limit, &mut self.out);
            let forgotten = self.buffer.floor_char_boundary(limit - MARGIN);
            self.progress.forget(&self.buffer[..forgotten]);
            self.buffer.drain(..forgotten);
            self.written = written - forgotten;
        }
        &self.out
    }

    /// The rest of the edited text, and the tally of all of it.
    pub fn finish(mut self) -> (String, Tally) {
        self.out.clear();
        self.progress.write(&self.buffer, self.written, self.buffer.len(), &mut self.out);
        self.progress.tally.pass(&self.buffer);
        (self.out, self.progress.tally)
    }
}
