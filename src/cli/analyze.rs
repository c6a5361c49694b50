//! `inglenook analyze`.

use std::path::PathBuf;

use inglenook::Result;
use inglenook::analysis::{Record, Wanted, analyze_saving, forecast};
use inglenook::search::ByShape;
use itertools::Itertools;

use super::options::{LayoutArgs, ScratchArgs, SearchArgs, TimeArgs};
use super::output::{self, Format};
use super::{Out, Reply, progress};

/// Count a layout's positions, edges and components, and find its exact diameter
///
/// For a layout that cannot always be solved, it also says why, and what would cure it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook analyze -w 10 -H 3 -m 4,4,5")]
#[command(mut_arg("time_limit", |arg| arg.help(
    "Stop after this long, such as 90s or 10m, with the longest distance found"
)))]
pub struct Args {
    /// Give the counts alone, which need no search
    #[arg(long)]
    no_diameter: bool,
    /// Add the radius, the mean distance, the pairs at each distance, and each shape's eccentricity
    #[arg(long, conflicts_with = "no_diameter")]
    by_shape: bool,
    /// Save the work in this folder as it goes, and take it up again from there
    #[arg(long, value_name = "DIR", conflicts_with = "no_diameter")]
    checkpoint: Option<PathBuf>,
    /// Say whether the job fits, and about what memory, disk and time it takes, and do not do it
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    time: TimeArgs,
    /// How to print the record
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    disk: ScratchArgs,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        let layout = self.layout.layout()?;
        let wanted = match (self.no_diameter, self.by_shape) {
            (true, _) => Wanted::Counts,
            (false, false) => Wanted::Diameter,
            (false, true) => Wanted::ByShape,
        };
        let control = self.time.limit(self.disk.apply(self.search.control())?);
        if self.dry_run {
            output::forecast(out, self.format, &forecast(&layout, wanted, &control)?, &control)?;
            return Ok(Reply::Yes);
        }
        let checkpoint = self.checkpoint.as_deref();
        if checkpoint.is_some() && layout.has_alike() {
            output::note("--checkpoint is not used: a search with alike wagons saves no work");
        }
        let job = |control: &_| analyze_saving(&layout, wanted, checkpoint, control);
        let record = progress::with_bar(control, job)?;
        match self.format {
            Format::Json => output::json(out, &record.to_json())?,
            Format::Text => print_text(out, &record)?,
        }
        if let Some(contradiction) = record.contradiction() {
            output::note(format_args!("This contradicts the paper: {contradiction}."));
            return Ok(Reply::No);
        }
        record.limit.map_or(Ok(Reply::Yes), Err)
    }
}

fn print_text(out: Out, record: &Record) -> Result<()> {
    let mut object = record.to_json();
    for key in ["pairs", "shapes", "evidence", "version"] {
        object[key].take();
    }
    if record.searches == 0 {
        object["searches"].take();
    }
    output::fields(out, &object)?;
    record.by_shape.as_ref().map_or(Ok(()), |by_shape| print_by_shape(out, by_shape))
}

fn print_by_shape(out: Out, by_shape: &ByShape) -> Result<()> {
    let pairs = by_shape.pairs.iter().map(ToString::to_string).collect_vec();
    let width = pairs.iter().map(String::len).fold("pairs".len(), usize::max);
    writeln!(out, "\nmoves  {:>width$}", "pairs")?;
    for (moves, pairs) in pairs.iter().enumerate() {
        writeln!(out, "{moves:>5}  {pairs:>width$}")?;
    }
    writeln!(out, "\neccentricity  antipodes  shape")?;
    for row in &by_shape.shapes {
        let shape = row.shape.iter().format(" ");
        writeln!(out, "{:>12}  {:>9}  {shape}", row.eccentricity, row.antipodes)?;
    }
    Ok(())
}
