//! The records of a run, and the append-only file that holds them.
//!
//! Measuring writes these records and judging reads them; the two share nothing else.

mod error;
mod reader;
mod record;
mod writer;

pub use error::Error;
pub use reader::{Reader, locate};
pub use record::*;
pub use writer::Writer;

/// The journal's name inside a run folder.
pub const FILE_NAME: &str = "raw.jsonl";

/// The format that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 1;

/// The longest line that is written or read.
pub const MAX_LINE_BYTES: usize = 256 << 20;

#[cfg(test)]
mod tests;
