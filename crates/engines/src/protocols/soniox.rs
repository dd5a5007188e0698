//! Soniox's `/v1/transcriptions`.

use asrmark_answers::soniox;
use serde_json::{Value, json};

use crate::hosted::{Jobs, Order, Status, UploadStep, Vendor, merged};
use crate::net::HttpRequest;
use crate::protocol::bare_code;
use crate::{Failure, Protocol};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "soniox",
    what: "Soniox",
    example: "soniox=soniox:https://api.soniox.com,key_env=SONIOX_API_KEY",
    language: |_, language| {
        language.map(|it| if it.code() == "nb" { "no".into() } else { bare_code(it) })
    },
    vendor: Some(&VENDOR),
    speakers_option: Some(("enable_speaker_diarization", "true")),
    ..Protocol::HOSTED
};

const VENDOR: Vendor = Vendor {
    upload: Some(UploadStep {
        request: |audio| HttpRequest::form("/v1/files", "file", audio, &[]),
        file_at: "/id",
    }),
    jobs: Some(Jobs {
        poll: "/v1/transcriptions/{id}",
        status,
        delete: &["/v1/transcriptions/{id}", "/v1/files/{file}"],
        ..Jobs::POLLED
    }),
    ..Vendor::new(submit, |answer| Ok(soniox::read(answer)?))
};

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let body = json!({
        "model": order.model().unwrap_or("stt-async-v5"),
        "file_id": order.file,
        "language_hints": order.language.map(|language| [language]),
    });
    Ok(HttpRequest::json("/v1/transcriptions", &merged(body, order.options())))
}

fn status(answer: &Value) -> Status {
    match answer["status"].as_str() {
        Some("queued" | "processing") => Status::Running,
        Some("completed") => Status::Fetch("/v1/transcriptions/{id}/transcript".into()),
        _ => Status::Failed(answer.get("error_message").unwrap_or(answer).clone()),
    }
}
