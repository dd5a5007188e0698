//! The result of a call: an answer or a failure.

use std::time::Duration;

pub(crate) use asrmark_answers::json::excerpt;
use asrmark_types::{Model, Raw, Reported, Transcript};

/// A transcript, with whatever else the engine said of its work.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub transcript: Transcript,
    pub raw: Option<Raw>,
    pub reported: Reported,
    /// The hash of the PCM that the model was given.
    pub input_sha256: Option<String>,
    pub model_calls: Option<u32>,
    pub model: Option<Model>,
}

impl Answer {
    pub fn text(text: impl Into<String>) -> Self {
        Answer { transcript: text.into().into(), ..Answer::default() }
    }
}

/// How much of a run a failure ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    /// Another try may succeed.
    Try,
    /// Nothing answers at the engine's address. Another try may succeed, but if the retries
    /// fail the same way the engine is dead.
    Unreachable,
    /// The same audio would fail again.
    Recording,
    /// Every call would fail: a wrong key, a wrong route, a missing program.
    Engine,
}

/// A call that gave no transcript.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub ends: Ends,
    pub message: String,
    /// How long the server asked us to wait.
    pub retry_after: Option<Duration>,
    pub raw: Option<Box<Raw>>,
}

impl Failure {
    pub fn new(ends: Ends, message: impl Into<String>) -> Self {
        Failure { ends, message: message.into(), retry_after: None, raw: None }
    }

    pub fn with_raw(self, raw: Raw) -> Self {
        Failure { raw: Some(Box::new(raw)), ..self }
    }
}

/// How much of what a program prints is kept.
pub(crate) const KEPT_OUTPUT_BYTES: usize = 8 << 10;

/// At most the last `length` bytes, from the start of a word, so that no key is cut in two.
pub(crate) fn tail(bytes: &[u8], length: usize) -> &[u8] {
    let Some(cut) = bytes.len().checked_sub(length) else { return bytes };
    let end = &bytes[cut..];
    &end[end.iter().position(u8::is_ascii_whitespace).unwrap_or(0)..]
}

/// The last few lines, or the start of the very last if that is long.
pub(crate) fn last_lines(output: &[u8]) -> String {
    let output = output.trim_ascii_end();
    let last_line = output.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    excerpt(tail(output, last_line.len().max(280) + 1))
}
