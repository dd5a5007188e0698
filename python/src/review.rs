//! `asrmark.review`.

use asrmark_core::Error;
use asrmark_core::jobs::review::{self as job_of_review, Listening};
use pyo3::prelude::*;

use crate::{convert, job};

/// Gives the result's fields. `ready` is called with the page's address, and what it raises ends
/// the review.
#[pyfunction]
pub fn review(py: Python, settings: convert::Keywords, ready: Py<PyAny>) -> PyResult<Bound<PyAny>> {
    let (settings, mut raised) = (convert::settings(settings)?, None);
    let ready = |listening: &Listening| {
        raised = Python::attach(|py| ready.call1(py, (&listening.url,)).err());
        raised.as_ref().map_or(Ok(()), |_| Err(Error::cancelled("the page was not served")))
    };
    let done = job::run(py, |observer| job_of_review::review(&settings, observer, ready));
    convert::to_python(py, &raised.map_or(done, Err)?)
}
