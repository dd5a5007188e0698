//! asrmark's jobs, each from start to end. The program and the Python module only call these.
//!
//! Each module of [`jobs`] takes its command's [`settings`] and an [`Observer`] for progress.
//!
//! ```
//! use asrmark_core::jobs::rtf::{RtfSettings, rtf};
//! use asrmark_core::{Silent, settings::Given};
//!
//! let mut given = Given::<RtfSettings>::default();
//! given.set("pairs", vec!["120:30".into()])?;
//! assert_eq!(rtf(&given.parse()?, &Silent)?.rtf_total.0, 0.25);
//! # Ok::<(), asrmark_core::Error>(())
//! ```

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
