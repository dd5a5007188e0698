//! Test corpora: load, import, degrade and verify.

mod condition;
mod degrade;
mod error;
mod import;
mod load;
mod model;
mod read;
mod spools;
mod verify;
mod writer;

pub use condition::{Condition, NamedNoise, seed_for};
pub use degrade::DegradeSettings;
pub use error::{Cause, Error, Fault, Result};
pub use load::{ChannelChoice, ImportOptions};
pub use model::{Corpus, FORMAT, MANIFEST_NAME, Recording, Tags};
pub use read::Checked;
pub use verify::{Finding, FindingKind, Verification};
pub use writer::CorpusWriter;

/// Told how many recordings are done, of how many; `false` stops the work.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) -> bool + Sync);
