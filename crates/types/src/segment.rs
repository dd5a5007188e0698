//! Who says what, and when, by a reference's account.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::Word;

/// A stretch of one speaker's speech. Its times count from the start of its recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Segment {
    #[serde(default, deserialize_with = "name", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub speaker: Option<String>,
    pub start_s: f64,
    pub end_s: f64,
    /// Empty where only the speaker's turn is known.
    #[serde(default)]
    pub text: String,
}

/// Diarisers number their speakers.
fn name<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(from)? {
        Value::Number(number) => Ok(Some(number.to_string())),
        other => Option::deserialize(other).map_err(serde::de::Error::custom),
    }
}

impl Segment {
    /// `None` for a word without both of its times.
    pub fn of(word: Word) -> Option<Self> {
        let (start_s, end_s) = word.start_s.zip(word.end_s)?;
        Some(Self { speaker: word.speaker, start_s, end_s, text: word.text })
    }
}

impl From<Segment> for Word {
    fn from(Segment { speaker, start_s, end_s, text }: Segment) -> Self {
        Self {
            text,
            start_s: Some(start_s),
            end_s: Some(end_s),
            speaker,
            is_segment: true,
            confidence: None,
        }
    }
}
