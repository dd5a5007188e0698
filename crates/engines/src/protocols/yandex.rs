//! Yandex SpeechKit v3's `recognizeFileAsync`.

use std::collections::BTreeSet;

use asrmark_types::{LanguageChoice, Transcript, Word};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::answer::excerpt;
use crate::hosted::{Jobs, Order, Status, Vendor, camel_case, merged};
use crate::json::words::{WordKeys, all_or_none, from_ms, items, joined, list_in, transcript};
use crate::json::{
    bad_answer, number_in, parse_json, parse_text, refuse_error, string_in, text_in,
};
use crate::net::HttpRequest;
use crate::{Failure, Protocol};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "yandex",
    what: "Yandex SpeechKit v3",
    example: "ya=yandex:https://stt.api.cloud.yandex.net,key_env=YC_API_KEY",
    key_header: ("authorization", "Api-Key "),
    language: |_, language| language.map(|it| it.locale()),
    takes_regions: true,
    max_mb: &[("", 60.0)],
    vendor: Some(&VENDOR),
    speakers_option: Some(("speakerLabeling.speakerLabeling", "SPEAKER_LABELING_ENABLED")),
    ..Protocol::HOSTED
};

const VENDOR: Vendor = Vendor {
    max_s: Some(4.0 * 3600.0),
    jobs: Some(Jobs {
        poll: "/operations/{id}",
        poll_host: Some(("stt.api.cloud.yandex.net", "operation.api.cloud.yandex.net")),
        status,
        delete: &["/stt/v3/deleteRecognition?operation_id={id}"],
        ..Jobs::POLLED
    }),
    decode,
    ..Vendor::new(submit, read)
};

const WORDS: WordKeys =
    WordKeys { times: ["startTimeMs", "endTimeMs"], seconds: from_ms, ..WordKeys::USUAL };

/// Options that stand beside `recognitionModel`. All others go into it.
const BESIDE_MODEL: [&str; 4] =
    ["speakerLabeling", "speechAnalysis", "recognitionClassifier", "summarization"];

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let container = if order.is_opus() { "OGG_OPUS" } else { "WAV" };
    // Told no language, it assumes Russian.
    let language = order.language.unwrap_or(LanguageChoice::DETECT);
    let defaults = json!({
        "model": order.model().unwrap_or("general"),
        "audioFormat": {"containerAudio": {"containerAudioType": container}},
        "textNormalization": {"textNormalization": "TEXT_NORMALIZATION_ENABLED"},
        "languageRestriction": {"restrictionType": "WHITELIST", "languageCode": [language]},
        "audioProcessingType": "FULL_DATA",
    });
    let mut options = camel_case(order.options());
    let mut body = json!({"content": order.audio_in_base64()});
    for name in BESIDE_MODEL {
        if let Some(value) = options.get_mut(name) {
            body[name] = value.take();
        }
    }
    body["recognitionModel"] = merged(defaults, options);
    Ok(HttpRequest::json("/stt/v3/recognizeFileAsync", &body))
}

fn status(operation: &Value) -> Status {
    if !operation["error"].is_null() {
        Status::Failed(operation["error"].clone())
    } else if operation["done"] == true {
        Status::Fetch("/stt/v3/getRecognition?operation_id={id}".into())
    } else {
        Status::Running
    }
}

/// The body is one JSON message after another.
fn decode(body: &[u8]) -> Result<Value, Failure> {
    let messages = serde_json::Deserializer::from_str(parse_text(body)?).into_iter::<&RawValue>();
    let messages: Result<Vec<_>, _> = messages.map(|it| it.map(RawValue::get)).collect();
    let cut = |_| bad_answer(format!("the answer is not whole JSON: {}", excerpt(body)));
    parse_json(format!("[{}]", messages.map_err(cut)?.join(",")).as_bytes())
}

struct Utterance<'a> {
    channel: Option<String>,
    index: f64,
    best: &'a Value,
}

/// A `final` gives an utterance, and a `finalRefinement` gives it again, normalised.
fn read(messages: &Value) -> Result<Transcript, Failure> {
    let (mut utterances, mut is_recognition) = (Vec::<Utterance>::new(), false);
    let mut has_text_pending = false;
    for message in list_in(messages, "its top")? {
        refuse_error(message)?;
        let message = message.get("result").unwrap_or(message);
        is_recognition |=
            ["final", "eouUpdate", "statusCode"].iter().any(|it| message[it].is_object());
        let is_said = |it: &Value| string_in(&it["alternatives"][0]["text"]).is_some();
        has_text_pending =
            message.get("final").is_none() && (has_text_pending || is_said(&message["partial"]));
        let refinement = &message["finalRefinement"];
        let refined = refinement.get("normalizedText");
        let Some(update) = refined.or(message.get("final")) else { continue };
        let index = if refined.is_some() { refinement } else { &message["audioCursors"] };
        let new = Utterance {
            channel: string_in(&message["channelTag"]).or(string_in(&update["channelTag"])),
            index: number_in(&index["finalIndex"]).unwrap_or(0.0),
            best: &update["alternatives"][0],
        };
        if refined.is_none() {
            utterances.push(new);
            continue;
        }
        let in_channel = |old: &Utterance| old.channel == new.channel;
        let same = utterances.iter().rposition(|old| in_channel(old) && old.index == new.index);
        match same.or_else(|| utterances.iter().rposition(in_channel)) {
            Some(place) => utterances[place].best = new.best,
            None => utterances.push(new),
        }
    }
    if has_text_pending || (!is_recognition && utterances.is_empty()) {
        return Err(bad_answer("the answer has no final result"));
    }
    // With speaker labelling, each speaker is a channel.
    let has_speakers = BTreeSet::from_iter(utterances.iter().map(|it| &it.channel)).len() > 1;
    if has_speakers {
        let start = |it: &Utterance| from_ms(&it.best["startTimeMs"]).unwrap_or(0.0);
        utterances.sort_by(|a, b| start(a).total_cmp(&start(b)));
    }
    let segment = |Utterance { channel, best, .. }: Utterance| {
        let word = |word: &Value| {
            let (word, speaker) = (WORDS.word_in(word)?, channel.clone().filter(|_| has_speakers));
            Some(Word { start_s: word.start_s.or(Some(0.0)), speaker, ..word })
        };
        let text = best.get("text").map_or(Ok(""), |it| text_in(it, "alternatives[0].text"))?;
        Ok(transcript(text, all_or_none(items(&best["words"]).iter().map(word))))
    };
    Ok(joined(utterances.into_iter().map(segment).collect::<Result<_, Failure>>()?))
}
