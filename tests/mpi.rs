//! The binary under Open MPI's `mpirun`, on one machine, over shared memory and loopback only.

#[expect(dead_code, reason = "these tests draw no random puzzles")]
#[path = "suite/common.rs"]
mod common;

use std::process::{Command, Stdio};

use crate::common::{Run, run};

const FLAGS: &str = "--allow-run-as-root --oversubscribe --bind-to none --mca plm isolated --mca pml ob1 \
                     --mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 --timeout 100";

/// `mpirun` with groups of ranks, each with its size and its arguments.
fn mpirun(groups: &[(usize, &str)]) -> Command {
    let mut command = Command::new("mpirun");
    command.args(FLAGS.split_whitespace()).stdin(Stdio::null());
    for (index, (ranks, arguments)) in groups.iter().enumerate() {
        command.args((index > 0).then_some(":"));
        command.args(["-n", &ranks.to_string(), env!("CARGO_BIN_EXE_inglenook")]);
        command.args(shlex::split(arguments).unwrap()).args(["--threads", "1"]);
    }
    command
}

fn finish(command: &mut Command) -> Run {
    command.output().unwrap().into()
}

#[test]
fn any_number_of_ranks_prints_what_one_process_prints() {
    for job in [
        "analyze -w 9 -H 3 -m 3,4,4",
        "analyze -w 8 --piles 4,4,3,2 --format json",
        "analyze -w 9 -H 3 -m 3,3,5",
        "analyze -w 1 -H 1 -m 1",
        "distances -w 9 --piles 5,5,4 --from '*|* 3|*'",
        "distances -w 6 -H 2 -m 4,2,2 --to '*|1234|*|*' --each",
    ] {
        let alone = run(job);
        assert_eq!(alone.code, 0);
        for ranks in 1..=4 {
            assert_eq!(finish(&mut mpirun(&[(ranks, job)])), alone, "{ranks} ranks: {job}");
        }
    }
}

#[test]
fn rank_0_writes_the_file_and_a_failed_write_fails_the_job() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let job = "distances -w 6 --each";
    let written = finish(&mut mpirun(&[(3, &format!("{job} --out '{}'", file.path().display()))]));
    assert_eq!((written.code, written.stdout.as_str()), (0, ""));
    assert_eq!(std::fs::read_to_string(file.path()).unwrap(), run(job).stdout);
    for path in ["/dev/full", "/no/such/folder"] {
        let failed = finish(&mut mpirun(&[(3, &format!("{job} --out {path}"))]));
        assert!(failed.code == 2 && failed.stderr.contains(path), "{failed:?}");
    }
}

#[test]
fn a_usage_error_on_one_rank_is_shown_and_hangs_none() {
    let run = finish(&mut mpirun(&[(1, "sweep -w 3 --shard 1/2"), (1, "sweep -w 3 --shard 0/2")]));
    assert!(run.code == 2 && run.stderr.contains("0/2"), "{run:?}");
}

#[test]
fn ranks_can_do_a_job_each() {
    let jobs = [
        "analyze -w 4 --format json --ranks separate",
        "analyze -w 5 --format json --ranks separate",
    ];
    let both = finish(&mut mpirun(&jobs.map(|job| (1, job))));
    assert_eq!((both.code, both.stdout.lines().count()), (0, 2));
    assert!(jobs.iter().all(|job| both.stdout.contains(&run(job).stdout)));
}

#[test]
fn under_the_launcher_of_another_mpi_each_rank_fails_with_the_cause() {
    let mut rank = common::command("analyze");
    rank.envs([("PMI_RANK", "0"), ("PMI_SIZE", "2"), ("MPI_LOCALNRANKS", "2")]);
    rank.envs([
        ("OMPI_MCA_ess_singleton_isolated", "1"),
        ("OMPI_MCA_pml", "ob1"),
        ("OMPI_MCA_btl", "self"),
    ]);
    let run = finish(&mut rank);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("started 2 and MPI found 1"), "{run:?}");
}

#[test]
fn a_message_that_has_to_be_split_arrives_whole() {
    // An odd length cuts through headers and chunks alike.
    let job = "distances -w 9 -H 3 -m 3,4,4";
    assert_eq!(finish(mpirun(&[(3, job)]).env("INGLENOOK_MPI_MESSAGE_BYTES", "1001")), run(job));
}

#[test]
fn an_error_on_any_rank_ends_them_all_with_one_message() {
    for (groups, code, cause) in [
        (&[(2, "analyze"), (1, "analyze --memory 1k")][..], 3, "--memory"),
        (&[(1, "distances --memory 1k"), (2, "distances")], 3, "--memory"),
        (
            &[(2, "analyze -w 10 -m 4,4,5"), (1, "analyze -w 10 -m 4,4,5 --time-limit 50ms")],
            3,
            "--time-limit",
        ),
        (&[(3, "distances --to '1|2'")], 2, "4 tracks"),
        (&[(3, "analyze --nonsense")], 2, "--nonsense"),
        (&[(2, "analyze --engine reference")], 2, "one process"),
        (&[(1, "analyze -w 7"), (1, "analyze")], 2, "different jobs"),
    ] {
        let run = finish(&mut mpirun(groups));
        assert_eq!((run.code, run.stderr.matches("error:").count()), (code, 1), "{run:?}");
        assert!(run.stderr.contains(cause), "{run:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_to_one_rank_ends_them_all() {
    use std::io::Read;

    let mut command = mpirun(&[(3, "distances -w 10 -m 4,4,5 --each")]);
    let mut launcher = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Once there is output, every rank is inside the search.
    launcher.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let ranks = finish(Command::new("pgrep").args(["-P", &launcher.id().to_string()])).stdout;
    assert_eq!(finish(Command::new("kill").args(["-TERM", ranks.lines().last().unwrap()])).code, 0);
    let run = Run::from(launcher.wait_with_output().unwrap());
    assert_eq!((run.code, run.stderr.matches("interrupted").count()), (130, 1), "{}", run.stderr);
}

#[test]
fn the_slurm_script_starts_a_shared_search() {
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/search-mpi.sh"));
    script
        .env("LAUNCHER", format!("mpirun {FLAGS} -n 2"))
        .env("INGLENOOK", env!("CARGO_BIN_EXE_inglenook"));
    assert_eq!(
        finish(script.args(["distances", "--to", "| | ? ? ? | 4 5 6 7 8"])),
        run("distances --to '||???|45678'")
    );
}
