//! Any HTTP service, described by options.

use http::Method;

use crate::json::Fields;
use crate::net::{Endpoint, Upload, WhisperCpp};
use crate::protocol::Adapters;
use crate::{EngineSpec, Protocol, SpecError};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "http",
    what: "any HTTP service that answers in JSON",
    example: "own=http:http://127.0.0.1:9000/asr,text=$.result.text",
    own_options: &["text", "decode_ms", "input_sha256", "body", "field", "method"],
    known_options: &["lang"],
    takes_regions: true,
    takes_detect: true,
    build,
    ..Protocol::UPLOAD
};

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    let mut upload = Upload::raw(Endpoint::new(spec)?, Fields::of(spec, "$.text")?);
    upload.file_field = match (spec.option("body"), spec.option("field")) {
        (None | Some("raw"), None) => None,
        (None | Some("multipart"), field) => Some(field.unwrap_or("file").to_owned()),
        _ => {
            return Err(
                spec.error("body= must be raw or multipart, and only multipart has a field=")
            );
        }
    };
    upload.method = match spec.option("method").map(str::to_uppercase).as_deref() {
        None | Some("POST") => Method::POST,
        Some("PUT") => Method::PUT,
        Some(_) => return Err(spec.error("method= must be POST or PUT")),
    };
    // An unknown service may refuse a parameter that nobody asked for.
    let is_asked = spec.option("language").is_some() && !spec.mentions("{language}");
    upload.language_name = upload.language_name.filter(|_| is_asked);
    upload.whisper_cpp = upload.file_field.is_some().then(|| WhisperCpp::new(false, false));
    Ok(upload.into())
}
