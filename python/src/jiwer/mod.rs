//! The alignment behind `asrmark.jiwer`.

mod split;

use asrmark_align::threads::map_pairs;
use asrmark_align::{Alignment, EditKind, Run, Symbol, ThreadAligner};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyList, PyType};

use crate::threads;

/// Substitutions, deletions, insertions and the length of the reference.
type Totals = [u64; 4];

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jiwer_count, module)?)?;
    module.add_function(wrap_pyfunction!(jiwer_align, module)?)
}

/// Totals over the sentences; see [`map_sentences`].
#[pyfunction]
fn jiwer_count(
    references: &Bound<PyList>,
    hypotheses: &Bound<PyList>,
    characters: Option<bool>,
) -> PyResult<Option<Totals>> {
    Ok(map_sentences(references, hypotheses, characters, totals)?.map(sum))
}

/// The runs of like edits in sentences that have been counted, as objects of the class `chunk`.
#[pyfunction]
fn jiwer_align<'py>(
    references: &Bound<'py, PyList>,
    hypotheses: &Bound<'py, PyList>,
    characters: Option<bool>,
    chunk: &Bound<'py, PyType>,
) -> PyResult<Vec<Vec<Bound<'py, PyAny>>>> {
    let py = references.py();
    let sentences =
        map_sentences(references, hypotheses, characters, |pair| Vec::from_iter(pair.runs()))?;
    let name = |kind| match kind {
        EditKind::Equal => intern!(py, "equal"),
        EditKind::Substitute => intern!(py, "substitute"),
        EditKind::Delete => intern!(py, "delete"),
        EditKind::Insert => intern!(py, "insert"),
    };
    // The constructor's checks cost more than the alignment, and these pass them all.
    let new = chunk.getattr("__new__")?;
    let object = |Run { kind, reference, hypothesis }| {
        let object = new.call1((chunk,))?;
        object.setattr(intern!(py, "type"), name(kind))?;
        object.setattr(intern!(py, "ref_start_idx"), reference.start)?;
        object.setattr(intern!(py, "ref_end_idx"), reference.end)?;
        object.setattr(intern!(py, "hyp_start_idx"), hypothesis.start)?;
        object.setattr(intern!(py, "hyp_end_idx"), hypothesis.end)?;
        Ok(object)
    };
    let objects =
        |runs: Vec<Run>| py.check_signals().and_then(|()| runs.into_iter().map(object).collect());
    sentences.into_iter().flatten().map(objects).collect()
}

/// Aligns texts as jiwer's default transforms split them, into `characters` or into words; without
/// that, the sentences are lists of tokens. It gives `None` unless every text is well-formed Unicode.
fn map_sentences<T: Send>(
    references: &Bound<PyList>,
    hypotheses: &Bound<PyList>,
    characters: Option<bool>,
    map: impl Fn(Alignment) -> T + Send + Sync,
) -> PyResult<Option<Vec<T>>> {
    let Some(characters) = characters else {
        return map_tokens(references, hypotheses, map).map(Some);
    };
    let texts = |list: &Bound<PyList>| -> Option<Vec<PyBackedStr>> {
        list.iter().map(|text| text.extract().ok()).collect()
    };
    let (Some(said), Some(heard)) = (texts(references), texts(hypotheses)) else { return Ok(None) };
    let bytes = said.iter().chain(&heard).map(|text| text.len()).sum();
    let align = |aligner: &mut ThreadAligner, said: &PyBackedStr, heard: &PyBackedStr| {
        map(if characters {
            aligner.align(|reference, hypothesis| {
                reference.extend(split::characters(said));
                hypothesis.extend(split::characters(heard));
            })
        } else {
            aligner.align_words(split::words(said), split::words(heard))
        })
    };
    let work = || map_pairs(&said, &heard, bytes, ThreadAligner::take, align);
    threads::run(references.py(), bytes, work).map(Some)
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
    let align = |aligner: &mut ThreadAligner, said: &Vec<Symbol>, heard: &Vec<Symbol>| {
        map(aligner.align(|reference, hypothesis| {
            reference.extend(said);
            hypothesis.extend(heard);
        }))
    };
    threads::run(references.py(), size, || {
        map_pairs(&said, &heard, size, ThreadAligner::take, align)
    })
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
