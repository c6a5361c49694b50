//! The manual's examples print what it says that they do. `TRYCMD=overwrite` brings them up to date.

use crate::common::{Run, command, run};

#[test]
fn the_examples_in_the_manual_are_true() {
    trycmd::TestCases::new()
        .register_bin("inglenook", std::path::Path::new(env!("CARGO_BIN_EXE_inglenook")))
        .case("README.md")
        .case("docs/*.md")
        .case("docs/maths/*.md")
        .skip("docs/figures.md");
}

/// These print backslashes, which trycmd would turn into slashes.
#[test]
fn the_examples_of_tables_are_true() {
    let page = include_str!("../../docs/figures.md");
    let examples: Vec<_> = page.split("\n$ inglenook ").skip(1).collect();
    assert!(examples.len() >= 2);
    for example in examples {
        let (arguments, shown) = example.split("```").next().unwrap().split_once('\n').unwrap();
        let output = command(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).output();
        let Run { stdout, stderr, .. } = Run::from(output.unwrap());
        assert_eq!(shown.trim_end(), (stdout + &stderr).trim_end());
    }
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
