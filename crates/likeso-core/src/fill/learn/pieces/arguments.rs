//! Pieces that take an index, a width or a search text from another column.

use super::pool::Pool;
use crate::fill::language::{Operation, Step};
use crate::fill::learn::features::F;
use crate::fill::learn::select::{View, separators};
use crate::rank::Features;

const MOST_COLUMNS: usize = 4;

pub fn propose<'a>(pool: &mut Pool<'a>, views: &[&'a View<'a>]) {
    use Operation::{
        After, Before, Character, Count, DropFirst, DropLast, Field, Find, First, Last, Pad, Remove,
        ReplaceBy, Word,
    };
    let views = &views[..views.len().min(MOST_COLUMNS)];
    let (anchor, features) = (pool.goal.anchor(), Features::of(F::Argument));
    for view in views {
        let (base, text) = (pool.whole(view), &view.texts[anchor]);
        let others = || views.iter().filter(|other| other.column != view.column);
        for argument in others() {
            let mut operations =
                vec![First, Last, DropFirst, DropLast, Character, Word, Before, After, Count, Find];
            operations
                .extend(separators(text).iter().filter_map(|separator| separator.parse().ok()).map(Field));
            // These leave the text as it is where they find nothing to do, which is no evidence for them.
            let mut changes = vec![Pad('0'), Pad(' '), Remove];
            changes.extend(
                others().filter(|third| third.column != argument.column).map(|third| ReplaceBy(third.column)),
            );
            changes.retain(|change| {
                let step = [Step::With(*change, argument.column)];
                (0..pool.rows.outputs.len()).any(|row| {
                    pool.run(&view.texts[row], &step, row).is_some_and(|made| made != view.texts[row])
                })
            });
            for operation in operations.into_iter().chain(changes) {
                pool.extend(&base, &[Step::With(operation, argument.column)], &features);
            }
        }
    }
}
