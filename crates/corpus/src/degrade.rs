//! A corpus under noise, telephone lines and Opus.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use asrmark_audio::{self as audio, Law, Pcm, SAMPLE_RATE, Streamed, noise_alone, opus};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::condition::{Condition, NamedNoise, seed_for};
use crate::error::{Error, Result, some_of};
use crate::model::{Tags, number_tag};
use crate::read::Clip;
use crate::{Corpus, CorpusWriter, Progress, Recording};

const USUAL_SNRS_DB: [f64; 4] = [20.0, 12.0, 6.0, 0.0];
const MOST_RECORDINGS: usize = 5_000_000;
/// Noise with no speech is about as loud as it is under ordinary speech at 6 dB.
const NOISE_ALONE_DBFS: f64 = -30.0;
const EMPTY_MS: std::ops::Range<u64> = 3_000..10_000;

/// What to do to a corpus. Every recording is made under every combination.
#[derive(Clone, Debug, Default)]
pub struct DegradeSettings {
    /// `pink`, `fan`, `rumble` or audio files. Pink, where noise is needed and none is named.
    pub noises: Vec<String>,
    /// `None` is clean. 20, 12, 6 and 0 where a noise is named, or nothing else is asked for.
    pub snrs_db: Vec<Option<f64>>,
    pub telephone: Option<Law>,
    pub opus_kbps: Vec<f64>,
    /// The shares of Opus packets to lose.
    pub packet_losses: Vec<f64>,
    /// How many recordings of silence to add.
    pub silence_only: usize,
    /// How many recordings of each noise alone to add.
    pub noise_only: usize,
    pub seed: u64,
}

/// What the audio passes through after the noise is in it.
#[derive(Clone, Copy)]
struct Line {
    telephone: Option<Law>,
    opus: Option<OpusCall>,
}

#[derive(Clone, Copy)]
struct OpusCall {
    kbps: f64,
    loss: f64,
}

impl Line {
    fn apply(&self, mut pcm: Pcm, seed: u64) -> audio::Result<Pcm> {
        if let Some(law) = self.telephone {
            pcm = audio::telephone(&pcm, law);
        }
        match self.opus {
            Some(OpusCall { kbps, loss }) => opus::transmit(&pcm, bitrate(kbps), loss, seed),
            None => Ok(pcm),
        }
    }

    fn labels(&self) -> impl Iterator<Item = String> {
        let opus = self.opus.map(|OpusCall { kbps, loss }| match loss {
            0.0 => format!("opus-{kbps}k"),
            _ => format!("opus-{kbps}k-loss{loss}"),
        });
        self.telephone.map(|law| law.name().to_owned()).into_iter().chain(opus)
    }

    fn tag(&self, tags: &mut Tags) {
        if let Some(law) = self.telephone {
            tags.insert("telephone".into(), law.name().into());
        }
        if let Some(OpusCall { kbps, loss }) = self.opus {
            tags.insert("opus_kbps".into(), number_tag(kbps));
            tags.insert("packet_loss".into(), number_tag(loss));
        }
    }
}

fn bitrate(kbps: f64) -> u32 {
    (kbps * 1000.0).round() as u32
}

impl DegradeSettings {
    fn snrs_db(&self) -> Vec<Option<f64>> {
        let asks_for_more = self.telephone.is_some()
            || !self.opus_kbps.is_empty()
            || self.silence_only + self.noise_only > 0;
        match self.snrs_db.is_empty() {
            false => self.snrs_db.clone(),
            true if self.noises.is_empty() && asks_for_more => vec![None],
            true => USUAL_SNRS_DB.map(Some).into(),
        }
    }

    fn load_noises(&self) -> Result<Vec<Arc<NamedNoise>>> {
        let needed = self.noise_only > 0 || self.snrs_db().iter().any(Option::is_some);
        let names =
            if self.noises.is_empty() && needed { &["pink".to_owned()][..] } else { &self.noises };
        names.par_iter().map(|name| NamedNoise::load(name, Path::new(""), self.seed)).collect()
    }

    fn conditions(&self, noises: &[Arc<NamedNoise>]) -> Result<Vec<Condition>> {
        let mut conditions = Vec::new();
        for snr_db in self.snrs_db() {
            match snr_db {
                Some(snr_db) => {
                    conditions.extend(noises.iter().map(|noise| Condition::noisy(noise, snr_db)))
                }
                None => conditions.push(Ok(Condition::CLEAN)),
            }
        }
        conditions.into_iter().collect()
    }

    fn lines(&self) -> Result<Vec<Line>> {
        let refuse = |message: String| Err(Error::Setting(message));
        if let Some(kbps) =
            self.opus_kbps.iter().find(|&&kbps| !opus::BITRATES.contains(&bitrate(kbps)))
        {
            return refuse(format!("--opus is in kbit/s, from 6 to 510, not {kbps}"));
        }
        if let Some(loss) = self.packet_losses.iter().find(|loss| !(0.0..1.0).contains(*loss)) {
            return refuse(format!(
                "--packet-loss is a share below 1, such as 0.05 or 5%, not {loss}"
            ));
        }
        let line = |opus| Line { telephone: self.telephone, opus };
        let losses = if self.packet_losses.is_empty() { &[0.0][..] } else { &self.packet_losses };
        let calls = self
            .opus_kbps
            .iter()
            .flat_map(|&kbps| losses.iter().map(move |&loss| OpusCall { kbps, loss }));
        match (self.opus_kbps.is_empty(), self.packet_losses.is_empty()) {
            (true, true) => Ok(vec![line(None)]),
            (true, false) => refuse("--packet-loss needs a bit rate, as in --opus 16".into()),
            (false, _) => Ok(calls.map(Some).map(line).collect()),
        }
    }
}

/// The settings, checked and multiplied out.
struct Plan {
    noises: Vec<Arc<NamedNoise>>,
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
        let speech = source.recordings.len().saturating_mul(conditions.len());
        let empty =
            settings.noise_only.saturating_mul(noises.len()).saturating_add(settings.silence_only);
        if speech.saturating_add(empty).saturating_mul(lines.len()) > MOST_RECORDINGS {
            return Err(Error::Setting(format!(
                "that would make over {MOST_RECORDINGS} recordings; ask for fewer conditions"
            )));
        }
        let keeps_sources = source.provenance.get("degrade").is_some();
        let plan = Self { noises, conditions, lines, seed: settings.seed, keeps_sources };
        let mut seen = HashSet::new();
        match plan.labels().into_iter().find(|label| !seen.insert(label.clone())) {
            Some(label) => Err(Error::Setting(format!(
                "the condition {label} is asked for twice; give each once, and noise files names of their own"
            ))),
            None => Ok(plan),
        }
    }

    fn labels(&self) -> Vec<String> {
        let with_lines = |condition| self.lines.iter().map(move |line| label(condition, line));
        self.conditions.iter().flat_map(with_lines).collect()
    }

    fn degrade(&self, clip: &Clip, writer: &CorpusWriter) -> Result<(Vec<Recording>, Streamed)> {
        let (speech, streamed) = clip.pcm()?;
        let id = &clip.recording.id;
        let mut made = Vec::new();
        for condition in &self.conditions {
            let noisy =
                condition.apply(&speech, self.seed, id).map_err(|error| clip.fault(error))?;
            for line in &self.lines {
                let heard = line.apply(noisy.clone(), seed_for(self.seed, &["loss", id]));
                let recording = self.describe(clip.recording, condition, line);
                made.push(writer.add(recording, &heard.map_err(|error| clip.fault(error))?)?);
            }
        }
        Ok((made, streamed))
    }

    fn describe(&self, source: &Recording, condition: &Condition, line: &Line) -> Recording {
        let mut recording =
            Recording { id: format!("{}_{}", source.id, label(condition, line)), ..source.clone() };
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

    /// Recordings with nothing said, in which any text is invented.
    fn add_empty(
        &self,
        settings: &DegradeSettings,
        source: &Corpus,
        writer: &CorpusWriter,
    ) -> Result<Vec<Recording>> {
        let silences = (1..=settings.silence_only).map(|number| (None, number));
        let noises = self.noises.iter().flat_map(|noise| {
            (1..=settings.noise_only).map(move |number| (Some(&**noise), number))
        });
        let wanted: Vec<_> = silences
            .chain(noises)
            .flat_map(|item| self.lines.iter().map(move |line| (item, line)))
            .collect();
        let make = |&((noise, number), line): &((Option<&NamedNoise>, usize), &Line)| {
            let name = noise.map_or(format!("silence-{number}"), |noise| {
                format!("{}-only-{number}", noise.name)
            });
            let seed = seed_for(self.seed, &[&source.name, &name]);
            let samples = (EMPTY_MS.start + seed % (EMPTY_MS.end - EMPTY_MS.start)) as usize
                * (SAMPLE_RATE as usize / 1000);
            let pcm = match noise {
                Some(noise) => noise_alone(&noise.sound, samples, NOISE_ALONE_DBFS, seed),
                None => Pcm::from_samples(vec![0; samples]),
            };
            let mut tags = Tags::from([
                ("no_speech".into(), if noise.is_some() { "noise" } else { "silence" }.into()),
                ("noise".into(), noise.map(|noise| noise.name.as_str()).into()),
                ("snr_db".into(), Value::Null),
                ("source".into(), name.as_str().into()),
            ]);
            line.tag(&mut tags);
            let id = [name].into_iter().chain(line.labels()).collect::<Vec<_>>().join("_");
            writer.add(
                Recording { id, tags, ..Recording::default() },
                &line.apply(pcm, seed).map_err(Error::Noise)?,
            )
        };
        wanted.par_iter().map(make).collect()
    }
}

fn label(condition: &Condition, line: &Line) -> String {
    let labels: Vec<_> = (!condition.is_clean())
        .then(|| condition.label())
        .into_iter()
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
        let writer = CorpusWriter::create(out)?;
        let plan = Plan::new(self, settings)?;
        let (made, found): (Vec<_>, Vec<_>) =
            self.each(progress, |clip| plan.degrade(clip, &writer))?.into_iter().unzip();
        let empty = plan.add_empty(settings, self, &writer)?;
        let mut corpus = self.with_recordings(made.into_iter().flatten().chain(empty).collect());
        corpus.name = format!("{}-degraded", self.name);
        corpus.provenance = json!({"degrade": {
            "asrmark": env!("CARGO_PKG_VERSION"),
            "seed": settings.seed,
            "conditions": plan.labels(),
            "noises": plan.noises.iter().map(|noise| noise.on_record()).collect::<Vec<_>>(),
            "source": {"name": self.name, "provenance": self.provenance},
        }});
        corpus.warnings = self.audio_warnings(found);
        if !plan.conditions.iter().all(Condition::is_clean) {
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
                "noise was added over earlier noise, which snr_db counts as speech and earlier_snr_db records, in: {}",
                some_of(&ids)
            )
        })
    }
}
