//! What other work on the machine took from an engine.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A call that lost more than this share of its time to other work is disturbed.
pub const MOST_LOST: f64 = 0.1;

/// A short span in which an engine on this machine was timed. Only one that lost over 5% is written.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OtherWork {
    pub engine: String,
    pub from_ns: u64,
    pub until_ns: u64,
    /// The share of the span in which the engine waited for CPUs that other work had.
    pub lost: f64,
    /// How many cores other work kept busy.
    pub cores: f64,
}

impl OtherWork {
    pub fn matters(&self) -> bool {
        self.lost > MOST_LOST / 2.0
    }
}
