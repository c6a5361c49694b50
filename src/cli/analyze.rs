//! `inglenook analyze`.

use std::time::Duration;

use inglenook::Result;
use inglenook::analysis::{FIELDS, Record, Value, Wanted, analyze};
use itertools::Itertools;

use super::options::{LayoutArgs, SearchArgs};
use super::output::{self, Format};
use super::{Answer, Out, progress};

/// Count a layout's positions, edges and components, and find its exact diameter
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook analyze -w 10 -H 3 -m 4,4,5")]
pub struct Args {
    /// Give the counts alone, which need no search
    #[arg(long)]
    no_diameter: bool,
    /// Stop after this long, such as 90s or 10m, with the longest distance found
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// How to print the record
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Answer> {
        let layout = self.layout.layout()?;
        let wanted = if self.no_diameter { Wanted::Counts } else { Wanted::Diameter };
        let mut control = self.search.control();
        if let Some(limit) = self.time_limit {
            control = control.with_time_limit(limit);
        }
        let record = progress::with_bar(control, |control| analyze(&layout, wanted, control))?;
        match self.format {
            Format::Text => text(out, &record)?,
            Format::Json => {
                output::json(out, &FIELDS.into_iter().zip(record.values().map(json)).collect())?
            }
        }
        record.limit.map_or(Ok(Answer::Yes), Err)
    }
}

fn json(value: Value) -> serde_json::Value {
    match value {
        Value::Null => serde_json::Value::Null,
        Value::Flag(flag) => flag.into(),
        Value::Count(count) => output::integer(&count),
        Value::List(list) => list.into(),
        Value::Text(text) => text.into(),
    }
}

fn text(out: Out, record: &Record) -> Result<()> {
    for (field, value) in FIELDS.into_iter().zip(record.values()) {
        let value = match value {
            Value::Null => continue,
            Value::Flag(flag) => flag.to_string(),
            Value::Count(count) => count.to_string(),
            Value::List(list) => list.iter().join(" "),
            Value::Text(text) => text,
        };
        writeln!(out, "{field:<20} {value}")?;
    }
    if record.searches > 0 {
        writeln!(out, "{:<20} {}", "searches", record.searches)?;
    }
    Ok(())
}
