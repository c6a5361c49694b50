//! A sweep's list and table keep to the limit on memory, as its searches do.
#![cfg(target_os = "linux")]

use std::process::Stdio;

use inglenook::control::parse_memory;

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
