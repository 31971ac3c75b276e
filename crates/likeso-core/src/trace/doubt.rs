//! Which statements are still open, and which starting state would settle the most (active learning).
//!
//! The learned program is run from many made-up starts. A rival is real only if it parts from the
//! chosen statement in a state that one of those runs reaches.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::language::{Expr, Int, Program, Site, State, Value, weight};
use super::run::{Event, Exit};
use super::table::Traces;

const STARTS: usize = 300;
const STEPS_FROM_A_START: usize = 1500;
const STEPS_IN_ALL: usize = 40_000;
/// What it is worth, in bits, to reach a branch that no trace took.
const UNTAKEN_WORTH: f64 = 4.0;

/// For each site, assignments first, a bit for each choice that parts from the first.
type Partings = Vec<u32>;

pub struct Doubts {
    /// Over all starts.
    pub partings: Partings,
    /// The start that settles the most, if any settles anything.
    pub next: Option<Vec<Value>>,
}

/// SplitMix64, so that proposals are the same everywhere.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}

/// The chance that one of the choices in `parted` is right, and not the first.
pub fn rival_share<T>(site: &Site<T>, parted: u32) -> f64 {
    let weights = site.choices.iter().map(|(_, cost)| weight(cost - site.choices[0].1));
    let rivals: f64 = weights.clone().enumerate().filter(|(n, _)| parted >> n & 1 == 1).map(|(_, w)| w).sum();
    rivals / weights.sum::<f64>()
}

/// Whether a variable starts every run as some array's length, which a proposal has to respect.
fn is_a_length(traces: &Traces, variable: usize) -> bool {
    traces.runs().iter().take(20).map(|run| traces.state(run.start)).all(|start| {
let is_its = |array: &Value| matches!(array, Value::Array(items) if start[variable] == Value::Int(Int::Small(items.len() as i64)));
start.iter().any(is_its)
})
}

/// A start like those seen, with values moved onto the boundaries that conditions may have.
fn made_up_start(traces: &Traces, landmarks: &[i64], random: &mut Random) -> Vec<Value> {
    let mut start = traces.state(traces.runs()[random.below(traces.runs().len())].start).to_vec();
    let largest = start.iter().flat_map(Value::items).map(|value| value.abs().clamped()).max().unwrap_or(0);
    let reach = [largest.clamp(10, 1000), largest.clamp(10, 1000), 12][random.below(3)];
    let (mut last, boundaries) = (0, random.below(3));
    for (_, value) in start.iter_mut().enumerate().filter(|(variable, _)| !is_a_length(traces, *variable)) {
        let items = match value {
            Value::Int(int) => std::slice::from_mut(int),
            Value::Array(items) => &mut Arc::make_mut(items)[..],
        };
        for item in items.iter_mut().take(64) {
            last = match random.below(6) {
                0 if boundaries > 0 => last,
                1 | 2 if boundaries > 1 => {
                    landmarks[random.below(landmarks.len())].saturating_add(random.below(3) as i64 - 1)
                }
                _ => random.below(2 * reach as usize + 1) as i64 - reach,
            };
            *item = Int::Small(last);
        }
    }
    start
}

/// How one run sorts a site's choices: those that part from the first at the same moment form a group.
#[derive(Clone, Default)]
struct Groups {
    parted: u32,
    /// The entropy of the groups so far, and their total probability.
    entropy: f64,
    share: f64,
}

impl Groups {
    fn observe<T, R: PartialEq>(&mut self, site: &Site<T>, result: impl Fn(&T) -> R) {
        let (best, mut group) = (result(site.best()), 0);
        for (n, (rival, _)) in site.choices.iter().enumerate().skip(1) {
            if self.parted >> n & 1 == 0 && result(rival) != best {
                group |= 1 << n;
            }
        }
        if group != 0 {
            let share = rival_share(site, group);
            self.parted |= group;
            self.share += share;
            self.entropy += surprise(share);
        }
    }

    /// How many bits the real run would tell about this site.
    fn information(&self) -> f64 {
        self.entropy + surprise(1.0 - self.share)
    }
}

fn surprise(probability: f64) -> f64 {
    if probability > 0.0 { -probability * libm::log2(probability) } else { 0.0 }
}

/// Runs from `start`. Gives each site's groups and the worth of the run, unless it fails or is long.
fn probe(program: &Program, start: &State, steps_left: &mut usize) -> Option<(Vec<Groups>, f64)> {
    let mut groups = vec![Groups::default(); program.assignments.len() + program.conditions.len()];
    let (assignments, conditions) = groups.split_at_mut(program.assignments.len());
    let mut steps = 0;
    let exit = program.run(start, |event, state| {
        match event {
            Event::Test(site) => conditions[site].observe(&program.conditions[site], |c| c.eval(state)),
            Event::Assign(sites) => {
                for &site in sites {
                    assignments[site].observe(&program.assignments[site], |a| a.effect(state));
                }
            }
            Event::Changed => {
                return state
                    .iter()
                    .flat_map(|value| value.items().iter().take(64))
                    .all(|int| int.bits() < 4096);
            }
        }
        steps += 1;
        steps < STEPS_FROM_A_START
    });
    *steps_left = steps_left.saturating_sub(steps);
    let information: f64 = groups.iter().map(Groups::information).sum();
    // New code that is reached is learned best from values that are large and unlike each other.
    let values: FxHashSet<u64> =
        start.iter().flat_map(Value::items).take(64).map(|int| int.clamped().unsigned_abs()).collect();
    let unseen = if exit == Exit::Untaken {
        UNTAKEN_WORTH + values.iter().map(|&v| v.min(64) as f64).sum::<f64>() / 128.0
    } else {
        0.0
    };
    (exit != Exit::Stopped).then_some((groups, information + unseen))
}

pub fn doubts(program: &Program, traces: &Traces) -> Doubts {
    let mut landmarks = vec![0];
    for (condition, _) in program.conditions.iter().flat_map(|site| site.choices.iter().take(4)) {
        condition.operands(&mut |operand| {
            if let Expr::Const(constant) = operand {
                landmarks.push(constant.clamped());
            }
        });
    }
    let mut all = vec![0; program.assignments.len() + program.conditions.len()];
    let (mut random, mut steps_left, mut best) =
        (Random(traces.rows.len() as u64), STEPS_IN_ALL, (0.0, None));
    for _ in 0..STARTS {
        let start = made_up_start(traces, &landmarks, &mut random);
        if let Some((groups, worth)) = probe(program, &start, &mut steps_left) {
            all.iter_mut().zip(&groups).for_each(|(all, groups)| *all |= groups.parted);
            if worth > best.0 {
                best = (worth, Some(start));
            }
        }
        if steps_left == 0 {
            break;
        }
    }
    Doubts { partings: all, next: best.1 }
}
