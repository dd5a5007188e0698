//! The commands whose result is what `--json` prints.

use asrmark_core::jobs::{calibrate, corpus, engines, review, rtf, schema, serve, synth};
use asrmark_core::settings::Args;
use asrmark_core::{Error, Observer, Result};
use pyo3::prelude::*;
use serde::Serialize;

use crate::convert::{self, Keywords};
use crate::errors::UsageError;
use crate::job;

/// Gives the result's fields. A server calls `ready` with its address, and what that raises ends it.
#[pyfunction]
pub fn command<'py>(
    py: Python<'py>,
    name: &str,
    settings: Keywords,
    ready: Py<PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let mut raised = None;
    let mut announce = |url: &str| {
        raised = Python::attach(|py| ready.call1(py, (url,)).err());
        raised.as_ref().map_or(Ok(()), |_| Err(Error::cancelled("nothing was served")))
    };
    let fields = match name {
        "calibrate" => perform(py, settings, calibrate::run),
        "corpus degrade" => perform(py, settings, corpus::degrade),
        "corpus import" => perform(py, settings, corpus::import),
        "corpus synth" => perform(py, settings, synth::synth),
        "corpus verify" => perform(py, settings, corpus::verify),
        "engines" => perform(py, settings, engines::engines),
        "review" => perform(py, settings, |settings, observer| {
            review::review(settings, observer, |at| announce(&at.url))
        }),
        "rtf" => perform(py, settings, rtf::rtf),
        "schema" => {
            perform(py, settings, |it: &schema::SchemaSettings, _| Ok(schema::schema(it.document)))
        }
        "serve" => perform(py, settings, |settings, observer| {
            serve::serve(settings, observer, |at| announce(&at.url))
        }),
        _ => Err(UsageError::new_err(format!("there is no command {name}"))),
    };
    raised.map_or(fields, Err)
}

fn perform<'py, Settings: Args + Sync, Fields: Serialize + Send>(
    py: Python<'py>,
    settings: Keywords,
    work: impl FnOnce(&Settings, &dyn Observer) -> Result<Fields> + Send,
) -> PyResult<Bound<'py, PyAny>> {
    let settings = convert::settings(settings)?;
    convert::to_python(py, &job::run(py, |observer| work(&settings, observer))?)
}
