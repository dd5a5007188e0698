//! SaluteSpeech's `speech:async_recognize`.

use asrmark_types::{Transcript, Word};
use serde_json::{Value, json};

use crate::hosted::{Grant, Jobs, Order, Status, UploadStep, Vendor, escaped, merged, token_url};
use crate::json::words::{
    WordKeys, all_or_none, from_duration, items, joined, list_in, transcript,
};
use crate::json::{refuse_error, text_in};
use crate::net::HttpRequest;
use crate::{Ends, EngineSpec, Failure, Protocol, SpecError};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "salute",
    what: "Sber's SaluteSpeech",
    example: "sber=salute:https://smartspeech.sber.ru,key_env=SALUTE_AUTH_KEY",
    own_options: &["model", "poll_s", "scope", "token_url"],
    language: |_, language| language.map(|it| it.locale()),
    takes_regions: true,
    max_mb: &[("", 1024.0)],
    vendor: Some(&VENDOR),
    speakers_option: Some(("speaker_separation_options.enable", "true")),
    ..Protocol::HOSTED
};

const VENDOR: Vendor = Vendor {
    set_up,
    upload: Some(UploadStep {
        request: |audio| {
            HttpRequest::bytes(
                "/rest/v1/data:upload",
                "application/octet-stream",
                audio.bytes.clone(),
            )
        },
        file_at: "/result/request_file_id",
    }),
    jobs: Some(Jobs {
        id_at: "/result/id",
        poll: "/rest/v1/task:get?id={id}",
        status,
        otherwise: "SaluteSpeech has no request for that, and keeps an upload for 72 hours",
        ..Jobs::POLLED
    }),
    ..Vendor::new(submit, read)
};

const TOKEN_URL: &str = "https://ngw.devices.sberbank.ru:9443/api/v2/oauth";
const WORDS: WordKeys = WordKeys { text: &["word"], seconds: from_duration, ..WordKeys::USUAL };

fn set_up(spec: &EngineSpec) -> Result<Option<Grant>, SpecError> {
    // A JWT is a token already.
    let Some(key) = spec.read_key()?.filter(|key| !key.starts_with("eyJ")) else { return Ok(None) };
    let scope = spec.option("scope").unwrap_or("SALUTE_SPEECH_PERS");
    let request = HttpRequest::url_encoded("", &[("scope", scope)])
        .with_header("authorization", &format!("Basic {key}"));
    let request = move || (request.clone().with_header("rquid", &random_uuid()), Vec::new());
    Ok(Some(Grant { url: token_url(spec, ".sber.ru", TOKEN_URL)?, request: Box::new(request) }))
}

fn random_uuid() -> String {
    let mut bytes = [0; 16];
    let random = rustls::crypto::aws_lc_rs::default_provider().secure_random;
    random.fill(&mut bytes).expect("the system has random numbers");
    let hex = format!("{:032x}", u128::from_le_bytes(bytes));
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let defaults = json!({
        "model": order.model(),
        "audio_encoding": if order.is_opus() { "OPUS" } else { "PCM_S16LE" },
        "sample_rate": (!order.is_opus()).then_some(order.audio.rate),
        "channels_count": 1,
        "language": order.language,
    });
    let options = merged(defaults, order.options());
    if options["language"].is_null() {
        let problem = "SaluteSpeech cannot detect a language, and would assume Russian; give \
                       --language, or language= for this engine";
        return Err(Failure::new(Ends::Engine, problem));
    }
    let body = json!({"options": options, "request_file_id": order.file});
    Ok(HttpRequest::json("/rest/v1/speech:async_recognize", &body))
}

fn status(answer: &Value) -> Status {
    let task = &answer["result"];
    match (task["status"].as_str(), task["response_file_id"].as_str()) {
        (Some("NEW" | "RUNNING"), _) => Status::Running,
        (Some("DONE"), Some(file)) => {
            Status::Fetch(format!("/rest/v1/data:download?response_file_id={}", escaped(file)))
        }
        _ => Status::Failed(task.get("error").unwrap_or(answer).clone()),
    }
}

/// An entry with `eou` is an utterance. With speaker separation, the others give the same speech
/// again, one speaker's turn each.
fn read(answer: &Value) -> Result<Transcript, Failure> {
    refuse_error(answer)?;
    let (mut turns, mut utterances): (Vec<_>, Vec<_>) =
        list_in(answer, "its top")?.iter().partition(|entry| entry["eou"] == false);
    if utterances.is_empty() {
        std::mem::swap(&mut turns, &mut utterances);
    }
    let speaker = |entry: &Value| entry["speaker_info"]["speaker_id"].as_u64();
    let turn = |entry: &&Value| {
        let best = &entry["results"][0];
        Some((from_duration(&best["start"])?..=from_duration(&best["end"])?, speaker(entry)?))
    };
    let turns: Vec<_> = turns.iter().filter_map(turn).collect();
    let segment = |entry: &&Value| {
        let word = |word: &Value| {
            let word = WORDS.word_in(word)?;
            let middle = word.start_s.zip(word.end_s).map(|(start, end)| start.midpoint(end));
            let turn = turns.iter().find(|(span, _)| middle.is_some_and(|it| span.contains(&it)));
            let speaker = turn.map(|turn| turn.1).or(speaker(entry)).map(|it| it.to_string());
            Some(Word { speaker, ..word })
        };
        let Some(best) = list_in(&entry["results"], "[].results")?.first() else {
            return Ok(Transcript::default());
        };
        let text = match best["normalized_text"].as_str().filter(|text| !text.is_empty()) {
            Some(text) => text,
            None => {
                text_in(best.get("text").unwrap_or(&best["normalized_text"]), "results[0].text")?
            }
        };
        Ok(transcript(text, all_or_none(items(&best["word_alignments"]).iter().map(word))))
    };
    Ok(joined(utterances.iter().map(segment).collect::<Result<_, Failure>>()?))
}
