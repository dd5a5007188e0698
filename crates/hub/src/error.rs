use std::path::PathBuf;
use std::time::Duration;

/// Why a file could not be had.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is not a hub name; write it as OWNER/NAME or OWNER/NAME@REVISION")]
    BadName(String),
    #[error("cannot get {file} of {repo}: {cause}")]
    Unavailable { repo: String, file: String, cause: Cause },
}

impl Error {
    /// Whether the caller's progress function stopped the download.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Unavailable { cause: Cause::Cancelled, .. })
    }

    /// Whether the hub could not be asked at all.
    pub fn is_offline(&self) -> bool {
        matches!(self, Self::Unavailable { cause: Cause::Offline | Cause::Network(_), .. })
    }
}

/// What went wrong with one download, and the way out.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("the hub has no such name, revision or file; check the name, or give a local copy")]
    NotFound {
        /// The commit that lacks the file, where the hub itself says so and not a proxy.
        absent_from: Option<String>,
    },
    #[error(
        "the hub refused it (HTTP {0}); check the name, set HF_TOKEN if it is private or \
         gated, or give a local copy"
    )]
    Refused(u16),
    #[error(
        "it is gated; accept its terms on its page at the hub, and set HF_TOKEN to a token of \
         that account"
    )]
    Gated,
    #[error("it has over two million files; download the part that you need, and give its folder")]
    TooManyFiles,
    #[error("the hub answered HTTP {status}; try again later, or give a local copy")]
    Status { status: u16, retry_after: Option<Duration> },
    #[error("the download failed again and again ({0}); try again later, or give a local copy")]
    Cut(String),
    #[error(
        "it is not in the cache and HF_HUB_OFFLINE is set; unset that once, or give a local copy"
    )]
    Offline,
    #[error(
        "it is not in the cache and the download failed ({0}); check the network and \
         HF_ENDPOINT, or give a local copy"
    )]
    Network(String),
    #[error("the answer is not a hub's ({0}); check HF_ENDPOINT and any proxy")]
    NotAHub(&'static str),
    #[error("the download does not match its SHA-256; try again")]
    Damaged,
    #[error("that name leads outside the repository's folder")]
    BadFileName,
    #[error("cannot write to {}: {source}; free some space, or set HF_HOME", .cache.display())]
    Unwritable { cache: PathBuf, source: std::io::Error },
    #[error("the download was cancelled")]
    Cancelled,
}
