//! `inglenook analyze`.

use std::time::Duration;

use inglenook::analysis::{FIELDS, Value, Wanted, analyze};
use inglenook::{Result, theory};
use itertools::Itertools;
use serde_json::json;

use super::options::{LayoutArgs, SearchArgs};
use super::output::{self, Format};
use super::{Answer, Out, progress};

/// Count a layout's positions, edges and components, and find its exact diameter
///
/// For a layout that cannot always be solved, it also says why, and what would cure it.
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
        let mut fields = FIELDS.into_iter().zip(record.values().map(json)).collect_vec();
        let obstacle = theory::obstacle(&layout).filter(|_| record.connected() != Some(true));
        fields.extend(explanation(obstacle));
        if self.format == Format::Text && record.searches > 0 {
            fields.push(("searches", json!(record.searches)));
        }
        print_fields(out, self.format, &fields)?;
        if let Some(contradiction) = record.contradiction() {
            output::note(format_args!("This contradicts the paper: {contradiction}."));
            return Ok(Answer::No);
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

/// The fields that say why a layout fails, which are null for one that works.
pub fn explanation(obstacle: Option<theory::Obstacle>) -> [(&'static str, serde_json::Value); 2] {
    [
        ("obstacle", json!(obstacle.as_ref().map(theory::Obstacle::to_string))),
        ("cure", json!(obstacle.as_ref().map(theory::Obstacle::cure))),
    ]
}

/// Prints one JSON object, or for people a line for each field that is not null.
pub fn print_fields(out: Out, format: Format, fields: &[(&str, serde_json::Value)]) -> Result<()> {
    if format == Format::Json {
        return output::json(out, &fields.iter().cloned().collect());
    }
    let width = fields.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, value) in fields {
        let value = match value {
            serde_json::Value::Null => continue,
            serde_json::Value::String(text) => text.clone(),
            serde_json::Value::Array(list) => list.iter().join(" "),
            bare => bare.to_string(),
        };
        writeln!(out, "{name:<width$}  {value}")?;
    }
    Ok(())
}
