//! Google Cloud Speech-to-Text's responses, v1 and v2, and the operations that hold them.
//!
//! Protocol Buffers leave out what is empty or zero, and SDKs write keys in either of two cases.

use asrmark_types::{Transcript, Word};
use serde_json::Value;

use crate::json::{number_in, refuse_error, string_in, text_in};
use crate::words::{all_or_none, confidence_in, from_duration, items, joined, list_in, transcript};
use crate::{BadAnswer, Recording, Result, channels};

pub(crate) fn fits(answer: &Value) -> bool {
    let is_result = |it: &Value| it.get("alternatives").is_some() || end_of(it).is_some();
    items(&answer["results"]).iter().any(is_result)
        || answer["results"].as_array().is_some_and(Vec::is_empty)
            && !first_of(answer, &["requestId", "request_id"]).is_null()
        || files_of_batch(answer).is_some()
        || is_operation(answer)
        || !first_of(answer, &["totalBilledTime", "total_billed_time"]).is_null()
        || !first_of(&answer["metadata"], &["totalBilledDuration", "total_billed_duration"])
            .is_null()
}

/// A batch has a recording for each audio file, under its address.
pub(crate) fn recordings(answer: &Value) -> Vec<Recording> {
    let only = |transcript| vec![Recording { name: None, transcript }];
    let response = match answer.get("response") {
        Some(response) => response,
        None if is_operation(answer) => {
            let unfinished = BadAnswer("the operation has no response yet".into());
            return only(refuse_error(answer).and(Err(unfinished)));
        }
        None => answer,
    };
    let Some(files) = files_of_batch(response) else { return only(read(response)) };
    let transcript = |file: &Value| {
        refuse_error(file)?;
        let inline = first_of(file, &["inlineResult", "inline_result"]).get("transcript");
        read(inline.or(file.get("transcript")).ok_or_else(|| {
            BadAnswer("the batch wrote its results to Cloud Storage; score those files".into())
        })?)
    };
    let recording = |(uri, file): (&String, _)| Recording {
        name: Some(uri.clone()),
        transcript: transcript(file),
    };
    files.iter().map(recording).collect()
}

fn is_operation(answer: &Value) -> bool {
    let is_speech = |part: &str| {
        answer[part]["@type"].as_str().is_some_and(|it| it.contains("google.cloud.speech"))
    };
    is_speech("metadata")
        || is_speech("response")
        || answer["done"] == true && answer["name"].is_string()
}

fn files_of_batch(response: &Value) -> Option<&serde_json::Map<String, Value>> {
    let files = response["results"].as_object()?;
    files.keys().next().is_some_and(|uri| uri.starts_with("gs://")).then_some(files)
}

/// Silence has no `results`, but says what it cost.
pub fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    let billing = ["metadata", "totalBilledTime", "total_billed_time", "@type"];
    if answer.get("results").is_none() && !first_of(answer, &billing).is_null() {
        return Ok(Transcript::default());
    }
    let tag = |result: &Value| first_of(result, &["channelTag", "channel_tag"]).as_u64();
    let channels = channels::split(list_in(&answer["results"], "results")?, tag);
    let has_several = channels.len() > 1;
    let channel = |results: Vec<&Value>| {
        let parts = results.into_iter().map(|result| segment(result, has_several));
        Ok(without_repeat(parts.collect::<Result<_>>()?))
    };
    let mut channels: Vec<_> = channels.into_iter().map(channel).collect::<Result<_>>()?;
    // The result that repeats all words with their speakers may name no channel.
    if let [repeat, only] = &mut channels[..]
        && repeat.text.is_empty()
        && !repeat.words.is_empty()
    {
        only.words = std::mem::take(&mut repeat.words);
    }
    Ok(channels::merged(channels))
}

fn segment(result: &Value, needs_time: bool) -> Result<Transcript> {
    let best = &result["alternatives"][0];
    let place = "results[].alternatives[0].transcript";
    let text = best.get("transcript").map_or(Ok(""), |text| text_in(text, place))?.trim();
    let mut words = all_or_none(items(&best["words"]).iter().map(word));
    if words.is_empty() && needs_time && !text.is_empty() {
        let end_s = end_of(result);
        words.push(Word { text: text.into(), end_s, is_segment: true, ..Word::default() });
    }
    Ok(transcript(text, words))
}

fn word(word: &Value) -> Option<Word> {
    let start_s = seconds(word, &["startOffset", "startTime", "start_offset", "start_time"]);
    let end_s = seconds(word, &["endOffset", "endTime", "end_offset", "end_time"]);
    let tag = first_of(word, &["speakerTag", "speaker_tag"]).as_u64().filter(|&tag| tag > 0);
    Some(Word {
        text: word["word"].as_str()?.trim().to_owned(),
        start_s: start_s.or(end_s.and(Some(0.0))),
        end_s,
        speaker: string_in(first_of(word, &["speakerLabel", "speaker_label"]))
            .or(tag.map(|tag| tag.to_string())),
        confidence: confidence_in(&word["confidence"]).filter(|&it| it > 0.0),
        is_segment: false,
    })
}

/// With diarisation, v1's last result lists all the recording's words again, now with speakers.
fn without_repeat(mut parts: Vec<Transcript>) -> Transcript {
    let has_speakers = |part: &Transcript| part.words.iter().any(|word| word.speaker.is_some());
    let has_several = parts.len() > 1;
    let Some(last) = parts.pop_if(|last| has_several && has_speakers(last)) else {
        return joined(parts);
    };
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let before = joined(parts);
    let listed: String = last.words.iter().map(|word| letters(&word.text)).collect();
    let starts_again = !has_speakers(&before)
        || last.words[0].start_s < before.words.last().and_then(|word| word.end_s);
    if !(last.text.is_empty() || starts_again && listed.starts_with(&letters(&before.text))) {
        joined(vec![before, last])
    } else if letters(&last.text) == listed {
        last
    } else {
        transcript(&format!("{} {}", before.text, last.text), last.words)
    }
}

fn end_of(result: &Value) -> Option<f64> {
    seconds(result, &["resultEndOffset", "resultEndTime", "result_end_offset", "result_end_time"])
}

/// `"1.5s"`, or `{"seconds": "1", "nanos": 500000000}` as Node's SDK writes it.
fn seconds(part: &Value, keys: &[&str]) -> Option<f64> {
    let time = first_of(part, keys);
    let field = |key: &str| number_in(&time[key]).unwrap_or(0.0);
    from_duration(time).or(time.is_object().then(|| field("seconds") + field("nanos") / 1e9))
}

fn first_of<'a>(part: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().find_map(|&key| part.get(key)).unwrap_or(&Value::Null)
}
