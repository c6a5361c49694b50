//! A sweep, whose keywords are the keys of an experiment file.

use std::path::PathBuf;

use inglenook::puzzle;
use inglenook::sweep::{Experiment, Grid, Sweep, SweepProgress, Watcher};
use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use crate::arguments::{self, Any};
use crate::errors::{OrRaise, value_error};
use crate::job::{Job, Reporter, duration};
use crate::layout::Layout;
use crate::results::{from_json, warn};
use crate::rows;

/// Analyses a grid of layouts, and gives the table as a list of dicts, for pandas.DataFrame.
///
/// experiment is a file, or a list of layouts. The keys are those of such a file, and win: wagons,
/// headshunt, s, sidings, piles and colours as ranges such as "2..9" or "w,w,1", and only, sample,
/// seed, no_diameter, by_shape, shard, timings and out. starts or goals makes it a table of worst
/// cases. With out, each row goes to that CSV file as it is finished, and the same call goes on from
/// there. time_limit is for each layout. dry_run lists the layouts, with what each would take.
#[pyfunction]
#[pyo3(signature = (experiment=None, *, dry_run=false, **keys))]
pub fn sweep<'py>(
    py: Python<'py>,
    experiment: Option<&Any>,
    dry_run: bool,
    keys: Option<&Bound<PyDict>>,
) -> PyResult<Any<'py>> {
    let mut experiment = match experiment {
        Some(given) => match given.extract::<PathBuf>() {
            Ok(path) => Experiment::read(&path).or_raise()?,
            Err(_) => Experiment { grids: grids(given)?, ..Experiment::default() },
        },
        None => Experiment { grids: vec![Grid::default()], ..Experiment::default() },
    };
    let limits = PyDict::new(py);
    let mut grid = Grid::default();
    for (key, value) in keys.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let key: String = key.extract()?;
        match key.as_str() {
            "out" => experiment.out = Some(value.extract()?),
            "timings" => experiment.timings = Some(value.extract()?),
            "checkpoint" => experiment.checkpoint = Some(value.extract()?),
            "shard" => experiment.shard = Some(typed(&value, &key)?.parse().or_raise()?),
            "time_limit" => experiment.time_limit = Some(duration(&value)?),
            "threads" | "memory" | "scratch" | "engine" | "progress" => {
                limits.set_item(&key, value)?
            }
            "starts" => set(&mut grid, "from", &typed(&value, &key)?)?,
            "goals" => set(&mut grid, "to", &typed(&value, &key)?)?,
            "no_diameter" | "by_shape" => set(&mut grid, &key, &value.is_truthy()?.to_string())?,
            _ => set(&mut grid, &key, &typed(&value, &key)?)?,
        }
    }
    if limits.contains("threads")? {
        experiment.threads = None;
    }
    if limits.contains("memory")? {
        experiment.memory = None;
    }
    if limits.contains("scratch")? {
        experiment.scratch = None;
    }
    if limits.contains("engine")? {
        experiment.engine = None;
    }
    experiment.overrule(&grid).or_raise()?;

    if dry_run {
        let mut text = Vec::new();
        Job::new(Some(&limits))?.run(py, |control| {
            let control = experiment.means(control)?;
            Sweep::new(&experiment, &control)?.write_sizes(&control, &mut text)
        })?;
        return rows::from_csv(py, &text);
    }
    let table = Job::new(Some(&limits))?.run_reporting(py, |control, reporter| {
        experiment.run_with_files(&control, &mut &*reporter)
    })?;
    warn(py, [table.left_out(), &table.faults(), &table.contradictions()].concat())?;
    from_json(py, &table.to_json())
}

/// A grid for each of some layouts.
fn grids(layouts: &Any) -> PyResult<Vec<Grid>> {
    let layouts = arguments::items(layouts, "experiment")?;
    if layouts.is_empty() {
        value_error!("experiment: the list has no layout");
    }
    layouts.iter().map(|layout| grid_of(&layout.cast::<Layout>()?.get().0)).collect()
}

fn grid_of(layout: &puzzle::Layout) -> PyResult<Grid> {
    let mut grid = Grid::default();
    let mut set = |key: &str, numbers: &[usize]| set(&mut grid, key, &numbers.iter().join(","));
    set("wagons", &[layout.wagons()])?;
    set(if layout.headshunt().is_some() { "sidings" } else { "piles" }, layout.sidings())?;
    if let Some(headshunt) = layout.headshunt() {
        set("headshunt", &[headshunt])?;
    }
    if layout.has_alike() {
        let colours = layout.colours();
        if layout.clone().with_colours(colours.len()).or_raise()?.colours() != colours {
            value_error!("{layout}: a table can have alike wagons only as `colours` shares them");
        }
        set("colours", &[colours.len()])?;
    }
    Ok(grid)
}

/// A value as it would be typed after its flag.
fn typed(value: &Any, key: &str) -> PyResult<String> {
    if arguments::text(value)?.is_some() || value.try_iter().is_err() {
        return Ok(value.str()?.to_str()?.into());
    }
    let items = arguments::items(value, key)?;
    Ok(items.iter().map(|item| item.str()).collect::<PyResult<Vec<_>>>()?.iter().join(","))
}

fn set(grid: &mut Grid, keyword: &str, text: &str) -> PyResult<()> {
    let set = Experiment::key(keyword).and_then(|key| grid.set(key, text.trim()));
    set.and_then(|()| grid.check_one_puzzle()).map_err(|error| error.within(keyword)).or_raise()
}

impl Watcher for &Reporter {
    fn progress(&mut self, progress: &SweepProgress) {
        let SweepProgress { done, layouts, fraction, .. } = progress;
        self.tell(json!({ "done": done, "layouts": layouts, "fraction": fraction }));
    }
}
