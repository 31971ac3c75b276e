//! Figure 3b of Ellis and Gulwani (2017) for a file of extract tasks: how many are right from one
//! example, by the features that rank them, in ten folds.

use likeso_core::extract::training::{Lessons, MOST_CORRECTIONS, Task, fit_families, folds_of, hand_set};
use likeso_core::rank::{Family, Model};

const FOLDS: usize = 10;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a file of tasks")?)?;
    let tasks = text.lines().map(Task::from_json).collect::<Result<Vec<_>, _>>()?;
    let fold_of = folds_of(&tasks, FOLDS);
    let lessons: Vec<Lessons> = tasks.iter().map(|task| task.play(&hand_set(), MOST_CORRECTIONS)).collect();
    let percent = |count: f64| 100.0 * count / tasks.len() as f64;
    let right = |model: &Model, fold: Option<usize>| {
        let own = tasks.iter().zip(&fold_of).filter(|(_, own)| fold.is_none_or(|fold| fold == **own));
        own.filter(|(task, _)| task.play(model, 1).needed.is_some()).count() as f64
    };
    println!("random: {:.1}%", percent(lessons.iter().map(|lessons| lessons.chance).sum()));
    println!("hand-set: {:.1}%", percent(right(&hand_set(), None)));
    let all = [Family::Output, Family::Program, Family::Input];
    for families in [&all[..1], &all[1..2], &all] {
        for (from_zero, start) in [(true, "zero"), (false, "the hand-set costs")] {
            let without = |fold: Option<usize>| {
                let others = lessons.iter().zip(&fold_of).filter(|(_, own)| Some(**own) != fold);
                right(&fit_families(others.map(|(lessons, _)| lessons), families, from_zero), fold)
            };
            let (training, test) = (without(None), (0..FOLDS).map(|fold| without(Some(fold))).sum());
            println!(
                "{families:?} from {start}: training {:.1}%, test {:.1}%",
                percent(training),
                percent(test)
            );
        }
    }
    Ok(())
}
