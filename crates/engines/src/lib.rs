//! Calls speech recognisers over their own protocols, and serves any of them as a worker.
//!
//! An [`EngineSpec`] is an engine as a user describes it, and its [`Protocol`] builds the
//! [`Engine`]. Clocks, retries, time limits and the journal belong to the caller.
//!
//! ```
//! use asrmark_audio::Pcm;
//! use asrmark_engines::{Audio, Engine};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let engine = Engine::remote(&"echo=command:echo told {language}".parse()?)?;
//! let audio = Audio::new(Pcm::from_samples(vec![0; 16_000]));
//! let mut request = engine.prepare(&audio, Some("Persian".parse()?)).await?;
//! request.call().await?; // Only this step is timed.
//! assert_eq!(request.parse()?.transcript.text, "told fa");
//! # Ok(())
//! # }
//! ```

mod answer;
mod audio;
mod blocking;
mod engine;
mod file;
mod host;
mod hosted;
mod json;
mod net;
mod protocol;
pub mod protocols;
mod secrets;
mod serve;
mod spec;
mod stream;
mod whole_file;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use answer::{Answer, Ends, Failure};
pub use asrmark_types::{Raw, Reported, Update};
pub use audio::{Audio, Format, Payload};
pub use blocking::{BlockingEngine, Cancel};
pub use engine::{Engine, Request};
pub use file::{Call, FileEngine};
pub use host::{Environment, FUNCTION_CONVENTION, function_answer};
pub use hosted::{HostedJob, HostedJobs};
pub use protocol::{Protocol, Runs};
pub use serve::{Limits, Worker};
pub use spec::{EngineSpec, SpecError, read_key};
pub use stream::{
    AudioSink, Event, Halves, Listener, Message, MessageSource, Pace, Stream, StreamEngine,
};

/// The most that is read of one answer. An hour of speech with word timings takes about 2 MB.
const MAX_ANSWER_BYTES: usize = 32 << 20;

/// The most that is read of one message of a stream.
const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// Ignores poisoning, for data that a panic cannot leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
