//! `cargo xtask bench NAME [ARGS]`: builds the release binary, and runs `benchmarks/NAME` on it.

use crate::shell::{self, Result, cargo, command};

pub fn run(args: &[String]) -> Result {
    let (name, rest) = args.split_first().ok_or("name a folder in benchmarks/, such as `tables`")?;
    let script = shell::root().join("benchmarks").join(name).join("run.py");
    if !script.exists() {
        return Err(format!("there is no {}", script.display()).into());
    }
    shell::run(cargo().args(["build", "--release", "--locked", "--package", "likeso"]))?;
    if name == "interfaces" {
        shell::run(cargo().args([
            "build",
            "--release",
            "--locked",
            "--package",
            "likeso",
            "--example",
            "timed",
        ]))?;
    }
    if name == "python" || name == "interfaces" {
        shell::install_package("release")?;
    }
    shell::run(command(shell::python()?).arg(script).arg("--binary").arg(shell::binary("release")).args(rest))
}
