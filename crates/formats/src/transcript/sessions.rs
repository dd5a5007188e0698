//! Gathering a file's segments by the recording that each names.

use std::borrow::Cow;

use asrmark_types::{Transcript, Word};
use foldhash::HashMap;

use super::{Content, Utterance};

#[derive(Default)]
pub(super) struct Sessions<'a> {
    places: HashMap<Cow<'a, str>, usize>,
    /// Each one's name, first line and segments.
    recordings: Vec<(String, u32, Vec<Word>)>,
}

impl<'a> Sessions<'a> {
    /// `line` is asked only for a recording's first segment.
    pub(super) fn add(&mut self, id: Cow<'a, str>, line: impl FnOnce() -> u32, segment: Word) {
        let place = *self.places.entry(id).or_insert_with_key(|id| {
            self.recordings.push((id.to_string(), line(), Vec::new()));
            self.recordings.len() - 1
        });
        self.recordings[place].2.push(segment);
    }

    pub(super) fn into_utterances(self) -> Vec<Utterance> {
        let utterance = |(id, line, segments): (String, _, _)| {
            Utterance::new(line, &id, in_order_of_time(segments))
        };
        self.recordings.into_iter().map(utterance).collect()
    }
}

/// Segments that start together, and all if any lacks a time, stay in the file's order.
pub(super) fn in_order_of_time(mut segments: Vec<Word>) -> Content {
    if segments.iter().all(|segment| segment.start_s.is_some()) {
        segments.sort_by(|a, b| a.start_s.unwrap_or(0.0).total_cmp(&b.start_s.unwrap_or(0.0)));
    }
    Transcript::of_words(segments).into()
}
