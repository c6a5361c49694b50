//! The command line: a file for each command. This is the only code that prints.

mod analyze;
mod completions;
mod design;
mod distances;
mod export;
mod merge;
mod options;
mod output;
mod plot;
mod progress;
mod ranks;
mod replay;
mod reproduce;
mod signals;
mod solve;
mod sweep;
mod tables;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use inglenook::{Error, Result};

/// Exact connectivity, distances and diameters of inglenook shunting puzzles and Cards in Piles.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
enum Command {
    Reproduce(reproduce::Args),
    Analyze(analyze::Args),
    Design(design::Args),
    Distances(distances::Args),
    Solve(solve::Args),
    Replay(replay::Args),
    Sweep(Box<sweep::Args>),
    Merge(merge::Args),
    Plot(plot::Args),
    Export(export::Args),
    Completions(completions::Args),
}

/// How a command that ran to its end answered.
enum Answer {
    Yes,
    /// There is no plan, a plan is illegal, or a result contradicts a theorem or another table.
    No,
}

/// Where results go.
type Out<'a> = &'a mut (dyn Write + Send);

impl Command {
    fn run(self, out: Out) -> Result<Answer> {
        match self {
            Self::Reproduce(args) => args.run(out),
            Self::Analyze(args) => args.run(out),
            Self::Design(args) => args.run(out),
            Self::Distances(args) => args.run(out),
            Self::Solve(args) => args.run(out),
            Self::Replay(args) => args.run(out),
            Self::Sweep(args) => args.run(out),
            Self::Merge(args) => args.run(out),
            Self::Plot(args) => args.run(),
            Self::Export(args) => args.run(out),
            Self::Completions(args) => args.run(out),
        }
    }
}

pub fn run() -> ExitCode {
    signals::listen();
    let command = Command::try_parse();
    // The other commands are each process's own: a launcher may start one for each shard.
    let is_shared = matches!(command, Ok(Command::Analyze(_) | Command::Distances(_)) | Err(_));
    let job = || match command {
        Ok(command) => exit_code(execute(command)),
        Err(usage) => {
            if !ranks::is_silent() {
                let _ = usage.print();
            }
            let _ = ranks::cluster().finish(Ok(()));
            usage.exit_code() as u8
        }
    };
    ExitCode::from(if is_shared {
        ranks::together(job).unwrap_or_else(|error| exit_code(Err(error)))
    } else {
        job()
    })
}

fn execute(command: Command) -> Result<Answer> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let answer =
        if ranks::is_silent() { command.run(&mut io::sink()) } else { command.run(&mut out) };
    let flushed = out.flush();
    ranks::cluster().finish(answer.and_then(|answer| Ok(flushed.map(|()| answer)?)))
}

fn exit_code(answer: Result<Answer>) -> u8 {
    match answer {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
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
