//! Tables, pictures, plans and patterns keep to the limit on memory, as searches do.
#![cfg(target_os = "linux")]

use std::process::Stdio;

use inglenook::control::parse_memory;
use itertools::Itertools;

use super::Folder;

impl Folder {
    /// Asserts that a run succeeds, and that it is never seen to hold more than `limit`.
    fn run_within(&self, arguments: &str, limit: &str) {
        let mut command = self.command(&format!("{arguments} --memory '{limit}'"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            if let Some(size) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
                peak = parse_memory(&size.replace("kB", "KiB")).unwrap();
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        assert!(child.wait().unwrap().success(), "{arguments} within {limit}");
        assert!((1..=parse_memory(limit).unwrap()).contains(&peak), "{peak} bytes for {limit}");
    }

    /// The memory that a refusal asks for.
    fn need(&self, arguments: &str) -> String {
        let run = self.expect(&format!("{arguments} --memory 20M"), 3, "the table needs");
        run.stderr.split("needs ").nth(1).unwrap().split(" of").next().unwrap().into()
    }
}

#[test]
fn a_sample_of_a_huge_grid_takes_the_memory_of_the_sample() {
    let sample = "sweep -w 1..40 -H 1 -s 3 -m 1..40 --sample 10 --no-diameter";
    Folder::new().run_within(sample, "24M");
}

#[test]
fn a_table_that_would_not_fit_is_refused_with_a_need_that_is_enough() {
    let folder = Folder::new();
    for grid in ["-w 1..4 -H 1..20 -s 2 -m 1..20", "-w 5"] {
        let sweep = format!("sweep {grid} --no-diameter --out t.csv");
        let need = folder.need(&sweep);
        folder.run_within(&sweep, &need);
        // What was enough to make a table is enough to take it up.
        folder.run_within(&sweep, &need);
    }
}

#[test]
fn under_ulimit_a_large_table_picture_or_plan_is_refused_and_never_aborts() {
    let folder = Folder::new();
    let table = folder.run("sweep -w 2..4 --out -");
    folder.write("small.csv", &table);
    let row = table.lines().last().unwrap();
    folder.write("large.csv", table.clone() + &format!("{row}\n").repeat(320_000));
    folder.write("own.csv", format!("wagons,diameter\n{}", "2,3\n".repeat(3_000_000)));
    folder.write("plan.txt", "0>1 1>0 ".repeat(5_000_000));
    let replay = "replay --piles 1,1 --from '1|' --plan-file";
    for (before, job) in [
        ("", "merge large.csv"),
        ("", "merge small.csv --out large.csv"),
        ("; cat large.csv | \"$0\" merge /dev/stdin; exit", ""),
        ("", "table large.csv"),
        ("", "table own.csv"),
        ("", "plot large.csv --out p.svg"),
        ("", "plot small.csv --size 60x60 --out p.png"),
        ("", &format!("{replay} plan.txt")),
        ("", &format!("{replay} /dev/zero")),
    ] {
        let run = folder.run_after(&format!("ulimit -v 204800{before}"), job);
        assert!(run.code == 3 && run.stderr.contains("memory"), "{before}{job}: {run:?}");
    }
    assert_eq!(folder.run_after("ulimit -v 204800", "plot small.csv --out p.png").code, 0);
}

#[test]
fn a_union_of_many_goals_counts_towards_the_memory() {
    let goal = |order: Vec<u8>| format!("--to='*|*|*|{}'", order.iter().format(" "));
    let goals = (1..=8).permutations(6).map(goal).join(" ");
    let folder = Folder::new();
    let job = format!("solve -w 10 -H 4 -m 4,4,6 --from random --seed 1 {goals}");
    let refusal = folder.expect(&format!("{job} --memory 50M"), 3, "the search needs").stderr;
    folder.run_within(&job, refusal.split("needs ").nth(1).unwrap().split(" of").next().unwrap());
    let levels = format!("distances -w 16 -m 7,7,6 --within 1 {goals} --memory 50M");
    folder.expect(&levels, 3, "outgrows its memory");
}
