use likeso_core::fill::{Evaluator, Options, Rule, Sampler, frontier};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{Table, cells, seeded};

fn fragment() -> impl Strategy<Value = String> {
    let known = [
        "2021-03-05",
        "7/11/99",
        "18:25",
        "-1,204.5",
        "3e2",
        "Dr.",
        "van",
        "May",
        "a@b.org",
        "(x)",
        "İ",
        "ß",
        "ς",
        "e\u{301}",
        "🇳🇴",
    ];
    prop_oneof![
        select(known.to_vec()).prop_map(String::from),
        "[A-Z]?[a-z]{1,5}",
        "[0-9]{1,4}",
        "[ ,./#-]",
        "[^¦→]{1,2}"
    ]
}

/// Rows of fragments, whose results are some of their own fragments, changed in simple ways.
fn table() -> impl Strategy<Value = Table> {
    let row = prop::collection::vec(fragment(), 1..6);
    let recipe = prop::collection::vec((any::<Index>(), 0..5), 1..4);
    (prop::collection::vec(row, 3..6), recipe, 1..4usize, select(vec!["", " ", ", "])).prop_map(
        |(rows, recipe, shown, joint)| {
            let line = |parts: &Vec<String>| {
                let piece = |(index, change): &(Index, i32)| match (index.get(parts), change) {
                    (part, 0) => part.to_uppercase(),
                    (part, 1) => part.chars().take(1).collect(),
                    (_, 2) => "-".to_owned(),
                    (part, _) => part.clone(),
                };
                format!("{} → {}", parts.join(joint), recipe.iter().map(piece).collect::<String>())
            };
            Table::new(shown.min(rows.len() - 1), &rows.iter().map(line).collect::<Vec<_>>())
        },
    )
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_proposed_program_reproduces_its_examples_and_its_behaviour(table in table()) {
        let behaviours = frontier(&table.columns, &table.rows[..table.shown], &table.sample(), &Options::default()).unwrap();
        let mut seen = Vec::new();
        for programs in behaviours {
            let results = |program| -> Vec<Option<String>> {
                let run = |row| {
                    let mut out = String::new();
                    Evaluator::default().run(program, &cells(row), &mut out).then_some(out)
                };
                table.rows.iter().map(run).collect()
            };
            let first = results(&programs[0]);
            for (result, example) in first.iter().zip(&table.rows[..table.shown]) {
                prop_assert_eq!(result.as_ref(), Some(&example.output), "{:?}", programs[0]);
            }
            for program in &programs[1..] {
                prop_assert_eq!(&results(program), &first, "{:?}", program);
            }
            prop_assert!(!seen.contains(&first), "{:?} behaves like another", programs[0]);
            seen.push(first);
        }
    }

    #[test]
    fn a_saved_rule_reloads_to_the_same_behaviour(table in table(), other in "\\PC{0,12}") {
        if let Ok(learned) = table.learn() {
            let reloaded = Rule::from_json(&learned.rule.to_json()).unwrap();
            prop_assert_eq!(reloaded.program(), learned.rule.program());
            prop_assert_eq!(reloaded.to_json(), learned.rule.to_json());
            for row in table.rows.iter().map(cells).chain([vec![&other[..]]]) {
                let mut plain = String::new();
                let works = Evaluator::default().run(learned.rule.program(), &row, &mut plain);
                prop_assert_eq!(reloaded.apply(&row), works.then_some(plain));
            }
            prop_assert!(learned.check.iter().all(|check| check.row > table.shown as u64));
        }
    }

    #[test]
    fn any_unicode_gives_a_rule_that_fits_or_a_reason(lines in prop::collection::vec("[^¦→]{0,8} → [^¦→]{0,4}", 2..5)) {
        let table = Table::new(lines.len() - 1, &lines);
        match table.learn() {
            Ok(learned) if learned.notes.is_empty() => {
                prop_assert_eq!(learned.rule.apply(&cells(&table.rows[0])), Some(table.rows[0].output.clone()));
            }
            Ok(_) => {}
            Err(error) => prop_assert!(error.to_string().starts_with("nothing fits")),
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_sample_does_not_depend_on_its_chunks(rows in prop::collection::vec("[a-bA0-2 ./-]{0,14}", 6000), size in 1..3000usize) {
        let (mut by_row, mut by_chunk) = (Sampler::new(1), Sampler::new(1));
        (1..).zip(&rows).for_each(|(number, row)| by_row.push(number, &[row]));
        for (index, chunk) in rows.chunks(size).enumerate() {
            let (all, cell) = ((0..chunk.len()).collect::<Vec<_>>(), |row: usize, _| &chunk[row][..]);
            by_chunk.add(Sampler::survey(1, &all, cell), (index * size) as u64, cell);
        }
        prop_assert!(by_chunk.finish() == by_row.finish());
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{} of {:?}",
            self.shown,
            self.rows.iter().map(|row| (&row.inputs, &row.output)).collect::<Vec<_>>()
        )
    }
}
