//! One call of one engine, and what came back.

use std::collections::BTreeMap;

use asrmark_types::Model;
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw: Option<Raw>,
    pub sent: Sent,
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

/// The answer as it came, less any key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Raw {
    /// The HTTP status, or a program's exit status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<i32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// Bytes that are not UTF-8 stand here as U+FFFD, and exactly in `body_base64`.
    pub body: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body_base64: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

/// The audio that left the harness.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sent {
    pub audio_s: f64,
    /// The engine got Opus packets, and so decoded them itself.
    #[serde(default)]
    pub as_opus: bool,
    /// The hash of the bytes sent: a WAV file, an Ogg file or bare samples.
    pub bytes_sha256: String,
    /// The hash of the PCM in those bytes, which under Opus is our own decoder's.
    pub pcm_sha256: String,
}

/// The harness's clock readings. `request` is `received - sent`; `end-to-end` is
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

/// Figures that come from the engine, or from the system for a program.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reported {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decode_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prepare_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory_bytes: Option<u64>,
}
