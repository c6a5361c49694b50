//! Searches that do not fit in their memory, and what a dry run says of them.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Run, assert_refused, command, json, run};

/// A layout whose pages come to about 36 MB, and a memory that has room for half of them.
const LAYOUT: &str = "-w 10 -H 3 -m 4,4,5";
const CRAMPED: &str = "--memory 36M";

/// A folder on a disk, which the system's folder for temporary files need not be.
fn folder() -> tempfile::TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

#[test]
fn the_output_is_the_same_bytes_whatever_the_memory() {
    let folder = folder();
    for job in ["distances", "distances --at worst", "sweep --to sorted"] {
        let ample = run(&format!("{job} {LAYOUT}"));
        let mut cramped = command(&format!("{job} {LAYOUT} {CRAMPED} --scratch"));
        let cramped = Run::from(cramped.arg(folder.path()).output().unwrap());
        assert_eq!((cramped.code, &cramped.stdout), (0, &ample.stdout), "{}", cramped.stderr);
        let place = folder.path().display().to_string();
        assert_eq!(cramped.stderr.matches(&place).count(), 1, "{}", cramped.stderr);
        assert!(!ample.stderr.contains("disk"), "{}", ample.stderr);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_run_that_is_killed_leaves_no_scratch_file() {
    let folder = folder();
    let mut job = command(&format!("analyze --by-shape {LAYOUT} {CRAMPED} --scratch"));
    let mut child = job.arg(folder.path()).stderr(Stdio::piped()).spawn().unwrap();
    // Its first word is that the disk is in use.
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_folder_that_will_not_do_is_refused() {
    assert_refused(
        "analyze --scratch no-such-folder",
        2,
        "--scratch: no-such-folder is not a folder",
    );
    if cfg!(target_os = "linux") {
        assert_refused("verify results/eleven.csv --scratch /dev/shm", 2, "lives in memory");
        let mut job = command(&format!("distances {LAYOUT} {CRAMPED}"));
        let run = Run::from(job.env("TMPDIR", "/dev/shm").output().unwrap());
        assert!(run.code == 0 && run.stderr.contains("/var/tmp"), "{}", run.stderr);
    }
}

#[test]
fn a_search_that_outgrows_its_memory_and_has_no_disk_states_a_need_that_is_enough() {
    let job = format!("distances {LAYOUT} --scratch none");
    let short = run(&format!("{job} {CRAMPED}"));
    assert!(short.code == 3 && short.stderr.contains("has outgrown"), "{}", short.stderr);
    let (_, rest) = short.stderr.split_once("it needs ").unwrap();
    let (need, _) = rest.split_once(" of memory").unwrap();
    assert_eq!(run(&format!("{job} --memory '{need}'")).code, 0);

    assert_refused("analyze -w 12 -H 4 -m 4,5,6 --memory 500M --scratch none", 3, "cannot fit");
}

#[test]
fn a_dry_run_counts_the_disk() {
    let keys =
        |forecast: &Value| ["fits", "parts", "scratch", "written"].map(|key| forecast[key].clone());
    let ample = json(&format!("analyze {LAYOUT} --dry-run"));
    assert_eq!(keys(&ample), [json!(true), json!(1), json!(0), json!(0)]);
    let cramped = json(&format!("analyze {LAYOUT} {CRAMPED} --dry-run"));
    let number = |forecast: &Value, key: &str| forecast[key].as_f64().unwrap();
    assert!(cramped["fits"] == true && number(&cramped, "parts") > 1.0);
    assert!(
        0.0 < number(&cramped, "scratch")
            && number(&cramped, "scratch") < number(&cramped, "written")
    );
    assert!(number(&cramped, "seconds") > number(&ample, "seconds"));

    let no_disk = json(&format!("analyze {LAYOUT} {CRAMPED} --scratch none --dry-run"));
    assert_eq!((&no_disk["fits"], &no_disk["scratch"]), (&json!(false), &cramped["scratch"]));

    let hopeless = json("analyze -w 17 -H 4 -m 7,7,7 --dry-run");
    assert_eq!((&hopeless["fits"], &hopeless["memory"]), (&json!(false), &Value::Null));
}

#[test]
fn the_memory_that_a_dry_run_states_is_enough() {
    for job in [
        "analyze -w 9 --piles 3,3,3",
        "analyze -w 9 --piles 3,3,3,3",
        "analyze -w 6 --piles 1,1,2,2,3,4,5,6 --by-shape",
        "distances -w 10 -H 2 -m 9,9",
        "distances -w 10 -H 3 -m 4,4,5",
        "distances -w 10 -H 3 -m 4,4,5 --scratch none",
        "distances -w 9 --piles 1,2,2,3,3,4",
        "distances -w 16 -H 3 -m 7,7,8 --to '*|*|*|* 1 2 3'",
    ] {
        for memory in ["--memory 16M", ""] {
            let forecast = json(&format!("{job} --dry-run {memory}"));
            assert_eq!(forecast["fits"], memory.is_empty(), "{job}");
            let enough = format!("{job} --memory {}", forecast["memory"]);
            assert_eq!(json(&format!("{enough} --dry-run"))["fits"], true, "{enough}");
            let run = run(&enough);
            assert_eq!(run.code, 0, "{enough}: {}", run.stderr);
        }
    }
}
