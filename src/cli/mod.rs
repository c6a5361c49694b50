//! The command line: a file for each command. This is the only code that prints.

mod analyze;
mod completions;
mod datasets;
mod deal;
mod design;
mod destination;
mod distances;
mod export;
mod merge;
mod options;
mod output;
mod plot;
mod printing;
mod progress;
mod ranks;
mod replay;
mod reproduce;
mod signals;
mod solve;
mod sweep;
mod table;
mod tables;
mod verify;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use inglenook::cluster::Launch;
use inglenook::{Error, Result, Setting};

use self::destination::Destination;
use self::ranks::Ranks;

/// Exact connectivity, distances and diameters of inglenook shunting puzzles and Cards in Piles.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
enum Command {
    Reproduce(reproduce::Args),
    Analyze {
        #[command(flatten)]
        args: analyze::Args,
        #[command(flatten)]
        shared: Shared,
    },
    Design(design::Args),
    Distances {
        #[command(flatten)]
        args: distances::Args,
        #[command(flatten)]
        shared: Shared,
    },
    Solve(solve::Args),
    Replay(replay::Args),
    Deal(deal::Args),
    Sweep(Box<sweep::Args>),
    Merge(merge::Args),
    Table(table::Args),
    Plot(Box<plot::Args>),
    Verify(verify::Args),
    Export(export::Args),
    Completions(completions::Args),
}

// The flags of the commands that ranks can share. A doc comment would replace the command's own.
#[derive(Clone, clap::Args)]
struct Shared {
    /// Write the results here, not to standard output. Under a launcher, rank 0 writes them
    #[arg(short, long, value_name = "FILE", help_heading = None::<&str>)]
    out: Option<PathBuf>,
    /// What the processes of a launcher do [default: join, but separate under srun without MPI]
    #[arg(long, value_enum, help_heading = "Resources")]
    ranks: Option<Ranks>,
}

/// How a command that ran to its end answered.
enum Reply {
    Yes,
    /// There is no plan, a plan is illegal, or a result contradicts a theorem or another table.
    No,
}

/// Where results go.
type Out<'a> = &'a mut (dyn Write + Send);

impl Command {
    fn is_dry_run(&self) -> bool {
        match self {
            Self::Analyze { args, .. } => args.dry_run,
            Self::Distances { args, .. } => args.dry_run,
            _ => false,
        }
    }

    /// The file that takes a plan or a deck.
    fn out(&self) -> Option<PathBuf> {
        match self {
            Self::Solve(solve::Args { printing, .. })
            | Self::Replay(replay::Args { printing, .. })
            | Self::Deal(deal::Args { printing, .. }) => printing.out.clone(),
            _ => None,
        }
    }

    fn run(self, out: Out) -> Result<Reply> {
        match self {
            Self::Reproduce(args) => args.run(out),
            Self::Analyze { args, .. } => args.run(out),
            Self::Design(args) => args.run(out),
            Self::Distances { args, .. } => args.run(out),
            Self::Solve(args) => args.run(out),
            Self::Replay(args) => args.run(out),
            Self::Deal(args) => args.run(out),
            Self::Sweep(args) => args.run(out),
            Self::Merge(args) => args.run(out),
            Self::Table(args) => args.run(out),
            Self::Plot(args) => args.run(),
            Self::Verify(args) => args.run(out),
            Self::Export(args) => args.run(out),
            Self::Completions(args) => args.run(out),
        }
    }
}

pub fn run() -> ExitCode {
    signals::listen();
    Setting::spell_as(output::flag);
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(usage) => return ExitCode::from(explain(&usage)),
    };
    let shared = match &command {
        Command::Analyze { shared, .. } | Command::Distances { shared, .. } => shared.clone(),
        // The other commands are each process's own: a launcher may start one for each shard.
        _ => Shared { out: command.out(), ranks: Some(Ranks::Separate) },
    };
    let job = || exit_code(ranks::cluster().finish(execute(command, shared.out)));
    ExitCode::from(ranks::together(shared.ranks, job).unwrap_or_else(|error| {
        let_rank_0_speak_first();
        exit_code(Err(error))
    }))
}

/// Prints the help, the version or a usage error, and gives the exit code.
fn explain(usage: &clap::Error) -> u8 {
    if usage.use_stderr() {
        let_rank_0_speak_first();
    }
    let _ = usage.print();
    usage.exit_code() as u8
}

/// Ranks that have not joined cannot agree on who reports an error. If rank 0 has it too, `mpirun`
/// ends the others during this pause, and so it is shown once.
fn let_rank_0_speak_first() {
    if Launch::detect().is_some_and(|launch| launch.rank > 0 && !launch.by_slurm) {
        std::thread::sleep(Duration::from_secs(3));
    }
}

fn execute(command: Command, path: Option<PathBuf>) -> Result<Reply> {
    if ranks::is_silent() {
        return command.run(&mut io::sink());
    }
    let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
        return run_buffered(command, io::stdout());
    };
    if command.is_dry_run() && destination::holds_a_result(&path) {
        output::note(format_args!("A dry run leaves {} as it is.", path.display()));
        return run_buffered(command, io::stdout());
    }
    let mut file = Destination::open(&path)?;
    let is_record = match &command {
        Command::Solve(args) => !args.all,
        _ => matches!(command, Command::Analyze { .. }),
    };
    let answer = run_buffered(command, &mut file);
    // A record that tells of a limit is whole, and a listing that has met one is not.
    let is_limit = matches!(answer, Err(Error::TooLarge(_) | Error::TimedOut(_)));
    if answer.is_ok() || is_record && is_limit {
        file.close()?;
    }
    answer
}

fn run_buffered(command: Command, out: impl Write + Send) -> Result<Reply> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let answer = command.run(&mut out).and_then(|answer| signals::check().map(|()| answer));
    // A record that could not be written matters more than the limit that it tells of.
    match out.flush() {
        Err(cause) if answer.is_ok() || cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(cause.into())
        }
        _ => answer,
    }
}

fn exit_code(answer: Result<Reply>) -> u8 {
    match answer {
        Ok(Reply::Yes) => 0,
        Ok(Reply::No) => 1,
        Err(error) if error.is_closed_pipe() => 0,
        Err(error) => {
            output::note(format_args!("error: {error}"));
            match error {
                Error::BadInput(_) | Error::File { .. } | Error::Output(_) => 2,
                Error::TooLarge(_) | Error::TimedOut(_) => 3,
                Error::Internal(_) => 4,
                Error::Interrupted => 130,
            }
        }
    }
}
