//! The library's errors as Python's exceptions.

use inglenook::{Error, Setting};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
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
        Error::File { source, .. } | Error::Output(source) => {
            std::io::Error::new(source.kind(), message).into()
        }
    }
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
