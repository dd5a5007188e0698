//! `corpus import`, `degrade` and `verify`, and the reading of a corpus for other jobs.

mod settings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use asrmark_corpus::{Corpus, ImportOptions, MANIFEST_NAME, Verification};
use asrmark_text::rules::{RuleSet, Rules};
use asrmark_types::{Language, LanguageChoice};
use schemars::JsonSchema;
use serde::Serialize;

pub use self::settings::{DegradeSettings, ImportSettings, Source, VerifySettings};
use super::texts::rules_by_text;
use crate::{Error, Observer, Result, Unit};

impl From<asrmark_corpus::Error> for Error {
    fn from(error: asrmark_corpus::Error) -> Self {
        use asrmark_corpus::Error::{Cancelled, Exists, Setting, Write};
        match &error {
            Setting(_) | Exists(_) => Self::usage(error),
            Write { path, cause } => Self::output(path, cause),
            Cancelled => Self::cancelled(error),
            _ => Self::input(error),
        }
    }
}

/// A corpus that has been written.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Written {
    pub name: String,
    /// Its `corpus.json`.
    pub path: PathBuf,
    pub language: Option<String>,
    pub synthetic: bool,
    pub recordings: usize,
    pub audio_s: f64,
    /// The names of its recordings' tags.
    pub tags: BTreeSet<String>,
}

impl Written {
    pub fn of(corpus: &Corpus) -> Self {
        let recordings = corpus.recordings.iter();
        let tags: BTreeSet<_> =
            recordings.clone().flat_map(|recording| recording.tags.keys()).collect();
        Self {
            name: corpus.name.clone(),
            path: corpus.root.join(MANIFEST_NAME),
            language: corpus.language.clone(),
            synthetic: corpus.synthetic,
            recordings: recordings.len(),
            audio_s: recordings.filter_map(|recording| recording.duration_s).sum(),
            tags: tags.into_iter().cloned().collect(),
        }
    }
}

impl Source {
    /// With `cut_s`, untranscribed recordings are cut into pieces of at most that length. A sample
    /// is then of the pieces, which spreads it over more speakers than whole calls would.
    fn load(
        &self,
        sample_seed: u64,
        cut_s: Option<f64>,
        observer: &dyn Observer,
    ) -> Result<Corpus> {
        let options = ImportOptions { sample_seed, ..self.options.clone() };
        let sample = options.sample.filter(|_| cut_s.is_none());
        let mut corpus =
            read(&self.source, &ImportOptions { sample, ..options.clone() }, observer)?;
        announce(&corpus, observer);
        // Cutting is for audio that is not transcribed.
        corpus.untranscribed().filter(|_| cut_s.is_none()).inspect(|it| observer.warn(it));
        if let Some(longest_s) = cut_s {
            corpus =
                corpus.cut(longest_s, &options, &observer.stage("finding pauses", Unit::Items))?;
            announce(&corpus, observer);
        }
        corpus.name = self.name.clone().unwrap_or(corpus.name);
        corpus.language = self.language.clone().or(corpus.language);
        // A language that scoring would refuse is refused before it is stored.
        language_of(&corpus)?;
        Ok(corpus)
    }
}

/// Reads anything importable, without decoding its audio or saying how it was read.
pub(crate) fn read(
    path: &Path,
    options: &ImportOptions,
    observer: &dyn Observer,
) -> Result<Corpus> {
    Ok(Corpus::load_with(path, options, &observer.stage("downloading the data set", Unit::Bytes))?)
}

/// Tells the user how the corpus was read.
pub(crate) fn announce(corpus: &Corpus, observer: &dyn Observer) {
    warn(&corpus.warnings, observer);
    corpus.notes.iter().for_each(|note| observer.note(note));
    note_left_out(&corpus.left_out, observer);
}

pub(super) fn note_left_out(columns: &[String], observer: &dyn Observer) {
    const NAMED: usize = 30;
    if !columns.is_empty() {
        let names = columns[..columns.len().min(NAMED)].join(", ");
        let more = if columns.len() > NAMED { " and more" } else { "" };
        observer.note(&format!("columns left out: {names}{more}; --tag COLUMN keeps one"));
    }
}

pub fn import(settings: &ImportSettings, observer: &dyn Observer) -> Result<Written> {
    let source = settings.source.load(settings.seed.seed, settings.cut, observer)?;
    let corpus = source.import(&settings.out, &observer.stage("importing", Unit::Items))?;
    warn(&corpus.warnings, observer);
    Ok(Written::of(&corpus))
}

pub fn degrade(settings: &DegradeSettings, observer: &dyn Observer) -> Result<Written> {
    let DegradeSettings { out, conditions, source } = settings;
    let source = source.load(conditions.seed, None, observer)?;
    let corpus = source.degrade(conditions, out, &observer.stage("degrading", Unit::Items))?;
    warn(&corpus.warnings, observer);
    Ok(Written::of(&corpus))
}

pub fn verify(settings: &VerifySettings, observer: &dyn Observer) -> Result<Verification> {
    let corpus = &settings.source.load(settings.seed.seed, None, observer)?;
    let shared = language_of(corpus)?;
    let recordings = corpus.recordings.iter();
    let named = Vec::from_iter(recordings.clone().map(|each| each.named_language().or(shared)));
    let texts = Vec::from_iter(recordings.map(|each| each.text.as_deref().unwrap_or_default()));
    // Terms are looked for by their spelling.
    let rules = rules_by_text(&Rules::new(RuleSet::Standard, None), &texts, &named, &[]);
    Ok(corpus.verify(&rules, &observer.stage("verifying", Unit::Items))?)
}

fn language_of(corpus: &Corpus) -> Result<Option<Language>> {
    let choice = corpus.language.as_deref().map(str::parse).transpose().map_err(Error::usage)?;
    Ok(choice.and_then(LanguageChoice::given))
}

fn warn(warnings: &[String], observer: &dyn Observer) {
    warnings.iter().for_each(|warning| observer.warn(warning));
}
