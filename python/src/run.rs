//! `asrmark.run`, `asrmark.live` and `asrmark.demo`.

use std::path::PathBuf;

use asrmark_core::jobs::run::PlanOrRun;
use asrmark_core::jobs::{self, live, run};
use asrmark_core::settings::{Settings, engines_of};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde_json::Value;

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
    settings: convert::Keywords,
    engines: &str,
    functions: Vec<(String, Function)>,
) -> PyResult<(Bound<'py, PyAny>, String)> {
    let specs = convert::from_json::<Vec<Value>>(engines)?.into_iter().map(engines_of);
    let specs = specs.collect::<Result<Vec<_>, _>>().map_err(exception)?.concat();
    let given = convert::given::<Settings>(settings)?;
    let settings = Settings::new(&given, specs, bench.as_deref()).map_err(exception)?;
    let supplied: Vec<_> =
        functions.into_iter().map(|(name, each)| each.into_engine(&name)).collect();
    let job = if is_live { live::run } else { run::run };
    match job::run(py, |observer| job(&settings, &supplied, observer))? {
        PlanOrRun::Plan(plan) => Ok((convert::to_python(py, &plan)?, plan.to_string())),
        PlanOrRun::Run(done) => {
            Ok((Report(done.report).into_bound_py_any(py)?, done.out.display().to_string()))
        }
    }
}

/// Gives the report and its folder.
#[pyfunction]
pub fn demo(py: Python, settings: convert::Keywords) -> PyResult<(Report, String)> {
    let settings = convert::settings(settings)?;
    let done = job::run(py, |observer| jobs::demo::demo(&settings, observer))?;
    Ok((Report(done.report), done.out.display().to_string()))
}
