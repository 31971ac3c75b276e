//! Joins ends into selectors, and keeps the best of each behaviour.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ends::{End, Ends, Placed, Side, counting, or_edge_features, pick};
use super::fit::Fit;
use super::view::View;
use crate::fill::learn::features::{F, add_nth, cost, match_feature};
use crate::fill::learn::rows::{Budget, Goal, Rows, members};
use crate::rank::Features;
use crate::text::{
    Anchor, Boundary, Class, Position, Selector, Token, char_count, is_atom_edge, shape, trim_range,
};

/// About so many selectors agree on a whole cell. A piece that needs no selector counts as having as many.
const USUAL_SUPPORT: f32 = 10.0;
/// So many starts are tried with an end that the example does not show, and so many such ends.
const MOST_OPEN: usize = 3;

/// A selector, or none for the whole cell, with the part that it gives in each row.
#[derive(Debug, Clone)]
pub struct Selection {
    pub selector: Option<Selector>,
    pub features: Features,
    pub ranges: Vec<Option<Range<usize>>>,
    cost: f32,
}

/// What a caller wants of the selectors for a part.
pub struct Want<'a> {
    pub rows: &'a Rows<'a>,
    pub goal: Goal,
    pub budget: &'a Budget,
    /// How many behaviours to give.
    pub most: usize,
    /// Whether a part of another example could lead to its result.
    pub accepts: &'a dyn Fn(usize, &str) -> bool,
}

/// Gathers selectors, and keeps the cheapest for each distinct list of parts.
struct Gather<'a> {
    view: &'a View<'a>,
    want: &'a Want<'a>,
    example: usize,
    span: Range<usize>,
    places: FxHashMap<u64, usize>,
    /// Each with the number of selectors that agree with it.
    found: Vec<(Selection, u32)>,
    scratch: Vec<Option<Range<usize>>>,
}

impl View<'_> {
    /// The best selectors that give `span` in the example, each with different parts on some row.
    pub fn selections(&self, example: usize, span: Range<usize>, want: &Want) -> Vec<Selection> {
        let mut gather = Gather {
            view: self,
            want,
            example,
            span: span.clone(),
            places: FxHashMap::default(),
            found: Vec::new(),
            scratch: Vec::new(),
        };
        gather.whole_cell();
        gather.matches();
        let trimmed = trim_range(&self.texts[example], span);
        if !trimmed.is_empty() {
            let starts = self.ends(want.rows, example, trimmed.start, Side::Start);
            let ends = self.ends(want.rows, example, trimmed.end, Side::End);
            gather.between(&starts, &ends);
        }
        gather.best()
    }
}

impl Gather<'_> {
    /// Considers the selector that `make` builds, whose part in each row `part` gives.
    fn offer(
        &mut self,
        static_cost: f32,
        part: impl Fn(usize) -> Option<Range<usize>>,
        make: impl FnOnce() -> (Option<Selector>, Features),
    ) {
        let (texts, want) = (&self.view.texts, self.want);
        let fits = |row: usize| {
            part(row).is_some_and(|range| {
                if row == self.example { range == self.span } else { (want.accepts)(row, &texts[row][range]) }
            })
        };
        if !members(want.goal.fit).all(fits) {
            return;
        }
        want.budget.spend(texts.len() / 4);
        self.scratch.clear();
        self.scratch.extend((0..texts.len()).map(part));
        let works = want.rows.mask(|row| self.scratch[row].as_ref().is_some_and(|range| !range.is_empty()));
        let cost = static_cost + want.goal.failure_cost(want.rows, works, self.view.blank);
        let place = *self.places.entry(FxBuildHasher.hash_one(&self.scratch)).or_insert(self.found.len());
        let selection =
            |(selector, features)| Selection { selector, features, ranges: self.scratch.clone(), cost };
        match self.found.get_mut(place) {
            Some((known, support)) => {
                *support += 1;
                if cost < known.cost {
                    *known = selection(make());
                }
            }
            None => self.found.push((selection(make()), 1)),
        }
    }

    /// The features of a selector that does not use an edge of the cell which the example's part touches.
    fn unseen_edges(&self, selector: Option<&Selector>) -> Features {
        let (uses_start, uses_end) = match selector {
            Some(Selector::Between { start, end, .. }) => (*start == Position::Edge, *end == Position::Edge),
            Some(Selector::Match { .. }) => (false, false),
            None => (true, true),
        };
        let text = &self.view.texts[self.example];
        let (start, end) =
            (text[..self.span.start].trim().is_empty(), text[self.span.end..].trim().is_empty());
        let mut features = Features::default();
        features.flag(F::WholeAsPart, start && end && !(uses_start && uses_end));
        features.flag(F::StartUnseen, start && !uses_start);
        features.flag(F::EndUnseen, end && !uses_end);
        features
    }

    fn whole_cell(&mut self) {
        let texts = &self.view.texts;
        let trim = Selector::TRIM;
        let has_spaces = texts.iter().any(|text| text.trim().len() < text.len());
        let untrimmed = Features::default().with(F::WholeCellUntrimmed, f32::from(has_spaces));
        self.offer(0.0, |row| Some(0..texts[row].len()), || (None, untrimmed));
        self.offer(0.01, |row| trim.select(&texts[row]), || (Some(trim.clone()), Features::default()));
    }

    fn matches(&mut self) {
        let (view, example) = (self.view, self.example);
        let part = &view.texts[example][self.span.clone()];
        let general = view.tokens_in(example);
        let general = general
            .iter()
            .filter(|(_, matches)| matches.contains(&self.span))
            .map(|(indexed, _)| indexed.clone());
        // Shapes say little of words, whose lengths vary, but much of codes and numbers.
        let is_code = part.len() <= 40 && part.contains(|c| Class::Digit.has(c) || Class::Upper.has(c));
        let shapes = [
            (is_code && shape::of(part).len() > 2).then(|| Token::Shape(shape::of(part))),
            (is_code && !part.contains(|c| Class::Lower.has(c)))
                .then(|| Token::ExactShape(shape::exact(part))),
        ];
        let tokens: Vec<_> =
            general.chain(shapes.into_iter().flatten().map(|token| view.indexed(token))).collect();
        for indexed in tokens {
            let matches = view.matches(&indexed);
            let Some(index) = matches[example].iter().position(|found| *found == self.span) else { continue };
            for nth in [index as i32 + 1, index as i32 - matches[example].len() as i32] {
                let mut features =
                    counting(nth, example, self.want.rows, |row| matches[row].len()).with(F::Match, 1.0);
                features.add(match_feature(&indexed.token), 1.0);
                features.add(
                    F::NamesInRows,
                    if indexed.token == Token::Name { view.names_share(self.want.rows) } else { 0.0 },
                );
                features.flag(F::MatchLast, nth == -1);
                features.flag(F::MatchInner, nth.abs() > 1);
                let make = || (Some(Selector::Match { token: indexed.token.clone(), nth }), features.clone());
                self.offer(cost(&features), |row| pick(&matches[row], nth).cloned(), make);
            }
        }
    }

    fn between(&mut self, starts: &Ends, ends: &Ends) {
        // Other examples rule most positions out, so with them more are worth a try.
        let width = (4 + self.want.most / 2) * if self.want.goal.fit.count_ones() > 1 { 4 } else { 1 };
        let fit = self.want.goal.fit;
        let usable = |ends: &'_ Ends| -> Vec<usize> {
            let works = |index: &usize| members(fit).all(|row| ends.absolute[*index].offsets[row].is_some());
            (0..ends.absolute.len()).filter(works).take(width).collect()
        };
        let (first, last) = (usable(starts), usable(ends));
        for start in first.iter().map(|index| &starts.absolute[*index]) {
            for end in last.iter().map(|index| &ends.absolute[*index]) {
                let make =
                    || (start.position.clone(), end.position.clone(), start.features.plus(&end.features));
                self.offer_between(
                    Anchor::Text,
                    start.cost + end.cost,
                    |row| Some(start.offsets[row]?..end.offsets[row]?),
                    make,
                );
            }
        }
        self.open_ended(first.iter().map(|index| &starts.absolute[*index]));
        let counted = |end: &&End| end.position != Position::Edge;
        for start in first.iter().take(width * 2 / 3).map(|index| &starts.absolute[*index]).filter(counted) {
            ends.boundaries.iter().take(width).for_each(|placed| self.relative(Anchor::Start, start, placed));
            self.fixed_length(Anchor::Start, start);
        }
        for end in last.iter().take(width * 2 / 3).map(|index| &ends.absolute[*index]).filter(counted) {
            starts.boundaries.iter().take(width).for_each(|placed| self.relative(Anchor::End, end, placed));
            self.fixed_length(Anchor::End, end);
        }
    }

    /// One end is `fixed`, and the other is a boundary counted from it.
    fn relative(&mut self, anchor: Anchor, fixed: &End, placed: &Placed) {
        let (texts, forward) = (&self.view.texts, anchor == Anchor::Start);
        let counted = |row: usize| {
            let from = fixed.offsets[row]?;
            let window = if forward {
                placed.boundary.window_after(from)
            } else {
                placed.boundary.window_before(from)
            };
            let places = placed.places(row);
            Some(
                &places[places.partition_point(|at| *at < window.start)
                    ..places.partition_point(|at| *at < window.end)],
            )
        };
        let Some(places) = counted(self.example) else { return };
        let Some(index) = places.iter().position(|at| *at == placed.at) else { return };
        let nth = if forward { index as i32 + 1 } else { index as i32 - places.len() as i32 };
        if nth.abs() > 3 {
            return;
        }
        let sometimes_missing =
            nth.abs() == 1 && (0..texts.len()).any(|row| counted(row).is_some_and(<[usize]>::is_empty));
        for or_edge in [false, true].into_iter().take(1 + usize::from(sometimes_missing)) {
            let mut own = Features::default();
            add_nth(nth.abs(), &mut own);
            if or_edge {
                own.extend(&or_edge_features(
                    &placed.boundary,
                    if forward { Side::End } else { Side::Start },
                ));
            }
            let part = |row: usize| {
                let edge = or_edge.then_some(if forward { texts[row].len() } else { 0 });
                let (from, other) = (fixed.offsets[row]?, pick(counted(row)?, nth).copied().or(edge)?);
                Some(if forward { from..other } else { other..from })
            };
            let position = || Position::At { boundary: placed.boundary.clone(), nth, or_edge };
            let make = || in_order(anchor, fixed, position(), &placed.features.plus(&own));
            self.offer_between(anchor, fixed.cost + placed.cost + cost(&own), part, make);
        }
    }

    /// Where the example's part runs to the end of its cell, other rows' parts may stop at a symbol.
    fn open_ended<'e>(&mut self, starts: impl Iterator<Item = &'e End>) {
        let texts = &self.view.texts;
        let (text, part) = (&texts[self.example], &texts[self.example][self.span.clone()]);
        for start in starts.take(if text[self.span.end..].trim().is_empty() { MOST_OPEN } else { 0 }) {
            let rest = |row: usize| Some(&texts[row][start.offsets[row]?..]);
            let mut counts: BTreeMap<char, usize> = BTreeMap::new();
            let is_new = |c: &char| Class::Symbol.has(*c) && !part.contains(*c);
            let firsts = (0..texts.len()).filter_map(|row| rest(row)?.chars().find(is_new));
            firsts.for_each(|symbol| *counts.entry(symbol).or_default() += 1);
            let mut symbols: Vec<char> = counts.keys().copied().collect();
            symbols.sort_by_key(|symbol| Reverse(counts[symbol]));
            for symbol in symbols.into_iter().take(MOST_OPEN) {
                let mut own = Features::of(F::EndGuessed).with(F::OrEdge, 1.0).with(F::EdgeSymbol, 1.0);
                own.flag(F::EndGuessedFromExample, text.contains(symbol));
                let boundary = Boundary { left: None, right: Some(Token::Literal(symbol.to_string())) };
                let range = |row: usize| {
                    let (from, rest) = (start.offsets[row]?, rest(row)?);
                    Some(from..from + rest.find(symbol).unwrap_or(rest.len()))
                };
                let make =
                    || in_order(Anchor::Start, start, Position::At { boundary, nth: 1, or_edge: true }, &own);
                self.offer_between(Anchor::Start, start.cost + cost(&own), range, make);
            }
        }
    }

    /// One end is `fixed`, and the other is a number of characters away.
    fn fixed_length(&mut self, anchor: Anchor, fixed: &End) {
        let (texts, forward) = (&self.view.texts, anchor == Anchor::Start);
        let (text, Some(from)) = (&texts[self.example], fixed.offsets[self.example]) else { return };
        let other = if forward { self.span.end } else { self.span.start };
        let length = char_count(&text[from.min(other)..from.max(other)]) as i32;
        let position = Position::Offset(if forward { length } else { -length });
        let mut own = Features::of(F::OffsetRelative).with(F::OffsetSize, libm::logf(length.max(1) as f32));
        own.flag(F::OffsetAtEdge, is_atom_edge(text, other));
        let part = |row: usize| {
            let from = fixed.offsets[row]?;
            Some(if forward {
                from..position.as_end(&texts[row], Some(from))?
            } else {
                position.as_start(&texts[row], Some(from))?..from
            })
        };
        if length > 0 {
            self.offer_between(anchor, fixed.cost + cost(&own), part, || {
                in_order(anchor, fixed, position.clone(), &own)
            });
        }
    }

    fn offer_between(
        &mut self,
        anchor: Anchor,
        ends_cost: f32,
        part: impl Fn(usize) -> Option<Range<usize>>,
        make: impl FnOnce() -> (Position, Position, Features),
    ) {
        let texts = &self.view.texts;
        let keep_spaces = trim_range(&texts[self.example], self.span.clone()) != self.span;
        let own = [
            Some(F::Between),
            keep_spaces.then_some(F::KeepSpaces),
            match anchor {
                Anchor::Text => None,
                Anchor::Start => Some(F::FromStart),
                Anchor::End => Some(F::FromEnd),
            },
        ];
        let own_cost: f32 = own.iter().flatten().map(|feature| F::TABLE[*feature as usize].cost).sum();
        let part = |row: usize| {
            let range = part(row).filter(|range| range.start <= range.end)?;
            Some(if keep_spaces { range } else { trim_range(&texts[row], range) })
        };
        self.offer(ends_cost + own_cost, part, || {
            let (start, end, mut features) = make();
            own.into_iter().flatten().for_each(|feature| features.add(feature, 1.0));
            (Some(Selector::Between { start, end, anchor, keep_spaces }), features)
        });
    }

    /// Weighs the likeliest by how well they suit the inputs, and gives the best.
    fn best(mut self) -> Vec<Selection> {
        let mut found = std::mem::take(&mut self.found);
        found.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        found.truncate(self.want.most * 3);
        let fit = Fit::new(self.want.rows, self.want.goal, &self.view.texts, self.example, self.span.clone());
        let mut selections: Vec<Selection> = (found.into_iter())
            .map(|(mut selection, support)| {
                let suits = fit
                    .features(&selection.ranges)
                    .with(F::Support, libm::logf(support as f32 / USUAL_SUPPORT));
                let suits = suits.plus(&self.unseen_edges(selection.selector.as_ref()));
                selection.cost += cost(&suits);
                selection.features.extend(&suits);
                selection
            })
            .collect();
        selections.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        selections.truncate(self.want.most);
        selections
    }
}

fn in_order(
    anchor: Anchor,
    fixed: &End,
    other: Position,
    features: &Features,
) -> (Position, Position, Features) {
    let features = fixed.features.plus(features);
    if anchor == Anchor::Start {
        (fixed.position.clone(), other, features)
    } else {
        (other, fixed.position.clone(), features)
    }
}
