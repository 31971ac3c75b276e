//! Pieces that change a whole stretch of text: replace, drop, squeeze, or respell as an identifier.

use std::ops::Range;

use super::pool::Pool;
use crate::fill::language::Step;
use crate::fill::learn::features::{F, case_feature};
use crate::fill::learn::rows::{Goal, Rows, fold, members};
use crate::fill::learn::search::Search;
use crate::fill::learn::select::View;
use crate::rank::Features;
use crate::text::number::Mark;
use crate::text::{Case, Class, Token, is_atom_edge};

const MOST_ITEM_ROWS: usize = 30;
const MOST_ITEM_EXAMPLES: usize = 6;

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
        for (steps, mut features) in plans.chain(without_brackets(part)) {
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
            if matches!(steps[..], [Step::Case(_)])
                && (made != output[at..at + made.len()] || !made.contains(|c| Class::Letter.has(c)))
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
    if !pool.rows.are_items && example == pool.goal.anchor() && view.value.steps.is_empty() {
        in_place(pool, view);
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

/// Rewrites each number, date or word where it stands, by a program learned from those in the examples.
fn in_place<'a>(pool: &mut Pool<'a>, view: &'a View<'a>) {
    let rows = pool.rows;
    for token in
        [Token::Date, Token::Number(Mark::Point), Token::Run(Class::Digit), Token::Run(Class::NonSpace)]
    {
        let aligned =
            members(pool.goal.fit).map(|example| align(&token, &view.texts[example], rows.outputs[example]));
        let Some(mut pairs) = aligned.collect::<Option<Vec<_>>>().map(|all| all.concat()) else { continue };
        pairs.sort_by_key(|(from, to)| from == to);
        let is_words = token == Token::Run(Class::NonSpace);
        let changed = pairs.iter().filter(|(from, to)| from != to).count();
        if changed == 0 || (is_words && (changed < 3 || changed < pairs.len())) {
            continue;
        }
        let examples =
            pairs.into_iter().take(MOST_ITEM_EXAMPLES).map(|(from, to)| (vec![from], to)).collect();
        let items = |row: usize| {
            token.matches(&view.texts[row]).map(move |found| (vec![&view.texts[row][found]], 1.0))
        };
        let mut item_rows = Rows::new(
            examples,
            members(rows.others()).flat_map(items).take(MOST_ITEM_ROWS).collect(),
            vec![0],
        );
        item_rows.are_items = true;
        let goal = Goal { fit: item_rows.examples(), elsewhere: 0 };
        let base = pool.whole(view);
        for path in Search::new(&item_rows, pool.budget).paths(goal, 4) {
            let (with, features) = path.programs.into_iter().next().unwrap_or_default();
            let is_constant = features.get(F::OnlyConstant) > 0.0;
            let features = features.with(F::ReplaceInPlace, 1.0).with(F::Value, -f32::from(!is_constant));
            pool.extend(&base, &[Step::Replace { token: token.clone(), with }], &features);
        }
    }
}

/// Pairs each match with what stands in its place in the result, if all between them is unchanged.
fn align<'t>(token: &Token, text: &'t str, output: &'t str) -> Option<Vec<(&'t str, &'t str)>> {
    let matches: Vec<Range<usize>> = token.matches(text).collect();
    let (first, last) = (matches.first()?, matches.last()?);
    let mut rest = output.strip_prefix(&text[..first.start])?.strip_suffix(&text[last.end..])?;
    let mut pairs = Vec::new();
    for pair in matches.windows(2) {
        let (new, after) = rest.split_once(&text[pair[0].end..pair[1].start])?;
        pairs.push((&text[pair[0].clone()], new));
        rest = after;
    }
    pairs.push((&text[last.clone()], rest));
    (first.len() < text.len() && pairs.iter().all(|(_, new)| !new.is_empty())).then_some(pairs)
}
