use std::fmt;
use std::path::{Path, PathBuf};

/// A fault in a user's file: where it is, what is wrong and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {message}", path.display(), line.map_or(String::new(), |n| format!(", line {n}")))]
pub struct Error {
    pub path: PathBuf,
    pub line: Option<u32>,
    pub message: String,
    pub cause: Cause,
}

/// The faults for which a caller may know a better way out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    WrongEncoding,
    NoHeader,
    /// An engine's saved answer reports an error, or is not whole.
    FailedCall,
    /// JSON that is no known engine's answer.
    NoTranscript,
    Other,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn in_file(path: &Path, message: impl fmt::Display) -> Self {
        Self {
            path: path.to_owned(),
            line: None,
            message: message.to_string(),
            cause: Cause::Other,
        }
    }

    pub fn at_line(path: &Path, line: u32, message: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::in_file(path, message) }
    }
}

/// A piece of a user's file for a message: quoted, cut short and without control characters.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}
