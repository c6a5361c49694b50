//! The referee, as a program of its own and within the library.

use std::process::Command;

use inglenook::search::{DiameterJob, distance_by_rules, find_diameter};
use inglenook::{Control, Engine};
use proptest::prelude::*;

use crate::common::{Run, layouts, seeded};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/referee.rs");

#[test]
fn one_short_file_is_the_whole_program() {
    assert!(std::fs::read_to_string(SOURCE).unwrap().lines().count() <= 200);
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("referee.exe");
    let flags = ["-O", "-Dwarnings", "-Funsafe-code", SOURCE, "-o"];
    assert!(Command::new("rustc").args(flags).arg(&program).status().unwrap().success());
    let run =
        |call: &str| Run::from(Command::new(&program).args(call.split(' ')).output().unwrap());
    assert_eq!(run("inglenook 8 3 3 3 5").stdout, "21 1\n");
    assert_eq!(run("inglenook 6 2 2 2 3").stdout, "16 6\n");
    assert_eq!(run("cards 3 3 2 1").stdout, "8 1\n");
    for (call, cause) in [
        ("cards 3 3", "usage"),
        ("cards 3 3 0", "whole numbers"),
        ("cards 7 3 3", "do not fit"),
        ("inglenook 6 3 3", "no free space"),
        ("inglenook 12 4 4 5 6", "limits"),
    ] {
        let refusal = run(call);
        assert!(refusal.code == 2 && refusal.stderr.contains(cause), "{call}: {refusal:?}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// In memory that is too little for the referee, the reference search takes its place.
    #[test]
    fn its_rules_give_the_distances_that_those_of_the_library_give(layout in layouts(2..=5, 3_000)) {
        let job = DiameterJob { by_shape: true, ..DiameterJob::default() };
        let ample = Control::default().with_engine(Engine::Reference);
        let needed = |control| job.forecast(&layout, control).unwrap().cost.unwrap().memory;
        let scant = ample.clone().with_memory(needed(&ample) as u64 - 1);
        let [refereed, searched] =
            [&ample, &scant].map(|control| find_diameter(&layout, &job, control).unwrap().exact().unwrap());
        prop_assert_eq!((refereed.moves, refereed.components), (searched.moves, searched.components));
        prop_assert_eq!(refereed.by_shape, searched.by_shape);
        let [from, to] = &refereed.witnesses;
        prop_assert_eq!(distance_by_rules(&layout, from, &[to.into()], &ample).unwrap(), Some(refereed.moves));
    }
}
