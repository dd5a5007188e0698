//! Who speaks when: a recording's segments, and one spelling for each speaker.

use std::path::Path;

use asrmark_formats::excerpt;
use asrmark_types::{Segment, SpeakerNames, append_words};
use serde_json::Value;

use crate::Recording;
use crate::error::{Error, Result};

pub(super) fn text_of(segments: &[Segment]) -> String {
    let mut text = String::new();
    segments.iter().for_each(|segment| append_words(&mut text, segment.text.trim()));
    text
}

/// Checks the segments and puts them in order of time. Their words stand in for a missing text.
pub(super) fn complete(path: &Path, recordings: &mut [Recording]) -> Result<()> {
    let mut names = SpeakerNames::default();
    for recording in recordings {
        let is_backwards = |it: &Segment| match (it.start_s, it.end_s) {
            (Some(start_s), Some(end_s)) => !(0.0..=end_s).contains(&start_s),
            (start_s, end_s) => start_s.or(end_s).is_some(),
        };
        if let Some(at) = recording.segments.iter().position(is_backwards) {
            let (id, number) = (excerpt(&recording.id), at + 1);
            let message = format!(
                "recording {id}: segment {number} needs a start_s from 0, and an end_s no earlier"
            );
            return Err(Error::in_file(path, message));
        }
        Segment::sort(&mut recording.segments);
        if recording.text.is_none() {
            recording.text = Some(text_of(&recording.segments)).filter(|text| !text.is_empty());
        }
        let speakers = recording.segments.iter_mut().filter_map(|it| it.speaker.as_mut());
        speakers.for_each(|name| names.respell(name));
        if let Some(Value::String(name)) = recording.tags.get_mut("speaker") {
            names.respell(name);
        }
    }
    Ok(())
}
