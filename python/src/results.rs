//! The library's values as Python's.

use std::ffi::CString;

use inglenook::puzzle::Position;
use inglenook::{Control, Error};
use num_bigint::BigUint;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyTuple};
use serde_json::Value;

use crate::errors::{InternalError, TooLarge};

/// The most wagons and tracks that are written out in one list of positions.
const MAX_WRITTEN: usize = 100_000_000;

/// Refuses a list of positions that has so many wagons and tracks in all, if they are too many.
pub fn check_size(written: usize, list: &str) -> PyResult<()> {
    if written > MAX_WRITTEN {
        return Err(TooLarge::new_err(format!(
            "{list} have {written} wagons and tracks in all, and the limit is {MAX_WRITTEN}"
        )));
    }
    Ok(())
}

/// Issues a `RuntimeWarning` for each thing that the command line says on standard error.
pub fn warn(py: Python, remarks: impl IntoIterator<Item: AsRef<str>>) -> PyResult<()> {
    let category = py.get_type::<PyRuntimeWarning>();
    let mut remarks = remarks.into_iter();
    remarks.try_for_each(|remark| PyErr::warn(py, &category, &CString::new(remark.as_ref())?, 1))
}

/// Refuses a list of texts that has outgrown the memory. `bytes` is its size so far, to which
/// `text` is added.
pub fn make_room(
    bytes: &mut u64,
    text: &str,
    control: &Control,
    advice: &str,
) -> inglenook::Result<()> {
    // The text is held by Rust and by Python, which may put it in a dict of its own.
    *bytes += 350 + 2 * text.len() as u64;
    if *bytes > control.memory() {
        return Err(Error::TooLarge(format!("the list has outgrown `memory`; {advice}")));
    }
    Ok(())
}

/// What `json.loads` would give, but for integers of any length: it refuses those past 4,300 digits.
pub fn from_json<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Number(number) => match (number.to_string().parse(), number.as_f64()) {
            (Ok(count), _) => integer(py, &count),
            (_, Some(real)) => real.into_bound_py_any(py),
            _ => Err(InternalError::new_err(format!("{number} is no number"))),
        },
        Value::Array(values) => {
            let list = PyList::empty(py);
            for value in values {
                list.append(from_json(py, value)?)?;
            }
            Ok(list.into_any())
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            for (key, value) in fields {
                dict.set_item(key, from_json(py, value)?)?;
            }
            Ok(dict.into_any())
        }
    }
}

pub fn integer<'py>(py: Python<'py>, count: &BigUint) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(small) = u64::try_from(count) {
        return small.into_bound_py_any(py);
    }
    let bytes = PyBytes::new(py, &count.to_bytes_le());
    py.get_type::<PyInt>().call_method1("from_bytes", (bytes, "little"))
}

/// A tuple for each track, of its wagons' numbers in writing order.
pub fn tracks<'py>(py: Python<'py>, position: &Position) -> PyResult<Bound<'py, PyTuple>> {
    let mut tracks = Vec::new();
    for (track, stack) in position.stacks().iter().enumerate() {
        let mut numbers: Vec<_> = stack.iter().map(|wagon| wagon + 1).collect();
        position.layout().turn_for_writing(track, &mut numbers);
        tracks.push(PyTuple::new(py, numbers)?);
    }
    PyTuple::new(py, tracks)
}
