//! `cargo xtask test`: every check that a change must pass, the quickest first.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::shell::{self, Result, cargo, command};

pub fn run(_: &[String]) -> Result {
    shell::run(cargo().args(["fmt", "--all", "--check"]))?;
    check_python()?;
    shell::run(cargo().args(["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]))?;
    shell::run(cargo().args(["test", "--workspace", "--exclude", "likeso-py", "--locked"]))?;
    shell::install_package("dev")?;
    shell::run(command(shell::python()?).args(["-m", "pytest", "--quiet"]))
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
