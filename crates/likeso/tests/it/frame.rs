use crate::sandbox::Sandbox;

#[test]
fn help_succeeds_and_a_wrong_call_does_not() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["--help"]).ok().contains("Exit status"));
    sandbox.run(&["frobnicate"]).fails(2, &["frobnicate"]);
    sandbox.run(&[]).fails(2, &["Usage"]);
}

#[test]
fn completions_and_the_manual_come_from_the_flags() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["completions", "bash"]).ok().contains("--folder"));
    assert!(sandbox.run(&["manual", "manual"]).ok().contains("\\-\\-folder"));
    sandbox.run(&["manual", "--folder", "."]).ok();
    assert!(sandbox.read("likeso.1").contains(".TH likeso 1"));
    assert!(sandbox.files().contains(&"likeso-completions.1".to_owned()));
}
