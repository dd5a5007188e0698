//! Python's strings, borrowed as UTF-8.

use std::ops::Range;

use asrmark_align::threads::stop_if_cancelled;
use asrmark_core::jobs::texts::{Batch, Pairs};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyString, PyTuple};

use crate::errors::{InputError, Raised};

/// A tuple of strings. `None`, NaN and pandas' `NA` are gaps.
pub struct Texts {
    tuple: Py<PyTuple>,
    /// What messages call them.
    what: String,
}

impl Texts {
    pub fn new(what: impl Into<String>, tuple: Bound<PyTuple>) -> Self {
        Self { tuple: tuple.unbind(), what: what.into() }
    }

    pub fn places(&self, py: Python) -> Range<usize> {
        0..self.tuple.bind(py).len()
    }

    #[inline(always)]
    pub fn get(&self, py: Python, at: usize) -> PyResult<Option<&str>> {
        let item = self.tuple.bind(py).get_borrowed_item(at)?;
        match item.cast::<PyString>() {
            Ok(text) => match text.to_str() {
                // SAFETY: a string keeps its UTF-8 for life, and the tuple keeps the string.
                Ok(text) => Ok(Some(unsafe { &*std::ptr::from_ref(text) })),
                Err(error) => Err(self.not_unicode(&error, py, at)),
            },
            Err(_) => self.check_gap(&item, at).map(|()| None),
        }
    }

    pub fn with_gaps(&self, py: Python, places: Range<usize>) -> PyResult<Vec<Option<&str>>> {
        let mut texts = Vec::with_capacity(places.len());
        for at in places {
            texts.push(self.get(py, at)?);
        }
        Ok(texts)
    }

    pub fn without_gaps(&self, py: Python, places: Range<usize>) -> PyResult<Vec<&str>> {
        let texts = self.with_gaps(py, places.clone())?;
        match places.zip(&texts).find(|(_, text)| text.is_none()) {
            None => Ok(texts.into_iter().map(Option::unwrap_or_default).collect()),
            Some((at, _)) => Err(InputError::new_err(format!(
                "reference {at} is None or NaN; drop that utterance, or give \"\" if nothing was said"
            ))),
        }
    }

    /// The same strings, with `None` for each gap.
    pub fn to_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.tuple.bind(py).iter().map(|item| item.cast_into::<PyString>().ok()))
    }

    fn not_unicode(&self, error: &PyErr, py: Python, at: usize) -> PyErr {
        InputError::new_err(format!(
            "item {at} of the {} is not valid Unicode ({}); read its file in the right encoding",
            self.what,
            error.value(py)
        ))
    }

    fn check_gap(&self, item: &Bound<PyAny>, at: usize) -> PyResult<()> {
        let kind = item.get_type().name()?;
        let is_nan = item.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan());
        if item.is_none() || is_nan || kind == "NAType" {
            return Ok(());
        }
        Err(PyTypeError::new_err(format!(
            "item {at} of the {} is of type {kind}; give one str for each utterance",
            self.what
        )))
    }
}

/// Making a string's UTF-8 needs the GIL and takes about as long as aligning it does. So each
/// thread takes the GIL for its own batch, while the others align theirs.
pub struct TextPairs {
    pub references: Texts,
    pub hypotheses: Texts,
}

impl Pairs for TextPairs {
    type Error = Raised;

    fn counts(&self) -> (usize, usize) {
        Python::attach(|py| (self.references.places(py).end, self.hypotheses.places(py).end))
    }

    fn batch(&self, places: Range<usize>) -> Result<Batch<'_>, Raised> {
        stop_if_cancelled();
        let borrow = |py: Python| {
            let said = self.references.without_gaps(py, places.clone())?;
            Ok((said, self.hypotheses.with_gaps(py, places)?))
        };
        Python::attach(borrow).map_err(Raised)
    }
}
