//! What judging takes and gives. A value that was not measured is `None`.

mod comparison;
mod details;
mod engine;
mod live;
mod metrics;
mod note;
mod review;
mod suite;
mod summary;
mod tags;
mod timing;
mod transcripts;

pub use comparison::*;
pub use details::*;
pub use engine::*;
pub use live::*;
pub use metrics::*;
pub use note::*;
pub use review::*;
pub use suite::*;
pub use summary::*;
pub use tags::*;
pub use timing::*;
pub use transcripts::*;

/// All that can be shown of a run or a set of transcripts.
pub struct Report {
    pub summary: Summary,
    pub details: Details,
}
