//! Aligns the original with the started text: first by lines, then by tokens.

use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, capture_diff_slices};

use super::MOST_CHANGED_LINES;
use crate::edit::lines::{self, common_prefix, common_suffix, offsets, tokens};
use crate::{Error, Result};

/// Blocks with more tokens than this are taken as one difference.
const MOST_TOKENS: usize = 3_000;

/// A stretch of the original, and what stands for it in the started text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The text that two neighbouring hunks leave between them.
#[derive(Debug, Clone)]
pub struct Stretch {
    /// Where it is in the original.
    pub core: Range<usize>,
    /// How far the two texts agree at this shift. A diff is ambiguous at its edges, and this holds
    /// every other alignment of them.
    pub wide: Range<usize>,
    /// What to add to an offset in the original to get the one in the started text.
    pub shift: isize,
}

/// The differences between two texts. Stretch `n` lies before hunk `n`.
#[derive(Debug)]
pub struct Alignment<'a> {
    pub old: &'a str,
    pub new: &'a str,
    pub hunks: Vec<Hunk>,
    pub stretches: Vec<Stretch>,
}

impl<'a> Alignment<'a> {
    pub fn new(old: &'a str, new: &'a str) -> Result<Alignment<'a>> {
        let mut hunks: Vec<Hunk> = Vec::new();
        for hunk in changed_lines(old, new)?.iter().flat_map(|block| refine(old, new, block)) {
            match hunks.last_mut().filter(|last| last.old.end == hunk.old.start) {
                Some(last) => (last.old.end, last.new.end) = (hunk.old.end, hunk.new.end),
                None => hunks.push(hunk),
            }
        }
        let starts = [(0, 0)].into_iter().chain(hunks.iter().map(|hunk| (hunk.old.end, hunk.new.end)));
        let ends = hunks.iter().map(|hunk| hunk.old.start).chain([old.len()]);
        let stretches = starts.zip(ends).map(|((start, new_start), end)| {
            let (a, b) = (old.as_bytes(), new.as_bytes());
            let back = common_suffix(&a[..start], &b[..new_start]);
            let on = common_prefix(&a[end..], &b[new_start + end - start..]);
            Stretch {
                core: start..end,
                wide: start - back..end + on,
                shift: new_start as isize - start as isize,
            }
        });
        Ok(Alignment { old, new, stretches: stretches.collect(), hunks })
    }

    /// The stretches that can be taken to hold this offset of the original, in order.
    pub fn stretches_at(&self, at: usize) -> impl DoubleEndedIterator<Item = usize> {
        const NEAR: usize = 4;
        let middle = self.stretches.partition_point(|stretch| stretch.core.end < at);
        let near = middle.saturating_sub(NEAR)..(middle + NEAR).min(self.stretches.len());
        near.filter(move |index| {
            (self.stretches[*index].wide.start..=self.stretches[*index].wide.end).contains(&at)
        })
    }

    /// Where a stretch of the original is in the started text, unless the user has changed it.
    pub fn forward(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let holding = |pick: fn(&Stretch) -> &Range<usize>| {
            let mut stretches = self.stretches_at(range.start).rev().map(|index| &self.stretches[index]);
            stretches.find(|stretch| pick(stretch).start <= range.start && range.end <= pick(stretch).end)
        };
        let shift = holding(|stretch| &stretch.core).or_else(|| holding(|stretch| &stretch.wide))?.shift;
        Some(range.start.checked_add_signed(shift)?..range.end.checked_add_signed(shift)?)
    }

    /// Where a stretch of the started text is in the original, unless the user has typed it.
    pub fn backward(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let shift = self.stretches[self.hunks.partition_point(|hunk| hunk.new.end <= range.start)].shift;
        let old = range.start.checked_add_signed(-shift)?..range.end.checked_add_signed(-shift)?;
        (self.old.get(old.clone())? == self.new.get(range.clone())?).then_some(old)
    }
}

/// The differences between two lists of pieces, as offsets from where `within` starts.
fn differences(old: &[&str], new: &[&str], within: (usize, usize)) -> Vec<Hunk> {
    let (old_at, new_at) = (offsets(old), offsets(new));
    let mut hunks: Vec<Hunk> = Vec::new();
    for (_, from, to) in capture_diff_slices(Algorithm::Myers, old, new).iter().map(|op| op.as_tag_tuple()) {
        // The operations follow each other, so their lengths say where each is.
        let (a, b) = hunks.last().map_or((0, 0), |last| (last.old.end, last.new.end));
        hunks.push(Hunk { old: a..a + from.len(), new: b..b + to.len() });
    }
    hunks.retain(|hunk| old[hunk.old.clone()] != new[hunk.new.clone()]);
    let bytes = |range: Range<usize>, at: &[usize], base: usize| base + at[range.start]..base + at[range.end];
    let in_bytes = |hunk: Hunk| Hunk {
        old: bytes(hunk.old, &old_at, within.0),
        new: bytes(hunk.new, &new_at, within.1),
    };
    hunks.into_iter().map(in_bytes).collect()
}

fn changed_lines(old: &str, new: &str) -> Result<Vec<Hunk>> {
    let same = common_prefix(old.as_bytes(), new.as_bytes());
    let head = memchr::memrchr(b'\n', &old.as_bytes()[..same]).map_or(0, |at| at + 1);
    let same = common_suffix(&old.as_bytes()[head..], &new.as_bytes()[head..]);
    let tail = memchr::memchr(b'\n', &old.as_bytes()[old.len() - same..]).map_or(0, |at| same - at - 1);
    let [a, b] =
        [old, new].map(|text| text[head..text.len() - tail].split_inclusive('\n').collect::<Vec<_>>());
    if a.len() + b.len() > MOST_CHANGED_LINES {
        let mut surplus: FxHashMap<&[&str], isize> = FxHashMap::default();
        // Pairs of lines are counted, so that lines in a new order count as changed too.
        a.windows(2).for_each(|pair| *surplus.entry(pair).or_default() += 1);
        b.windows(2).for_each(|pair| *surplus.entry(pair).or_default() -= 1);
        if surplus.values().map(|count| count.unsigned_abs()).sum::<usize>() > 4 * MOST_CHANGED_LINES {
            return Err(Error::Limit(format!(
                "the text differs from the original in more than the limit of {MOST_CHANGED_LINES} lines; \
                 were its line ends changed, or is it another file?"
            )));
        }
    }
    Ok(differences(&a, &b, (head, head)))
}

/// The differences within a block of changed lines. Neighbouring places are kept apart by cutting both
/// sides into as many groups of lines, where that explains them about as well.
fn refine(old: &str, new: &str, block: &Hunk) -> Vec<Hunk> {
    let by_tokens = |hunk: &Hunk| {
        let (a, b) = (tokens(&old[hunk.old.clone()]), tokens(&new[hunk.new.clone()]));
        if a.len() + b.len() > MOST_TOKENS && lines::next_line(old, hunk.old.start) < hunk.old.end {
            return vec![hunk.clone()];
        }
        // The last line ends are each other's, whatever else might match.
        let end = usize::from(a.last().is_some() && a.last() == b.last());
        differences(&a[..a.len() - end], &b[..b.len() - end], (hunk.old.start, hunk.new.start))
    };
    let [a, b] = [&old[block.old.clone()], &new[block.new.clone()]]
        .map(|text| offsets(&text.split_inclusive('\n').collect::<Vec<_>>()));
    let (rows, new_rows) = (a.len() - 1, b.len() - 1);
    if rows == 0 || new_rows == 0 {
        return vec![block.clone()];
    }
    let size = |hunks: &[Hunk]| hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum::<usize>();
    let whole = by_tokens(block);
    let groups = num_integer::gcd(rows, new_rows);
    let cut = |at: &[usize], base: usize, group: usize| {
        let rows = (at.len() - 1) / groups;
        base + at[group * rows]..base + at[(group + 1) * rows]
    };
    let group = |group| Hunk { old: cut(&a, block.old.start, group), new: cut(&b, block.new.start, group) };
    let apart: Vec<Hunk> = (0..groups).flat_map(|index| by_tokens(&group(index))).collect();
    if size(&apart) * 4 <= size(&whole) * 5 + 16 { apart } else { whole }
}
