//! Properties that hold whatever is learned.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Options, Rule, differences, learn, replace};

fn text(most: usize) -> impl Strategy<Value = String> {
    let pieces = ["a", "Bé", "12", "_", " ", "  ", "\n", "\r\n", "(", ")", "\"", ", ", "=", "日本", "-", "#"];
    proptest::collection::vec(proptest::sample::select(pieces.to_vec()), 0..most)
        .prop_map(|pieces| pieces.concat())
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
