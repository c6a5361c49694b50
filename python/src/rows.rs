//! Tables as lists of dicts, on their way into the library and out of it.

use std::path::PathBuf;

use inglenook::report::Dataset;
use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyInt};
use serde_json::{Map, Value};

use crate::arguments::{self, Any};
use crate::errors::{OrRaise, value_error};
use crate::results::from_json;

/// Tables with their names, from one table, a list of them, or a dict of them. Each is a path, a
/// list of dicts or a DataFrame. `columns` are those by which the header of a file is known.
pub fn datasets(value: &Any, columns: &[&str]) -> PyResult<Vec<(String, Dataset<'static>)>> {
    let one = |table: &Any| match table.extract::<PathBuf>() {
        Ok(path) => Dataset::read(&path, columns).or_raise(),
        Err(_) => Dataset::parse(&to_csv(table)?, columns).or_raise(),
    };
    if let Ok(named) = value.cast::<PyDict>() {
        return named.iter().map(|(name, table)| Ok((name.to_string(), one(&table)?))).collect();
    }
    if let Ok(path) = value.extract::<PathBuf>() {
        return Dataset::read_named(&[path], columns).or_raise();
    }
    if value.hasattr("to_dict")? {
        return Ok(vec![(String::new(), one(value)?)]);
    }
    let list = arguments::items(value, "tables")?;
    if list.first().is_none_or(|first| first.is_instance_of::<PyDict>()) {
        return Ok(vec![(String::new(), one(&list.into_pyobject(value.py())?)?)]);
    }
    match list.iter().map(|path| path.extract()).collect::<Result<Vec<PathBuf>, _>>() {
        Ok(paths) => Dataset::read_named(&paths, columns).or_raise(),
        Err(_) => {
            (1..).zip(&list).map(|(n, table)| Ok((format!("table {n}"), one(table)?))).collect()
        }
    }
}

/// The rows as a sweep would have written them.
fn to_csv(table: &Any) -> PyResult<Vec<u8>> {
    let is_frame = table.hasattr("to_dict")?;
    let rows = if is_frame { &table.call_method1("to_dict", ("records",))? } else { table };
    let rows = arguments::items(rows, "a table")?.into_iter().map(|row| row.cast_into::<PyDict>());
    let rows: Vec<_> = rows.try_collect()?;
    let Some(headings) = rows.first().map(|first| first.keys()) else {
        value_error!("a table has no rows");
    };
    let mut out = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: Vec<String>| out.write_record(cells).map_err(std::io::Error::from);
    write(headings.iter().map(|heading| heading.to_string()).collect())?;
    for row in rows {
        table.py().check_signals()?;
        let cells = headings.iter().map(|key| row.get_item(key)?.map_or(Ok(String::new()), cell));
        write(cells.try_collect()?)?;
    }
    Ok(out.into_inner().map_err(|error| error.into_error())?)
}

fn cell(value: Any) -> PyResult<String> {
    Ok(match () {
        _ if value.is_none() => String::new(),
        _ if value.is_instance_of::<PyBool>() => value.is_truthy()?.to_string(),
        // `str` refuses an integer of more than 4,300 digits.
        _ if value.is_instance_of::<PyInt>() && value.gt(u64::MAX)? => {
            value.py().import("decimal")?.call_method1("Decimal", (value,))?.to_string()
        }
        _ if arguments::text(&value)?.is_none() && value.try_iter().is_ok() => {
            arguments::items(&value, "a cell")?.iter().join(" ")
        }
        // These are what pandas has in an empty cell.
        _ => Some(value.to_string()).filter(|it| it != "nan" && it != "<NA>").unwrap_or_default(),
    })
}

/// The rows of a table that the library has written, in the types of a sweep's rows.
pub fn from_csv<'py>(py: Python<'py>, text: &[u8]) -> PyResult<Any<'py>> {
    let value = |heading: &str, cell: &str| match heading {
        _ if cell.is_empty() => Value::Null,
        "capacities" => cell.split(' ').flat_map(str::parse::<Value>).collect(),
        _ => cell.parse().unwrap_or_else(|_| cell.into()),
    };
    let mut reader = csv::Reader::from_reader(text);
    let headings = reader.headers().map_err(std::io::Error::from)?.clone();
    let mut rows = Vec::new();
    for cells in reader.records() {
        let cells = cells.map_err(std::io::Error::from)?;
        let row = headings.iter().zip(&cells).map(|(key, cell)| (key.into(), value(key, cell)));
        rows.push(from_json(py, &Value::Object(row.collect::<Map<_, _>>()))?);
    }
    rows.into_pyobject(py)
}
