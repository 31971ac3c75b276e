//! What learning says about its own result, and when it gives none.

use likeso_core::Error;
use likeso_core::fill::{Audit, Example, LONGEST_EXAMPLE, Options, Sample, Weights, frontier, learn};

use crate::support::{Table, cells};

fn refusal(shown: usize, lines: &[&str]) -> String {
    match Table::new(shown, lines).learn() {
        Err(Error::NothingFits(message)) => message,
        other => panic!("{:?}", other.map(|learned| learned.rule.english())),
    }
}

#[test]
fn an_even_column_is_sure() {
    let learned =
        Table::new(1, &["2021-03-05 → Friday", "2020-11-17", "1999-01-02", "2005-07-30"]).learn().unwrap();
    assert!(learned.sure && learned.check.is_empty(), "{}", learned.confidence);
}

#[test]
fn the_row_on_which_rules_differ_is_asked_about() {
    let lines = ["Ada Lovelace → Lovelace", "Grace Hopper", "Joost van den Berg", "Alan Turing"];
    let learned = Table::new(1, &lines).learn().unwrap();
    assert!(!learned.sure);
    assert_eq!(learned.check[0].row, 3);
    assert!(
        ["Berg", "van den Berg"].iter().all(|name| learned.check[0].candidates.contains(&(*name).to_owned()))
    );
}

#[test]
fn day_and_month_that_nothing_settles_are_never_sure() {
    let mut lines =
        vec!["06/06/2022 → 6 June 2022", "02/02/2021 → 2 February 2021", "03/04/2022", "05/11/2020"];
    let open = Table::new(2, &lines).learn().unwrap();
    assert!(!open.sure && open.check[0].why.contains("day or the month"), "{:?}", open.check);
    lines.push("25/11/2020");
    let settled = Table::new(2, &lines).learn().unwrap();
    assert_eq!(settled.rule.apply(&["03/04/2022"]).unwrap(), "3 April 2022");
    assert!(settled.check.iter().all(|check| !check.why.contains("day or the month")));
}

#[test]
fn a_row_that_the_rule_cannot_handle_is_counted() {
    let table = Table::new(1, &["2021-03-05 → 5 March 2021", "2020-11-07", "soon", "1999-01-02"]);
    let (learned, mut audit) = (table.learn().unwrap(), Audit::default());
    for row in &table.rows[1..] {
        learned.rule.runner().run_audited(row.row.unwrap(), &cells(row), &mut String::new(), &mut audit);
    }
    let report = learned.report(&audit);
    assert_eq!((report.sure, report.unfilled, report.check[0].row), (false, 1, 3));
}

#[test]
fn a_rare_shape_far_down_is_seen() {
    let mut lines: Vec<String> =
        (0..20_000).map(|number| format!("AB-{} → {}", 100 + number, 100 + number)).collect();
    lines.push("AB-7-19".to_owned());
    let learned = Table::new(1, &lines).learn().unwrap();
    assert_eq!((learned.sure, learned.check[0].row), (false, 20_001));
}

#[test]
fn empty_examples_ask_for_a_row_unlike_them() {
    let learned =
        Table::new(1, &["no address here", "nor here", "write to ada@example.org"]).learn().unwrap();
    assert_eq!((learned.sure, learned.check[0].row), (false, 3));
}

#[test]
fn a_mistyped_example_does_not_bend_the_rule() {
    let lines = [
        "Ada Lovelace → Lovelace, A.",
        "Grace Hopper → Hoper, G.",
        "Alan Turing → Turing, A.",
        "Emmy Noether → Noether, E.",
        "Mary Somerville",
    ];
    for shown in [3, 4] {
        let learned = Table::new(shown, &lines).learn().unwrap();
        assert_eq!(learned.rule.apply(&["Grace Hopper"]).unwrap(), "Hopper, G.");
        assert!(!learned.sure && learned.notes[0].contains("row 2"), "{:?}", learned.notes);
    }
}

#[test]
fn a_memorised_example_is_no_rule() {
    assert!(refusal(1, &["Lisbon → Portugal", "Oslo", "Quito"]).contains("\"Portugal\""));
    assert!(refusal(1, &["Lisbon ¦ x → Portugal", "Oslo ¦ x", "Quito ¦ x"]).contains("\"Portugal\""));
    assert!(
        refusal(3, &["Lisbon → Portugal", "Oslo → Norway", "Quito → Ecuador", "Lima", "Bern"])
            .contains("row 1")
    );
    let known = Table::new(2, &["M → 0", "F → 1", "M", "F", "X", "M"]).learn().unwrap();
    assert_eq!(known.rule.apply(&["X"]), None);
}

#[test]
fn one_letter_that_stands_in_the_input_is_copied() {
    for line in ["a b → b", "a,b → b", "a@b.com → a"] {
        let table = Table::new(1, &[line]);
        assert!(table.learn().unwrap().rule.english().contains("in1"), "{line}");
    }
    let rule = Table::new(1, &["Ada Lovelace → Lovelace, A."]).learn().unwrap().rule;
    assert_eq!(rule.apply(&["Grace Hopper"]).unwrap(), "Hopper, G.");
}

#[test]
fn conflicting_examples_are_named() {
    let message = refusal(2, &["Ada Lovelace → Ada", "Ada Lovelace → Lovelace", "Alan Turing"]);
    assert!(
        message.contains("row 1") && message.contains("row 2") && message.contains("same input"),
        "{message}"
    );
}

#[test]
fn many_examples_are_all_reproduced() {
    let line = |number: u32| {
        if number % 97 == 50 { format!("none{number} → -") } else { format!("n:{number} → {number}") }
    };
    let table = Table::new(1000, &(0..1100).map(line).collect::<Vec<_>>());
    let rule = table.learn().unwrap().rule;
    assert!(table.rows.iter().all(|row| rule.apply(&cells(row)).as_ref() == Some(&row.output)));
}

#[test]
fn a_larger_frontier_has_more_behaviours() {
    let lines =
        ["Ada King 12 B → King-12 A", "Al van Dyk 7 C 9", "Bo 123 Li", "C. D. Eng 4-5 F", "Flo Gray, Jr. 88"];
    let table = Table::new(1, &lines);
    let size = |most| {
        frontier(
            &table.columns,
            &table.rows[..1],
            &table.sample(),
            &Options { frontier: most, ..Options::default() },
        )
        .unwrap()
        .len()
    };
    assert_eq!([size(1), size(10), size(1000)], [1, 10, 1000]);
}

#[test]
fn bad_calls_and_limits_are_refused() {
    let (columns, sample) = (["a".to_owned()], Sample::of(1, &[["x"]]));
    let call = |examples: &[Example]| learn(&columns, examples, &sample, &Options::default()).map(|_| ());
    assert!(matches!(call(&[]), Err(Error::Invalid(_))));
    assert!(matches!(call(&[Example::new(&["a", "b"], "c")]), Err(Error::Invalid(_))));
    assert!(matches!(call(&[Example::new(&["a"], &"a".repeat(LONGEST_EXAMPLE + 1))]), Err(Error::Limit(_))));
}

#[test]
fn weights_survive_saving() {
    assert_eq!(Weights::from_json(&Weights::default().to_json()).unwrap(), Weights::default());
    assert_ne!(Weights::default(), Weights::hand_set());
    assert!(Weights::from_json(&Weights::default().to_json().replace("\"fill\"", "\"edit\"")).is_err());
}

#[test]
fn a_category_that_no_example_is_in_is_asked_about() {
    let lines = [
        "debit ¦ 12.50 → -12.50",
        "debit ¦ 3.20",
        "debit ¦ 8.00",
        "credit ¦ 40.10",
        "debit ¦ 7.75",
        "credit ¦ 1.10",
    ];
    let learned = Table::new(1, &lines).learn().unwrap();
    assert!(!learned.sure, "{}", learned.confidence);
    assert!(lines[learned.check[0].row as usize - 1].starts_with("credit"), "{:?}", learned.check);
    assert_eq!(learned.check[0].why, "no example is of this row's kind");
}

#[test]
fn an_example_that_a_plain_rule_fits_is_not_called_mistyped() {
    let lines =
        ["ab ¦ sand → AB-SAND", "cd ¦ Blue → CD-BLUE", "ef ¦ Light Grey → EF-LIGHTGREY", "gh ¦ Dark Red"];
    let learned = Table::new(3, &lines).learn().unwrap();
    assert_eq!(
        (learned.rule.apply(&["gh", "Dark Red"]).unwrap().as_str(), learned.notes.len()),
        ("GH-DARKRED", 0)
    );
}

#[test]
fn a_whole_cell_is_not_cut_up_and_put_together_again() {
    let names = ["Hedy Lamarr", "Ken Thompson", "Mary Jackson", "Alan Kay", "Grace Hopper", "John Backus"];
    let lines = names.map(|name| format!("{name} → {}", name.to_uppercase()));
    for shown in [1, 4] {
        let rule = Table::new(shown, &lines).learn().unwrap().rule;
        assert_eq!(rule.apply(&["Mary Allen Wilkes"]).unwrap(), "MARY ALLEN WILKES", "{}", rule.english());
    }
}
