//! Adapters for speech recognisers, and the worker protocol server.
//!
//! An adapter turns a protocol into answers, events and failures. Clocks, retries, time limits and
//! journaling belong to the caller.
#![allow(dead_code)]

mod answer;
mod audio;
mod blocking;
mod engine;
mod file;
mod protocols;
mod secrets;
mod spec;
mod stream;
mod whole_file;

pub use answer::{Answer, Ends, Failure, Model, Raw};
pub use audio::{Audio, Format, Payload};
pub use blocking::{BlockingEngine, Cancel};
pub use engine::{Engine, Receiver, Request, Sender};
pub use file::{Call, FileEngine};
pub use spec::{About, EngineSpec, Kind, SpecError, read_key};
pub use stream::{
    AudioSink, Event, Halves, Message, MessageSource, Segment, StreamEngine, Transcript,
};

/// The most that is read of one answer. An hour of speech with word timings takes about 2 MB.
const MAX_ANSWER_BYTES: usize = 32 << 20;
