//! What a run declares: its conditions, its machine and engines, and its recordings.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use asrmark_types::private::{HIDDEN, Place};
use asrmark_types::{Language, Model, Segment, Term};
use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use super::LiveConditions;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    pub format: u32,
    /// Random. It stays the same through resumes, and in a copy of the folder.
    pub id: String,
    pub corpus: CorpusInfo,
    #[serde(flatten)]
    pub conditions: Conditions,
    #[serde(default)]
    pub shard: Option<Shard>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Upgrade {
    /// Of the lines that follow.
    pub format: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CorpusInfo {
    pub name: String,
    pub language: Option<String>,
    pub synthetic: bool,
}

/// What two runs must share, beside their audio, to stand in one ranking.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conditions {
    pub boundary: Boundary,
    pub codec: Codec,
    /// The rate of the prepared audio: 16,000, or 8,000 for telephone audio.
    #[serde(default = "usual_sample_rate_hz")]
    pub sample_rate_hz: u32,
    pub phase: Phase,
    /// The cap on calls in flight; `null` in an open loop with no cap.
    pub concurrency: Option<u32>,
    pub rate_per_s: Option<f64>,
    /// Present for live runs only.
    pub live: Option<LiveConditions>,
}

fn usual_sample_rate_hz() -> u32 {
    16_000
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            boundary: Boundary::default(),
            codec: Codec::default(),
            sample_rate_hz: usual_sample_rate_hz(),
            phase: Phase::default(),
            concurrency: Some(1),
            rate_per_s: None,
            live: None,
        }
    }
}

impl Conditions {
    /// Whether whole files are sent one after another.
    pub fn is_one_at_a_time(&self) -> bool {
        self.live.is_none() && self.concurrency == Some(1) && self.rate_per_s.is_none()
    }

    /// Names each condition that differs, as "codec is opus, not pcm" for `self` against `other`.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let mut theirs = other.described().into_iter();
        self.described()
            .into_iter()
            .filter_map(|(name, own)| {
                let (_, their) = theirs.next()?;
                (own != their).then(|| format!("{name} is {own}, not {their}"))
            })
            .collect()
    }

    /// Whether the audio was not at the usual rate.
    pub fn is_telephone(&self) -> bool {
        self.sample_rate_hz != usual_sample_rate_hz()
    }

    fn described(&self) -> [(&'static str, String); 7] {
        [
            ("phase", self.phase.to_string()),
            ("codec", self.codec.to_string()),
            ("sample rate", format!("{} Hz", self.sample_rate_hz)),
            ("boundary", self.boundary.to_string()),
            ("concurrency", self.concurrency.map_or("uncapped".into(), |cap| cap.to_string())),
            ("rate", self.rate_per_s.map_or("unset".into(), |rate| format!("{rate} a second"))),
            ("mode", self.live.as_ref().map_or("whole files".into(), LiveConditions::to_string)),
        ]
    }
}

/// Where the clock starts and stops.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Boundary {
    Decode,
    #[default]
    Request,
    EndToEnd,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Codec {
    #[default]
    Pcm,
    Opus,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    #[default]
    Final,
    Preliminary,
}

/// Flags and messages spell these as the journal does.
macro_rules! spelled_as_in_json {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(formatter)
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let word = text.trim().to_lowercase().replace('_', "-");
                Self::deserialize(word.into_deserializer())
                    .map_err(|error: serde::de::value::Error| error.to_string().replace("variant", "value"))
            }
        }
    )*};
}
spelled_as_in_json!(Boundary, Codec, Phase);

/// Share `index` of `count`, from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

/// What may change between a start and a resume.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Start {
    /// Wall-clock time in RFC 3339.
    pub at: String,
    pub asrmark_version: String,
    /// The arguments of a command that repeats this run, with no keys.
    pub command: Vec<String>,
    /// Lets a report find the audio.
    pub corpus: Option<CorpusSource>,
    /// In its place, in a run of several corpora.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suite: Vec<Member>,
    /// What format 1 has in the place of `corpus`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corpus_path: Option<String>,
    pub hardware: Hardware,
    /// The system gave no way to measure other work, so no call of this start is marked disturbed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub other_work_unmeasured: bool,
    pub engines: Vec<EngineRecord>,
    pub text: TextChoice,
    /// Settings that are not conditions, such as warm-up, repeats, retries and time limits.
    pub settings: BTreeMap<String, serde_json::Value>,
}

impl Start {
    /// Where each corpus was, with its name if there are several.
    pub fn sources(&self) -> impl Iterator<Item = (Option<&str>, &CorpusSource)> {
        let members = self.suite.iter();
        let members = members.filter_map(|it| Some((Some(&*it.info.name), it.source.as_ref()?)));
        self.corpus.iter().map(|source| (None, source)).chain(members)
    }
}

/// One of a run's several corpora. Its name is its recordings' tag `corpus`, and begins their ids.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    #[serde(flatten)]
    pub info: CorpusInfo,
    /// The text rules that it names as its own.
    pub normalize: Option<String>,
    pub source: Option<CorpusSource>,
}

/// Where a corpus was, and how it was read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CorpusSource {
    pub place: Place,
    /// In its place, for a data set on the hub: its address, ending in `@` and the commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hub_address: Option<String>,
    pub audio_dir: Option<Place>,
    /// The settings that named its columns, encoding and channel.
    pub reading: serde_json::Value,
}

/// The machine that ran asrmark.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Hardware {
    pub cpu: String,
    /// The logical cores that the process may use.
    pub cores: u32,
    pub memory_bytes: u64,
    pub os: String,
    pub gpus: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EngineRecord {
    pub name: String,
    pub kind: String,
    pub target: String,
    /// All that can change an answer, the language sent included. Prices, process ids and the
    /// names of key variables cannot, and stay out.
    pub options: BTreeMap<String, serde_json::Value>,
    /// What is known of the model before any call.
    pub model: Option<Model>,
    pub price_per_hour: Option<f64>,
    /// The engine starts afresh for each recording.
    pub times_include_load: bool,
}

impl EngineRecord {
    /// Says how the two models conflict, if both are known and they do.
    pub fn model_difference(&self, other: &Self) -> Option<String> {
        let (own, their) = self.model.as_ref().zip(other.model.as_ref())?;
        own.conflicts_with(their).then(|| format!("model is {own}, not {their}"))
    }

    /// Names each setting in which `self` differs from `other`, the model aside.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let mut found = Vec::new();
        for (name, own, their) in
            [("kind", &self.kind, &other.kind), ("target", &self.target, &other.target)]
        {
            if own != their && !lacks_only_digests(their, own) {
                found.push(format!("{name} is {own}, not {their}"));
            }
        }
        let added = other.options.keys().filter(|key| !self.options.contains_key(*key));
        for key in self.options.keys().chain(added) {
            let [own, their] = [self, other].map(|engine| match engine.options.get(key) {
                None => "unset".to_owned(),
                Some(serde_json::Value::String(text)) => text.clone(),
                Some(value) => value.to_string(),
            });
            // A journal may spell a language as the user did: `Persian` for `fa`.
            let language = |text: &str| text.parse::<Language>().ok().filter(|_| key == "language");
            if own != their
                && !lacks_only_digests(&their, &own)
                && language(&own).is_none_or(|own| Some(own) != language(&their))
            {
                found.push(format!("{key} is {own}, not {their}"));
            }
        }
        found
    }
}

/// A hidden setting goes on record as a mark and four digits of its hash. Format 1 may have the
/// mark alone, which then stands for any value.
fn lacks_only_digests(before: &str, now: &str) -> bool {
    let (before, now) = (before.split(HIDDEN), now.split(HIDDEN));
    before.clone().count() == now.clone().count()
        && (before.zip(now).enumerate())
            .all(|(at, (before, now))| before == now || (at > 0 && now.get(4..) == Some(before)))
}

/// The text rules asked for, which `report` uses again unless told otherwise.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TextChoice {
    pub language: Option<String>,
    pub normalize: Option<String>,
    /// The contents of the user's rules file.
    pub custom_rules: Option<String>,
}

/// A recording that the run is to cover. A shard lists those of all shards.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recording {
    pub id: String,
    /// The reference, as written; `null` if it is not transcribed.
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<Term>,
    /// Who speaks when, in order of time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Segment>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: BTreeMap<String, serde_json::Value>,
    pub duration_s: f64,
    pub pcm_sha256: String,
    /// The index of the shard whose share it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<u32>,
    /// Live runs: where the speech ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speech_end_s: Option<f64>,
    /// Live runs: where each pause inside the speech begins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pauses_s: Vec<f64>,
}
