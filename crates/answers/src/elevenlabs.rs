//! ElevenLabs Scribe's transcript.

use asrmark_types::{Transcript, Word};
use serde_json::Value;

use crate::json::{refuse_error, text_in};
use crate::words::{WordKeys, all_or_none, items, transcript};
use crate::{Result, channels};

pub(crate) fn fits(answer: &Value) -> bool {
    answer["type"] == "speech_to_text_transcription"
        || answer["transcripts"][0].get("text").is_some()
        || matches!(answer["words"][0]["type"].as_str(), Some("word" | "spacing" | "audio_event"))
}

pub fn read(answer: &Value) -> Result<Transcript> {
    // A webhook wraps the transcript, or the error.
    let answer =
        answer.get("data").map_or(answer, |data| data.get("transcription").unwrap_or(data));
    refuse_error(answer)?;
    match items(&answer["transcripts"]) {
        [] => channel(answer),
        all => Ok(channels::merged(all.iter().map(channel).collect::<Result<_>>()?)),
    }
}

fn channel(answer: &Value) -> Result<Transcript> {
    let word = |word: &Value| {
        let confidence = word["logprob"].as_f64().filter(|&it| it <= 0.0).map(f64::exp);
        Some(Word { confidence, ..WordKeys::USUAL.word_in(word)? })
    };
    let (text, pieces) = (text_in(&answer["text"], "text")?, items(&answer["words"]));
    let is_sound = |piece: &&Value| piece["type"] == "audio_event";
    let words = pieces.iter().filter(|it| it["type"] != "spacing" && !is_sound(it)).map(word);
    // A sound, such as "(door slams)", stands in the text too, and is no speech.
    let (mut spoken, mut rest) = (String::new(), text);
    for sound in pieces.iter().filter(is_sound).filter_map(|it| it["text"].as_str()) {
        let Some((before, after)) = rest.split_once(sound) else { break };
        asrmark_types::append_words(&mut spoken, before.trim());
        rest = after;
    }
    asrmark_types::append_words(&mut spoken, rest.trim());
    Ok(transcript(&spoken, all_or_none(words)))
}
