//! `asrmark.score` of files, and of segments with speakers and times.

use asrmark_core::jobs::score;
use asrmark_core::jobs::texts::{self, Recordings};
use asrmark_types::Word;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::convert::{self, Keywords};
use crate::errors::InputError;
use crate::job;
use crate::report::Report;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(rank_files, module)?)?;
    module.add_function(wrap_pyfunction!(rank_segments, module)?)
}

/// Each recording's id and segments.
type Given<'py> = Vec<(String, Vec<Bound<'py, PyAny>>)>;

#[pyfunction]
fn rank_files(py: Python, settings: Keywords) -> PyResult<Report> {
    let settings = convert::settings(settings)?;
    job::run(py, |observer| score::score(&settings, observer)).map(Report)
}

#[pyfunction]
fn rank_segments(
    py: Python,
    references: Given,
    systems: Vec<(String, Given)>,
    groups: Option<Vec<(String, String)>>,
    terms: &str,
    settings: Keywords,
) -> PyResult<Report> {
    let (settings, terms) = (convert::settings(settings)?, convert::from_json(terms)?);
    let references = recordings("the references", references)?;
    let system = |(name, given): (String, Given)| Ok((name.clone(), recordings(&name, given)?));
    let systems = systems.into_iter().map(system).collect::<PyResult<_>>()?;
    job::run(py, |observer| {
        texts::rank_segments(references, systems, groups, terms, &settings, observer)
    })
    .map(Report)
}

fn recordings(side: &str, given: Given) -> PyResult<Recordings> {
    let recording = |(id, segments): (String, Vec<Bound<PyAny>>)| {
        let one = |(at, given): (usize, &Bound<PyAny>)| {
            segment(given).map_err(|error| {
                let cause = error.value(given.py());
                InputError::new_err(format!("segment {at} of {id:?} in {side}: {cause}"))
            })
        };
        let words = segments.iter().enumerate().map(one).collect::<PyResult<_>>()?;
        Ok((id, words))
    };
    given.into_iter().map(recording).collect()
}

fn segment(given: &Bound<PyAny>) -> PyResult<Word> {
    let py = given.py();
    let [speaker, start, end, text] = if let Ok(fields) = given.cast::<PyDict>() {
        let either = |one, other| match fields.get_item(one)? {
            None => fields.get_item(other),
            found => Ok(found),
        };
        [
            fields.get_item(intern!(py, "speaker"))?,
            either(intern!(py, "start_time"), intern!(py, "start_s"))?,
            either(intern!(py, "end_time"), intern!(py, "end_s"))?,
            either(intern!(py, "words"), intern!(py, "text"))?,
        ]
    } else {
        let fields = match given.cast::<PyTuple>() {
            Ok(tuple) => tuple.clone(),
            Err(_) => PyTuple::new(py, given.extract::<Vec<Bound<PyAny>>>().unwrap_or_default())?,
        };
        let mut fields = fields.iter().take(if matches!(fields.len(), 3 | 4) { 4 } else { 0 });
        [(); 4].map(|()| fields.next())
    };
    let filled = |field: Option<_>| field.filter(|it: &Bound<PyAny>| !it.is_none());
    let (start_s, end_s) = (seconds(filled(start))?, seconds(filled(end))?);
    let (speaker, text) = (filled(speaker), filled(text));
    if text.is_none() && (speaker.is_none() || start_s.is_none() || end_s.is_none()) {
        return Err(InputError::new_err(
            "give a dict of speaker, start_s, end_s and text, a SegLST segment, or a tuple \
             (speaker, start, end) with or without the text",
        ));
    }
    if let Some((start_s, end_s)) = start_s.zip(end_s).filter(|(start_s, end_s)| end_s < start_s) {
        return Err(InputError::new_err(format!(
            "its times run backwards, from {start_s} to {end_s}; give a start and an end"
        )));
    }
    let name = |it: Bound<PyAny>| match it.cast::<PyString>() {
        Ok(name) => name.extract(),
        Err(_) => it.str()?.extract(),
    };
    let text =
        text.map(|it| it.extract::<&str>().map(|text| text.trim().to_owned())).transpose()?;
    let speaker = speaker.map(name).transpose()?;
    Ok(Word {
        text: text.unwrap_or_default(),
        start_s,
        end_s,
        speaker,
        is_segment: true,
        confidence: None,
    })
}

/// SegLST often has its times as strings.
fn seconds(given: Option<Bound<PyAny>>) -> PyResult<Option<f64>> {
    let Some(given) = given else { return Ok(None) };
    let parsed = || given.extract::<&str>().ok()?.trim().parse().ok();
    let seconds = given.extract::<f64>().ok().or_else(parsed);
    match seconds.filter(|seconds| (0.0..f64::INFINITY).contains(seconds)) {
        None => Err(InputError::new_err(format!("{given} is no time; give seconds, from 0"))),
        seconds => Ok(seconds),
    }
}
