//! Flags that several commands share.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use inglenook::control::{MAX_THREADS, Scratch, parse_memory};
use inglenook::plan::is_random;
use inglenook::puzzle::{Description, Layout, Pattern, parse_capacities};
use inglenook::{Control, Engine, Error, Result};

use super::output::note;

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
    /// How many wagons each siding holds, as 5,3,3 or 5-3-3 [default: 3,3,5]
    #[arg(short = 'm', long, value_name = "N,N,...")]
    sidings: Option<Vec<Capacities>>,
    /// Play Cards in Piles, with piles of these capacities
    #[arg(long, value_name = "N,N,...", conflicts_with_all = ["headshunt", "sidings"])]
    piles: Option<Vec<Capacities>>,
    /// Names for wagons 1, 2, 3 and so on. Wagons with one name are alike. Sets --wagons
    #[arg(long, value_name = "NAME,NAME,...", value_delimiter = ',')]
    names: Option<Vec<String>>,
    /// Share the wagons evenly among N names, in runs: five in two colours are a,a,a,b,b
    #[arg(
        long,
        alias = "colors",
        value_name = "N",
        allow_negative_numbers = true,
        conflicts_with = "names"
    )]
    colours: Option<usize>,
}

/// The list that one use of a flag gives.
#[derive(Clone)]
pub struct Capacities(Vec<usize>);

impl FromStr for Capacities {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_capacities(text).map(Self)
    }
}

impl Capacities {
    /// The lists of all the uses of a flag, end to end.
    pub fn joined(lists: &[Self]) -> Vec<usize> {
        lists.iter().flat_map(|list| &list.0).copied().collect()
    }
}

impl LayoutArgs {
    pub fn description(&self) -> Description {
        Description {
            wagons: self.wagons,
            headshunt: self.headshunt,
            sidings: self.sidings.as_deref().map(Capacities::joined),
            piles: self.piles.as_deref().map(Capacities::joined),
            names: self.names.clone(),
            colours: self.colours,
        }
    }

    pub fn layout(&self) -> Result<Layout> {
        self.description().layout()
    }

    /// The same, but without `-w` and `--names` the start, which was found at `place`, may name the
    /// wagons itself. Standard error then says how it was read.
    pub fn layout_for_start(&self, place: impl Display, start: &str) -> Result<Layout> {
        let description = self.description();
        if is_random(start) || !description.leaves_wagons_to(start) {
            return description.layout();
        }
        // A fault of the tracks is not the start's.
        description.with_wagons(1)?;
        let layout = description.layout_for_start(start).map_err(|error| error.within(place))?;
        Description::of_wagons_named(&layout).into_iter().for_each(note);
        Ok(layout)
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

/// How long a job may take.
#[derive(clap::Args)]
pub struct TimeArgs {
    /// Give up after this long, such as 90s or 10m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub time_limit: Option<Duration>,
}

impl TimeArgs {
    pub fn limit(&self, control: Control) -> Control {
        match self.time_limit {
            Some(limit) => control.with_time_limit(limit),
            None => control,
        }
    }
}

/// The means of a search.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct SearchArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    pub threads: Option<u16>,
    /// The most memory for the whole process, such as 8G or 512M [default: nine tenths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
    /// Which search to use [default: fast]
    #[arg(long, value_parser = one_of(ENGINES))]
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
        control.with_process_memory(self.memory).with_disk_watcher(|folder| {
            note(format_args!(
                "The search does not fit in its memory, so it is using the disk at {}",
                folder.display()
            ));
        })
    }
}

/// The disk, for a command whose searches can use it.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct ScratchArgs {
    /// Where a search keeps what does not fit in --memory, or `none` [default: TMPDIR, or /var/tmp]
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<Scratch>,
}

impl ScratchArgs {
    pub fn apply(&self, control: Control) -> Result<Control> {
        control.with_scratch(self.scratch.clone().unwrap_or_default())
    }
}

const ENGINES: &Choices<Engine> = &[
    (Engine::Fast, "fast", "The bit-parallel search"),
    (Engine::Reference, "reference", "The textbook search, written from the paper's definitions"),
];

/// The values of a flag, each with its name and its line of help.
pub type Choices<T> = [(T, &'static str, &'static str)];

/// Reads a flag whose values are those of one of the library's types.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static Choices<T>,
) -> impl TypedValueParser<Value = T> {
    let values = choices.iter().map(|&(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(values).map(|typed| {
        let chosen = choices.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(&typed));
        chosen.expect("the parser admits only these names").0
    })
}
