//! Speechmatics' `/v2/jobs`.

use asrmark_types::{Language, LanguageChoice, Transcript, Word};
use serde_json::{Value, json};

use crate::hosted::{Jobs, Order, Status, Vendor, merged};
use crate::json::words::{confidence_in, list_in};
use crate::json::{number_in, refuse_error, string_in, text_in};
use crate::net::HttpRequest;
use crate::protocol::bare_code;
use crate::{Failure, Protocol};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "speechmatics",
    what: "Speechmatics",
    example: "sm=speechmatics:https://asr.api.speechmatics.com,key_env=SPEECHMATICS_API_KEY",
    language: |_, language| language.map(spelling),
    vendor: Some(&VENDOR),
    ..Protocol::HOSTED
};

const VENDOR: Vendor = Vendor {
    jobs: Some(Jobs {
        poll: "/v2/jobs/{id}",
        status,
        // Without `force`, a job that is still running is not deleted.
        delete: &["/v2/jobs/{id}?force=true"],
        ..Jobs::POLLED
    }),
    ..Vendor::new(submit, read)
};

const UNKNOWN_SPEAKER: &str = "UU";

fn spelling(language: Language) -> String {
    match language.code() {
        "zh" => "cmn".into(),
        "nb" => "no".into(),
        _ => bare_code(language),
    }
}

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let mut options = order.options();
    let of_job = options.get_mut("job").map_or(json!({}), Value::take);
    // The older name of `model`. The two may not stand together.
    let default_model = options["operating_point"].is_null().then_some("enhanced");
    let language = order.language.unwrap_or(LanguageChoice::DETECT);
    let defaults = json!({"language": language, "model": order.model().or(default_model)});
    let job = json!({"type": "transcription", "transcription_config": merged(defaults, options)});
    let config = merged(job, of_job).to_string();
    Ok(HttpRequest::form("/v2/jobs", "data_file", order.audio, &[("config", config)]))
}

fn status(answer: &Value) -> Status {
    match answer["job"]["status"].as_str() {
        Some("created" | "running") => Status::Running,
        Some("done") => Status::Fetch("/v2/jobs/{id}/transcript".into()),
        Some("deleted" | "expired") => Status::Gone,
        _ => Status::Failed(answer["job"].get("errors").unwrap_or(answer).clone()),
    }
}

/// The answer has no running text: it is made of the words and the punctuation between them.
fn read(answer: &Value) -> Result<Transcript, Failure> {
    refuse_error(answer)?;
    let pack = &answer["metadata"]["language_pack_info"];
    let (mut whole, mut follows_opening) = (Transcript::default(), false);
    for result in list_in(&answer["results"], "results")? {
        if result["type"] == "speaker_change" {
            continue;
        }
        let best = &result["alternatives"][0];
        let content = text_in(&best["content"], "results[].alternatives[0].content")?;
        let is_mark = result["type"] == "punctuation";
        let side = result["attaches_to"].as_str().unwrap_or(if is_mark { "previous" } else { "" });
        let is_attached = follows_opening || matches!(side, "previous" | "both");
        if !is_attached && !whole.text.is_empty() {
            let language = best["language"].as_str().unwrap_or_default();
            let own = pack["per_language_word_delimiters"][language].as_str();
            whole.text += own.or(pack["word_delimiter"].as_str()).unwrap_or(" ");
        }
        whole.text += content;
        follows_opening = matches!(side, "next" | "both");
        match whole.words.last_mut() {
            Some(last) if is_mark && is_attached => last.text += content,
            _ if is_mark => {}
            _ => whole.words.push(Word {
                text: content.to_owned(),
                start_s: number_in(&result["start_time"]),
                end_s: number_in(&result["end_time"]),
                speaker: string_in(&best["speaker"]).filter(|it| it != UNKNOWN_SPEAKER),
                confidence: confidence_in(&best["confidence"]),
            }),
        }
    }
    Ok(whole)
}
