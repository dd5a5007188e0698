use std::io;
use std::path::PathBuf;

/// What ends a whole run. An engine's failure is a result, and never one of these.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Journal(#[from] asrmark_journal::Error),

    #[error("recording {id}: {cause}")]
    Audio { id: String, cause: String },

    #[error(
        "cannot keep prepared audio in {}: {source}. It takes 115 MB for each hour of audio until \
         the run ends: make room there or give another --out, and the same command resumes",
        dir.display()
    )]
    Preparer { dir: PathBuf, source: io::Error },

    #[error(
        "{calls} calls at once need {needed} file descriptors, and this process may open {limit}. \
         Raise the limit with `ulimit -n {needed}`, or ask for fewer calls"
    )]
    Descriptors { calls: u32, needed: u64, limit: u64 },

    #[error("the run was stopped")]
    Cancelled,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
