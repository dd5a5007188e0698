//! What a run keeps of its corpus, and the reports that it writes into its folder.

use std::path::Path;

use asrmark_corpus::{ChannelChoice, Corpus, ImportOptions, Recording};
use asrmark_journal::{CorpusSource, History};
use asrmark_summary::{Item, Options, System, Transcripts, from_transcripts};
use asrmark_text::rules::{RuleSet, Rules};
use asrmark_types::Transcript;
use asrmark_types::private::Place;

use super::Setup;
use crate::jobs::report::ReportSettings;
use crate::outputs::Outputs;
use crate::settings::{Settings, hint};
use crate::{Error, Observer, Result, jobs};

/// Reads the corpus so that it continues `history`, with the ids and tags that are stored there.
pub(super) fn read_corpus(
    path: &Path,
    settings: &Settings,
    history: &History,
    observer: &dyn Observer,
) -> Result<Corpus> {
    let options = ImportOptions { wanted_tags: settings.group_by.clone(), ..settings.reading() };
    // A data set may have changed on the hub since the run began.
    let is_same = |address: &&str| address.rsplit_once('@').is_some_and(|(it, _)| path == it);
    let path = history.hub_addresses().find(is_same).map_or(path, Path::new);
    let continues = |corpus: &Corpus| {
        history.check_ids(corpus.recordings.iter().map(|each| each.id.as_str()), "this corpus")
    };
    let mut corpus = jobs::corpus::read(path, &options, observer)?;
    if let Err(refusal) = continues(&corpus) {
        corpus = jobs::corpus::read(
            path,
            &ImportOptions { whole_ids: true, ..options.clone() },
            observer,
        )?;
        continues(&corpus).map_err(|_| refusal)?;
    }
    refuse_shared_references(&corpus, &options)?;
    for recording in &mut corpus.recordings {
        let stored = history.recording(&recording.id).into_iter().flat_map(|stored| &stored.tags);
        let stored = stored.filter(|(name, _)| corpus.left_out.contains(name));
        recording.tags.extend(stored.map(|(name, value)| (name.clone(), value.clone())));
    }
    let mut left_out = std::mem::take(&mut corpus.left_out);
    left_out.retain(|column| !corpus.recordings[0].tags.contains_key(column));
    corpus.left_out = left_out;
    jobs::corpus::announce(&corpus, observer);
    Ok(corpus)
}

/// Each side of a call would be scored against the words of both.
fn refuse_shared_references(corpus: &Corpus, options: &ImportOptions) -> Result<()> {
    let names_one_text = options.text_column.as_ref().is_none_or(|names| !names.contains(','));
    let shares = |sides: &&[Recording]| {
        let [one, other] = sides else { return false };
        one.audio == other.audio
            && one.channel != other.channel
            && one.text == other.text
            && other.id.ends_with("-ch1")
            && one.text.as_ref().is_some_and(|text| !text.is_empty())
    };
    match corpus.recordings.windows(2).find(shares) {
        Some(sides) if options.channel == ChannelChoice::Split && names_one_text => {
            Err(Error::usage(format!(
                "--channel split would give {} and {} one reference; name a text for each, as in \
                 --text-column agent,customer",
                sides[0].id, sides[1].id
            )))
        }
        _ => Ok(()),
    }
}

impl Setup<'_> {
    pub(super) fn report_settings(&self) -> ReportSettings {
        ReportSettings {
            dirs: vec![self.out.clone()],
            out: Some(self.out.clone()),
            options: Options {
                group_by: self.settings.group_by.clone(),
                choice: self.settings.choice.clone(),
            },
            word_times: self.settings.live.word_times.clone(),
            outputs: Outputs { page: self.settings.page.clone(), ..Outputs::default() },
            ..ReportSettings::default()
        }
    }

    /// Refuses now what would otherwise fail after the engines have been paid.
    pub(super) fn check_reports(&self) -> Result<()> {
        let settings = self.settings;
        self.report_settings().outputs.or_in(Some(&self.out)).check(&[])?;
        let ids = self.corpus.recordings.iter().map(|recording| recording.id.as_str());
        jobs::regions::read_regions(&settings.choice, ids, &crate::Silent)?;
        if let Some(tag) = settings.group_by.iter().find(|tag| !self.corpus.has_tag(tag)) {
            return Err(Error::usage(format!(
                "--group-by {tag} is no tag or column of the corpus; check its name"
            )));
        }
        self.check_ranking_metric()?;
        let engines = Vec::from_iter(self.specs.iter().map(|spec| spec.name.as_str()));
        let is_unknown =
            |name: &String| !engines.contains(&&**name) && self.history.engine(name).is_none();
        match settings.page.named_engines().into_iter().flatten().find(is_unknown) {
            Some(name) => Err(Error::usage(format!(
                "--anonymise names no engine {name:?}; {}",
                hint(&name, &engines)
            ))),
            None => Ok(()),
        }
    }

    /// A metric that is to rank must be able to judge the references against themselves.
    fn check_ranking_metric(&self) -> Result<()> {
        if self.settings.choice.alone().is_none() {
            return Ok(());
        }
        let (mut items, mut itself) = (Vec::new(), System::default());
        for recording in &self.corpus.recordings {
            let words = recording.segments.iter().cloned().map(Into::into).collect();
            let text = recording.text.clone().unwrap_or_default();
            let text = itself.words.keep(items.len(), Transcript { text, words });
            itself.texts.push(Some(text.clone()));
            items.push(Item {
                text,
                tags: recording.tags_with_language().into(),
                ..Item::default()
            });
        }
        let transcripts = Transcripts {
            language: self.corpus.language.as_deref().and_then(|code| code.parse().ok()),
            items,
            reference_words: itself.words.clone(),
            systems: vec![itself],
            ..Transcripts::default()
        };
        let rules = Rules::new(
            RuleSet::Lenient,
            self.text.language.as_deref().and_then(|code| code.parse().ok()),
        );
        let options = Options { choice: self.settings.choice.clone(), ..Options::default() };
        from_transcripts(transcripts, &rules, &options).map(drop).map_err(Error::usage)
    }

    /// The run folder must exist.
    pub(super) fn corpus_source(&self) -> Option<CorpusSource> {
        let place = |path: &Path| Place::of(path, &self.out, &self.run.id);
        let (reading, hub_address) = (self.settings.reading(), self.corpus.hub_address.clone());
        Some(CorpusSource {
            place: match hub_address {
                Some(_) => Place::default(),
                None => place(self.settings.corpus.as_deref()?)?,
            },
            hub_address,
            audio_dir: reading.audio_dir.as_deref().and_then(place),
            reading: serde_json::json!(reading),
        })
    }
}
