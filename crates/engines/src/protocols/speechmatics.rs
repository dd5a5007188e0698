//! Speechmatics' `/v2/jobs`.

use asrmark_answers::speechmatics;
use asrmark_types::{Language, LanguageChoice};
use serde_json::{Value, json};

use crate::hosted::{Jobs, Order, Status, Vendor, merged};
use crate::net::HttpRequest;
use crate::protocol::bare_code;
use crate::{Failure, Protocol};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "speechmatics",
    what: "Speechmatics",
    example: "sm=speechmatics:https://asr.api.speechmatics.com,key_env=SPEECHMATICS_API_KEY",
    language: |_, language| language.map(spelling),
    vendor: Some(&VENDOR),
    speakers_option: Some(("diarization", "speaker")),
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
    ..Vendor::new(submit, |answer| Ok(speechmatics::read(answer)?))
};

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
