//! Everything that can be checked before a model is loaded or an engine is called.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use asrmark_audio::StoredAudio;
use asrmark_corpus::{Checked, Corpus};
use asrmark_engines::{Engine, EngineSpec, Runs};
use asrmark_journal::{
    self as journal, Conditions, CorpusInfo, EngineRecord, History, Recording, Run, Shard,
    TextChoice, Writer,
};

use super::corpora::{self, Corpora, Origin};
use super::languages::EngineLanguages;
use crate::settings::{Settings, hint};
use crate::text_settings::rules_of;
use crate::{Error, Observer, Result};

pub(crate) struct Setup<'a> {
    pub settings: &'a Settings,
    pub observer: &'a dyn Observer,
    pub out: PathBuf,
    pub run: Run,
    /// The engines to call, in order.
    pub specs: Vec<EngineSpec>,
    /// Those of them that the caller made itself.
    pub supplied: &'a [Engine],
    /// Several corpora are joined into one.
    pub corpus: Corpus,
    pub(super) origins: Vec<Origin>,
    /// One for each of the corpus's, once they are checked.
    pub recordings: Vec<Recording>,
    /// By id, the audio that was kept when it was checked, until it is prepared.
    pub(super) decoded: HashMap<String, (Checked, StoredAudio)>,
    pub text: TextChoice,
    pub(super) languages: EngineLanguages,
    pub history: History,
    /// The journal of a run that is being resumed, locked.
    journal: Option<Writer>,
}

impl<'a> Setup<'a> {
    /// Reads the corpus's list and the run folder, but no audio yet.
    pub fn new(
        settings: &'a Settings,
        supplied: &'a [Engine],
        conditions: Conditions,
        shard: Option<Shard>,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        if conditions.is_telephone() && conditions.codec == journal::Codec::Opus {
            return Err(Error::usage(
                "--sample-rate 8000 sends the samples unchanged, and --codec opus would change them; leave one out",
            ));
        }
        let mut specs = chosen_engines(settings, supplied)?;
        let out = settings.out.clone().unwrap_or_else(new_folder);
        if out.is_file() {
            return Err(Error::usage(format!("--out {} is a file; name a folder", out.display())));
        }
        let (history, journal) = History::open(&out, settings.dry_run)?;
        let mut text = settings.text.choice(&history.text())?;
        let Corpora { joined: corpus, origins, languages } =
            corpora::read(settings, &mut text, &history, observer)?;
        text.normalize = text.normalize.or(corpus.normalize.map(|rules| rules.to_string()));
        let ranked_by = super::ranking::metric(&corpus, &text, &settings.choice)?;
        let each = observer.folding("engine", specs.iter().map(|spec| &spec.name));
        super::speakers::ask(&mut specs, &corpus, &settings.choice, ranked_by, &each);
        drop(each);

        // Rules that cannot be had must fail now, before the engines have been paid.
        if !settings.dry_run {
            rules_of(&text, [], &crate::Silent)?;
        }
        let info = info_of(&corpus);
        let id = format!("{:032x}", rand::random::<u128>());
        let setup = Self {
            run: Run { format: journal::FORMAT, id, corpus: info, conditions, shard },
            languages,
            recordings: Vec::new(),
            decoded: HashMap::new(),
            settings,
            observer,
            out,
            specs,
            supplied,
            corpus,
            origins,
            text,
            history,
            journal,
        };
        setup.history.check_run(&setup.run)?;
        setup.check_reports()?;
        for spec in &setup.specs {
            setup.history.check_engine(&setup.on_record(spec))?;
        }
        Ok(setup)
    }

    /// Leaves only the recordings at `indices`, which rise.
    pub fn keep(&mut self, indices: &[usize]) {
        fn picked<T: Clone>(all: &[T], indices: &[usize]) -> Vec<T> {
            indices.iter().filter_map(|&index| all.get(index).cloned()).collect()
        }
        self.corpus.recordings = picked(&self.corpus.recordings, indices);
        self.recordings = picked(&self.recordings, indices);
    }

    /// What `--max-cost` leaves after the folder's earlier calls. Shards share it evenly.
    pub fn funds(&self) -> Option<f64> {
        let price = |name: &str| self.specs.iter().find(|spec| spec.name == name)?.price_per_hour();
        let shards = self.run.shard.map_or(1.0, |shard| f64::from(shard.count));
        self.settings.max_cost.map(|most| (most / shards - self.history.spent(price)).max(0.0))
    }

    /// A socket takes one; a program takes its pipes, its audio file and a handle.
    pub fn descriptors_per_call(&self) -> u32 {
        if self.specs.iter().any(|spec| spec.kind.runs == Runs::PerCall) { 6 } else { 1 }
    }

    /// Names the engine at `place` in a progress bar.
    pub fn label(&self, place: usize) -> String {
        format!("{} ({} of {})", self.specs[place].name, place + 1, self.specs.len())
    }

    pub(super) fn on_record(&self, spec: &EngineSpec) -> EngineRecord {
        let mut options = spec.options_on_record();
        if let Some(language) = self.languages.on_record(spec) {
            options.insert("language".to_owned(), language);
        }
        EngineRecord {
            name: spec.name.clone(),
            kind: spec.kind.to_string(),
            target: spec.target_on_record(),
            options: options.into_iter().map(|(key, value)| (key, value.into())).collect(),
            model: None,
            price_per_hour: spec.price_per_hour(),
            times_include_load: spec.kind.runs == Runs::PerCall,
        }
    }

    /// A new journal is made only now, so that bad input leaves nothing behind.
    pub(super) fn take_journal(&mut self) -> Result<Writer> {
        if let Some(journal) = self.journal.take() {
            return Ok(journal);
        }
        let mut taken = false;
        let journal = Writer::open(&self.out, |_| taken = true)?;
        if taken {
            Err(journal::Error::InUse { path: self.out.clone() }.into())
        } else {
            Ok(journal)
        }
    }
}

pub(super) fn info_of(corpus: &Corpus) -> CorpusInfo {
    let (name, language) = (corpus.name.clone(), corpus.language.clone());
    CorpusInfo { name, language, synthetic: corpus.synthetic }
}

/// What the journal keeps of a recording, but for what only its audio tells.
pub(super) fn reference_of(source: &asrmark_corpus::Recording) -> Recording {
    Recording {
        id: source.id.clone(),
        text: source.text.clone(),
        terms: source.terms.clone(),
        segments: source.segments.clone(),
        tags: source.tags_with_language(),
        ..Recording::default()
    }
}

/// Never an existing one, or a run begun in the same second would be resumed unasked.
fn new_folder() -> PathBuf {
    let now = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S").to_string();
    let names = std::iter::once(now.clone()).chain((2..).map(|n: u64| format!("{now}-{n}")));
    let mut folders = names.map(|name| Path::new("runs").join(name));
    folders.find(|folder| !folder.exists()).expect("the names never end")
}

fn chosen_engines(settings: &Settings, supplied: &[Engine]) -> Result<Vec<EngineSpec>> {
    let all = settings.engines.iter().chain(supplied.iter().map(Engine::spec));
    let names: Vec<_> = all.clone().map(|spec| spec.name.as_str()).collect();
    if names.is_empty() {
        return Err(Error::usage(
            "no engine is named; give --engine NAME=KIND:TARGET, as in \
             tiny=whisper:openai/whisper-tiny, or an [engines.NAME] table in BENCH.toml",
        ));
    }
    let mut seen = HashSet::new();
    if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
        return Err(Error::usage(format!("two engines are named {name}; give each its own name")));
    }
    let only = &settings.only;
    if let Some(name) = only.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(Error::usage(format!("--only {name} names no engine; {}", hint(name, &names))));
    }
    Ok(all.filter(|spec| only.is_empty() || only.contains(&spec.name)).cloned().collect())
}
