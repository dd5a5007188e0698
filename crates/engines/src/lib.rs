//! Adapters for speech recognisers, and the worker protocol server.
//!
//! An adapter turns a protocol into answers, events and failures. Clocks, retries, time limits and
//! journaling belong to the caller.

mod answer;
mod audio;
mod blocking;
mod command;
mod engine;
mod file;
mod json;
mod net;
mod protocols;
mod secrets;
mod serve;
mod spec;
mod stream;
mod whole_file;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use answer::{Answer, Ends, Failure, Raw};
pub use audio::{Audio, Format, Payload};
pub use blocking::{BlockingEngine, Cancel};
pub use engine::{Engine, Receiver, Request, Sender};
pub use file::{Call, FileEngine};
pub use serve::{Limits, Worker};
pub use spec::{About, EngineSpec, Kind, SpecError, read_key};
pub use stream::{
    AudioSink, Event, Halves, Message, MessageSource, Segment, StreamEngine, Transcript,
};

/// The most that is read of one answer. An hour of speech with word timings takes about 2 MB.
const MAX_ANSWER_BYTES: usize = 32 << 20;

/// The most that is read of one message of a stream.
const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// No lock here guards anything that a panic could leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
