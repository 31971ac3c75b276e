//! All the edits that read one seed in one way: a join of a choice for each context and each part.

use std::ops::Range;
use std::rc::Rc;

use super::features::{self, F};
use super::readings::{Choices, Reader, Role};
use super::seeds::Seed;
use super::tiles::{self, Made, Tile};
use crate::edit::language::{Context, Edit, Element, Piece};
use crate::edit::lines::{self, has_word, is_word};
use crate::fill::language::{self as fill, Program, Value};
use crate::rank::Features;

/// An index into each of a draft's choices: the context before, the parts, and the context after.
pub type Picks = Vec<u8>;

#[derive(Debug)]
pub struct Draft {
    /// The seed's stretch of the original.
    pub range: Range<usize>,
    pub before: Choices<Context>,
    pub parts: Vec<Rc<Choices<Vec<Element>>>>,
    pub after: Choices<Context>,
    pub write: Vec<Piece>,
    /// Whether it only adds text, which a place might have already.
    once: bool,
    /// Whether all that it writes is typed or copied.
    pub is_plain: bool,
    /// The features of what it writes.
    pub features: Features,
    /// The features of its seed.
    pub size: Features,
}

impl Draft {
    /// The drafts of a seed, one for each way to tile it. If it is to be read as a `whole`, there is one
    /// with no tiles.
    pub fn all(reader: &mut Reader, started: &str, (seed, hunks): &Seed, whole: bool) -> Vec<Draft> {
        const MOST_PARTS: usize = 60;
        let (text, range) = (reader.text, &seed.old);
        let (old, new) = (&text[range.clone()], &started[seed.new.clone()]);
        let mut drafts = Vec::new();
        for tiles in if whole { vec![Vec::new()] } else { tiles::tilings(old, new) } {
            let cuts = cuts(old, &tiles);
            if cuts.len() > MOST_PARTS {
                continue;
            }
            let mut parts = Vec::new();
            // Lines that go as a whole may be indented, though this one is not.
            if new.is_empty()
                && lines::is_line_start(text, range.start)
                && old.ends_with('\n')
                && !old.starts_with([' ', '\t'])
            {
                parts.push(reader.part(range.start..range.start, Role::Dropped));
            }
            for cut in cuts.windows(2) {
                let holding = || tiles.iter().filter(|tile| tile.reads(cut[0]));
                let role = match (holding().next(), holding().all(|tile| tile.is_beside)) {
                    _ if whole => Role::Carried,
                    (None, _) => Role::Dropped,
                    (_, true) => Role::Beside,
                    _ => Role::Carried,
                };
                parts.push(reader.part(range.start + cut[0]..range.start + cut[1], role));
            }
            let write = template(text, range, new, &tiles, &cuts);
            let once = only_adds(text, range, new, &cuts, &write);
            let splits =
                [range.start, range.end].iter().filter(|at| lines::is_inside_word(text, **at)).count();
            let mut features = of_template(reader, range, &write);
            // One way to make text costs the same, however often it is used.
            tiles
                .iter()
                .filter_map(|tile| tile.made.as_ref())
                .take(1)
                .for_each(|made| features.extend(&made.1));
            let size = hunks
                .clone()
                .with(F::Span, libm::logf(old.len() as f32))
                .with(F::Part, parts.len() as f32)
                .with(
                    F::CarriedLines,
                    tiles
                        .iter()
                        .filter(|tile| !tile.is_beside && old[tile.old.clone()].trim().contains('\n'))
                        .count() as f32,
                )
                .with(F::SplitsWord, splits as f32);
            let is_plain = tiles.iter().all(|tile| tile.made.is_none());
            let (before, after) = (reader.before(range.start), reader.after(range.end));
            drafts.push(Draft {
                range: range.clone(),
                before,
                parts,
                after,
                write,
                once,
                is_plain,
                features,
                size,
            });
        }
        drafts
    }

    /// How many options each choice has.
    pub fn sizes(&self) -> Vec<usize> {
        let parts = self.parts.iter().map(|part| part.len());
        [self.before.len()].into_iter().chain(parts).chain([self.after.len()]).collect()
    }

    pub fn edit(&self, picks: &[u8]) -> Edit {
        let parts = self.parts.iter().zip(&picks[1..]);
        Edit {
            before: self.before[usize::from(picks[0])].0.clone(),
            parts: parts.map(|(part, pick)| part[usize::from(*pick)].0.clone()).collect(),
            after: self.after[usize::from(picks[picks.len() - 1])].0.clone(),
            only: Vec::new(),
            write: self.write.clone(),
            once: self.once,
        }
    }

    /// The features of what the edit looks for.
    pub fn pattern_features(&self, picks: &[u8], edit: &Edit) -> Features {
        let mut features = features::of_pattern(edit);
        features.extend(&self.before[usize::from(picks[0])].1);
        features.extend(&self.after[usize::from(picks[picks.len() - 1])].1);
        self.parts
            .iter()
            .zip(&picks[1..])
            .for_each(|(part, pick)| features.extend(&part[usize::from(*pick)].1));
        features
    }

    /// Where a search starts: the likeliest reading of each part, ever freer ones, and the one with most fixed text.
    pub fn starts(&self) -> Vec<Picks> {
        let varies =
            |elements: &[Element]| elements.iter().any(|e| matches!(e, Element::Run(_) | Element::Any(_)));
        let last = self.parts.len() - 1;
        type Test<'t> = &'t dyn Fn(usize, &[Element]) -> bool;
        let tests: [Test; 4] = [
            &|_, _| true,
            &|_, elements| varies(elements),
            &|_, elements| matches!(elements, [Element::Any(_)]),
            &|part, elements| match elements {
                [Element::Run(_)] => part == 0 || part == last,
                _ => part != 0 && part != last && varies(elements),
            },
        ];
        let picks = |test: &dyn Fn(usize, &[Element]) -> bool| {
            let pick = |(index, part): (usize, &Rc<Choices<Vec<Element>>>)| {
                part.iter().position(|(elements, _)| test(index, elements)).unwrap_or(0) as u8
            };
            [0].into_iter().chain(self.parts.iter().enumerate().map(pick)).chain([0]).collect()
        };
        let fixed = |element: &Element| if let Element::Text(text) = element { text.len() } else { 0 };
        let most_fixed = |part: &Rc<Choices<Vec<Element>>>| {
            let varying = part
                .iter()
                .enumerate()
                .filter(|(_, (elements, features))| varies(elements) && features.get(F::FixedOnce) == 0.0);
            varying
                .min_by_key(|(_, (elements, _))| std::cmp::Reverse(elements.iter().map(fixed).sum::<usize>()))
                .map_or(0, |(pick, _)| pick as u8)
        };
        let framed = [0].into_iter().chain(self.parts.iter().map(most_fixed)).chain([0]).collect();
        tests.into_iter().map(picks).chain([framed]).collect()
    }
}

/// Where the old text is cut into parts: at the ends of each copy and of its core, and around the first
/// indentation and the last line end.
fn cuts(old: &str, tiles: &[Tile]) -> Vec<usize> {
    let mut cuts = vec![0, old.len(), lines::skip_blanks(old, 0)];
    if let Some(line) = old.strip_suffix('\n') {
        cuts.push(line.strip_suffix('\r').unwrap_or(line).len());
    }
    for (tile, range) in tiles.iter().flat_map(|tile| tile.sources().map(move |range| (tile, range))) {
        let text = &old[range.clone()];
        let core = match tile.made {
            Some(_) => 0..text.len(),
            None if tile.is_beside => text.len() - text.trim_start().len()..text.trim_end().len(),
            None => tiles::core(text),
        };
        cuts.extend([range.start, range.end, range.start + core.start, range.start + core.end]);
    }
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}

fn template(text: &str, range: &Range<usize>, new: &str, tiles: &[Tile], cuts: &[usize]) -> Vec<Piece> {
    let indentation = lines::indentation(text, range.start);
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < new.len() {
        let tile = tiles.iter().find(|tile| tile.new.start == at);
        let brings_its_own = tile.is_some_and(|tile| {
            lines::is_line_start(text, range.start + tile.old.start) && tile.old.start > 0
        });
        let is_indented =
            new[..at].ends_with('\n') && new[at..].starts_with(indentation) && !lines::is_line_end(new, at);
        if is_indented
            && !brings_its_own
            && (tile.is_none() || indentation.is_empty())
            && pieces.last() != Some(&Piece::Indent)
        {
            pieces.push(Piece::Indent);
            at += indentation.len();
        } else if let Some(tile) = tile {
            let parts = |range: &Range<usize>| {
                let index = |end: usize| cuts.partition_point(|cut| *cut < end);
                (index(range.start), index(range.end))
            };
            let (from, to) = parts(&tile.old);
            match tile.made.clone().map(|(made, _)| made) {
                None => pieces.extend((from..to).map(Piece::Part)),
                Some(Made::Steps(steps)) => {
                    let value = fill::Piece::Value(Value { steps, ..Value::column(0) });
                    pieces.push(Piece::Fill { from, to, program: Program::of(vec![value]) });
                }
                Some(Made::Later(by)) => pieces.push(Piece::Later { from, to, by }),
                Some(Made::Rejoined { at, with, head }) => {
                    let (mut with, head) = (template(text, range, &with, &[], &[]), parts(&head));
                    if head.0 < head.1 && with.last() == Some(&Piece::Break) {
                        with.push(Piece::Indent);
                    }
                    with.extend((head.0..head.1).map(Piece::Part));
                    pieces.push(Piece::Rejoin { from, to, at, with });
                }
                Some(Made::Woven { list, mark, around }) => {
                    pieces.push(Piece::Weave { from, to, list: parts(&list), mark: mark.to_owned(), around });
                }
            }
            at = tile.new.end;
        } else if lines::is_line_end(new, at) {
            pieces.push(Piece::Break);
            at = lines::next_line(new, at);
        } else {
            let next = tiles.iter().map(|tile| tile.new.start).find(|start| *start > at).unwrap_or(new.len());
            let end = next.min(lines::line_end(new, at));
            pieces.push(Piece::Text(new[at..end].to_owned()));
            at = end;
        }
    }
    pieces
}

/// Whether the template keeps all parts and adds something that can be recognised, which the seed lacks.
fn only_adds(text: &str, range: &Range<usize>, new: &str, cuts: &[usize], write: &[Piece]) -> bool {
    let is_telling = |piece: &Piece| matches!(piece, Piece::Text(typed) if typed.trim().len() > 2 || typed.trim().contains(|c| !is_word(c)));
    let in_text: Vec<usize> = cuts.iter().map(|cut| range.start + cut).collect();
    let keeps = |part: usize| write.contains(&Piece::Part(part));
    (new.contains(&text[range.clone()]) || (0..cuts.len() - 1).all(keeps))
        && write.iter().any(is_telling)
        && !Edit { write: write.to_vec(), ..Edit::default() }.is_done(text, &in_text, new)
}

/// Typed words are suspect where they could have been made from the text nearby.
fn of_template(reader: &Reader, range: &Range<usize>, write: &[Piece]) -> Features {
    let text = reader.text;
    let nearby = lines::around(text, range);
    let old = text[range.clone()].to_lowercase();
    let mut features = Features::default();
    for piece in write {
        let Piece::Text(typed) = piece else { continue };
        features.flag(F::TypedNumber, typed.contains(|c: char| c.is_ascii_digit()));
        let words = || typed.split(|c| !is_word(c)).filter(|word| word.len() > 1 && has_word(word));
        let is_near =
            |word: &str| nearby.split(|c| !is_word(c)).any(|near| near == word) && reader.count(word) < 4;
        features.flag(F::TypedNearby, words().any(is_near));
        features
            .flag(F::TypedAlike, words().any(|word| word.len() > 2 && old.contains(&word.to_lowercase())));
    }
    features
}
