//! Google Cloud Speech-to-Text v2's `recognize`.

use asrmark_answers::google;
use asrmark_types::{Language, LanguageChoice};
use serde_json::json;

use crate::hosted::{Grant, Order, Vendor, camel_case, escaped, google_credentials, merged};
use crate::net::HttpRequest;
use crate::{Ends, EngineSpec, Failure, Protocol, SpecError};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "google",
    what: "Google Cloud Speech-to-Text v2, up to a minute",
    example: "chirp=google:https://eu-speech.googleapis.com,key_env=GOOGLE_APPLICATION_CREDENTIALS",
    own_options: &["model", "project", "location", "token_url"],
    language: |_, language| language.map(spelling),
    takes_regions: true,
    max_mb: &[("", 10.0)],
    vendor: Some(&Vendor {
        max_s: Some(60.0),
        set_up,
        ..Vendor::new(submit, |answer| Ok(google::read(answer)?))
    }),
    speakers_option: Some(("features.diarizationConfig", "{}")),
    ..Protocol::HOSTED
};

fn spelling(language: Language) -> String {
    match (language.code(), language.region()) {
        ("zh", Some("TW")) => "cmn-Hant-TW".into(),
        ("zh", Some("HK")) | ("yue", _) => "yue-Hant-HK".into(),
        ("zh", _) => "cmn-Hans-CN".into(),
        ("he", _) => "iw-IL".into(),
        ("nb", _) => "no-NO".into(),
        ("pa", _) => "pa-Guru-IN".into(),
        _ => language.locale(),
    }
}

fn set_up(spec: &EngineSpec) -> Result<Option<Grant>, SpecError> {
    let credentials = google_credentials::read(spec)?;
    let grant = credentials.map(|file| google_credentials::grant(spec, &file)).transpose()?;
    route(spec).map(|_| grant)
}

/// The recogniser's path. What the target's own path says of it comes first.
fn route(spec: &EngineSpec) -> Result<String, SpecError> {
    let url = spec.url()?;
    let named = |list: &str, option: &str| {
        let in_path = url.path().split(['/', ':']).skip_while(|part| *part != list).nth(1);
        in_path.map(str::to_owned).or(spec.option(option).map(escaped))
    };
    let project = match named("projects", "project") {
        Some(project) => project,
        None => {
            let file = google_credentials::read(spec)?.unwrap_or_default();
            let project = file["project_id"].as_str().or(file["quota_project_id"].as_str());
            escaped(project.ok_or_else(|| spec.error("name the Cloud project with project="))?)
        }
    };
    let of_host = url.host_str().and_then(|host| host.strip_suffix("-speech.googleapis.com"));
    let location = named("locations", "location").unwrap_or(of_host.unwrap_or("global").into());
    let recognizer = named("recognizers", "").unwrap_or("_".into());
    let path = format!("/v2/projects/{project}/locations/{location}/recognizers/{recognizer}");
    Ok(format!("{path}:recognize"))
}

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let route = route(order.spec).map_err(|error| Failure::new(Ends::Engine, error.0))?;
    let defaults = json!({
        "autoDecodingConfig": {},
        "model": order.model().unwrap_or("chirp_3"),
        "languageCodes": [order.language.unwrap_or(LanguageChoice::DETECT)],
    });
    let config = merged(defaults, camel_case(order.options()));
    Ok(HttpRequest::json(&route, &json!({"config": config, "content": order.audio_in_base64()})))
}
