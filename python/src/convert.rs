//! Python's values to the library's, and back.

use std::path::PathBuf;

use asrmark_core::summary::Errors;
use asrmark_core::text::compare::{Counts, Scored};
use asrmark_core::text_settings::TextSettings;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::errors::UsageError;

/// The arguments `language`, `normalize` and `rules`.
pub type TextArgs = (Option<String>, Option<String>, Option<PathBuf>);

pub fn text_settings((language, normalize, rules_file): TextArgs) -> PyResult<TextSettings> {
    let normalize = normalize.map(|name| name.parse()).transpose();
    let normalize = normalize.map_err(|error| UsageError::new_err(format!("{error}")))?;
    Ok(TextSettings { language, normalize, rules_file })
}

/// Borrows each string's UTF-8. `None`, NaN and pandas' `NA` are gaps.
pub fn texts<'a>(what: &str, tuple: &'a Bound<PyTuple>) -> PyResult<Vec<Option<&'a str>>> {
    let mut texts = Vec::with_capacity(tuple.len());
    for (at, item) in tuple.iter_borrowed().enumerate() {
        texts.push(match item.is_instance_of::<PyString>() {
            true => Some(item.extract()?),
            false => check_gap(&item, what, at).map(|()| None)?,
        });
    }
    Ok(texts)
}

fn check_gap(item: &Bound<PyAny>, what: &str, at: usize) -> PyResult<()> {
    let kind = item.get_type().name()?;
    let is_nan = item.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan());
    if item.is_none() || is_nan || kind == "NAType" {
        return Ok(());
    }
    Err(PyTypeError::new_err(format!(
        "item {at} of the {what} is of type {kind}; give one str for each utterance"
    )))
}

/// Reads settings that the Python side wrote as JSON.
pub fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    // By way of a value, so that a message names no line and column of text that nobody typed.
    let value = serde_json::from_str::<Value>(json).and_then(serde_json::from_value);
    value.map_err(|error| UsageError::new_err(error.to_string()))
}

/// What `--json` would print, as dicts and lists.
pub fn to_python<'py>(py: Python<'py>, data: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    from_value(py, serde_json::to_value(data).expect("results are plain data"))
}

fn from_value(py: Python, value: Value) -> PyResult<Bound<PyAny>> {
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            let items = items.into_iter().map(|item| from_value(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            for (name, field) in fields {
                dict.set_item(name, from_value(py, field)?)?;
            }
            Ok(dict.into_any())
        }
    }
}

/// The fields of an `Utterance`, but for its texts. Built by hand, since there may be millions.
pub fn counts<'py>(py: Python<'py>, scored: Scored) -> PyResult<Bound<'py, PyDict>> {
    let errors = |counts: Counts| -> PyResult<Bound<'py, PyDict>> {
        let (errors, dict) = (Errors::from(counts), PyDict::new(py));
        dict.set_item(intern!(py, "rate"), errors.rate)?;
        dict.set_item(intern!(py, "errors"), errors.errors)?;
        dict.set_item(intern!(py, "reference"), errors.reference)?;
        dict.set_item(intern!(py, "substitutions"), errors.substitutions)?;
        dict.set_item(intern!(py, "deletions"), errors.deletions)?;
        dict.set_item(intern!(py, "insertions"), errors.insertions)?;
        dict.set_item(intern!(py, "ci95"), errors.ci95)?;
        Ok(dict)
    };
    let dict = PyDict::new(py);
    dict.set_item(intern!(py, "wer"), scored.words.map(errors).transpose()?)?;
    dict.set_item(intern!(py, "cer"), scored.chars.map(errors).transpose()?)?;
    Ok(dict)
}
