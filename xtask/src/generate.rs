//! Tasks that rewrite generated files.

use crate::shell::{self, Result, cargo, command};

/// `cargo xtask dictionaries`: trims the public word lists into the embedded ones. It needs npm.
pub fn dictionaries(_: &[String]) -> Result {
    shell::run(command(shell::python()?).arg("tools/dictionaries.py"))
}

/// `cargo xtask figures MEASURED.jsonl [ALSO.jsonl]...`: rewrites the figures in `docs/ranking.md`.
pub fn figures(tasks: &[String]) -> Result {
    shell::run(
        cargo()
            .args(["run", "--release", "--package", "likeso-core", "--example", "figures", "--"])
            .args(tasks),
    )
}
