//! OpenAI's `/audio/transcriptions`, and the servers that imitate it.

use asrmark_answers::whisper;
use asrmark_types::LanguageChoice;

use crate::json::Fields;
use crate::net::{Endpoint, Upload, WhisperCpp, values_of};
use crate::protocol::{Adapters, bare_code};
use crate::{EngineSpec, Protocol, SpecError};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "openai",
    what: "OpenAI, Groq, Mistral, vLLM, speaches, whisper.cpp, transformers serve",
    example: "gpt=openai:https://api.openai.com/v1,model=gpt-4o-transcribe,key_env=OPENAI_API_KEY",
    own_options: &["path"],
    known_options: &["model", "response_format", "prompt", "temperature"],
    language: |spec, language| {
        let is_whisper_cpp = has_whisper_cpp_route(spec);
        language.map(bare_code).or(is_whisper_cpp.then(|| LanguageChoice::DETECT.to_owned()))
    },
    takes_detect: true,
    max_mb: &[("api.openai.com", 25.0), ("api.groq.com", 25.0)],
    build,
    ..Protocol::UPLOAD
};

fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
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
    let (mut endpoint, model) = (Endpoint::new(spec)?, spec.option("model").unwrap_or_default());
    // Mistral has one format, and repeats a list's plain name.
    let is_mistral = endpoint.url.host_str().is_some_and(|host| host.ends_with("mistral.ai"))
        || model.starts_with("voxtral-");
    if !is_mistral {
        endpoint = endpoint.with_default("response_format", "json");
        for (name, value) in &mut endpoint.options {
            *name = form_name(name, value);
        }
    }
    let has_languages = endpoint.has("languages") || endpoint.has("languages[]");
    let endpoint = match (spec.option("path"), endpoint.url.path()) {
        (Some(route), _) => endpoint.routed(route),
        (None, "/") => endpoint.routed("/v1/audio/transcriptions"),
        // whisper.cpp's own route.
        (None, "/inference") => endpoint,
        (None, _) => endpoint.routed("/audio/transcriptions"),
    };
    let mut fields = Fields::text_at("$.text");
    fields.read_rest = |json, answer| answer.transcript.words = whisper::words_in(json);
    let mut upload = Upload::form(endpoint, fields);
    let name = if takes_language_list(model) { "languages[]" } else { "language" };
    upload.language_name = upload.language_name.and(Some(name)).filter(|_| !has_languages);
    let detects = spec.option("language") != Some("none");
    upload.whisper_cpp = Some(WhisperCpp::new(has_whisper_cpp_route(spec), detects));
    Ok(upload.into())
}

fn has_whisper_cpp_route(spec: &EngineSpec) -> bool {
    spec.option("path").unwrap_or(&spec.target).ends_with("inference")
}

/// OpenAI's newest models take `languages`, and refuse `language`.
pub(super) fn takes_language_list(model: &str) -> bool {
    ["gpt-transcribe", "gpt-live-transcribe"].iter().any(|name| model.starts_with(name))
}

/// OpenAI's forms write a list's items as `name[]`, and a table's as `name[key]`.
fn form_name(name: &str, value: &str) -> String {
    let mut keys = name.trim_end_matches("[]").split('.');
    let first = keys.next().unwrap_or_default().to_owned();
    let is_list = name.ends_with("[]") || values_of(value) != [value];
    keys.chain(is_list.then_some("")).fold(first, |name, key| format!("{name}[{key}]"))
}
