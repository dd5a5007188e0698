//! Test corpora: recordings with what was said in each.
//!
//! [`Corpus::load`] reads any supported layout without decoding it. A corpus can then be checked,
//! verified, imported as prepared WAV files, or degraded with noise and codecs.
//!
//! ```
//! use asrmark_audio::Pcm;
//! use asrmark_corpus::{Corpus, ImportOptions};
//!
//! let folder = tempfile::tempdir()?;
//! let audio = Pcm::from_samples((0..16_000).collect());
//! std::fs::write(folder.path().join("call.wav"), audio.to_wav())?;
//! std::fs::write(folder.path().join("call.txt"), "good morning")?;
//!
//! let corpus = Corpus::load(folder.path(), &ImportOptions::default())?;
//! assert_eq!(corpus.recordings[0].text.as_deref(), Some("good morning"));
//! assert_eq!(corpus.check(&|_, _| true)?[0].sha256, audio.sha256());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod condition;
mod cut;
mod degrade;
mod error;
mod load;
mod model;
mod read;
mod reader;
mod sample;
mod suite;
mod verify;
mod writer;

pub use condition::{Condition, NamedNoise, seed_for};
pub use degrade::DegradeSettings;
pub use error::{Cause, Error, Fault, Result};
pub use load::{ChannelChoice, ImportOptions, is_on_hub};
pub use model::{Corpus, EmbeddedAudio, FORMAT, MANIFEST_NAME, Recording, Tags};
pub use reader::Checked;
pub use sample::sample_rank;
pub use verify::{Finding, FindingKind, Verification};
pub use writer::CorpusWriter;

/// Told how many recordings are done, of how many; `false` stops the work.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) -> bool + Sync);
