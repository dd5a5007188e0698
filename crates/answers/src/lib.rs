//! Speech recognisers' JSON answers, read as transcripts. There is no I/O here, so one parser
//! serves both a call of an engine and a file that someone saved.
//!
//! ```
//! use asrmark_answers::{json::parse_json, read_saved};
//!
//! let answer = parse_json(br#"{"segments": [{"start": 0, "end": 2, "text": " Hello."}]}"#)?;
//! let mut saved = read_saved(&answer).expect("WhisperX writes this");
//! assert_eq!(saved.recordings.remove(0).transcript?.text, "Hello.");
//! # Ok::<(), asrmark_answers::BadAnswer>(())
//! ```

pub mod assemblyai;
mod aws;
pub mod azure;
mod channels;
pub mod deepgram;
pub mod elevenlabs;
pub mod google;
pub mod json;
mod readable;
mod saved;
pub mod soniox;
pub mod speechmatics;
pub mod whisper;
pub mod whisper_cpp;
pub mod words;

pub use saved::{Recording, Saved, read_saved};

/// Why an answer that came whole is no transcript.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadAnswer(pub String);

pub type Result<T> = std::result::Result<T, BadAnswer>;
