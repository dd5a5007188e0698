//! Soniox's `/v1/transcriptions`.

use asrmark_types::{Transcript, Word};
use serde_json::{Value, json};

use crate::hosted::{Jobs, Order, Status, UploadStep, Vendor, merged};
use crate::json::words::{WordKeys, from_ms, items, transcript};
use crate::json::{refuse_error, text_in};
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
    ..Vendor::new(submit, read)
};

const TOKENS: WordKeys =
    WordKeys { times: ["start_ms", "end_ms"], seconds: from_ms, ..WordKeys::USUAL };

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

fn read(answer: &Value) -> Result<Transcript, Failure> {
    refuse_error(answer)?;
    let words = words(items(&answer["tokens"])).unwrap_or_default();
    Ok(transcript(text_in(&answer["text"], "text")?, words))
}

/// Tokens are pieces of words. A word is as sure as its least sure piece.
fn words(tokens: &[Value]) -> Option<Vec<Word>> {
    let (mut words, mut follows_space) = (Vec::<Word>::new(), true);
    for token in tokens.iter().filter(|token| token["translation_status"] != "translation") {
        let text = token["text"].as_str()?;
        let begins_word = follows_space || text.starts_with(char::is_whitespace);
        follows_space = text.ends_with(char::is_whitespace);
        let piece = TOKENS.word_in(token)?;
        match words.last_mut() {
            _ if piece.text.is_empty() => {}
            Some(word) if !begins_word && word.speaker == piece.speaker => {
                word.text += &piece.text;
                word.end_s = piece.end_s.or(word.end_s);
                word.confidence =
                    word.confidence.into_iter().chain(piece.confidence).reduce(f64::min);
            }
            _ => words.push(piece),
        }
    }
    Some(words)
}
