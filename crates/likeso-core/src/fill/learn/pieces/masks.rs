//! Pieces that regroup a code, such as a phone or account number, however its input is punctuated.

use std::ops::Range;

use super::pool::Pool;
use crate::fill::language::Step;
use crate::fill::learn::features::F;
use crate::fill::learn::rows::fold;
use crate::fill::learn::select::View;
use crate::rank::Features;
use crate::text::{Class, Selector, Token};

/// Fewer characters than this are in the same order by chance too often.
const SHORTEST: usize = 5;
const SHORTEST_UNGROUPED: usize = 7;
const LONGEST: usize = 40;
const LONGEST_JOINT: usize = 3;

pub fn propose<'a>(pool: &mut Pool<'a>, view: &'a View<'a>, example: usize, regions: &[Range<usize>]) {
    let (text, output) = (&view.texts[example], pool.rows.outputs[example]);
    for (kept, dropped) in [(Class::Digit, Class::NonDigit), (Class::Alnum, Class::NonAlnum)] {
        let strip = Step::replace(Token::Run(dropped), "");
        for (index, region) in regions.iter().enumerate() {
            let code = fold(&text[region.clone()]).replace(|c| dropped.has(c), "");
            let is_mixed = code.contains(|c| Class::Letter.has(c));
            if !code.is_ascii()
                || !(SHORTEST..=LONGEST).contains(&code.len())
                || (kept == Class::Alnum && !is_mixed)
                || !code.contains(|c| Class::Digit.has(c))
            {
                continue;
            }
            if index == 0 && kept == Class::Digit {
                ungrouped(pool, view, example, &strip, &code);
            }
            for (wanted, shown) in groupings(output, kept, &code) {
                let count = shown.len() as i32;
                let is_all = shown == code;
                let ends = [
                    (is_all, None),
                    (code.ends_with(&shown) && index == 0, Some((-count, F::MaskOfLast))),
                    (code.starts_with(&shown) && index == 0, Some((count, F::MaskOfFirst))),
                ];
                let mask = output[wanted.clone()].replace(|c| kept.has(c), "#");
                // Digits around one point are a number, whose length varies.
                let joints = mask.replace('#', "");
                for (_, end) in ends.into_iter().filter(|(fits, _)| *fits && joints != ".") {
                    let cut = end.map(|(count, _)| Step::Select(Selector::chars(count)));
                    let steps: Vec<Step> =
                        [strip.clone()].into_iter().chain(cut).chain([Step::Mask(mask.clone())]).collect();
                    let mut features = Features::of(F::Mask);
                    end.into_iter().for_each(|(_, feature)| features.add(feature, 1.0));
                    features.flag(F::MaskOfEndUnseen, is_all && end.is_some());
                    features.flag(F::MaskInText, end.is_some() && Token::Word.nth(text, 3).is_some());
                    features.flag(F::MaskOfLetters, is_mixed);
                    features.flag(F::MaskUnseen, text.contains(&output[wanted.clone()]));
                    features.flag(F::MaskOfPoint, matches!(joints.trim_matches(','), "." | ""));
                    features.flag(F::ReplaceInPart, index > 0);
                    let most = if index == 0 { 1 } else { 3 };
                    let accepts = |row, part: &str| pool.could_fit(part, &steps, row);
                    for base in pool.select(view, example, region.clone(), most, &accepts) {
                        pool.extend_cased(
                            &base,
                            &steps,
                            &features,
                            example,
                            &output[wanted.clone()],
                            is_mixed,
                        );
                    }
                }
            }
        }
    }
}

/// The last digits as one group, which drops the prefix that only some rows have.
fn ungrouped<'a>(pool: &mut Pool<'a>, view: &'a View<'a>, example: usize, strip: &Step, code: &str) {
    let is_shown = |start: &usize| pool.rows.outputs[example].contains(&code[*start..]);
    let start = (0..code.len().saturating_sub(SHORTEST_UNGROUPED - 1)).find(is_shown);
    if let Some(start) = start.filter(|_| Token::Run(Class::Digit).nth(&view.texts[example], 2).is_some()) {
        let steps = [strip.clone(), Step::Select(Selector::chars(start as i32 - code.len() as i32))];
        let mut features = Features::of(F::DigitsOnly).with(F::MaskOfLast, 1.0);
        features.flag(F::MaskOfEndUnseen, start == 0);
        features.flag(F::MaskInText, Token::Word.nth(&view.texts[example], 3).is_some());
        pool.extend(&pool.whole(view), &steps, &features);
    }
}

/// The longest stretches of the result that hold the code's start or its end in two or more groups, each
/// with what it holds.
fn groupings(output: &str, class: Class, code: &str) -> Vec<(Range<usize>, String)> {
    let groups: Vec<Range<usize>> = Token::Run(class).matches(output).take(LONGEST).collect();
    let mut found: Vec<(Range<usize>, String)> = Vec::new();
    for (index, first) in groups.iter().enumerate() {
        let (mut shown, mut longest) = (fold(&output[first.clone()]), None);
        for pair in groups[index..].windows(2) {
            let joint = &output[pair[0].end..pair[1].start];
            shown += &fold(&output[pair[1].clone()]);
            if joint.len() > LONGEST_JOINT || joint.contains('#') || !code.contains(&shown) {
                break;
            }
            if shown.len() >= SHORTEST && (code.starts_with(&shown) || code.ends_with(&shown)) {
                longest = Some((first.start..pair[1].end, shown.clone()));
            }
        }
        // A first group that the code holds may still be a constant, such as a country's prefix.
        let is_inner = found.iter().filter(|(known, _)| known.contains(&first.start)).count() > 1;
        found.extend(longest.filter(|_| !is_inner));
    }
    found
}
