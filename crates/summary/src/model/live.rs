//! Figures of live calls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Errors, Spread};

/// In a capacity search these are the figures at the capacity found, or else at the fewest calls.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Live {
    #[serde(flatten)]
    pub load: Load,
    pub budget_ms: Option<f64>,
    pub first_text_budget_ms: Option<f64>,
    pub capacity: Option<Capacity>,
}

/// What happened with one number of simultaneous calls.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Load {
    pub calls: u32,
    /// In a capacity search, only those played while all calls were active, and any that failed.
    pub turns: usize,
    pub failed_turns: usize,
    /// From the start of the audio to the first text that is not empty.
    pub first_text: Option<Spread>,
    /// From the end of the audio to the message that finishes the turn; in a recording of over a
    /// minute, also from each pause to the next final text.
    #[serde(rename = "final")]
    pub final_text: Option<Spread>,
    pub final_from_speech_end: Option<Spread>,
    /// How far the text trails the audio, where the protocol tells which audio a text covers.
    pub lag: Option<Spread>,
    /// Between changes of the text.
    pub update_gap: Option<Spread>,
    /// The share of partial texts that the next update took back in part.
    pub revision_rate: Option<f64>,
    /// Of the final texts of all these turns; a failed turn is all deletions.
    pub wer: Option<Errors>,
    /// The share of turns within the budgets, where there are any.
    pub within_budget: Option<f64>,
    /// asrmark's own lateness, over chunks.
    pub pacing_error: Option<Spread>,
    /// asrmark was too late for these figures to be the engine's.
    pub harness_limited: bool,
    pub memory_bytes: Option<u64>,
    pub gpu_memory_bytes: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Capacity {
    /// 0 where one call already fails; `null` where none can be named.
    pub calls: Option<u32>,
    /// One call more was never tried: the search reached `--max-calls`, or was cut short.
    pub at_least: bool,
    pub unnamed_because: Option<String>,
    /// What multiplying single-file speed would have promised: its `rtfx_total`, rounded down.
    pub promised_calls: Option<u32>,
    /// In rising order of calls; stretches with the same number of calls are pooled.
    pub levels: Vec<CapacityLevel>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CapacityLevel {
    #[serde(flatten)]
    pub load: Load,
    /// The level's WER less that of one call on the same recordings.
    pub wer_increase: Option<f64>,
    /// No turn failed, 95% were within the budgets and WER rose by two points at most.
    pub passed: bool,
    pub failed_because: Option<String>,
}
