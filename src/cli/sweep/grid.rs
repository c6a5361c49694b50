//! The flags that make a grid.

use inglenook::sweep::{Filter, Grid, Ranges};

use crate::cli::options::{Choices, one_of};

#[derive(clap::Args)]
#[command(next_help_heading = "Grid")]
pub struct GridArgs {
    /// How many wagons or cards, such as 2..9 or 4,6,8 [default: 8]
    #[arg(short, long, value_name = "RANGES")]
    wagons: Option<Ranges>,
    /// The headshunts, such as 1..4 or 1..w [default: 3]
    #[arg(short = 'H', long, value_name = "RANGES")]
    headshunt: Option<Ranges>,
    /// Take every choice of s sidings, or of s + 1 piles, from one range
    #[arg(short, long, value_name = "RANGES")]
    s: Option<Ranges>,
    /// The sidings: one range with -s, or else an entry for each, such as w-h+1,w-h+1 [default: 3,3,5]
    #[arg(short = 'm', long, value_name = "RANGES")]
    sidings: Option<Ranges>,
    /// Play Cards in Piles: one range with -s, or else an entry for each pile, such as w-1,w-1,1
    #[arg(long, value_name = "RANGES", conflicts_with_all = ["headshunt", "sidings"])]
    piles: Option<Ranges>,
    /// Share the wagons evenly among so many colours, such as 2..3. With w or more, all differ
    #[arg(long, alias = "colors", value_name = "RANGES")]
    colours: Option<Ranges>,
    /// Keep only the layouts of these kinds
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = one_of(FILTERS))]
    only: Option<Vec<Filter>>,
    /// Keep only N layouts of each grid, drawn evenly. A larger sample contains a smaller one
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Draw another sample [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give the counts and the connectivity alone, which need no search
    #[arg(long)]
    no_diameter: bool,
    /// Add the radius and the mean distance
    #[arg(long)]
    by_shape: bool,
    /// Tabulate worst cases from these starts: anywhere, shuffled, reversed or a pattern [default with --to:
    /// anywhere]
    #[arg(long, value_name = "SET", allow_hyphen_values = true)]
    from: Option<String>,
    /// Tabulate worst cases to these goals: sorted, train, train:K, train:w/2 or a pattern [default
    /// with --from: sorted]
    #[arg(long, value_name = "SET", allow_hyphen_values = true)]
    to: Option<String>,
}

const FILTERS: &Choices<Filter> = &[
    (Filter::Connected, "connected", "Connected, by Theorem 1 or Lemma 2"),
    (Filter::Disconnected, "disconnected", "Not connected, by the same"),
    (Filter::Tightest, "tightest", "Connected, but not with any one siding or pile shortened"),
    (Filter::Equal, "equal", "With all its sidings or piles of one length"),
];

impl From<GridArgs> for Grid {
    fn from(args: GridArgs) -> Self {
        Self {
            wagons: args.wagons,
            headshunt: args.headshunt,
            s: args.s,
            sidings: args.sidings,
            piles: args.piles,
            colours: args.colours,
            only: args.only,
            sample: args.sample,
            seed: args.seed,
            no_diameter: args.no_diameter.then_some(true),
            by_shape: args.by_shape.then_some(true),
            from: args.from,
            to: args.to,
        }
    }
}
