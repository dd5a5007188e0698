//! What a hosted service holds of a call.

use asrmark_types::RemoteJob;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A later line with the same `file`, or without one the same `id`, replaces it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JobRecord {
    pub engine: String,
    /// The recording's id; empty for a warm-up or a live turn, which are never resumed.
    pub recording: String,
    #[serde(default)]
    pub repeat: u32,
    #[serde(flatten)]
    pub job: RemoteJob,
}
