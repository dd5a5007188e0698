//! Calls engines on a schedule, times each call and journals it. It knows nothing of scores.
//!
//! A [`Preparer`] prepares the audio before any clock runs, a [`RunContext`] holds what a run's
//! engines share, and a [`Caller`] sends one engine whole files or live calls.
//!
//! ```
//! use std::sync::Arc;
//!
//! use asrmark_audio::Pcm;
//! use asrmark_engines::Engine;
//! use asrmark_journal::{Codec, Writer};
//! use asrmark_measure::{CallPolicy, Caller, Executor, Job, Preparer, RunContext, Schedule};
//!
//! let out = tempfile::tempdir()?;
//! let silence = Pcm::from_samples(vec![0; 16_000]);
//! let clip = Arc::new(Preparer::new(Codec::Pcm, out.path()).put("r1", silence, 0)?);
//! let context = RunContext::new(Writer::open(out.path(), drop)?, CallPolicy::default());
//! let engine = Engine::remote(&"echo=command:echo hello".parse()?)?;
//!
//! let jobs = vec![Job { clip, repeat: 0, tries: 0 }];
//! let calls = Caller::new(&context, &engine, Default::default()).send(jobs, Schedule::ONE_AT_A_TIME);
//! let answered = Executor::new(1).run(calls, || true)??;
//! assert_eq!(answered, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
mod caller;
mod check;
mod clock;
mod context;
mod error;
mod executor;
mod files;
mod hosted;
mod live;
mod log;
pub mod loopback;
mod machine;
mod other_work;
mod prepared;
pub mod select;
mod sending;
#[cfg(test)]
mod tests;

use asrmark_engines::lock;
pub use asrmark_journal::cost;
pub use caller::{Caller, Stop};
pub use context::{CallPolicy, RunContext, within};
pub use error::{Error, Result};
pub use executor::{Executor, try_open};
pub use files::{Job, Schedule};
pub use live::{Playlist, Stretch, Until, process_exists};
pub use machine::{calls_possible, hardware, reserve_descriptors};
pub use other_work::{Bystanders, SPAN as OTHER_WORK_SPAN, can_measure_other_work};
pub use prepared::{Clip, OPUS_BITRATE, Preparation, Preparer};

/// A task's output. If the task panicked, so does this.
fn joined<T>(ended: Result<T, tokio::task::JoinError>) -> T {
    ended.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}
