//! The library's errors as Python's exceptions.

use std::io;
use std::path::PathBuf;

use inglenook::{Error, Setting};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(inglenook._results, TooLarge);
import_exception!(inglenook._results, TimedOut);
import_exception!(inglenook._results, InternalError);

/// The keyword by which messages call a setting.
pub fn keyword(setting: Setting) -> String {
    match setting {
        Setting::From => "`starts`".into(),
        Setting::To => "`goals`".into(),
        _ => format!("`{}`", setting.name()),
    }
}

/// The exception for an error.
pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::BadInput(_) => PyValueError::new_err(message),
        Error::TooLarge(_) => TooLarge::new_err(message),
        Error::TimedOut(_) => TimedOut::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Internal(_) => InternalError::new_err(message),
        Error::File { path, source } => os_error(source, Some(path), message),
        Error::Output(source) => os_error(source, None, message),
    }
}

/// An `OSError` with its `errno`, `strerror` and `filename`, as Python's own calls raise it.
fn os_error(cause: io::Error, path: Option<PathBuf>, message: String) -> PyErr {
    // An error that has been given more words has kept only its kind.
    let has_its_kind = |&code: &i32| io::Error::from_raw_os_error(code).kind() == cause.kind();
    let Some(code) = cause.raw_os_error().or_else(|| (1..200).find(has_its_kind)) else {
        return io::Error::new(cause.kind(), message).into();
    };
    let words = cause.to_string().replace(&format!(" (os error {code})"), "");
    // On Windows the code is read from the fourth argument, which is ignored elsewhere.
    PyOSError::new_err((code, words, path.map(PathBuf::into_os_string), code))
}

/// Lets `?` raise the library's errors.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for inglenook::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}

/// Returns `ValueError` with a formatted message.
macro_rules! value_error {
    ($($message:tt)*) => {
        return Err(pyo3::exceptions::PyValueError::new_err(format!($($message)*)))
    };
}

pub(crate) use value_error;
