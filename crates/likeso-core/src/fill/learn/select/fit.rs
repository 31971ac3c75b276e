//! How well a selector suits the inputs: whether it cuts the other rows as it cuts the examples.

use std::ops::Range;

use crate::fill::learn::features::F;
use crate::fill::learn::rows::{Goal, Mask, Rows, has, members};
use crate::rank::Features;
use crate::text::{Class, Token, char_after, char_before, is_atom_edge, shape};

/// So many bytes on each side of a part are looked at.
const REACH: usize = 120;
/// A word is a part's neighbour across at most so many bytes of spaces and symbols.
const NEAR: usize = 4;
/// A neighbour is a landmark if this share of the rows has it.
const RECURS: f32 = 0.25;

/// What lies on one side of a part.
#[derive(Clone, Copy)]
struct Rest<'a> {
    /// The nearest character that is no space, with `a` for any letter and `9` for any digit.
    next: Option<char>,
    word: Option<&'a str>,
    /// A bit for each ASCII symbol in it, and one each for letters, digits and inner spaces.
    kinds: u128,
    outline: u64,
}

/// How a selector cuts one row.
struct Cut<'a> {
    splits_atom: bool,
    outline: u64,
    sides: [Rest<'a>; 2],
}

fn kind(c: char) -> char {
    match Class::of(c) {
        Class::Letter => 'a',
        Class::Digit => '9',
        _ => c,
    }
}

impl<'a> Cut<'a> {
    fn of(text: &'a str, part: Range<usize>) -> Cut<'a> {
        let before = text[text.floor_char_boundary(part.start.saturating_sub(REACH))..part.start].trim();
        let after = text[part.end..text.floor_char_boundary(part.end + REACH)].trim();
        let rest = |rest: &'a str, next: Option<char>, word: Option<Range<usize>>| Rest {
            next: next.map(kind),
            word: word.map(|word| &rest[word]),
            kinds: rest.chars().fold(0, |all, c| all | 1 << (kind(c) as u32).min(127)),
            outline: shape::outline_key(rest),
        };
        let is_near = |gap: &str| gap.len() <= NEAR && !gap.contains(|c| Class::Digit.has(c));
        let last =
            Class::Letter.previous_run(before, before.len()).filter(|word| is_near(&before[word.end..]));
        let first = Class::Letter.next_run(after, 0).filter(|word| is_near(&after[..word.start]));
        Cut {
            splits_atom: !is_atom_edge(text, part.start) || !is_atom_edge(text, part.end),
            outline: shape::outline_key(&text[part]),
            sides: [
                rest(before, char_before(before, before.len()), last),
                rest(after, char_after(after, 0), first),
            ],
        }
    }
}

/// The examples' part, to hold the other rows' against.
pub struct Fit<'a, T> {
    rows: &'a Rows<'a>,
    goal: Goal,
    texts: &'a [T],
    /// The word on each side of the example's part, with the rows that have it, if many do.
    landmarks: [Option<(&'a str, Mask)>; 2],
    /// The rows that have the symbol before the example's part, if there is one.
    with_symbol: Option<Mask>,
    blank: Mask,
}

impl<'a, T: AsRef<str>> Fit<'a, T> {
    pub fn new(rows: &'a Rows<'a>, goal: Goal, texts: &'a [T], example: usize, span: Range<usize>) -> Self {
        let sides = Cut::of(texts[example].as_ref(), span).sides;
        let symbol = sides[0].next.filter(|next| Class::Symbol.has(*next));
        let with_symbol = symbol.map(|symbol| rows.mask(|row| texts[row].as_ref().contains(symbol)));
        let landmarks = sides.map(|side| {
            let word = side.word?;
            let keyword = Token::Keyword(word.to_owned());
            let holders = rows.mask(|row| keyword.nth(texts[row].as_ref(), 1).is_some());
            (rows.share(holders) >= RECURS).then_some((word, holders))
        });
        let blank = rows.mask(|row| texts[row].as_ref().trim().is_empty());
        Fit { rows, goal, texts, landmarks, with_symbol, blank }
    }

    /// How unlike the examples' parts, and their surroundings, those in the other rows are.
    pub fn features(&self, ranges: &[Option<Range<usize>>]) -> Features {
        let cut = |row: usize| {
            let part = ranges[row].clone().filter(|part| !part.is_empty())?;
            Some(Cut::of(self.texts[row].as_ref(), part))
        };
        let shown: Vec<Cut> = members(self.goal.fit).filter_map(cut).collect();
        let (mut sums, mut any_context) = ([0.0; 9], false);
        for (row, own) in members(self.rows.others()).filter_map(|row| Some((row, cut(row)?))) {
            // The share of the two sides on which no example's rest is like this one.
            let unlike = |is_like: &dyn Fn(&Rest, &Rest) -> bool| {
                let is_new =
                    |side: &usize| !shown.iter().any(|cut| is_like(&cut.sides[*side], &own.sides[*side]));
                (0..2).filter(is_new).count() as f32 / 2.0
            };
            let astray = |side: usize, is_there: bool| {
                f32::from(self.landmarks[side].is_some_and(|(word, holders)| {
                    has(holders, row) == is_there
                        && !own.sides[side].word.is_some_and(|own| own.eq_ignore_ascii_case(word))
                }))
            };
            let context = unlike(&|shown, own| shown.next == own.next);
            let values = [
                f32::from(own.splits_atom && shown.iter().all(|cut| !cut.splits_atom)),
                f32::from(shown.iter().all(|cut| cut.outline != own.outline)),
                context,
                unlike(&|shown, own| shown.outline == own.outline),
                unlike(&|shown, own| own.kinds & !shown.kinds == 0),
                unlike(&|shown, own| shown.kinds & !own.kinds == 0),
                astray(0, true) + astray(1, true),
                astray(0, false),
                astray(1, false),
            ];
            any_context |= context > 0.0;
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * self.rows.weight(row));
        }
        let names = [
            F::CutsAtoms,
            F::PartOutlineDiffers,
            F::ContextDiffers,
            F::RestOutlineDiffers,
            F::RestHasMore,
            F::RestHasLess,
            F::LandmarkMissed,
            F::KeyAbsent,
            F::SequelAbsent,
        ];
        // Rows that belong to other branches are bound to differ.
        let scale = if self.goal.elsewhere == 0 { 1.0 } else { 0.4 };
        let mut features = Features::default().with(F::ContextDiffersAny, scale * f32::from(any_context));
        let failing = self.rows.mask(|row| ranges[row].as_ref().is_none_or(Range::is_empty)) & !self.blank;
        let explains =
            |holders: Option<Mask>| failing != 0 && holders.is_some_and(|holders| holders & failing == 0);
        features
            .add(F::FailsForKey, scale * f32::from(explains(self.landmarks[0].map(|(_, holders)| holders))));
        features.add(F::FailsForSymbol, scale * f32::from(explains(self.with_symbol)));
        names.into_iter().zip(sums).fold(features, |all, (name, sum)| all.with(name, scale * sum))
    }
}
