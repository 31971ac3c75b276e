//! Tells apart the places of a statement that is written more than once.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::labelling::{EDGE, Labels, MOST_STATEMENTS, renumbered};

/// The label before each change of a run, its own, and the one after.
fn triples(run: &[usize]) -> impl Iterator<Item = [usize; 3]> {
    (0..run.len())
        .map(|n| [n.checked_sub(1).map_or(EDGE, |m| run[m]), run[n], run.get(n + 1).copied().unwrap_or(EDGE)])
}

/// Other labellings, for programs in which the same statement stands in two places.
pub fn splits(labels: &Labels) -> Vec<Labels> {
    let seen: BTreeSet<[usize; 3]> = labels.iter().flat_map(|run| triples(run)).collect();
    let relabel = |new: &dyn Fn([usize; 3]) -> usize| {
        renumbered(labels.iter().map(|run| triples(run).map(new).collect()).collect())
    };
    // Two uses of a statement are one place if they share what comes before, or what comes after.
    let mut place: BTreeMap<[usize; 3], usize> =
        seen.iter().enumerate().map(|(n, &triple)| (triple, n)).collect();
    for _ in 0..4 {
        for (a, b) in seen.iter().flat_map(|a| seen.iter().map(move |b| (a, b))) {
            if a[1] == b[1] && (a[0] == b[0] || a[2] == b[2]) {
                place.insert(*a, place[a].min(place[b]));
            }
        }
    }
    let mut all = vec![relabel(&|triple| place[&triple])];
    let pairs: BTreeSet<[usize; 2]> = seen.iter().map(|t| [t[0], t[1]]).collect();
    for &[_, label] in &pairs {
        all.push(relabel(&|t| if t[1] == label { 32 + place[&t] } else { t[1] }));
    }
    // A block may be written again after some other statement.
    for &[_, mark] in &pairs {
        let phases = labels.iter().map(|run| {
            let first = run.iter().position(|&label| label == mark).unwrap_or(run.len());
            run.iter()
                .enumerate()
                .map(|(n, &label)| if n > first && label != mark { 32 + label } else { label })
                .collect()
        });
        all.push(renumbered(phases.collect()));
    }
    all.extend(pairs.iter().map(|pair| relabel(&|t| if t[..2] == pair[..] { 32 } else { t[1] })));
    let mut distinct = FxHashSet::from_iter([labels.clone()]);
    all.retain(|split| {
        split.iter().flatten().all(|&label| label < MOST_STATEMENTS) && distinct.insert(split.clone())
    });
    // The fewest new statements first, after the split of everything, which is the likeliest.
    if let Some(rest) = all.get_mut(1..) {
        rest.sort_by_cached_key(|split| split.iter().flatten().copied().max());
    }
    all
}
