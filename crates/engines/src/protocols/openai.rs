//! OpenAI's `/audio/transcriptions`, and the servers that imitate it.

use super::upload::{Upload, WithoutLanguage};
use crate::json::Fields;
use crate::net::{Endpoint, values_of};
use crate::{EngineSpec, SpecError};

pub(super) fn files(spec: &EngineSpec, key: Option<&str>) -> Result<Upload, SpecError> {
    if spec.option("response_format").is_some_and(|format| !format.ends_with("json")) {
        return Err(spec.error(
            "response_format= must be json, verbose_json or diarized_json, since in the others \
             an error cannot be told from a transcript",
        ));
    }
    if spec.option("stream").is_some_and(|stream| stream.eq_ignore_ascii_case("true")) {
        return Err(spec.error(
            "stream= streams the text of a whole upload; for live audio use the realtime kind",
        ));
    }
    let mut endpoint = Endpoint::new(spec, key, &["path"])?.with_default("response_format", "json");
    for (name, value) in &mut endpoint.options {
        *name = form_name(name, value);
    }
    let endpoint = match (spec.option("path"), endpoint.url.path()) {
        (Some(route), _) => endpoint.routed(route),
        (None, "/") => endpoint.routed("/v1/audio/transcriptions"),
        // whisper.cpp's own route.
        (None, "/inference") => endpoint,
        (None, _) => endpoint.routed("/audio/transcriptions"),
    };
    let mut upload = Upload::form(endpoint, Fields::text_at("$.text"));
    if spec.option("language") != Some("none") {
        upload.without_language = WithoutLanguage::AutoForWhisperCpp;
    }
    Ok(upload)
}

/// OpenAI's forms write a list's items as `name[]`, and a table's as `name[key]`.
fn form_name(name: &str, value: &str) -> String {
    let mut keys = name.trim_end_matches("[]").split('.');
    let first = keys.next().unwrap_or_default().to_owned();
    let is_list = name.ends_with("[]") || values_of(value) != [value];
    keys.chain(is_list.then_some("")).fold(first, |name, key| format!("{name}[{key}]"))
}
