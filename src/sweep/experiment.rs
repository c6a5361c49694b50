//! Experiment files: the flags of a sweep, kept in TOML.

use std::path::{Path, PathBuf};
use std::{fmt::Display, str::FromStr, time::Duration};

use clap::ValueEnum;
use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Grid, Shard, Sweep, Table, read};
use crate::control::{Control, Engine, MAX_THREADS, parse_memory};
use crate::error::{Error, Result, bad_input};

/// One or more grids, and how to run them. Each field is the flag of that name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Experiment {
    /// The grids. A layout that is in several is computed once.
    pub grids: Vec<Grid>,
    /// The table's file.
    pub out: Option<PathBuf>,
    /// The file that takes the time of each layout.
    pub timings: Option<PathBuf>,
    /// The part to compute.
    pub shard: Option<Shard>,
    /// The time that each layout may take.
    pub time_limit: Option<Duration>,
    /// The bytes that the searches may take, all together.
    pub memory: Option<u64>,
    /// How many threads work.
    pub threads: Option<u16>,
    /// Which search does the work.
    pub engine: Option<Engine>,
}

impl Experiment {
    /// Reads an experiment file.
    pub fn read(path: &Path) -> Result<Self> {
        let text = read::decode(&std::fs::read(path).map_err(Error::file(path))?)?;
        Self::parse(&String::from_utf8_lossy(&text)).map_err(|error| error.within(path.display()))
    }

    /// Reads the text of an experiment file. The keys of a grid that stand above the first
    /// `[[grid]]` are defaults for every grid, or the only grid if there is no such heading.
    pub fn parse(text: &str) -> Result<Self> {
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        let line = |byte: usize| format!("line {}", read::line_at(text.as_bytes(), byte));
        let document = DeTable::parse(text).map_err(|error| {
            let hint = "text goes in quotes, as in wagons = \"2..9\"";
            Error::BadInput(format!("this is not TOML: {} ({hint})", error.message()))
                .within(line(error.span().map_or(0, |span| span.start)))
        })?;
        let section = |keys: &DeTable, mut experiment: Option<&mut Self>| {
            let mut grid = Grid::default();
            for (key, value) in keys.iter().sorted_by_key(|(key, _)| key.span().start) {
                let name = key.get_ref().replace('_', "-");
                if name != "grid" || experiment.is_none() {
                    set(&mut grid, experiment.as_deref_mut(), &name, value.get_ref()).map_err(
                        |error| error.within(format!("{}: {key}", line(key.span().start))),
                    )?;
                }
            }
            Ok::<_, Error>(grid)
        };
        let mut experiment = Self::default();
        let defaults = section(document.get_ref(), Some(&mut experiment))?;
        for heading in document.get_ref().get("grid").map_or(&[][..], one_or_many) {
            let DeValue::Table(keys) = heading.get_ref() else {
                bad_input!(
                    "{}: a grid starts with the heading [[grid]]",
                    line(heading.span().start)
                )
            };
            experiment.grids.push(section(keys, None)?.or(&defaults));
        }
        if experiment.grids.is_empty() {
            if defaults == Grid::default() {
                bad_input!("there is no grid: it needs keys such as wagons = \"2..9\"");
            }
            experiment.grids.push(defaults);
        }
        Ok(experiment)
    }

    /// Lays flags over every grid.
    pub fn overrule(&mut self, flags: &Grid) -> Result<()> {
        self.grids = self.grids.iter().map(|grid| flags.or(grid)).collect();
        if flags.headshunt.is_some() && self.grids.iter().all(|grid| grid.piles.is_some()) {
            bad_input!(
                "--headshunt: the experiment has only Cards in Piles, which has no headshunt"
            );
        }
        Ok(())
    }

    /// Lists the layouts of this experiment's shard.
    pub fn sweep(&self) -> Result<Sweep> {
        Sweep::new(&self.grids, self.shard.unwrap_or_default(), self.time_limit)
    }

    /// Computes the whole table in memory, with the threads, memory and engine of `control`.
    pub fn run(&self, control: &Control) -> Result<Table> {
        let mut table = Table::default();
        self.sweep()?.run(&mut table, control, &mut ())?;
        Ok(table)
    }
}

fn one_or_many<'a, 'i>(value: &'a Spanned<DeValue<'i>>) -> &'a [Spanned<DeValue<'i>>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

/// Sets one key. Under a `[[grid]]` heading there is no `experiment` to set.
fn set(
    grid: &mut Grid,
    experiment: Option<&mut Experiment>,
    key: &str,
    value: &DeValue,
) -> Result<()> {
    let text = || as_typed(value);
    let whole = || {
        experiment.ok_or_else(|| {
            Error::BadInput("it is for the whole sweep, so it goes above the first [[grid]]".into())
        })
    };
    match key {
        "wagons" => grid.wagons = Some(text()?.parse()?),
        "headshunt" => grid.headshunt = Some(text()?.parse()?),
        "s" => grid.s = Some(text()?.parse()?),
        "sidings" => grid.sidings = Some(text()?.parse()?),
        "piles" => grid.piles = Some(text()?.parse()?),
        "only" => grid.only = Some(text()?.split(',').map(word).try_collect()?),
        "sample" => grid.sample = Some(parse(&text()?)?),
        "seed" => grid.seed = Some(parse(&text()?)?),
        "no-diameter" => grid.no_diameter = Some(parse(&text()?)?),
        "out" => whole()?.out = Some(text()?.into()),
        "timings" => whole()?.timings = Some(text()?.into()),
        "shard" => whole()?.shard = Some(text()?.parse()?),
        "time-limit" => whole()?.time_limit = Some(*parse::<humantime::Duration>(&text()?)?),
        "memory" => whole()?.memory = Some(parse_memory(&text()?)?),
        "engine" => whole()?.engine = Some(word(&text()?)?),
        "threads" => match parse::<u16>(&text()?)? {
            threads if (1..=MAX_THREADS).contains(&threads.into()) => {
                whole()?.threads = Some(threads)
            }
            threads => bad_input!("{threads} is not from 1 to {MAX_THREADS}"),
        },
        _ => bad_input!(
            "unknown key; a grid has wagons, headshunt, s, sidings, piles, only, sample, seed and no-diameter, and a sweep has out, timings, shard, time-limit, memory, threads and engine"
        ),
    }
    if grid.piles.is_some() && (grid.headshunt.is_some() || grid.sidings.is_some()) {
        bad_input!("a grid has piles, or a headshunt and sidings, but not both");
    }
    Ok(())
}

/// A value as it would be typed after its flag.
fn as_typed(value: &DeValue) -> Result<String> {
    Ok(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Array(list) => list
            .iter()
            .map(|entry| as_typed(entry.get_ref()))
            .process_results(|mut all| all.join(","))?,
        other => bad_input!("a {} cannot stand here", other.type_str()),
    })
}

fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.trim().parse().map_err(|cause| Error::BadInput(format!("{text:?}: {cause}")))
}

fn word<T: ValueEnum>(text: &str) -> Result<T> {
    T::from_str(text.trim(), true).map_err(|_| {
        let words = T::value_variants().iter().flat_map(T::to_possible_value).collect_vec();
        let words = words.iter().map(|word| word.get_name()).join(", ");
        Error::BadInput(format!("{text:?} is not one of {words}"))
    })
}
