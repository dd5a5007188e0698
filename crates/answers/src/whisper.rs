//! Whisper's JSON, as openai-whisper, WhisperX, OpenAI's API and its imitators write it.

use asrmark_types::{Transcript, Word, append_words};
use serde_json::Value;

use crate::json::{refuse_error, text_in};
use crate::words::{WordKeys, confidence_in, items, transcript};
use crate::{Result, whisper_cpp};

const KEYS: WordKeys =
    WordKeys { text: &["word", "text"], confidence: "probability", ..WordKeys::USUAL };

pub(crate) fn fits(answer: &Value) -> bool {
    let is_segment = |it: &Value| it["text"].is_string() && it["start"].is_number();
    answer["text"].is_string() || answer["segments"].is_array() || is_segment(&answer[0])
}

pub(crate) fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    let segments = segments_in(answer);
    // The text of a `diarized_json` may hold the speakers' labels.
    let has_speakers = segments.iter().any(|it| it.get("speaker").is_some());
    let text = match answer["text"].as_str().filter(|_| !has_speakers) {
        Some(text) if whisper_cpp::is_its_text(text) => whisper_cpp::unwrapped(text),
        Some(text) => text.to_owned(),
        None => segments.iter().try_fold(String::new(), |mut text, segment| {
            append_words(&mut text, text_in(&segment["text"], "segments[].text")?.trim());
            Ok(text)
        })?,
    };
    Ok(transcript(&text, words_in(answer)))
}

/// Scripts around faster-whisper save the list alone.
fn segments_in(answer: &Value) -> &[Value] {
    items(answer.get("segments").unwrap_or(answer))
}

/// The finest that the answer has: its words, each segment's words, or the segments themselves.
pub fn words_in(answer: &Value) -> Vec<Word> {
    let segments = segments_in(answer);
    let mut words = KEYS.words_in(&answer["words"]);
    if words.is_empty() {
        let is_whisper_cpp = segments.iter().any(|it| it["words"][0].get("t_dtw").is_some());
        let found = if is_whisper_cpp { of_tokens(segments) } else { of_segments(segments) };
        words = found.unwrap_or_default();
    } else {
        add_speakers(&mut words, &KEYS.words_in(&answer["segments"]));
    }
    words.retain(|word| !word.text.is_empty());
    words
}

fn of_segments(segments: &[Value]) -> Option<Vec<Word>> {
    let mut all = Vec::new();
    for segment in segments {
        let (whole, words) = (KEYS.word_in(segment)?, KEYS.words_in(&segment["words"]));
        all.extend(words.is_empty().then(|| Word { is_segment: true, ..whole.clone() }));
        all.extend(words.into_iter().zip(items(&segment["words"])).map(|(word, listed)| Word {
            speaker: word.speaker.or(whole.speaker.clone()),
            // WhisperX's name for it.
            confidence: word.confidence.or(confidence_in(&listed["score"])),
            ..word
        }));
    }
    Some(all)
}

/// A word has the speaker of the last segment that begins before its middle.
fn add_speakers(words: &mut [Word], segments: &[Word]) {
    for word in words.iter_mut().filter(|word| word.speaker.is_none()) {
        let middle_s = word.start_s.zip(word.end_s).map(|(start, end)| start.midpoint(end));
        let begun = segments.partition_point(|it| middle_s.is_some() && it.start_s <= middle_s);
        word.speaker = segments[..begun].last().and_then(|it| it.speaker.clone());
    }
}

/// whisper.cpp's server lists tokens as words.
fn of_tokens(segments: &[Value]) -> Option<Vec<Word>> {
    let tokens = segments.iter().flat_map(|it| items(&it["words"])).map(|token| {
        Some(Word { text: token["word"].as_str()?.to_owned(), ..KEYS.word_in(token)? })
    });
    let text: String = segments.iter().filter_map(|it| it["text"].as_str()).collect();
    Some(whisper_cpp::whole_words(tokens.collect::<Option<_>>()?, &text))
}
