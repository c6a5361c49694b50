//! `inglenook distances`.

use inglenook::puzzle::{Layout, Pattern, Position};
use inglenook::search::{self, At, Forecast, Within};
use inglenook::{Control, Result};
use itertools::Itertools;

use super::options::{LayoutArgs, ScratchArgs, SearchArgs, TimeArgs, patterns};
use super::output::{self, Format};
use super::{Out, Reply, progress};

/// Find the fewest moves from each start to the nearest goal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  inglenook distances --from shuffled --to train
  inglenook distances -w 16 --piles 16,16,16 --within 10")]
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
    /// Print only that table's rows with N moves, or with the most
    #[arg(long, value_name = "N|worst", conflicts_with = "format")]
    at: Option<At>,
    /// Stop after N moves. It costs what those levels cost, on a layout of any size
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    within: Option<usize>,
    /// Say whether the search fits, and about how long it takes, and do not do it
    #[arg(long, conflicts_with = "within")]
    pub dry_run: bool,
    #[command(flatten)]
    time: TimeArgs,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    disk: ScratchArgs,
}

/// What is asked: the distances from these starts to these goals.
struct Query {
    layout: Layout,
    starts: Vec<Pattern>,
    goals: Vec<Pattern>,
    within: Option<usize>,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        let layout = self.layout.layout()?;
        let starts = patterns(&layout, "--from", &self.from, Pattern::anywhere(&layout))?;
        let goals = patterns(&layout, "--to", &self.to, layout.default_goal())?;
        let query = Query { layout, starts, goals, within: self.within };
        let control = self.time.limit(self.disk.apply(self.search.control())?);
        if self.dry_run {
            let Query { layout, starts, goals, .. } = &query;
            let lists_all = self.each && self.at.is_none();
            let forecast = if lists_all { Forecast::of_listing } else { Forecast::of_distances };
            let forecast = forecast(layout, starts, goals, &control)?;
            output::forecast(out, self.format, &forecast, &control)?;
            return Ok(Reply::Yes);
        }
        if let Some(at) = self.at.or(self.each.then_some(At::Every)) {
            query.print_rows(out, at, &control)?;
        } else {
            let found = progress::with_bar(control, |control| query.summary(control))?;
            match self.format {
                Format::Json => query.print_json(out, &found)?,
                Format::Text => query.print_text(out, &found)?,
            }
        }
        Ok(Reply::Yes)
    }
}

impl Query {
    fn print_rows(&self, out: Out, at: At, control: &Control) -> Result<()> {
        let Self { layout, starts, goals, within } = self;
        // No name can hold a comma or a quote, so no cell needs quoting.
        let format = |start: &Position, moves: Option<usize>, text: &mut String| {
            layout.show_into(start, text);
            text.push(',');
            if let Some(moves) = moves {
                text.push_str(itoa::Buffer::new().format(moves));
            }
            text.push('\n');
        };
        // The header waits for the first row, so that a refusal prints none.
        let mut header = "start,moves\n";
        let mut write = |rows: &str| Ok(write!(out, "{}{rows}", std::mem::take(&mut header))?);
        if let Some(most) = *within {
            let moves = at.within(most)?;
            search::each_start_within(layout, starts, goals, moves, control, |start, moves| {
                let mut row = String::new();
                format(start, Some(moves), &mut row);
                write(&row)
            })?;
        } else {
            search::write_starts(layout, starts, goals, at, control, format, &mut write)?;
        }
        write("")
    }

    fn summary(&self, control: &Control) -> Result<Within> {
        let Self { layout, starts, goals, within } = self;
        match *within {
            Some(most) => search::distances_within(layout, starts, goals, most, control),
            None => search::distances(layout, starts, goals, control).map(Within::from),
        }
    }

    fn print_json(&self, out: Out, found: &Within) -> Result<()> {
        let object = match (&found.finished, self.within) {
            (Some(whole), None) => whole.to_json(&self.starts, &self.goals),
            _ => found.to_json(&self.starts, &self.goals),
        };
        output::json(out, &object)
    }

    fn print_text(&self, out: Out, found: &Within) -> Result<()> {
        const NEXT_LINE: &str = "\n             ";
        writeln!(out, "from         {}", self.starts.iter().format(NEXT_LINE))?;
        writeln!(out, "to           {}", self.goals.iter().format(NEXT_LINE))?;
        let remark =
            if self.layout.has_alike() { " (all counts tell alike wagons apart)" } else { "" };
        writeln!(out, "starts       {}{remark}", found.starts())?;
        if self.within.is_some() {
            writeln!(out, "beyond       {}", found.beyond)?;
        }
        if let Some(whole) = &found.finished {
            writeln!(out, "unreachable  {}", whole.unreachable)?;
            if let Some((worst, mean)) = whole.worst().zip(whole.mean()) {
                writeln!(out, "worst        {worst}\nmean         {mean}")?;
            }
        }
        if let Some(largest) = found.histogram.iter().max() {
            let width = largest.to_string().len().max("starts".len());
            writeln!(out, "\nmoves  {:>width$}", "starts")?;
            for (moves, starts) in found.histogram.iter().enumerate() {
                writeln!(out, "{moves:>5}  {starts:>width$}")?;
            }
        }
        if let Some(whole) = found.finished.as_ref().filter(|whole| !whole.hardest.is_empty()) {
            writeln!(out, "\nhardest\n  {}", whole.hardest.iter().format("\n  "))?;
        }
        Ok(())
    }
}
