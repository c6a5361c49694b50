//! `inglenook replay`.

use std::{fs::File, io, path::PathBuf};

use inglenook::plan::Plan;
use inglenook::puzzle::Pattern;
use inglenook::{Error, Result};
use serde_json::json;

use super::options::{LayoutArgs, patterns};
use super::output::{self, Format};
use super::{Answer, Out};

/// Play a plan by the rules alone, and say where it ends
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  inglenook replay --from '||478|16235' --plan 'm3 p2 m2 p3' --to '164|*|*|*'"
)]
#[command(group = clap::ArgGroup::new("moves").required(true))]
pub struct Args {
    /// The start
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: String,
    /// The moves, such as 'm3 p2 home m2 p3 home', or '0>2 1>0' for cards
    #[arg(long, value_name = "TEXT", group = "moves")]
    plan: Option<String>,
    /// A file of moves, or - for standard input
    #[arg(long, value_name = "FILE", group = "moves")]
    plan_file: Option<PathBuf>,
    /// Check that the plan ends here. Repeat it for a union
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    to: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    layout: LayoutArgs,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Answer> {
        let layout = self.layout.layout()?;
        let start = layout.position(&self.from).map_err(|error| error.within("--from"))?;
        let goals = patterns(&layout, "--to", &self.to, Pattern::anywhere(&layout))?;
        let plan = self.read_plan()?;
        let end = match plan.replay(&layout, &start) {
            Ok(end) => end,
            Err(derailment) => {
                let before = layout.show(&derailment.reached);
                output::note(format_args!("{derailment}\nthe position before it is {before}"));
                return Ok(Answer::No);
            }
        };
        let (moves, shown) = (plan.moves().len(), layout.show(&end));
        match self.format {
            Format::Text => writeln!(out, "moves  {moves}\nend    {shown}")?,
            Format::Json => output::json(out, &json!({ "moves": moves, "end": shown }))?,
        }
        if goals.iter().any(|goal| goal.matches(&end)) {
            return Ok(Answer::Yes);
        }
        output::note(format_args!("the plan is legal, but misses the goal: it ends at {shown}"));
        Ok(Answer::No)
    }

    fn read_plan(&self) -> Result<Plan> {
        match &self.plan_file {
            Some(path) if path.as_os_str() == "-" => {
                Plan::read(io::stdin(), "standard input".as_ref())
            }
            Some(path) => Plan::read(File::open(path).map_err(Error::file(path))?, path),
            None => {
                let text = self.plan.as_deref().unwrap_or_default();
                text.parse().map_err(|error: Error| error.within("--plan"))
            }
        }
    }
}
