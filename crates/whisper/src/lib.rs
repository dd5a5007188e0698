//! The built-in Whisper recogniser: greedy decoding on the CPU, of models as `transformers` saves them.
//!
//! [`ModelFiles::locate`] finds or downloads a model, [`Whisper::load`] loads it, and
//! [`Whisper::transcribe`] blocks until a whole recording is text.
//!
//! ```
//! use asrmark_audio::Pcm;
//! use asrmark_whisper::{Error, ModelFiles, Whisper};
//!
//! fn transcribe(model: &str, audio: &Pcm) -> Result<String, Error> {
//!     let files = ModelFiles::locate(model, &|_, _| true)?;
//!     let whisper = Whisper::load(&files, None)?;
//!     Ok(whisper.transcribe(audio, None, &|| false)?.text)
//! }
//!
//! // "openai/whisper-tiny" would be downloaded. This is neither a hub name nor a folder.
//! let silence = Pcm::from_samples(vec![0; 16_000]);
//! assert!(matches!(transcribe("tiny", &silence), Err(Error::NoSuchModel(_))));
//! ```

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
