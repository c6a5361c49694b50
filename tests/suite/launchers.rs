//! The binary in the surroundings that a scheduler or a launcher gives it.

use std::fs;

use crate::common::{Run, assert_refused, command, run};

/// A job that needs some 6 GB.
const LARGE: &str = "distances -w 12 -H 4 -m 4,5,6 --scratch none";

/// Runs with variables that are given as `NAME=VALUE NAME=VALUE`.
fn run_with(variables: &str, arguments: &str) -> Run {
    let variables = variables.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    command(arguments).envs(variables).output().unwrap().into()
}

#[test]
fn the_default_limit_is_this_tasks_share_of_what_slurm_gave() {
    for variables in [
        "SLURM_MEM_PER_NODE=100",
        "SLURM_MEM_PER_CPU=100",
        "SLURM_MEM_PER_CPU=25 SLURM_CPUS_PER_TASK=4 SLURM_CPUS_ON_NODE=16",
        "SLURM_MEM_PER_CPU=25 SLURM_CPUS_ON_NODE=8 MPI_LOCALNRANKS=2",
        "SLURM_MEM_PER_NODE=400 OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_SIZE=4",
        "SLURM_MEM_PER_NODE=200 SLURM_STEP_NUM_TASKS=11 SLURM_STEP_TASKS_PER_NODE=3(x3),2 SLURM_NODEID=3",
    ] {
        for job in [
            &format!("{LARGE} --ranks separate"),
            "sweep -w 13 -H 5 -m 6,6,6",
            "export -w 5 --format graph6",
        ] {
            let run = run_with(variables, job);
            assert!(run.stderr.contains("the limit is 90.0 MiB"), "{variables} {job}: {run:?}");
        }
    }
    assert_eq!(run_with("SLURM_MEM_PER_NODE=0 SLURM_MEM_PER_CPU=0", "analyze"), run("analyze"));
    assert_eq!(run_with("SLURM_MEM_PER_NODE=1", "analyze --memory 1G"), run("analyze"));
}

#[test]
fn ranks_divide_the_cores_of_the_allocation() {
    let seconds = |variables, flags| {
        run_with(variables, &format!("{LARGE} --ranks separate --dry-run --memory 20G {flags}"))
            .stdout
    };
    // The time that a dry run expects tells how many threads it has.
    assert_eq!(seconds("SLURM_CPUS_ON_NODE=1", ""), seconds("", "--threads 1"));
    assert_eq!(seconds("SLURM_CPUS_ON_NODE=3 MPI_LOCALNRANKS=2", ""), seconds("", "--threads 1"));
    assert_ne!(seconds("", "--threads 2"), seconds("", "--threads 1"));
}

#[test]
fn copies_on_one_machine_share_its_memory() {
    let run = run_with("MPI_LOCALNRANKS=100000", &format!("{LARGE} --ranks separate"));
    assert_eq!(run.code, 3, "{run:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn under_ulimit_a_job_runs_or_is_refused_but_never_aborts() {
    let limited = |limit: &str, arguments: &str| -> Run {
        let script = format!("ulimit {limit}; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_inglenook")]).output().unwrap().into()
    };
    for limit in ["-v 300000", "-v 700000", "-d 300000"] {
        assert_eq!(limited(limit, "analyze --threads 64"), run("analyze"), "{limit}");
        for job in [LARGE, &format!("{LARGE} --memory 8G")] {
            let run = limited(limit, job);
            assert!(run.code == 3 && run.stderr.contains("ulimit"), "{limit} {job}: {run:?}");
        }
    }
    let on_disk = limited("-v 200000", "distances -w 10 -H 4 -m 4,5,6,7");
    assert!(on_disk.code == 0 && on_disk.stderr.contains("the disk"), "{on_disk:?}");
}

#[test]
fn a_bare_size_that_slurm_would_take_for_megabytes_is_refused() {
    assert_refused("analyze --memory 16000", 2, "16000M");
    assert_eq!(run("analyze --memory 1000000000"), run("analyze"));
}

#[test]
fn the_need_that_a_refusal_states_is_enough() {
    for job in ["distances -w 9", "analyze -w 5 --engine reference"] {
        let refusal = run(&format!("{job} --memory 1M")).stderr;
        let need = refusal.split_once("needs ").unwrap().1.split_once(" of memory").unwrap().0;
        assert_eq!(run(&format!("{job} --memory '{need}'")).code, 0, "{refusal}");
    }
}

#[cfg(not(feature = "mpi"))]
#[test]
fn ranks_that_were_meant_to_join_fail_and_separate_tasks_run() {
    let alone = run("analyze -w 5");
    for launcher in ["OMPI_COMM_WORLD_SIZE=2", "PMI_SIZE=2 PMI_RANK=0", "PMIX_RANK=0"] {
        let apart = run_with(launcher, "analyze -w 5");
        assert_eq!((apart.code, apart.stdout.as_str()), (2, ""));
        assert!(apart.stderr.contains("--features mpi"), "{apart:?}");
        assert_eq!(run_with(launcher, "analyze -w 5 --ranks separate"), alone);
    }
    let srun = "SLURM_STEP_NUM_TASKS=2 PMI_SIZE=2 PMI_RANK=0";
    assert_eq!(run_with(srun, "analyze -w 5"), alone);
    assert_eq!(run_with(srun, "analyze -w 5 --ranks join").code, 2);
    assert_eq!(run_with("OMPI_COMM_WORLD_SIZE=1", "analyze -w 5"), alone);
}

#[cfg(unix)]
#[test]
fn the_slurm_script_fails_if_its_launcher_starts_separate_copies() {
    let mut script =
        std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/search-mpi.sh"));
    script.env("LAUNCHER", "env").env("INGLENOOK", env!("CARGO_BIN_EXE_inglenook"));
    let run = Run::from(script.arg("analyze").output().unwrap());
    assert!(run.code == 2 && run.stderr.contains("cannot join"), "{run:?}");
}

#[test]
fn out_takes_the_results_and_a_refused_job_leaves_it_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results");
    let out = format!("--out '{}'", path.display());
    assert_refused(&format!("distances --to 1 {out}"), 2, "--to");
    assert!(!path.exists());
    for job in ["distances -w 4 --each", "analyze -w 4 --format json"] {
        let expected = run(job).stdout;
        assert_eq!(run(&format!("{job} {out}")).stdout, "");
        assert_refused(&format!("distances --memory 1M {out}"), 3, "--memory");
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(run(&format!("{job} --out -")).stdout, expected);
    }
    assert_refused(&format!("{LARGE} --out '{}'", path.join("below").display()), 2, "below");
    if cfg!(target_os = "linux") {
        assert_refused("analyze -w 4 --out /dev/full", 2, "/dev/full");
    }
}
