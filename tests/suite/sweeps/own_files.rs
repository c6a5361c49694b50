//! A user's files are theirs: no command deletes or spoils what it was not asked to replace.

use super::{Folder, as_editors_save};

#[test]
fn a_sweep_removes_only_its_own_files_from_a_checkpoint() {
    let folder = Folder::new();
    let work = "work/inglenook-8-46e477f65382182e";
    std::fs::create_dir_all(folder.path(work)).unwrap();
    let own = ["0123456789abcdef.txt", "mine.inglenook", "notes.txt"];
    for name in own.iter().chain(&["0123456789abcdef.unfinished-3"]) {
        folder.write(&format!("{work}/{name}"), "mine");
    }
    folder.run(&format!("sweep -w 8 --checkpoint work --out {work}/t.csv"));
    assert_eq!(folder.list("work").len(), 1);
    assert_eq!(folder.list(work), [&own[..], &["t.csv"]].concat());
}

#[test]
fn no_other_result_replaces_a_sweeps_table() {
    let folder = Folder::new();
    let diameters = format!("A title\n{}", folder.run("sweep -w 2..3"));
    folder.write("data.csv", &diameters);
    let worst_cases = folder.run("sweep -w 3 --to train:2").replace(',', ";");
    for table in as_editors_save(&diameters).into_iter().chain([worst_cases.into()]) {
        folder.write("t.svg", &table);
        for job in ["analyze -w 3", "distances -w 3 --each", "plot data.csv"] {
            folder.expect(&format!("{job} --out t.svg"), 2, "t.svg is a sweep's table");
            assert_eq!(std::fs::read(folder.path("t.svg")).unwrap(), table);
        }
    }
}

#[test]
fn a_dry_run_replaces_only_another_dry_run() {
    let folder = Folder::new();
    for job in ["analyze", "distances", "analyze --format json", "sweep"] {
        folder.write("result", "");
        let forecast = |w| format!("{job} -w {w} --dry-run --memory 1G");
        if job != "sweep" {
            folder.run(&format!("{} --out result", forecast(4)));
            folder.run(&format!("{} --out result", forecast(7)));
            assert_eq!(folder.read("result"), folder.run(&forecast(7)));
        }
        folder.run(&format!("{job} -w 4 --out result"));
        let result = folder.read("result");
        assert_eq!(folder.run(&format!("{} --out result", forecast(7))), folder.run(&forecast(7)));
        assert_eq!(folder.read("result"), result);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file() {
    let folder = Folder::new();
    folder.run("sweep -w 2..4 --out t.csv");
    for job in ["plot t.csv", "distances -w 5 --each", "analyze -w 6 --by-shape"] {
        folder.write("old.svg", "old");
        for name in ["old.svg", "new.svg"] {
            let run = folder.run_after("trap '' XFSZ; ulimit -f 1", &format!("{job} --out {name}"));
            assert!(run.code == 2 && run.stderr.contains(name), "{job}: {run:?}");
        }
        assert_eq!(folder.read("old.svg"), "old");
        assert_eq!(folder.list(""), ["old.svg", "t.csv"]);
    }
}

#[cfg(unix)]
#[test]
fn a_result_goes_through_a_link_and_keeps_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    symlink("real.txt", folder.path("link.txt")).unwrap();
    folder.run("analyze -w 2 --out link.txt");
    std::fs::set_permissions(folder.path("real.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    folder.run("analyze -w 3 --out link.txt");
    assert_eq!(folder.read("real.txt"), folder.run("analyze -w 3 --out /dev/stdout"));
    assert_eq!(folder.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(folder.list(""), ["link.txt", "real.txt"]);
}
