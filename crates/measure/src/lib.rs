//! Who is called when: turns, retries, pacing and clocks.
//!
//! Measuring writes the journal and knows nothing of scores. A [`Shelf`] prepares the audio, a
//! [`Bench`] holds what a run's engines share, and each engine in turn takes a [`Seat`] at it.

mod attempt;
mod bench;
mod clock;
mod error;
mod files;
mod harness;
mod history;
mod live;
mod log;
pub mod loopback;
mod machine;
mod seat;
pub mod select;
mod shelf;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use bench::{Bench, Terms, cost, within};
pub use error::{Error, Result};
pub use files::{Job, Schedule};
pub use harness::{Harness, try_open};
pub use history::{History, Past, Tries};
pub use live::{Playlist, Stretch, Until, process_exists};
pub use machine::{calls_possible, hardware, reserve_descriptors};
pub use seat::{Seat, Stop};
pub use shelf::{Clip, OPUS_BITRATE, Preparation, Shelf};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A task's output. Its panic is ours.
fn joined<T>(ended: Result<T, tokio::task::JoinError>) -> T {
    ended.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}
