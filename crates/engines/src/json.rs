//! Reading a transcript, and the figures beside it, out of an engine's answer.

pub(crate) use asrmark_answers::json::{number_in, parse_text, refuse_error, string_in, text_in};
pub(crate) use asrmark_answers::words::{self, WordKeys};
use asrmark_answers::{BadAnswer, json};
use asrmark_types::Model;
use serde_json::Value;
use serde_json_path::JsonPath;

use crate::answer::excerpt;
use crate::{Answer, Ends, EngineSpec, Failure, SpecError};

/// An answer that came whole and is no transcript.
pub(crate) fn bad_answer(problem: impl Into<String>) -> Failure {
    Failure::new(Ends::Recording, problem)
}

impl From<BadAnswer> for Failure {
    fn from(BadAnswer(problem): BadAnswer) -> Self {
        bad_answer(problem)
    }
}

pub(crate) fn parse_json(bytes: &[u8]) -> Result<Value, Failure> {
    Ok(json::parse_json(bytes)?)
}

pub(crate) fn reported_error(error: &Value) -> Failure {
    json::reported_error(error).into()
}

/// Where a protocol's answer holds what.
pub(crate) struct Fields {
    /// The path, and how it was written. Without one, the whole answer is the transcript.
    text: Option<(JsonPath, String)>,
    pub decode_ms: Option<JsonPath>,
    pub input_sha256: Option<JsonPath>,
    /// Adds whatever else the protocol's answer holds.
    pub read_rest: fn(&Value, &mut Answer),
}

/// A path that is written in this crate.
pub(crate) fn path(written: &'static str) -> JsonPath {
    JsonPath::parse(written).expect("our own paths are valid")
}

impl Fields {
    pub fn text_at(written: &'static str) -> Self {
        let text = Some((path(written), written.to_owned()));
        Fields { text, decode_ms: None, input_sha256: None, read_rest: |_, _| () }
    }

    /// From the options `text=`, `decode_ms=` and `input_sha256=`.
    pub fn of(spec: &EngineSpec, default_text: &str) -> Result<Self, SpecError> {
        let parse = |key: &str, written: &str| {
            JsonPath::parse(written).map_err(|_| {
                spec.error(format!(
                    "{key}= must be a JSON path such as $.result.{key}, not {written:?}"
                ))
            })
        };
        let given = |key: &str| spec.option(key).map(|written| parse(key, written)).transpose();
        let (decode_ms, input_sha256) = (given("decode_ms")?, given("input_sha256")?);
        let text = match spec.option("text").unwrap_or(default_text) {
            "plain" if decode_ms.is_some() || input_sha256.is_some() => {
                return Err(spec.error("an answer in JSON needs text= too, such as text=$.text"));
            }
            "plain" => None,
            written => Some((parse("text", written)?, written.to_owned())),
        };
        Ok(Fields { text, decode_ms, input_sha256, read_rest: |_, _| () })
    }

    pub fn read(&self, body: &[u8]) -> Result<Answer, Failure> {
        let Some((path, written)) = &self.text else { return plain_answer(body) };
        let json = parse_json(body)?;
        refuse_error(&json)?;
        let at = |path: &Option<JsonPath>| path.as_ref()?.query(&json).first();
        let text = joined_text(&json, path, written)
            .map_err(|failure| bad_answer(format!("{failure}: {}", excerpt(body))))?;
        let mut answer = Answer::text(text);
        answer.reported.decode_ms = at(&self.decode_ms).and_then(number_in).filter(|&ms| ms > 0.0);
        answer.input_sha256 = at(&self.input_sha256).and_then(string_in).map(|h| h.to_lowercase());
        answer.model = Some(model_in(&json["model"])).filter(|model| *model != Model::default());
        answer.transcript.words = WordKeys::WORKER.words_in(&json["words"]);
        (self.read_rest)(&json, &mut answer);
        Ok(answer)
    }
}

/// A name, or an object as in the worker protocol.
fn model_in(model: &Value) -> Model {
    Model {
        name: string_in(if model.is_object() { &model["name"] } else { model }),
        version: string_in(&model["version"]),
        dtype: string_in(&model["dtype"]),
        device: string_in(&model["device"]),
        load_ms: number_in(&model["load_ms"]),
    }
}

fn plain_answer(body: &[u8]) -> Result<Answer, Failure> {
    let text = parse_text(body)?;
    let start = text.chars().take(9).collect::<String>().to_lowercase();
    if start.starts_with("<html") || start == "<!doctype" {
        return Err(bad_answer(format!("the answer is a web page: {}", excerpt(body))));
    }
    if text.starts_with('{') && json::may_be_json(text) {
        let hint = "say where its transcript is with text=, such as text=$.text";
        return Err(bad_answer(format!("the answer is JSON; {hint}: {}", excerpt(body))));
    }
    Ok(Answer::text(text))
}

/// A path such as `$.segments[*].text` matches many pieces, or none if nothing was said.
fn joined_text(answer: &Value, path: &JsonPath, written: &str) -> Result<String, Failure> {
    let pieces = path.query(answer).all();
    let is_empty_list = |list: &str| {
        let found = JsonPath::parse(list).ok().and_then(|list| list.query(answer).first());
        found.and_then(Value::as_array).is_some_and(Vec::is_empty)
    };
    if pieces.is_empty() && !written.split_once("[*]").is_some_and(|(list, _)| is_empty_list(list))
    {
        text_in(&Value::Null, written)?;
    }
    let pieces = pieces.into_iter().map(|piece| text_in(piece, written).map(str::trim));
    Ok(pieces.collect::<Result<Vec<_>, _>>()?.join(" "))
}
