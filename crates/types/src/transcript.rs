//! What was said in a recording, by a person's account or an engine's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A text, with its words one by one where the source knows more of them than their spelling.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Transcript {
    pub text: String,
    /// In the order of `text`. Empty where the source gives only the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<Word>,
}

/// A word, or a longer stretch where the source gives nothing finer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Word {
    pub text: String,
    /// From the start of the recording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_s: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_s: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// From 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The times are those of a segment, such as a cue or a turn, even if it holds one word or none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_segment: bool,
}

impl Transcript {
    /// With the text that these words make.
    pub fn of_words(words: Vec<Word>) -> Self {
        let mut text = String::new();
        words.iter().for_each(|word| append_words(&mut text, &word.text));
        Self { text, words }
    }

    /// As [`Self::of_words`], in order of time.
    pub fn of_segments(mut segments: Vec<Word>) -> Self {
        sort_by_start(&mut segments, |segment| segment.start_s);
        Self::of_words(segments)
    }
}

/// Those that start together, and all if any lacks a time, stay in their order.
pub(crate) fn sort_by_start<T>(all: &mut [T], start_s: fn(&T) -> Option<f64>) -> bool {
    let are_timed = all.iter().all(|each| start_s(each).is_some());
    if are_timed {
        all.sort_by(|a, b| start_s(a).unwrap_or(0.0).total_cmp(&start_s(b).unwrap_or(0.0)));
    }
    are_timed
}

impl<T: Into<String>> From<T> for Transcript {
    fn from(text: T) -> Self {
        Self { text: text.into(), words: Vec::new() }
    }
}

/// Adds words to a text, with one space between.
#[inline]
pub fn append_words(text: &mut String, words: &str) {
    if !text.is_empty() && !words.is_empty() {
        text.push(' ');
    }
    text.push_str(words);
}
