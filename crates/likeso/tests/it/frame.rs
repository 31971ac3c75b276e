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

#[test]
fn the_command_carries_its_licence_and_the_dictionaries_notices() {
    let notices = Sandbox::new().run(&["notices"]).ok().to_owned();
    assert!(notices.starts_with(include_str!("../../../../LICENSE")));
    assert!(notices.ends_with(include_str!("../../../likeso-core/dictionaries/NOTICE.md")));
}

#[test]
fn every_help_has_an_example_and_every_shell_has_completions() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).ok().to_owned();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 10, "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        let help = sandbox.run(&[command, "--help"]).ok().to_owned();
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("likeso {command}")), "{help}");
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.run(&["completions", shell]).ok().contains("in-place"), "{shell}");
    }
}
