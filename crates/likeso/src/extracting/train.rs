//! Trains extract's weights, and measures them on tasks that they have not seen.

use std::path::PathBuf;

use likeso_core::extract::Weights;
use likeso_core::extract::training::{self, Lessons, MOST_CORRECTIONS, Task};
use likeso_core::rank::Model;

use crate::{Result, parallel, terminal};

/// Gives the weights, and shows how each file's tasks went out of fold. `sets` has each task's file.
pub fn train(tasks: &[Task], sets: &[usize], files: &[PathBuf], folds: usize) -> Result<Weights> {
    let fold_of = training::folds_of(tasks, folds);
    let hand_set = training::hand_set();
    let lessons = play(tasks, |_| &hand_set)?;
    let outside = |fold: usize| {
        lessons.iter().zip(&fold_of).filter(move |(_, own)| **own != fold).map(|(lessons, _)| lessons)
    };
    let rankings: Vec<Model> = (0..folds).map(|fold| training::fit_ranking(outside(fold))).collect();
    let played = play(tasks, |task| &rankings[fold_of[task]])?;
    for (set, path) in files.iter().enumerate() {
        let needed: Vec<Option<usize>> =
            played.iter().zip(sets).filter(|(_, own)| **own == set).map(|(one, _)| one.needed).collect();
        let within = |most: usize| {
            100.0 * needed.iter().flatten().filter(|needed| **needed <= most).count() as f64
                / needed.len().max(1) as f64
        };
        terminal::note(format_args!(
            "{}: {}; out of fold, right within 1, 2, 3 and 5 examples: {:.1}, {:.1}, {:.1} and {:.1}%",
            path.display(),
            terminal::count(needed.len() as u64, "task"),
            within(1),
            within(2),
            within(3),
            within(5),
        ));
    }
    Ok(training::with_doubt(training::fit_ranking(lessons.iter()), played.iter()))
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
