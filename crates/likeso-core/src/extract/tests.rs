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
fn another_kind_of_message_with_the_same_prefix_is_no_record() {
    let line = |number: usize| match number % 4 {
        3 => format!("09:15:{number:02} gate[{}]: opened by remote{number}.example\n", 100 + number),
        _ => format!(
            "09:15:{number:02} gate[{}]: K{number}7F: user=u{number}, zone={number}, ok=1\n",
            100 + number
        ),
    };
    let text: String = (0..40).map(line).collect();
    let examples = Examples::new(&["badge", "user", "zone"], &[&["K07F", "u0", "0"], &["K17F", "u1", "1"]]);
    let table = table(&learned(&text, &examples).unwrap().rule, &text);
    assert_eq!((table.len(), &table[3][..]), (30, "K47F|u4|4"));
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

/// The table that is learned from one record.
fn from_one(text: &str, columns: &[&str], record: &[&str]) -> Vec<String> {
    let examples = Examples { first: 1, ..Examples::new(columns, &[record]) };
    table(&learned(text, &examples).unwrap().rule, text)
}

#[test]
fn a_column_that_no_example_shows_is_found_under_its_label() {
    let text = "Day  Payee    Paid out  Paid in   Left\nMon  Baker       12.00           88.00\nTue  Pay                  40.00 128.00\n\
                Wed  Bus          2.50          125.50\n";
    let found = from_one(text, &["day", "paid_out", "paid_in", "left"], &["Mon", "12.00", "", "88.00"]);
    assert_eq!(found, ["Mon|12.00||88.00", "Tue||40.00|128.00", "Wed|2.50||125.50"]);
    let text = "Zeit   Ziel    Gleis  Zug\n05:48  Ulm            RE1\n06:20  Bonn    12     IC9\n07:02  Hof     3      RB4\n";
    let found = from_one(text, &["time", "to", "platform", "train"], &["05:48", "Ulm", "", "RE1"]);
    assert_eq!(found[1], "06:20|Bonn|12|IC9");
}

#[test]
fn a_column_that_no_example_shows_is_found_by_its_tag() {
    let text =
        "<g:id>A1</g:id>\n<size>S</size>\n<g:id>B2</g:id>\n<size>XL</size>\n<g:note>half price</g:note>\n";
    assert_eq!(from_one(text, &["id", "size", "note"], &["A1", "S", ""]), ["A1|S|", "B2|XL|half price"]);
}

#[test]
fn quotes_may_be_there_only_where_they_are_needed() {
    let text = "at=1 msg=started took=3\nat=2 msg=\"disk is full\" took=9\nat=3 msg=done took=4\n";
    assert_eq!(from_one(text, &["at", "msg"], &["1", "started"]), ["1|started", "2|disk is full", "3|done"]);
}

#[test]
fn a_value_may_be_named_by_the_word_after_it() {
    let text =
        "Loft with 3 beds and 2 baths\nOld mill, 120 acres, 12 beds, no roof\nThe 2nd hut has 4 beds\n";
    assert_eq!(from_one(text, &["beds"], &["3"]), ["3", "12", "4"]);
}

#[test]
fn a_label_may_have_details_that_vary() {
    let text =
        "FN:Ada\nTEL;TYPE=WORK:555-0101\nFN:Bo\nORG:Kite\nTEL;TYPE=CELL:555-0102\nFN:Cy\nTEL:555-0103\n";
    assert_eq!(
        from_one(text, &["name", "phone"], &["Ada", "555-0101"]),
        ["Ada|555-0101", "Bo|555-0102", "Cy|555-0103"]
    );
}

#[test]
fn a_list_is_cut_outside_its_brackets_and_after_its_label() {
    let parts = |line: &'static str| {
        Vec::from_iter(language::Split::Items(',').parts(line).into_iter().map(|part| &line[part]))
    };
    assert_eq!(parts("New: a (1, 2), \"b, c\", d"), ["New:", "a (1, 2)", "\"b, c\"", "d"]);
    assert_eq!(parts("[1, May] a=1, b=(2, c"), ["[1, May]", "a=1", "b=(2", "c"]);
}

#[test]
fn the_work_tasks_are_learned_within_five_examples() {
    let work = [
        include_str!("../../../../corpus/extract/work-1.jsonl"),
        include_str!("../../../../corpus/extract/work-2.jsonl"),
    ];
    let ranking = Weights::default().ranking;
    for task in work.iter().flat_map(|file| file.lines()).map(|line| Task::from_json(line).unwrap()) {
        assert!(task.play(&ranking, 5).needed.is_some(), "{}", task.id);
    }
}

#[test]
fn narrower_tasks_keep_the_text_and_some_columns() {
    let task = layouts()
        .into_iter()
        .find(|task| task.answer.columns.len() > 3 && task.narrower().len() == 2)
        .unwrap();
    for (narrow, width) in task.narrower().iter().zip([1, 3]) {
        assert_eq!((&narrow.text, narrow.answer.columns.len()), (&task.text, width));
        let column = task.answer.columns.iter().position(|name| *name == narrow.answer.columns[0]).unwrap();
        assert_eq!(narrow.answer.records[0][0], task.answer.records[0][column]);
    }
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
