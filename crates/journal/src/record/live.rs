//! The records that only live runs write.

use std::fmt;

pub use asrmark_types::Update;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LiveConditions {
    pub chunk_ms: u32,
    /// Simultaneous calls; in a capacity search, the most that may be tried.
    pub calls: u32,
    pub find_capacity: bool,
    pub budget_ms: Option<f64>,
    pub first_text_budget_ms: Option<f64>,
    #[serde(default)]
    pub endpointing: Endpointing,
}

/// Who finds the end of a turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Endpointing {
    /// asrmark tells the engine when the audio has ended.
    #[default]
    Client,
    /// Line noise follows the recording, and the engine is told nothing.
    Server,
}

impl fmt::Display for LiveConditions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let load = if self.find_capacity { "a capacity search up to " } else { "" };
        write!(formatter, "live ({load}{} at once, {} ms chunks", self.calls, self.chunk_ms)?;
        let mut last = "final text";
        if self.endpointing == Endpointing::Server {
            formatter.write_str(", server endpointing")?;
            last = "end of turn";
        }
        for (name, budget) in [(last, self.budget_ms), ("first text", self.first_text_budget_ms)] {
            if let Some(ms) = budget {
                write!(formatter, ", {name} within {ms} ms")?;
            }
        }
        formatter.write_str(")")
    }
}

/// The live side of an attempt: one recording played in one call.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Turn {
    /// Unique after each start; joins the turn to its events.
    pub turn: u64,
    /// Joins the turn to its level.
    pub level: u32,
    pub call: u32,
    /// When the first sample would have been spoken.
    pub audio_start_ns: u64,
    /// When the last sample would have been spoken.
    pub audio_end_ns: u64,
    /// For each chunk, how late asrmark itself was in offering it. Time spent waiting for the
    /// engine to read is not counted. Saturates at `u32::MAX`.
    pub lateness_ns: Vec<u32>,
    /// Present where the engine was to find the end of the turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub endpointed: Option<Endpointed>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Endpointed {
    /// Each time that the engine took the turn to be over.
    pub ends: Vec<TurnEnd>,
    /// The last of those also finished the stream.
    pub closed_by_engine: bool,
    /// How much line noise followed the recording.
    pub noise_ns: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TurnEnd {
    pub at_ns: u64,
    /// The last segment of the text that it closes.
    pub segment: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    pub turn: u64,
    pub at_ns: u64,
    /// The message as it came, less any key.
    pub raw: String,
    /// What the message said of the transcript, if anything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub updates: Vec<Update>,
}

/// A stretch with a fixed number of calls on one engine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Level {
    pub engine: String,
    /// Unique after each start.
    pub level: u32,
    pub calls: u32,
    /// From here on every call was active. A turn counts towards capacity if its audio began and
    /// ended between this and `full_until_ns`.
    pub full_from_ns: u64,
    pub full_until_ns: u64,
    /// The engine's peak resident memory, where it can be known.
    #[serde(default)]
    pub memory_bytes: Option<u64>,
    #[serde(default)]
    pub gpu_memory_bytes: Option<u64>,
}
