//! The sample, cut into lines and ready to be compared.

use std::ops::Range;

use crate::extract::Sample;
use crate::extract::language::Split;
use crate::extract::look::Marks;
use crate::extract::run::find::{Line, lines};

/// Where words start and end is noted up to this column.
const WIDEST: usize = 256;

/// The lines of a sample, or their parts if they are split.
#[derive(Debug)]
pub struct Doc<'a> {
    pub text: &'a str,
    pub split: Option<Split>,
    pub lines: Vec<Line<'a>>,
    /// Each line's offset in `text`.
    pub offsets: Vec<usize>,
    /// Each line's number in the whole text.
    pub numbers: Vec<u64>,
    pub shapes: Vec<Marks>,
    /// The columns where each line's words start and end.
    edges: Vec<Marks>,
}

/// A stretch of one line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

impl Spot {
    pub fn new(line: usize, range: Range<usize>) -> Spot {
        Spot { line, start: range.start, end: range.end }
    }

    pub fn overlaps(&self, other: &Spot) -> bool {
        self.line == other.line && self.start < other.end && other.start < self.end
    }
}

impl<'a> Doc<'a> {
    pub fn new(sample: &'a Sample, split: Option<Split>) -> Doc<'a> {
        let text = sample.text.as_str();
        let (mut all, mut offsets, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        let (mut line, mut number, mut stretches) = (Line::BEFORE_ALL, 0, sample.stretches.iter().peekable());
        for range in lines(text) {
            number =
                stretches.next_if(|(offset, _)| *offset <= range.start).map_or(number + 1, |next| next.1);
            let whole = &text[range.clone()];
            let parts = split.as_ref().map(|split| split.parts(whole));
            for part in parts.unwrap_or_else(|| std::iter::once(0..whole.len()).collect()) {
                offsets.push(range.start + part.start);
                line = line.followed_by(&whole[part]);
                all.push(line);
                numbers.push(number);
            }
        }
        let shapes = all.iter().map(|line| Marks::of_shape(line.text)).collect();
        let edges = all.iter().map(|line| edges(line.text)).collect();
        Doc { text, split, lines: all, offsets, numbers, shapes, edges }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, index: usize) -> &'a str {
        self.lines[index].text
    }

    pub fn value(&self, spot: Spot) -> &'a str {
        &self.line(spot.line)[spot.start..spot.end]
    }

    /// The character columns where a spot starts and ends.
    pub fn columns(&self, spot: Spot) -> Range<usize> {
        let start = self.around(spot).0.chars().count();
        start..start + self.value(spot).chars().count()
    }

    /// Whether two spots start or end in the same column.
    pub fn is_level(&self, one: Spot, other: Spot) -> bool {
        let (one, other) = (self.columns(one), self.columns(other));
        one.start == other.start || one.end == other.end
    }

    /// The text of a line before a spot, and after it.
    pub fn around(&self, spot: Spot) -> (&'a str, &'a str) {
        let line = self.line(spot.line);
        (&line[..spot.start], &line[spot.end..])
    }

    /// The places of a value in these lines, in order.
    pub fn find<'s>(&'s self, value: &'s str, within: Range<usize>) -> impl Iterator<Item = Spot> + 's {
        let offset = |line: usize| self.offsets.get(line).copied().unwrap_or(self.text.len());
        let (from, to) = (offset(within.start), offset(within.end.max(within.start)));
        let mut line = within.start;
        memchr::memmem::find_iter(&self.text.as_bytes()[from..to], value).filter_map(move |at| {
            while offset(line + 1) <= from + at {
                line += 1;
            }
            let start = from + at - self.offsets[line];
            (start + value.len() <= self.line(line).len()).then_some(Spot {
                line,
                start,
                end: start + value.len(),
            })
        })
    }

    /// How alike two lines' shapes are, from 0 to 1.
    pub fn likeness(&self, one: usize, other: usize) -> f32 {
        self.shapes[one].likeness(&self.shapes[other])
    }

    /// How well two lines' words stand in the same columns, from 0 to 1.
    pub fn alignment(&self, one: usize, other: usize) -> f32 {
        self.edges[one].likeness(&self.edges[other])
    }
}

fn edges(line: &str) -> Marks {
    let mut marks = Marks::default();
    let mut was_blank = true;
    for (column, is_blank) in
        line.chars().map(|c| c == ' ' || c == '\t').chain([true]).take(WIDEST).enumerate()
    {
        if is_blank != std::mem::replace(&mut was_blank, is_blank) {
            marks.add(column + WIDEST * usize::from(is_blank));
        }
    }
    marks
}
