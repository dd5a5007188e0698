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

pub(super) fn in_order_of_time(segments: Vec<Word>) -> Content {
    Transcript::of_segments(segments).into()
}
