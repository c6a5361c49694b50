//! Experiment files: the settings of a sweep, kept in TOML.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer};
use toml::Spanned;

use super::{Experiment, Filter, Grid, Ranges, Shard};
use crate::control::{Engine, MAX_THREADS, Scratch, parse_memory};
use crate::error::{Error, Result, bad_input};
use crate::sheet;

const KEYS: &str = "a grid has wagons, headshunt, s, sidings, piles, colours, only, sample, seed, no-diameter, by-shape, from and to, and a sweep has out, timings, checkpoint, shard, time-limit, memory, scratch, threads and engine";

/// The keys at the top of a file, or under one `[[grid]]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Keys {
    wagons: Key<Ranges>,
    headshunt: Key<Ranges>,
    s: Key<Ranges>,
    sidings: Key<Ranges>,
    piles: Key<Ranges>,
    #[serde(alias = "colors")]
    colours: Key<Ranges>,
    only: Key<Filters>,
    sample: Key<usize>,
    seed: Key<u64>,
    #[serde(alias = "no_diameter")]
    no_diameter: Key<bool>,
    #[serde(alias = "by_shape")]
    by_shape: Key<bool>,
    from: Key<String>,
    to: Key<String>,

    // These are for the top alone.
    out: Key<PathBuf>,
    timings: Key<PathBuf>,
    checkpoint: Key<PathBuf>,
    shard: Key<Shard>,
    #[serde(alias = "time_limit")]
    time_limit: Key<humantime::Duration>,
    memory: Key<Memory>,
    scratch: Key<Scratch>,
    threads: Key<Threads>,
    engine: Key<EngineName>,
    grid: Option<Spanned<Grids>>,
}

/// A value, if the key is there, and where in the text it is.
type Key<T> = Option<Spanned<Typed<T>>>;

fn value<T>(key: Key<T>) -> Option<T> {
    key.map(|key| key.into_inner().0)
}

fn place<T>(key: &Option<Spanned<T>>) -> Option<usize> {
    key.as_ref().map(|key| key.span().start)
}

impl Experiment {
    /// Reads an experiment file.
    pub fn read(path: &Path) -> Result<Self> {
        let text = sheet::decode(&std::fs::read(path).map_err(Error::file(path))?)?;
        Self::parse(&String::from_utf8_lossy(&text)).map_err(|error| error.within(path.display()))
    }

    /// Reads the text of an experiment file. The keys of a grid that stand above the first
    /// `[[grid]]` are defaults for every grid, or the only grid if there is no such heading.
    pub fn parse(text: &str) -> Result<Self> {
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
        let document = toml::Deserializer::parse(text).map_err(|error| {
            let (line, cause) = (line_at(text, start(&error)).0, error.message());
            let hint = "text goes in quotes, as in wagons = \"2..9\"";
            Error::BadInput(format!("line {line}: this is not TOML: {cause} ({hint})"))
        })?;
        let mut top = Keys::deserialize(document).map_err(|error| {
            if error.message().starts_with("unknown field") {
                fault(text, start(&error), format!("unknown key; {KEYS}"))
            } else {
                fault(text, start(&error), error.message())
            }
        })?;

        let mut experiment = Self {
            grids: Vec::new(),
            out: value(top.out.take()),
            timings: value(top.timings.take()),
            checkpoint: value(top.checkpoint.take()),
            shard: value(top.shard.take()),
            time_limit: value(top.time_limit.take()).map(Into::into),
            scratch: value(top.scratch.take()),
            memory: value(top.memory.take()).map(|memory| memory.0),
            threads: value(top.threads.take()).map(|threads| threads.0),
            engine: value(top.engine.take()).map(|engine| engine.0),
        };
        let sections = top.grid.take().map_or(Vec::new(), |grids| grids.into_inner().0);
        let defaults = top.into_grid(text)?;
        for section in sections {
            experiment.grids.push(section.into_grid(text)?.or(&defaults));
        }
        if experiment.grids.is_empty() {
            if defaults == Grid::default() {
                bad_input!("there is no grid: it needs keys such as wagons = \"2..9\"");
            }
            experiment.grids.push(defaults);
        }
        Ok(experiment)
    }
}

impl Keys {
    /// The grid, if no key for the whole sweep is left.
    fn into_grid(self, text: &str) -> Result<Grid> {
        let for_the_top = [
            place(&self.out),
            place(&self.timings),
            place(&self.checkpoint),
            place(&self.shard),
            place(&self.time_limit),
            place(&self.memory),
            place(&self.scratch),
            place(&self.threads),
            place(&self.engine),
            place(&self.grid),
        ];
        if let Some(byte) = for_the_top.into_iter().flatten().min() {
            let cause = "it is for the whole sweep, so it goes above the first [[grid]]";
            return Err(fault(text, byte, cause));
        }
        let of_an_inglenook = place(&self.headshunt).or(place(&self.sidings));
        if let Some((a, b)) = place(&self.piles).zip(of_an_inglenook) {
            let cause = "a grid has piles, or a headshunt and sidings, but not both";
            return Err(fault(text, a.max(b), cause));
        }
        Ok(Grid {
            wagons: value(self.wagons),
            headshunt: value(self.headshunt),
            s: value(self.s),
            sidings: value(self.sidings),
            piles: value(self.piles),
            colours: value(self.colours),
            only: value(self.only).map(|filters| filters.0),
            sample: value(self.sample),
            seed: value(self.seed),
            no_diameter: value(self.no_diameter),
            by_shape: value(self.by_shape),
            from: value(self.from),
            to: value(self.to),
        })
    }
}

/// The number and the text of the line on which a byte stands.
fn line_at(text: &str, byte: usize) -> (usize, &str) {
    let above = text.bytes().take(byte).filter(|&byte| byte == b'\n').count();
    (above + 1, text.lines().nth(above).unwrap_or_default())
}

/// An error that names the line and the key at a byte of the text.
fn fault(text: &str, byte: usize, cause: impl Display) -> Error {
    let (number, line) = line_at(text, byte);
    let key = line.trim_start_matches(['[', ' ', '\t']).split(['=', ']']).next();
    Error::BadInput(format!("line {number}: {}: {cause}", key.unwrap_or_default().trim()))
}

/// What may follow a key. It displays as the text that would follow the flag of that name.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a value is text in quotes, a whole number, true, false or a list")]
enum Value {
    Text(String),
    Number(u64),
    Flag(bool),
    List(Vec<Value>),
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => text.trim().fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Flag(flag) => flag.fmt(out),
            Self::List(list) => list.iter().format(",").fmt(out),
        }
    }
}

/// A value that is read from that text.
struct Typed<T>(T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Typed<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Value::deserialize(input)?.to_string().parse().map(Self).map_err(de::Error::custom)
    }
}

/// The sections `[[grid]]`, or the one `[grid]`.
struct Grids(Vec<Keys>);

impl<'de> Deserialize<'de> for Grids {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Vec<Keys>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("the heading [[grid]], with which a grid starts")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, grids: A) -> Result<Vec<Keys>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(grids))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, grid: A) -> Result<Vec<Keys>, A::Error> {
                Ok(vec![Keys::deserialize(MapAccessDeserializer::new(grid))?])
            }
        }
        input.deserialize_any(Visitor).map(Self)
    }
}

struct Filters(Vec<Filter>);

impl FromStr for Filters {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split(',').map(str::parse).try_collect().map(Self)
    }
}

struct Memory(u64);

impl FromStr for Memory {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_memory(text).map(Self)
    }
}

struct Threads(u16);

impl FromStr for Threads {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(threads @ 1..) if usize::from(threads) <= MAX_THREADS => Ok(Self(threads)),
            _ => bad_input!("{text} is not from 1 to {MAX_THREADS}"),
        }
    }
}

struct EngineName(Engine);

impl FromStr for EngineName {
    type Err = de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Engine::deserialize(text.to_lowercase().into_deserializer()).map(Self)
    }
}
