//! Pieces that rewrite each number, date or word where it stands, by a program learned from those in the
//! examples.

use std::ops::Range;

use super::pool::Pool;
use crate::fill::language::Step;
use crate::fill::learn::features::F;
use crate::fill::learn::rows::{Goal, Rows, members};
use crate::fill::learn::search::Search;
use crate::fill::learn::select::View;
use crate::text::number::Mark;
use crate::text::{Class, Token, shape};

const MOST_ITEM_ROWS: usize = 30;
const MOST_ITEM_EXAMPLES: usize = 6;

pub fn propose<'a>(pool: &mut Pool<'a>, view: &'a View<'a>) {
    let rows = pool.rows;
    let (text, output) = (&view.texts[pool.goal.anchor()], rows.outputs[pool.goal.anchor()]);
    let digits = Token::Run(Class::Digit);
    // Only numbers of one width may be meant, such as accounts among amounts.
    let changed =
        digits.matches(text).map(|run| &text[run]).find(|run| run.len() > 3 && !output.contains(run));
    let width = changed.map(|run| Token::ExactShape(shape::exact(run)));
    for token in [Token::Date, Token::Number(Mark::Point), digits.clone(), Token::Run(Class::NonSpace)]
        .into_iter()
        .chain(width)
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
            let constant = features.get(F::OnlyConstant);
            let mut features = features.with(F::ReplaceInPlace, 1.0).with(F::OnlyConstant, -constant);
            features.flag(F::ReplaceByText, constant > 0.0);
            features.add(F::Value, -f32::from(constant == 0.0));
            features.flag(F::MatchExactShape, matches!(token, Token::ExactShape(_)));
            pool.extend(&base, &[Step::Replace { token: token.clone(), with }], &features);
        }
    }
}

/// Pairs each match with what stands in its place in the result, if all between them is unchanged.
fn align<'t>(token: &Token, text: &'t str, output: &'t str) -> Option<Vec<(&'t str, &'t str)>> {
    let matches: Vec<Range<usize>> = token.matches(text).collect();
    let (Some(first), Some(last)) = (matches.first(), matches.last()) else {
        return (text == output).then(Vec::new);
    };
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
