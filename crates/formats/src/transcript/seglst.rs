//! SegLST, the list of segments that meeteval and CHiME use.

use std::borrow::Cow;
use std::path::Path;

use asrmark_types::Word;
use serde::Deserialize;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::answer::first_value;
use super::sessions::Sessions;
use super::{Utterance, backwards, seconds};
use crate::text::LineCounter;
use crate::{Error, Result, excerpt, parse_clock_time};

/// Tools write names and times as strings or as numbers. Unparsed, they also show where a row is.
#[derive(Deserialize)]
struct Row<'a> {
    #[serde(borrow)]
    session_id: &'a RawValue,
    speaker: Option<&'a RawValue>,
    start_time: Option<&'a RawValue>,
    end_time: Option<&'a RawValue>,
    words: String,
}

/// Whether the first object is a segment.
pub(super) fn is_seglst(text: &str) -> bool {
    text.contains("\"session_id\"")
        && first_value(text)
            .is_some_and(|row| row.get("session_id").is_some() && row["words"].is_string())
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Vec<Utterance>> {
    let rows: serde_json::Result<Vec<Row>> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => Deserializer::from_str(text).into_iter().collect(),
    };
    let rows = rows.map_err(|error| {
        let message = format!(
            "this is not SegLST: {error}; each segment needs session_id and words, and may have \
             speaker, start_time and end_time"
        );
        Error::at_line(path, error.line().max(1) as u32, message)
    })?;
    let (mut sessions, mut lines) = (Sessions::default(), LineCounter::default());
    for row in rows {
        let mut line_of = |field: &RawValue| {
            lines.line_at(text, field.get().as_ptr().addr() - text.as_ptr().addr())
        };
        let mut time = |field: Option<&RawValue>| {
            let Some(written) = field.map(scalar) else { return Ok(None) };
            seconds(&written).or_else(|| parse_clock_time(&written)).map(Some).ok_or_else(|| {
                let message = format!("the time {} is not in seconds; mend it", excerpt(&written));
                Error::at_line(path, line_of(field.unwrap_or(row.session_id)), message)
            })
        };
        let (start_s, end_s) = (time(row.start_time)?, time(row.end_time)?);
        if let Some(((start_s, end_s), field)) = start_s.zip(end_s).zip(row.end_time)
            && end_s < start_s
        {
            return Err(backwards(path, line_of(field), start_s, end_s));
        }
        let text = match row.words.trim() {
            all if all.len() == row.words.len() => row.words,
            trimmed => trimmed.to_owned(),
        };
        let speaker = row.speaker.map(|name| scalar(name).into_owned());
        let segment = Word { text, start_s, end_s, speaker, confidence: None, is_segment: true };
        sessions.add(scalar(row.session_id), || line_of(row.session_id), segment);
    }
    Ok(sessions.into_utterances())
}

/// A string's text, or a number as it is written.
fn scalar(field: &RawValue) -> Cow<'_, str> {
    match field.get() {
        escaped if escaped.contains('\\') => {
            serde_json::from_str::<String>(escaped).map_or(escaped.into(), Cow::Owned)
        }
        plain => plain.trim_matches(['"', ' ']).into(),
    }
}
