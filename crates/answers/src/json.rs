//! An answer's bytes as JSON, and the plain values in it.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::readable::{may_be_too_large, readable};
use crate::{BadAnswer, Result};

pub fn parse_text(bytes: &[u8]) -> Result<&str> {
    let text = str::from_utf8(bytes).map_err(|_| BadAnswer("the answer is not UTF-8".into()))?;
    Ok(text.trim_start_matches('\u{feff}').trim())
}

pub fn parse_json(bytes: &[u8]) -> Result<Value> {
    let text = parse_text(bytes)?;
    if !may_be_too_large(text)
        && let Ok(json) = serde_json::from_str(text)
    {
        return Ok(json);
    }
    let text =
        readable(text).ok_or_else(|| BadAnswer("the answer holds over a million values".into()))?;
    serde_json::from_str(&text).map_err(|_| match excerpt(bytes) {
        said if said.is_empty() => BadAnswer("the answer is empty".into()),
        said => BadAnswer(format!("the answer is not JSON: {said}")),
    })
}

/// Fails if `answer` reports an error, even beside a text.
pub fn refuse_error(answer: &Value) -> Result<()> {
    let is_set =
        |value: &Value| !["", "null", "false", "0", "[]", "{}"].contains(&&*as_text(value));
    let failed =
        ["error", "errors", "err_code"].iter().any(|&key| answer.get(key).is_some_and(is_set))
            || matches!(answer["status"].as_str(), Some("error" | "failed" | "Failed" | "FAILED"))
            || answer["success"] == false;
    if failed { Err(reported_error(answer)) } else { Ok(()) }
}

pub fn reported_error(error: &Value) -> BadAnswer {
    BadAnswer(format!("the engine reports an error: {}", excerpt(as_text(error).as_bytes())))
}

/// The string that the protocol puts in `value`, which messages call `place`.
pub fn text_in<'a>(value: &'a Value, place: &str) -> Result<&'a str> {
    value.as_str().ok_or_else(|| BadAnswer(format!("the answer has no text at {place}")))
}

/// A count or a duration, which some servers write as a string.
pub fn number_in(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite() && *number >= 0.0)
}

pub fn string_in(value: &Value) -> Option<String> {
    Some(as_text(value)).filter(|text| !value.is_null() && !text.is_empty())
}

/// A string without its quotes, and anything else as JSON.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The start of an engine's output, on one line and without control characters, for a message.
pub fn excerpt(bytes: &[u8]) -> String {
    const SHOWN_BYTES: usize = 400;
    let mut end = bytes.len().min(SHOWN_BYTES);
    let is_cut = end < bytes.len();
    if is_cut {
        // Between words only: a key cut in two would no longer be recognised and hidden.
        end = bytes[..end].iter().rposition(|byte| b" \n\",<>".contains(byte)).unwrap_or(0);
    }
    let text = String::from_utf8_lossy(&bytes[..end]);
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .chain(is_cut.then_some("..."))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Whether this is JSON, or too large to tell.
pub fn may_be_json(text: &str) -> bool {
    readable(text).is_none_or(|json| serde_json::from_str::<IgnoredAny>(&json).is_ok())
}
