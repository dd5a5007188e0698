//! Pieces that vendors' answers have in common.

use asrmark_types::{Transcript, Word, append_words};
use serde_json::Value;

use crate::Failure;
use crate::json::{bad_answer, number_in};

pub(crate) fn from_ms(value: &Value) -> Option<f64> {
    Some(number_in(value)? / 1e3)
}

/// Protocol Buffers write a duration as `"1.500s"`.
pub(crate) fn from_duration(value: &Value) -> Option<f64> {
    number_in(&value.as_str()?.strip_suffix('s')?.into())
}

pub(crate) fn confidence_in(value: &Value) -> Option<f64> {
    number_in(value).filter(|&confidence| confidence <= 1.0)
}

/// The items of a list that may be left out.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The items of a list that an answer must have.
pub(crate) fn list_in<'a>(list: &'a Value, place: &str) -> Result<&'a [Value], Failure> {
    let list = list.as_array().map(Vec::as_slice);
    list.ok_or_else(|| bad_answer(format!("the answer has no list at {place}")))
}

/// A word with nothing but its text.
pub(crate) fn word_in(text: &Value) -> Option<Word> {
    Some(Word { text: text.as_str()?.trim().to_owned(), ..Word::default() })
}

/// A list of another shape is left out whole, since part of one would pass for lost words.
pub(crate) fn transcript(text: &str, words: impl IntoIterator<Item = Option<Word>>) -> Transcript {
    let words: Option<Vec<Word>> = words.into_iter().collect();
    Transcript { text: text.trim().to_owned(), words: words.unwrap_or_default() }
}

/// Segments or channels, one after another. One that lists no words stands as a single stretch.
pub(crate) fn joined(parts: Vec<Transcript>) -> Transcript {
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
