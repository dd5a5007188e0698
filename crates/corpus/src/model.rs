//! What `corpus.json` holds.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use asrmark_audio::{AudioFile, Part};
use asrmark_formats::file_names::without_gz;
use asrmark_formats::read_bytes;
use asrmark_text::languages::LANGUAGE_TAG;
use asrmark_text::rules::RuleSet;
use asrmark_types::{Language, Segment, Term};
use bytes::Bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The version of `corpus.json` that is written, and the newest that is read.
pub const FORMAT: u32 = 2;
pub const MANIFEST_NAME: &str = "corpus.json";

/// Labels by which reports slice and group recordings.
pub type Tags = BTreeMap<String, Value>;

/// Recordings and what was said in each.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Corpus {
    #[serde(default = "current_format")]
    format: u32,
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    /// By default, the name of its folder.
    #[serde(default)]
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// A code such as `ru` or `fa`.
    #[serde(default)]
    pub language: Option<String>,
    /// The text rules that rank, unless the user names others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub normalize: Option<RuleSet>,
    /// The speech was made by a synthesiser.
    #[serde(default)]
    pub synthetic: bool,
    /// How the corpus was made.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub provenance: Value,
    pub recordings: Vec<Recording>,
    /// The folder that relative audio paths start from.
    #[serde(skip)]
    pub root: PathBuf,
    /// What the user should know about how the source was read.
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// The source's columns that nobody named, and that were not read.
    #[serde(skip)]
    pub left_out: Vec<String>,
    /// What the user may like to know about how the source was read.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// How many recordings the source has, if these are a sample.
    #[serde(skip)]
    pub sampled_from: Option<u64>,
    /// For a data set on the hub, its address as it was given, with the commit that was read.
    #[serde(skip)]
    pub hub_address: Option<String>,
}

fn language_code<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let written = Option::<String>::deserialize(from)?.filter(|code| !code.trim().is_empty());
    let language = written.map(|written| written.parse::<Language>()).transpose();
    Ok(language.map_err(serde::de::Error::custom)?.map(|language| language.to_string()))
}

fn current_format() -> u32 {
    FORMAT
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub id: String,
    /// Relative to `corpus.json`, or absolute.
    pub audio: PathBuf,
    /// The reference; empty where nothing is said, and absent or `null` if it is not transcribed.
    #[serde(default)]
    pub text: Option<String>,
    /// Who speaks when, in order of time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Segment>,
    /// A code such as `ru`, in place of the corpus's.
    #[serde(default, deserialize_with = "language_code", skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<Term>,
    /// SHA-256 of the mono 16 kHz 16-bit samples, in hex.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pcm_sha256: Option<String>,
    /// For information: the audio is always measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_s: Option<f64>,
    /// Where the speech ends, for `live`, if noise hides that. It counts from the recording's start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speech_end_s: Option<f64>,
    #[serde(default)]
    pub tags: Tags,
    /// Counted from 0. Without it, channels are mixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_s: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_s: Option<f64>,
    /// Where the audio is no file of its own. `audio` then names what holds it, for messages.
    #[serde(skip)]
    pub embedded: Option<Arc<dyn EmbeddedAudio>>,
}

/// An audio file inside another file, or in memory. Ranges of one file share one `Arc`.
pub trait EmbeddedAudio: fmt::Debug + Send + Sync {
    /// Called when the recording is decoded, so that only those being decoded take memory.
    fn bytes(&self) -> io::Result<Bytes>;

    /// Frees whatever was kept to make the next recordings quick to read.
    fn release(&self) {}
}

impl Recording {
    /// Its `language`, or else its tag of that name.
    pub fn named_language(&self) -> Option<Language> {
        match &self.language {
            Some(code) => code.parse().ok(),
            None => Language::of_label(self.tags.get(LANGUAGE_TAG)?.as_str()?),
        }
    }

    /// The tags that a journal keeps, among which the language is one.
    pub fn tags_with_language(&self) -> Tags {
        let mut tags = self.tags.clone();
        tags.extend(self.language.clone().map(|code| (LANGUAGE_TAG.into(), code.into())));
        tags
    }

    pub fn part(&self) -> Part {
        Part { channel: self.channel, start_s: self.start_s, end_s: self.end_s }
    }
}

impl Corpus {
    pub fn new(name: impl Into<String>, recordings: Vec<Recording>) -> Self {
        Self {
            format: FORMAT,
            schema: None,
            name: name.into(),
            description: None,
            language: None,
            normalize: None,
            synthetic: false,
            provenance: Value::Null,
            recordings,
            root: PathBuf::new(),
            warnings: Vec::new(),
            left_out: Vec::new(),
            notes: Vec::new(),
            sampled_from: None,
            hub_address: None,
        }
    }

    pub fn audio_path(&self, recording: &Recording) -> PathBuf {
        self.root.join(&recording.audio)
    }

    pub(crate) fn open_audio(&self, recording: &Recording) -> asrmark_audio::Result<AudioFile> {
        let path = self.audio_path(recording);
        match &recording.embedded {
            Some(embedded) => AudioFile::from_bytes(embedded.bytes()?),
            None if without_gz(&path) != path && path.is_file() => {
                let unpacked = read_bytes(&path).map_err(|error| io::Error::other(error.message));
                AudioFile::from_bytes(unpacked?.into())
            }
            None => AudioFile::open(&path),
        }
    }

    /// Whether its audio is still where it was, as far as that shows without reading it.
    pub fn has_audio(&self, recording: &Recording) -> bool {
        recording.embedded.is_some() || self.audio_path(recording).is_file()
    }

    pub(crate) fn release_audio(&self) {
        self.recordings
            .iter()
            .filter_map(|each| each.embedded.as_ref())
            .for_each(|it| it.release());
    }

    /// A corpus with the same description and folder, and other recordings.
    pub fn with_recordings(&self, recordings: Vec<Recording>) -> Self {
        Self {
            description: self.description.clone(),
            language: self.language.clone(),
            normalize: self.normalize,
            synthetic: self.synthetic,
            provenance: self.provenance.clone(),
            root: self.root.clone(),
            ..Self::new(&self.name, recordings)
        }
    }
}

/// A number as a tag: 12 rather than 12.0.
pub(crate) fn number_tag(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}
