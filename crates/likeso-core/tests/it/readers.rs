//! Fuzzes the readers of dates, numbers and saved rules.

use likeso_core::fill::Rule;
use likeso_core::text::date::{self, Field, Order, Part, Reading, Style};
use likeso_core::text::number::{Decimal, Format, Grouping, Mark, Notation};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::{Table, seeded};

const STYLES: [Style; 9] = [
    Style::Date,
    Style::LooseDate,
    Style::Time,
    Style::LooseTime,
    Style::PackedSeconds,
    Style::PackedShortDate,
    Style::Unix,
    Style::Serial,
    Style::Minutes,
];

fn saved_rules() -> Vec<Value> {
    let tables: [&[&str]; 5] = [
        &["Ada Lovelace → Lovelace, A.", "Grace Hopper"],
        &["2021-03-05 19:05 → Fri 6PM-8PM", "2020-01-01 00:00"],
        &["1,237.5 ¦ 2 → 2475", "3 ¦ 4"],
        &["a1b2c3d4 → a1:b2:c3:d4", "00ff"],
        &["37 → 30-39", "5"],
    ];
    tables
        .iter()
        .map(|lines| serde_json::from_str(&Table::new(1, lines).learn().unwrap().rule.to_json()).unwrap())
        .collect()
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|field| leaves(field, found)),
        leaf => found.push(leaf),
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_date_that_is_read_is_written_and_read_again(
        text in "([0-9]{1,4}|[0-9]{6,14}|[-/.:, T#W+Z]|Mar|mai|Sun|pm|年|\\PC){0,10}",
        style in select(STYLES.to_vec()),
        order in select(vec![Order::MonthFirst, Order::DayFirst, Order::YearFirst]),
        nth in -2..3,
    ) {
        let moment = Reading { style, order, nth, ..Reading::default() }.read(&text);
        if let Some(moment) = moment.filter(|moment| moment.date().is_some_and(|date| date.year() >= 1000)) {
            let dash = || Part::Text("-".to_owned());
            let layout = [Part::Number(Field::Year, 4), dash(), Part::Number(Field::Month, 2), dash(), Part::Number(Field::Day, 2)];
            let mut iso = String::new();
            date::write(&layout, moment, &mut iso).unwrap();
            prop_assert_eq!(Reading::default().read(&iso).unwrap().date(), moment.date());
        }
    }

    #[test]
    fn a_number_that_is_read_is_written_and_read_again(
        text in "([0-9]{1,4}|[0-9]{20,32}|[-+.,' ()$€eEK−]|\\PC){0,8}",
        mark in select(vec![Mark::Point, Mark::Comma]),
        kilo in select(vec![0, 1000]),
    ) {
        if let Some(value) = (Notation { mark, kilo, unit: None }).read(&text) {
            let grouping = Grouping::Thousands(if mark == Mark::Point { ',' } else { '.' });
            let mut written = String::new();
            Format { mark, grouping, ..Format::default() }.push(value, &mut written);
            prop_assert_eq!(Notation { mark, ..Notation::default() }.read(&written), Some(value));
        }
    }
}

#[test]
fn numbers_are_exact_or_refused() {
    let read = |text| Notation::default().read(text);
    assert_eq!(read("1234567890123456789012.25").unwrap().to_string(), "1234567890123456789012.25");
    assert_eq!(read("(1,000)"), Some(Decimal::from(-1000)));
    assert_eq!([read("1,5"), read("1.2.3"), read(&"9".repeat(40))], [None; 3]);
}

#[test]
fn a_damaged_rule_is_refused_or_runs() {
    let odd = [
        json!(0),
        json!(-1),
        json!(i32::MIN),
        json!(i64::MAX),
        json!(255),
        json!(""),
        json!("0"),
        json!("é"),
        json!("79228162514264337593543950335"),
        json!(null),
    ];
    let damage = (
        select(saved_rules()),
        any::<Index>(),
        select(odd.to_vec()),
        "[0-9a-zé ,:.-]{0,16}|2021-03-05 19:05|-37",
    );
    proptest!(seeded(4000), |((mut rule, leaf, value, cell) in damage)| {
        let mut found = Vec::new();
        leaves(&mut rule["program"], &mut found);
        *found.swap_remove(leaf.index(found.len())) = value;
        match Rule::from_json(&rule.to_string()) {
            Ok(rule) => prop_assert!(rule.apply(&[&cell, &cell]).is_none_or(|result| result.len() < 1 << 16)),
            Err(error) => prop_assert!(error.to_string().contains("damaged")),
        }
    });
}

#[test]
fn a_rule_that_nests_too_deep_is_refused() {
    let mut rule = saved_rules().swap_remove(0);
    let nested = (0..6).fold(json!([]), |each, _| json!([{"value": {"from": "item", "steps": [{"each": {"items": "word", "each": each, "join": ""}}]}}]));
    rule["program"] = json!([{"then": nested}]);
    assert!(Rule::from_json(&rule.to_string()).unwrap_err().to_string().contains("limit of 4"));
}

#[test]
fn a_rule_of_version_one_still_runs() {
    let rule = Rule::from_json(include_str!("rule-version-1.json")).unwrap();
    assert_eq!(
        rule.apply(&["Grace Hopper", "1906-12-09", "1234.567"]).unwrap(),
        "Hopper (December 1906): 1,234.57"
    );
    assert_eq!(rule.examples().len(), 1);
}
