//! The words of an answer, with their times, speakers and confidences.

use asrmark_types::Word;
use serde_json::Value;

use super::{number_in, string_in};

/// The keys under which a protocol gives a word's parts. Of several, the first present counts.
pub(crate) struct WordKeys {
    pub text: &'static [&'static str],
    /// In seconds.
    pub times: [&'static str; 2],
    pub confidence: &'static str,
}

impl WordKeys {
    pub const WORKER: Self =
        Self { text: &["text"], times: ["start_s", "end_s"], confidence: "confidence" };
    pub const KALDI: Self = Self { text: &["word"], times: ["start", "end"], confidence: "conf" };

    pub fn word_in(&self, word: &Value) -> Option<Word> {
        Some(Word {
            text: self.text.iter().find_map(|&key| word[key].as_str())?.trim().to_owned(),
            start_s: number_in(&word[self.times[0]]),
            end_s: number_in(&word[self.times[1]]),
            speaker: string_in(&word["speaker"]).or_else(|| string_in(&word["speaker_id"])),
            confidence: number_in(&word[self.confidence]).filter(|&confidence| confidence <= 1.0),
        })
    }

    /// A list of another shape is left out whole, since part of one would pass for lost words.
    pub fn words_in(&self, list: &Value) -> Vec<Word> {
        let words =
            list.as_array().and_then(|list| list.iter().map(|it| self.word_in(it)).collect());
        words.unwrap_or_default()
    }
}
