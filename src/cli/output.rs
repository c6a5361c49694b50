//! The forms that results and remarks take.

use std::fmt::Display;
use std::io::{self, Write};

use bytesize::ByteSize;
use inglenook::search::Forecast;
use inglenook::{Control, Result, Setting};
use itertools::Itertools;
use serde_json::Value;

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

/// The flag by which messages call a setting.
pub fn flag(setting: Setting) -> String {
    match setting {
        Setting::SidingCount => "-s".into(),
        _ => format!("--{}", setting.name().replace('_', "-")),
    }
}

/// Writes a line to standard error, which, unlike `eprintln!`, may have been closed.
pub fn note(line: impl Display) {
    if !super::ranks::is_silent() {
        let _ = writeln!(io::stderr(), "{line}");
    }
}

/// Writes one JSON object, on one line.
pub fn json(out: Out, object: &Value) -> Result<()> {
    Ok(writeln!(out, "{object}")?)
}

/// Writes an object for people: a line for each field that is not null.
pub fn fields(out: Out, object: &Value) -> Result<()> {
    let fields = object.as_object().into_iter().flatten();
    let width = fields.clone().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, value) in fields {
        let value = match value {
            Value::Null => continue,
            Value::String(text) => text.clone(),
            Value::Array(list) => list.iter().join(" "),
            bare => bare.to_string(),
        };
        writeln!(out, "{name:<width$}  {value}")?;
    }
    Ok(())
}

/// Writes the answer of a dry run.
pub fn forecast(out: Out, format: Format, forecast: &Forecast, control: &Control) -> Result<()> {
    let mut object = forecast.to_json(control);
    if format == Format::Json {
        return json(out, &object);
    }
    for key in ["memory", "scratch", "written"] {
        if let Some(bytes @ 1..) = object[key].as_u64() {
            object[key] = format!("{bytes} ({})", ByteSize(bytes)).into();
        }
    }
    fields(out, &object)
}
