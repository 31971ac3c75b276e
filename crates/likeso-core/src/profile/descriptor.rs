//! Clusters strings by greedy merging (Equation 3).

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::PatternToken;
use super::lattice::Lattice;
use crate::text::{atoms, shape};

/// The log of the Chinese Restaurant Process's concentration: how readily it opens a new cluster.
const LOG_CONCENTRATION: f32 = -1.0;

/// Strings that share a pattern.
#[derive(Debug, Clone)]
pub struct Cluster {
    /// The likeliest pattern. That of the empty string has no tokens.
    pub pattern: Vec<PatternToken>,
    /// The strings, as indices.
    pub members: Vec<usize>,
}

/// A mixture of patterns.
#[derive(Debug, Clone)]
pub struct Descriptor {
    /// The clusters, in the order of their first members.
    pub clusters: Vec<Cluster>,
}

/// Finds descriptors, and remembers its work on each string and each set of one shape.
///
/// ```
/// use likeso_core::profile::Describer;
/// let descriptor = Describer::new(16, 8).describe(&["AB-12", "XY-73", "QT-40", "none given"]);
/// assert_eq!(descriptor.clusters[0].members, [0, 1, 2]);
/// ```
#[derive(Debug)]
pub struct Describer {
    most_shapes: usize,
    most_strings: usize,
    strings: FxHashMap<String, Rc<Lattice>>,
    sets: FxHashMap<Vec<*const Lattice>, Option<Rc<Scored>>>,
}

#[derive(Debug)]
struct Scored {
    lattice: Lattice,
    log_marginal: f32,
}

struct Group {
    scored: Rc<Scored>,
    /// The strings that the lattice was made from.
    strings: Vec<Rc<Lattice>>,
    members: Vec<usize>,
}

impl Describer {
    /// It merges the clusters of the `most_shapes` commonest shapes, and leaves the others apart.
    /// It describes a shape by its first `most_strings` distinct strings.
    pub fn new(most_shapes: usize, most_strings: usize) -> Describer {
        Describer { most_shapes, most_strings, strings: FxHashMap::default(), sets: FxHashMap::default() }
    }

    /// The descriptor of these strings.
    pub fn describe(&mut self, texts: &[&str]) -> Descriptor {
        let mut groups = self.group_by_shape(texts);
        groups.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
        let apart = groups.split_off(groups.len().min(self.most_shapes));
        while let Some((first, second, scored)) = self.best_merge(&groups) {
            let Group { strings, members, .. } = groups.remove(second);
            groups[first].scored = scored;
            groups[first].strings.extend(strings);
            groups[first].members.extend(members);
        }
        let mut clusters: Vec<Cluster> = (groups.into_iter().chain(apart))
            .map(|Group { scored, mut members, .. }| {
                members.sort_unstable();
                Cluster { pattern: scored.lattice.best_pattern(), members }
            })
            .collect();
        clusters.sort_by_key(|cluster| cluster.members[0]);
        Descriptor { clusters }
    }

    /// log P(text | pattern), or `None` if the pattern does not fit.
    pub fn log_likelihood(&mut self, text: &str, pattern: &[PatternToken]) -> Option<f32> {
        self.lattice(text).log_likelihood(pattern)
    }

    fn lattice(&mut self, text: &str) -> Rc<Lattice> {
        if !self.strings.contains_key(text) {
            self.strings.insert(text.to_owned(), Rc::new(Lattice::of(text)));
        }
        self.strings[text].clone()
    }

    /// The lattice of these strings together: remembered, or else made by `make`.
    fn join<'a>(
        &mut self,
        strings: impl Iterator<Item = &'a Rc<Lattice>>,
        make: impl FnOnce() -> Option<Lattice>,
    ) -> Option<Rc<Scored>> {
        let score = |lattice: Lattice| Rc::new(Scored { log_marginal: lattice.log_marginal(), lattice });
        self.sets.entry(strings.map(Rc::as_ptr).collect()).or_insert_with(|| make().map(score)).clone()
    }

    fn group_by_shape(&mut self, texts: &[&str]) -> Vec<Group> {
        let mut places: FxHashMap<(u64, usize), usize> = FxHashMap::default();
        let mut shapes: Vec<(Vec<Rc<Lattice>>, Vec<usize>)> = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let place = *places.entry((shape::key(text), atoms(text).count())).or_insert(shapes.len());
            if place == shapes.len() {
                shapes.push(Default::default());
            }
            let (strings, members) = &mut shapes[place];
            members.push(index);
            if strings.len() < self.most_strings {
                let lattice = self.lattice(text);
                if !strings.iter().any(|known| Rc::ptr_eq(known, &lattice)) {
                    strings.push(lattice);
                }
            }
        }
        let groups = shapes.into_iter().filter_map(|(strings, members)| {
            // Strings of one shape almost always share a pattern. One that does not is left out of it.
            let all = || {
                Some(
                    strings[1..]
                        .iter()
                        .fold((*strings[0]).clone(), |all, one| all.intersect(one).unwrap_or(all)),
                )
            };
            Some(Group { scored: self.join(strings.iter(), all)?, strings, members })
        });
        groups.collect()
    }

    /// The merge that raises Equation 3 most, if any does.
    fn best_merge(&mut self, groups: &[Group]) -> Option<(usize, usize, Rc<Scored>)> {
        let (mut best, mut best_gain) = (None, 0.0);
        for (second, b) in groups.iter().enumerate() {
            for (first, a) in groups[..second].iter().enumerate() {
                let strings = a.strings.iter().chain(&b.strings);
                let Some(both) = self.join(strings, || a.scored.lattice.intersect(&b.scored.lattice)) else {
                    continue;
                };
                let (m, n) = (a.strings.len() as f32, b.strings.len() as f32);
                let seating = libm::lgammaf(m + n) - libm::lgammaf(m) - libm::lgammaf(n) - LOG_CONCENTRATION;
                let gain = seating + both.log_marginal - a.scored.log_marginal - b.scored.log_marginal;
                if gain > best_gain {
                    (best, best_gain) = (Some((first, second, both)), gain);
                }
            }
        }
        best
    }
}
