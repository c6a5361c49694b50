//! Experiment files: the settings of a sweep, kept in TOML.

use std::fmt::Display;
use std::path::Path;

use itertools::Itertools;
use toml::de::{DeTable, DeValue};

use super::{Experiment, Grid};
use crate::error::{Error, Result, bad_input};
use crate::sheet;

impl Experiment {
    /// Reads an experiment file.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        let text = sheet::decode(&bytes);
        Self::parse(&String::from_utf8_lossy(&text)).map_err(|error| error.within(path.display()))
    }

    /// Reads the text of an experiment file. The keys of a grid that stand above the first
    /// `[[grid]]` are defaults for every grid, or the only grid if there is no such heading.
    pub fn parse(text: &str) -> Result<Self> {
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        let top = DeTable::parse(text).map_err(|error| {
            let line = line_at(text, error.span().map_or(0, |span| span.start)).0;
            let hint = "text goes in quotes, as in wagons = \"2..9\"";
            Error::BadInput(format!("line {line}: this is not TOML: {} ({hint})", error.message()))
        })?;
        let mut top = top.into_inner();
        let sections = top.remove("grid");
        let mut experiment = Self::default();
        let defaults = read_grid(text, &top, Some(&mut experiment))?;
        if let Some(sections) = &sections {
            let list =
                sections.get_ref().as_array().map_or(std::slice::from_ref(sections), |it| it);
            for section in list {
                let Some(keys) = section.get_ref().as_table() else {
                    let cause = "a grid starts with the heading [[grid]]";
                    return Err(fault(text, section.span().start, cause));
                };
                experiment.grids.push(read_grid(text, keys, None)?.or(&defaults));
            }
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

/// The grid that a section of `text` gives. Only the top has an `experiment` to take other keys.
fn read_grid(text: &str, keys: &DeTable, mut experiment: Option<&mut Experiment>) -> Result<Grid> {
    let mut grid = Grid::default();
    let mut seen = Vec::new();
    for (key, value) in keys.iter().sorted_by_key(|(key, _)| key.span().start) {
        let mut set = || {
            if key.get_ref() == "grid" {
                bad_input!("a grid cannot have grids of its own");
            }
            let key = Experiment::key(key.get_ref())?;
            if seen.contains(&key) {
                bad_input!("{key} is given twice");
            }
            seen.push(key);
            let value = as_typed(value.get_ref())?;
            match &mut experiment {
                _ if Grid::KEYS.contains(&key) => grid.set(key, &value)?,
                Some(experiment) => experiment.set(key, &value)?,
                None => {
                    bad_input!("it is for the whole sweep, so it goes above the first [[grid]]")
                }
            }
            grid.check_one_puzzle()
        };
        set().map_err(|cause| fault(text, key.span().start, cause))?;
    }
    Ok(grid)
}

/// A value as it would be typed after its flag.
fn as_typed(value: &DeValue) -> Result<String> {
    Ok(match value {
        DeValue::String(text) => text.trim().into(),
        DeValue::Integer(it) if let Ok(number) = u64::from_str_radix(it.as_str(), it.radix()) => {
            number.to_string()
        }
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Array(list) => {
            list.iter().map(|item| as_typed(item.get_ref())).collect::<Result<Vec<_>>>()?.join(",")
        }
        _ => bad_input!("a value is text in quotes, a whole number, true, false or a list"),
    })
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
