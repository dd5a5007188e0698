//! asrmark's jobs, each from start to end. The program and the Python module only call these.

mod error;
pub mod jobs;
mod observer;
pub mod outputs;
pub mod registry;
pub mod sample;
mod session;
pub mod settings;
pub mod text_settings;
mod whisper_engine;

pub use error::{Error, ErrorKind, Result};
pub use observer::{Observer, Silent, Stage, Unit};

pub use asrmark_audio as audio;
pub use asrmark_corpus as corpus;
pub use asrmark_engines as engines;
pub use asrmark_formats as formats;
pub use asrmark_journal as journal;
pub use asrmark_measure as measure;
pub use asrmark_render as render;
pub use asrmark_summary as summary;
pub use asrmark_synth as synth;
pub use asrmark_text as text;
