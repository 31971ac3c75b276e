//! The positions that give one end of a part of an example.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::view::{Indexed, View};
use crate::fill::learn::features::{F, add_nth, cost, edge_feature};
use crate::fill::learn::rows::Rows;
use crate::rank::Features;
use crate::text::{Boundary, Class, Position, Token, atoms, char_count, is_atom_edge};

/// A context is tried as a literal of up to this many atoms.
const MOST_CONTEXT_ATOMS: usize = 5;
const MOST_BOUNDARIES: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Start,
    End,
}

/// A boundary with its places in each row.
#[derive(Debug)]
pub struct Placed {
    pub boundary: Boundary,
    pub features: Features,
    pub cost: f32,
    places: Vec<usize>,
    starts: Vec<u32>,
    /// Its place at the end in question, in the example.
    pub at: usize,
}

impl Placed {
    pub fn places(&self, row: usize) -> &[usize] {
        &self.places[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}

/// A position with its offset in each row.
#[derive(Debug)]
pub struct End {
    pub position: Position,
    pub features: Features,
    pub cost: f32,
    pub offsets: Vec<Option<usize>>,
}

/// The ways to find one end, cheapest first, and no two with the same offsets.
#[derive(Debug)]
pub struct Ends {
    pub absolute: Vec<End>,
    /// For counting from the other end.
    pub boundaries: Vec<Placed>,
}

/// The element with this number: 1 is the first and -1 the last.
pub fn pick<T>(items: &[T], nth: i32) -> Option<&T> {
    items.get(if nth > 0 { nth as usize - 1 } else { items.len().checked_sub(nth.unsigned_abs() as usize)? })
}

/// The features of counting to a match, given how many each row has.
pub fn counting(nth: i32, example: usize, rows: &Rows, count: impl Fn(usize) -> usize) -> Features {
    let mut features = Features::default();
    add_nth(nth, &mut features);
    let varies = rows.share(rows.mask(|row| count(row) != count(example) && count(row) > 0));
    features.add(if nth.abs() == 1 { F::CountVaries } else { F::CountVariesInner }, varies);
    features.flag(F::OnlyMatch, count(example) == 1);
    features
}

impl View<'_> {
    /// The ways to find the end at `at`. As parts are trimmed, any place in the spaces beside it will do.
    pub(super) fn ends(&self, rows: &Rows, example: usize, at: usize, side: Side) -> Rc<Ends> {
        let find = || {
            let boundaries = self.boundaries(rows, example, at, side);
            let mut absolute = self.offsets(example, at, side);
            boundaries.iter().for_each(|placed| self.count_to(rows, example, placed, side, &mut absolute));
            absolute.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            let mut seen = FxHashSet::default();
            absolute.retain(|end| seen.insert(FxBuildHasher.hash_one(&end.offsets)));
            Rc::new(Ends { absolute, boundaries })
        };
        self.ends.borrow_mut().entry((example, at, side)).or_insert_with(find).clone()
    }

    fn end(&self, position: Position, features: Features, side: Side) -> End {
        let locate = |text| {
            if side == Side::Start { position.as_start(text, None) } else { position.as_end(text, None) }
        };
        let offsets = self.texts.iter().map(|text| locate(text)).collect();
        End { cost: cost(&features), features, offsets, position }
    }

    fn offsets(&self, example: usize, at: usize, side: Side) -> Vec<End> {
        let text = &self.texts[example];
        let outside = if side == Side::Start { &text[..at] } else { &text[at..] };
        let mut ends = Vec::new();
        if outside.trim().is_empty() {
            ends.push(self.end(
                Position::Edge,
                Features::of(if side == Side::Start { F::StartEdge } else { F::EndEdge }),
                side,
            ));
        }
        let counts = [
            (char_count(&text[..at]) as i32, F::OffsetFromStart),
            (-(char_count(&text[at..]) as i32), F::OffsetFromEnd),
        ];
        for (count, feature) in counts.into_iter().filter(|(count, _)| *count != 0) {
            let mut features =
                Features::of(feature).with(F::OffsetSize, libm::logf(count.unsigned_abs() as f32));
            features.flag(F::OffsetAtEdge, is_atom_edge(text, at));
            let end = self.end(Position::Offset(count), features, side);
            ends.extend((end.offsets[example] == Some(at)).then_some(end));
        }
        ends
    }

    fn count_to(&self, rows: &Rows, example: usize, placed: &Placed, side: Side, ends: &mut Vec<End>) {
        let places = placed.places(example);
        let index = places.partition_point(|place| *place < placed.at) as i32;
        for nth in [index + 1, index - places.len() as i32] {
            let features =
                placed.features.plus(&counting(nth, example, rows, |row| placed.places(row).len()));
            let offsets: Vec<Option<usize>> =
                (0..rows.len()).map(|row| pick(placed.places(row), nth).copied()).collect();
            let position = |or_edge| Position::At { boundary: placed.boundary.clone(), nth, or_edge };
            if nth.abs() == 1 && rows.mask(|row| offsets[row].is_none()) & !self.blank != 0 {
                let edge = |row: usize| if side == Side::Start { 0 } else { self.texts[row].len() };
                let offsets =
                    offsets.iter().enumerate().map(|(row, offset)| offset.or(Some(edge(row)))).collect();
                let features = features.plus(&or_edge_features(&placed.boundary, side));
                ends.push(End { position: position(true), cost: cost(&features), features, offsets });
            }
            ends.push(End { position: position(false), cost: cost(&features), features, offsets });
        }
    }

    fn boundaries(&self, rows: &Rows, example: usize, at: usize, side: Side) -> Vec<Placed> {
        let text = &self.texts[example];
        let beyond = if side == Side::Start {
            Class::Space.run_start(text, at)
        } else {
            Class::Space.run_end(text, at)
        };
        let mut plans = Vec::new();
        for place in std::iter::once(at).chain((beyond != at).then_some(beyond)) {
            let (lefts, rights) = (
                self.touching(rows, example, place, Side::End),
                self.touching(rows, example, place, Side::Start),
            );
            let is_space = |token: &Rc<Indexed>| token.token == Token::Run(Class::Space);
            let pairs =
                lefts.iter().flat_map(|left| rights.iter().map(move |right| (Some(left), Some(right))));
            let singles = (lefts.iter().filter(|left| !is_space(left)).map(|left| (Some(left), None)))
                .chain(rights.iter().filter(|right| !is_space(right)).map(|right| (None, Some(right))));
            for (left, right) in singles.chain(pairs) {
                let features =
                    boundary_features(left.map(|left| &left.token), right.map(|right| &right.token), side);
                plans.push((cost(&features), features, left.cloned(), right.cloned(), place));
            }
        }
        plans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = FxHashSet::default();
        let placed = plans.into_iter().filter_map(|(cost, features, left, right, at)| {
            let (places, starts) = self.places(left.as_deref(), right.as_deref());
            let token = |indexed: Option<Rc<Indexed>>| indexed.map(|indexed| indexed.token.clone());
            seen.insert(FxBuildHasher.hash_one((&places, &starts, left.is_some(), right.is_some()))).then(
                || Placed {
                    boundary: Boundary { left: token(left), right: token(right) },
                    features,
                    cost,
                    places,
                    starts,
                    at,
                },
            )
        });
        placed.take(MOST_BOUNDARIES).collect()
    }

    fn places(&self, left: Option<&Indexed>, right: Option<&Indexed>) -> (Vec<usize>, Vec<u32>) {
        let (lefts, rights) = (left.map(|left| self.matches(left)), right.map(|right| self.matches(right)));
        let (mut places, mut starts) =
            (Vec::with_capacity(self.texts.len() * 2), Vec::with_capacity(self.texts.len() + 1));
        starts.push(0);
        for row in 0..self.texts.len() {
            match (lefts, rights) {
                (Some(lefts), Some(rights)) => {
                    let starts_at =
                        |at: &usize| rights[row].binary_search_by_key(at, |found| found.start).is_ok();
                    places.extend(lefts[row].iter().map(|found| found.end).filter(starts_at));
                }
                (Some(lefts), None) => places.extend(lefts[row].iter().map(|found| found.end)),
                (None, rights) => {
                    places.extend(rights.iter().flat_map(|rights| &rights[row]).map(|found| found.start))
                }
            }
            starts.push(places.len() as u32);
        }
        (places, starts)
    }

    /// The tokens with a match in the example whose given side is at `at`.
    fn touching(&self, rows: &Rows, example: usize, at: usize, side: Side) -> Vec<Rc<Indexed>> {
        let touches = |matches: &[std::ops::Range<usize>]| {
            matches
                .binary_search_by_key(&at, |found| if side == Side::Start { found.start } else { found.end })
                .is_ok()
        };
        let general = self.tokens_in(example);
        let general = general.iter().filter(|(indexed, matches)| {
            !matches!(indexed.token, Token::Field(_) | Token::Inside(..)) && touches(matches)
        });
        let literals =
            contexts(&self.texts[example], at, side).map(|token| self.indexed(token)).filter(|indexed| {
                let matches = self.matches(indexed);
                // A word is a landmark only if it recurs down the column.
                let found = rows.mask(|row| !matches[row].is_empty());
                let recurs = rows.share(found) >= 0.2 || (found & rows.examples()).count_ones() > 1;
                touches(&matches[example]) && (recurs || matches!(indexed.token, Token::Literal(_)))
            });
        general.map(|(indexed, _)| indexed.clone()).chain(literals).collect()
    }
}

/// The texts that start or end at `at`, as literal tokens.
fn contexts(text: &str, at: usize, side: Side) -> impl Iterator<Item = Token> + '_ {
    let edges: Vec<usize> = match side {
        Side::Start => atoms(&text[at..]).take(MOST_CONTEXT_ATOMS).map(|atom| at + atom.end).collect(),
        Side::End => {
            let near = text.floor_char_boundary(at.saturating_sub(60));
            let starts: Vec<usize> = atoms(&text[near..at]).map(|atom| near + atom.start).collect();
            starts.into_iter().rev().take(MOST_CONTEXT_ATOMS).collect()
        }
    };
    edges.into_iter().filter_map(move |edge| {
        let context = &text[at.min(edge)..at.max(edge)];
        let has_word = context.contains(|c| Class::Alnum.has(c));
        let far_end_is_space =
            if side == Side::Start { context.ends_with(' ') } else { context.starts_with(' ') };
        match context.trim_matches(' ') {
            "" => None,
            _ if has_word => (!far_end_is_space && !context.contains(|c| Class::Digit.has(c)))
                .then(|| Token::Keyword(context.to_owned())),
            _ => Some(Token::Literal(context.to_owned())),
        }
    })
}

fn boundary_features(left: Option<&Token>, right: Option<&Token>, side: Side) -> Features {
    let mut features = Features::default();
    left.into_iter().chain(right).for_each(|token| features.add(edge_feature(token), 1.0));
    features.flag(F::TokenPair, left.is_some() && right.is_some());
    let inner = if side == Side::Start { right } else { left };
    features.flag(F::EdgeInner, inner.is_some());
    features.flag(F::EdgeInnerLiteral, matches!(inner, Some(Token::Literal(_) | Token::Keyword(_))));
    features
}

/// The features of letting the text's edge stand in for a boundary.
pub fn or_edge_features(boundary: &Boundary, side: Side) -> Features {
    let mut features = Features::of(F::OrEdge);
    features.flag(F::OrStart, side == Side::Start);
    // What follows a key is not there without it.
    features.flag(F::OrEdgeOfKey, side == Side::Start && matches!(boundary.left, Some(Token::Keyword(_))));
    features
}
