//! AssemblyAI's `/v2/transcript`.

use asrmark_answers::assemblyai;
use asrmark_types::Language;
use serde_json::{Value, json};

use crate::hosted::{Jobs, Order, Status, UploadStep, Vendor, merged};
use crate::net::{HttpRequest, values_of};
use crate::protocol::bare_code;
use crate::{Failure, Protocol};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "assemblyai",
    what: "AssemblyAI",
    example: "aai=assemblyai:https://api.assemblyai.com,key_env=ASSEMBLYAI_API_KEY",
    key_header: ("authorization", ""),
    language: |_, language| language.map(spelling),
    max_mb: &[("", 2200.0)],
    vendor: Some(&VENDOR),
    speakers_option: Some(("speaker_labels", "true")),
    ..Protocol::HOSTED
};

const VENDOR: Vendor = Vendor {
    max_s: Some(10.0 * 3600.0),
    upload: Some(UploadStep {
        request: |it| {
            HttpRequest::bytes("/v2/upload", "application/octet-stream", it.bytes.clone())
        },
        file_at: "/upload_url",
    }),
    jobs: Some(Jobs {
        poll: "/v2/transcript/{id}",
        status,
        delete: &["/v2/transcript/{id}"],
        otherwise: "no job was made of it, and AssemblyAI has no request that deletes an upload",
        ..Jobs::POLLED
    }),
    ..Vendor::new(submit, |answer| Ok(assemblyai::read(answer)?))
};

fn spelling(language: Language) -> String {
    match (language.code(), language.region()) {
        ("en", Some("GB" | "UK")) => "en_uk".into(),
        ("en", Some("AU")) => "en_au".into(),
        ("de", Some("CH")) => "de_ch".into(),
        ("nb", _) => "no".into(),
        _ => bare_code(language),
    }
}

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let mut body = json!({"audio_url": order.file, "speech_models": order.model().map(values_of)});
    let options = order.options();
    let is_told = !options["language_code"].is_null() || !options["language_codes"].is_null();
    match order.language.filter(|_| options["language_detection"] != true) {
        _ if is_told => {}
        Some(language) => body["language_code"] = language.into(),
        None => body["language_detection"] = true.into(),
    }
    Ok(HttpRequest::json("/v2/transcript", &merged(body, options)))
}

fn status(answer: &Value) -> Status {
    match answer["status"].as_str() {
        _ if assemblyai::is_deleted(answer) => Status::Gone,
        Some("queued" | "processing") => Status::Running,
        Some("completed") => Status::Done,
        _ => Status::Failed(answer.get("error").unwrap_or(answer).clone()),
    }
}
