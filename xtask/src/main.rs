//! The project's housekeeping, run as `cargo xtask TASK`. Each task has a file, and a row in `TASKS`.

mod bench;
mod generate;
mod shell;
mod test;

use std::process::ExitCode;

use shell::Result;

/// A task's name, what it does, and its function, which is given the remaining arguments.
type Task = (&'static str, &'static str, fn(&[String]) -> Result);

const TASKS: &[Task] = &[
    ("test", "check the format, lints and types of all code, and run all tests", test::run),
    ("bench", "run a benchmark from benchmarks/ beside its peers", bench::run),
    ("figures", "measure the ranking on tasks, and rewrite docs/ranking.md", generate::figures),
    ("dictionaries", "make the embedded dictionaries from their sources", generate::dictionaries),
];

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let Some((_, _, task)) = TASKS.iter().find(|(name, ..)| args.first().is_some_and(|arg| arg == name))
    else {
        eprintln!("Usage: cargo xtask TASK\n");
        TASKS.iter().for_each(|(name, about, _)| eprintln!("  {name:<14}{about}"));
        return ExitCode::from(2);
    };
    match task(&args[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
