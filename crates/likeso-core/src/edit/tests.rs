//! Properties that hold whatever is learned.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::training::Task;
use super::{Options, Rule, differences, learn, replace};

fn text(most: usize) -> impl Strategy<Value = String> {
    let pieces = ["a", "Bé", "12", "_", " ", "  ", "\n", "\r\n", "(", ")", "\"", ", ", "=", "日本", "-", "#"];
    proptest::collection::vec(proptest::sample::select(pieces.to_vec()), 0..most)
        .prop_map(|pieces| pieces.concat())
}

/// The corpus tasks with these names, each with the number of places that are shown.
fn check(cases: &[(&str, usize)]) {
    let corpus = [
        include_str!("../../../../corpus/edit/files.jsonl"),
        include_str!("../../../../corpus/edit/work-1.jsonl"),
        include_str!("../../../../corpus/edit/work-2.jsonl"),
        include_str!("../../../../corpus/edit/work-3.jsonl"),
    ];
    let tasks: Vec<Task> =
        corpus.iter().flat_map(|file| file.lines()).map(|line| Task::from_json(line).unwrap()).collect();
    for (name, shown) in cases {
        let task = tasks.iter().find(|task| task.id.ends_with(name)).expect(name);
        let (original, started, finished) = (task.edited(0), task.edited(*shown), task.edited(usize::MAX));
        let learned = learn(&original, &started, &Options::default()).expect(name);
        assert_eq!(learned.finish(&started), finished, "{name}: {}", learned.report.rule);
        assert_eq!(Rule::from_json(&learned.rule.to_json()).unwrap().apply(&original), finished, "{name}");
    }
}

#[test]
fn times_and_numbers_are_computed() {
    check(&[("vtt-earlier", 2), ("lrc-shift", 2), ("css-px-rem", 2), ("prices-vat", 2), ("times-24h", 3)]);
}

#[test]
fn lists_may_have_any_length() {
    check(&[("quote-items", 2), ("yaml-flow-lists", 3), ("split-declarations", 2)]);
    check(&[("percent-to-fstring", 2), ("kotlin-templates", 2)]);
}

#[test]
fn a_guard_may_be_a_set_of_words_or_signs() {
    check(&[("units-nbsp", 3), ("escape-percent", 3)]);
}

#[test]
fn a_place_is_found_wherever_the_diff_puts_its_ends() {
    check(&[("i18n-wrap", 3), ("brace-style", 2)]);
}

#[test]
fn more_places_do_not_spoil_what_fewer_taught() {
    check(&[("thousands", 3), ("thousands", 4), ("delete-print-lines", 5)]);
}

#[test]
fn text_is_not_added_where_it_is_already() {
    let original = "run(a)\nrun(b)\nrun(ctx, c)\nrun(d)\n";
    let started = original.replacen("run(", "run(ctx, ", 1);
    let learned = learn(original, &started, &Options::default()).unwrap();
    let finished = learned.finish(&started);
    assert_eq!(finished, "run(ctx, a)\nrun(ctx, b)\nrun(ctx, c)\nrun(ctx, d)\n");
    assert_eq!(learned.rule.apply(&finished), finished);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(2003), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn differences_lead_from_one_text_to_the_other(old in text(40), new in text(40)) {
        prop_assert_eq!(replace(&old, &differences(&old, &new)), new);
    }

    #[test]
    fn changes_are_in_order_and_a_saved_rule_runs_alike(head in text(8), old in text(4), new in text(4), tail in text(12)) {
        let original = format!("{head}{old}{tail}\n").repeat(3);
        let started = format!("{head}{new}{}", &original[head.len() + old.len()..]);
        let Ok(learned) = learn(&original, &started, &Options::default()) else { return Ok(()) };
        let in_order = |pair: &[super::Change]| pair[0].replacement.range.end <= pair[1].replacement.range.start;
        prop_assert!(learned.changes.windows(2).all(in_order));
        learned.finish(&started);
        let saved = Rule::from_json(&learned.rule.to_json()).unwrap();
        prop_assert_eq!(replace(&original, &saved.replacements(&original).0), learned.rule.apply(&original));
    }
}
