//! Azure Speech's fast transcription.

use asrmark_types::{Language, Transcript, Word};
use serde_json::{Value, json};

use crate::hosted::{Order, Vendor, merged};
use crate::json::words::{
    WordKeys, all_or_none, confidence_in, from_ms, items, joined, list_in, transcript,
};
use crate::json::{bad_answer, number_in, refuse_error, string_in, text_in};
use crate::net::HttpRequest;
use crate::{Failure, Protocol};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "azure",
    what: "Azure Speech, fast transcription",
    example: "az=azure:https://westeurope.api.cognitive.microsoft.com,key_env=AZURE_SPEECH_KEY",
    own_options: &[],
    key_header: ("ocp-apim-subscription-key", ""),
    language: |_, language| language.map(spelling),
    takes_regions: true,
    max_mb: &[("", 250.0)],
    vendor: Some(&Vendor { max_s: Some(2.0 * 3600.0), ..Vendor::new(submit, read) }),
    ..Protocol::HOSTED
};

const ROUTE: &str = "/speechtotext/transcriptions:transcribe?api-version=2025-10-15";

fn spelling(language: Language) -> String {
    match language.code() {
        "no" => "nb-NO".into(),
        "yue" => "zh-HK".into(),
        _ => language.locale(),
    }
}

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let locales = order.language.map(|language| [language]);
    // By default, swear words become asterisks.
    let defaults = json!({"locales": locales, "profanityFilterMode": "None"});
    let definition = merged(defaults, order.options()).to_string();
    Ok(HttpRequest::form(ROUTE, "audio", order.audio, &[("definition", definition)]))
}

fn read(answer: &Value) -> Result<Transcript, Failure> {
    refuse_error(answer)?;
    let number = |part: &Value| part["channel"].as_u64().unwrap_or(0);
    let channel = |channel: &Value| {
        let phrases = items(&answer["phrases"]).iter().filter(|it| number(it) == number(channel));
        let words = all_or_none(phrases.flat_map(words));
        Ok(transcript(text_in(&channel["text"], "combinedPhrases[].text")?, words))
    };
    let channels = list_in(&answer["combinedPhrases"], "combinedPhrases")?;
    let is_listed = |phrase: &Value| channels.iter().any(|it| number(it) == number(phrase));
    if items(&answer["phrases"]).iter().any(|it| it["text"] != "" && !is_listed(it)) {
        return Err(bad_answer("the answer has phrases of a channel that combinedPhrases lacks"));
    }
    Ok(joined(channels.iter().map(channel).collect::<Result<_, Failure>>()?))
}

/// Only a phrase has a speaker and a confidence. One that lists no words stands for them.
fn words(phrase: &Value) -> impl Iterator<Item = Option<Word>> {
    let listed = Some(items(&phrase["words"])).filter(|words| !words.is_empty());
    listed.unwrap_or(std::slice::from_ref(phrase)).iter().map(move |word| {
        let (start, length) = (&word["offsetMilliseconds"], &word["durationMilliseconds"]);
        Some(Word {
            start_s: from_ms(start),
            end_s: number_in(start).zip(number_in(length)).map(|(at, ms)| (at + ms) / 1e3),
            speaker: string_in(&phrase["speaker"]),
            confidence: confidence_in(&phrase["confidence"]),
            ..WordKeys::USUAL.word_in(word)?
        })
    })
}
