//! What a call of an engine comes to: an answer or a failure.

use std::time::Duration;

use asrmark_types::Model;
use bytes::Bytes;

/// A transcript, with whatever else the engine said of its work.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub text: String,
    /// Absent for engines that run in this process.
    pub raw: Option<Raw>,
    /// The model call alone, by the engine's own clock.
    pub decode_ms: Option<f64>,
    pub queue_ms: Option<f64>,
    pub prepare_ms: Option<f64>,
    /// The hash of the PCM that the model was given.
    pub input_sha256: Option<String>,
    pub model_calls: Option<u32>,
    pub model: Option<Model>,
    pub cpu_ms: Option<f64>,
    pub peak_memory_bytes: Option<u64>,
}

impl Answer {
    pub fn text(text: impl Into<String>) -> Self {
        Answer { text: text.into(), ..Answer::default() }
    }
}

/// An engine's answer as it came, apart from keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Raw {
    /// An HTTP status, or a program's exit status.
    pub status: Option<i32>,
    pub headers: Vec<(String, String)>,
    /// A body, a command's output, or a stream's messages, one a line. Not always UTF-8.
    pub body: Bytes,
    /// The end of what a command wrote to its standard error.
    pub stderr: Option<String>,
}

impl Raw {
    pub fn body(body: impl Into<Bytes>) -> Self {
        Raw { body: body.into(), ..Raw::default() }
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
    /// How long the server asked to be left alone.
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

/// The start of an engine's words, on one line and without control characters, for a message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const SHOWN_BYTES: usize = 400;
    let mut end = bytes.len().min(SHOWN_BYTES);
    let is_cut = end < bytes.len();
    if is_cut {
        // Between words only: a key cut in two would no longer be recognised and hidden.
        end = bytes[..end].iter().rposition(|byte| b" \n\",<>".contains(byte)).unwrap_or(0);
    }
    let text = String::from_utf8_lossy(&bytes[..end]);
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .chain(is_cut.then_some("..."))
        .collect::<Vec<_>>()
        .join(" ")
}
