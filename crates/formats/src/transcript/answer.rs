//! An engine's own JSON, saved to a file.

use std::path::Path;

use asrmark_answers::json::parse_json;
use asrmark_answers::{Recording, azure, read_saved};
use asrmark_types::message::short_list;
use serde_json::Value;

use super::reading::{Side, SourceReader};
use super::{Content, Utterance};
use crate::column_names::{AUDIO, HYPOTHESIS, ID, JOIN_KEY, REFERENCE};
use crate::file_names::extension;
use crate::text::read_bytes;
use crate::{Cause, Error, Result, excerpt, filled_lines, read_text, same_name};

/// Whether JSON is an engine's answer, rather than the rows of a table. A list of segments could
/// be either, and is an answer only where `is_expected`, which may be slow to tell.
pub(super) fn is_answer(text: &str, is_expected: impl Fn() -> bool, names_columns: bool) -> bool {
    if is_json_lines(text) {
        return false;
    }
    let is_list = text.trim_start().starts_with('[');
    // A list may be a long table, and its first item tells enough.
    let json = match is_list {
        true => first_value(text).map(|first| Value::Array(vec![first])),
        false => parse_json(text.as_bytes()).ok(),
    };
    let Some(json) = json else { return !is_list && first_value(text).is_none() && is_expected() };
    let object = json.get(0).unwrap_or(&json);
    // Whisper numbers its segments under `id`.
    let has_id = has_key(object, &[JOIN_KEY, AUDIO].concat()) || !is_list && has_key(object, ID);
    match read_saved(&json) {
        _ if holds_both_sides(object) => false,
        Some(saved) if saved.engine.is_some() => true,
        Some(_) => !has_id && !names_columns && (!is_list || is_expected()),
        None => {
            !is_list && !names_columns && (has_key(object, &["detail", "message"]) || is_expected())
        }
    }
}

pub(super) fn is_json_lines(text: &str) -> bool {
    let mut lines = filled_lines(text).map(|(_, line)| line);
    lines.next().is_some_and(|line| line.ends_with('}')) && lines.next().is_some()
}

/// The first item of a list, or the first line of JSON Lines.
pub(super) fn first_value(text: &str) -> Option<Value> {
    let first = text.trim_start().trim_start_matches('[');
    serde_json::Deserializer::from_str(first).into_iter().next()?.ok()
}

/// A cell's text, or the transcript of the engine's answer that a script stored there whole.
/// `None` where that answer reports a failure.
pub(super) fn in_cell(cell: &str) -> Option<Content> {
    let json = cell.starts_with('{').then(|| parse_json(cell.as_bytes()).ok()).flatten();
    match json.as_ref().and_then(read_saved).map(|saved| saved.recordings) {
        Some(mut recordings) if recordings.len() == 1 => {
            recordings.remove(0).transcript.ok().map(Into::into)
        }
        _ => Some(cell.to_owned().into()),
    }
}

/// In such a row, `text` may be the reference.
fn holds_both_sides(object: &Value) -> bool {
    has_key(object, &[REFERENCE, HYPOTHESIS].concat())
}

fn has_key(object: &Value, names: &[&str]) -> bool {
    let mut keys = object.as_object().into_iter().flat_map(|object| object.keys());
    keys.any(|key| names.iter().any(|name| same_name(key, name)))
}

/// A file's text. whisper.cpp's full JSON lists tokens, and many hold half a Russian or
/// Persian letter, so that it is no UTF-8.
pub(super) fn text_of(path: &Path, encoding: Option<&str>) -> Result<String> {
    read_text(path, encoding).or_else(|error| {
        if error.cause != Cause::WrongEncoding || extension(path) != "json" {
            return Err(error);
        }
        let text = String::from_utf8_lossy(&read_bytes(path)?).into_owned();
        let has_tokens = text.contains("\"systeminfo\"") && text.contains("\"tokens\"");
        if has_tokens { Ok(text) } else { Err(error) }
    })
}

impl SourceReader<'_> {
    /// The recordings in an answer. One that the answer does not name is called `id`.
    pub(super) fn answer(&mut self, path: &Path, id: &str, text: &str) -> Result<Vec<Utterance>> {
        let fault = |cause, message: String| Error { cause, ..Error::at_line(path, 1, message) };
        let failed = |problem| {
            fault(Cause::FailedCall, format!("{problem}; transcribe the recording again"))
        };
        let json = parse_json(text.as_bytes()).map_err(failed)?;
        let saved = read_saved(&json).filter(|_| !holds_both_sides(&json)).ok_or_else(|| {
            let message = format!(
                "{} is no known engine's transcript; save the engine's whole answer, or its \
                 text alone as a .txt",
                excerpt(&Vec::from_iter(text.split_whitespace().take(40)).join(" "))
            );
            fault(Cause::NoTranscript, message)
        })?;
        let id = azure::audio_of_batch(id, &json).unwrap_or(id);
        let may_be_missing = self.side != Side::Reference
            && saved.recordings.iter().any(|recording| recording.transcript.is_ok());
        let (mut utterances, mut missing) = (Vec::new(), Vec::new());
        for Recording { name, transcript } in saved.recordings {
            let id = name.as_deref().unwrap_or(id);
            let mut transcript = match transcript {
                Ok(transcript) => transcript,
                Err(problem) if may_be_missing => {
                    missing.push(format!("{} ({problem})", excerpt(id)));
                    utterances.push(Utterance::missing(id));
                    continue;
                }
                Err(problem) => return Err(failed(problem)),
            };
            for word in &mut transcript.words {
                word.end_s = self.bad_times.end(path, 1, [word.start_s, word.end_s]);
            }
            utterances.push(Utterance::new(1, id, transcript.into()));
        }
        if !missing.is_empty() {
            self.note(format!("there is no transcript of {}", short_list(&missing)));
        }
        if let Some(engine) = saved.engine {
            self.note(format!("read as {engine}'s own output"));
        }
        Ok(utterances)
    }
}
