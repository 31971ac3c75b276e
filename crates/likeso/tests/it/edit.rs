//! `likeso edit`, and its rules under `apply` and `show`.

use std::fs;
use std::process::Command;

use crate::sandbox::Sandbox;

const ORIGINAL: &str = "show(a);\nshow(b, c);\nhide(d);\nshow(f(é));\nshow(g);";
const STARTED: &str = "a.show();\nshow(b, c);\nhide(d);\nshow(f(é));\nshow(g);";
const FINISHED: &str = "a.show();\nb, c.show();\nhide(d);\nf(é).show();\ng.show();";
const EDIT: [&str; 4] = ["edit", "new.txt", "--original", "old.txt"];
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn pair(original: impl AsRef<[u8]>, started: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::with("old.txt", original);
    sandbox.write("new.txt", started);
    sandbox
}

fn edit<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&EDIT, more].concat()
}

fn git(sandbox: &Sandbox, args: &[&str]) {
    let output = Command::new("git").args(args).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_examples_come_out_as_the_manual_says() {
    let [started, original, stock, actions] =
        ["checks.started", "checks.original", "stock.txt", "stock.actions.jsonl"]
            .map(|name| format!("{ROOT}/examples/edit/{name}"));
    let sandbox = Sandbox::new();
    let text = sandbox.run(&["edit", &started, "--original", &original]).ok();
    assert!(
        text.contains("    assert total(basket, \"EUR\") == Money(0, \"EUR\")\n    self.assertTrue("),
        "{text}"
    );
    let text = sandbox.run(&["edit", &stock, "--actions", &actions]).ok();
    assert_eq!(text, "plums: 12 kg\nfigs: 7 kg\ndates: 140 kg\nlimes: 3 kg\n");
    let next = sandbox.run(&["edit", &stock, "--actions", &actions, "--next"]).ok();
    assert!(next.contains(r#""action":"insert""#) && next.contains(r#""text":":""#), "{next}");
}

#[test]
fn encodings_and_line_ends_are_kept() {
    let encoders: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encoders {
        let sandbox = pair(encode(ORIGINAL), encode(STARTED));
        sandbox.run(&edit(&["--in-place", "--save", "rule.json"])).ok();
        sandbox.run(&["apply", "rule.json", "old.txt", "--in-place"]).ok();
        for name in ["new.txt", "old.txt"] {
            assert_eq!(fs::read(sandbox.path(name)).unwrap(), encode(FINISHED));
        }
    }
}

#[test]
fn git_gives_the_original_and_takes_the_patch() {
    let sandbox = Sandbox::with("my file.txt", ORIGINAL);
    git(&sandbox, &["init", "-q"]);
    sandbox.run(&["edit", "my file.txt"]).fails(2, &["git has no copy", "--original"]);
    git(&sandbox, &["add", "."]);
    sandbox.run(&["edit", "my file.txt"]).fails(2, &["same as git's copy"]);
    sandbox.write("my file.txt", STARTED);
    sandbox.write("edit.patch", sandbox.run(&["edit", "my file.txt", "--diff"]).ok());
    git(&sandbox, &["apply", "edit.patch"]);
    assert_eq!(sandbox.read("my file.txt"), FINISHED);
}

#[test]
fn a_patch_can_delete_and_add_lines() {
    let original: String = (0..30)
        .map(|n| format!("keep {n}\n{}", ["debug(x)\n", "", "", "", "", "", "", "", ""][n % 9]))
        .collect();
    for new in ["", "trace(x)\nflush()\n"] {
        let sandbox = pair(&original, original.replacen("debug(x)\n", new, 1));
        sandbox.write("edit.patch", sandbox.run(&edit(&["--diff"])).ok());
        git(&sandbox, &["apply", "edit.patch"]);
        assert_eq!(sandbox.read("new.txt"), original.replace("debug(x)\n", new));
    }
}

#[test]
fn also_skips_ignored_and_binary_files() {
    let sandbox = pair(ORIGINAL, STARTED);
    fs::create_dir(sandbox.path("src")).unwrap();
    sandbox.write("src/.gitignore", "built.txt\n");
    for (name, text) in
        [("src/a.txt", "show(x);\n"), ("src/built.txt", "show(x);\n"), ("src/b.bin", "show(x);\n\0")]
    {
        sandbox.write(name, text);
    }
    assert!(sandbox.run(&edit(&["--also", "."])).ok().contains("+++ b/src/a.txt\n"));
    assert_eq!(sandbox.read("src/a.txt"), "show(x);\n");
    sandbox.run(&edit(&["--also", ".", "--in-place"])).ok();
    let texts =
        ["src/a.txt", "src/built.txt", "src/b.bin", "old.txt", "new.txt"].map(|name| sandbox.read(name));
    assert_eq!(texts, ["x.show();\n", "show(x);\n", "show(x);\n\0", ORIGINAL, FINISHED]);
}

#[test]
#[cfg(unix)]
fn in_place_keeps_hard_links_and_edits_their_file_once() {
    let sandbox = pair("a = 1\nb = 2\nc = 3\n", "a = 11\nb = 12\nc = 3\n");
    sandbox.write("other.txt", "d = 4\n");
    for (name, link) in [("new.txt", "new link.txt"), ("other.txt", "other link.txt")] {
        fs::hard_link(sandbox.path(name), sandbox.path(link)).unwrap();
    }
    sandbox.run(&edit(&["--also", ".", "--in-place", "--save", "rule.json"])).ok();
    assert_eq!(sandbox.read("new link.txt"), "a = 11\nb = 12\nc = 13\n");
    assert_eq!(sandbox.read("other link.txt"), "d = 14\n");
    sandbox.run(&["apply", "rule.json", "other.txt", "other link.txt", "--in-place"]).ok();
    assert_eq!(["other.txt", "other link.txt"].map(|name| sandbox.read(name)), ["d = 24\n"; 2]);
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 6);
}

#[test]
fn a_no_spares_the_places_like_it() {
    let original = "a.size\nb.size\nself.size\nc.size\nself.size\nd.size\n";
    let sandbox = pair(original, original.replacen("size", "length", 1));
    let text = sandbox.pipe(&edit(&["-i"]), "y\nn\na\n").ok();
    assert_eq!(text, "a.length\nb.length\nself.size\nc.length\nself.size\nd.length\n");
}

#[test]
fn an_unrelated_fix_is_kept_and_not_repeated() {
    let original = "old_a = 1\nold_b = 2\nold_c = 3\nold_d = 4\n# teh end\n# teh rest\n";
    let run = pair(original, original.replacen("old_", "new_", 2).replacen("teh", "the", 1)).run(&EDIT);
    assert!(run.stderr.contains("line 5 is unlike the others"), "{}", run.stderr);
    assert_eq!(run.ok(), original.replace("old_", "new_").replacen("teh", "the", 1));
}

#[test]
fn a_saved_rule_streams_over_a_long_text() {
    let sandbox = pair(ORIGINAL, STARTED);
    sandbox.run(&edit(&["--save", "rule.json"])).ok();
    assert!(sandbox.run(&["show", "rule.json"]).ok().contains(".show("));
    let long = |text: &str| format!("{text}\n").repeat(80_000);
    assert!(sandbox.pipe(&["apply", "rule.json"], long(ORIGINAL)).ok() == long(FINISHED));
    sandbox.write("rule.json", sandbox.read("rule.json").replace("\"part\": ", "\"part\": 9"));
    sandbox.run(&["apply", "rule.json", "old.txt"]).fails(2, &["damaged"]);
}

#[test]
fn vim_and_neovim_finish_the_buffer_as_one_undo_step() {
    for (editor, flags) in [("vim", ["-es", "-N"]), ("nvim", ["--headless", "-n"])] {
        let sandbox = Sandbox::with("a.txt", format!("{ORIGINAL}\n"));
        let script = format!(
            "set encoding=utf-8 runtimepath+={ROOT}/editors/vim\nruntime plugin/likeso.vim\nlet g:likeso_program = '{}'\n\
             edit a.txt\ncall setline(1, 'a.show();')\nLikeso\nwrite done.txt\nundo\nwrite undone.txt\nquitall!\n",
            env!("CARGO_BIN_EXE_likeso")
        );
        sandbox.write("test.vim", script);
        let mut command = Command::new(editor);
        command
            .args(flags)
            .args(["-u", "NONE", "-i", "NONE", "-S", "test.vim"])
            .current_dir(sandbox.path(""));
        if command.output().is_err() {
            assert!(std::env::var_os("CI").is_none(), "{editor} is not installed");
            continue;
        }
        assert_eq!(sandbox.read("done.txt"), format!("{FINISHED}\n"), "{editor}");
        assert_eq!(sandbox.read("undone.txt"), format!("{STARTED}\n"), "{editor}");
    }
}
