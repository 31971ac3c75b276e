//! `profile`, `train`, `fill -i`, and doubt on the terminal.

use crate::sandbox::Sandbox;

const NAMES: &str =
    "name,last\nAda Lovelace,Lovelace\nGrace Hopper,\nJoost van den Berg,\nAlan Turing,\nLise von Arx,\n";

#[test]
fn profile_counts_patterns_and_names_outliers() {
    let codes: String = (0..40).map(|number| format!("AB-{}\n", 100 + number * 7)).collect();
    let sandbox = Sandbox::with("a.csv", format!("code\n{codes}not known\n"));
    let chart = sandbox.run(&["profile", "a.csv"]).ok();
    assert!(
        chart.contains("40  97.6%  \"AB\" \"-\" Digit×3") && chart.contains("\"not known\" in row 41"),
        "{chart}"
    );
    sandbox.run(&["profile", "a.csv", "--column", "code", "-o", "profile.json"]).ok();
    let patterns = &sandbox.json("profile.json")[0]["patterns"];
    assert_eq!((&patterns[0]["count"], &patterns[1]["outlier"]), (&40.into(), &true.into()));
    sandbox.run(&["profile", "a.csv", "--column", "other"]).fails(2, &["other", "code"]);
}

#[test]
fn doubtful_rows_are_shown_and_fail_a_strict_run() {
    let run = Sandbox::with("a.csv", NAMES).run(&["fill", "a.csv", "--strict"]);
    run.fails(1, &["row 3", "\"van den Berg\"", "\"Berg\""]);
}

#[test]
fn a_dialogue_takes_typed_and_picked_answers() {
    let sandbox = Sandbox::with("a.csv", NAMES);
    for (answer, expected) in [("van den Berg\n", "von Arx,von Arx\n"), ("Berg\n", "von Arx,Arx\n")] {
        let run = sandbox.pipe(&["fill", "a.csv", "-i"], answer);
        assert!(run.stderr.contains("What should row 3"), "{}", run.stderr);
        assert!(run.ok().ends_with(expected));
    }
    let picked = ["a\n", "b\n"].map(|letter| sandbox.pipe(&["fill", "a.csv", "-i"], letter).ok());
    assert_ne!(picked[0], picked[1]);
}

#[test]
fn training_on_a_users_tasks_changes_the_ranking() {
    // This user always means rounding down, which one example never shows.
    let task = |seed: u32| {
        let row = |number: u32| format!(r#"{{"in": ["{number}"], "out": "{}"}}"#, number / 10 * 10);
        let rows: Vec<String> =
            [112, 237, 348, 461, 579].iter().map(|number| row(number + seed * 100)).collect();
        format!("{{\"id\": \"{seed}\", \"rows\": [{}]}}\n", rows.join(", "))
    };
    let sandbox = Sandbox::with("tasks.jsonl", (0..40).map(task).collect::<String>());
    let run = sandbox.run(&["train", "tasks.jsonl", "--folds", "2", "-o", "weights.json"]);
    assert!(run.stderr.contains("100.0% right from one example"), "{}", run.stderr);
    assert_eq!(sandbox.run(&["train", "tasks.jsonl", "--folds", "2"]).ok(), sandbox.read("weights.json"));
    let fill = |flags: &[&str]| sandbox.pipe(&[&["fill", "-e", "52", "50"], flags].concat(), "87\n31\n").ok();
    assert_eq!(
        (fill(&[]), fill(&["--weights", "weights.json"])),
        ("90\n30\n".to_owned(), "80\n30\n".to_owned())
    );

    sandbox.write("bad.jsonl", "{}\n{}\n");
    sandbox.run(&["train", "bad.jsonl", "--folds", "2"]).fails(2, &["bad.jsonl, line 1"]);
}

#[test]
fn unseen_spaces_in_one_example_do_not_make_a_branch() {
    for typed in [" March 14 ", "March\u{a0}14"] {
        let table =
            format!("day,paid,out\n2024-03-14,1.5,{typed}\n2024-01-22,87,January 22\n2024-02-29,2.5,\n");
        let run = Sandbox::with("t.csv", table).run(&["fill", "t.csv", "--column", "out"]);
        assert!(run.stderr.contains("has spaces that the others lack"), "{}", run.stderr);
        let filled = run.ok();
        assert!(filled.contains(typed) && filled.ends_with("2.5,February 29\n"), "{filled}");
    }
}

#[test]
fn padding_that_only_one_example_needs_is_learned() {
    let sandbox = Sandbox::with("t.csv", "code,out\nab,   ab\nvwxyz,vwxyz\nabc,\n");
    assert!(sandbox.run(&["fill", "t.csv", "--column", "out"]).ok().contains("  abc"));
}
