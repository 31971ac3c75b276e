//! Runs the `console` blocks of the README and the manual, and holds their output to what they show.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::Sandbox;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A page's commands, each with the lines shown under it.
fn commands(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, Vec::new())),
                None => commands.last_mut().unwrap().1.push(line),
            }
        }
    }
    commands
}

#[test]
fn the_commands_in_the_manual_print_what_it_shows() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let folder = Path::new(env!("CARGO_BIN_EXE_likeso")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let has_gdb = Command::new("gdb").arg("--version").output().is_ok() || std::env::var_os("CI").is_some();
    let mut count = 0;
    for page in pages.chain([root().join("README.md")]) {
        let sandbox = Sandbox::new();
        for name in ["examples", "tools"] {
            std::os::unix::fs::symlink(root().join(name), sandbox.path(name)).unwrap();
        }
        let text = fs::read_to_string(&page).unwrap();
        for (command, shown) in commands(&text) {
            if command.starts_with("likeso serve") || (command.starts_with("gcc") && !has_gdb) {
                break;
            }
            let mut shell = Command::new("sh");
            shell.args(["-c", command]).current_dir(sandbox.path("")).env("PATH", &path).env("NO_COLOR", "1");
            let output = shell.output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(output.status.success(), "{command}\n{printed}");
            // An ellipsis stands for the rest.
            let shown = shown.join("\n");
            let start = shown.split("...").next().unwrap().split('…').next().unwrap();
            assert!(printed.starts_with(start), "{}: {command}\n{printed}", page.display());
            count += 1;
        }
    }
    assert!(count >= 10);
}
