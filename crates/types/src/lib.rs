//! The types that pass between asrmark's crates, and the pieces of messages that they all write.
//!
//! ```
//! use asrmark_types::Language;
//!
//! let language: Language = "Persian".parse()?;
//! assert_eq!(language, "fa_IR".parse()?);
//! assert_eq!(language.code(), "fa");
//! # Ok::<(), asrmark_types::UnknownLanguage>(())
//! ```

mod entity;
pub mod fold;
mod language;
pub mod message;
mod model;
pub mod placeholder;
pub mod private;
mod remote_job;
mod reply;
mod segment;
pub mod speaker_names;
mod term;
mod transcript;

pub use entity::Entity;
pub use language::{Language, LanguageChoice, UnknownLanguage};
pub use model::Model;
pub use remote_job::RemoteJob;
pub use reply::{Raw, Reported, Update};
pub use segment::{MIXED_SIDES_TAG, Segment};
pub use speaker_names::SpeakerNames;
pub use term::Term;
pub use transcript::{Transcript, Word, append_words};

/// The tag that names a recording's corpus, in a run of several.
pub const CORPUS_TAG: &str = "corpus";

/// The tag that the parts of one call share: its number in a table, or the id of what was split.
pub const CALL_TAG: &str = "in_call";
