//! Several corpora as one, in which nothing of one can be taken for another's.

use std::collections::HashSet;
use std::path::PathBuf;

use asrmark_types::{CORPUS_TAG, Language};
use serde_json::Value;

use crate::{Corpus, Error, Result};

impl Corpus {
    /// Takes this `name`, puts it before each id and speaker, and tags each recording with it.
    pub fn enter_suite(&mut self, name: &str) {
        let shared = self.language.as_deref().and_then(|code| code.parse::<Language>().ok());
        let root = std::mem::take(&mut self.root);
        for recording in &mut self.recordings {
            recording.id = format!("{name}/{}", recording.id);
            recording.audio = root.join(&recording.audio);
            if recording.named_language().is_none() {
                recording.language = shared.map(|language| language.to_string());
            }
            if let Some(speaker) = recording.tags.get_mut("speaker") {
                *speaker = match &*speaker {
                    Value::String(own) if !own.is_empty() => format!("{name}/{own}").into(),
                    Value::Number(own) => format!("{name}/{}", without_fraction(own)).into(),
                    other => other.clone(),
                };
            }
            recording.tags.insert(CORPUS_TAG.into(), name.into());
        }
        self.name = name.into();
    }

    /// Joins corpora that have entered a suite. It has a language or text rules only if all share them.
    pub fn suite_of(corpora: Vec<Self>) -> Result<Self> {
        fn shared<T: PartialEq>(mut values: impl Iterator<Item = Option<T>>) -> Option<T> {
            let first = values.next()?;
            values.all(|value| value == first).then_some(first)?
        }
        let names = Vec::from_iter(corpora.iter().map(|corpus| corpus.name.as_str()));
        let mut suite = Self::new(names.join(", "), Vec::new());
        suite.language = shared(corpora.iter().map(|corpus| corpus.language.clone()));
        suite.normalize = shared(corpora.iter().map(|corpus| corpus.normalize));
        suite.synthetic = corpora.iter().all(|corpus| corpus.synthetic);
        suite.recordings = corpora.into_iter().flat_map(|corpus| corpus.recordings).collect();
        let mut ids = HashSet::new();
        match suite.recordings.iter().find(|recording| !ids.insert(&recording.id)) {
            Some(second) => Err(Error::Setting(format!(
                "two corpora would both have the id {}; give one another name, as in \
                 --corpus PATH,name=NAME",
                second.id
            ))),
            None => Ok(suite),
        }
    }

    /// Whether both list the same references for the same files, however they were reached.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let file = |corpus: &Self, recording| -> PathBuf {
            let path = corpus.audio_path(recording);
            path.canonicalize().unwrap_or(path)
        };
        self.recordings.len() == other.recordings.len()
            && self.recordings.iter().zip(&other.recordings).all(|(own, theirs)| {
                (&own.id, &own.text, own.channel) == (&theirs.id, &theirs.text, theirs.channel)
                    && file(self, own) == file(other, theirs)
            })
    }
}

/// 12.0 is the speaker 12.
fn without_fraction(number: &serde_json::Number) -> String {
    number.to_string().trim_end_matches(".0").into()
}
