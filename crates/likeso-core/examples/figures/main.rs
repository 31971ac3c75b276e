//! Measures the ranking of fill programs, and rewrites the figures in `docs/ranking.md`.
//!
//! `cargo xtask figures MEASURED.jsonl [ALSO.jsonl]...` cross-validates on the first file. The others
//! are only trained on.

mod plot;

use std::error::Error;
use std::time::Instant;
use std::{env, fs, thread};

use likeso_core::fill::training::{Lesson, Task};
use likeso_core::fill::{Fill, Options, SURE, Weights, learn};
use likeso_core::rank::{self, Case, Family, Fit, Job, Lesson as _, Model, train_ranking};
use plot::{Axis, Plot};

const FOLDS: usize = 10;
/// The paper's frontier, and the most examples that its protocol may add.
const PAPER_FRONTIER: usize = 1000;
const MOST_EXAMPLES: usize = 10;
const SIZES: [usize; 5] = [1, 10, 100, 1000, 10_000];
const PAGE: &str = "docs/ranking.md";

fn main() -> Result<(), Box<dyn Error>> {
    let mut sets: Vec<Vec<Task>> = Vec::new();
    for path in env::args().skip(1) {
        sets.push(fs::read_to_string(&path)?.lines().map(Task::from_json).collect::<Result<_, _>>()?);
    }
    let measured = sets.first().ok_or("name the tasks to measure, then any others to train on")?;
    let all: Vec<&Task> = sets.iter().flatten().collect();
    let lessons = in_parallel(&all, |task| task.lessons());
    let fit = rank::fit::<Fill, _>(&lessons, FOLDS);

    let mut page = fs::read_to_string(PAGE)?;
    page = replace(&page, "families", &families(measured, &lessons, &fit))?;
    page = replace(&page, "frontier", &frontier_sizes(measured, &fit)?)?;
    page = replace(&page, "calibration", &calibration(&fit, measured.len())?)?;
    Ok(fs::write(PAGE, page)?)
}

fn in_parallel<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let spawn = |part: &'a [T]| scope.spawn(|| part.iter().map(&work).collect::<Vec<R>>());
        let running: Vec<_> = items.chunks(items.len().div_ceil(threads).max(1)).map(spawn).collect();
        running.into_iter().flat_map(|thread| thread.join().expect("the work does not panic")).collect()
    })
}

/// Puts the text between the page's two markers of this name.
fn replace(page: &str, name: &str, text: &str) -> Result<String, String> {
    let marker = format!("<!-- {name} -->\n");
    let [before, _, after] = page.split(&marker).collect::<Vec<_>>()[..] else {
        return Err(format!("{PAGE} needs two markers {marker}"));
    };
    Ok(format!("{before}{marker}{text}{marker}{after}"))
}

/// The paper's protocol: the first mistake is added as an example until a right result is in the frontier.
fn by_protocol(task: &Task) -> Option<Lesson<'_>> {
    let mut examples = vec![0];
    while examples.len() <= MOST_EXAMPLES.min(task.rows.len() - 1) {
        let lesson = task.lesson(&examples, PAPER_FRONTIER)?;
        if lesson.case().right.contains(&true) {
            return Some(lesson);
        }
        examples.push(lesson.mistakes[0]?);
    }
    None
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// Figure 3a. A task with no right result in any frontier counts as wrong in every row.
fn families(measured: &[Task], lessons: &[Vec<Lesson>], fit: &Fit<Fill>) -> String {
    let protocol = in_parallel(measured, by_protocol);
    let percent = |tasks: &dyn Fn(usize) -> bool, score: &dyn Fn(&Case) -> f64| {
        100.0
            * mean(
                (0..measured.len())
                    .filter(|task| tasks(*task))
                    .map(|task| protocol[task].as_ref().map_or(0.0, |lesson| score(lesson.case()))),
            )
    };
    let random = percent(&|_| true, &|case| mean(case.right.iter().map(|right| f64::from(*right))));
    let hand_set = percent(&|_| true, &|case| f64::from(case.right[0]));
    let mut table = format!(
        "| Ranking | Training | Test |\n|---|---|---|\n| Random | {random:.1}% | {random:.1}% |\n| Hand-set score | {hand_set:.1}% | – |\n"
    );

    let rows = [
        ("Trace", Some(Family::Trace)),
        ("Output", Some(Family::Output)),
        ("Program", Some(Family::Program)),
        ("All", None),
    ];
    for (name, family) in rows {
        let scores = in_parallel(&(0..FOLDS).collect::<Vec<_>>(), |fold| {
            let seen = |task: usize| fit.folds[task] != *fold;
            let ordinary = (0..lessons.len()).filter(|task| seen(*task)).flat_map(|task| &lessons[task]);
            let wide =
                (0..measured.len()).filter(|task| seen(*task)).filter_map(|task| protocol[task].as_ref());
            let cases: Vec<&Case> = ordinary.chain(wide).map(Lesson::case).collect();
            let start = if family.is_some() { Model::zero(Fill::RANKING) } else { Model::prior::<Fill>() };
            let model = train_ranking(&cases, &start, |index| {
                // The frontier's vote is weighed by the hand-set score, so it belongs to no one family.
                let spec = Fill::RANKING[index];
                family.is_none_or(|family| spec.family == family && spec.name != "Dissent")
            });
            // Ties are shared out, or the frontier's order would lend its skill to every row.
            let score = |case: &Case| {
                let choice = model.choose(&case.behaviours);
                let tied = choice.order.iter().take_while(|index| {
                    choice.probabilities[**index] >= choice.probabilities[choice.best()] * (1.0 - 1e-9)
                });
                mean(tied.map(|index| f64::from(case.right[*index])))
            };
            let score = |task: usize| protocol[task].as_ref().map_or(0.0, |lesson| score(lesson.case()));
            let (training, test): (Vec<usize>, Vec<usize>) =
                (0..measured.len()).partition(|task| seen(*task));
            (mean(training.into_iter().map(score)), test.into_iter().map(score).collect::<Vec<_>>())
        });
        let (training, test) = (
            mean(scores.iter().map(|(training, _)| *training)),
            mean(scores.iter().flat_map(|(_, test)| test).copied()),
        );
        let error = (test * (1.0 - test) / measured.len() as f64).sqrt();
        table +=
            &format!("| {name} | {:.1}% | {:.1} ± {:.0}% |\n", 100.0 * training, 100.0 * test, 100.0 * error);
    }
    let given = |count: usize| {
        100.0
            * mean(protocol.iter().map(|lesson| {
                f64::from(lesson.as_ref().is_some_and(|lesson| lesson.examples.len() == count))
            }))
    };
    let never = protocol.iter().filter(|lesson| lesson.is_none()).count();
    let tasks = measured.len();
    table
        + &format!(
            "\nOf the {tasks} tasks, {:.1}% got one example and {:.1}% two. {never} never had a right result in the frontier.\n",
            given(1),
            given(2)
        )
}

fn frontier_sizes(measured: &[Task], fit: &Fit<Fill>) -> Result<String, Box<dyn Error>> {
    let (mut accuracy, mut time) = (Vec::new(), Vec::new());
    let mut table =
        "| K | Right from one example, out of fold | Median time to learn |\n|---|---|---|\n".to_owned();
    for frontier in SIZES {
        let (mut rights, mut times) = (Vec::new(), Vec::new());
        for (task, fold) in measured.iter().zip(&fit.folds) {
            let weights = Weights::new(fit.rankings[*fold].clone(), fit.weights.doubt.clone());
            let (columns, sample, start) =
                (vec![String::new(); task.rows[0].inputs.len()], task.sample_without(&[0]), Instant::now());
            let learned = learn(&columns, &task.rows[..1], &sample, &Options { frontier, weights });
            times.push(start.elapsed().as_secs_f64() * 1000.0);
            rights.push(f64::from(
                learned.is_ok_and(|learned| task.first_mistake(learned.rule.program()).is_none()),
            ));
        }
        times.sort_by(f64::total_cmp);
        let (right, median) = (100.0 * mean(rights.into_iter()), times[times.len() / 2]);
        table += &format!("| {frontier} | {right:.1}% | {median:.1} ms |\n");
        accuracy.push(((frontier as f64).log10(), right));
        time.push(((frontier as f64).log10(), median));
    }
    let sizes = || Axis {
        label: "K",
        ticks: SIZES.iter().map(|size| ((*size as f64).log10(), size.to_string())).collect(),
    };
    let longest = (time.iter().map(|(_, time)| *time).fold(1.0, f64::max) / 4.0).ceil() * 4.0;
    let plots = [
        Plot {
            x: sizes(),
            y: Axis::even("right from one example (%)", 80.0),
            points: accuracy,
            diagonal: false,
        },
        Plot { x: sizes(), y: Axis::even("median time (ms)", longest), points: time, diagonal: false },
    ];
    fs::write("docs/ranking-frontier.svg", plot::svg(&plots))?;
    Ok(table)
}

/// Every task's first example, out of fold, in bins of confidence.
fn calibration(fit: &Fit<Fill>, measured: usize) -> Result<String, Box<dyn Error>> {
    let firsts = |tasks: usize| fit.outcomes[..tasks].iter().filter_map(|outcomes| outcomes.first());
    let bins = (0..10).map(|bin| {
        firsts(fit.outcomes.len())
            .filter(|outcome| ((outcome.confidence * 10.0) as usize).min(9) == bin)
            .collect::<Vec<_>>()
    });
    let point = |bin: &Vec<&rank::Outcome>| {
        (
            100.0 * mean(bin.iter().map(|outcome| outcome.confidence)),
            100.0 * mean(bin.iter().map(|outcome| f64::from(outcome.right))),
        )
    };
    let bins: Vec<_> = bins.filter(|bin| !bin.is_empty()).collect();
    let gap = bins.iter().map(|bin| (point(bin).0 - point(bin).1).abs() * bin.len() as f64).sum::<f64>()
        / firsts(fit.outcomes.len()).count() as f64;
    let plot = Plot {
        x: Axis::even("confidence (%)", 100.0),
        y: Axis::even("right (%)", 100.0),
        points: bins.iter().map(point).collect(),
        diagonal: true,
    };
    fs::write("docs/ranking-calibration.svg", plot::svg(&[plot]))?;

    let percent = |counts: &dyn Fn(&&rank::Outcome) -> bool| {
        100.0 * firsts(measured).filter(counts).count() as f64 / measured as f64
    };
    let (right, wrong) =
        (percent(&|outcome| outcome.right), percent(&|outcome| !outcome.right && outcome.confidence >= SURE));
    let sure = 100.0 * percent(&|outcome| outcome.right && outcome.confidence >= SURE) / right;
    Ok(format!(
        "Over all {} tasks, confidence is {gap:.1} points from the share that is right, on average.\n\
         On the measured tasks, {right:.1}% are right from one example, {sure:.1}% of those are `sure`,\n\
         and {wrong:.1}% of all are `sure` but wrong.\n",
        fit.outcomes.len()
    ))
}
