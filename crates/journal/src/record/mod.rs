//! One type for each kind of line.
//!
//! Instants (`*_ns`) are nanoseconds on a monotonic clock that begins at the preceding [`Start`].

mod attempt;
mod live;
mod run;

pub use attempt::*;
pub use live::*;
pub use run::*;

use schemars::JsonSchema;
use serde::Serialize;

/// A line of the journal.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    /// The first line, and only that.
    Run(Box<Run>),
    /// Written at every start or resume, before any call.
    Start(Box<Start>),
    /// Precedes the attempts on it. A later line with the same id corrects its text, terms or tags.
    Recording(Box<Recording>),
    /// A call on audio from outside the corpus. It is never scored.
    Warmup(Box<Attempt>),
    Attempt(Box<Attempt>),
    /// One message of a live turn. A turn's events precede its attempt.
    Event(Event),
    /// Closes a stretch of live calls, after its last turn.
    Level(Level),
}
