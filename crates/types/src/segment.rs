//! Who says what, and when, by a reference's account.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::Word;
use crate::transcript::sort_by_start;

/// The tag of a recording whose text has one side of a call after the other, not the order of the speech.
pub const MIXED_SIDES_TAG: &str = "untimed_sides";

/// A stretch of one speaker's speech. Its times count from the start of its recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Segment {
    #[serde(default, deserialize_with = "name", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub speaker: Option<String>,
    /// Both are absent where it is not known when a side of a call spoke.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_s: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_s: Option<f64>,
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
        let Word { speaker, start_s, end_s, text, .. } = word;
        start_s.and(end_s).map(|_| Self { speaker, start_s, end_s, text })
    }

    /// Counts its times from `start_s`, to the microsecond, so that they stay as short as written.
    pub fn count_from(&mut self, start_s: f64) {
        for time_s in [&mut self.start_s, &mut self.end_s].into_iter().flatten() {
            *time_s = ((*time_s - start_s) * 1e6).round() / 1e6;
        }
    }

    /// Puts segments in order of time if all have one, and tells whether they do.
    pub fn sort(segments: &mut [Self]) -> bool {
        sort_by_start(segments, |segment| segment.start_s)
    }
}

impl From<Segment> for Word {
    fn from(Segment { speaker, start_s, end_s, text }: Segment) -> Self {
        Self { text, start_s, end_s, speaker, is_segment: true, confidence: None }
    }
}
