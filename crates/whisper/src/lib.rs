//! The built-in Whisper recogniser: greedy decoding on the CPU, of models as `transformers` saves them.
//!
//! [`ModelFiles::locate`] finds or downloads a model, [`Whisper::load`] loads it, and
//! [`Whisper::transcribe`] blocks until a whole recording is text.

mod call;
mod error;
mod files;
mod greedy;
mod loops;
mod mel;
mod model;
mod network;
mod timestamps;
mod vocabulary;
mod windows;

pub use error::Error;
pub use files::ModelFiles;
pub use model::{Transcript, Whisper};

/// Asked between layers and between tokens; `true` stops the transcription.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);
