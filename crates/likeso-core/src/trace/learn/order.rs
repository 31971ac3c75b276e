//! Guesses the order in which statements were written, from which of them follow which.

use super::labelling::EDGE;

/// How many first statements are tried for a loop, and how many orders in all.
const HEADS: usize = 4;
const MOST_ORDERS: usize = 12;

/// How often each statement came straight after each other.
pub type Follows = [[usize; 32]; 32];

/// An order, and how far its choices are from the likeliest.
type Order = (Vec<usize>, usize);

/// Likely orders of `count` statements, likeliest first. Each keeps a loop's statements together.
pub fn orders(follows: &Follows, count: usize) -> Vec<Vec<usize>> {
    arrange(follows, &(0..count).collect::<Vec<_>>()).into_iter().map(|(order, _)| order).collect()
}

fn arrange(follows: &Follows, nodes: &[usize]) -> Vec<Order> {
    let mut all: Vec<Order> = vec![(Vec::new(), 0)];
    for cycle in cycles(follows, nodes) {
        let inner = arrange_cycle(follows, &cycle);
        all = all
            .iter()
            .flat_map(|(a, x)| inner.iter().map(move |(b, y)| ([&a[..], b].concat(), x + y)))
            .collect();
        all.sort_by_key(|(_, distance)| *distance);
        all.truncate(MOST_ORDERS);
    }
    all
}

/// A loop's first statement is usually entered from outside. One that changes nothing on the first pass,
/// or lies in a branch, comes just before such a statement.
fn arrange_cycle(follows: &Follows, cycle: &[usize]) -> Vec<Order> {
    let entered = |node: usize| {
        (0..=EDGE).filter(|from| !cycle.contains(from)).map(|from| follows[from][node]).sum::<usize>()
    };
    let leaves = |node: usize| (0..=EDGE).any(|to| !cycle.contains(&to) && follows[node][to] > 0);
    let mut heads = cycle.to_vec();
    heads.retain(|&head| {
        entered(head) > 0 || cycle.iter().any(|&next| follows[head][next] > 0 && entered(next) > 0)
    });
    heads.sort_by_key(|&head| (leaves(head), std::cmp::Reverse(entered(head))));
    if heads.is_empty() {
        heads.push(cycle[0]);
    }
    let mut all = Vec::new();
    for (rank, &head) in heads.iter().take(if cycle.len() > 12 { 2 } else { HEADS }).enumerate() {
        let rest: Vec<usize> = cycle.iter().copied().filter(|&node| node != head).collect();
        all.extend(
            arrange(follows, &rest)
                .into_iter()
                .map(|(rest, distance)| ([vec![head], rest].concat(), distance + rank)),
        );
    }
    all
}

/// The strongly connected parts of `nodes`, each before those that it leads to.
fn cycles(follows: &Follows, nodes: &[usize]) -> Vec<Vec<usize>> {
    fn visit(
        node: usize,
        nodes: &[usize],
        edge: &impl Fn(usize, usize) -> bool,
        seen: &mut u32,
        finished: &mut Vec<usize>,
    ) {
        if *seen >> node & 1 == 0 {
            *seen |= 1 << node;
            nodes
                .iter()
                .rev()
                .filter(|&&next| edge(node, next))
                .for_each(|&next| visit(next, nodes, edge, seen, finished));
            finished.push(node);
        }
    }
    let (mut seen, mut finished) = (0, Vec::new());
    nodes
        .iter()
        .rev()
        .for_each(|&node| visit(node, nodes, &|a, b| follows[a][b] > 0, &mut seen, &mut finished));
    seen = 0;
    let parts = finished.iter().rev().map(|&node| {
        let mut part = Vec::new();
        visit(node, nodes, &|a, b| follows[b][a] > 0, &mut seen, &mut part);
        part.sort_unstable();
        part
    });
    parts.filter(|part| !part.is_empty()).collect()
}
