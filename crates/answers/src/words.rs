//! The words of an answer, with their times, speakers and confidences.

use asrmark_types::{Transcript, Word, append_words};
use serde_json::Value;

use crate::json::{number_in, string_in};
use crate::{BadAnswer, Result};

const SPEAKER_KEYS: [&str; 3] = ["speaker", "speaker_id", "speakerLabel"];

/// The keys under which a protocol gives a word's parts. Of several, the first present counts.
pub struct WordKeys {
    pub text: &'static [&'static str],
    pub times: [&'static str; 2],
    /// Reads a time.
    pub seconds: fn(&Value) -> Option<f64>,
    pub confidence: &'static str,
}

impl WordKeys {
    pub const USUAL: Self = Self {
        text: &["text"],
        times: ["start", "end"],
        seconds: number_in,
        confidence: "confidence",
    };
    pub const WORKER: Self = Self { times: ["start_s", "end_s"], ..Self::USUAL };
    pub const KALDI: Self = Self { text: &["word"], confidence: "conf", ..Self::USUAL };

    pub fn word_in(&self, word: &Value) -> Option<Word> {
        Some(Word {
            text: self.text.iter().find_map(|&key| word[key].as_str())?.trim().to_owned(),
            start_s: (self.seconds)(&word[self.times[0]]),
            end_s: (self.seconds)(&word[self.times[1]]),
            speaker: SPEAKER_KEYS.iter().find_map(|&key| string_in(&word[key])),
            confidence: confidence_in(&word[self.confidence]),
            is_segment: word["is_segment"] == true,
        })
    }

    pub fn words_in(&self, list: &Value) -> Vec<Word> {
        all_or_none(items(list).iter().map(|word| self.word_in(word)))
    }
}

/// A list of another shape is left out whole, since part of one would pass for lost words.
pub fn all_or_none(words: impl Iterator<Item = Option<Word>>) -> Vec<Word> {
    words.collect::<Option<_>>().unwrap_or_default()
}

pub fn from_ms(value: &Value) -> Option<f64> {
    Some(number_in(value)? / 1e3)
}

/// Protocol Buffers write a duration as `"1.500s"`.
pub fn from_duration(value: &Value) -> Option<f64> {
    number_in(&value.as_str()?.strip_suffix('s')?.into())
}

pub fn confidence_in(value: &Value) -> Option<f64> {
    number_in(value).filter(|&confidence| confidence <= 1.0)
}

/// The items of a list that may be left out.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The items of a list that an answer must have.
pub fn list_in<'a>(list: &'a Value, place: &str) -> Result<&'a [Value]> {
    let list = list.as_array().map(Vec::as_slice);
    list.ok_or_else(|| BadAnswer(format!("the answer has no list at {place}")))
}

pub fn transcript(text: &str, words: Vec<Word>) -> Transcript {
    Transcript { text: text.trim().to_owned(), words }
}

/// Segments, one after another. One that lists no words stands as a single stretch.
pub fn joined(parts: Vec<Transcript>) -> Transcript {
    let has_words = parts.iter().any(|part| !part.words.is_empty());
    let mut whole = Transcript::default();
    for Transcript { text, mut words } in parts {
        append_words(&mut whole.text, &text);
        if has_words && words.is_empty() && !text.is_empty() {
            words.push(Word { text, ..Word::default() });
        }
        whole.words.append(&mut words);
    }
    whole
}

/// Refuses a transcript whose text has lost its words.
pub fn with_text(transcript: Transcript) -> Result<Transcript> {
    if transcript.text.is_empty() && transcript.words.iter().any(|word| !word.text.is_empty()) {
        return Err(BadAnswer("the answer lists words, but its text is empty".into()));
    }
    Ok(transcript)
}
