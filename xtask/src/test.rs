//! `cargo xtask test`: every check that a change must pass, the quickest first.

use crate::shell::{self, Result, cargo, command};

pub fn run(_: &[String]) -> Result {
    shell::run(cargo().args(["fmt", "--all", "--check"]))?;
    check_python()?;
    shell::run(cargo().args(["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]))?;
    shell::run(cargo().args(["test", "--workspace", "--locked"]))
}

fn check_python() -> Result {
    let python = shell::python()?;
    shell::run(command(&python).args(["-m", "ruff", "format", "--check", "--exclude", "*.md"]))?;
    shell::run(command(&python).args(["-m", "ruff", "check"]))?;
    let mut sources = shell::files_with_extension("py")?;
    sources.retain(|path| path.iter().all(|part| part != "tests" && part != "examples"));
    if sources.is_empty() {
        return Ok(());
    }
    shell::run(command(&python).args(["-m", "mypy", "--strict"]).args(sources))
}
