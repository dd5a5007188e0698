//! sclite's ctm: `file channel start duration word [confidence]` on each line.

use std::path::Path;

use foldhash::HashMap;

use super::markup::without_tags;
use super::wording::{MAX_READINGS, Wording, append};
use super::{Utterance, nist_lines, seconds};
use crate::{Error, Result, excerpt};

/// The words of one channel of one recording, in order of time.
#[derive(Debug)]
pub(crate) struct Track {
    pub file: String,
    pub channel: String,
    pub line: u32,
    pub words: Vec<TimedWord>,
}

/// A word, or the words from an `<ALT_BEGIN>` to its `<ALT_END>`.
#[derive(Debug)]
pub(crate) struct TimedWord {
    start: f64,
    /// Among alternatives, the latest.
    pub middle: f64,
    first: String,
    others: Vec<String>,
}

impl TimedWord {
    pub(crate) fn add_to(&self, wording: &mut Wording) {
        match self.others.is_empty() {
            true => wording.push_words(&self.first),
            false => wording
                .push_readings([&self.first].into_iter().chain(&self.others).cloned().collect()),
        }
    }

    fn untimed() -> Self {
        Self { start: f64::INFINITY, middle: 0.0, first: String::new(), others: Vec::new() }
    }

    fn push(&mut self, start: f64, duration: f64, word: &str) {
        self.start = self.start.min(start);
        self.middle = self.middle.max(start + duration / 2.0);
        if word != "@" {
            append(self.others.last_mut().unwrap_or(&mut self.first), &without_tags(word));
        }
    }
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Vec<Track>> {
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
        let [file, channel, start, duration, word] = split_fields(content).ok_or_else(malformed)?;
        let times = || seconds(start).zip(seconds(duration)).ok_or_else(malformed);
        let finished = match (Marker::of(word), &mut open) {
            (Some(Marker::Begin), None) => open.replace((line, TimedWord::untimed())),
            (Some(Marker::Next), Some((_, group))) if group.others.len() + 1 == MAX_READINGS => {
                return Err(fault(&format!(
                    "is over the limit of {MAX_READINGS} alternatives in one place; keep fewer"
                )));
            }
            (Some(Marker::Next), Some((_, group))) => {
                group.others.push(String::new());
                None
            }
            (Some(Marker::End), Some(_)) => open.take(),
            (Some(_), _) => {
                return Err(fault(
                    "is out of place; write <ALT_BEGIN>, words, <ALT>, words, <ALT_END>",
                ));
            }
            (None, Some(_)) if word == "@" => None,
            (None, _) => {
                let (start, duration) = times()?;
                let mut alone = None;
                let (_, timed) =
                    open.as_mut().unwrap_or_else(|| alone.insert((line, TimedWord::untimed())));
                timed.push(start, duration, word);
                alone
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
    for track in &mut tracks {
        track.words.sort_by(|a, b| a.start.total_cmp(&b.start));
    }
    Ok(tracks)
}

/// The five fields that matter. A sixth that is no confidence would be a word lost.
fn split_fields(line: &str) -> Option<[&str; 5]> {
    let mut fields = line.split_whitespace();
    let five = [fields.next()?, fields.next()?, fields.next()?, fields.next()?, fields.next()?];
    let is_confidence = |field: &str| {
        field.trim_matches(['<', '>']).eq_ignore_ascii_case("NA")
            || field.replace(',', ".").parse::<f64>().is_ok()
    };
    fields.next().is_none_or(is_confidence).then_some(five)
}

#[derive(Clone, Copy)]
enum Marker {
    Begin,
    Next,
    End,
}

impl Marker {
    fn of(word: &str) -> Option<Self> {
        let markers =
            [("<ALT_BEGIN>", Self::Begin), ("<ALT>", Self::Next), ("<ALT_END>", Self::End)];
        markers
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word))
            .map(|(_, marker)| marker)
    }
}

/// One utterance for each file, with its channels merged in order of time.
pub(crate) fn whole_files(tracks: &[Track]) -> Vec<Utterance> {
    let mut by_file: Vec<&Track> = tracks.iter().collect();
    by_file.sort_by_key(|track| &track.file);
    let merge = |channels: &[&Track]| {
        let mut words: Vec<_> = channels.iter().flat_map(|track| &track.words).collect();
        words.sort_by(|a, b| a.start.total_cmp(&b.start));
        let mut wording = Wording::default();
        words.iter().for_each(|word| word.add_to(&mut wording));
        Utterance::new(channels[0].line, &channels[0].file, wording)
    };
    let mut utterances: Vec<_> = by_file.chunk_by(|a, b| a.file == b.file).map(merge).collect();
    utterances.sort_by_key(|utterance| utterance.line);
    utterances
}
