//! A small graph, position by position.

use std::sync::Mutex;

use inglenook::graph::{Counts, MAX_EXPLICIT_POSITIONS, Shapes};
use inglenook::puzzle::{Layout, Position};
use itertools::Itertools;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::{OrRaise, TooLarge};

#[derive(IntoPyObject)]
enum Item {
    Position(String),
    Edge(String, String),
}

/// An iterator over the positions or the edges of a graph.
#[pyclass(frozen, module = "inglenook")]
pub struct Listing(Mutex<Box<dyn Iterator<Item = Item> + Send>>);

impl Listing {
    pub fn positions(layout: &Layout) -> PyResult<Self> {
        let items = positions(layout)?.map(|position| Item::Position(position.to_string()));
        Ok(Self(Mutex::new(Box::new(items))))
    }

    pub fn edges(layout: &Layout) -> PyResult<Self> {
        let items = positions(layout)?.flat_map(|from| {
            let neighbours = from.layout().neighbours(&from).map(|(_, to)| to);
            let later = neighbours.filter(|to| from.kinds() < to.kinds());
            later.map(|to| Item::Edge(from.to_string(), to.to_string())).collect_vec()
        });
        Ok(Self(Mutex::new(Box::new(items))))
    }
}

#[pymethods]
impl Listing {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        // `list` and networkx would otherwise run to the end before they saw Ctrl-C.
        py.check_signals()?;
        let item = self.0.lock().ok().and_then(|mut items| items.next());
        item.map(|item| item.into_py_any(py)).transpose()
    }
}

fn positions(layout: &Layout) -> PyResult<impl Iterator<Item = Position> + Send + use<>> {
    let count = Counts::by_names(layout).or_raise()?.positions;
    if count > MAX_EXPLICIT_POSITIONS.into() {
        return Err(TooLarge::new_err(format!(
            "the graph has {count} positions, and at most {MAX_EXPLICIT_POSITIONS} are listed one by one"
        )));
    }
    Ok(Shapes::new(layout).or_raise()?.positions())
}
