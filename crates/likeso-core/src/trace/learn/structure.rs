//! Turns a graph of steps into `while`, `if` and `break`.

use crate::trace::language::Statement;

/// Shared code is repeated where no loop or branch can express the sharing, up to this many times over.
const MOST_COPIES: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Assign(Vec<usize>),
    /// A step that changes nothing, with its condition's number: a test or, with one successor, maybe a jump.
    Test(usize),
    End,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub next: Vec<usize>,
}

/// Where `continue` and `break` lead.
#[derive(Clone, Copy)]
struct Loop {
    header: usize,
    follow: Option<usize>,
}

struct Builder<'a> {
    nodes: &'a [Node],
    /// Each node's place in reverse postorder. An edge to a place no later than its own closes a loop.
    place: Vec<usize>,
    /// For each condition, the node that comes next when it holds.
    when_true: Vec<Option<usize>>,
    budget: usize,
}

/// The statements, and for each condition the node that follows when it holds.
/// `None` if the graph cannot be written without `goto`.
pub fn structure(
    nodes: &[Node],
    entry: usize,
    conditions: usize,
) -> Option<(Vec<Statement>, Vec<Option<usize>>)> {
    let mut place = vec![0; nodes.len()];
    let (mut seen, mut stack, mut left) = (vec![false; nodes.len()], vec![(entry, 0)], nodes.len());
    seen[entry] = true;
    while let Some((node, edge)) = stack.pop() {
        let Some(&next) = nodes[node].next.get(edge) else {
            left -= 1;
            place[node] = left;
            continue;
        };
        stack.push((node, edge + 1));
        if !std::mem::replace(&mut seen[next], true) {
            stack.push((next, 0));
        }
    }
    let mut builder =
        Builder { nodes, place, when_true: vec![None; conditions], budget: MOST_COPIES * nodes.len() };
    let mut body = builder.block(entry, None, None, false)?;
    drop_last(&mut body, &Statement::Return);
    Some((body, builder.when_true))
}

/// Removes a jump that only says what would happen anyway.
fn drop_last(block: &mut Vec<Statement>, jump: &Statement) {
    if block.last() == Some(jump) {
        block.pop();
    }
    if let Some(Statement::If(_, then, otherwise)) = block.last_mut() {
        drop_last(then, jump);
        drop_last(otherwise, jump);
    }
}

impl Builder<'_> {
    /// The nodes of the loop that starts at `header`. Empty if none does.
    fn loop_body(&self, header: usize) -> Vec<usize> {
        let before =
            |to: usize| (0..self.nodes.len()).filter(move |&from| self.nodes[from].next.contains(&to));
        let mut pending: Vec<usize> =
            before(header).filter(|&from| self.place[from] >= self.place[header]).collect();
        let mut body = if pending.is_empty() { Vec::new() } else { vec![header] };
        while let Some(node) = pending.pop() {
            if !body.contains(&node) {
                body.push(node);
                pending.extend(before(node));
            }
        }
        body
    }

    /// The first node that all of `starts` lead to, without leaving `within`.
    fn meeting(&self, starts: &[usize], within: Option<Loop>) -> Option<usize> {
        let mut counts = vec![0; self.nodes.len()];
        for &start in starts {
            let (mut seen, mut pending) = (vec![false; self.nodes.len()], vec![start]);
            while let Some(node) = pending.pop() {
                if within.is_some_and(|l| l.follow == Some(node)) || std::mem::replace(&mut seen[node], true)
                {
                    continue;
                }
                counts[node] += 1;
                if within.is_none_or(|l| l.header != node) {
                    let onward = |next: &&usize| {
                        self.place[**next] > self.place[node] || within.is_some_and(|l| l.header == **next)
                    };
                    pending.extend(self.nodes[node].next.iter().filter(onward));
                }
            }
        }
        let shared = (0..self.nodes.len()).filter(|&node| counts[node] == starts.len());
        shared.min_by_key(|&node| (within.is_some_and(|l| l.header == node), self.place[node]))
    }

    /// On the way out of a loop, the first step that changes nothing and has one successor is the `break`
    /// itself. Gives the node after it, or `start` if there is none.
    fn past_break(&self, start: usize) -> usize {
        let mut node = start;
        loop {
            match (&self.nodes[node].kind, &self.nodes[node].next[..]) {
                (Kind::Test(_), &[after]) => return after,
                (Kind::Assign(_), &[after]) if self.place[after] > self.place[node] => node = after,
                _ => return start,
            }
        }
    }

    /// The loop that starts at `header`, and the node after it.
    fn repeat(
        &mut self,
        header: usize,
        body: &[usize],
        outer: Option<Loop>,
    ) -> Option<(Statement, Option<usize>)> {
        let Node { kind, next } = &self.nodes[header];
        let exit = next.iter().copied().find(|next| !body.contains(next));
        let (condition, follow, first) = match (kind, exit) {
            (&Kind::Test(site), Some(exit)) => {
                self.when_true[site] = next.iter().copied().find(|&next| next != exit);
                (Some(site), Some(exit), self.when_true[site]?)
            }
            _ => {
                let exits =
                    body.iter().flat_map(|&node| &self.nodes[node].next).filter(|next| !body.contains(next));
                let exits: Vec<usize> = exits.copied().collect();
                let follow =
                    self.meeting(&exits, outer).or(exits.first().copied()).map(|node| self.past_break(node));
                (None, follow, header)
            }
        };
        let inside = Some(Loop { header, follow });
        let mut statements = self.block(first, None, inside, condition.is_none())?;
        drop_last(&mut statements, &Statement::Continue);
        Some((Statement::While(condition, statements), follow))
    }

    /// The statements from `node` up to `stop`. `entering` says that `node` is the loop's own header.
    fn block(
        &mut self,
        mut node: usize,
        stop: Option<usize>,
        within: Option<Loop>,
        mut entering: bool,
    ) -> Option<Vec<Statement>> {
        let mut block = Vec::new();
        loop {
            if !std::mem::take(&mut entering) {
                let jump = match within {
                    _ if stop == Some(node) => return Some(block),
                    Some(Loop { header, .. }) if header == node => Some(Statement::Continue),
                    Some(Loop { follow, .. }) if follow == Some(node) => Some(Statement::Break),
                    _ => None,
                };
                if let Some(jump) = jump {
                    block.push(jump);
                    return Some(block);
                }
                self.budget = self.budget.checked_sub(1)?;
                let body = self.loop_body(node);
                if !body.is_empty() {
                    let (statement, follow) = self.repeat(node, &body, within)?;
                    block.push(statement);
                    node = follow?;
                    continue;
                }
            }
            let nodes = self.nodes;
            match (&nodes[node].kind, &nodes[node].next[..]) {
                (Kind::End, _) => {
                    block.push(Statement::Return);
                    return Some(block);
                }
                (Kind::Assign(sites), &[next]) => {
                    block.push(Statement::Assign(sites.clone()));
                    node = next;
                }
                (&Kind::Test(site), &[next]) => {
                    if within.is_none_or(|l| l.follow != Some(next)) {
                        block.push(Statement::If(site, vec![Statement::Untaken], Vec::new()));
                    }
                    node = next;
                }
                (&Kind::Test(site), &[a, b]) => match self.branch(site, [a, b], stop, within, &mut block)? {
                    Some(join) => node = join,
                    None => return Some(block),
                },
                _ => return None,
            }
        }
    }

    /// Adds an `if` to `block`, and gives the node at which its arms meet, if they do.
    fn branch(
        &mut self,
        site: usize,
        arms: [usize; 2],
        stop: Option<usize>,
        within: Option<Loop>,
        block: &mut Vec<Statement>,
    ) -> Option<Option<usize>> {
        let join = self.meeting(&arms, within);
        let mut then = (arms[0], self.block(arms[0], join.or(stop), within, false)?);
        let mut otherwise = (arms[1], self.block(arms[1], join.or(stop), within, false)?);
        let leaves = |arm: &[Statement]| matches!(arm.last(), Some(Statement::Break | Statement::Return));
        // The arm that leaves comes first, an empty arm last, and a lone `if` second, where it makes an `elif`.
        let rank = |arm: &[Statement]| (arm.is_empty(), !leaves(arm), matches!(arm, [Statement::If(..)]));
        if rank(&otherwise.1) < rank(&then.1) {
            std::mem::swap(&mut then, &mut otherwise);
        }
        if self.when_true[site].replace(then.0).is_some_and(|earlier| earlier != then.0) {
            return None;
        }
        if leaves(&then.1) {
            block.push(Statement::If(site, then.1, Vec::new()));
            block.extend(otherwise.1);
        } else {
            block.push(Statement::If(site, then.1, otherwise.1));
        }
        Some(join)
    }
}
