//! `inglenook deal`.

use std::ops::RangeInclusive;
use std::time::Duration;

use inglenook::Result;
use inglenook::plan::Deck;
use inglenook::report::{Drawing, write_cards};

use super::options::{LayoutArgs, SearchArgs, patterns};
use super::solve::seed_or_new;
use super::tables::counted;
use super::{Answer, Out, output};

/// Deal a deck of puzzles of a chosen difficulty
#[derive(clap::Args)]
#[command(after_help = "Examples:
  inglenook deal --moves 12..17 --format svg > cards.svg
  inglenook deal --moves 17 --count 5 | inglenook solve --problems -")]
pub struct Args {
    /// The starts to draw from. Repeat it for a union
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true, default_value = "shuffled")]
    from: Vec<String>,
    /// The goal
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true, default_value = "train")]
    to: String,
    /// The moves that a shortest plan must have: 15, 12..17, 12.. or ..17
    #[arg(long, value_name = "RANGE", value_parser = range, default_value = "1..")]
    moves: RangeInclusive<usize>,
    /// How many puzzles to deal
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Which deck to deal [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give up after this long, such as 90s or 10m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// How to print the deck
    #[arg(long, value_enum, default_value_t)]
    format: Format,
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
    /// Cards to print, each with its start and its goal
    Svg,
}

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let end = |text: &str, default| match text.trim() {
        "" => Ok(default),
        number => number.parse().or(Err("give a number, or a range such as 12..17")),
    };
    let (fewest, most) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let range = end(fewest, 1)?..=end(most, usize::MAX)?;
    if range.is_empty() { Err("the smaller number comes first") } else { Ok(range) }
}

impl Args {
    pub fn run(self, out: Out) -> Result<Answer> {
        let layout = self.layout.layout()?;
        let goal = layout.pattern(&self.to).map_err(|error| error.within("--to"))?;
        let starts = patterns(&layout, "--from", &self.from, goal.clone())?;
        let count = self.count as usize;
        if self.format == Format::Svg {
            Drawing::check_size(&layout, 0)?;
        }
        let mut control = self.search.control();
        if let Some(limit) = self.time_limit {
            control = control.with_time_limit(limit);
        }
        let seed = seed_or_new(self.seed, "deck");
        let deck = Deck::deal(&layout, &starts, &goal, self.moves, count, seed, &control)?;
        match self.format {
            Format::Csv => deck.write_csv(out)?,
            Format::Svg => write_cards(&deck, out)?,
        }
        out.flush()?;
        if deck.puzzles().is_empty() {
            output::note("no start needs that number of moves; `distances` says what they need");
        } else if deck.puzzles().len() < count {
            let dealt = counted(deck.puzzles().len(), "start");
            output::note(format_args!("too few: that is all of them, {dealt} and not {count}"));
        }
        Ok(Answer::Yes)
    }
}
