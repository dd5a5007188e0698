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
