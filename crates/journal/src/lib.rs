//! The records of a run, and the append-only file that holds them.
//!
//! Measuring writes these records and judging reads them; the two share nothing else. A
//! [`Writer`] appends and a [`Reader`] reads. [`Contents`] folds the records, and [`History`] tells
//! a resumed run what is left to do.
//!
//! ```
//! use asrmark_journal::{Conditions, CorpusInfo, FORMAT, History, Record, Run, Writer};
//!
//! let folder = tempfile::tempdir()?;
//! let (corpus, conditions) = (CorpusInfo::default(), Conditions::default());
//! let mut run = Run { format: FORMAT, id: "1".into(), corpus, conditions, shard: None };
//! Writer::open(folder.path(), drop)?.append(&Record::Run(Box::new(run.clone())))?;
//!
//! let (history, _writer) = History::open(folder.path(), false)?;
//! run.conditions.codec = "opus".parse()?;
//! assert!(history.check_run(&run).unwrap_err().to_string().contains("codec is opus, not pcm"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contents;
mod error;
mod private;
mod reader;
mod record;
mod resume;
pub mod review;
mod writer;

pub use contents::{Call, Contents, EngineHistory, TimedUpdate, cost};
pub use error::Error;
pub use reader::{Reader, locate};
pub use record::*;
pub use resume::{FirstAnswer, History, NEW_NAME, Tries};
pub use writer::Writer;

/// The journal's name inside a run folder.
pub const FILE_NAME: &str = "raw.jsonl";

/// The format that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 3;

/// The longest line that is written or read.
pub const MAX_LINE_BYTES: usize = 256 << 20;

#[cfg(test)]
mod tests;
