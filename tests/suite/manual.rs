//! The manual's examples print what it says that they do. `TRYCMD=overwrite` brings them up to date.

use crate::common::run;

#[test]
fn the_examples_in_the_manual_are_true() {
    trycmd::TestCases::new()
        .register_bin("inglenook", std::path::Path::new(env!("CARGO_BIN_EXE_inglenook")))
        .case("README.md")
        .case("docs/*.md");
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let help = run("--help").stdout;
    let listing = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    let names = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = names.filter(|&name| !["", "help"].contains(&name)).collect();
    assert!(commands.contains(&"reproduce") && commands.contains(&"completions"), "{help}");
    for command in commands {
        let help = run(&format!("{command} --help")).stdout;
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, examples)| examples.contains(&format!("inglenook {command}"))),
            "{help}"
        );
    }
}
