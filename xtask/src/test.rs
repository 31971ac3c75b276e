//! `cargo xtask test`: every check that a change must pass, the quickest first.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use crate::shell::{self, Result, cargo, command};

pub fn run(_: &[String]) -> Result {
    shell::run(cargo().args(["fmt", "--all", "--check"]))?;
    check_python()?;
    if has("node") {
        shell::run(&mut npm(&["ci", "--no-audit", "--no-fund"]))?;
        shell::run(&mut npm(&["run", "check"]))?;
    }
    shell::run(cargo().args(["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]))?;
    shell::run(cargo().args(["test", "--workspace", "--exclude", "likeso-py", "--locked"]))?;
    if has("node") && has(&std::env::var("CHROMIUM").unwrap_or_else(|_| "chromium".to_owned())) {
        shell::run(npm(&["test"]).env("LIKESO", shell::binary("debug")))?;
    }
    shell::install_package("dev")?;
    shell::run(command(shell::python()?).args(["-m", "pytest", "--quiet"]))
}

/// Whether to run the steps that need a program. Under CI none is skipped.
fn has(program: &str) -> bool {
    let has = std::env::var_os("CI").is_some() || command(program).arg("--version").output().is_ok();
    if !has {
        eprintln!("skipped: the steps that need {program}");
    }
    has
}

/// npm, in the page's folder.
fn npm(args: &[&str]) -> Command {
    let mut npm = command(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.args(args).current_dir(shell::root().join("crates/likeso/web"));
    npm
}

fn check_python() -> Result {
    let python = shell::python()?;
    shell::run(command(&python).args(["-m", "ruff", "format", "--check", "--exclude", "*.md"]))?;
    shell::run(command(&python).args(["-m", "ruff", "check"]))?;
    let mut sources = shell::files_with_extension("py")?;
    sources.retain(|path| path.iter().all(|part| part != "tests" && part != "examples"));
    // Each benchmark is a program of its own, and their modules share names.
    let mut programs: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for source in sources {
        programs.entry(source.iter().take(2).collect()).or_default().push(source);
    }
    programs
        .values()
        .try_for_each(|files| shell::run(command(&python).args(["-m", "mypy", "--strict"]).args(files)))
}
