//! One type for each kind of line.
//!
//! Instants (`*_ns`) are nanoseconds on a monotonic clock that begins at the preceding [`Start`].

mod attempt;
mod job;
mod live;
mod other_work;
mod run;

pub use attempt::*;
pub use job::*;
pub use live::*;
pub use other_work::*;
pub use run::*;

use schemars::JsonSchema;
use serde::Serialize;

/// A line of the journal.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    /// The first line, and only that.
    Run(Box<Run>),
    /// Precedes what a later release adds to a journal of an earlier format, so that the earlier
    /// release refuses the file.
    Upgrade(Upgrade),
    /// Written at every start or resume, before any call but the checks.
    Start(Box<Start>),
    /// Precedes the attempts on it. A later line with the same id corrects its text, terms or tags.
    Recording(Box<Recording>),
    /// Precedes each call of an engine that has a price.
    Charge(Charge),
    /// Written as a call's audio is about to leave, so that a resume never sends the same again.
    Sending(Sending),
    /// Written as soon as a hosted service names an upload or a job, and when that fails or is deleted.
    Job(JobRecord),
    /// A resume's call on a recording that the engine has answered before. It is never scored.
    Check(Box<Attempt>),
    /// A call on audio from outside the corpus. It is never scored.
    Warmup(Box<Attempt>),
    Attempt(Box<Attempt>),
    /// A call in place of one that other work disturbed. It gives a time, and is never scored.
    Retimed(Box<Attempt>),
    /// Follows the calls that it overlaps.
    OtherWork(OtherWork),
    /// One message of a live turn. A turn's events precede its attempt.
    Event(Event),
    /// Closes a stretch of live calls, after its last turn.
    Level(Level),
}
