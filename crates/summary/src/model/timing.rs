//! Times of whole-file calls. Each comes from a recording's first success.

use asrmark_journal::Boundary;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::speed::Speed;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Timing {
    pub request: Option<Times>,
    /// Only where the engine gave its own figure for every recording that it completed.
    pub decode: Option<Times>,
    pub end_to_end: Option<Times>,
    /// Other work competed for the machine while this engine was timed on it, so no verdict rests
    /// on its times. A live run has only this field, which then speaks of its turns.
    #[serde(default)]
    pub disturbed: bool,
}

impl Timing {
    pub fn at(&self, boundary: Boundary) -> Option<&Times> {
        match boundary {
            Boundary::Decode => self.decode.as_ref(),
            Boundary::Request => self.request.as_ref(),
            Boundary::EndToEnd => self.end_to_end.as_ref(),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Times {
    #[serde(flatten)]
    pub spread: Spread,
    #[serde(flatten)]
    pub speed: Speed,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spread {
    pub median_ms: f64,
    pub max_ms: f64,
    /// Needs 60 distinct recordings or live turns.
    pub p95_ms: Option<f64>,
    /// Needs 300.
    pub p99_ms: Option<f64>,
}

/// Where a call's time goes. These are means, so they add up to the mean end-to-end time.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct TimeParts {
    /// Reading, decoding and hashing the file.
    pub prepare_ms: f64,
    pub encode_ms: f64,
    /// Waiting for a slot and for a connection, and parsing the answer.
    pub client_ms: f64,
    pub request_ms: f64,
    /// The next four divide `request_ms`.
    pub engine_queue_ms: Option<f64>,
    pub engine_prepare_ms: Option<f64>,
    pub decode_ms: Option<f64>,
    /// The network and whatever else the engine does not account for.
    pub remainder_ms: Option<f64>,
    /// Within `request_ms`: the pause before the poll that found a hosted job done.
    pub poll_wait_ms: Option<f64>,
    /// No part of the sum: a program's CPU time.
    pub cpu_ms: Option<f64>,
    /// The most that any call of a program held.
    pub peak_memory_bytes: Option<u64>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Cold {
    pub load_ms: Option<f64>,
    /// The engine's first successful call, at the `request` boundary.
    pub first_ms: Option<f64>,
}

/// Successes after a recording's first. They enter no other figure but throughput and cost.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Repeats {
    pub calls: usize,
    /// How many gave another text than the first success.
    pub text_changed: usize,
    /// At the declared boundary.
    pub timing: Option<Times>,
    /// Other work competed for the machine during them.
    #[serde(default)]
    pub disturbed: bool,
}

/// Over the time in which the engine had work.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Throughput {
    pub concurrency: Option<u32>,
    pub requests_per_s: f64,
    pub audio_s_per_s: f64,
}
