use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

use super::*;

fn token() -> impl Strategy<Value = Json> {
    let classes = [
        "digit",
        "letter",
        "upper",
        "lower",
        "alnum",
        "space",
        "symbol",
        "non_space",
        "non_alnum",
        "non_digit",
    ];
    let fields = [",", " ", "-"].map(|mark| json!({"field": mark}));
    select([&classes.map(|class| json!({"run": class}))[..], &fields].concat())
}

fn cell() -> impl Strategy<Value = String> {
    prop_oneof![
        "[azAZ09/:@`\\[{ \t\x1c,-]{0,70}",
        "[aZ ,-]{0,9}",
        "[aZ ,\té\u{301}\u{a0}\u{2003}\u{3000}\u{200d}語-]{0,12}"
    ]
}

fn selection() -> impl Strategy<Value = Json> {
    let parts = (
        select(vec![",", " ", "-", ", ", "é", "--"]),
        select(vec![1, 2, 3, -1, -2]),
        any::<[bool; 2]>(),
        0..5,
    );
    parts.prop_map(|(mark, nth, [keep_spaces, or_edge], kind)| {
        let at = |side: &str| json!({"at": {"boundary": {side: {"literal": mark}}, "nth": nth, "or_edge": or_edge}});
        let between = |start, end| json!({"between": {"start": start, "end": end, "keep_spaces": keep_spaces}});
        json!({"select": match kind {
            0 => json!({"match": {"token": {"field": mark}, "nth": nth}}),
            1 => between(at("left"), json!("edge")),
            2 => between(json!("edge"), at("right")),
            3 => between(json!({"offset": nth}), json!("edge")),
            _ => between(json!("edge"), json!({"offset": nth})),
        }})
    })
}

fn rounding() -> impl Strategy<Value = Json> {
    let direction = select(vec!["nearest", "down", "up", "toward_zero"]);
    let parts = (
        direction,
        select(vec!["1", "0.1", "0.01", "5", "", ""]),
        0..3,
        select(vec!["point", "comma"]),
        any::<bool>(),
        select(vec![0, 0, 1, 3]),
    );
    parts.prop_map(|(direction, step, decimals, mark, keep_zeros, digits)| {
        let format = json!({"decimals": decimals, "mark": mark, "keep_zeros": keep_zeros, "digits": digits});
        let round = (!step.is_empty()).then(|| json!({"direction": direction, "step": step}));
        json!({"number": {"notation": {"mark": mark}, "round": round, "format": format}})
    })
}

fn date() -> impl Strategy<Value = Json> {
    let number = (select(vec!["year", "month", "day", "weekday", "hour"]), 1..6)
        .prop_map(|part| json!({"number": part}));
    let others =
        vec![json!({"text": "/"}), json!({"name": [["en", "month"], "upper"]}), json!({"later": 86_400})];
    let order = select(vec!["month_first", "day_first", "year_first"]);
    let parts = (
        select(vec!["date", "loose_date"]),
        order,
        prop::collection::vec(prop_oneof![number, select(others)], 1..4),
    );
    parts.prop_map(|(style, order, layout)| json!({"date": {"reading": {"style": style, "order": order}, "layout": layout}}))
}

fn text_steps() -> impl Strategy<Value = Vec<Json>> {
    let case = select(vec!["upper", "lower"]).prop_map(|case| json!({"case": case}));
    let found = (token(), select(vec![1, 2, 3, -1, -2]))
        .prop_map(|(token, nth)| json!({"select": {"match": {"token": token, "nth": nth}}}));
    prop::collection::vec(prop_oneof![selection(), found, case], 0..3)
}

fn list() -> impl Strategy<Value = Json> {
    (text_steps(), select(vec!["", ".", "; "]), token(), any::<bool>()).prop_map(|(steps, join, items, reverse)| {
        json!({"each": {"items": items, "reverse": reverse, "each": [{"value": {"from": "item", "steps": steps}}], "join": join}})
    })
}

fn check(steps: Vec<Json>, cell: &str) -> Result<(), TestCaseError> {
    let pieces = json!([{"text": "<"}, {"value": {"from": {"column": 0}, "steps": steps}}]);
    check_program(
        json!([{"when": {"blank": [0]}, "then": []}, {"then": pieces}, {"then": [{"text": "é"}]}]),
        cell,
    )
}

fn check_program(program: Json, cell: &str) -> Result<(), TestCaseError> {
    let program: Program = serde_json::from_value(program).unwrap();
    let (mut plain, mut compiled) = ("x".to_owned(), "x".to_owned());
    Evaluator::default().run(&program, &[cell], &mut plain);
    Compiled::new(&program).run(&mut Evaluator::default(), &[cell], &mut compiled);
    prop_assert_eq!(compiled, plain);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(5000) })]

    #[test]
    fn text_is_as_the_evaluator_makes_it(
        steps in prop_oneof![text_steps(), list().prop_map(|list| vec![list])],
        cell in cell(),
    ) {
        check(steps, &cell)?;
    }

    #[test]
    fn stripped_text_is_as_the_evaluator_makes_it(token in token(), mask in prop::option::of("[#é -]{1,6}"), cell in cell()) {
        let dropping = json!({"replace": {"token": token, "with": []}});
        check([dropping].into_iter().chain(mask.map(|mask| json!({"mask": mask}))).collect(), &cell)?;
    }

    #[test]
    fn counts_choose_the_evaluators_branch(token in token(), limit in select(vec!["-1", "0", "1", "2.5", "3", "9"]), cell in cell()) {
        let count = json!({"from": {"column": 0}, "steps": [{"count": token}]});
        check_program(json!([{"when": {"below": [count, limit]}, "then": [{"text": "few"}]}, {"then": []}]), &cell)?;
    }

    #[test]
    fn numbers_are_as_the_evaluator_makes_them(step in rounding(), cell in prop_oneof!["-?[01459]{0,4}([.,][0459]{0,4})?", "[-1-9.e]{0,22}"]) {
        check(vec![step], &cell)?;
    }

    #[test]
    fn dates_are_as_the_evaluator_makes_them(
        step in date(),
        cell in prop_oneof!["(18|19|20)[0-9]{2}-[01][0-3]-[0-3][0189]", "[0-3][0-29][-/.][0-3][0-29][-/.](19|20|21)[0-9]{2}"],
    ) {
        check(vec![step], &cell)?;
    }
}
