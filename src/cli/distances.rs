//! `inglenook distances`.

use inglenook::Result;
use inglenook::puzzle::{Layout, Pattern};
use inglenook::search::{self, Distances};
use itertools::Itertools;
use serde_json::json;

use super::options::{LayoutArgs, SearchArgs, patterns};
use super::output::{self, Format, integer};
use super::{Answer, Out, progress};

/// Find the fewest moves from each start to the nearest goal
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook distances --from '||???|?????' --to '||???|45678'")]
pub struct Args {
    /// The starts. Repeat it for a union [default: anywhere]
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    from: Vec<String>,
    /// The goals. Repeat it for a union [default: the wagons in order, filled from the right]
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    to: Vec<String>,
    /// Print a CSV table of every start and its moves, not the summary
    #[arg(long, conflicts_with = "format")]
    each: bool,
    /// Print that table's rows with N moves only
    #[arg(long, value_name = "N", conflicts_with = "format")]
    at: Option<usize>,
    /// How to print the summary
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
        let starts = patterns(&layout, "--from", &self.from, Pattern::anywhere(&layout))?;
        let goals = patterns(&layout, "--to", &self.to, layout.default_goal())?;
        let control = self.search.control();
        if self.each || self.at.is_some() {
            // The header waits for the first row, so that a refusal prints none. No name can hold
            // a comma or a quote, so no cell needs quoting.
            let (mut line, mut digits) = (String::from("start,moves\n"), itoa::Buffer::new());
            search::each_start(&layout, &starts, &goals, self.at, &control, |start, moves| {
                layout.show_into(start, &mut line);
                line.extend([
                    ",",
                    moves.map(|moves| digits.format(moves)).unwrap_or_default(),
                    "\n",
                ]);
                out.write_all(line.as_bytes())?;
                line.clear();
                Ok(())
            })?;
            write!(out, "{line}")?;
        } else {
            let found = progress::with_bar(control, |control| {
                search::distances(&layout, &starts, &goals, control)
            })?;
            summary(out, self.format, &layout, &found)?;
        }
        Ok(Answer::Yes)
    }
}

fn summary(out: Out, format: Format, layout: &Layout, found: &Distances) -> Result<()> {
    let hardest = found.hardest.iter().map(|start| layout.show(start)).collect_vec();
    if format == Format::Json {
        let object = json!({
            "starts": integer(&found.starts()),
            "unreachable": integer(&found.unreachable),
            "worst": found.worst(),
            "histogram": found.histogram.iter().map(integer).collect_vec(),
            "hardest": hardest,
        });
        return output::json(out, &object);
    }
    writeln!(out, "starts       {}\nunreachable  {}", found.starts(), found.unreachable)?;
    if let Some(worst) = found.worst() {
        let width = found.starts().to_string().len().max("starts".len());
        writeln!(out, "worst        {worst}\n\nmoves  {:>width$}", "starts")?;
        for (moves, starts) in found.histogram.iter().enumerate() {
            writeln!(out, "{moves:>5}  {starts:>width$}")?;
        }
        writeln!(out, "\nhardest\n  {}", hardest.join("\n  "))?;
    }
    Ok(())
}
