//! Trains extract's weights, and measures them on tasks that they have not seen.

use std::path::PathBuf;

use likeso_core::extract::Weights;
use likeso_core::extract::training::{self, Lessons, MOST_CORRECTIONS, Task};
use likeso_core::rank::Model;

use crate::{Result, parallel, terminal};

/// Gives the weights, and shows how each file's tasks went out of fold. `sets` has each task's file.
pub fn train(tasks: &[Task], sets: &[usize], files: &[PathBuf], folds: usize) -> Result<Weights> {
    // The narrower tasks come last, and so are in no file's figures.
    let tasks = &Vec::from_iter(tasks.iter().cloned().chain(tasks.iter().flat_map(Task::narrower)));
    let fold_of = training::folds_of(tasks, folds);
    let hand_set = training::hand_set();
    let lessons = play(tasks, |_| &hand_set)?;
    let rankings: Vec<Model> =
        (0..folds).map(|fold| training::fit_ranking(outside(&lessons, &fold_of, fold))).collect();
    let played = play(tasks, |task| &rankings[fold_of[task]])?;
    let doubts: Vec<Model> =
        (0..folds).map(|fold| training::fit_doubt(outside(&played, &fold_of, fold))).collect();
    for (set, path) in files.iter().enumerate() {
        let own: Vec<usize> = (0..sets.len()).filter(|task| sets[*task] == set).collect();
        let percent = |counts: &dyn Fn(usize) -> bool| {
            100.0 * own.iter().filter(|task| counts(**task)).count() as f64 / own.len().max(1) as f64
        };
        let within = |most: usize| percent(&|task| played[task].needed.is_some_and(|needed| needed <= most));
        let sure =
            |right: bool| percent(&|task| played[task].sure_verdict(&doubts[fold_of[task]]) == Some(right));
        terminal::note(format_args!(
            "{}: {}; out of fold, right within 1, 2, 3 and 5 examples: {:.1}, {:.1}, {:.1} and {:.1}%; \
             from one, {:.1}% sure and right, {:.1}% sure but wrong",
            path.display(),
            terminal::count(own.len() as u64, "task"),
            within(1),
            within(2),
            within(3),
            within(5),
            sure(true),
            sure(false),
        ));
    }
    // The second plays meet the mistakes that trained weights make, and so teach more than the first.
    Ok(Weights::new(training::fit_ranking(played.iter()), training::fit_doubt(played.iter())))
}

fn outside<'a>(all: &'a [Lessons], fold_of: &'a [usize], fold: usize) -> impl Iterator<Item = &'a Lessons> {
    all.iter().zip(fold_of).filter(move |(_, own)| **own != fold).map(|(lessons, _)| lessons)
}

fn play<'a>(tasks: &[Task], ranking: impl Fn(usize) -> &'a Model + Sync) -> Result<Vec<Lessons>> {
    let mut all = Vec::new();
    parallel::in_order(
        0..tasks.len(),
        |task| tasks[task].play(ranking(task), MOST_CORRECTIONS),
        |lessons| {
            all.push(lessons);
            Ok(())
        },
    )?;
    Ok(all)
}
