//! The script that gives each task of a Slurm array its shard.
#![cfg(unix)]

use std::process::Command;

use itertools::Itertools;

use super::Folder;
use crate::common::Run;

impl Folder {
    /// Runs one task of an array, with `program` for the binary.
    fn task(&self, id: u32, array: &[u32], shards: &str, program: &str) -> Run {
        let mut script =
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/sweep-array.sh"));
        let (least, most, count) = (array[0], array[array.len() - 1], array.len() as u32);
        for (name, value) in [("ID", id), ("MIN", least), ("MAX", most), ("COUNT", count)] {
            script.env(format!("SLURM_ARRAY_TASK_{name}"), value.to_string());
        }
        script.env("INGLENOOK", program).env("SHARDS", shards);
        script.args(["my grid.toml", "parts", "--threads", "1"]).current_dir(&self.0);
        script.output().unwrap().into()
    }

    /// The shard that each task of an array is given.
    fn shards(&self, array: &[u32], shards: &str) -> String {
        let shard = |&id: &u32| {
            let run = self.task(id, array, shards, "echo");
            let mut words = run.stdout.split(' ').skip_while(|&word| word != "--shard");
            words.nth(1).map_or_else(|| format!("exit {}", run.code), String::from)
        };
        array.iter().map(shard).join(", ")
    }
}

#[test]
fn the_tables_of_an_array_merge_into_the_whole() {
    let folder = Folder::new();
    folder.write("my grid.toml", "wagons = '2..5' \n s = 2 \n piles = '1..w' \n out = 'whole.csv'");
    for id in 0..3 {
        assert_eq!(folder.task(id, &[0, 1, 2], "", env!("CARGO_BIN_EXE_inglenook")).code, 0);
    }
    folder.run("sweep 'my grid.toml'");
    let parts = (1..=3).map(|part| format!("parts/part-{part}-of-3.csv")).join(" ");
    assert_eq!(folder.run(&format!("merge {parts}")), folder.read("whole.csv"));
}

#[test]
fn a_task_has_one_shard_however_it_is_submitted() {
    for (first, shards) in [0, 1].into_iter().cartesian_product(["", "4"]) {
        let folder = Folder::new();
        let array = (first..first + 4).collect_vec();
        assert_eq!(folder.shards(&array, shards), "1/4, 2/4, 3/4, 4/4");
        for again in ["", "4"] {
            assert_eq!(folder.shards(&array[2..3], again), "3/4");
            assert_eq!(folder.shards(&array[..2], again), "1/4, 2/4");
            assert_eq!(folder.shards(&[array[1], array[3]], again), "2/4, 4/4");
        }
        assert_eq!(folder.shards(&[first + 3, first + 4], ""), "exit 2, exit 2");
    }
}

#[test]
fn a_part_of_an_array_needs_the_number_of_shards_from_somewhere() {
    let folder = Folder::new();
    assert_eq!(folder.shards(&[3], ""), "exit 2");
    assert_eq!(folder.shards(&[3, 7], "8"), "3/8, 7/8");
    std::fs::remove_file(folder.path("parts/.array")).unwrap();
    folder.write("parts/part-1-of-16.csv", "");
    assert_eq!(folder.shards(&[3], ""), "3/16");
}
