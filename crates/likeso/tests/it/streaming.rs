//! Large inputs, pipes, and writes that must not lose the old file.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};

use crate::fill::{FILLED, TYPED, with_rule};
use crate::sandbox::Sandbox;

fn rows(count: usize, answer: bool) -> String {
    let row = |n| {
        format!("{n},user{n}@host{n}.test,{}\n", if answer { format!("host{n}.test") } else { String::new() })
    };
    (0..count).map(row).collect()
}

#[test]
fn any_number_of_threads_gives_the_same_result() {
    let last = "7,ada@oslo.example,oslo.example\n8,g.h1@rome2.test,rome2.test\n";
    let sandbox = Sandbox::with("a.csv", format!("id,name,last\n{}{last}", rows(60_000, false)));
    for threads in ["1", "5"] {
        let mut command = sandbox.command(&["fill", "a.csv", "--save", threads]);
        let output = command.env("LIKESO_THREADS", threads).output().unwrap();
        assert!(output.stdout == format!("id,name,last\n{}{last}", rows(60_000, true)).as_bytes());
    }
    assert_eq!(sandbox.read("1"), sandbox.read("5"));
}

#[test]
fn a_shape_in_the_last_row_of_a_million_is_reported() {
    let sandbox = Sandbox::with("a.csv", format!("{TYPED}{}1912/06/23,\n", "Alan Turing,\n".repeat(999_994)));
    sandbox.run(&["fill", "a.csv", "--report", "report.json", "-o", "out.csv"]).ok();
    let report = sandbox.json("report.json");
    assert_eq!(report["sure"], false);
    assert!(report["check"].as_array().unwrap().iter().any(|check| check["row"] == 1_000_000), "{report}");
}

#[test]
fn an_error_far_down_names_its_row_and_keeps_the_old_file() {
    let sandbox = with_rule();
    sandbox.write("a.csv", format!("id,name,last\n{}1,2,3,4\n", rows(60_000, false)));
    sandbox.write("out.csv", "old");
    sandbox.run(&["apply", "rule.json", "a.csv", "-o", "out.csv"]).fails(2, &["a.csv, row 60001"]);
    assert_eq!(sandbox.read("out.csv"), "old");
    assert_eq!(sandbox.files(), ["a.csv", "out.csv", "rule.json"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = with_rule();
    sandbox.write("a.csv", format!("id,name,last\n{}", rows(60_000, false)));
    for format in ["csv", "jsonl", "parquet"] {
        let mut child = sandbox.command(&["apply", "rule.json", "a.csv", "--to", format]).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"),
            "{output:?}"
        );
    }
}

#[test]
fn lines_are_answered_as_they_come() {
    let sandbox = with_rule();
    let mut child = sandbox.command(&["apply", "rule.json", "--format", "lines"]).spawn().unwrap();
    let (mut stdin, mut stdout) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for host in ["a.test", "b.test", "c.test"] {
        writeln!(stdin, "ada@{host}").unwrap();
        assert_eq!(stdout.next().unwrap().unwrap(), host);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_kill_leaves_the_old_file_whole() {
    let sandbox = with_rule();
    sandbox.write("out.csv", "old");
    let mut child = sandbox.command(&["apply", "rule.json", "-o", "out.csv"]).spawn().unwrap();
    // A pipe holds far less than this, so the command is well under way when the write returns.
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(format!("id,name,last\n{}", rows(60_000, false)).as_bytes())
        .unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.read("out.csv"), "old");
}

#[test]
#[cfg(unix)]
fn a_write_that_runs_out_of_room_leaves_the_old_file_whole() {
    let sandbox = with_rule();
    let table = format!("id,name,last\n{}", rows(60_000, false));
    sandbox.write("a.csv", &table);
    let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" apply rule.json a.csv --in-place";
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", script, env!("CARGO_BIN_EXE_likeso")])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write a.csv"));
    assert!(sandbox.read("a.csv") == table);
    assert_eq!(sandbox.files(), ["a.csv", "rule.json"]);
}

#[test]
fn only_in_place_changes_an_input() {
    let sandbox = Sandbox::with("a.csv", TYPED);
    for flag in ["-o", "--save", "--report"] {
        sandbox.run(&["fill", "a.csv", flag, "./a.csv"]).fails(2, &["--in-place"]);
    }
    assert_eq!(sandbox.read("a.csv"), TYPED);
    sandbox.pipe(&["fill", "--in-place"], TYPED).fails(2, &["needs a file"]);
}

#[test]
#[cfg(unix)]
fn in_place_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::with("a.csv", TYPED);
    fs::set_permissions(sandbox.path("a.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("a.csv", sandbox.path("link.csv")).unwrap();
    assert_eq!(sandbox.run(&["fill", "link.csv", "--in-place"]).ok(), "");
    assert_eq!(sandbox.read("a.csv"), FILLED);
    assert!(sandbox.path("link.csv").is_symlink());
    assert_eq!(fs::metadata(sandbox.path("a.csv")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn in_place_stops_if_the_file_changed_meanwhile() {
    let sandbox = Sandbox::with("a.csv", "old");
    let output = likeso::files::Output::in_place(&sandbox.path("a.csv")).unwrap();
    sandbox.write("a.csv", "someone's newer work");
    assert!(output.finish().unwrap_err().to_string().contains("changed"));
    assert_eq!(sandbox.read("a.csv"), "someone's newer work");
}
