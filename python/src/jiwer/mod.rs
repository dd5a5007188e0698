//! The alignment behind `asrmark.jiwer`.

mod split;

use asrmark_align::threads::map_pairs;
use asrmark_align::{Alignment, EditKind, Spare, Symbol};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyList, PyString};

use crate::threads;

/// Substitutions, deletions, insertions and the length of the reference.
type Totals = [u64; 4];
/// The kind of a run, then its start and end in the reference and in the hypothesis.
type Chunk<'py> = (Bound<'py, PyString>, usize, usize, usize, usize);

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jiwer_count_texts, module)?)?;
    module.add_function(wrap_pyfunction!(jiwer_count_tokens, module)?)?;
    module.add_function(wrap_pyfunction!(jiwer_align_tokens, module)?)
}

/// Totals under jiwer's default transforms, or `None` unless every text is well-formed Unicode.
#[pyfunction]
fn jiwer_count_texts(
    references: &Bound<PyList>,
    hypotheses: &Bound<PyList>,
    characters: bool,
) -> PyResult<Option<Totals>> {
    let texts = |list: &Bound<PyList>| -> Option<Vec<PyBackedStr>> {
        list.iter().map(|text| text.extract().ok()).collect()
    };
    let (Some(said), Some(heard)) = (texts(references), texts(hypotheses)) else { return Ok(None) };
    let bytes = said.iter().chain(&heard).map(|text| text.len()).sum();
    let count = |aligner: &mut Spare, said: &PyBackedStr, heard: &PyBackedStr| {
        totals(if characters {
            aligner.align(|reference, hypothesis| {
                reference.extend(split::characters(said));
                hypothesis.extend(split::characters(heard));
            })
        } else {
            aligner.align_words(split::words(said), split::words(heard))
        })
    };
    let work = || sum(map_pairs(&said, &heard, bytes, Spare::take, count));
    threads::run(references.py(), bytes, work).map(Some)
}

/// Totals over sentences that are already lists of tokens.
#[pyfunction]
fn jiwer_count_tokens(references: &Bound<PyList>, hypotheses: &Bound<PyList>) -> PyResult<Totals> {
    map_tokens(references, hypotheses, totals).map(sum)
}

/// Each sentence's runs of like edits.
#[pyfunction]
fn jiwer_align_tokens<'py>(
    references: &Bound<'py, PyList>,
    hypotheses: &Bound<'py, PyList>,
) -> PyResult<Vec<Vec<Chunk<'py>>>> {
    let sentences = map_tokens(references, hypotheses, |pair| pair.runs().collect::<Vec<_>>())?;
    let py = references.py();
    let name = |kind| match kind {
        EditKind::Equal => pyo3::intern!(py, "equal"),
        EditKind::Substitute => pyo3::intern!(py, "substitute"),
        EditKind::Delete => pyo3::intern!(py, "delete"),
        EditKind::Insert => pyo3::intern!(py, "insert"),
    };
    let chunk = |asrmark_align::Run { kind, reference, hypothesis }| {
        (name(kind).clone(), reference.start, reference.end, hypothesis.start, hypothesis.end)
    };
    Ok(sentences.into_iter().map(|runs| runs.into_iter().map(chunk).collect()).collect())
}

fn map_tokens<T: Send>(
    references: &Bound<PyList>,
    hypotheses: &Bound<PyList>,
    map: impl Fn(Alignment) -> T + Send + Sync,
) -> PyResult<Vec<T>> {
    // Python's strings carry their hashes, and may hold lone surrogates, so a dict numbers them.
    let numbers = PyDict::new(references.py());
    let (said, heard) = (symbols(references, &numbers)?, symbols(hypotheses, &numbers)?);
    let size = said.iter().chain(&heard).map(Vec::len).sum();
    let align = |aligner: &mut Spare, said: &Vec<Symbol>, heard: &Vec<Symbol>| {
        map(aligner.align(|reference, hypothesis| {
            reference.extend(said);
            hypothesis.extend(heard);
        }))
    };
    threads::run(references.py(), size, || map_pairs(&said, &heard, size, Spare::take, align))
}

fn symbols(sentences: &Bound<PyList>, numbers: &Bound<PyDict>) -> PyResult<Vec<Vec<Symbol>>> {
    let symbol = |token: Bound<PyAny>| match numbers.get_item(&token)? {
        Some(number) => number.extract(),
        None => {
            let number = numbers.len() as Symbol;
            numbers.set_item(token, number).map(|()| number)
        }
    };
    sentences.iter().map(|tokens| tokens.cast::<PyList>()?.iter().map(symbol).collect()).collect()
}

fn totals(alignment: Alignment) -> Totals {
    let [substitutions, deletions, insertions] = alignment.counts();
    [substitutions, deletions, insertions, alignment.reference_len() as u64]
}

fn sum(pairs: Vec<Totals>) -> Totals {
    pairs.iter().fold([0; 4], |sum, pair| std::array::from_fn(|at| sum[at] + pair[at]))
}
