//! The words of a `verbose_json` or `diarized_json` answer.

use asrmark_types::Word;
use serde_json::Value;

use crate::json::words::{WordKeys, items};

const KEYS: WordKeys =
    WordKeys { text: &["word", "text"], confidence: "probability", ..WordKeys::USUAL };

/// The finest that the answer has: its words, each segment's words, or the segments themselves.
pub(super) fn words_in(answer: &Value) -> Vec<Word> {
    let segments = items(&answer["segments"]);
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
        all.extend(words.is_empty().then(|| whole.clone()));
        let with_speaker =
            |word: Word| Word { speaker: word.speaker.or(whole.speaker.clone()), ..word };
        all.extend(words.into_iter().map(with_speaker));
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

/// whisper.cpp lists tokens as words. A word is as sure as its least sure token.
fn of_tokens(segments: &[Value]) -> Option<Vec<Word>> {
    let mut words: Vec<Word> = Vec::new();
    for token in segments.iter().filter_map(|it| it["words"].as_array()).flatten() {
        let piece = KEYS.word_in(token)?;
        match words.last_mut().filter(|_| !token["word"].as_str().is_some_and(starts_a_word)) {
            Some(word) => {
                word.text += &piece.text;
                word.end_s = piece.end_s;
                word.confidence = word.confidence.zip(piece.confidence).map(|(a, b)| a.min(b));
            }
            None => words.push(piece),
        }
    }
    // A token may hold half a letter, which only the segment's text has whole.
    let text: String = segments.iter().filter_map(|it| it["text"].as_str()).collect();
    if text.split_whitespace().count() == words.len() {
        words.iter_mut().zip(text.split_whitespace()).for_each(|(word, it)| word.text = it.into());
    }
    Some(words)
}

/// Chinese and Japanese have no spaces, so each of their tokens stands alone.
fn starts_a_word(token: &str) -> bool {
    token.starts_with(|first| matches!(first, ' ' | '\u{3040}'..='\u{9fff}'))
}
