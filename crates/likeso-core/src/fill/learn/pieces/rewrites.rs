//! Pieces that change a whole stretch of text: replace, drop, squeeze, or respell as an identifier.

use std::collections::BTreeMap;
use std::ops::Range;

use super::pool::Pool;
use crate::fill::language::Step;
use crate::fill::learn::features::{F, case_feature};
use crate::fill::learn::rows::fold;
use crate::fill::learn::select::View;
use crate::rank::Features;
use crate::text::{Case, Class, Token, is_atom_edge};

const MOST_WORDS: usize = 40;
const MOST_JOINTS: usize = 4;
const LONGEST_JOINT: usize = 5;

pub fn propose<'a>(pool: &mut Pool<'a>, view: &'a View<'a>, example: usize, regions: &[Range<usize>]) {
    let (text, output) = (&view.texts[example], pool.rows.outputs[example]);
    let folded_text = fold(text);
    for (index, region) in regions.iter().enumerate() {
        let part = &text[region.clone()];
        let mut plans = library(part, output);
        if index == 0 {
            // A word that no other row has is not what the user means to replace.
            let recurs =
                |token: &Token| view.texts.iter().filter(|text| token.nth(text, 1).is_some()).count() > 1;
            plans.extend(substitutions(part, output, recurs));
        }
        let plans = plans.into_iter().map(|(step, features)| (vec![step], features));
        for (steps, mut features) in plans.chain(without_brackets(part)).chain(rejoined(part, output)) {
            let Some(made) =
                pool.run(part, &steps, example).filter(|made| made != part && !made.trim().is_empty())
            else {
                continue;
            };
            let folded = fold(&made);
            let is_clean = |at: &usize| {
                let clean = [*at, at + made.len()].into_iter().filter(|at| is_atom_edge(output, *at)).count();
                clean == 2 || (clean == 1 && made.len() > 4 && index == 0)
            };
            let Some(at) = pool.folded[example].match_indices(&folded).map(|(at, _)| at).find(is_clean)
            else {
                continue;
            };
            // What a plain copy gives too is only worth a rewrite if it is the whole job.
            let is_copy = folded_text.contains(&folded);
            if (is_copy && (index > 0 || made.len() < output.len()))
                || (made.len() < 3 && made.len() < output.len())
            {
                continue;
            }
            // Of the cases, only spacing out leaves the letters to another.
            let is_recased = made != output[at..at + made.len()] && steps != [Step::Case(Case::Spaced)];
            if matches!(steps[..], [Step::Case(_)])
                && (is_recased || !made.contains(|c| Class::Letter.has(c)))
            {
                continue;
            }
            features.flag(F::ReplaceOnlyEnds, is_copy);
            features.flag(F::ReplaceInPart, index > 0);
            let most = if index == 0 { 2 } else { 4 };
            for base in pool
                .select(view, example, region.clone(), most, &|row, part| pool.could_fit(part, &steps, row))
            {
                pool.extend_cased(&base, &steps, &features, example, &output[at..at + made.len()], true);
            }
        }
    }
}

fn replacement(part: &str, token: Token, with: &str, kind: Option<F>) -> (Step, Features) {
    let mut features = Features::of(F::Replace);
    kind.into_iter().for_each(|kind| features.add(kind, 1.0));
    features.flag(F::ReplaceOnce, token.matches(part).nth(1).is_none());
    features.flag(F::ReplaceByNothing, with.is_empty());
    features.flag(F::ReplaceByText, with.contains(|c| Class::Alnum.has(c)));
    let is_copied =
        |word: &Range<usize>| Token::Keyword(with[word.clone()].to_owned()).nth(part, 1).is_some();
    features.add(F::ConstantInInput, Token::Run(Class::Alnum).matches(with).filter(is_copied).count() as f32);
    (Step::replace(token, with), features)
}

/// The common rewrites that could apply to this text.
fn library(part: &str, output: &str) -> Vec<(Step, Features)> {
    let mut symbols: Vec<char> = part.chars().filter(|c| Class::Symbol.has(*c)).collect();
    symbols.sort_unstable();
    symbols.dedup();
    let mut joints = vec![""];
    for run in Token::Run(Class::NonAlnum).matches(output).map(|run| &output[run]) {
        let first = &run[..run.chars().next().map_or(0, char::len_utf8)];
        for joint in [run, first] {
            if joints.len() < 5 && joint.len() <= 3 && !joints.contains(&joint) {
                joints.push(joint);
            }
        }
    }
    let lost: String = symbols
        .iter()
        .copied()
        .chain(part.contains(' ').then_some(' '))
        .filter(|c| !output.contains(*c))
        .collect();
    let mut tokens: Vec<(Token, Option<F>)> =
        symbols.iter().take(6).map(|c| (Token::Literal(c.to_string()), None)).collect();
    tokens.push((Token::Run(Class::Space), None));
    tokens.extend((lost.chars().count() > 1).then_some((Token::AnyOf(lost), Some(F::ReplaceClass))));
    tokens.extend([Class::NonAlnum, Class::Symbol].map(|class| (Token::Run(class), Some(F::ReplaceClass))));
    tokens.push((Token::AnyOf("0123456789".to_owned()), Some(F::ReplaceClass)));
    tokens.retain(|(token, _)| token.nth(part, 1).is_some());

    let cases = [Case::Camel, Case::Pascal, Case::Snake, Case::Kebab, Case::Spaced];
    let mut plans: Vec<(Step, Features)> =
        cases.map(|case| (Step::Case(case), Features::of(F::IdentifierCase))).into();
    // A case that changes a letter's length, as ß to SS does, is not found as a copy.
    let resizing = [Case::Upper, Case::Lower, Case::Title]
        .into_iter()
        .filter(|case| fold(&case.apply(part)) != fold(part));
    plans.extend(resizing.map(|case| (Step::Case(case), Features::of(case_feature(case)))));
    for (token, kind) in tokens {
        plans.extend(joints.iter().map(|joint| replacement(part, token.clone(), joint, kind)));
    }
    let dropped = [Class::NonDigit, Class::Letter, Class::Upper, Class::Lower].map(Token::Run);
    plans.extend(dropped.map(|token| replacement(part, token, "", Some(F::ReplaceClass))));
    plans
}

/// Ways to drop whatever stands in brackets, such as remarks or markup, with the brackets.
fn without_brackets(part: &str) -> Vec<(Vec<Step>, Features)> {
    let mut plans = Vec::new();
    for (open, close) in [('(', ')'), ('[', ']'), ('<', '>')] {
        let inside = Token::Inside(open, close);
        for lead in ["", " "].into_iter().filter(|_| inside.nth(part, 1).is_some()) {
            let (empty, features) = replacement(part, inside.clone(), "", Some(F::ReplaceBrackets));
            plans.push((
                vec![empty, Step::replace(Token::Literal(format!("{lead}{open}{close}")), "")],
                features,
            ));
        }
    }
    plans
}

/// The replacement of two or more separators, each by what the result has between the same words.
fn rejoined(part: &str, output: &str) -> Option<(Vec<Step>, Features)> {
    let words: Vec<Range<usize>> = Token::Run(Class::Alnum).matches(part).take(MOST_WORDS).collect();
    let (mut joints, mut rest) = (BTreeMap::new(), output);
    for pair in words.windows(2) {
        let (before, after) = (&part[pair[0].clone()], &part[pair[1].clone()]);
        rest = rest.split_once(before)?.1;
        let (old, new) = (&part[pair[0].end..pair[1].start], &rest[..rest.find(after)?]);
        if new.len() > LONGEST_JOINT || *joints.entry(old).or_insert(new) != new {
            return None;
        }
    }
    joints.retain(|old, new| old != new);
    let features =
        Features::of(F::Replace).with(F::ReplaceAnother, joints.len().checked_sub(2)? as f32 + 1.0);
    let steps = joints.iter().rev().map(|(old, new)| Step::replace(Token::Literal((*old).to_owned()), new));
    (joints.len() <= MOST_JOINTS).then(|| (steps.collect(), features))
}

/// Replacements of one word or letter by another text, solved from the whole result.
fn substitutions(part: &str, output: &str, recurs: impl Fn(&Token) -> bool) -> Vec<(Step, Features)> {
    let kinds = [Token::Run(Class::Alnum), Token::Run(Class::NonSpace)];
    let words = kinds
        .iter()
        .flat_map(|kind| kind.matches(part).take(24))
        .map(|word| (Token::Keyword(part[word].to_owned()), Some(F::ReplaceWord)));
    let chars = part.chars().filter(|c| !output.contains(*c));
    let chars =
        chars.map(|c| (Token::Literal(c.to_string()), Class::Alnum.has(c).then_some(F::ReplaceLetter)));
    let mut plans: Vec<(Step, Features)> = Vec::new();
    for (token, kind) in words.chain(chars.take(12)) {
        let matches: Vec<Range<usize>> = token.matches(part).collect();
        let kept = part.len() - matches.iter().map(Range::len).sum::<usize>();
        let (Some(first), Some(added)) = (matches.first(), output.len().checked_sub(kept)) else { continue };
        let with = output.get(first.start..first.start + added / matches.len());
        // Digits are data, even where a few rows happen to share them.
        let is_word = part[first.clone()].contains(|c| !Class::Digit.has(c)) || first.len() == 1;
        let Some(with) = with
            .filter(|_| kept > 0 && is_word && recurs(&token) && output.starts_with(&part[..first.start]))
        else {
            continue;
        };
        let spaced = match &token {
            // A dropped word takes a space with it.
            Token::Keyword(word) if with.is_empty() => {
                [format!("{word} "), format!(" {word}")].map(Token::Keyword).into()
            }
            _ => Vec::new(),
        };
        for plan in spaced.into_iter().chain([token]).map(|token| replacement(part, token, with, kind)) {
            if plans.iter().all(|known| known.0 != plan.0) {
                plans.push(plan);
            }
        }
    }
    plans
}
