//! Runs a rule over a text, a line at a time and in flat memory.

mod audit;
mod bytes;
pub(super) mod find;
mod record;
pub(super) mod scan;

use std::mem::take;
use std::ops::Range;

pub use audit::Audit;
pub use record::{Extracted, Record, Value};

use super::Rule;
use super::language::{Field, More, Place};
use super::look::indent;
use crate::fill::Evaluator;
use find::{Line, lines};

/// A value stops running on at this size. The lines that it leaves are counted as missed.
const LONGEST_VALUE: usize = 16 << 20;

/// Runs one rule over a text that comes in chunks.
///
/// If [`Rule::is_line_by_line`], threads may each run chunks of whole lines with runners of their own,
/// and [append](Audit::append) the audits.
#[derive(Debug)]
pub struct Runner<'a> {
    rule: &'a Rule,
    /// Whether records can be handed out as slices of their lines.
    is_direct: bool,
    audit: Audit,
    /// The offset of the first byte that has not been read as a line.
    offset: u64,
    unended: String,
    /// The last line read, and the first of its paragraph.
    above: (String, String),
    found: Vec<Option<Range<usize>>>,
    /// The line and offset of the record being filled, and how many lines it has had since.
    open: Option<(u64, u64, u32)>,
    slots: Vec<Slot>,
    headings: Vec<Slot>,
    evaluator: Evaluator,
    joined: String,
    cells: Vec<Option<Range<usize>>>,
    sources: Vec<Range<u64>>,
}

/// One column of the record being filled.
#[derive(Debug, Clone, Default)]
struct Slot {
    text: String,
    source: Range<u64>,
    /// How many lines have had the field's landmarks.
    hits: u32,
    /// How the value runs on, with the indent of its line.
    more: Option<(More, usize)>,
}

impl Slot {
    fn set(&mut self, line: &str, offset: u64, range: Range<usize>, more: Option<More>) {
        self.source = offset + range.start as u64..offset + range.end as u64;
        self.text.clear();
        self.text += if more.is_some() { &line[range.start..] } else { &line[range] };
        self.more = more.map(|more| (more, indent(line)));
    }

    fn clear(&mut self) {
        self.text.clear();
        (self.hits, self.more) = (0, None);
    }

    /// Adds the line to a value that runs on, and says whether it did.
    fn run_on(&mut self, line: &Line, offset: u64) -> bool {
        self.more = self.more.filter(|(more, own)| more.takes(*own, line) && self.text.len() < LONGEST_VALUE);
        if self.more.is_some() {
            self.text.extend(["\n", line.text]);
            if !line.is_blank() {
                self.source.end = offset + line.text.trim_ascii_end().len() as u64;
            }
        }
        self.more.is_some()
    }
}

impl<'a> Runner<'a> {
    pub(super) fn new(rule: &'a Rule) -> Runner<'a> {
        let (program, width) = (rule.program(), rule.columns().len());
        Runner {
            rule,
            is_direct: program.has_short_records()
                && program.fields.iter().all(|field| field.format.is_none()),
            audit: Audit::default(),
            offset: 0,
            unended: String::new(),
            above: Default::default(),
            found: vec![None; width],
            open: None,
            slots: vec![Slot::default(); width],
            headings: vec![Slot::default(); width],
            evaluator: Evaluator::default(),
            joined: String::new(),
            cells: vec![None; width],
            sources: vec![0..0; width],
        }
    }

    /// Reads the next chunk, which may end anywhere, and hands out the records that it completes.
    pub fn push(&mut self, mut chunk: &str, mut emit: impl FnMut(Record)) {
        if !self.unended.is_empty()
            && let Some(end) = chunk.find('\n')
        {
            let line = take(&mut self.unended) + &chunk[..=end];
            self.read(&line, &mut emit);
            chunk = &chunk[end + 1..];
        }
        let (whole, rest) = chunk.split_at(chunk.rfind('\n').map_or(0, |end| end + 1));
        self.read(whole, &mut emit);
        self.unended += rest;
    }

    /// Ends the text, and hands out its last record.
    pub fn finish(mut self, mut emit: impl FnMut(Record)) -> Audit {
        let rest = take(&mut self.unended);
        self.read(&rest, &mut emit);
        self.close(&mut emit);
        self.audit
    }

    fn read(&mut self, text: &str, emit: &mut impl FnMut(Record)) {
        let above = take(&mut self.above);
        let mut line = Line { text: &above.0, previous: "", paragraph: &above.1 };
        for range in lines(text) {
            let (offset, whole) = (self.offset + range.start as u64, &text[range]);
            self.audit.lines += 1;
            let Some(split) = &self.rule.program().split else {
                line = line.followed_by(whole);
                self.step(&line, offset, emit);
                continue;
            };
            for part in split.parts(whole) {
                line = line.followed_by(&whole[part.clone()]);
                self.step(&line, offset + part.start as u64, emit);
            }
        }
        self.above = (line.text.to_owned(), line.paragraph.to_owned());
        self.offset += text.len() as u64;
    }

    #[inline]
    fn step(&mut self, line: &Line, offset: u64, emit: &mut impl FnMut(Record)) {
        let is_used = if !self.starts_record(line) {
            !self.is_direct && self.continue_record(line, offset)
        } else if self.is_direct {
            let record =
                Record { line: self.audit.lines, offset, text: line.text, cells: &self.found, sources: &[] };
            hand_out(self.rule, record, &mut self.audit, emit)
        } else {
            self.close(emit);
            self.open_record(line, offset);
            true
        };
        if !is_used && self.rule.looks_like_record(line.text) {
            self.audit.note_missed(line.text);
        }
    }

    #[inline]
    fn starts_record(&mut self, line: &Line) -> bool {
        let program = self.rule.program();
        if line.is_blank() {
            return false;
        }
        self.found.fill(None);
        for field in program.fields.iter().filter(|field| field.place == Place::First) {
            self.found[field.column] = field.find(line, &self.found).map(|(range, _)| range);
        }
        program.starts.iter().any(|tests| tests.iter().all(|test| test.passes(line, &self.found)))
    }

    fn open_record(&mut self, line: &Line, offset: u64) {
        self.open = Some((self.audit.lines, offset, 0));
        self.slots.iter_mut().for_each(Slot::clear);
        for field in &self.rule.program().fields {
            match field.place {
                Place::Heading => self.slots[field.column].clone_from(&self.headings[field.column]),
                Place::Above => self.slots[field.column] = take(&mut self.headings[field.column]),
                _ => _ = self.look_for(field, line, offset),
            }
        }
    }

    /// Reads a line that starts no record, and says whether it gave anything.
    fn continue_record(&mut self, line: &Line, offset: u64) -> bool {
        let mut is_used = false;
        if let Some((_, _, depth)) = &mut self.open {
            *depth = depth.saturating_add(1);
            self.slots.iter_mut().for_each(|slot| is_used |= slot.run_on(line, offset));
        }
        self.found.fill(None);
        for field in self.rule.program().fields.iter().filter(|field| field.place != Place::First) {
            is_used |= self.look_for(field, line, offset);
        }
        is_used
    }

    fn look_for(&mut self, field: &Field, line: &Line, offset: u64) -> bool {
        let depth = self.open.map(|(_, _, depth)| depth);
        let (slot, passed_over) = match field.place {
            Place::Heading | Place::Above => (&mut self.headings[field.column], None),
            Place::First => (&mut self.slots[field.column], None),
            Place::Below(wanted) if depth == Some(wanted) => (&mut self.slots[field.column], None),
            Place::Inside(count) if depth.is_some() => (&mut self.slots[field.column], Some(count)),
            Place::Below(_) | Place::Inside(_) => return false,
        };
        if line.is_blank() || passed_over.is_some_and(|count| slot.hits > count) {
            return false;
        }
        let Some((range, more)) = field.find(line, &self.found) else { return false };
        slot.hits = slot.hits.saturating_add(1);
        if passed_over.is_none_or(|count| slot.hits > count) {
            self.found[field.column] = Some(range.clone());
            slot.set(line.text, offset, range, more);
        }
        true
    }

    fn close(&mut self, emit: &mut impl FnMut(Record)) {
        let Some((line, offset, _)) = self.open.take() else { return };
        self.joined.clear();
        for field in &self.rule.program().fields {
            let (slot, start) = (&self.slots[field.column], self.joined.len());
            match (&field.format, slot.text.trim_ascii()) {
                (Some(format), value) if !value.is_empty() => {
                    _ = self.evaluator.run(format, &[value], &mut self.joined)
                }
                (_, value) => self.joined += value,
            }
            self.cells[field.column] = Some(start..self.joined.len());
            self.sources[field.column] = slot.source.clone();
        }
        let record = Record { line, offset, text: &self.joined, cells: &self.cells, sources: &self.sources };
        hand_out(self.rule, record, &mut self.audit, emit);
    }
}

/// Passes a record on, unless it has no value at all.
#[inline]
fn hand_out(rule: &Rule, record: Record, audit: &mut Audit, emit: &mut impl FnMut(Record)) -> bool {
    let lacks = |column: &usize| record.cells[*column].as_ref().is_none_or(Range::is_empty);
    if (0..record.cells.len()).all(|column| lacks(&column)) {
        return false;
    }
    if let Some(column) = rule.always_filled().iter().find(|column| lacks(column)) {
        audit.note_incomplete(record.line, &rule.columns()[*column]);
    }
    audit.records += 1;
    emit(record);
    true
}
