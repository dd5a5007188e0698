//! AssemblyAI's transcript.

use asrmark_types::Transcript;
use serde_json::Value;

use crate::json::{refuse_error, string_in, text_in};
use crate::words::{WordKeys, all_or_none, from_ms, items, transcript};
use crate::{BadAnswer, Result, channels};

const WORDS: WordKeys = WordKeys { seconds: from_ms, ..WordKeys::USUAL };

pub(crate) fn fits(answer: &Value) -> bool {
    let is_job =
        matches!(answer["status"].as_str(), Some("queued" | "processing" | "completed" | "error"));
    answer.get("text").is_some() && answer.get("segments").is_none() && is_job
        || answer.get("acoustic_model").is_some()
}

/// A deleted job stays `completed`, with "Deleted by user." for its text.
pub fn is_deleted(answer: &Value) -> bool {
    answer["audio_url"] == "http://deleted_by_user"
}

pub fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    if is_deleted(answer) || matches!(answer["status"].as_str(), Some("queued" | "processing")) {
        return Err(BadAnswer("the job is not finished, or was deleted".into()));
    }
    let text = text_in(&answer["text"], "text")?;
    let channels = channels::split(items(&answer["words"]), |word| string_in(&word["channel"]));
    if channels.len() < 2 {
        return Ok(transcript(text, WORDS.words_in(&answer["words"])));
    }
    let channel = |words: Vec<&Value>| {
        Transcript::of_words(all_or_none(words.into_iter().map(|word| WORDS.word_in(word))))
    };
    Ok(channels::merged(channels.into_iter().map(channel).collect()))
}
