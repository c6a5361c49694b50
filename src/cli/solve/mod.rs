//! `inglenook solve`.

mod advice;
mod list;

use std::path::PathBuf;

use inglenook::plan::{self, Method, Outcome, Solver, is_random};
use inglenook::puzzle::{Layout, Pattern, Position};
use inglenook::report::Drawing;
use inglenook::{Control, Error, Result};
use num_bigint::BigUint;

use super::options::{Choices, LayoutArgs, SearchArgs, TimeArgs, one_of, patterns};
use super::output::note;
use super::printing::PrintArgs;
use super::progress::Bar;
use super::tables::counted;
use super::{Out, Reply};

const METHODS: &Choices<Method> = &[
    choice(Method::Optimal, "A shortest plan, by search"),
    choice(Method::Constructive, "The proof of the paper's Lemma 2, on any connected layout"),
    choice(Method::Shaker, "A planner with half that worst case, on any connected layout"),
    choice(Method::Inversion, "Rossini's bubble sort, for a train of five in the classic puzzle"),
];

const fn choice(method: Method, help: &'static str) -> (Method, &'static str, &'static str) {
    (method, method.name(), help)
}

/// Find a plan from a position to a goal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  inglenook solve --from '||478|16235' --to train --count
  inglenook solve --from random --format svg > plan.svg
  inglenook solve --piles 3,2,1 --problems items.csv
  inglenook solve -w 100 -H 5 -m 60,60,40 --from random --method shaker --format plan")]
#[command(group = clap::ArgGroup::new("starts").required(true))]
#[command(mut_arg("time_limit", |arg| arg.help(
    "Give up after this long, such as 10s or 5m, with the bound that has been proved"
)))]
pub struct Args {
    /// The start, or `random`. A ? is some wagon that the goal does not name
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true, group = "starts")]
    from: Option<String>,
    /// Solve each row of a CSV table with the column `from`, and perhaps `to` and a layout. - is standard input
    #[arg(long, value_name = "FILE", group = "starts", conflicts_with_all = ["seed", "given_format", "words"])]
    problems: Option<PathBuf>,
    /// Which random start and goal to draw [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The goal, or `random` for a train that is drawn from a bag. Repeat it for a union
    /// [default: the wagons in order, filled from the right]
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    to: Vec<String>,
    /// How to find the plan
    #[arg(long, value_parser = one_of(METHODS), default_value = "optimal")]
    method: Method,
    /// Count the shortest plans
    #[arg(long)]
    count: bool,
    /// Print every shortest plan, one to a line
    #[arg(long, conflicts_with_all = ["problems", "words"])]
    pub all: bool,
    #[command(flatten)]
    time: TimeArgs,
    /// How to print the plan [default: text]
    #[arg(long = "format", value_name = "FORMAT", value_enum)]
    given_format: Option<Format>,
    #[arg(skip)]
    format: Format,
    #[command(flatten)]
    pub printing: PrintArgs,
    /// Say each move in words, in the table
    #[arg(long)]
    words: bool,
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
    /// A picture of the goal, and of the tracks after each move
    Svg,
    /// Those pictures on pages
    Pdf,
}

/// One start, and its goals.
struct Problem {
    layout: Layout,
    start: Position,
    goals: Vec<Pattern>,
}

impl Args {
    pub fn run(mut self, out: Out) -> Result<Reply> {
        self.format = self.printing.format(self.given_format)?;
        self.check_flags()?;
        let control = self.time.limit(self.search.control());
        match &self.problems {
            Some(path) => self.solve_list(path, &control, out),
            None => self.solve_one(&self.problem()?, control, out),
        }
    }

    fn check_flags(&self) -> Result<()> {
        let shortest_only =
            [("--count", self.count), ("--all", self.all), ("--problems", self.problems.is_some())];
        match shortest_only.into_iter().find(|&(_, given)| given) {
            Some((flag, _)) if self.method != Method::Optimal => Err(Error::BadInput(format!(
                "{flag}: it is about shortest plans, which --method {} does not find",
                self.method
            ))),
            _ if self.all && !matches!(self.format, Format::Text | Format::Plan) => Err(
                Error::BadInput("--all: it prints one plan to a line, in no other --format".into()),
            ),
            _ if self.problems.is_some() && self.format != Format::Text => {
                Err(Error::BadInput("--problems: it writes a CSV table, and no picture".into()))
            }
            _ => Ok(()),
        }
    }

    fn problem(&self) -> Result<Problem> {
        let from = self.from.as_deref().unwrap_or_default();
        let layout = self.layout.layout_for_start("--from", from)?;
        let (random, typed): (Vec<_>, Vec<_>) =
            self.to.iter().cloned().partition(|it| is_random(it));
        let seed = match (is_random(from), !random.is_empty()) {
            (false, false) if self.seed.is_some() => {
                return Err(Error::BadInput(
                    "--seed: it needs --from random or --to random".into(),
                ));
            }
            (false, false) => 0,
            (true, false) => seed_or_new(self.seed, "start"),
            (_, true) => seed_or_new(self.seed, "puzzle"),
        };
        let mut goals = patterns(&layout, "--to", &typed, layout.default_goal())?;
        if !random.is_empty() {
            let train = plan::draw_train(&layout, seed);
            note(format_args!("the goal is drawn as {train}"));
            goals.truncate(typed.len());
            goals.push(train);
        }
        let start = if is_random(from) {
            plan::deal(&layout, seed)
        } else {
            layout.start(from, &goals).map_err(|error| error.within("--from"))?
        };
        Ok(Problem { layout, start, goals })
    }

    fn draws(&self) -> bool {
        !self.all && !matches!(self.format, Format::Plan | Format::Json)
    }

    fn solve_one(&self, problem: &Problem, mut control: Control, out: Out) -> Result<Reply> {
        let Problem { layout, start, goals } = problem;
        if self.draws() && self.method != Method::Optimal {
            // The longest plans take seconds to make, and a refusal should not wait for them.
            Drawing::check_size(layout, 0)?;
            let drawing = Drawing::memory_needed(self.method.most_moves(layout).unwrap_or(0));
            let plan = self.method.memory_needed(layout, goals.len()).unwrap_or(0);
            control.check_memory(drawing + plan, "the plan")?;
        }
        let bar = Bar::without_end();
        control = control.with_watcher({
            let bar = bar.clone();
            move |progress| {
                bar.show(0.0, || format!("at least {}", counted(progress.level, "move")))
            }
        });
        let mut solver = Solver::new(layout, goals, &control)?;
        let outcome = match solver.solve(start, self.method) {
            Err(error) if self.method == Method::Optimal => {
                bar.clear();
                return Err(self.unfinished(error, solver, problem));
            }
            found => found?,
        };
        // A count that does not finish does not cost the plan, so its error waits.
        let plans = self.count.then(|| solver.count(start)).transpose();
        bar.clear();
        if self.all {
            solver.each(start, |plan| Ok(writeln!(out, "{plan}").and_then(|()| out.flush())?))?;
        } else {
            let plans = plans.as_ref().ok().and_then(Option::as_ref);
            self.print(problem, &outcome, plans, out)?;
        }
        out.flush()?;
        let solution = match outcome {
            Outcome::Solved(solution) => solution,
            Outcome::Impossible(obstacle) => {
                note(format_args!("There is no plan. {obstacle}"));
                return Ok(Reply::No);
            }
        };
        if self.format == Format::Json {
            return plans.map(|_| Reply::Yes);
        }
        let verdict = if solution.optimal { "the fewest possible" } else { "not proved shortest" };
        note(format_args!("{}, {verdict}", counted(solution.plan.moves().len(), "move")));
        if let Some(plans) = plans? {
            let plural = if plans == 1_u8.into() { "" } else { "s" };
            // The other formats are read by programs, for which one more line would be an error.
            if self.format == Format::Text && !self.all {
                writeln!(out, "{plans} shortest plan{plural}")?;
            } else {
                note(format_args!("{plans} shortest plan{plural}"));
            }
        }
        Ok(Reply::Yes)
    }

    fn print(
        &self,
        problem: &Problem,
        outcome: &Outcome,
        plans: Option<&BigUint>,
        out: Out,
    ) -> Result<()> {
        let Problem { layout, start, goals } = problem;
        if self.format == Format::Json {
            // A goal that was drawn is not known to the caller.
            let to = goals.last().filter(|_| self.to.iter().any(|it| is_random(it)));
            let record = outcome.record_with_goal(self.method, start, to, plans);
            serde_json::to_writer(&mut *out, &record).map_err(std::io::Error::from)?;
            return Ok(writeln!(out)?);
        }
        let Some(solution) = outcome.solution() else { return Ok(()) };
        if self.format == Format::Plan {
            return Ok(writeln!(out, "{}", solution.plan)?);
        }
        let drawing = Drawing::new(layout, start, &solution.plan)?.with_goal(goals)?;
        let drawing = if self.words { drawing.with_words() } else { drawing };
        match self.format {
            Format::Latex => drawing.write_latex(out),
            Format::Svg => drawing.write_svg(out),
            Format::Pdf => drawing.write_pdf(self.printing.paper(), &self.search.control(), out),
            _ => drawing.write_text(out),
        }
    }
}

/// The seed that was given, or a new one, which is shown so that `what` can be drawn again.
pub fn seed_or_new(seed: Option<u64>, what: &str) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = plan::new_seed();
        note(format_args!("--seed {seed} draws this {what} again"));
        seed
    })
}
