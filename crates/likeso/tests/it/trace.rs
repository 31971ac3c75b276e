//! `likeso trace`, and the recorders that feed it.

use std::process::Command;

use crate::sandbox::Sandbox;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const GCD: &str = include_str!("../../../../examples/trace/gcd.csv");
const GCD_PROGRAM: &str =
    "def program(i, j, k):\n    while j > 0:\n        k = i % j\n        i = j\n        j = k\n";

fn tool(sandbox: &Sandbox, program: &str, args: &[&str]) -> String {
    let output = Command::new(program).args(args).current_dir(sandbox.path("")).output();
    let output = output.unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn learn(table: &str) -> crate::sandbox::Run {
    Sandbox::with("t.csv", table).run(&["trace", "t.csv"])
}

/// Records `source`, which defines `program`, and expects to get the same text back.
#[track_caller]
fn check_round_trip(source: &str, calls: &[&str]) {
    assert_eq!(recover(source, calls), source);
}

#[track_caller]
fn recover(source: &str, calls: &[&str]) -> String {
    let sandbox = Sandbox::with("source.py", source);
    let recorder = format!("{ROOT}/python/likeso/record.py");
    let traces = tool(&sandbox, "python3", &[&[&recorder, "source.py", "program"], calls].concat());
    sandbox.write("t.jsonl", traces);
    sandbox.run(&["trace", "t.jsonl"]).ok()
}

#[test]
fn the_papers_trace_gives_its_program_with_or_without_steps() {
    assert_eq!(learn(GCD).ok(), GCD_PROGRAM);
    assert_eq!(learn(&GCD.replace('\n', ",\n")).ok(), GCD_PROGRAM);
    let mut rows: Vec<&str> = GCD.lines().map(|line| line.split_once(',').unwrap().1).collect();
    assert_eq!(learn(&rows.join("\n")).ok(), GCD_PROGRAM);
    rows.dedup();
    assert_eq!(learn(&rows.join("\n")).ok(), GCD_PROGRAM);
}

#[test]
fn the_report_lists_rivals_and_a_start() {
    let sandbox = Sandbox::with("t.csv", GCD);
    let run = sandbox.run(&["trace", "t.csv", "--report", "r.json", "--strict", "-o", "p.py"]);
    run.fails(1, &["j > 0 could be", "would settle the most"]);
    assert_eq!(sandbox.files(), ["r.json", "t.csv"]);
    let report = sandbox.json("r.json");
    assert_eq!((&report["rule"], &report["sure"]), (&GCD_PROGRAM.into(), &false.into()));
    let test = report["open"].as_array().unwrap().iter().find(|open| open["step"] == "1").unwrap();
    assert!(test["rivals"].as_array().unwrap().iter().any(|rival| rival["statement"] == "j != 0"));
    assert!(report["next_start"].as_str().unwrap().starts_with("i="));
}

#[test]
fn a_branch_that_no_trace_took_raises() {
    let program = learn("step,a,b\n1,3,8\n2,3,8\nend,11,8\n").ok();
    assert!(
        program.contains("raise NotImplementedError(\"no trace took this branch\")\n    a = a + b"),
        "{program}"
    );
}

#[test]
fn a_change_flag_shows_an_assignment_that_changed_nothing() {
    let program =
        learn("trace,step,changed,a,b\n1,1,a,37,37\n1,end,,37,37\n2,1,a,-5,-5\n2,end,,-5,-5\n").ok();
    assert_eq!(program, "def program(a, b):\n    a = b\n");
}

#[test]
fn conflicts_name_the_step_and_both_states() {
    let hidden = "trace,step,a\n1,s,4\n1,end,9\n2,s,4\n2,end,7\n";
    learn(hidden).fails(1, &["step s", "row 1 (a=4) leads to (a=9)", "row 3 (a=4) leads to (a=7)"]);
    let rows =
        (1..=12).map(|n| format!("{n},s,{}\n{n},end,{}\n", n * 7, if n == 6 { 1000 } else { n * 7 + 1 }));
    learn(&format!("trace,step,a\n{}", rows.collect::<String>()))
        .fails(1, &["step s", "row 11 (a=42) leads to (a=1000)"]);
}

#[test]
fn bad_tables_are_refused_with_the_cause() {
    learn("step,a\n1,2\n2,1.5\n").fails(2, &["Row 2", "a is \"1.5\""]);
    learn("step,a\n1,2\n2,[3]\n").fails(2, &["Row 2", "array"]);
    learn("step,a\n1,2\n1,3\n").fails(2, &["Row 2", "last state"]);
    learn("trace,step\n1,2\n").fails(2, &["no variables"]);
    learn("step,a,b\n1,2,\n2,2,5\n").fails(2, &["Row 2", "b has a value"]);
    learn("step,a\n1,2\n,3\n3,4\n").fails(2, &["Row 2", "step is empty"]);
    learn("step,a\n").fails(2, &["no states"]);
    learn("step,changed,a\n1,z,2\n").fails(2, &["Row 1", "\"z\""]);
}

#[test]
fn column_names_become_safe_identifiers() {
    let program = learn("Step,if,my total(),len\n1,5,8,0\n2,13,8,0\n").ok();
    assert_eq!(program, "def program(if_, my_total__, len_):\n    if_ = if_ + my_total__\n");
}

#[test]
fn recorded_python_comes_back_with_elif_and_break() {
    let source = "\
def program(i, total, A):
    total = 0
    i = 0
    while i < len(A):
        if A[i] == 0:
            break
        if A[i] < 0:
            total = total - A[i]
        elif A[i] > 10:
            total = 2 * total + A[i]
        i = i + 1
";
    let calls =
        ["9, 31, [-4, 11, 1, 10, 25, 0, 7]", "-3, 8, [17, -1, 3, -20, 40]", "50, 2, [2, 13, -6, 0, 1]"];
    check_round_trip(source, &calls);
}

#[test]
fn recorded_python_comes_back_with_huge_integers_and_swaps() {
    let fibonacci = "def program(n, a, b):\n    while n > 0:\n        a, b = b, a + b\n        n = n - 1\n";
    check_round_trip(fibonacci, &["120, 0, 1", "-3, 7, 4"]);
    let reverse = "\
def program(i, j, A):
    while i < j:
        A[i], A[j] = A[j], A[i]
        i = i + 1
        j = j - 1
";
    check_round_trip(reverse, &["0, 4, [7, -2, 9, 31, 5]", "2, 7, [1, 8, 3, -6, 20, 11, 4, 15]"]);
}

#[test]
fn a_for_loop_with_locals_and_a_return_is_recovered() {
    let source = "def program(A):\n    total = 0\n    for i in range(len(A)):\n        total += A[i]\n    return total\n";
    let program = recover(source, &["[4, -9, 17, 3]", "[25, 6, -11, 8, 40, 2]", "[13, 21, -7]"]);
    let call = "\nimport sys\nsys.settrace(lambda f, e, _: lambda f, e, _: print(f.f_locals['total']) if e == 'return' else None)\nprogram([5, 70, -2, 9, 1], 0, 0)";
    assert_eq!(tool(&Sandbox::new(), "python3", &["-c", &(program + call)]), "83\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_compiled_routine_comes_back_through_gdb() {
    if std::process::Command::new("gdb").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI must have gdb");
        return;
    }
    let sandbox = Sandbox::new();
    tool(&sandbox, "gcc", &["-g", "-O0", &format!("{ROOT}/examples/trace/sort.c"), "-o", "sort"]);
    let record = "likeso-record insertion_sort t.jsonl items:count";
    tool(&sandbox, "gdb", &["-batch", "-x", &format!("{ROOT}/tools/record_gdb.py"), "-ex", record, "./sort"]);
    let program = sandbox.run(&["trace", "t.jsonl"]).ok();
    assert!(program.contains("while j >= 0 and items[j] > key:"), "{program}");
    let call = "a = [3, 99, -8, 3, 0]\nprogram(a, 5, 0, 0, 0)\nprint(a)";
    assert_eq!(tool(&sandbox, "python3", &["-c", &(program + call)]), "[-8, 0, 3, 3, 99]\n");
}
