//! Whatever befalls a sweep, its table ends as the bytes of an undisturbed run.

#[cfg(unix)]
use std::process::Command;
use std::process::{Child, Stdio};
use std::sync::LazyLock;

use inglenook::Control;
use inglenook::sweep::{Experiment, Table};
use itertools::Itertools;
use xxhash_rust::xxh64::xxh64;

use super::{Folder, column};
#[cfg(unix)]
use crate::common::Run;

const GRID: &str = "sweep -w 2..6 -H 1..4 -s 2..3 -m 1..4";
static UNDISTURBED: LazyLock<String> = LazyLock::new(|| Folder::new().run(GRID));

impl Folder {
    /// Starts the binary, and returns once t.csv has this many lines, or the run is over.
    pub fn start_until(&self, arguments: &str, lines: usize) -> Child {
        let mut child = self.command(arguments).stderr(Stdio::piped()).spawn().unwrap();
        while self.whole_lines().len() < lines && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        child
    }

    fn whole_lines(&self) -> Vec<String> {
        let text = std::fs::read_to_string(self.path("t.csv")).unwrap_or_default();
        text.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(String::from).collect()
    }
}

/// What a child does when it gets a signal.
#[cfg(unix)]
pub fn signalled(child: Child, signal: &str) -> Run {
    Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_sweep_killed_at_random_moments_loses_no_row() {
    let folder = Folder::new();
    let (sweep, lines) = (format!("{GRID} --out t.csv"), UNDISTURBED.lines().count());
    let moments = (0..12).map(|seed| xxh64(b"kill", seed) as usize % lines).sorted();
    let mut cut_short = 0;
    for moment in [0].into_iter().chain(moments).chain([lines]) {
        let mut child = folder.start_until(&sweep, moment);
        let finished = folder.whole_lines();
        child.kill().unwrap();
        child.wait().unwrap();
        let after = folder.whole_lines();
        assert!(finished.iter().all(|line| after.contains(line)));
        cut_short += usize::from((2..lines).contains(&after.len()));
    }
    assert!(cut_short > 0);
    folder.run(&sweep);
    assert_eq!(folder.read("t.csv"), *UNDISTURBED);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn a_table_torn_at_any_byte_keeps_its_whole_rows_and_is_finished() {
    let sweep = Experiment::parse("wagons = '2..3' \n piles = 'w,w,1'").unwrap().sweep().unwrap();
    let control = Control::default().with_threads(1);
    let finish = |bytes: &[u8]| {
        let (mut table, mut written) = (Table::parse(bytes).unwrap(), Vec::new());
        let kept = table.rows().len();
        sweep.run(&mut table, &control, &mut ()).unwrap();
        table.write(&mut written).unwrap();
        (kept, String::from_utf8(written).unwrap())
    };
    let (_, whole) = finish(b"");
    for torn in (0..=whole.len()).map(|length| &whole[..length]) {
        assert_eq!(
            finish(torn.as_bytes()),
            (torn.matches("exact").count(), whole.clone()),
            "{torn}"
        );
    }
    let after_a_power_cut = format!("{}\0\0\0\0", &whole[..whole.len() - 20]);
    assert_eq!(finish(after_a_power_cut.as_bytes()), (1, whole));
}

#[test]
fn one_thread_and_seven_give_the_same_bytes() {
    for threads in [1, 7] {
        assert_eq!(Folder::new().run(&format!("{GRID} --threads {threads}")), *UNDISTURBED);
    }
}

#[test]
fn shards_of_an_uneven_grid_are_about_equal() {
    let size = |part| {
        let grid = "sweep -w 7..10 -H 1..4 -s 2..3 -m 1..6 --dry-run";
        let sizes = Folder::new().run(&format!("{grid} --shard {part}/5"));
        column(&sizes, "positions").iter().map(|count| count.parse::<f64>().unwrap()).sum::<f64>()
    };
    let sizes = [1, 2, 3, 4, 5].map(size);
    assert!(sizes.iter().all(|size| (size / sizes[0] - 1.0).abs() < 0.1), "{sizes:?}");
}

#[test]
fn three_shards_are_disjoint_and_merge_into_the_whole() {
    let folder = Folder::new();
    let mut rows = 0;
    for part in 1..=3 {
        folder.run(&format!("{GRID} --shard {part}/3 --out {part}.csv"));
        rows += folder.read(&format!("{part}.csv")).lines().count() - 1;
    }
    assert_eq!(rows, UNDISTURBED.lines().count() - 1);
    folder.run("merge 3.csv 1.csv 2.csv --out all.csv");
    assert_eq!(folder.read("all.csv"), *UNDISTURBED);
    assert_eq!(folder.run("sweep -w 2 --shard 2/2").lines().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_signal_stops_a_long_search_and_a_second_sweep_is_refused_until_then() {
    for signal in ["INT", "TERM"] {
        let folder = Folder::new();
        // The reference search would need hours for the second layout, which the referee has no room for.
        let child = folder
            .start_until("sweep -w 2,10 -m 4,4,5 --engine reference --memory 1G --out t.csv", 2);
        folder.write("other.csv", folder.run("sweep -w 1"));
        let refusals = ["sweep -w 3 --out t.csv", "merge other.csv --out t.csv"]
            .map(|arguments| Run::from(folder.command(arguments).output().unwrap()));
        // The lock is not on the table, so no system keeps readers out.
        assert!(std::fs::File::open(folder.path("t.csv")).unwrap().try_lock().is_ok());
        assert_eq!(signalled(child, signal).code, 130);
        assert!(refusals.iter().all(|run| run.code == 2 && run.stderr.contains("another sweep")));
        assert_eq!(column(&folder.read("t.csv"), "wagons"), ["2"]);
        folder.run("sweep -w 3 --out t.csv");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_set_up_of_a_layout_with_many_piles() {
    let folder = Folder::new();
    let sweep = "sweep -w 2 -s 2,299 --piles 2 --by-shape --threads 1 --out t.csv";
    assert_eq!(signalled(folder.start_until(sweep, 2), "TERM").code, 130);
    assert_eq!(column(&folder.read("t.csv"), "s"), ["2"]);
}

#[test]
fn a_checkpoint_is_taken_up_and_then_removed() {
    let folder = Folder::new();
    let grid = "sweep -w 3,8 --by-shape --threads 1";
    let sweep = format!("{grid} --checkpoint work --out t.csv");
    let saved = || {
        let layouts = std::fs::read_dir(folder.path("work")).into_iter().flatten().flatten();
        let files = layouts.flat_map(|layout| std::fs::read_dir(layout.path())).flatten().flatten();
        files.filter(|file| file.path().extension().is_some_and(|end| end == "inglenook")).count()
    };
    let mut child = folder.start_until(&sweep, 0);
    while saved() == 0 {
        assert!(child.try_wait().unwrap().is_none(), "nothing was saved");
    }
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run(&sweep);
    assert_eq!(folder.read("t.csv"), folder.run(grid));
    assert_eq!(std::fs::read_dir(folder.path("work")).unwrap().count(), 0);
    folder.expect("sweep --to train --checkpoint work", 2, "a worst case has only one");
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_row() {
    let folder = Folder::new();
    let sweep_within = |blocks: usize| {
        let full = format!("trap '' XFSZ; ulimit -f {blocks}");
        let run = folder.run_after(&full, &format!("{GRID} --out t.csv"));
        assert!(run.code == 2 && run.stderr.contains("t.csv"), "{run:?}");
        folder.whole_lines()
    };
    let saved = sweep_within(9);
    assert!(saved.len() > 20);
    // Now there is no room even for a sorted copy.
    assert_eq!(sweep_within(2), saved);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1);
    folder.run(&format!("{GRID} --out t.csv"));
    assert_eq!(folder.read("t.csv"), *UNDISTURBED);
}

#[cfg(unix)]
#[test]
fn the_final_sort_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real.csv", "");
    std::fs::set_permissions(folder.path("real.csv"), PermissionsExt::from_mode(0o660)).unwrap();
    symlink("real.csv", folder.path("t.csv")).unwrap();
    folder.run("sweep -w 2..3 --out t.csv");
    assert_eq!(folder.read("real.csv"), folder.run("sweep -w 2..3"));
    assert_eq!(folder.path("real.csv").metadata().unwrap().permissions().mode() & 0o777, 0o660);
}

#[cfg(unix)]
#[test]
fn a_sweep_that_ignores_hangups_as_under_nohup_outlives_them() {
    let folder = Folder::new();
    let script = format!(
        "trap '' HUP; \"$0\" {GRID} --out t.csv & while kill -HUP $! 2>/dev/null; do sleep 0.01; done; wait $!"
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_inglenook")]).current_dir(&folder.0);
    assert_eq!(Run::from(shell.output().unwrap()).code, 0);
    assert_eq!(folder.read("t.csv"), *UNDISTURBED);
}
