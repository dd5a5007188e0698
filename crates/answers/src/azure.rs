//! Azure Speech's results: of a fast transcription, of a batch, and of the SDK.

use asrmark_types::{Transcript, Word};
use serde_json::Value;

use crate::json::{number_in, refuse_error, reported_error, string_in, text_in};
use crate::words::{WordKeys, all_or_none, confidence_in, items, joined, list_in, transcript};
use crate::{BadAnswer, Result, channels};

/// The keys of a start and of a duration, and how many of their unit make a second.
type Clock = (&'static str, &'static str, f64);
const MILLISECONDS: Clock = ("offsetMilliseconds", "durationMilliseconds", 1e3);
const TICKS: Clock = ("offsetInTicks", "durationInTicks", 1e7);
const SDK_TICKS: Clock = ("Offset", "Duration", 1e7);

pub(crate) fn fits(answer: &Value) -> bool {
    ["combinedPhrases", "combinedRecognizedPhrases", "RecognitionStatus"]
        .iter()
        .any(|key| answer.get(key).is_some())
        || answer[0].get("RecognitionStatus").is_some()
}

pub fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    if answer.get("RecognitionStatus").is_some() {
        utterance(answer)
    } else if let Some(results) = answer.as_array() {
        Ok(joined(results.iter().map(utterance).collect::<Result<_>>()?))
    } else if answer.get("combinedRecognizedPhrases").is_some() {
        let keys = ["combinedRecognizedPhrases", "display", "recognizedPhrases"];
        by_channel(answer, keys, batch_words)
    } else {
        by_channel(answer, ["combinedPhrases", "text", "phrases"], fast_words)
    }
}

/// A batch numbers its result files `contenturl_0`, so only the result names its audio. The
/// address's query is a key, and is left out.
pub fn audio_of_batch<'a>(file_name: &str, answer: &'a Value) -> Option<&'a str> {
    let address = answer["source"].as_str().filter(|_| file_name.contains("contenturl_"))?;
    address.split('?').next()
}

fn by_channel(
    answer: &Value,
    [combined, text, phrases]: [&str; 3],
    words: fn(&Value) -> Vec<Option<Word>>,
) -> Result<Transcript> {
    let (channels, phrases) = (list_in(&answer[combined], combined)?, items(&answer[phrases]));
    let number = |part: &Value| part["channel"].as_u64().unwrap_or(0);
    let is_listed = |phrase: &Value| channels.iter().any(|it| number(it) == number(phrase));
    let is_said = |phrase: &Value| words(phrase).iter().flatten().any(|it| !it.text.is_empty());
    if phrases.iter().any(|it| !is_listed(it) && is_said(it)) {
        return Err(BadAnswer(format!(
            "the answer has phrases of a channel that {combined} lacks"
        )));
    }
    let channel = |channel: &Value| {
        let phrases = phrases.iter().filter(|it| number(it) == number(channel));
        let text = text_in(&channel[text], &format!("{combined}[].{text}"))?;
        Ok(transcript(text, all_or_none(phrases.flat_map(words))))
    };
    Ok(channels::merged(channels.iter().map(channel).collect::<Result<_>>()?))
}

fn timed(part: &Value, (start, length, per_second): Clock, text: &str) -> Word {
    let (start, length) = (number_in(&part[start]), number_in(&part[length]));
    Word {
        text: text.trim().to_owned(),
        start_s: start.map(|start| start / per_second),
        end_s: start.zip(length).map(|(start, length)| (start + length) / per_second),
        ..Word::default()
    }
}

/// Only a phrase has a speaker and a confidence. One that lists no words stands for them.
fn fast_words(phrase: &Value) -> Vec<Option<Word>> {
    let listed = items(&phrase["words"]);
    let word = |word: &Value| {
        Some(Word {
            speaker: string_in(&phrase["speaker"]),
            confidence: confidence_in(&phrase["confidence"]),
            is_segment: listed.is_empty(),
            ..timed(word, MILLISECONDS, &WordKeys::USUAL.word_in(word)?.text)
        })
    };
    if listed.is_empty() { vec![word(phrase)] } else { listed.iter().map(word).collect() }
}

fn batch_words(phrase: &Value) -> Vec<Option<Word>> {
    let best = &phrase["nBest"][0];
    let Some(display) = best["display"].as_str() else { return Vec::new() };
    let word = |part: &Value, text: &str| Word {
        speaker: string_in(&phrase["speaker"]),
        confidence: confidence_in(part.get("confidence").unwrap_or(&best["confidence"])),
        ..timed(part, TICKS, text)
    };
    match items(&best["displayWords"]) {
        [] => written_words(phrase, display, items(&best["words"]), word)
            .into_iter()
            .map(Some)
            .collect(),
        written => written.iter().map(|it| Some(word(it, it["displayText"].as_str()?))).collect(),
    }
}

/// One result of the Speech SDK, or of the REST API for short audio.
fn utterance(result: &Value) -> Result<Transcript> {
    // The SDK for JavaScript writes the place of each in this list.
    const STATUSES: [&str; 6] =
        ["Success", "NoMatch", "InitialSilenceTimeout", "BabbleTimeout", "Error", "EndOfDictation"];
    let status = &result["RecognitionStatus"];
    let numbered = status.as_u64().and_then(|place| STATUSES.get(place as usize).copied());
    match status.as_str().or(numbered) {
        Some("Success") => {
            let best = &result["NBest"][0];
            let text =
                text_in(result.get("DisplayText").unwrap_or(&best["Display"]), "DisplayText")?;
            let word = |part: &Value, text: &str| Word {
                speaker: string_in(&result["SpeakerId"]).filter(|name| name != "Unknown"),
                ..timed(part, SDK_TICKS, text)
            };
            Ok(transcript(text, written_words(result, text, items(&best["Words"]), word)))
        }
        Some(status) if status != "Error" && STATUSES.contains(&status) => {
            Ok(Transcript::default())
        }
        _ => Err(reported_error(result)),
    }
}

/// Words are listed in spoken form, so their times serve only where as many are written.
fn written_words(
    phrase: &Value,
    written: &str,
    spoken: &[Value],
    word: impl Fn(&Value, &str) -> Word,
) -> Vec<Word> {
    match spoken.len() == written.split_whitespace().count() {
        true => {
            spoken.iter().zip(written.split_whitespace()).map(|(it, text)| word(it, text)).collect()
        }
        false => vec![Word { is_segment: true, ..word(phrase, written) }],
    }
}
