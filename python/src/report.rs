//! Rankings and regression checks: `asrmark.load`, `asrmark.compare` and what they give.

use std::iter::repeat_n;
use std::path::PathBuf;

use asrmark_core::jobs::{compare, report};
use asrmark_core::outputs::Outputs;
use asrmark_core::render::terminal::View;
use asrmark_core::render::{markdown, terminal};
use asrmark_core::summary;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::convert::{self, Keywords};
use crate::{job, threads};

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Report>()?;
    module.add_function(wrap_pyfunction!(load, module)?)?;
    module.add_function(wrap_pyfunction!(compare_runs, module)?)
}

#[pyclass(frozen, module = "asrmark._native")]
pub struct Report(pub summary::Report);

#[pymethods]
impl Report {
    fn summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        convert::to_python(py, &self.0.summary)
    }

    fn text(
        &self,
        py: Python,
        verbose: bool,
        worst: Option<usize>,
        run: Option<PathBuf>,
        is_for_python: bool,
    ) -> PyResult<String> {
        let page = run.as_ref().map(|run| run.join("report.html"));
        let view = View { verbose, worst, run, page, is_for_python, ..View::default() };
        job::run(py, |_| Ok(terminal::report(&self.0, &view)))
    }

    fn markdown(&self, py: Python) -> PyResult<String> {
        job::run(py, |_| Ok(markdown::report(&self.0)))
    }

    /// A column for each field: engine by engine, in rank order.
    fn utterances<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let summary::Details { transcripts, scores, .. } = &self.0.details;
        let (items, systems, columns) = (&transcripts.items, &transcripts.systems, PyDict::new(py));
        // Every engine's rows share one set of Python objects.
        let of_items = |name, field: &dyn Fn(&summary::Item) -> PyResult<Bound<'py, PyAny>>| {
            let once = items.iter().map(field).collect::<PyResult<Vec<_>>>()?;
            columns.set_item(name, PyList::new(py, once)?.mul(systems.len())?)
        };
        let scores = || scores.iter().flatten();
        let names = systems.iter().map(|system| PyString::new(py, &system.name));
        columns.set_item(
            "engine",
            Vec::from_iter(names.flat_map(|name| repeat_n(name, items.len()))),
        )?;
        of_items("id", &|item| item.id.as_str().into_bound_py_any(py))?;
        of_items("reference", &|item| {
            (!item.untranscribed).then_some(&item.text).into_bound_py_any(py)
        })?;
        columns.set_item(
            "hypothesis",
            Vec::from_iter(systems.iter().flat_map(|system| &system.texts)),
        )?;
        columns.set_item("wer", convert::error_columns(py, scores().map(|each| each.words))?)?;
        columns.set_item("cer", convert::error_columns(py, scores().map(|each| each.chars))?)?;
        let written = || scores().map(|each| each.as_written);
        let words = written().map(|each| each.words);
        columns.set_item("as_written_wer", convert::error_columns(py, words)?)?;
        let chars = written().map(|each| each.chars);
        columns.set_item("as_written_cer", convert::error_columns(py, chars)?)?;
        for counted in &self.0.details.metrics {
            let all = (0..systems.len()).flat_map(|engine| {
                (0..items.len()).map(move |item| counted.of(engine).map(|counts| counts[item]))
            });
            let [rate, errors, reference] = counted.metric.columns();
            columns.set_item(rate, Vec::from_iter(all.clone().map(|it| it?.rate())))?;
            columns.set_item(errors, Vec::from_iter(all.clone().map(|it| Some(it?.errors()))))?;
            columns.set_item(reference, Vec::from_iter(all.map(|it| Some(it?.reference))))?;
        }
        columns.set_item("invented", Vec::from_iter(scores().map(|each| each.invented)))?;
        columns.set_item("loop", Vec::from_iter(scores().map(|each| each.looped)))?;
        columns
            .set_item("dropped_words", Vec::from_iter(scores().map(|each| each.dropped.words)))?;
        of_items("duration_s", &|item| item.duration_s.into_bound_py_any(py))?;
        columns.set_item("time_ms", Vec::from_iter(scores().map(|each| each.time_ms)))?;
        let tags = convert::to_python(py, &Vec::from_iter(items.iter().map(|item| &*item.tags)))?;
        columns.set_item("tags", tags.mul(systems.len())?)?;
        Ok(columns)
    }

    /// The engines' names and the recordings' ids, in the order that `diff` counts them.
    fn names(&self) -> (Vec<&str>, Vec<&str>) {
        let summary::Transcripts { systems, items, .. } = &self.0.details.transcripts;
        let engines = systems.iter().map(|system| &*system.name).collect();
        (engines, items.iter().map(|item| &*item.id).collect())
    }

    fn diff<'py>(&self, py: Python<'py>, engine: usize, at: usize) -> PyResult<Bound<'py, PyAny>> {
        let details = &self.0.details;
        let heard = details.transcripts.systems[engine].texts[at].as_ref().map_or(0, String::len);
        let bytes = details.transcripts.items[at].text.len() + heard;
        convert::to_python(py, &threads::run(py, bytes, || details.diff(engine, at))?)
    }

    fn save(&self, py: Python, paths: [Option<PathBuf>; 4], page: Keywords) -> PyResult<()> {
        let [json, markdown, html, csv] = paths;
        let outputs = Outputs { json, markdown, html, csv, page: convert::settings(page)? };
        job::run(py, |observer| outputs.write(&self.0, observer))
    }
}

#[pyfunction]
fn load(py: Python, settings: Keywords) -> PyResult<Report> {
    let settings = convert::settings(settings)?;
    job::run(py, |observer| report::run(&settings, observer)).map(Report)
}

/// The comparison's fields, its short and its full text, and its Markdown.
#[pyfunction]
#[pyo3(name = "compare")]
fn compare_runs(
    py: Python,
    settings: Keywords,
) -> PyResult<(Bound<PyAny>, String, String, String, String)> {
    let settings = convert::settings(settings)?;
    let comparison = job::run(py, |observer| compare::run(&settings, observer))?;
    let fields = convert::to_python(py, &comparison)?;
    let text = |verbose| terminal::comparison(&comparison, &View { verbose, ..View::default() });
    let shown = terminal::comparison(&comparison, &View { is_for_python: true, ..View::default() });
    Ok((fields, text(false), text(true), shown, markdown::comparison(&comparison)))
}
