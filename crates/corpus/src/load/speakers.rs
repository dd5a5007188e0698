//! Who speaks when: a recording's segments, and one spelling for each speaker.

use std::path::Path;

use asrmark_formats::excerpt;
use asrmark_types::{Segment, SpeakerNames, append_words};
use serde_json::Value;

use crate::Recording;
use crate::error::{Error, Result};

/// Checks the segments, puts them in order of time, and gives their words to a recording with no text.
pub(super) fn complete(path: &Path, recordings: &mut [Recording]) -> Result<()> {
    let mut names = SpeakerNames::default();
    for recording in recordings {
        let is_backwards = |it: &Segment| !(0.0..=it.end_s).contains(&it.start_s);
        if let Some(at) = recording.segments.iter().position(is_backwards) {
            let (id, number) = (excerpt(&recording.id), at + 1);
            let message = format!(
                "recording {id}: segment {number} needs a start_s from 0, and an end_s no earlier"
            );
            return Err(Error::in_file(path, message));
        }
        recording.segments.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
        if recording.text.is_none() {
            let mut said = String::new();
            recording.segments.iter().for_each(|it| append_words(&mut said, it.text.trim()));
            recording.text = Some(said).filter(|said| !said.is_empty());
        }
        let speakers = recording.segments.iter_mut().filter_map(|it| it.speaker.as_mut());
        speakers.for_each(|name| names.respell(name));
        if let Some(Value::String(name)) = recording.tags.get_mut("speaker") {
            names.respell(name);
        }
    }
    Ok(())
}
