//! `asrmark.score` and `asrmark.normalize`.

use std::collections::hash_map::{Entry, HashMap};
use std::path::PathBuf;

use asrmark_align::threads::map_pairs;
use asrmark_core::jobs::exclude::Exclusion;
use asrmark_core::jobs::texts::{self, BATCH_PAIRS, Counted, References, Totals};
use asrmark_core::settings::ValueEnum;
use asrmark_core::summary::{Metric, MetricChoice, Options};
use asrmark_core::text::compare::{Reference, diff};
use asrmark_core::text::languages::sampled_places;
use asrmark_core::text::rules::Rules;
use asrmark_types::Language;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::convert::{self, TextArgs};
use crate::errors::UsageError;
use crate::report::Report;
use crate::texts::{TextPairs, Texts};
use crate::{job, threads};

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Scores>()?;
    module.add_function(wrap_pyfunction!(score, module)?)?;
    module.add_function(wrap_pyfunction!(excluded, module)?)?;
    module.add_function(wrap_pyfunction!(rank, module)?)?;
    module.add_function(wrap_pyfunction!(normalize, module)?)
}

/// The text settings, and the language that is named for each text, if any is.
type Text = (TextArgs, Vec<Option<String>>);

/// One system's results. They stay here until Python asks for them.
#[pyclass(frozen, module = "asrmark._native")]
struct Scores {
    totals: Totals,
    counted: Counted,
    pairs: TextPairs,
}

#[pymethods]
impl Scores {
    fn totals<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        convert::to_python(py, &self.totals)
    }

    /// A column for each field.
    fn utterances<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (TextPairs { references, hypotheses }, columns) = (&self.pairs, PyDict::new(py));
        columns.set_item("reference", references.to_list(py)?)?;
        columns.set_item("hypothesis", hypotheses.to_list(py)?)?;
        columns.set_item("wer", convert::error_columns(py, self.counted.words())?)?;
        columns.set_item("cer", convert::error_columns(py, self.counted.chars())?)?;
        Ok(columns)
    }

    fn diff<'py>(&self, py: Python<'py>, at: usize) -> PyResult<Bound<'py, PyAny>> {
        let said = self.pairs.references.get(py, at)?.unwrap_or_default();
        let heard = self.pairs.hypotheses.get(py, at)?.unwrap_or_default();
        let [in_references, in_hypotheses] = &self.counted.speakers;
        let (said, heard) = (&*in_references.remove(said), &*in_hypotheses.remove(heard));
        let work = || diff(self.counted.rules.of(at), Reference::Plain(said), heard);
        convert::to_python(py, &threads::run(py, said.len() + heard.len(), work)?)
    }
}

#[pyfunction]
fn score(
    py: Python,
    references: Bound<PyTuple>,
    hypotheses: Bound<PyTuple>,
    groups: Option<Vec<String>>,
    text: Text,
    metrics: Option<&str>,
) -> PyResult<Scores> {
    let references = Texts::new("references", references);
    let hypotheses = Texts::new("hypotheses", hypotheses);
    let (rules, languages) = rules(py, text, &references)?;
    let bytes = size(py, &references)?.saturating_add(size(py, &hypotheses)?);
    let pairs = TextPairs { references, hypotheses };
    let metrics = parse_metrics(metrics)?.to_count();
    let work = || texts::score(&pairs, groups.as_deref(), &languages, &rules, metrics);
    let (totals, counted) = threads::run(py, bytes, work)?.map_err(|raised| raised.0)?;
    Ok(Scores { totals, counted, pairs })
}

fn parse_metrics(list: Option<&str>) -> PyResult<MetricChoice> {
    let Some(list) = list else { return Ok(MetricChoice::default()) };
    let metrics = list.split(',').map(|name| Metric::from_str(name.trim(), true));
    metrics.collect::<Result<Vec<_>, _>>().map(MetricChoice::from).map_err(|_| {
        let known = Metric::value_variants().iter().filter_map(Metric::to_possible_value);
        let known: Vec<_> = known.map(|value| value.get_name().to_owned()).collect();
        UsageError::new_err(format!("metrics is {list:?}; choose from {}", known.join(", ")))
    })
}

/// Their bytes, if they are one batch. More are worth every thread, and are not read to find out.
fn size(py: Python, texts: &Texts) -> PyResult<usize> {
    match texts.places(py) {
        places if places.len() > BATCH_PAIRS => Ok(usize::MAX),
        places => places.map(|at| Ok(texts.get(py, at)?.map_or(0, str::len))).sum(),
    }
}

#[pyfunction]
fn rank(
    references: Bound<PyTuple>,
    systems: Vec<(String, Bound<PyTuple>)>,
    ids_and_excluded: (Option<Vec<String>>, Vec<String>),
    groups: Option<Vec<String>>,
    terms: &str,
    text: Text,
    metrics: Option<&str>,
) -> PyResult<Report> {
    let py = references.py();
    let system = |(name, texts)| (Texts::new(format!("hypotheses of {name:?}"), texts), name);
    let systems: Vec<(Texts, String)> = systems.into_iter().map(system).collect();
    let heard = systems.iter().map(|(texts, _)| texts.with_gaps(py, texts.places(py)));
    let heard = heard.collect::<PyResult<Vec<_>>>()?;
    let named: Vec<_> =
        systems.iter().zip(&heard).map(|((_, name), texts)| (&**name, &**texts)).collect();
    let references = Texts::new("references", references);
    let said = references.without_gaps(py, references.places(py))?;
    let (rules, languages) = rules(py, text, &references)?;
    let (ids, excluded) = &ids_and_excluded;
    let given = References {
        texts: &said,
        languages: &languages,
        ids: ids.as_deref(),
        groups: groups.as_deref(),
        excluded,
    };
    let options = Options { choice: parse_metrics(metrics)?, ..Options::default() };
    let terms = convert::from_json(terms)?;
    job::run(py, |_| texts::rank(&given, &named, terms, &rules, &options)).map(Report)
}

/// Those of `ids` that the file names.
#[pyfunction]
fn excluded(py: Python, path: PathBuf, ids: Vec<String>) -> PyResult<Vec<String>> {
    let (exclusion, ids) = (Exclusion { exclude: Some(path) }, ids.iter().map(String::as_str));
    job::run_here(py, |observer| exclusion.among(ids, None, observer)).map(Vec::from_iter)
}

/// A gap stays a gap.
#[pyfunction]
fn normalize(py: Python, texts: Bound<PyTuple>, text: Text) -> PyResult<Vec<Option<String>>> {
    let texts = Texts::new("texts", texts);
    let (rules, languages) = rules(py, text, &texts)?;
    let texts = texts.with_gaps(py, texts.places(py))?;
    let bytes = texts.iter().flatten().map(|text| text.len()).sum();
    let each = || {
        let filled: Vec<_> = texts.iter().map(|text| text.unwrap_or_default()).collect();
        let rules = texts::rules_by_text(&rules, &filled, &languages, &[]);
        let one =
            |_: &mut (), text: &Option<&str>, &at: &usize| Some(rules.of(at).normalize((*text)?));
        map_pairs(&texts, &Vec::from_iter(0..texts.len()), bytes, || (), one)
    };
    threads::run(py, bytes, each)
}

fn rules(
    py: Python,
    (text, named): Text,
    references: &Texts,
) -> PyResult<(Rules, Vec<Option<Language>>)> {
    let mut parsed = HashMap::new();
    for written in named.iter().flatten() {
        if let Entry::Vacant(place) = parsed.entry(written) {
            place.insert(
                written.parse::<Language>().map_err(|it| UsageError::new_err(it.to_string()))?,
            );
        }
    }
    let languages = named.iter().map(|written| Some(parsed[written.as_ref()?])).collect();
    let settings = convert::text_settings(text)?;
    let sample = sampled_places(references.places(py).len()).map(|at| references.get(py, at));
    let sample = sample.collect::<PyResult<Vec<_>>>()?.into_iter().flatten();
    let rules = match settings.may_download() {
        true => job::run(py, |observer| settings.rules(sample, observer)),
        false => job::run_here(py, |observer| settings.rules(sample, observer)),
    };
    Ok((rules?, languages))
}
