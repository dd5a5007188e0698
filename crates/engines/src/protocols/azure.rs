//! Azure Speech's fast transcription.

use asrmark_answers::azure;
use asrmark_types::Language;
use serde_json::json;

use crate::hosted::{Order, Vendor, merged};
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
    vendor: Some(&Vendor {
        max_s: Some(2.0 * 3600.0),
        ..Vendor::new(submit, |answer| Ok(azure::read(answer)?))
    }),
    speakers_option: Some(("diarization.enabled", "true")),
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
