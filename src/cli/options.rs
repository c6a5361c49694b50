//! Flags that several commands share.

use inglenook::control::{MAX_THREADS, parse_memory};
use inglenook::puzzle::{Layout, Pattern};
use inglenook::{Control, Engine, Result};

/// One layout. A flag that is left out keeps its classic value.
#[derive(clap::Args)]
#[command(next_help_heading = "Layout")]
pub struct LayoutArgs {
    /// How many wagons or cards [default: 8]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    wagons: Option<usize>,
    /// How many wagons the headshunt holds beside the engine [default: 3]
    #[arg(short = 'H', long, value_name = "N", allow_negative_numbers = true)]
    headshunt: Option<usize>,
    /// How many wagons each siding holds [default: 3,3,5]
    #[arg(short = 'm', long, value_name = "N,N,...", value_delimiter = ',', value_parser = number)]
    sidings: Option<Vec<usize>>,
    /// Play Cards in Piles, with piles of these capacities
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', value_parser = number, conflicts_with_all = ["headshunt", "sidings"])]
    piles: Option<Vec<usize>>,
    /// Names for wagons 1, 2, 3 and so on. Sets --wagons
    #[arg(long, value_name = "NAME,NAME,...", value_delimiter = ',')]
    names: Option<Vec<String>>,
}

/// An entry of a list, which people type with spaces after the commas.
pub fn number(text: &str) -> Result<usize, std::num::ParseIntError> {
    text.trim().parse()
}

impl LayoutArgs {
    pub fn layout(&self) -> Result<Layout> {
        let classic = Layout::classic();
        let wagons = self.wagons.or(self.names.as_ref().map(Vec::len)).unwrap_or(classic.wagons());
        let layout = match &self.piles {
            Some(piles) => Layout::cards(wagons, piles)?,
            None => Layout::inglenook(
                wagons,
                self.headshunt.unwrap_or(classic.capacities()[0]),
                self.sidings.as_deref().unwrap_or(classic.sidings()),
            )?,
        };
        match &self.names {
            Some(names) => layout.with_names(names),
            None => Ok(layout),
        }
    }
}

/// Reads the patterns given to a repeatable flag, or takes `default` if there are none.
pub fn patterns(
    layout: &Layout,
    flag: &str,
    texts: &[String],
    default: Pattern,
) -> Result<Vec<Pattern>> {
    if texts.is_empty() {
        return Ok(vec![default]);
    }
    texts.iter().map(|text| layout.pattern(text).map_err(|error| error.within(flag))).collect()
}

/// The means of a search.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct SearchArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    pub threads: Option<u16>,
    /// The most memory to use, such as 8G or 512M [default: nine tenths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
    /// Which search to use [default: fast]
    #[arg(long)]
    pub engine: Option<Engine>,
}

impl SearchArgs {
    /// A control with these means, which Ctrl-C and SIGTERM stop in good order.
    pub fn control(&self) -> Control {
        self.plain_control().with_stop_flag(super::signals::stop_flag())
    }

    /// The same for a command with nothing to save, which a signal ends at once.
    pub fn plain_control(&self) -> Control {
        let mut control = Control::default()
            .with_engine(self.engine.unwrap_or_default())
            .with_cluster(super::ranks::cluster());
        if let Some(threads) = self.threads {
            control = control.with_threads(threads.into());
        }
        if let Some(bytes) = self.memory {
            control = control.with_memory(bytes);
        }
        control
    }
}
