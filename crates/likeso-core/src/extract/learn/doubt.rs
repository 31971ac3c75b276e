//! How far the chosen plan can be trusted, and the lines most worth a look.

use super::cell::slips;
use super::doc::Doc;
use super::features::{D, F};
use super::place::edges_cost;
use super::plan::{Plan, Solved};
use super::search::Plans;
use crate::Check;
use crate::counts::ln;
use crate::extract::Examples;
use crate::extract::language::Mark;
use crate::rank::{Features, Model, Opinion, disagreement, telling_rows};
use crate::text::quoted;

/// A line is not worth a look below this chance of a mistake.
const WORTH_A_LOOK: f64 = 0.03;

/// The chance that the plan is wrong about each open line.
fn line_doubts<'a>(plan: &'a Plan, model: &'a Model) -> impl Iterator<Item = (usize, f64)> + 'a {
    plan.lines.iter().map(|(line, features)| {
        let probability = model.probability(features);
        (*line, if plan.selection.is_lead[*line] { 1.0 - probability } else { probability })
    })
}

pub fn features(plans: &Plans, examples: &Examples, model: &Model) -> Features {
    let plan = &plans.best().plan;
    let surety = |solved: &Solved| solved.choice.probabilities[solved.choice.best()];
    let worst = |of: &dyn Fn(&Features) -> f32| {
        plan.columns.iter().map(|solved| of(&solved.best().behaviour.shared)).fold(0.0, f32::max)
    };
    let mut features = Features::of(D::Bias);
    features.add(D::ColumnsInDoubt, 1.0 - plan.columns.iter().map(surety).product::<f64>() as f32);
    features
        .add(D::LinesInDoubt, line_doubts(plan, model).map(|(_, doubt)| doubt as f32).fold(0.0, f32::max));
    features.flag(D::Misfits, line_doubts(plan, model).any(|(_, doubt)| doubt > 0.5));
    features.add(D::PlanInDoubt, 1.0 - plans.choice.probabilities[plans.choice.best()] as f32);
    features.add(D::OddValues, worst(&|shared| shared.cost(F::TABLE)).min(8.0));
    features.add(D::Empties, worst(&|shared| shared.get(F::Empty)));
    features.flag(D::UnshownColumn, plan.columns.len() < examples.columns.len());
    features.add(D::Examples, ln(examples.records.len().min(20)));
    features.flag(D::Alternatives, plan.program.fields.iter().any(|field| field.finders.len() > 1));
    let odds = |doubt: f32| -libm::logf(doubt.max(1e-3));
    features.add(D::ColumnOdds, odds(features.get(D::ColumnsInDoubt)));
    features.add(D::LineOdds, odds(features.get(D::LinesInDoubt)));
    features
        .add(D::ManyLinesInDoubt, libm::log1p(line_doubts(plan, model).map(|(_, doubt)| doubt).sum()) as f32);
    features.add(D::Slips, worst(&slips).min(1.0));
    features.flag(D::Even, worst(&|shared| shared.get(F::OtherSkeleton) + shared.get(F::Empty)) == 0.0);
    features.add(D::Width, ln(examples.columns.len()));
    features.add(D::Records, ln(plan.records.len().clamp(1, 100)));
    features.add(D::Tests, plan.selection.cost.min(10.0) / 2.0);
    features.flag(D::Lonely, plan.records.len() <= examples.records.len());
    features
}

/// Warns of values in the first example that stop in the middle of a word or number, as a slip would.
pub fn cut_values(plans: &Plans, examples: &Examples) -> Vec<String> {
    let (best, doc) = (plans.best(), &plans.docs[plans.best().doc]);
    let note = |solved: &Solved| {
        let typed = &examples.records[0][solved.field.column];
        let spot = *solved.best().hits.iter().flatten().find(|spot| doc.value(**spot) == typed)?;
        let word = Mark::Word.matches(doc.line(spot.line), 0).find(|word| word.end >= spot.end)?;
        let whole = &doc.line(spot.line)[word.start.min(spot.start)..word.end];
        (edges_cost(doc, spot) >= 3.0 && whole.len() <= typed.len() + 2).then(|| {
            format!(
                "{} is only part of {} in line {}; check that it is typed right",
                quoted(typed),
                quoted(whole),
                doc.numbers[spot.line]
            )
        })
    };
    best.plan.columns.iter().filter_map(note).collect()
}

/// The lines most worth a look, best first.
pub fn checks(plans: &Plans, columns: &[String], model: &Model) -> Vec<Check> {
    let (best, mut found) = (plans.best(), Vec::new());
    let (doc, plan) = (&plans.docs[best.doc], &best.plan);
    let mut lines: Vec<(usize, f64)> =
        line_doubts(plan, model).filter(|(_, doubt)| *doubt > 3.0 * WORTH_A_LOOK).collect();
    lines.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (line, doubt) in lines.into_iter().take(3) {
        let why = if plan.selection.is_lead[line] {
            "it gave a record, but is unlike the examples"
        } else {
            "it looks like a record, but gave none"
        };
        found.push((
            doubt,
            Check {
                row: doc.numbers[line],
                why: why.to_owned(),
                candidates: vec![doc.line(line).trim().to_owned()],
            },
        ));
    }
    for solved in &plan.columns {
        found.extend(column_checks(doc, solved, &columns[solved.field.column]));
    }
    for &index in &plans.choice.order[1..] {
        let (rival, theirs) = (&plans.plans[index], &plans.plans[index].plan.records);
        let same = theirs.iter().zip(&plan.records).take_while(|(a, b)| a.1 == b.1).count();
        if let Some((line, values)) = theirs.get(same) {
            let (row, why) =
                (plans.docs[rival.doc].numbers[*line], "another likely rule has this record next".to_owned());
            found.push((
                plans.choice.probabilities[index],
                Check { row, why, candidates: vec![values.join(", ")] },
            ));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut checks: Vec<Check> = Vec::new();
    for (worth, check) in found {
        if (worth >= WORTH_A_LOOK || checks.is_empty()) && checks.iter().all(|known| known.row != check.row) {
            checks.push(check);
        }
    }
    checks
}

fn column_checks(doc: &Doc, solved: &Solved, name: &str) -> Vec<(f64, Check)> {
    let opinion = |index: &usize| Opinion {
        probability: solved.choice.probabilities[*index],
        results: solved.candidates[*index]
            .hits
            .iter()
            .map(|hit| hit.map_or("", |spot| doc.value(spot)))
            .collect(),
    };
    let opinions: Vec<Opinion<&str>> = solved.choice.order.iter().map(opinion).collect();
    let rows: Vec<usize> = (0..solved.leads.len()).collect();
    let check = |(row, worth): (usize, f64)| {
        let candidates =
            disagreement(&opinions, row).into_iter().take(3).map(|(value, _)| (*value).to_owned()).collect();
        let line = solved.best().hits[row].map_or(solved.leads[row], |spot| spot.line);
        (
            worth,
            Check {
                row: doc.numbers[line],
                why: format!("two likely rules disagree about {name}"),
                candidates,
            },
        )
    };
    telling_rows(&opinions, &rows, 2, |_, _| 0.0)
        .into_iter()
        .filter(|(_, worth)| *worth > 0.0)
        .map(check)
        .collect()
}
