//! The one error that jobs return: a whole message for the user, and a kind for programs.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// A flag, setting or argument is wrong.
    Usage,
    /// A file of the user's is missing or wrong.
    Input,
    /// An engine, model or voice cannot be had.
    Engine,
    /// A journal is damaged, in use or from other conditions.
    Journal,
    /// A result cannot be written.
    Output,
    /// The user stopped the job.
    Cancelled,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub fn engine(message: impl Display) -> Self {
        Self::new(ErrorKind::Engine, message)
    }

    pub fn journal(message: impl Display) -> Self {
        Self::new(ErrorKind::Journal, message)
    }

    pub fn output(path: &Path, cause: impl Display) -> Self {
        Self::new(ErrorKind::Output, format!("cannot write {}: {cause}", path.display()))
    }

    /// `message` says what became of the work so far.
    pub fn cancelled(message: impl Display) -> Self {
        Self::new(ErrorKind::Cancelled, message)
    }
}

impl From<asrmark_journal::Error> for Error {
    fn from(error: asrmark_journal::Error) -> Self {
        Self::journal(error)
    }
}
