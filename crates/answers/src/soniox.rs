//! Soniox's transcript.

use asrmark_types::{Transcript, Word};
use serde_json::Value;

use crate::Result;
use crate::json::{refuse_error, text_in};
use crate::words::{WordKeys, from_ms, items, transcript};

const TOKENS: WordKeys =
    WordKeys { times: ["start_ms", "end_ms"], seconds: from_ms, ..WordKeys::USUAL };

pub(crate) fn fits(answer: &Value) -> bool {
    answer["tokens"][0].get("start_ms").is_some()
}

pub fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    let words = words(items(&answer["tokens"])).unwrap_or_default();
    Ok(transcript(text_in(&answer["text"], "text")?, words))
}

/// Tokens are pieces of words. A word is as sure as its least sure piece.
fn words(tokens: &[Value]) -> Option<Vec<Word>> {
    let (mut words, mut follows_space) = (Vec::<Word>::new(), true);
    for token in tokens.iter().filter(|token| token["translation_status"] != "translation") {
        let text = token["text"].as_str()?;
        let begins_word = follows_space || text.starts_with(char::is_whitespace);
        follows_space = text.ends_with(char::is_whitespace);
        let piece = TOKENS.word_in(token)?;
        match words.last_mut() {
            _ if piece.text.is_empty() => {}
            Some(word) if !begins_word && word.speaker == piece.speaker => {
                word.text += &piece.text;
                word.end_s = piece.end_s.or(word.end_s);
                word.confidence =
                    word.confidence.into_iter().chain(piece.confidence).reduce(f64::min);
            }
            _ => words.push(piece),
        }
    }
    Some(words)
}
