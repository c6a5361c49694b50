//! The flags that make a grid: one for each of its keys.

use clap::builder::PossibleValue;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, Error};
use inglenook::sweep::Grid;
use itertools::Itertools;

pub struct GridArgs(pub Grid);

fn flags() -> [Arg; Grid::KEYS.len()] {
    let flag = |key: &'static str| Arg::new(key).long(key);
    let switch = |key| flag(key).action(ArgAction::SetTrue);
    // Each value is tried as it comes, so that a fault is shown beside its flag.
    let taking = |value, key| {
        flag(key).value_name(value).value_parser(move |text: &str| Grid::default().set(key, text))
    };
    let ranges = |key| taking("RANGES", key);
    let set = |key| taking("SET", key).allow_hyphen_values(true);
    let kinds = [
        ("connected", "Connected, by Theorem 1 or Lemma 2"),
        ("disconnected", "Not connected, by the same"),
        ("tightest", "Connected, but not with any one siding or pile shortened"),
        ("equal", "With all its sidings or piles of one length"),
    ];
    let kinds = kinds.map(|(name, help)| PossibleValue::new(name).help(help));
    let only = flag("only").value_name("KIND,...").value_delimiter(',').value_parser(kinds);
    [
        ranges("wagons").short('w').help("How many wagons or cards, such as 2..9 or 4,6,8 [default: 8]"),
        ranges("headshunt").short('H').help("The headshunts, such as 1..4 or 1..w [default: 3]"),
        ranges("s").short('s').help("Take every choice of s sidings, or of s + 1 piles, from one range"),
        ranges("sidings").short('m').help("The sidings: one range with -s, or else an entry for each, such as w-h+1,w-h+1 [default: 3,3,5]"),
        ranges("piles").conflicts_with_all(["headshunt", "sidings"]).help("Play Cards in Piles: one range with -s, or else an entry for each pile, such as w-1,w-1,1"),
        ranges("colours").alias("colors").help("Share the wagons evenly among so many colours, such as 2..3. With w or more, all differ"),
        only.action(ArgAction::Append).help("Keep only the layouts of these kinds"),
        taking("N", "sample").help("Keep only N layouts of each grid, drawn evenly. A larger sample contains a smaller one"),
        taking("N", "seed").help("Draw another sample [default: 0]"),
        switch("no-diameter").help("Give the counts and the connectivity alone, which need no search"),
        switch("by-shape").help("Add the radius and the mean distance"),
        set("from").help("Tabulate worst cases from these starts: anywhere, shuffled, reversed or a pattern [default with --to: anywhere]"),
        set("to").help("Tabulate worst cases to these goals: sorted, train, train:K, train:w/2 or a pattern [default with --from: sorted]"),
    ]
}

impl clap::Args for GridArgs {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("Grid").args(flags())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for GridArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut args = Self(Grid::default());
        args.update_from_arg_matches(matches).map(|()| args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for key in Grid::KEYS {
            if matches.value_source(key) == Some(ValueSource::CommandLine)
                && let Some(values) = matches.get_raw(key)
            {
                let text = values.map(|value| value.display()).join(",");
                self.0.set(key, &text).expect("each value has been tried");
            }
        }
        Ok(())
    }
}
