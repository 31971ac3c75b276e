use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::training::Task;
use super::*;
use crate::Error;

fn learned(text: &str, examples: &Examples) -> crate::Result<Learned> {
    learn(&Sample::of(text, examples), examples, &Options::default())
}

fn table(rule: &Rule, text: &str) -> Vec<String> {
    rule.run(text).0.iter().map(|record| record.cells().join("|")).collect()
}

fn layouts() -> Vec<Task> {
    include_str!("../../../../corpus/extract/layouts.jsonl")
        .lines()
        .map(|line| Task::from_json(line).unwrap())
        .collect()
}

#[test]
fn every_layout_is_learned_within_three_examples() {
    let ranking = Weights::default().ranking;
    let missed: Vec<String> = layouts()
        .into_iter()
        .filter(|task| task.play(&ranking, 3).needed.is_none())
        .map(|task| task.id)
        .collect();
    assert_eq!(missed, [""; 0]);
}

#[test]
fn a_whole_answer_gives_itself_with_its_ranges_and_survives_saving() {
    for task in layouts() {
        let rule =
            Rule::from_json(&learned(&task.text, &task.answer).expect(&task.id).rule.to_json()).unwrap();
        let (records, _) = rule.run(&task.text);
        assert_eq!(
            records.iter().take(task.answer.first).map(Extracted::cells).collect::<Vec<_>>(),
            task.answer.records,
            "{}",
            task.id
        );
        for value in records
            .iter()
            .flat_map(|record| record.values.iter().flatten())
            .filter(|_| !task.id.contains("dates"))
        {
            assert_eq!(task.text[value.range.start as usize..value.range.end as usize], value.text);
        }
    }
}

#[test]
fn a_mistyped_value_is_named_with_its_nearest_match() {
    let text = "Mar 5 Lovelace paid 1234\nApr 17 Turing paid 7\n";
    for (typed, nearest) in [("Lovelase", "Lovelace"), ("1243", "1234")] {
        let error = learned(text, &Examples::new(&["day", "it"], &[&["Mar 5", typed]])).unwrap_err();
        let Error::NothingFits(message) = error else { panic!("{error}") };
        assert!(
            message.contains(typed) && message.contains(&format!("\"{nearest}\" in line 1")),
            "{message}"
        );
    }
    let cut = learned(text, &Examples::new(&["sum"], &[&["123"]])).unwrap();
    assert!(!cut.sure && cut.notes[0].contains("only part of \"1234\""));
}

#[test]
fn a_column_that_no_example_shows_is_found_by_its_name() {
    let text = "eth0 mtu 1500\neth1 mtu 9000 alias uplink\neth2 mtu 1500\n";
    let learned = learned(text, &Examples::new(&["port", "alias"], &[&["eth0", ""]])).unwrap();
    assert_eq!(table(&learned.rule, text), ["eth0|", "eth1|uplink", "eth2|"]);
    assert!(!learned.sure);
}

#[test]
fn examples_and_odd_lines_far_down_reach_the_sample() {
    let line =
        |n: usize| if n == 70_001 { "!! rare\n".to_owned() } else { format!("job {n} took {} ms\n", n % 97) };
    let text: String = (1..100_000).map(line).collect();
    let examples = Examples::new(&["job", "ms"], &[&["54321", "1"]]);
    let sample = Sample::of(&text, &examples);
    assert!(sample.text.len() < text.len() / 4 && sample.text.contains("!! rare"));
    let (records, audit) = learn(&sample, &examples, &Options::default()).unwrap().rule.run(&text);
    assert_eq!((records.len(), audit.lines), (99_998, 99_999));
    assert_eq!(records[99_997].cells(), ["99999", "89"]);
}

#[test]
fn damaged_rules_are_refused() {
    let json = learned("a=1\na=2\n", &Examples::new(&["a"], &[&["1"]])).unwrap().rule.to_json();
    for (good, bad) in [
        ("\"column\": 0", "\"column\": 1"),
        ("\"version\": 1", "\"version\": 2"),
        ("\"extract\"", "\"fill\""),
    ] {
        assert!(matches!(Rule::from_json(&json.replace(good, bad)), Err(Error::Invalid(_))), "{bad}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn chunks_cut_anywhere_give_the_same_records(task in 0..26usize, size in 1..40usize, windows: bool) {
        let task = layouts().swap_remove(task);
        let text = if windows { task.text.replace('\n', "\r\n") } else { task.text.clone() };
        let rule = learned(&text, &task.answer).unwrap().rule;
        let (mut runner, mut records) = (rule.runner(), Vec::new());
        for chunk in text.chars().collect::<Vec<_>>().chunks(size) {
            runner.push(&chunk.iter().collect::<String>(), |record| records.push(record.to_extracted()));
        }
        let audit = runner.finish(|record| records.push(record.to_extracted()));
        prop_assert_eq!(records.iter().take(task.answer.first).map(Extracted::cells).collect::<Vec<_>>(), task.answer.records);
        prop_assert_eq!((records, audit), rule.run(&text));
    }

    #[test]
    fn a_text_has_its_own_skeleton_and_no_other(one in "[aé1 \t:.]{0,8}", other in "[aé1 \t:.]{0,8}") {
        let skeleton = |text: &str| look::spelled(look::skeleton(text));
        prop_assert!(look::has_skeleton(&one, &skeleton(&one)));
        prop_assert_eq!(look::has_skeleton(&one, &skeleton(&other)), skeleton(&one) == skeleton(&other));
    }

    #[test]
    fn whatever_is_learned_gives_its_example(
        text in "([abZé漢19 ]{1,5}[ \t:=,;()\"\n\n\r.-]{1,2}){2,30}",
        cuts in prop::collection::vec((any::<prop::sample::Index>(), 1..8usize), 1..4),
    ) {
        let chars: Vec<char> = text.chars().collect();
        let value = |(start, length): &(prop::sample::Index, usize)| chars[start.index(chars.len())..].iter().take(*length).collect();
        let columns = (0..cuts.len()).map(|column| format!("c{column}")).collect();
        let typed = Examples { columns, records: vec![cuts.iter().map(value).collect()], ..Examples::default() };
        for examples in [Ok(typed), propose(&Sample::of(&text, &Examples::default()))].into_iter().flatten() {
            if let Ok(learned) = learned(&text, &examples) {
                prop_assert!(table(&learned.rule, &text).contains(&examples.tidied().records[0].join("|")));
            }
        }
    }
}
