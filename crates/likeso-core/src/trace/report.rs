//! What the user is told about a recovered program.

use serde::Serialize;

use super::describe::Printer;
use super::doubt::{doubts, rival_share};
use super::language::{Program, Site, Statement, walk, weight};
use super::table::Traces;
use crate::{Check, Report};

/// A statement is open while its rivals are at least this likely.
const OPEN_FROM: f64 = 0.02;
const RIVALS_SHOWN: usize = 5;

/// The report of every job, whose `rule` is the Python, with the open statements beside it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TraceReport {
    /// `check` gives the first row at which each open statement ran.
    #[serde(flatten)]
    pub report: Report,
    /// The statements that the traces have not settled, most doubtful first.
    pub open: Vec<Open>,
    /// The starting state that would settle the most, as the arguments of a Python call: `i=3, A=[1, 2]`.
    pub next_start: Option<String>,
}

/// A statement or condition that could be otherwise.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Open {
    /// The code as it is printed.
    pub statement: String,
    /// Its label, if the table has steps.
    pub step: Option<String>,
    /// The first row at which it ran.
    pub row: u64,
    /// The chance that it is right.
    pub probability: f64,
    /// Whether it is a test that only ever went one way.
    pub untaken: bool,
    /// Code that fits the traces too but behaves differently, likeliest first.
    pub rivals: Vec<Rival>,
}

/// Other code for an [`Open`] statement.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rival {
    /// The code.
    pub statement: String,
    /// The chance that this is the right one.
    pub probability: f64,
}

fn rounded(probability: f64) -> f64 {
    (probability * 1000.0).round() / 1000.0
}

fn open<T>(site: &Site<T>, parted: u32, untaken: bool, print: impl Fn(&T) -> String) -> Open {
    let total: f64 = site.choices.iter().map(|(_, cost)| weight(cost - site.choices[0].1)).sum();
    let real = site.choices.iter().enumerate().filter(|(n, _)| parted >> n & 1 == 1).take(RIVALS_SHOWN);
    let rival = |(_, (code, cost)): (usize, &(T, f64))| Rival {
        statement: print(code),
        probability: rounded(weight(cost - site.choices[0].1) / total),
    };
    // Whatever its condition, what an untaken branch does is unknown.
    let probability = (1.0 - rival_share(site, parted)) * if untaken { 0.5 } else { 1.0 };
    Open {
        statement: print(site.best()),
        step: site.step.clone(),
        row: site.row as u64,
        probability: rounded(probability),
        untaken,
        rivals: real.map(rival).collect(),
    }
}

fn check(open: &Open) -> Check {
    let why = if open.untaken {
        "no trace took one branch of this test"
    } else {
        "several statements fit the traces"
    };
    let rivals = open.rivals.iter().map(|rival| rival.statement.clone());
    Check {
        row: open.row,
        why: why.into(),
        candidates: [open.statement.clone()].into_iter().chain(rivals).collect(),
    }
}

pub fn report(program: &Program, traces: &Traces) -> TraceReport {
    let printer = Printer(&traces.names);
    let doubts = doubts(program, traces);
    let mut all = Vec::new();
    walk(&program.body, &mut |statement| {
        let test = |site: usize, untaken: bool| {
            let parted = doubts.partings[program.assignments.len() + site];
            open(&program.conditions[site], parted, untaken, |condition| printer.condition(condition))
        };
        match statement {
            Statement::Assign(sites) => all.extend(sites.iter().map(|&site| {
                open(&program.assignments[site], doubts.partings[site], false, |a| printer.assignments(&[a]))
            })),
            Statement::If(site, then, _) => all.push(test(*site, then[..] == [Statement::Untaken])),
            Statement::While(Some(site), _) => all.push(test(*site, false)),
            _ => {}
        }
    });
    // Without labels, a branch that no run took leaves no sign at all, and only more runs make one unlikely.
    let runs = traces.runs().len() as f64;
    let shape = if traces.steps.is_empty() { 1.0 - 1.0 / ((runs + 1.0) * runs + 1.0) } else { 1.0 };
    let confidence = rounded(shape * all.iter().map(|open| open.probability).product::<f64>());
    all.retain(|open| open.probability <= 1.0 - OPEN_FROM);
    all.sort_by(|a, b| a.probability.total_cmp(&b.probability));
    let sure = all.is_empty() && shape > 1.0 - OPEN_FROM;
    let report = Report {
        rule: printer.program(program),
        sure,
        confidence,
        check: all.iter().map(check).collect(),
        unfilled: 0,
    };
    TraceReport {
        report,
        open: all,
        next_start: doubts.next.filter(|_| !sure).map(|start| printer.state(&start)),
    }
}
