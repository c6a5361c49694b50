//! The forms that results and remarks take.

use std::fmt::Display;
use std::io::{self, Write};

use inglenook::{Result, Setting};
use num_bigint::BigUint;

use super::Out;

/// The formats that most commands offer.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One object, for programs
    Json,
}

/// A message of the library, with its settings called by their flags.
pub fn with_flags(message: impl Display) -> String {
    Setting::respell(&message.to_string(), |setting| match setting {
        Setting::SidingCount => "-s".into(),
        _ => format!("--{}", setting.name().replace('_', "-")),
    })
}

/// Writes a line to standard error, which, unlike `eprintln!`, may have been closed.
pub fn note(line: impl Display) {
    if !super::ranks::is_silent() {
        let _ = writeln!(io::stderr(), "{}", with_flags(line));
    }
}

/// Writes one JSON object, on one line.
pub fn json(out: Out, object: &serde_json::Value) -> Result<()> {
    Ok(writeln!(out, "{object}")?)
}

/// A bare JSON integer, exact at any size.
pub fn integer(count: &BigUint) -> serde_json::Value {
    serde_json::Value::Number(count.to_string().parse().expect("digits are a JSON number"))
}
