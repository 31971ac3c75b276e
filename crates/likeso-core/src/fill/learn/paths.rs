//! Joins pieces into paths through the examples' results, and keeps the best distinct behaviours.
//!
//! A state is one offset in each example's result. A first pass finds the states and the least cost
//! from each to the end. A second keeps the cheapest behaviours that reach each state.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::features::{F, cost};
use super::pieces::Edge;
use super::rows::{Goal, Results, Rows, members};
use super::siblings::Treatment;
use super::trace::{Constants, Read, Tracer};
use crate::fill::language::Piece;
use crate::rank::Features;

/// Each behaviour keeps this many programs.
const PROGRAMS: usize = 3;
const MOST_STATES: usize = 600;
/// A constant that does not reach the end may be this long.
const LONGEST_CONSTANT: usize = 200;
const HASH_BASE: u64 = 0x0000_0100_0000_01b3;

/// One behaviour of a single path, with its best programs.
#[derive(Debug, Clone)]
pub struct Path {
    pub programs: Vec<(Vec<Piece>, Features)>,
    pub results: Results,
    pub cost: f32,
}

type Offsets = SmallVec<[u32; 4]>;

#[derive(Debug, Clone, Copy)]
enum Label {
    Constant,
    Edge(usize),
}

#[derive(Debug, Clone, Copy)]
struct Move {
    from: usize,
    label: Label,
    cost: f32,
}

/// A path from the start to some state.
#[derive(Debug)]
struct Partial {
    cost: f32,
    /// The state that it ends in.
    state: usize,
    last: Option<(Label, Rc<Partial>)>,
    /// A hash of its text in each row, or `None` where it fails.
    hashes: Rc<[Option<u64>]>,
}

/// The hash of a text, with the factor that moves a hash before it out of the way.
type Rolling = (u64, u64);

fn rolling(text: &str) -> Rolling {
    text.bytes().fold((0, 1), |(hash, shift): (u64, u64), byte| {
        (hash.wrapping_mul(HASH_BASE).wrapping_add(u64::from(byte) + 1), shift.wrapping_mul(HASH_BASE))
    })
}

struct Graph<'a> {
    rows: &'a Rows<'a>,
    edges: &'a [Edge],
    outputs: Vec<&'a str>,
    constants: Constants<'a>,
    tracer: Tracer<'a>,
    /// In topological order, with the end last.
    states: Vec<(Offsets, Vec<Move>)>,
    reads: Vec<OnceCell<Option<Read>>>,
    treatments: Vec<Treatment>,
    hashes: Vec<OnceCell<Vec<Option<Rolling>>>>,
}

/// The `most` cheapest behaviours that reproduce the goal's examples.
pub fn search(rows: &Rows, goal: Goal, edges: &[Edge], most: usize) -> Vec<Path> {
    let mut graph = Graph {
        rows,
        edges,
        outputs: members(goal.fit).map(|example| rows.outputs[example]).collect(),
        constants: Constants::new(rows, goal),
        tracer: Tracer::new(rows, goal.anchor()),
        states: Vec::new(),
        reads: vec![OnceCell::new(); edges.len()],
        treatments: edges.iter().map(Treatment::of).collect(),
        hashes: vec![OnceCell::new(); edges.len()],
    };
    if !graph.explore(goal) {
        return Vec::new();
    }
    // A larger frontier reaches further down.
    let margin = 5.0 + libm::logf(most as f32);
    graph.cheapest(most, margin).into_iter().map(|group| graph.path(&group)).collect()
}

impl Graph<'_> {
    /// Finds the states that can be reached, and says whether the end is among them.
    fn explore(&mut self, goal: Goal) -> bool {
        let anchor = self.outputs[0];
        let end: Offsets = self.outputs.iter().map(|output| output.len() as u32).collect();
        // The edges that can start at each offset of the first result.
        let mut starting: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut silent = Vec::new();
        for (index, edge) in self.edges.iter().enumerate() {
            match edge.results.text(goal.anchor()) {
                "" => silent.push(index),
                text => (0..anchor.len())
                    .filter(|at| anchor.as_bytes()[*at..].starts_with(text.as_bytes()))
                    .for_each(|at| starting.entry(at).or_default().push(index)),
            }
        }
        let mut open: BTreeMap<Offsets, Vec<Move>> =
            BTreeMap::from([(end.iter().map(|_| 0).collect(), Vec::new())]);
        while let Some((offsets, incoming)) = open.pop_first() {
            let (from, at) = (self.states.len(), offsets[0] as usize);
            if from >= MOST_STATES && offsets != end {
                continue;
            }
            let rests: SmallVec<[&str; 4]> =
                self.outputs.iter().zip(&offsets).map(|(output, at)| &output[*at as usize..]).collect();
            let mut add = |label, cost, length: &dyn Fn(usize) -> usize| {
                let to: Offsets =
                    offsets.iter().enumerate().map(|(index, at)| at + length(index) as u32).collect();
                open.entry(to).or_default().push(Move { from, label, cost });
            };
            for &index in starting.get(&at).into_iter().flatten().chain(&silent) {
                let texts: SmallVec<[&str; 4]> =
                    members(goal.fit).map(|example| self.edges[index].results.text(example)).collect();
                if rests.iter().zip(&texts).all(|(rest, text)| rest.starts_with(text)) {
                    add(Label::Edge(index), self.edges[index].cost, &|example| texts[example].len());
                }
            }
            if from == 0 || incoming.iter().any(|step| matches!(step.label, Label::Edge(_))) {
                let common = (0..rests[0].len())
                    .take_while(|i| {
                        rests.iter().all(|rest| rest.as_bytes().get(*i) == rests[0].as_bytes().get(*i))
                    })
                    .count();
                let is_useful = |length: &usize| {
                    let leads_on = *length <= LONGEST_CONSTANT
                        && (starting.contains_key(&(at + length)) || !silent.is_empty());
                    rests[0].is_char_boundary(*length) && (*length == rests[0].len() || leads_on)
                };
                for length in (1..=common).filter(is_useful) {
                    add(Label::Constant, cost(&self.constants.features(at..at + length)), &|_| length);
                }
            }
            self.states.push((offsets, incoming));
        }
        self.states.last().is_some_and(|(offsets, _)| *offsets == end)
    }

    fn read(&self, edge: usize) -> Option<&Read> {
        self.reads[edge].get_or_init(|| self.tracer.read(&self.edges[edge].value)).as_ref()
    }

    fn offset(&self, state: usize) -> usize {
        self.states[state].0[0] as usize
    }

    /// The features that a move has because of the path before it.
    fn context(&self, before: &Partial, label: Label, to: usize) -> Features {
        let Label::Edge(edge) = label else { return Features::default() };
        let earlier =
            std::iter::successors(Some(before), |partial| partial.last.as_ref().map(|(_, rest)| &**rest));
        let earlier = earlier.filter_map(|partial| match partial.last {
            Some((Label::Edge(edge), _)) => Some((edge, self.offset(partial.state))),
            _ => None,
        });
        let alike = self.treatments[edge].after(earlier.clone().map(|(edge, _)| self.treatments[edge]));
        let reads = earlier.filter_map(|(edge, stopped)| Some((self.read(edge)?, stopped)));
        let follows_value = matches!(before.last, Some((Label::Edge(_), _)));
        let written = self.offset(before.state)..self.offset(to);
        let mut features = self.tracer.step(self.read(edge), written, follows_value, reads);
        features.extend(&alike);
        features
    }

    /// The cheapest behaviours that reach the end, each as its cheapest few paths.
    fn cheapest(&self, most: usize, margin: f32) -> Vec<Vec<Rc<Partial>>> {
        let mut to_end = vec![f32::INFINITY; self.states.len()];
        to_end[self.states.len() - 1] = 0.0;
        for (state, (_, incoming)) in self.states.iter().enumerate().rev() {
            incoming
                .iter()
                .for_each(|step| to_end[step.from] = to_end[step.from].min(step.cost + to_end[state]));
        }
        let start =
            Partial { cost: 0.0, state: 0, last: None, hashes: vec![Some(0); self.rows.len()].into() };
        let mut reached: Vec<Vec<Rc<Partial>>> = vec![vec![Rc::new(start)]];
        let mut groups = Vec::new();
        for state in 1..self.states.len() {
            // The trace may add to the least cost, so the margin has room for that.
            groups = self.merge(state, &reached, most, to_end[0] + margin + 2.0 - to_end[state]);
            let mut partials: Vec<Rc<Partial>> = groups.concat();
            partials.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            reached.push(partials);
        }
        groups.sort_by(|a, b| a[0].cost.total_cmp(&b[0].cost));
        groups
    }

    /// Merges the sorted lists of paths that the moves into a state extend, until it has enough.
    fn merge(
        &self,
        state: usize,
        reached: &[Vec<Rc<Partial>>],
        most: usize,
        limit: f32,
    ) -> Vec<Vec<Rc<Partial>>> {
        let incoming = &self.states[state].1;
        let entry = |index: usize, rank: usize| {
            let total = reached[incoming[index].from].get(rank)?.cost + incoming[index].cost;
            (total <= limit).then_some(Reverse(((total * 1024.0) as i32, index, rank)))
        };
        let mut heap: BinaryHeap<_> = (0..incoming.len()).filter_map(|index| entry(index, 0)).collect();
        let (mut groups, mut places): (Vec<Vec<Rc<Partial>>>, FxHashMap<u64, usize>) = Default::default();
        for _ in 0..most * 8 + 32 {
            let Some(Reverse((_, index, rank))) = heap.pop().filter(|_| groups.len() < most) else { break };
            heap.extend(entry(index, rank + 1));
            let (step, before) = (incoming[index], &reached[incoming[index].from][rank]);
            if matches!((step.label, &before.last), (Label::Constant, Some((Label::Constant, _)))) {
                continue;
            }
            let hashes = self.extended(before, step.label, state);
            let place = *places.entry(FxBuildHasher.hash_one(&hashes)).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Vec::new());
            }
            let total = before.cost + step.cost + cost(&self.context(before, step.label, state));
            let partial =
                Rc::new(Partial { cost: total, state, last: Some((step.label, before.clone())), hashes });
            let group = &mut groups[place];
            group.insert(group.partition_point(|known| known.cost <= total), partial);
            group.truncate(PROGRAMS);
        }
        groups
    }

    fn extended(&self, before: &Partial, label: Label, to: usize) -> Rc<[Option<u64>]> {
        let append =
            |hash: Option<u64>, (more, shift): (u64, u64)| Some(hash?.wrapping_mul(shift).wrapping_add(more));
        match label {
            Label::Constant => {
                let constant = rolling(&self.outputs[0][self.offset(before.state)..self.offset(to)]);
                before.hashes.iter().map(|hash| append(*hash, constant)).collect()
            }
            Label::Edge(edge) => {
                let results = &self.edges[edge].results;
                let own = self.hashes[edge]
                    .get_or_init(|| (0..self.rows.len()).map(|row| results.get(row).map(rolling)).collect());
                before.hashes.iter().zip(own).map(|(hash, own)| append(*hash, (*own)?)).collect()
            }
        }
    }

    /// The moves of a path from its start: the path before each, its label and its state.
    fn moves(partial: &Partial) -> Vec<(&Partial, Label, usize)> {
        let chain =
            std::iter::successors(Some(partial), |partial| partial.last.as_ref().map(|(_, rest)| &**rest));
        let mut moves: Vec<_> = chain
            .filter_map(|partial| {
                partial.last.as_ref().map(|(label, before)| (&**before, *label, partial.state))
            })
            .collect();
        moves.reverse();
        moves
    }

    fn path(&self, group: &[Rc<Partial>]) -> Path {
        let span = |before: &Partial, state: usize| self.offset(before.state)..self.offset(state);
        let program = |partial: &Rc<Partial>| {
            let (mut pieces, mut features, mut reads) = (Vec::new(), Features::default(), Vec::new());
            for (before, label, state) in Graph::moves(partial) {
                features.extend(&self.context(before, label, state));
                match label {
                    Label::Constant => {
                        features.extend(&self.constants.features(span(before, state)));
                        pieces.push(Piece::Text(self.outputs[0][span(before, state)].to_owned()));
                    }
                    Label::Edge(edge) => {
                        features.extend(&self.edges[edge].features);
                        pieces.push(Piece::Value(self.edges[edge].value.clone()));
                        reads.extend(self.read(edge));
                    }
                }
            }
            // A long constant with a letter or two copied into it is still a memorised result.
            let constant: usize =
                pieces.iter().map(|piece| if let Piece::Text(text) = piece { text.len() } else { 0 }).sum();
            let is_memorised = constant >= 5
                && self.outputs[0].len() - constant <= 2
                && features.get(F::ConstantCutsOutput) > 0.0;
            features.flag(F::OnlyConstant, is_memorised && self.outputs.len() == 1);
            (pieces, features.plus(&self.tracer.coverage(&reads)))
        };
        let moves = Graph::moves(&group[0]);
        let results = Results::collect(self.rows.len(), |row, out| {
            moves.iter().try_for_each(|(before, label, state)| {
                out.push_str(match label {
                    Label::Constant => &self.outputs[0][span(before, *state)],
                    Label::Edge(edge) => self.edges[*edge].results.get(row)?,
                });
                Some(())
            })
        });
        Path { programs: group.iter().map(program).collect(), results, cost: group[0].cost }
    }
}
