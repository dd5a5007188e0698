//! The library's errors as the exceptions of `asrmark.errors`.

use asrmark_core::{Error, ErrorKind};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::{PyErr, import_exception};

import_exception!(asrmark.errors, UsageError);
import_exception!(asrmark.errors, InputError);
import_exception!(asrmark.errors, EngineError);
import_exception!(asrmark.errors, JournalError);
import_exception!(asrmark.errors, OutputError);

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind {
        ErrorKind::Usage => UsageError::new_err(message),
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::Engine => EngineError::new_err(message),
        ErrorKind::Journal => JournalError::new_err(message),
        ErrorKind::Output => OutputError::new_err(message),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(message),
    }
}

/// A Python exception as the error of a library call, which may also fail by itself.
pub struct Raised(pub PyErr);

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self(exception(error))
    }
}
