//! Who is called when: turns, retries, pacing and clocks.
//!
//! Measuring writes the journal and knows nothing of scores. A [`Preparer`] prepares the audio, a
//! [`RunContext`] holds what a run's engines share, and each engine in turn takes a [`Caller`] at it.

mod attempt;
mod caller;
mod clock;
mod context;
mod error;
mod executor;
mod files;
mod live;
mod log;
pub mod loopback;
mod machine;
mod prepared;
pub mod select;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use caller::{Caller, Stop};
pub use context::{CallPolicy, RunContext, cost, within};
pub use error::{Error, Result};
pub use executor::{Executor, try_open};
pub use files::{Job, Schedule};
pub use live::{Playlist, Stretch, Until, process_exists};
pub use machine::{calls_possible, hardware, reserve_descriptors};
pub use prepared::{Clip, OPUS_BITRATE, Preparation, Preparer};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A task's output. Its panic is ours.
fn joined<T>(ended: Result<T, tokio::task::JoinError>) -> T {
    ended.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}
