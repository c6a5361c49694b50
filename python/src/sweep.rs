//! A sweep, whose keywords are the keys of an experiment file.

use std::path::PathBuf;

use inglenook::Error;
use inglenook::sweep::{Experiment, Grid, Headway, Watcher};
use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use crate::arguments::{self, Any};
use crate::errors::{OrRaise, value_error};
use crate::job::{Job, Reporter, duration};
use crate::results::{from_json, warn};

/// Analyses a grid of layouts, and gives the table as a list of dicts, for pandas.DataFrame.
///
/// The keys are those of an experiment file, and win over the file if there is one: wagons,
/// headshunt, s, sidings and piles as ranges such as "2..9" or "w,w,1", and only, sample, seed,
/// no_diameter, by_shape, shard, timings and out. starts or goals makes it a table of worst cases.
/// With out, each row goes to that CSV file as it is finished, and the same call goes on from there.
/// time_limit is for each layout.
#[pyfunction]
#[pyo3(signature = (experiment=None, **keys))]
pub fn sweep<'py>(
    py: Python<'py>,
    experiment: Option<PathBuf>,
    keys: Option<&Bound<PyDict>>,
) -> PyResult<Any<'py>> {
    let mut experiment = match experiment {
        Some(path) => Experiment::read(&path).or_raise()?,
        None => Experiment { grids: vec![Grid::default()], ..Experiment::default() },
    };
    let limits = PyDict::new(py);
    let mut grid = toml::Table::new();
    for (key, value) in keys.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let key: String = key.extract()?;
        match key.as_str() {
            "out" => experiment.out = Some(value.extract()?),
            "timings" => experiment.timings = Some(value.extract()?),
            "shard" => experiment.shard = Some(typed(&value, &key)?.parse().or_raise()?),
            "time_limit" => experiment.time_limit = Some(duration(&value)?),
            "threads" | "memory" | "engine" | "progress" => limits.set_item(&key, value)?,
            "starts" => drop(grid.insert("from".into(), typed(&value, &key)?.into())),
            "goals" => drop(grid.insert("to".into(), typed(&value, &key)?.into())),
            "no_diameter" | "by_shape" => drop(grid.insert(key, value.is_truthy()?.into())),
            _ => drop(grid.insert(key.clone(), typed(&value, &key)?.into())),
        }
    }
    if limits.contains("threads")? {
        experiment.threads = None;
    }
    if limits.contains("memory")? {
        experiment.memory = None;
    }
    if limits.contains("engine")? {
        experiment.engine = None;
    }
    if !grid.is_empty() {
        experiment.overrule(&read_grid(&grid)?).or_raise()?;
    }

    let table = Job::new(Some(&limits))?.run_reporting(py, |control, reporter| {
        experiment.run_with_files(&control, &mut &*reporter)
    })?;
    for remark in [table.left_out(), &table.faults(), &table.contradictions()].concat() {
        warn(py, &remark)?;
    }
    from_json(py, &table.to_json())
}

/// A value as it would be typed after its flag.
fn typed(value: &Any, key: &str) -> PyResult<String> {
    if arguments::text(value)?.is_some() || value.try_iter().is_err() {
        return Ok(value.str()?.to_str()?.into());
    }
    let items = arguments::items(value, key)?;
    Ok(items.iter().map(|item| item.str()).collect::<PyResult<Vec<_>>>()?.iter().join(","))
}

fn read_grid(keys: &toml::Table) -> PyResult<Grid> {
    match Experiment::parse(&keys.to_string()) {
        Ok(mut parsed) => Ok(parsed.grids.remove(0)),
        // The caller wrote keywords, so the line of the text would mean nothing.
        Err(Error::BadInput(fault)) if fault.starts_with("line ") => {
            value_error!("{}", fault.split_once(": ").map_or(&*fault, |(_, cause)| cause))
        }
        Err(error) => Err(error).or_raise(),
    }
}

impl Watcher for &Reporter {
    fn headway(&mut self, headway: &Headway) {
        let Headway { done, layouts, fraction, .. } = headway;
        self.tell(json!({ "done": done, "layouts": layouts, "fraction": fraction }));
    }
}
