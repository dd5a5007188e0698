//! `asrmark.score` and `asrmark.normalize`.

use asrmark_align::threads::map_pairs;
use asrmark_core::jobs::texts::{self, References, Totals};
use asrmark_core::summary::Options;
use asrmark_core::text::compare::{Metrics, Reference, Scored, diff};
use asrmark_core::text::rules::Rules;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::convert::{self, TextArgs};
use crate::errors::{InputError, exception};
use crate::report::Report;
use crate::{job, threads};

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Scores>()?;
    module.add_function(wrap_pyfunction!(score, module)?)?;
    module.add_function(wrap_pyfunction!(rank, module)?)?;
    module.add_function(wrap_pyfunction!(normalize, module)?)
}

/// One system's results. They stay here until Python asks for them.
#[pyclass(frozen, module = "asrmark._native")]
struct Scores {
    totals: Totals,
    scored: Vec<Scored>,
    references: Py<PyTuple>,
    hypotheses: Py<PyTuple>,
    rules: Rules,
}

#[pymethods]
impl Scores {
    fn totals<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        convert::to_python(py, &self.totals)
    }

    fn utterances<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let hypotheses = convert::texts("hypotheses", self.hypotheses.bind(py))?;
        let utterance = |(at, &scored): (usize, &Scored)| {
            let fields = convert::counts(py, scored)?;
            fields.set_item(intern!(py, "reference"), self.references.bind(py).get_item(at)?)?;
            fields.set_item(intern!(py, "hypothesis"), hypotheses[at])?;
            Ok(fields)
        };
        self.scored.iter().enumerate().map(utterance).collect()
    }

    fn diff<'py>(&self, py: Python<'py>, at: usize) -> PyResult<Bound<'py, PyAny>> {
        let text = |texts: &Py<PyTuple>| texts.bind(py).get_item(at)?.extract::<String>();
        let (said, heard) = (&text(&self.references)?, &text(&self.hypotheses).unwrap_or_default());
        let work = || diff(&self.rules, Reference::Plain(said), heard);
        convert::to_python(py, &threads::run(py, said.len() + heard.len(), work)?)
    }
}

#[pyfunction]
fn score(
    references: &Bound<PyTuple>,
    hypotheses: &Bound<PyTuple>,
    groups: Option<Vec<String>>,
    text: TextArgs,
    metrics: (bool, bool),
) -> PyResult<Scores> {
    let py = references.py();
    let (said, heard) = (without_gaps(references)?, convert::texts("hypotheses", hypotheses)?);
    let rules = rules(py, text, said.iter().copied())?;
    let given = References { texts: &said, ids: None, groups: groups.as_deref() };
    let bytes = said.iter().chain(heard.iter().flatten()).map(|text| text.len()).sum();
    let metrics = Metrics { wer: metrics.0, cer: metrics.1 };
    let scores = threads::run(py, bytes, || texts::score(&given, &heard, &rules, metrics))?;
    let (totals, scored) = scores.map_err(exception)?;
    let (references, hypotheses) = (references.clone().unbind(), hypotheses.clone().unbind());
    Ok(Scores { totals, scored, references, hypotheses, rules })
}

#[pyfunction]
fn rank(
    references: &Bound<PyTuple>,
    systems: Vec<(String, Bound<PyTuple>)>,
    ids: Option<Vec<String>>,
    groups: Option<Vec<String>>,
    terms: &str,
    text: TextArgs,
    metrics: (bool, bool),
) -> PyResult<Report> {
    let py = references.py();
    let heard = systems
        .iter()
        .map(|(name, texts)| convert::texts(&format!("hypotheses of {name:?}"), texts));
    let heard = heard.collect::<PyResult<Vec<_>>>()?;
    let named: Vec<_> =
        systems.iter().zip(&heard).map(|((name, _), texts)| (&**name, &**texts)).collect();
    let said = without_gaps(references)?;
    let rules = rules(py, text, said.iter().copied())?;
    let given = References { texts: &said, ids: ids.as_deref(), groups: groups.as_deref() };
    let options =
        Options { metrics: Metrics { wer: metrics.0, cer: metrics.1 }, ..Options::default() };
    let terms = convert::from_json(terms)?;
    job::run(py, |_| texts::rank(&given, &named, terms, &rules, &options)).map(Report)
}

/// A gap stays a gap.
#[pyfunction]
fn normalize(texts: &Bound<PyTuple>, text: TextArgs) -> PyResult<Vec<Option<String>>> {
    let py = texts.py();
    let texts = convert::texts("texts", texts)?;
    let rules = rules(py, text, texts.iter().flatten().copied())?;
    let bytes = texts.iter().flatten().map(|text| text.len()).sum();
    let each = |_: &mut (), text: &Option<&str>, _: &_| text.map(|text| rules.normalize(text));
    threads::run(py, bytes, || map_pairs(&texts, &texts, bytes, || (), each))
}

fn rules<'a>(
    py: Python,
    text: TextArgs,
    references: impl Iterator<Item = &'a str> + Send,
) -> PyResult<Rules> {
    let settings = convert::text_settings(text)?;
    if settings.may_download() {
        return job::run(py, |observer| settings.rules(references, observer));
    }
    job::run_here(py, |observer| settings.rules(references, observer))
}

fn without_gaps<'a>(references: &'a Bound<PyTuple>) -> PyResult<Vec<&'a str>> {
    let references = convert::texts("references", references)?;
    match references.iter().position(Option::is_none) {
        None => Ok(references.into_iter().map(Option::unwrap_or_default).collect()),
        Some(at) => Err(InputError::new_err(format!(
            "reference {at} is None or NaN; drop that utterance, or give \"\" if nothing was said"
        ))),
    }
}
