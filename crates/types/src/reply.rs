//! What an engine says besides its transcript, in the form in which the journal stores it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The answer as it came, less any key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Raw {
    /// The HTTP status, or a program's exit status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<i32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// Bytes that are not UTF-8 stand here as U+FFFD, and exactly in `body_base64`.
    pub body: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body_base64: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

impl Raw {
    /// From an HTTP body, a program's output, or a stream's messages, one a line.
    pub fn body(bytes: impl Into<Vec<u8>>) -> Self {
        let mut raw = Self::default();
        raw.set_bytes(bytes.into());
        raw
    }

    /// The body's exact bytes.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        let exact = self.body_base64.as_ref().and_then(|text| BASE64_STANDARD.decode(text).ok());
        exact.map_or(Cow::Borrowed(self.body.as_bytes()), Cow::Owned)
    }

    pub fn set_bytes(&mut self, bytes: Vec<u8>) {
        (self.body, self.body_base64) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                let bytes = error.as_bytes();
                (String::from_utf8_lossy(bytes).into_owned(), Some(BASE64_STANDARD.encode(bytes)))
            }
        };
    }

    /// Keeps the body's first `most` bytes.
    pub fn cut_to(mut self, most: usize) -> Self {
        if let Some((start, [_, ..])) = self.bytes().split_at_checked(most) {
            let start = start.to_vec();
            self.set_bytes(start);
            self.truncated = true;
        }
        self
    }
}

/// Figures that come from the engine, from the system for a program, or from polling a job.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reported {
    /// The model call alone, by the engine's own clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decode_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prepare_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory_bytes: Option<u64>,
    /// The pause before the poll that found a hosted job done. The job ended at some time in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub poll_wait_ms: Option<f64>,
    /// The transcript is that of a job which an earlier try began, so the call has no time.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub resumed_job: bool,
    /// The model was loaded for this call, and its times include that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub includes_load: bool,
}

/// What one message of a stream says of the transcript.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Update {
    /// Segments are numbered from 0 in the order of the speech.
    pub segment: u32,
    /// The segment's whole text so far, also where the protocol sends pieces.
    pub text: String,
    #[serde(rename = "final")]
    pub is_final: bool,
    /// How far into the audio the text reaches, where the protocol tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audio_s: Option<f64>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_keeps_its_exact_bytes_when_it_is_cut() {
        assert_eq!(Raw::body("да").cut_to(4), Raw { body: "да".into(), ..Raw::default() });
        let cut = Raw::body(&b"a\xffbc"[..]).cut_to(3);
        assert_eq!((cut.body.as_str(), cut.truncated), ("a\u{fffd}b", true));
        assert_eq!((cut.body_base64.as_deref(), &*cut.bytes()), (Some("Yf9i"), &b"a\xffb"[..]));
    }
}
