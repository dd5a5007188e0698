//! `asrmark.run` and `asrmark.live`.

use std::path::PathBuf;

use asrmark_core::jobs::run::Outcome;
use asrmark_core::jobs::{live, run};
use asrmark_core::settings::Settings;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde_json::{Map, Value};

use crate::errors::exception;
use crate::function::Function;
use crate::report::Report;
use crate::{convert, job};

/// Gives the report and its folder or, for a dry run, the plan's fields and its text.
#[pyfunction]
pub fn measure<'py>(
    py: Python<'py>,
    is_live: bool,
    bench: Option<PathBuf>,
    settings: &str,
    engines: &str,
    functions: Vec<(String, Function)>,
) -> PyResult<(Bound<'py, PyAny>, String)> {
    let given = read_settings(convert::from_json(settings)?, convert::from_json(engines)?);
    let settings = given.and_then(|given| given.over_file(bench.as_deref())).map_err(exception)?;
    let supplied: Vec<_> =
        functions.into_iter().map(|(name, each)| each.into_engine(&name)).collect();
    let job = if is_live { live::run } else { run::run };
    match job::run(py, |observer| job(&settings, &supplied, observer))? {
        Outcome::Planned(plan) => Ok((convert::to_python(py, &plan)?, plan.to_string())),
        Outcome::Measured(done) => {
            Ok((Report(done.report).into_bound_py_any(py)?, done.out.display().to_string()))
        }
    }
}

fn read_settings(named: Map<String, Value>, engines: Vec<Value>) -> asrmark_core::Result<Settings> {
    let (mut settings, mut specs) = (Settings::default(), Vec::new());
    for engine in engines {
        settings.set("engines", engine)?;
        specs.append(&mut settings.engines);
    }
    named.into_iter().try_for_each(|(name, value)| settings.set(&name, value))?;
    Ok(Settings { engines: specs, ..settings })
}
