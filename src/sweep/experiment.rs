//! An experiment: some grids, and how to run them.

use std::path::PathBuf;
use std::time::Duration;

use super::{Grid, Shard, Sweep, Table, Timed, Watcher};
use crate::control::{Control, Engine, MAX_THREADS, Scratch, parse_memory};
use crate::error::{Result, bad_input};
use crate::grid::parse;
use crate::setting::Setting::Headshunt;

/// One or more grids, and how to run them. Each field is the key of that name in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Experiment {
    /// The grids. A layout that is in several is computed once.
    pub grids: Vec<Grid>,
    /// The table's file.
    pub out: Option<PathBuf>,
    /// The file that takes the time of each layout.
    pub timings: Option<PathBuf>,
    /// The folder in which the work on unfinished layouts is saved.
    pub checkpoint: Option<PathBuf>,
    /// The part to compute.
    pub shard: Option<Shard>,
    /// The time that each layout may take.
    pub time_limit: Option<Duration>,
    /// The bytes that the table and the searches may take, all together.
    pub memory: Option<u64>,
    /// Where a search keeps what does not fit in that.
    pub scratch: Option<Scratch>,
    /// How many threads work.
    pub threads: Option<u16>,
    /// Which search does the work.
    pub engine: Option<Engine>,
}

impl Experiment {
    /// The keys that are for the whole sweep.
    const KEYS: [&str; 9] = [
        "out",
        "timings",
        "checkpoint",
        "shard",
        "time-limit",
        "memory",
        "scratch",
        "threads",
        "engine",
    ];

    /// The key of a grid or of a sweep that `typed` stands for, in any of its spellings.
    pub fn key(typed: &str) -> Result<&'static str> {
        let plain = if typed == "colors" { "colours".into() } else { typed.replace('_', "-") };
        let listed = |keys: &[&str]| {
            let (last, others) = keys.split_last().expect("there are keys");
            format!("{} and {last}", others.join(", "))
        };
        match Grid::KEYS.iter().chain(&Self::KEYS).find(|&&key| key == plain) {
            Some(key) => Ok(key),
            None => bad_input!(
                "unknown key; a grid has {}, and a sweep has {}",
                listed(Grid::KEYS),
                listed(&Self::KEYS)
            ),
        }
    }

    /// Sets one of those for the whole sweep, from the text that would follow its flag.
    pub(super) fn set(&mut self, key: &str, text: &str) -> Result<()> {
        match key {
            "out" => self.out = Some(text.into()),
            "timings" => self.timings = Some(text.into()),
            "checkpoint" => self.checkpoint = Some(text.into()),
            "shard" => self.shard = Some(text.parse()?),
            "time-limit" => self.time_limit = Some(parse::<humantime::Duration>(text)?.into()),
            "memory" => self.memory = Some(parse_memory(text)?),
            "scratch" => self.scratch = Some(parse(text)?),
            "threads" => match text.parse() {
                Ok(threads @ 1..) if usize::from(threads) <= MAX_THREADS => {
                    self.threads = Some(threads)
                }
                _ => bad_input!("{text} is not from 1 to {MAX_THREADS}"),
            },
            "engine" => self.engine = Some(text.parse()?),
            _ => unreachable!("{key} is no key of a sweep"),
        }
        Ok(())
    }

    /// Lays what `grid` gives over every grid.
    pub fn overrule(&mut self, grid: &Grid) -> Result<()> {
        self.grids = self.grids.iter().map(|own| grid.or(own)).collect();
        if grid.headshunt.is_some() && self.grids.iter().all(|own| own.piles.is_some()) {
            bad_input!(
                "{Headshunt}: the experiment has only Cards in Piles, which has no headshunt"
            );
        }
        Ok(())
    }

    /// `control`, with the engine and the threads that the experiment names, and with no more
    /// memory than either of them allows.
    pub fn control(&self, control: &Control) -> Control {
        let mut control = control.clone();
        if let Some(engine) = self.engine {
            control = control.with_engine(engine);
        }
        if let Some(threads) = self.threads {
            control = control.with_threads(threads.into());
        }
        if let Some(bytes) = self.memory.filter(|&bytes| bytes < control.memory()) {
            control = control.with_memory(bytes);
        }
        control
    }

    /// The same, with the scratch space that it names.
    pub fn means(&self, control: &Control) -> Result<Control> {
        let control = self.control(control);
        match self.scratch.clone() {
            Some(scratch) => control.with_scratch(scratch),
            None => Ok(control),
        }
    }

    /// Lists the layouts of this experiment's shard.
    pub fn sweep(&self) -> Result<Sweep> {
        Sweep::new(self, &self.control(&Control::default()))
    }

    /// Computes the whole table in memory, under [`self.control(control)`](Self::control). It
    /// writes no table: [`run_with_files`](Self::run_with_files) does.
    pub fn run(&self, control: &Control) -> Result<Table> {
        let control = self.means(control)?;
        let mut table = Table::default();
        Sweep::new(self, &control)?.run(&mut table, &control, &mut ())?;
        Ok(table)
    }

    /// The same, but the table at `out` is taken up and written, and so are the `timings`.
    pub fn run_with_files(&self, control: &Control, watcher: &mut dyn Watcher) -> Result<Table> {
        let control = self.means(control)?;
        let sweep = Sweep::new(self, &control)?;
        let Some(path) = self.out.as_ref().filter(|path| path.as_os_str() != "-") else {
            let mut table = Table::default();
            sweep.run(&mut table, &control, &mut Timed::new(watcher, self.timings.as_deref())?)?;
            return Ok(table);
        };
        let mut file = sweep.open(path, &control)?;
        file.save()?;
        sweep.fill(&mut file, &control, &mut Timed::new(watcher, self.timings.as_deref())?)?;
        Ok(file.into_table())
    }
}
