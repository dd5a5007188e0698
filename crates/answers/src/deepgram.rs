//! Deepgram's answer for pre-recorded audio.

use asrmark_types::Transcript;
use serde_json::Value;

use crate::json::{refuse_error, text_in};
use crate::words::{WordKeys, items, transcript};
use crate::{Result, channels};

pub const WORDS: WordKeys = WordKeys { text: &["punctuated_word", "word"], ..WordKeys::USUAL };

pub(crate) fn fits(answer: &Value) -> bool {
    answer["results"]["channels"].is_array()
}

pub fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    let channel = |channel: &Value| {
        let best = &channel["alternatives"][0];
        let text = text_in(&best["transcript"], "results.channels[].alternatives[0].transcript")?;
        Ok(transcript(text, WORDS.words_in(&best["words"])))
    };
    match items(&answer["results"]["channels"]) {
        [] => channel(&Value::Null),
        all => Ok(channels::merged(all.iter().map(channel).collect::<Result<_>>()?)),
    }
}
