//! A corpus with thinking pauses, or under noise, telephone lines and Opus.

mod line;
mod no_speech;
mod pause;
mod settings;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use asrmark_audio::{self as audio, Streamed};
use asrmark_types::message::short_list;
use serde_json::json;

use line::Line;
pub use settings::DegradeSettings;

use crate::condition::{Condition, NamedNoise, seed_for};
use crate::error::{Error, Result};
use crate::reader::RecordingReader;
use crate::{Corpus, CorpusWriter, Progress, Recording, Tags};

const MOST_RECORDINGS: usize = 1_000_000;

/// The settings, checked and multiplied out.
struct Plan {
    noises: Vec<Arc<NamedNoise>>,
    /// `None` leaves the speech as it is.
    pauses_s: Vec<Option<f64>>,
    conditions: Vec<Condition>,
    lines: Vec<Line>,
    seed: u64,
    /// The source is itself degraded, so its `source` tags already name the clean recordings.
    keeps_sources: bool,
}

impl Plan {
    fn new(source: &Corpus, settings: &DegradeSettings) -> Result<Self> {
        let lines = settings.lines()?;
        let noises = settings.load_noises()?;
        let conditions = settings.conditions(&noises)?;
        let mut pauses_s = Vec::from_iter(settings.pauses_s.iter().copied().map(Some));
        pauses_s.extend(pauses_s.is_empty().then_some(None));
        let speech = source.recordings.len().saturating_mul(conditions.len() * pauses_s.len());
        let empty =
            settings.noise_only.saturating_mul(noises.len()).saturating_add(settings.silence_only);
        if speech.saturating_add(empty).saturating_mul(lines.len()) > MOST_RECORDINGS {
            return Err(Error::Setting(format!(
                "that would make over {MOST_RECORDINGS} recordings; ask for fewer conditions"
            )));
        }
        let keeps_sources = source.provenance.get("degrade").is_some();
        let plan = Self { noises, pauses_s, conditions, lines, seed: settings.seed, keeps_sources };
        let mut seen = HashSet::new();
        match plan.labels().into_iter().find(|label| !seen.insert(label.clone())) {
            Some(label) => Err(Error::Setting(format!(
                "the condition {label} is asked for twice; give each once, and noise files names of their own"
            ))),
            None => Ok(plan),
        }
    }

    fn labels(&self) -> Vec<String> {
        let mut labels = Vec::new();
        for &pause_s in &self.pauses_s {
            for condition in &self.conditions {
                labels.extend(self.lines.iter().map(|line| label(pause_s, condition, line)));
            }
        }
        labels
    }

    fn degrade(
        &self,
        reader: &RecordingReader,
        writer: &CorpusWriter,
    ) -> Result<(Vec<Recording>, Streamed)> {
        let (speech, streamed) = reader.audio()?;
        let (id, fault) = (&reader.recording.id, |error| reader.fault(error));
        let (mut made, mut clean) = (Vec::new(), reader.recording.clone());
        if self.adds_noise() && clean.speech_end_s.is_none() {
            clean.speech_end_s = pause::speech_end_s(&speech).map_err(fault)?;
        }
        for &pause_s in &self.pauses_s {
            let (mut source, mut mixer) = (clean.clone(), None);
            let paused = pause_s.map(|pause_s| pause::insert(&mut source, &speech, pause_s));
            let paused = paused.transpose().map_err(fault)?.flatten();
            let speech = paused.as_ref().unwrap_or(&speech);
            for condition in &self.conditions {
                let noisy = condition.mix(&mut mixer, speech, self.seed, id).map_err(fault)?;
                let sent = noisy.as_ref().unwrap_or(speech);
                for line in &self.lines {
                    let heard =
                        line.apply(sent, seed_for(self.seed, &["loss", id])).map_err(fault)?;
                    let recording = self.describe(&source, pause_s, condition, line);
                    made.push(writer.add(recording, heard.as_ref().unwrap_or(sent))?);
                }
            }
        }
        Ok((made, streamed))
    }

    fn inspect(&self, reader: &RecordingReader) -> Result<()> {
        let (speech, _) = reader.audio()?;
        if self.adds_noise() {
            audio::refuse_silent(&speech).map_err(|error| reader.fault(error))?;
        }
        Ok(())
    }

    fn adds_noise(&self) -> bool {
        !self.conditions.iter().all(Condition::is_clean)
    }

    fn describe(
        &self,
        source: &Recording,
        pause_s: Option<f64>,
        condition: &Condition,
        line: &Line,
    ) -> Recording {
        let mut recording = Recording {
            id: format!("{}_{}", source.id, label(pause_s, condition, line)),
            ..source.clone()
        };
        let tags = &mut recording.tags;
        if !(self.keeps_sources && tags.contains_key("source")) {
            keep_as_earlier(tags, "source");
            tags.insert("source".into(), source.id.as_str().into());
        }
        if !condition.is_clean() {
            keep_as_earlier(tags, "noise");
            keep_as_earlier(tags, "snr_db");
            condition.tag(tags);
        }
        for name in ["noise", "snr_db"] {
            tags.entry(name.into()).or_default();
        }
        line.tag(tags);
        recording
    }
}

fn label(pause_s: Option<f64>, condition: &Condition, line: &Line) -> String {
    let labels: Vec<_> = (pause_s.map(pause::label).into_iter())
        .chain((!condition.is_clean()).then(|| condition.label()))
        .chain(line.labels())
        .collect();
    if labels.is_empty() { condition.label() } else { labels.join("_") }
}

/// Moves a tag that is about to be replaced to `earlier_NAME`.
fn keep_as_earlier(tags: &mut Tags, name: &str) {
    if let Some(value) = tags.remove(name).filter(|value| !value.is_null()) {
        tags.insert(format!("earlier_{name}"), value);
    }
}

impl Corpus {
    /// Writes to `out` each recording under each condition. The same seed gives the same bytes.
    pub fn degrade(
        &self,
        settings: &DegradeSettings,
        out: &Path,
        progress: Progress,
    ) -> Result<Self> {
        let plan = Plan::new(self, settings)?;
        let writer = CorpusWriter::create(out)?;
        let (made, found): (Vec<_>, Vec<_>) = self
            .each(progress, |reader| plan.degrade(reader, &writer), |reader| plan.inspect(reader))?
            .into_iter()
            .unzip();
        let empty = no_speech::add(&plan, settings, &self.name, &writer)?;
        let mut corpus = self.with_recordings(made.into_iter().flatten().chain(empty).collect());
        corpus.name = format!("{}-degraded", self.name);
        corpus.provenance = json!({"degrade": {
            "asrmark": env!("CARGO_PKG_VERSION"),
            "seed": settings.seed,
            "conditions": plan.labels(),
            "noises": plan.noises.iter().map(|noise| noise.provenance()).collect::<Vec<_>>(),
            "source": {"name": self.name, "provenance": self.provenance},
        }});
        corpus.warnings = self.audio_warnings(found);
        if plan.adds_noise() {
            corpus.warnings.extend(self.already_noisy());
        }
        writer.finish(corpus)
    }

    fn already_noisy(&self) -> Option<String> {
        let is_noisy =
            |recording: &&Recording| recording.tags.get("snr_db").is_some_and(|snr| !snr.is_null());
        let ids: Vec<_> =
            self.recordings.iter().filter(is_noisy).map(|recording| &recording.id).collect();
        (!ids.is_empty()).then(|| {
            format!(
                "noise was added over earlier noise, which snr_db counts as speech and \
                 earlier_snr_db records, in: {}",
                short_list(&ids)
            )
        })
    }
}
