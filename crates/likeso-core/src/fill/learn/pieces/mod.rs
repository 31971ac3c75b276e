//! Proposes the pieces that give some stretch of the examples' results.

mod arguments;
mod arithmetic;
mod copies;
mod date_habits;
mod dates;
mod in_place;
mod layouts;
mod lists;
mod masks;
mod number_formats;
mod number_steps;
mod numbers;
mod pool;
mod readers;
mod regions;
mod rewrites;
mod tidy;
mod views;

pub use pool::{Edge, Pool};
pub use views::all as views;

use super::features::F;
use super::rows::{Budget, Goal, Rows, members};
use super::select::View;

/// Pieces are proposed from this many examples, and must fit all the others.
const MOST_PROPOSING: usize = 3;

/// Every piece worth a place in a path to the goal. `breadth` is 1 for an ordinary frontier.
pub fn propose<'a>(
    rows: &'a Rows<'a>,
    views: &'a [View<'a>],
    goal: Goal,
    breadth: f32,
    budget: &'a Budget,
) -> Vec<Edge> {
    let mut pool = Pool::new(rows, goal, breadth, budget);
    // The newest examples are corrections, which say most.
    let mut proposing: Vec<usize> = members(goal.fit).collect();
    proposing.drain(1..1 + proposing.len().saturating_sub(MOST_PROPOSING));
    let is_plain = |view: &&View| view.value.steps.is_empty();
    let plain: Vec<&View> = views.iter().filter(is_plain).collect();

    for &example in &proposing {
        copies::propose(&mut pool, views, example);
    }
    let operands = numbers::propose(&mut pool, &plain, &proposing);
    dates::propose(&mut pool, &plain, &operands, &proposing);
    arguments::propose(&mut pool, &plain);
    plain.iter().filter(|_| !rows.are_items).for_each(|view| in_place::propose(&mut pool, view));
    for &example in &proposing {
        for view in views {
            let mut regions = regions::of(&view.texts[example], &pool.folded[example]);
            if view.features.get(F::DigitsOnly) > 0.0 {
                regions.truncate(1);
            } else {
                rewrites::propose(&mut pool, view, example, &regions);
            }
            if is_plain(&view) {
                masks::propose(&mut pool, view, example, &regions);
            }
            lists::propose(&mut pool, view, example, &regions);
        }
    }
    pool.into_edges()
}
