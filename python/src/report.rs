//! Rankings and regression checks: `asrmark.load`, `asrmark.compare` and what they give.

use std::path::PathBuf;

use asrmark_core::jobs::compare::{self, CompareSettings};
use asrmark_core::jobs::report::{self, ReportSettings};
use asrmark_core::outputs::{DEFAULT_AUDIO_MB, Outputs};
use asrmark_core::render::{markdown, terminal};
use asrmark_core::summary::{self, Options, Thresholds};
use asrmark_core::text::compare::Scored;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{self, TextArgs};
use crate::job;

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

    fn text(&self, py: Python) -> PyResult<String> {
        job::run(py, |_| Ok(terminal::report(&self.0, &terminal::Options { worst: 0 })))
    }

    fn markdown(&self, py: Python) -> PyResult<String> {
        job::run(py, |_| Ok(markdown::report(&self.0)))
    }

    /// Engine by engine, in rank order.
    fn utterances<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let summary::Details { transcripts, outcomes, .. } = &self.0.details;
        let mut utterances = Vec::new();
        for (system, outcomes) in transcripts.systems.iter().zip(outcomes) {
            for ((item, text), outcome) in transcripts.items.iter().zip(&system.texts).zip(outcomes)
            {
                let fields =
                    convert::counts(py, Scored { words: outcome.words, chars: outcome.chars })?;
                fields.set_item(intern!(py, "engine"), &system.name)?;
                fields.set_item(intern!(py, "id"), &item.id)?;
                fields.set_item(intern!(py, "reference"), &item.text)?;
                fields.set_item(intern!(py, "hypothesis"), text)?;
                fields.set_item(intern!(py, "invented"), outcome.invented)?;
                fields.set_item(intern!(py, "loop"), outcome.looped)?;
                fields.set_item(intern!(py, "duration_s"), item.duration_s)?;
                fields.set_item(intern!(py, "time_ms"), outcome.time_ms)?;
                fields.set_item(intern!(py, "tags"), convert::to_python(py, &item.tags)?)?;
                utterances.push(fields);
            }
        }
        Ok(utterances)
    }

    /// `None` if there is no such engine or recording.
    fn diff<'py>(&self, py: Python<'py>, engine: &str, id: &str) -> PyResult<Bound<'py, PyAny>> {
        let details = &self.0.details;
        let engine = details.transcripts.systems.iter().position(|system| system.name == engine);
        let recording = details.transcripts.items.iter().position(|item| item.id == id);
        let edits = job::run(py, |_| Ok(engine.zip(recording).map(|(e, r)| details.diff(e, r))))?;
        convert::to_python(py, &edits)
    }

    fn save(&self, py: Python, paths: [Option<PathBuf>; 4], audio: bool) -> PyResult<()> {
        let [json, markdown, html, csv] = paths;
        let audio_mb = if audio { DEFAULT_AUDIO_MB } else { 0.0 };
        job::run(py, |observer| {
            Outputs { json, markdown, html, csv, audio_mb }.write(&self.0, observer)
        })
    }
}

#[pyfunction]
fn load(
    py: Python,
    dirs: Vec<PathBuf>,
    corpus: Option<PathBuf>,
    group_by: Vec<String>,
    text: TextArgs,
) -> PyResult<Report> {
    let options = Options { group_by, ..Options::default() };
    let settings = ReportSettings { dirs, corpus, text: convert::text_settings(text)?, options };
    job::run(py, |observer| report::load(&settings, observer)).map(Report)
}

/// The comparison's fields, its text and its Markdown.
#[pyfunction]
#[pyo3(name = "compare")]
fn compare_runs(
    py: Python<'_>,
    base: PathBuf,
    new: PathBuf,
    max_wer_increase: Option<f64>,
    max_slowdown: Option<f64>,
    text: TextArgs,
) -> PyResult<(Bound<'_, PyAny>, String, String)> {
    let thresholds = Thresholds { max_wer_increase, max_slowdown };
    let settings = CompareSettings { base, new, thresholds, text: convert::text_settings(text)? };
    let comparison = job::run(py, |observer| compare::run(&settings, observer))?;
    let fields = convert::to_python(py, &comparison)?;
    Ok((fields, terminal::comparison(&comparison), markdown::comparison(&comparison)))
}
