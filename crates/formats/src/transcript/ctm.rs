//! sclite's ctm: `file channel start duration word [confidence]` on each line.

use std::path::Path;

use asrmark_types::{Word, append_words};
use foldhash::HashMap;

use super::content::{Content, MAX_READINGS};
use super::markup::without_tags;
use super::{BadTimes, Utterance, confidence, nist_lines, seconds};
use crate::{Error, Result, excerpt};

const MARKERS: [&str; 3] = ["<ALT_BEGIN>", "<ALT>", "<ALT_END>"];

/// The words of one channel of one recording, in order of time.
#[derive(Debug)]
pub(crate) struct Track {
    pub file: String,
    pub channel: String,
    pub line: u32,
    pub words: Vec<TimedWord>,
}

/// A word, or the words from an `<ALT_BEGIN>` to its `<ALT_END>`.
#[derive(Debug, Default)]
pub(crate) struct TimedWord {
    /// Its text is the first reading.
    word: Word,
    other_readings: Vec<String>,
    /// Among alternatives, the latest.
    pub middle: f64,
}

impl TimedWord {
    pub(crate) fn add_to(&self, content: &mut Content) {
        match &self.other_readings[..] {
            [] => content.push_words(&self.word.text),
            others => {
                content.push_readings([std::slice::from_ref(&self.word.text), others].concat())
            }
        }
        content.describe(self.word.clone());
    }

    fn start(&self) -> f64 {
        self.word.start_s.unwrap_or(f64::INFINITY)
    }

    fn push(&mut self, (start, duration): (f64, f64), text: &str) {
        self.word.start_s = Some(self.start().min(start));
        self.word.end_s = Some(self.word.end_s.unwrap_or(start).max(start + duration));
        self.middle = self.middle.max(start + duration / 2.0);
        if text != "@" {
            let reading = self.other_readings.last_mut().unwrap_or(&mut self.word.text);
            append_words(reading, &without_tags(text));
        }
    }
}

pub(super) fn parse(path: &Path, text: &str, bad_times: &mut BadTimes) -> Result<Vec<Track>> {
    let mut tracks: Vec<Track> = Vec::new();
    let mut places = HashMap::default();
    let mut open: Option<(u32, TimedWord)> = None;
    for (line, content) in nist_lines(text) {
        let fault =
            |cause: &str| Error::at_line(path, line, format!("{} {cause}", excerpt(content)));
        let malformed = || {
            fault(
                "is not `file channel start duration word [confidence]`; mend it, or name another --format",
            )
        };
        let [file, channel, start, duration, word, sixth] =
            split_fields(content).ok_or_else(malformed)?;
        let mut times = || {
            let (start, duration) = seconds(start).zip(seconds(duration)).ok_or_else(malformed)?;
            bad_times.end(path, line, [start, start + duration].map(Some));
            Ok((start, duration))
        };
        let marker = MARKERS.into_iter().find(|marker| marker.eq_ignore_ascii_case(word));
        let finished = match (marker, &mut open) {
            (Some("<ALT_BEGIN>"), None) => open.replace((line, TimedWord::default())),
            (Some("<ALT>"), Some((_, group))) if group.other_readings.len() + 1 == MAX_READINGS => {
                return Err(fault(&format!(
                    "is over the limit of {MAX_READINGS} alternatives in one place; keep fewer"
                )));
            }
            (Some("<ALT>"), Some((_, group))) => {
                group.other_readings.push(String::new());
                None
            }
            (Some("<ALT_END>"), Some(_)) => open.take(),
            (Some(_), _) => {
                return Err(fault(
                    "is out of place; write <ALT_BEGIN>, words, <ALT>, words, <ALT_END>",
                ));
            }
            (None, Some(_)) if word == "@" => None,
            (None, Some((_, group))) => {
                group.push(times()?, word);
                None
            }
            (None, None) => {
                let mut alone = TimedWord::default();
                alone.push(times()?, word);
                alone.word.confidence = confidence(sixth);
                Some((line, alone))
            }
        };
        if let Some((line, word)) = finished {
            let place = *places.entry((file, channel)).or_insert_with(|| {
                tracks.push(Track {
                    file: file.to_owned(),
                    channel: channel.to_owned(),
                    line,
                    words: Vec::new(),
                });
                tracks.len() - 1
            });
            tracks[place].words.push(word);
        }
    }
    if let Some((line, _)) = open {
        return Err(Error::at_line(
            path,
            line,
            "this <ALT_BEGIN> is never closed; add its <ALT_END>",
        ));
    }
    let mut channels = HashMap::<String, usize>::default();
    places.keys().for_each(|(file, _)| *channels.entry((*file).to_owned()).or_default() += 1);
    for track in &mut tracks {
        // Each side of a call is a speaker.
        let speaker = (channels[&track.file] > 1).then(|| track.channel.clone());
        track.words.iter_mut().for_each(|timed| timed.word.speaker.clone_from(&speaker));
        track.words.sort_by(|a, b| a.start().total_cmp(&b.start()));
    }
    Ok(tracks)
}

/// A sixth field that is no confidence would be a word lost, so it is refused.
fn split_fields(line: &str) -> Option<[&str; 6]> {
    let mut words = line.split_whitespace();
    let fields @ [_, _, _, _, word, sixth] =
        std::array::from_fn(|_| words.next().unwrap_or_default());
    let is_confidence = sixth.is_empty()
        || sixth.trim_matches(['<', '>']).eq_ignore_ascii_case("NA")
        || sixth.replace(',', ".").parse::<f64>().is_ok();
    (!word.is_empty() && is_confidence).then_some(fields)
}

/// One utterance for each file, with its channels merged in order of time.
pub(crate) fn whole_files(tracks: &[Track]) -> Vec<Utterance> {
    let mut by_file: Vec<&Track> = tracks.iter().collect();
    by_file.sort_by_key(|track| &track.file);
    let merge = |channels: &[&Track]| {
        let mut words: Vec<_> = channels.iter().flat_map(|track| &track.words).collect();
        words.sort_by(|a, b| a.start().total_cmp(&b.start()));
        let mut content = Content::default();
        words.iter().for_each(|word| word.add_to(&mut content));
        Utterance::new(channels[0].line, &channels[0].file, content)
    };
    let mut utterances: Vec<_> = by_file.chunk_by(|a, b| a.file == b.file).map(merge).collect();
    utterances.sort_by_key(|utterance| utterance.line);
    utterances
}
