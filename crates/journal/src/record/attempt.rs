//! One call of one engine, and what came back.

use asrmark_types::{Model, Word};
pub use asrmark_types::{Raw, Reported};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Turn;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    pub engine: String,
    /// The recording's id; empty for a warm-up.
    pub recording: String,
    /// From 0.
    #[serde(default)]
    pub repeat: u32,
    /// From 0, counting on across resumes.
    #[serde(default, rename = "try")]
    pub try_number: u32,
    pub ok: bool,
    /// The transcript, present exactly when `ok`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The transcript's words, where the engine gives them.
    // Not a flattened `Transcript`, for which serde would buffer every line that it reads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<Word>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw: Option<Raw>,
    pub sent: Sent,
    /// A charge for this call precedes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub charged: bool,
    /// The engine's hash of the PCM that its model saw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_sha256: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_calls: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Model>,
    pub clock: Clock,
    #[serde(default)]
    pub reported: Reported,
    /// Present for a live turn. A live run's other attempts only measure single-file speed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live: Option<Turn>,
}

/// Audio that is about to be sent. It counts towards the cost even if the run is killed before the
/// call ends.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Charge {
    pub engine: String,
    pub audio_s: f64,
}

/// Audio that is about to leave.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Sending {
    pub engine: String,
    /// Empty for a warm-up.
    pub recording: String,
    /// How many sendings of the recording to this engine come before it.
    pub number: u32,
}

/// The audio that was sent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sent {
    pub audio_s: f64,
    /// The engine got Opus packets, and so decoded them itself.
    #[serde(default)]
    pub as_opus: bool,
    /// The hash of the bytes sent: a WAV file, an Ogg file or bare samples. Empty for a live stream
    /// that is `varied`.
    pub bytes_sha256: String,
    /// The hash of the PCM in those bytes, which under Opus is our own decoder's. Empty for `varied`
    /// audio of which the engine gave no hash.
    pub pcm_sha256: String,
    /// That of its sending. Journals of formats 1 and 2 have none: all their audio was exact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// It differs inaudibly from the recording, so that no cache knows it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub varied: bool,
}

/// asrmark's own clock readings. `request` is `received - sent`; `end-to-end` is
/// `prepare + encode + done - due`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Clock {
    /// How long reading, decoding and hashing the file took. Every engine is charged the same.
    pub prepare_ns: u64,
    /// How long encoding took. Every engine is charged the same.
    pub encode_ns: u64,
    /// When the call could have begun, before any wait for a slot and after any back-off.
    pub due_ns: u64,
    pub sent_ns: u64,
    /// The last byte of the answer, or the message that finished a live turn.
    pub received_ns: u64,
    /// The text was parsed and handed to the journal.
    pub done_ns: u64,
}
