//! `inglenook deal`.

use std::ops::RangeInclusive;

use inglenook::Result;
use inglenook::plan::{Dealing, is_random, parse_moves};
use inglenook::report::{Drawing, print_cards, write_cards};

use super::options::{LayoutArgs, SearchArgs, TimeArgs, patterns};
use super::printing::PrintArgs;
use super::solve::seed_or_new;
use super::{Out, Reply, output};

/// Deal a deck of puzzles of a chosen difficulty
#[derive(clap::Args)]
#[command(after_help = "Examples:
  inglenook deal --to random --chain --answers --moves 12..17 --format pdf --out evening.pdf
  inglenook deal --moves 17 --count 5 | inglenook solve --problems -")]
pub struct Args {
    /// The starts to draw from. Repeat it for a union
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true, default_value = "shuffled")]
    from: Vec<String>,
    /// The goal, or `random` for a train that each card draws for itself
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true, default_value = "train")]
    to: String,
    /// The moves that a shortest plan must have: 15, 12..17, 12.. or ..17
    #[arg(long, value_name = "RANGE", value_parser = parse_moves, default_value = "1..")]
    moves: RangeInclusive<usize>,
    /// How many puzzles to deal
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Start each card where the plan of the one before ends. It needs --to random
    #[arg(long)]
    chain: bool,
    /// Add each card's plan: as a column, or in print as a sheet at the end
    #[arg(long)]
    answers: bool,
    /// Which deck to deal [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    time: TimeArgs,
    /// How to print the deck [default: csv]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    pub printing: PrintArgs,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A table of from, to and moves, which `solve --problems` reads
    #[default]
    Csv,
    /// One picture of all the cards, each with its start and its goal
    Svg,
    /// Pages of those cards, with lines to cut along
    Pdf,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        let layout = self.layout.layout()?;
        let format = self.printing.format(self.format)?;
        let goal = (!is_random(&self.to)).then(|| layout.pattern(&self.to));
        let goal = goal.transpose().map_err(|error| error.within("--to"))?;
        let starts = patterns(&layout, "--from", &self.from, layout.default_goal())?;
        if format != Format::Csv {
            Drawing::check_size(&layout, 0)?;
        }
        let control = self.time.limit(self.search.control());
        let seed = seed_or_new(self.seed, "deck");
        let Self { moves, chain, answers, .. } = self;
        let dealing =
            Dealing { starts, goal, moves, count: self.count as usize, seed, chain, answers };
        let deck = dealing.deal(&layout, &control)?;
        match format {
            Format::Csv => deck.write_csv(out)?,
            Format::Svg => write_cards(&deck, out)?,
            Format::Pdf => print_cards(&deck, self.printing.paper(), &control, out)?,
        }
        out.flush()?;
        deck.remark().into_iter().for_each(output::note);
        Ok(Reply::Yes)
    }
}
