//! Python's values to the library's, and back.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use asrmark_core::settings::{Args, Given};
use asrmark_core::text::compare::Counts;
use asrmark_core::text_settings::TextSettings;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::errors::{UsageError, exception};

/// Keyword arguments, each with its values as the command line would have them.
pub type Keywords = Vec<(String, Vec<OsString>)>;

pub fn given<T: Args>(keywords: Keywords) -> PyResult<Given<T>> {
    let mut given = Given::default();
    let set = keywords.into_iter().try_for_each(|(name, values)| given.set(&name, values));
    set.map(|()| given).map_err(exception)
}

pub fn settings<T: Args>(keywords: Keywords) -> PyResult<T> {
    given(keywords)?.parse().map_err(exception)
}

/// The arguments `language`, `normalize` and `rules`. Scoring one short pair takes less time than
/// parsing [`Keywords`] would.
pub type TextArgs = (Option<String>, Option<String>, Option<PathBuf>);

pub fn text_settings((language, normalize, rules_file): TextArgs) -> PyResult<TextSettings> {
    Ok(TextSettings { language: parsed(language)?, normalize: parsed(normalize)?, rules_file })
}

fn parsed<T: FromStr<Err: ToString>>(written: Option<String>) -> PyResult<Option<T>> {
    let value = written.map(|written| written.parse::<T>()).transpose();
    value.map_err(|error| UsageError::new_err(error.to_string()))
}

/// Reads settings that the Python side wrote as JSON.
pub fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    // By way of a value, so that a message names no line and column of text that nobody typed.
    let value = serde_json::from_str::<Value>(json).and_then(serde_json::from_value);
    value.map_err(|error| UsageError::new_err(error.to_string()))
}

/// What `--json` would print, as dicts and lists.
pub fn to_python<'py>(py: Python<'py>, data: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let json = serde_json::to_string(data).expect("results are plain data");
    LOADS.import(py, "json", "loads")?.call1((json,))
}

/// Each field of `Errors` as a column, or `None` for no counts. There may be millions of rows.
pub fn error_columns(
    py: Python<'_>,
    counts: impl Iterator<Item = impl Into<Option<Counts>>>,
) -> PyResult<Option<Bound<'_, PyDict>>> {
    let (counts, columns) = (Vec::from_iter(counts.map(Into::into)), PyDict::new(py));
    let column = |name, field: fn(&Counts) -> u64| {
        columns.set_item(name, PyList::new(py, counts.iter().map(|it| it.as_ref().map(field)))?)
    };
    columns.set_item("rate", PyList::new(py, counts.iter().map(|it| it.as_ref()?.rate()))?)?;
    column("errors", Counts::errors)?;
    column("reference", |counts| counts.reference)?;
    column("substitutions", |counts| counts.substitutions)?;
    column("deletions", |counts| counts.deletions)?;
    column("insertions", |counts| counts.insertions)?;
    columns.set_item("ci95", py.None())?;
    Ok(counts.iter().any(Option::is_some).then_some(columns))
}
