//! `likeso extract`, and its rules in `apply`, `show` and `train`.

use std::fmt::Write;
use std::process::Command;

use crate::sandbox::Sandbox;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const STOCK: &str = "Stock list\n\nbolts: 40 (bin A3)\nwing nuts: 125 (bin C1)\nwashers: 8 (bin A7)\n";
const PARTS: &str = "part,count\nbolts,40\nwing nuts,125\nwashers,8\n";

/// A log of this many lines, and its table.
fn log(lines: usize) -> (String, String) {
    let (mut text, mut table) = (String::new(), "time,job,state\n".to_owned());
    for n in 0..lines {
        let (time, state) = (
            format!("{:02}:{:02}:{:02}", n / 3600 % 24, n / 60 % 60, n % 60),
            ["done", "timed out", "done"][n % 3],
        );
        writeln!(text, "{time} job={} [{state}]", n * 7).unwrap();
        writeln!(table, "{time},{},{state}", n * 7).unwrap();
    }
    (text, table)
}

fn with_saved_rule() -> Sandbox {
    let sandbox = Sandbox::with("small.log", log(50).0);
    sandbox
        .run(&[
            "extract",
            "small.log",
            "-e",
            "time",
            "00:00:01",
            "-e",
            "job",
            "7",
            "-e",
            "state",
            "timed out",
            "--save",
            "rule.json",
        ])
        .ok();
    sandbox
}

#[test]
fn examples_come_from_a_table_or_from_flags_and_text_from_a_file_or_a_pipe() {
    let sandbox = Sandbox::with("stock.txt", STOCK);
    sandbox.write("one.csv", "part;count\r\n bolts ;40\r\n\r\n");
    assert_eq!(sandbox.run(&["extract", "stock.txt", "--examples", "one.csv"]).ok(), PARTS);
    let flags = ["extract", "-e", "part", "washers", "-e", "count", "8"];
    assert_eq!(sandbox.pipe(&flags, format!("\u{feff}{}", STOCK.replace('\n', "\r\n"))).ok(), PARTS);
    let utf16: Vec<u8> = format!("\u{feff}{STOCK}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(sandbox.pipe(&flags, utf16).ok(), PARTS);
}

#[test]
fn the_examples_in_the_manual_give_their_tables() {
    for name in ["access", "sales", "interfaces"] {
        let path = |suffix: &str| format!("{ROOT}/examples/extract/{name}{suffix}");
        let table = Sandbox::new().run(&["extract", &path(".txt"), "--examples", &path("-example.csv")]).ok();
        assert_eq!(table, std::fs::read_to_string(path("-table.csv")).unwrap(), "{name}");
    }
}

#[test]
fn a_struck_record_stays_out_and_a_saved_rule_remembers_it() {
    let sandbox = Sandbox::with("stock.txt", format!("{STOCK}total: 173 (bin A0)\n"));
    sandbox.write("not.csv", "count,part\n173,total\n");
    let first = [
        "extract",
        "stock.txt",
        "-e",
        "part",
        "bolts",
        "-e",
        "count",
        "40",
        "--not",
        "not.csv",
        "--save",
        "rule.json",
    ];
    assert_eq!(sandbox.run(&first).ok(), PARTS);
    let again = [
        "extract",
        "stock.txt",
        "--rule",
        "rule.json",
        "-e",
        "part",
        "washers",
        "-e",
        "count",
        "8",
        "--save",
        "rule.json",
    ];
    assert_eq!(sandbox.run(&again).ok(), PARTS);
    assert_eq!(sandbox.json("rule.json")["examples"]["records"].as_array().unwrap().len(), 2);
}

#[test]
fn thousands_of_corrected_rows_can_be_handed_back() {
    let (text, table) = log(12_000);
    let (text, table) = (text.replace("job=70000 [", "job=70000 (retried) ["), table);
    let sandbox = Sandbox::with("jobs.log", text);
    sandbox.write("rows.csv", table.lines().take(11_001).collect::<Vec<_>>().join("\n"));
    assert_eq!(
        sandbox.run(&["extract", "jobs.log", "--examples", "rows.csv", "--first", "11000"]).ok(),
        table
    );
}

#[test]
fn apply_streams_files_and_pipes_and_show_explains() {
    let (sandbox, (text, table)) = (with_saved_rule(), log(40_000));
    assert_eq!(sandbox.pipe(&["apply", "rule.json"], &text).ok(), table);
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, text.as_bytes()).unwrap();
    sandbox.write("big.log.gz", packed.finish().unwrap());
    let both = sandbox.run(&["apply", "rule.json", "big.log.gz", "small.log"]).ok();
    assert_eq!(both, table + log(50).1.split_once('\n').unwrap().1);
    assert!(sandbox.run(&["show", "rule.json"]).ok().contains("\n  job: "));
    sandbox.run(&["apply", "rule.json", "small.log", "--in-place"]).fails(2, &["--in-place"]);
}

#[test]
fn lines_that_gave_no_record_are_counted_with_their_numbers() {
    let (sandbox, (text, table)) = (with_saved_rule(), log(30_000));
    sandbox.write("new.log", format!("{text}??:?? job=1 [done]\n"));
    assert_eq!(sandbox.run(&["apply", "rule.json", "new.log", "--report", "report.json"]).ok(), table);
    let report = sandbox.json("report.json");
    assert_eq!(
        (&report["unfilled"], &report["check"][0]["row"], &report["sure"]),
        (&1.into(), &30_001.into(), &false.into())
    );
    sandbox.run(&["apply", "rule.json", "new.log", "--strict", "-o", "out.csv"]).fails(1, &["line 30001"]);
    assert!(!sandbox.path("out.csv").exists());
}

#[test]
fn a_proposal_can_be_handed_back_as_examples() {
    let sandbox = Sandbox::with(
        "ps.txt",
        "PID TTY   COMMAND\n 12 pts/0 bash\n340 pts/1 vim a.txt\n  7 pts/2 top -d 1\n",
    );
    sandbox.run(&["extract", "ps.txt", "-o", "table.csv"]).ok();
    let table = "PID,TTY,COMMAND\n12,pts/0,bash\n340,pts/1,vim a.txt\n7,pts/2,top -d 1\n";
    assert_eq!(sandbox.read("table.csv"), table);
    assert_eq!(sandbox.run(&["extract", "ps.txt", "--examples", "table.csv", "--first", "3"]).ok(), table);
}

#[test]
fn bad_calls_name_their_cause() {
    let sandbox = Sandbox::with("stock.txt", STOCK);
    sandbox.write("empty.txt", "");
    sandbox.write("names.csv", "part,count\n");
    sandbox
        .run(&["extract", "stock.txt", "-e", "part", "wing nutz"])
        .fails(1, &["wing nutz", "\"wing nuts\" in line 4"]);
    sandbox.run(&["extract", "stock.txt", "-e", "part", "bolts", "--first", "2"]).fails(2, &["--first"]);
    sandbox.run(&["extract", "stock.txt", "--examples", "names.csv"]).fails(2, &["no records"]);
    sandbox.run(&["extract", "stock.txt", "-e", "part", "bolts", "-o", "stock.txt"]).fails(2, &["stock.txt"]);
    sandbox.run(&["extract", "empty.txt"]).fails(1, &["nothing that looks like a record"]);
    sandbox.run(&["extract", "empty.txt", "-e", "part", "bolts"]).fails(1, &["not in the text"]);
    assert_eq!(sandbox.read("stock.txt"), STOCK);
}

#[test]
fn trained_weights_can_be_used() {
    let sandbox = Sandbox::with("stock.txt", STOCK);
    sandbox
        .run(&[
            "train",
            &format!("{ROOT}/corpus/extract/layouts.jsonl"),
            "--folds",
            "2",
            "-o",
            "weights.json",
        ])
        .ok();
    let call =
        ["extract", "stock.txt", "-e", "part", "bolts", "-e", "count", "40", "--weights", "weights.json"];
    assert_eq!(sandbox.run(&call).ok(), PARTS);
}

#[test]
fn the_usual_logs_are_learned_within_five_examples() {
    // The shipped weights were trained on other seeds.
    let script = format!("{ROOT}/tools/extract_logs.py");
    let made = Command::new("python3").args([&script, "--seed", "3"]).output().unwrap();
    let ranking = likeso_core::extract::Weights::default().ranking;
    let tasks = String::from_utf8(made.stdout).unwrap();
    assert_eq!(tasks.lines().count(), 10);
    for line in tasks.lines() {
        let task = likeso_core::extract::training::Task::from_json(line).unwrap();
        assert!(task.play(&ranking, 5).needed.is_some(), "{}", task.id);
    }
}
