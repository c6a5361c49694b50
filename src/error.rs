//! The ways in which a job can end without an answer.

use std::{io, path::PathBuf, time::Duration};

use crate::setting::Setting;

/// Why a call gave no answer. "There is no plan" and "the graph is disconnected" are answers.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input makes no sense. The message names the [`Setting`], cell or line, and the cause.
    #[error("{0}")]
    BadInput(String),
    /// The job is past a limit of size or memory. The message gives the need and the limit.
    #[error("{0}")]
    TooLarge(String),
    /// The job ran for longer than it was allowed.
    #[error("the job needs more than its {}; raise {}", humantime::format_duration(*.0), Setting::TimeLimit)]
    TimedOut(Duration),
    /// The job was told to stop.
    #[error("interrupted")]
    Interrupted,
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        source: io::Error,
    },
    /// The stream that takes the results could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// A result failed one of the checks that it makes on itself, and is withheld.
    #[error("a self-check failed, so the program or the machine is at fault: {0}")]
    Internal(String),
}

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// For `map_err`: blames an I/O error on the file at `path`.
    pub fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| match source.kind() {
            io::ErrorKind::OutOfMemory => {
                Self::TooLarge(format!("{}: it does not fit in memory", path.into().display()))
            }
            _ => Self::File { path: path.into(), source },
        }
    }

    /// Whether the reader of the results has gone, as `head` does when it has seen enough.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Says where bad input was found: a [`Setting`], a line or a cell.
    #[must_use]
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::BadInput(cause) => Self::BadInput(format!("{place}: {cause}")),
            other => other,
        }
    }
}

/// Returns [`Error::BadInput`] with a formatted message.
macro_rules! bad_input {
    ($($message:tt)*) => { return Err($crate::Error::BadInput(format!($($message)*))) };
}

/// Returns [`Error::TooLarge`] with a formatted message.
macro_rules! too_large {
    ($($message:tt)*) => { return Err($crate::Error::TooLarge(format!($($message)*))) };
}

pub(crate) use {bad_input, too_large};

/// "1 move" or "2 moves", for a message.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
