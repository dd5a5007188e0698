//! whisper.cpp's own JSON, from `--output-json`, and its way of cutting text inside words.

use asrmark_types::{Transcript, Word};
use serde_json::Value;

use crate::Result;
use crate::json::{refuse_error, string_in, text_in};
use crate::words::{confidence_in, from_ms, items, transcript};

pub(crate) fn fits(answer: &Value) -> bool {
    answer["transcription"].is_array()
}

pub(crate) fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    let listed = items(&answer["transcription"]);
    let piece = |part: &Value, segment: &Value| {
        Ok(Word {
            text: text_in(&part["text"], "transcription[].text")?.to_owned(),
            start_s: from_ms(&part["offsets"]["from"]),
            end_s: from_ms(&part["offsets"]["to"]),
            speaker: string_in(&segment["speaker"]).filter(|name| name != "?"),
            confidence: confidence_in(&part["p"]),
            is_segment: false,
        })
    };
    let mut segments: Vec<Word> = listed.iter().map(|it| piece(it, it)).collect::<Result<_>>()?;
    // Some releases trim the segments when they split at words.
    if !segments.iter().any(|it| it.text.starts_with(' ')) {
        segments.iter_mut().for_each(|it| it.text.insert(0, ' '));
    }
    let text: String = segments.iter().map(|it| it.text.as_str()).collect();
    let tokens = listed.iter().flat_map(|it| items(&it["tokens"]).iter().map(|to| piece(to, it)));
    let mut tokens: Vec<Word> = tokens.collect::<Result<_>>()?;
    tokens.retain(|token| !token.text.starts_with("[_") && !token.text.starts_with("<|"));
    if tokens.iter().any(|token| token.start_s.is_some()) {
        return Ok(transcript(&text, whole_words(tokens, &text)));
    }
    let mut words = whole_words(segments, "");
    // Under `--max-len 1` each segment is a word.
    let are_segments = words.len() == 1 || words.iter().any(|it| it.text.contains(' '));
    words.iter_mut().for_each(|word| word.is_segment = are_segments);
    Ok(transcript(&text, words))
}

/// Whether this has the form of its server's `text`: first a space, and last a line break.
pub(crate) fn is_its_text(text: &str) -> bool {
    text.starts_with(' ') && text.ends_with('\n')
}

/// The server ends each segment with a line break, and starts each word with a space. A break
/// without a space after it is therefore inside a word.
pub fn unwrapped(text: &str) -> String {
    text.replace('\n', "")
}

/// Joins the untrimmed pieces of each word. A word is as sure as its least sure piece.
pub(crate) fn whole_words(pieces: Vec<Word>, text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    for piece in pieces {
        match words.last_mut().filter(|_| !starts_a_word(&piece.text)) {
            Some(word) => {
                word.text += &piece.text;
                word.end_s = piece.end_s;
                word.confidence = word.confidence.zip(piece.confidence).map(|(a, b)| a.min(b));
            }
            None => words.push(piece),
        }
    }
    words.iter_mut().for_each(|word| word.text = word.text.trim().to_owned());
    words.retain(|word| !word.text.is_empty());
    // A token may hold half a letter, which only the segment's text has whole.
    if text.split_whitespace().count() == words.len() {
        words.iter_mut().zip(text.split_whitespace()).for_each(|(word, it)| word.text = it.into());
    }
    words
}

/// Chinese and Japanese have no spaces, so each of their tokens stands alone.
fn starts_a_word(token: &str) -> bool {
    token.starts_with(|first| matches!(first, ' ' | '\u{3040}'..='\u{9fff}'))
}
