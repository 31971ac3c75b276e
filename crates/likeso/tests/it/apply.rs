use crate::fill::with_rule;

#[test]
fn adds_its_column_or_completes_it() {
    let sandbox = with_rule();
    let apply = |table| sandbox.pipe(&["apply", "rule.json"], table).ok();
    assert_eq!(apply("id,name\n1,kurt@wien.test\n"), "id,name,last\n1,kurt@wien.test,wien.test\n");
    assert_eq!(apply("last,name\n,a@b.test\nkept,c@d.test\n"), "last,name\nb.test,a@b.test\nkept,c@d.test\n");
    assert_eq!(apply("name\n"), "name,last\n");
}

#[test]
fn other_columns_can_be_named() {
    let sandbox = with_rule();
    sandbox.write("a.csv", "mail\nkurt@wien.test\n");
    sandbox.run(&["apply", "rule.json", "a.csv"]).fails(2, &["\"name\"", "\"mail\"", "--from"]);
    let filled = sandbox.run(&["apply", "rule.json", "a.csv", "--from", "mail", "-c", "host"]).ok();
    assert_eq!(filled, "mail,host\nkurt@wien.test,wien.test\n");
}

#[test]
fn several_files_make_one_table_or_are_each_changed() {
    let sandbox = with_rule();
    sandbox.write("a.csv", "name\na@b.test");
    sandbox.write("b.csv", "name\nc@d.test\n");
    sandbox.write("c.csv", "id,name\n1,e@f.test\n");
    assert_eq!(
        sandbox.run(&["apply", "rule.json", "a.csv", "b.csv"]).ok(),
        "name,last\na@b.test,b.test\nc@d.test,d.test\n"
    );
    sandbox.run(&["apply", "rule.json", "a.csv", "c.csv"]).fails(2, &["c.csv differs"]);
    sandbox.run(&["apply", "rule.json", "a.csv", "c.csv", "--in-place"]).ok();
    assert_eq!(sandbox.read("c.csv"), "id,name,last\n1,e@f.test,f.test\n");
}

#[test]
fn strict_fails_on_a_shape_that_the_rule_never_saw() {
    let sandbox = with_rule();
    sandbox.write("a.csv", "name\nkurt@wien.test\n1906@(42)\n");
    let run =
        sandbox.run(&["apply", "rule.json", "a.csv", "--strict", "--report", "report.json", "-o", "out.csv"]);
    run.fails(1, &["row 2 (\"1906@(42)\")", "--strict"]);
    assert_eq!(sandbox.json("report.json")["check"][0]["row"], 2);
    assert!(!sandbox.path("out.csv").exists());
}

#[test]
fn a_damaged_rule_is_named() {
    let sandbox = with_rule();
    let rule = sandbox.read("rule.json");
    for damaged in [
        &rule[..rule.len() / 2],
        "[]",
        &rule.replace("\"fill\"", "\"paint\""),
        &rule.replace("\"version\": 1", "\"version\": 99"),
    ] {
        sandbox.write("bad.json", damaged);
        sandbox.pipe(&["apply", "bad.json"], "name\na@b.test\n").fails(2, &["bad.json"]);
        sandbox.run(&["show", "bad.json"]).fails(2, &["bad.json"]);
    }
}
