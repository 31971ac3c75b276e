//! CSV and JSON Lines as people really save them.

use likeso::table::{ReadOptions, Table};
use proptest::prelude::*;

use crate::fill::{FILLED, TYPED, with_rule};
use crate::sandbox::Sandbox;

#[track_caller]
fn fills_alike(change: impl Fn(&str) -> String) {
    let sandbox = Sandbox::with("a.csv", change(TYPED));
    assert_eq!(sandbox.run(&["fill", "a.csv"]).ok(), change(FILLED));
    assert_eq!(sandbox.run(&["fill", "a.csv", "--column", "last"]).ok(), change(FILLED));
}

#[test]
fn the_output_is_written_as_the_input_was() {
    for separator in [";", "\t", "|", ", "] {
        fills_alike(|table| table.replace(',', separator));
    }
    for line_end in ["\r\n", "\r", "\n\n", "\n,\n", ",\n"] {
        fills_alike(|table| table.replace('\n', line_end));
    }
    for top in [
        "\u{feff}",
        "People\n",
        "People,\n,\n",
        "\n\n",
        "sep=,\n",
        "# made in 2024, by hand, twice\n",
        "People\nSpring term\n\n",
    ] {
        fills_alike(|table| format!("{top}{table}"));
    }
    fills_alike(|table| format!("People, spring term\n{}", table.replace(',', ";")));
    fills_alike(|table| table.trim_end().to_owned());
    fills_alike(|table| table.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect());
    fills_alike(|table| {
        table.lines().map(|line| format!("{line},\"two\nlines, \"\"quoted\"\"\",5\" nail, 007 \n")).collect()
    });
    fills_alike(|table| table.replace("name,", ","));
    fills_alike(|table| table.replace("name,last", " Name , LAST "));
}

#[test]
fn short_rows_repeated_names_and_no_header() {
    let fill = |table: &str, flags: &[&str]| Sandbox::new().pipe(&[&["fill"], flags].concat(), table).ok();
    assert_eq!(fill(&TYPED.replace(",\n", "\n"), &[]), FILLED);
    let repeated = |table: &str| table.replace("last", "name");
    assert_eq!(fill(&repeated(TYPED), &[]), repeated(FILLED));
    assert_eq!(fill(&repeated(TYPED), &["-c", "name (2)"]), repeated(FILLED));
    let bare = |table: &str| table.replace("name,last\n", "");
    assert_eq!(fill(&bare(TYPED), &["--no-header", "-c", "2"]), bare(FILLED));
}

#[test]
fn other_encodings_come_out_as_marked_utf8() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{TYPED}").encode_utf16().flat_map(bytes).collect();
    let western = encoding_rs::WINDOWS_1252.encode(TYPED).0.into_owned();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), western] {
        assert_eq!(Sandbox::with("a.csv", bytes).run(&["fill", "a.csv"]).ok(), format!("\u{feff}{FILLED}"));
    }
}

#[test]
fn the_first_accent_may_come_late() {
    let table =
        [TYPED.replace('ö', "o").as_bytes(), &b"Alan Turing,\n".repeat(50_000), b"Jos\xe9 Mu\xf1oz,\n"]
            .concat();
    assert!(Sandbox::with("a.csv", table).run(&["fill", "a.csv"]).ok().ends_with("José Muñoz,Muñoz\n"));
}

#[test]
fn what_cannot_be_read_for_sure_names_its_flag() {
    let fill = |table: &[u8]| Sandbox::with("a.csv", table).run(&["fill", "a.csv"]);
    fill(b"a,b;c\n1,2;3\n4,5;\n").fails(2, &["--separator"]);
    fill(&[TYPED.as_bytes(), b"Bad \xff byte,\n"].concat()).fails(2, &["row 6", "--encoding"]);
    fill(b"\xff\xfea\0,\0b\0\n\0\0\xd8,\0x\0").fails(2, &["UTF-16LE", "--encoding"]);
    fill(&TYPED.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .fails(2, &["--encoding utf-16le"]);
    fill(format!("{TYPED}\"Open quote,\nA \"b\" c,\n").as_bytes()).fails(2, &["row 6", "--no-quotes"]);
    fill(format!("{TYPED}{},\n", "x".repeat(2 << 20)).as_bytes()).fails(2, &["row 6", "limit of 1 MB"]);
    fill(format!("{TYPED}{}", "x".repeat(33 << 20)).as_bytes()).fails(2, &["limit of 32 MB"]);
    fill(format!("{}\n", "a,".repeat(20_000)).as_bytes()).fails(2, &["limit of 16384"]);
}

#[test]
fn json_keeps_its_types_order_and_spacing() {
    let typed = r#"{"n": 1.50, "name": "ada\u0040a.test", "last": "a.test", "deep": {"last": [1e3]}}
{"last":"b.example","name":"x.y@b.example"}

{"id":12345678901234567890123,"name":"k@c.test"}
{ "name": "e@d.test", "late": null }
"#;
    let filled = typed
        .replace(r#"k@c.test""#, r#"k@c.test","last":"c.test""#)
        .replace("null", r#"null, "last": "d.test""#);
    let sandbox = Sandbox::with("a.jsonl", typed);
    assert_eq!(sandbox.run(&["fill", "a.jsonl", "-c", "last"]).ok(), filled);
    let csv = sandbox.run(&["fill", "a.jsonl", "-c", "last", "--to", "csv"]).ok();
    assert!(
        csv.starts_with("n,name,last,deep,id,late\n1.50,ada@a.test,a.test,\"{\"\"last\"\": [1e3]}\",,\n"),
        "{csv}"
    );
    sandbox.pipe(&["fill", "-c", "last"], format!("{typed}[1]\n")).fails(2, &["row 5", "object"]);
}

#[test]
fn null_and_empty_json_answers_are_left_alone() {
    let table = "{\"name\":\"a@b.test\",\"last\":null}\n{\"name\":\"a@b.test\",\"last\":\"\"}\n";
    assert_eq!(with_rule().pipe(&["apply", "rule.json"], table).ok(), table);
}

#[test]
fn every_format_converts_to_every_other() {
    let sandbox = Sandbox::with("a.csv", TYPED);
    for name in ["b.tsv", "b.jsonl", "b.xlsx", "b.parquet", "b.csv.gz"] {
        sandbox.run(&["fill", "a.csv", "-o", name, "--save", "rule.json"]).ok();
        assert_eq!(sandbox.run(&["apply", "rule.json", name, "--to", "csv"]).ok(), FILLED, "{name}");
        let piped = sandbox
            .pipe(&["apply", "rule.json", "--to", "lines"], std::fs::read(sandbox.path(name)).unwrap());
        assert_eq!(piped.ok(), "Lovelace\nHopper\nTuring\nNoether\nGödel\n", "{name}");
    }
}

fn read_csv(text: &str) -> Vec<Vec<String>> {
    let sandbox = Sandbox::with("a.csv", text);
    let options = ReadOptions { header_row: Some(1), ..Default::default() };
    Table::open(&sandbox.path("a.csv"), &options).unwrap().read_all().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, cases: 200, ..Default::default() })]

    /// Repeated until it spans chunks, so that cuts fall inside quoted cells.
    #[test]
    fn csv_cells_are_read_as_they_were_written(rows in prop::collection::vec(["[aé ,\"\n\r]{0,70}", "[a\",]{0,3}"], 1..9), long in prop::bool::weighted(0.1)) {
        let quote = |cell: &String| if cell.contains([',', '"', '\n', '\r']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.clone() };
        let body: String = rows.iter().map(|[a, b]| format!("{},{}\r\n", quote(a), quote(b))).collect();
        let repeats = if long { 500_000 / body.len() } else { 1 };
        let read = read_csv(&format!("a,b\n{}", body.repeat(repeats)));
        prop_assert_eq!(read.len(), rows.len() * repeats);
        prop_assert!(read.iter().zip(rows.iter().cycle()).all(|(read, written)| read == written));
    }

    #[test]
    fn no_bytes_panic_a_reader(
        name in prop::sample::select(&["a.csv", "a.tsv", "a.jsonl", "a.txt", "a.xlsx", "a.parquet"][..]),
        bytes in prop::collection::vec(prop::sample::select(&b"a1 ,;\t\"\"\r\n\n{}:\\#\xc3\xa9\xff\0"[..]), 0..60),
    ) {
        let run = Sandbox::with(name, bytes).run(&["fill", name, "-e", "a 1", "1", "--from", "1"]);
        prop_assert!(run.status <= 2 && !run.stderr.contains("panicked"), "{}", run.stderr);
    }
}
