//! The part of a long text that a rule is learned on.

use std::collections::BTreeMap;

use memchr::memmem::Finder;
use rustc_hash::FxHashSet;

use super::Examples;
use super::look::{hash, skeleton};
use super::run::find::lines;

/// The text is kept or dropped in blocks of whole lines, of about this size.
const BLOCK_BYTES: usize = 4 << 10;
const HEAD_BLOCKS: u64 = 48;
/// Between this many blocks and twice as many are kept at even steps.
const SPREAD_BLOCKS: usize = 12;
/// So many blocks are kept for a line that opens like none before it.
const NOVEL_BLOCKS: usize = 24;
const OPENING_SYMBOLS: usize = 5;
/// So many examples are looked for at once.
const MOST_SOUGHT: usize = 16;
/// An example's values are expected within so many blocks of the leading example before it.
const PATIENCE: u32 = 256;

/// Stretches of whole lines from a text: its start, the places of the examples, some at even steps,
/// and those with unusual lines. A text of under 190 KB is kept whole.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub(super) text: String,
    /// For each stretch, its offset in `text` and the number of its first line.
    pub(super) stretches: Vec<(usize, u64)>,
}

impl Sample {
    /// The sample of a text that is in memory.
    pub fn of(text: &str, examples: &Examples) -> Sample {
        let mut sampler = Sampler::new(examples);
        sampler.push(text);
        sampler.finish()
    }
}

/// Takes a [`Sample`] in one pass over a text.
#[derive(Debug)]
pub struct Sampler {
    /// The blocks kept, by their numbers.
    kept: BTreeMap<u64, Block>,
    previous: Option<Block>,
    pending: String,
    blocks: u64,
    lines: u64,
    step: u64,
    openings: FxHashSet<u64>,
    novel: usize,
    /// The longest value of each leading example that has not been passed yet, last first.
    leading: Vec<String>,
    waited: u32,
    /// The other examples that have not been found whole yet, last first.
    sought: Vec<Sought>,
    keeps_next: bool,
}

#[derive(Debug, Clone)]
struct Block {
    line: u64,
    text: String,
    is_needed: bool,
}

#[derive(Debug)]
struct Sought {
    /// Each value, and whether it has been seen.
    values: Vec<(Finder<'static>, bool)>,
    /// The most values that have been seen in one line, and in one block.
    best: (usize, usize),
}

impl Sought {
    /// Whether the block shows more of the example than any before it.
    fn gains_from(&mut self, block: &str) -> bool {
        let (mut count, mut is_new) = (0, false);
        for (value, is_seen) in &mut self.values {
            if value.find(block.as_bytes()).is_some() {
                count += 1;
                is_new |= !std::mem::replace(is_seen, true);
            }
        }
        if count < self.best.1.max(1) {
            return is_new;
        }
        let held = |line: &str| {
            self.values.iter().filter(|(value, _)| value.find(line.as_bytes()).is_some()).count()
        };
        let found = (block.lines().map(held).max().unwrap_or(0).max(self.best.0), count);
        std::mem::replace(&mut self.best, found) != found || is_new
    }
}

fn first_lines(record: &[String]) -> impl Iterator<Item = &str> {
    record.iter().filter_map(|value| value.lines().next())
}

impl Sampler {
    /// A sampler that keeps the places of these examples.
    pub fn new(examples: &Examples) -> Sampler {
        let examples = examples.tidied();
        let (leading, others) = examples.records.split_at(examples.first);
        let longest =
            |record: &Vec<String>| first_lines(record).max_by_key(|value| value.len()).map(str::to_owned);
        let sought = |record: &Vec<String>| Sought {
            values: first_lines(record).map(|value| (Finder::new(value).into_owned(), false)).collect(),
            best: (0, 0),
        };
        Sampler {
            kept: BTreeMap::new(),
            previous: None,
            pending: String::new(),
            blocks: 0,
            lines: 0,
            step: 1,
            openings: FxHashSet::default(),
            novel: 0,
            leading: leading.iter().rev().filter_map(longest).collect(),
            waited: 0,
            sought: leading.last().into_iter().chain(others).rev().map(sought).collect(),
            keeps_next: false,
        }
    }

    /// Reads the next chunk, which may end anywhere.
    pub fn push(&mut self, mut chunk: &str) {
        loop {
            let least = BLOCK_BYTES.saturating_sub(self.pending.len()).min(chunk.len());
            let Some(length) = memchr::memchr(b'\n', &chunk.as_bytes()[least..]) else { break };
            let (head, rest) = chunk.split_at(least + length + 1);
            let text = std::mem::take(&mut self.pending) + head;
            self.add(text);
            chunk = rest;
        }
        self.pending += chunk;
    }

    /// Ends the pass.
    pub fn finish(mut self) -> Sample {
        self.keeps_next = true;
        let last = std::mem::take(&mut self.pending);
        self.add(last);
        let mut sample = Sample::default();
        for block in self.kept.values() {
            sample.stretches.push((sample.text.len(), block.line));
            sample.text += &block.text;
        }
        sample
    }

    fn add(&mut self, text: String) {
        let (number, line) = (self.blocks, self.lines + 1);
        let mut is_novel = false;
        for range in lines(&text) {
            self.lines += 1;
            if self.novel < NOVEL_BLOCKS {
                is_novel |= self.openings.insert(hash(skeleton(&text[range]).take(OPENING_SYMBOLS)));
            }
        }
        self.novel += usize::from(is_novel && number >= HEAD_BLOCKS);
        let holds_example = self.holds_example(&text);
        // A record may reach into the blocks on either side.
        let follows_example = std::mem::replace(&mut self.keeps_next, holds_example);
        if let Some(previous) = self.previous.take().filter(|_| holds_example) {
            self.kept.insert(number - 1, Block { is_needed: true, ..previous });
        }
        let is_needed = number < HEAD_BLOCKS || is_novel || holds_example || follows_example;
        let block = Block { line, text, is_needed };
        if is_needed || number % self.step == 0 {
            self.kept.insert(number, block.clone());
        }
        if number / self.step >= 2 * SPREAD_BLOCKS as u64 {
            self.step *= 2;
            self.kept.retain(|number, block| block.is_needed || number % self.step == 0);
        }
        (self.previous, self.blocks) = (Some(block), number + 1);
    }

    fn holds_example(&mut self, block: &str) -> bool {
        let is_leading = !self.leading.is_empty() && self.waited < PATIENCE;
        if is_leading {
            self.waited += 1;
            for line in block.lines() {
                if self.leading.pop_if(|value| line.contains(value.as_str())).is_some() {
                    self.waited = 0;
                }
            }
        }
        let (mut gains, mut index, mut tried) = (false, self.sought.len(), 0);
        while index > 0 && tried < MOST_SOUGHT {
            index -= 1;
            gains |= self.sought[index].gains_from(block);
            if self.sought[index].best.0 == self.sought[index].values.len() {
                self.sought.remove(index);
            } else {
                tried += 1;
            }
        }
        is_leading || gains
    }
}
