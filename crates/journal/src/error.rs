use std::io;
use std::path::PathBuf;

use crate::{FORMAT, MAX_LINE_BYTES};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the journal {path}: {source}. Name a folder that `run` or `live` wrote")]
    Read { path: PathBuf, source: io::Error },

    #[error(
        "cannot write the journal {path}: {source}. What it holds is safe: mend the cause, and \
         the same command resumes"
    )]
    Write { path: PathBuf, source: io::Error },

    #[error("another run is using {path}. Wait for it to end, or give another --out")]
    InUse { path: PathBuf },

    #[error(
        "{path}, line {line}: the journal is damaged: {cause}. Restore it from a copy, or \
         measure again into a new folder"
    )]
    Damaged { path: PathBuf, line: u64, cause: String },

    #[error(
        "{path}, line {line}: the journal has format {format}, which is newer than this asrmark \
         reads ({FORMAT}). Upgrade asrmark"
    )]
    Newer { path: PathBuf, line: u64, format: u64 },

    #[error("{dir} holds another run: {difference}. {way_out}")]
    OtherRun { dir: PathBuf, difference: String, way_out: &'static str },

    #[error(transparent)]
    Review(#[from] crate::review::Error),

    #[error("a record for {path} is over the limit of {} MiB a line", MAX_LINE_BYTES >> 20)]
    TooLong { path: PathBuf },
}
