//! Assigning a ctm's words to an stm's segments, as sclite does.

use std::collections::BTreeMap;

use super::System;
use super::by_id::no_ids_in_common;
use crate::transcript::TranscriptFile;
use crate::transcript::ctm::Track;
use crate::transcript::stm::Segment;
use crate::{Content, Error, Result};

/// Items by file and then by channel, both in lower case.
type Channels<T> = BTreeMap<String, BTreeMap<String, Vec<T>>>;

pub(super) fn join(reference: &TranscriptFile, hypothesis: &TranscriptFile) -> Result<System> {
    let mut segments = by_channel(&reference.segments, |segment| (&segment.file, &segment.channel));
    let mut system =
        System { hypotheses: vec![None; reference.utterances.len()], ..System::default() };
    for (file, channels) in by_channel(&hypothesis.tracks, |track| (&track.file, &track.channel)) {
        let mut sides = segments.remove(&file).unwrap_or_default();
        // Tools call a file's only channel `1`, `A` or `0`.
        let both_mono = sides.len() == 1 && channels.len() == 1;
        for (channel, tracks) in channels {
            if let [_, other, ..] = tracks[..] {
                return Err(Error::at_line(
                    &hypothesis.path,
                    other.line,
                    "this file or channel is written in another case above; write it one way",
                ));
            }
            match if both_mono {
                sides.pop_first().map(|(_, side)| side)
            } else {
                sides.remove(&channel)
            } {
                Some(side) => assign_words(tracks[0], side, &mut system.hypotheses),
                None => system
                    .add_extra(format!("{} {}", tracks[0].file, tracks[0].channel), tracks[0].line),
            }
        }
    }
    if system.extra.len() == hypothesis.tracks.len() {
        let first = &reference.segments[0];
        return Err(no_ids_in_common(
            reference,
            &format!("{} {}", first.file, first.channel),
            hypothesis,
            &system.extra[0],
        ));
    }
    Ok(system)
}

fn by_channel<T>(things: &[T], place: impl Fn(&T) -> (&String, &String)) -> Channels<&T> {
    let mut channels = Channels::new();
    for thing in things {
        let (file, channel) = place(thing);
        channels
            .entry(file.to_lowercase())
            .or_default()
            .entry(channel.to_lowercase())
            .or_default()
            .push(thing);
    }
    channels
}

/// Each segment takes the words whose middles come before its end, and the last takes the rest. So a
/// word in a gap is an insertion in the next segment, unless that segment is ignored.
fn assign_words(track: &Track, mut segments: Vec<&Segment>, hypotheses: &mut [Option<Content>]) {
    segments.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut words = track.words.iter().peekable();
    for (index, segment) in segments.iter().enumerate() {
        // sclite holds the end in single precision, which decides a word whose middle is exactly there.
        let end =
            if index + 1 == segments.len() { f64::INFINITY } else { f64::from(segment.end as f32) };
        let mut content = Content::default();
        while let Some(word) = words.next_if(|word| word.middle < end) {
            word.add_to(&mut content);
        }
        if let Some(place) = segment.utterance {
            hypotheses[place] = Some(content);
        }
    }
}
