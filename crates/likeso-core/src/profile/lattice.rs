//! All the patterns that fit a set of strings, as paths through a graph.
//!
//! A node stands for one suffix of each string, and an edge for a token that matches at all of them.
//! Summing over the paths is the paper's dynamic program. The graph of two sets together is the
//! product of their graphs, so trying a merge costs the same however many strings they hold.

use std::collections::BTreeMap;
use std::ops::Range;

use super::token::{self, PatternToken};
use crate::text::atoms;

/// A longer text ends in the token `Rest`.
const MOST_ATOMS: usize = 40;
/// The log prior of a pattern's end.
const LOG_STOP: f32 = -1.5;

#[derive(Debug, Clone)]
struct Edge {
    token: PatternToken,
    to: usize,
    /// Summed over the strings.
    log_likelihood: f32,
}

/// Edges lead to later nodes. The first node is the start and the last is the end.
#[derive(Debug, Clone)]
pub struct Lattice {
    /// Each node's edges, in the order of their tokens.
    nodes: Vec<Vec<Edge>>,
}

impl Lattice {
    pub fn of(text: &str) -> Lattice {
        let atoms: Vec<Range<usize>> = atoms(text).take(MOST_ATOMS).collect();
        let mut nodes: Vec<Vec<Edge>> = Vec::with_capacity(atoms.len() + 2);
        for at in 0..atoms.len() {
            let mut edges = Vec::with_capacity(12);
            token::matches(text, &atoms, at, &mut |token, to, log_likelihood| {
                edges.push(Edge { token, to, log_likelihood })
            });
            edges.sort_by(|a, b| a.token.cmp(&b.token));
            edges.dedup_by(|a, b| a.token == b.token);
            nodes.push(edges);
        }
        if let Some(rest) = atoms.last().map(|last| &text[last.end..]).filter(|rest| !rest.is_empty()) {
            nodes.push(vec![Edge {
                token: PatternToken::Rest,
                to: atoms.len() + 1,
                log_likelihood: token::rest(rest),
            }]);
        }
        nodes.push(Vec::new());
        Lattice { nodes }
    }

    /// The patterns that fit both, or `None` if there are none.
    pub fn intersect(&self, other: &Lattice) -> Option<Lattice> {
        // Pairs in sorted order are in topological order, as both sides only move forward.
        let mut pairs: BTreeMap<(usize, usize), usize> = BTreeMap::from([((0, 0), 0)]);
        let (mut nodes, mut targets) = (Vec::new(), Vec::new());
        let mut current = Some((0, 0));
        while let Some(pair @ (mine, theirs)) = current {
            pairs.insert(pair, nodes.len());
            let mut edges = Vec::new();
            for edge in &self.nodes[mine] {
                if let Ok(index) = other.nodes[theirs].binary_search_by(|twin| twin.token.cmp(&edge.token)) {
                    let twin = &other.nodes[theirs][index];
                    pairs.entry((edge.to, twin.to)).or_default();
                    let log_likelihood = edge.log_likelihood + twin.log_likelihood;
                    edges.push(Edge { token: edge.token.clone(), to: targets.len(), log_likelihood });
                    targets.push((edge.to, twin.to));
                }
            }
            nodes.push(edges);
            current = pairs.range((mine, theirs + 1)..).next().map(|(pair, _)| *pair);
        }
        pairs.get(&(self.nodes.len() - 1, other.nodes.len() - 1))?;
        nodes.iter_mut().flatten().for_each(|edge: &mut Edge| edge.to = pairs[&targets[edge.to]]);
        Some(Lattice { nodes })
    }

    /// For each node, its paths' scores to the end, joined with `join`.
    fn scores(&self, join: impl Fn(f32, f32) -> f32) -> Vec<f32> {
        let mut scores = vec![f32::NEG_INFINITY; self.nodes.len()];
        scores[self.nodes.len() - 1] = LOG_STOP;
        for (node, edges) in self.nodes.iter().enumerate().rev().skip(1) {
            scores[node] =
                edges.iter().map(|edge| edge.score() + scores[edge.to]).fold(f32::NEG_INFINITY, &join);
        }
        scores
    }

    /// log Σ P(pattern) Π P(string | pattern), over all patterns.
    pub fn log_marginal(&self) -> f32 {
        self.scores(log_add)[0]
    }

    /// The likeliest pattern.
    pub fn best_pattern(&self) -> Vec<PatternToken> {
        let (scores, mut node, mut pattern) = (self.scores(f32::max), 0, Vec::new());
        let total = |edge: &Edge| edge.score() + scores[edge.to];
        while let Some(edge) = self.nodes[node].iter().max_by(|a, b| total(a).total_cmp(&total(b))) {
            pattern.push(edge.token.clone());
            node = edge.to;
        }
        pattern
    }

    /// log Π P(string | pattern), or `None` if the pattern does not fit.
    pub fn log_likelihood(&self, pattern: &[PatternToken]) -> Option<f32> {
        let (node, total) = pattern.iter().try_fold((0, 0.0), |(node, total): (usize, f32), token| {
            let edge = self.nodes[node].iter().find(|edge| edge.token == *token)?;
            Some((edge.to, total + edge.log_likelihood))
        })?;
        (node == self.nodes.len() - 1).then_some(total)
    }
}

impl Edge {
    fn score(&self) -> f32 {
        self.token.log_prior() + self.log_likelihood
    }
}

fn log_add(a: f32, b: f32) -> f32 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f32::NEG_INFINITY || high - low > 16.0 {
        high
    } else {
        high + libm::log1pf(libm::expf(low - high))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Random;

    /// Every pattern of one string, listed in full.
    fn patterns(lattice: &Lattice, node: usize) -> Vec<Vec<PatternToken>> {
        if node == lattice.nodes.len() - 1 {
            return vec![Vec::new()];
        }
        let through = |edge: &Edge| {
            let rests = patterns(lattice, edge.to).into_iter();
            rests.map(|rest| [vec![edge.token.clone()], rest].concat()).collect::<Vec<_>>()
        };
        lattice.nodes[node].iter().flat_map(through).collect()
    }

    #[test]
    fn the_dynamic_program_equals_brute_force() {
        const ATOMS: [&str; 10] = ["Mary", "john", "7", "1999", " ", "-", "AB", "May", ".", "é"];
        let (mut random, mut merged) = (Random::new(3), 0);
        for _ in 0..300 {
            let texts: Vec<String> = (0..=random.below(3))
                .map(|_| (0..random.below(5)).map(|_| ATOMS[random.below(10)]).collect())
                .collect();
            let lattices: Vec<Lattice> = texts.iter().map(|text| Lattice::of(text)).collect();
            let listed = patterns(&lattices[0], 0).into_iter().filter_map(|pattern| {
                let likelihood: Option<f32> = lattices.iter().map(|one| one.log_likelihood(&pattern)).sum();
                Some(likelihood? + pattern.iter().map(PatternToken::log_prior).sum::<f32>() + LOG_STOP)
            });
            let brute = listed.map(|score| f64::from(score).exp()).sum::<f64>().ln();
            match lattices[1..].iter().try_fold(lattices[0].clone(), |all, one| all.intersect(one)) {
                Some(all) => {
                    merged += usize::from(texts.len() > 1);
                    assert!((f64::from(all.log_marginal()) - brute).abs() < 1e-3, "{texts:?}");
                }
                None => assert_eq!(brute, f64::NEG_INFINITY, "{texts:?}"),
            }
        }
        assert!(merged > 20);
    }
}
