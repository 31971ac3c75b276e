use crate::sandbox::Sandbox;

pub const TYPED: &str =
    "name,last\nAda Lovelace,Lovelace\nGrace Hopper,Hopper\nAlan Turing,\nEmmy Noether,\nKurt Gödel,\n";
pub const FILLED: &str = "name,last\nAda Lovelace,Lovelace\nGrace Hopper,Hopper\nAlan Turing,Turing\nEmmy Noether,Noether\nKurt Gödel,Gödel\n";

/// A sandbox with `rule.json`, which fills "last" with the text after the @ in "name".
pub fn with_rule() -> Sandbox {
    let sandbox = Sandbox::with(
        "typed.csv",
        "name,last\nada@oslo.example,oslo.example\ngrace.h@rome.test,rome.test\nalan@bern.example,\n",
    );
    sandbox.run(&["fill", "typed.csv", "--save", "rule.json"]).ok();
    std::fs::remove_file(sandbox.path("typed.csv")).unwrap();
    sandbox
}

#[test]
fn fills_the_one_mostly_empty_column() {
    assert_eq!(Sandbox::with("a.csv", TYPED).run(&["fill", "a.csv"]).ok(), FILLED);
    assert_eq!(Sandbox::new().pipe(&["fill"], TYPED).ok(), FILLED);
}

#[test]
fn the_example_files_fill() {
    let run = |name: &str, flags: &[&str]| {
        let path = format!("{}/../../examples/fill/{name}", env!("CARGO_MANIFEST_DIR"));
        Sandbox::new().run(&[&["fill", &path], flags].concat()).ok()
    };
    assert!(run("people.csv", &[]).contains("Kurt Gödel,1906-04-28,\"Gödel, K.\""));
    assert!(run("orders.csv", &["-c", "written", "-c", "rounded"]).contains("640,51;March 7, 2024;641\n"));
    assert!(run("phones.txt", &["-e", "415-555-0134", "4155550134"]).contains("\n2125550178\n"));
}

#[test]
fn lines_give_one_result_each() {
    let args = ["fill", "-e", "Ada Lovelace", "-LOVELACE", "-e", "Al Khwarizmi", "-KHWARIZMI"];
    assert_eq!(Sandbox::new().pipe(&args, "Grace Hopper\r\n\r\nAlan Turing").ok(), "-HOPPER\r\n\r\n-TURING");
}

#[test]
fn typed_examples_add_a_column_to_a_table() {
    let sandbox = Sandbox::with("a.csv", "id,name\n1,Grace Hopper\n");
    let args = ["fill", "a.csv", "-e", "Ada Lovelace", "Lovelace", "-c", "last"];
    sandbox.run(&args).fails(2, &["--from"]);
    assert_eq!(
        sandbox.run(&[&args[..], &["--from", "name"]].concat()).ok(),
        "id,name,last\n1,Grace Hopper,Hopper\n"
    );
}

#[test]
fn several_columns_are_filled_saved_and_applied() {
    let sandbox = Sandbox::with(
        "a.csv",
        "last,name,first\nLovelace,Ada Lovelace,Ada\n,Grace Hopper,Grace\nTuring,Alan Turing,\n,Kurt Gödel\n",
    );
    let args =
        ["fill", "a.csv", "-c", "first", "-c", "last", "--save", "rule.json", "--report", "report.json"];
    assert!(sandbox.run(&args).ok().ends_with("Turing,Alan Turing,Alan\nGödel,Kurt Gödel,Kurt\n"));
    assert_eq!(sandbox.json("report.json")["unfilled"], 0);
    let applied = sandbox.pipe(&["apply", "rule.json"], "name\nEmmy Noether\n").ok();
    assert_eq!(applied, "name,first,last\nEmmy Noether,Emmy,Noether\n");
    assert!(sandbox.run(&["show", "rule.json"]).ok().contains("\"Ada Lovelace\" → \"Lovelace\""));
}

#[test]
fn leading_rows_can_be_examples_with_empty_answers() {
    let sandbox = Sandbox::with("a.csv", "text,code\nno code,\nroom 12,12\nhall 7,\n");
    sandbox.run(&["fill", "a.csv", "--examples", "2", "--save", "rule.json"]).ok();
    let examples = &sandbox.json("rule.json")["examples"];
    assert_eq!((examples.as_array().unwrap().len(), &examples[0]["output"]), (2, &"".into()));
}

#[test]
fn a_saved_rule_is_corrected_by_new_examples() {
    let sandbox = with_rule();
    sandbox.write("b.csv", "id,Name,last\n1,kurt@wien.example,wien.example\n2,emmy@bonn.test,\n");
    assert!(
        sandbox
            .run(&["fill", "b.csv", "--rule", "rule.json", "--save", "rule.json"])
            .ok()
            .ends_with(",bonn.test\n")
    );
    assert_eq!(sandbox.json("rule.json")["examples"].as_array().unwrap().len(), 3);
}

#[test]
fn bad_calls_name_the_cause_and_leave_no_file() {
    let fails = |table: &str, flags: &[&str], status, words: &[&str]| {
        let sandbox = Sandbox::with("a.csv", table);
        sandbox.run(&[&["fill", "a.csv", "-o", "out.csv"], flags].concat()).fails(status, words);
        assert_eq!(sandbox.files(), ["a.csv"]);
    };
    fails("name,last\nAda Lovelace,\n", &[], 2, &["a.csv", "no examples", "\"last\""]);
    fails("name,last\nAda Lovelace,\n", &["-c", "last"], 2, &["a.csv", "no examples"]);
    fails(TYPED, &["-c", "lost"], 2, &["a.csv", "\"lost\"", "\"name\", \"last\""]);
    fails("a,b,c\nx,x,x\ny,,\n", &[], 2, &["\"b\", \"c\"", "--column"]);
    fails(&format!("{TYPED}a,b,c\n"), &[], 2, &["a.csv, row 6", "3 cells"]);
    fails("in,out\nsame,one\nsame,other\nmore,\n", &[], 1, &["\"out\""]);
    fails("", &[], 2, &["a.csv", "empty"]);
    fails(TYPED, &["--weights", "absent.json"], 2, &["absent.json"]);
    Sandbox::new().run(&["fill", "absent.csv"]).fails(2, &["cannot read absent.csv"]);
}
