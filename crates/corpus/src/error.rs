use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A manifest, table or folder is wrong.
    #[error(transparent)]
    Source(#[from] asrmark_formats::Error),
    #[error(transparent)]
    Hub(asrmark_hub::Error),
    /// Every recording whose audio cannot be used.
    #[error("{}", list(.0))]
    Recordings(Vec<Fault>),
    #[error("the noise {0}")]
    Noise(asrmark_audio::Error),
    #[error("{0}")]
    Setting(String),
    #[error("{} already exists, and a corpus is never overwritten; give --out a new folder", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("nothing was written")]
    Cancelled,
}

impl From<asrmark_hub::Error> for Error {
    fn from(error: asrmark_hub::Error) -> Self {
        if error.is_cancelled() { Self::Cancelled } else { Self::Hub(error) }
    }
}

impl Error {
    pub(crate) fn in_file(path: &Path, message: impl fmt::Display) -> Self {
        asrmark_formats::Error::in_file(path, message).into()
    }

    pub(crate) fn at_line(path: &Path, line: u32, message: impl fmt::Display) -> Self {
        asrmark_formats::Error::at_line(path, line, message).into()
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}

/// Why one recording's audio cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{} (recording {id}): {cause}", path.display())]
pub struct Fault {
    pub id: String,
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(
        "no such file; put it back or correct its path (--audio-dir names a table's audio folder)"
    )]
    Missing,
    #[error(transparent)]
    Audio(asrmark_audio::Error),
    #[error(
        "has changed: its PCM hash is {found}, and the corpus has {expected}; put the original \
         back, or remove its pcm_sha256 to accept the new audio"
    )]
    Changed { expected: String, found: String },
}

impl From<asrmark_audio::Error> for Cause {
    fn from(error: asrmark_audio::Error) -> Self {
        match error {
            asrmark_audio::Error::Missing => Self::Missing,
            other => Self::Audio(other),
        }
    }
}

fn list(faults: &[Fault]) -> String {
    let lines = Vec::from_iter(faults.iter().map(Fault::to_string)).join("\n  ");
    match faults.len() {
        1 => lines,
        count => format!("{count} recordings cannot be used:\n  {lines}"),
    }
}
