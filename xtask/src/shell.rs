//! Runs programs from the project's root, and sets up the Python tools.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The project's root.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the project's root")
}

/// A program, ready to run in the project's root.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}

/// The cargo that runs this task.
pub fn cargo() -> Command {
    command(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Where cargo puts the command, in the folder `debug` or `release`.
pub fn binary(folder: &str) -> PathBuf {
    let target = root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
    target.join(folder).join(format!("likeso{}", std::env::consts::EXE_SUFFIX))
}

/// Shows a command and runs it. It must succeed.
pub fn run(command: &mut Command) -> Result {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    let line = words.join(" ");
    eprintln!("$ {line}");
    let status = command.status().map_err(|error| format!("cannot start `{line}`: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("`{line}` failed").into()) }
}

/// The Python of a virtual environment that has the versions in `xtask/requirements.txt`.
pub fn python() -> Result<PathBuf> {
    let venv = root().join(".venv");
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let requirements = root().join("xtask/requirements.txt");
    let installed = venv.join("installed.txt");
    if fs::read(&installed).ok() != Some(fs::read(&requirements)?) {
        run(command(if cfg!(windows) { "python" } else { "python3" }).args(["-m", "venv"]).arg(&venv))?;
        run(command(&python).args(["-m", "pip", "install", "--quiet", "--requirement"]).arg(&requirements))?;
        fs::copy(&requirements, &installed)?;
    }
    Ok(python)
}

/// Builds the wheel with this cargo profile, and installs it beside the Python tools.
pub fn install_package(profile: &str) -> Result {
    let (python, wheels) = (python()?, root().join(".venv/wheels").join(profile));
    let build = ["-m", "maturin", "build", "--locked", "--profile", profile, "--out"];
    run(command(&python).args(build).arg(&wheels))?;
    let install =
        ["-m", "pip", "install", "--quiet", "--force-reinstall", "--no-index", "likeso", "--find-links"];
    run(command(&python).args(install).arg(&wheels))
}

/// The files with an extension, from the project's root, outside hidden and generated folders.
pub fn files_with_extension(extension: &str) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![root().to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            if name.starts_with('.') || ["target", "node_modules"].contains(&name.as_str()) {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|own| own == extension) {
                files.push(path.strip_prefix(root())?.to_owned());
            }
        }
    }
    files.sort();
    Ok(files)
}
