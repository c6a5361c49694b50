//! `inglenook solve`.

use inglenook::plan::{self, Method, Outcome, Solution};
use inglenook::puzzle::{Layout, Position};
use inglenook::report::Drawing;
use inglenook::{Error, Result};
use serde_json::json;

use super::options::{LayoutArgs, SearchArgs, patterns};
use super::tables::counted;
use super::{Answer, Out, output, progress};

/// Find a plan from a position to a goal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  inglenook solve --from '||478|16235' --to '||???|45678'
  inglenook solve --from random --format svg > plan.svg
  inglenook solve -w 100 -H 5 -m 60,60,40 --from random --method shaker --format plan")]
pub struct Args {
    /// The start, or `random`
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: String,
    /// Which random start to draw [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The goal. Repeat it for a union [default: the wagons in order, filled from the right]
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    to: Vec<String>,
    /// How to find the plan
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// How to print the plan
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A table of the position after each move
    #[default]
    Text,
    /// The moves alone, as `replay` reads them
    Plan,
    /// One object, for programs
    Json,
    /// The table as a LaTeX array
    Latex,
    /// A picture of the tracks after each move
    Svg,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Answer> {
        let layout = self.layout.layout()?;
        let start = self.start(&layout)?;
        let goals = patterns(&layout, "--to", &self.to, layout.default_goal())?;
        if !matches!(self.format, Format::Plan | Format::Json) && self.method != Method::Optimal {
            // The longest plans take seconds to make, and a refusal should not wait for them.
            Drawing::check_size(&layout, 0)?;
        }
        let outcome = progress::with_bar(self.search.plain_control(), |control| {
            plan::solve(&layout, &start, &goals, self.method, control)
        })?;
        let drawing = |solution: &Solution| Drawing::new(&layout, &start, &solution.plan);
        match (&outcome, self.format) {
            (_, Format::Json) => output::json(out, &self.object(&layout, &start, &outcome))?,
            (Outcome::Solved(solution), Format::Plan) => writeln!(out, "{}", solution.plan)?,
            (Outcome::Solved(solution), Format::Text) => drawing(solution)?.write_text(out)?,
            (Outcome::Solved(solution), Format::Latex) => drawing(solution)?.write_latex(out)?,
            (Outcome::Solved(solution), Format::Svg) => drawing(solution)?.write_svg(out)?,
            (Outcome::Impossible(_), _) => {}
        }
        out.flush()?;
        match outcome {
            Outcome::Solved(Solution { plan, optimal, .. }) => {
                let moves = counted(plan.moves().len(), "move");
                let verdict = if optimal { "the fewest possible" } else { "not proved shortest" };
                if self.format != Format::Json {
                    output::note(format_args!("{moves}, {verdict}"));
                }
                Ok(Answer::Yes)
            }
            Outcome::Impossible(obstacle) => {
                output::note(format_args!("There is no plan. {obstacle}"));
                Ok(Answer::No)
            }
        }
    }

    fn start(&self, layout: &Layout) -> Result<Position> {
        match (self.from.trim().eq_ignore_ascii_case("random"), self.seed) {
            (true, Some(seed)) => Ok(plan::deal(layout, seed)),
            (true, None) => {
                let seed = fastrand::u64(..1_000_000_000);
                output::note(format_args!("--seed {seed} draws this start again"));
                Ok(plan::deal(layout, seed))
            }
            (false, Some(_)) => Err(Error::BadInput("--seed: it needs --from random".into())),
            (false, None) => layout.position(&self.from).map_err(|error| error.within("--from")),
        }
    }

    fn object(&self, layout: &Layout, start: &Position, outcome: &Outcome) -> serde_json::Value {
        let (solution, obstacle) = match outcome {
            Outcome::Solved(solution) => (Some(solution), None),
            Outcome::Impossible(obstacle) => (None, Some(obstacle)),
        };
        json!({
            "method": self.method.to_string(),
            "from": layout.show(start),
            "end": solution.map(|solution| layout.show(&solution.end)),
            "moves": solution.map(|solution| solution.plan.moves().len()),
            "plan": solution.map(|solution| solution.plan.to_string()),
            "optimal": solution.is_some_and(|solution| solution.optimal),
            "obstacle": obstacle,
        })
    }
}
