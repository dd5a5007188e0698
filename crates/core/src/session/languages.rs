//! The language that engines are told of each recording. Some assume English unless they are told,
//! but a wrong language is worse than none.

use std::collections::{BTreeSet, HashMap};

use asrmark_corpus::{Corpus, Recording};
use asrmark_engines::EngineSpec;
use asrmark_text::languages::{Certainty, Detector};
use asrmark_types::{Language, LanguageChoice};

use crate::Observer;

#[derive(Default)]
pub(crate) struct EngineLanguages {
    by_id: HashMap<String, Language>,
    distinct: BTreeSet<Language>,
}

impl EngineLanguages {
    /// The language `given`, else each recording's own, else the corpus's, else its text's.
    pub fn of(given: Option<&str>, corpora: &[Corpus], observer: &dyn Observer) -> Self {
        let (mut told, mut detected) = (Self::default(), BTreeSet::new());
        corpora.iter().for_each(|corpus| told.add(given, corpus, &mut detected));
        if !detected.is_empty() {
            observer.note(&format!(
                "where none is named, engines are told the language of the references, {}; \
                 --language auto tells none",
                Vec::from_iter(detected).join(" or ")
            ));
        }
        told
    }

    /// Gathers in `detected` the languages that only the texts tell.
    fn add(&mut self, given: Option<&str>, corpus: &Corpus, detected: &mut BTreeSet<String>) {
        let choice = |written: Option<&str>| written?.parse::<LanguageChoice>().ok();
        let (given, shared) = (choice(given), choice(corpus.language.as_deref()));
        let detector =
            Detector::of(corpus.recordings.iter().filter_map(|each| each.text.as_deref()));
        for recording in &corpus.recordings {
            let own = Recording::named_language(recording).map(LanguageChoice::Given);
            let language = match given.or(own).or(shared) {
                Some(named) => named.given(),
                None => (recording.text.as_ref().and_then(|text| detector.find(text)))
                    .filter(|&(_, certainty)| certainty == Certainty::Sure)
                    .map(|(language, _)| language)
                    .inspect(|language| _ = detected.insert(language.to_string())),
            };
            self.by_id.extend(language.map(|language| (recording.id.clone(), language)));
            self.distinct.extend(language);
        }
    }

    pub fn of_recording(&self, id: &str) -> Option<Language> {
        self.by_id.get(id).copied()
    }

    /// One of the languages, so that a warm-up takes the same way through the engine.
    pub fn for_warm_up(&self) -> Option<Language> {
        self.distinct.first().copied()
    }

    /// All that an engine is told, as the journal keeps it: `ru`, or `en,ru`.
    pub fn on_record(&self, spec: &EngineSpec) -> Option<String> {
        let all: BTreeSet<_> =
            self.distinct.iter().filter_map(|&it| spec.language(Some(it))).collect();
        if all.is_empty() { spec.language(None) } else { Some(Vec::from_iter(all).join(",")) }
    }
}
