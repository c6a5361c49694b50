//! `inglenook replay`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use inglenook::plan::Plan;
use inglenook::puzzle::Pattern;
use inglenook::report::Drawing;
use inglenook::{Control, Error, Result};

use super::options::{LayoutArgs, patterns};
use super::printing::PrintArgs;
use super::{Out, Reply, output};

/// Play a plan by the rules alone, and say where it ends
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  inglenook replay --from '||478|16235' --plan 'm3 p2 m2 p3' --to '164|*|*|*'"
)]
#[command(group = clap::ArgGroup::new("moves").required(true))]
pub struct Args {
    /// The start. A ? is some wagon that the goal does not name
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
    /// How to print the result [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    pub printing: PrintArgs,
    /// Say each move in words, in a table of the positions
    #[arg(long)]
    words: bool,
    #[command(flatten)]
    layout: LayoutArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The number of moves, and where they end
    #[default]
    Text,
    /// One object, for programs
    Json,
    /// A table of the position after each move
    Table,
    /// That table as a LaTeX array
    Latex,
    /// A picture of the tracks after each move
    Svg,
    /// Those pictures on pages
    Pdf,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        let format = self.printing.format(self.format)?;
        let layout = self.layout.layout_for_start("--from", &self.from)?;
        let goals = patterns(&layout, "--to", &self.to, Pattern::anywhere(&layout))?;
        let start = layout.start(&self.from, &goals).map_err(|error| error.within("--from"))?;
        let plan = self.read_plan()?;
        let end = match plan.replay(&layout, &start) {
            Ok(end) => end,
            Err(derailment) => {
                let before = layout.show(&derailment.reached);
                output::note(format_args!("{derailment}\nthe position before it is {before}"));
                return Ok(Reply::No);
            }
        };
        let drawing = || {
            let drawing = Drawing::new(&layout, &start, &plan)?;
            let drawing = drawing.with_goal(if self.to.is_empty() { &[] } else { &goals })?;
            Result::<_>::Ok(if self.words { drawing.with_words() } else { drawing })
        };
        match format {
            Format::Text if !self.words => {
                writeln!(out, "moves  {}\nend    {end}", plan.moves().len())?
            }
            Format::Json => output::json(out, &plan.record(&end))?,
            Format::Text | Format::Table => drawing()?.write_text(out)?,
            Format::Latex => drawing()?.write_latex(out)?,
            Format::Svg => drawing()?.write_svg(out)?,
            Format::Pdf => drawing()?.write_pdf(self.printing.paper(), &Control::default(), out)?,
        }
        if goals.iter().any(|goal| goal.matches(&end)) {
            return Ok(Reply::Yes);
        }
        output::note(format_args!("the plan is legal, but misses the goal: it ends at {end}"));
        Ok(Reply::No)
    }

    fn read_plan(&self) -> Result<Plan> {
        match &self.plan_file {
            Some(path) => {
                let (source, name) = open(path)?;
                Plan::read(source, name)
            }
            None => {
                let text = self.plan.as_deref().unwrap_or_default();
                text.parse().map_err(|error: Error| error.within("--plan"))
            }
        }
    }
}

/// A file, or standard input for `-`, and what messages call it.
pub fn open(path: &Path) -> Result<(Box<dyn Read>, &Path)> {
    if path.as_os_str() == "-" {
        return Ok((Box::new(io::stdin()), "standard input".as_ref()));
    }
    Ok((Box::new(File::open(path).map_err(Error::file(path))?), path))
}
