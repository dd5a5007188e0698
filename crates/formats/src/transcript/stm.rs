//! sclite's stm: `file channel speaker start end <labels> words` on each line.

use std::path::Path;

use asrmark_types::Word;
use foldhash::HashSet;

use super::{Utterance, markup, nist_lines, seconds};
use crate::keyed::split_field;
use crate::{Error, Result, excerpt};

const IGNORED: &str = "IGNORE_TIME_SEGMENT_IN_SCORING";

/// Where a segment lies in its recording.
#[derive(Debug)]
pub(crate) struct Segment {
    pub file: String,
    pub channel: String,
    pub start: f64,
    pub end: f64,
    /// Its place among the file's utterances; `None` for a stretch that is left out of scoring.
    pub utterance: Option<usize>,
}

pub(super) fn parse(
    path: &Path,
    text: &str,
    optional_words: bool,
) -> Result<(Vec<Utterance>, Vec<Segment>)> {
    let (mut utterances, mut segments) = (Vec::new(), Vec::new());
    let mut ids = HashSet::default();
    for (line, content) in nist_lines(text) {
        let fault = |cause: String| Error::at_line(path, line, cause);
        let mut rest = content;
        let [file, channel, speaker, start, end] = std::array::from_fn(|_| {
            let field;
            (field, rest) = split_field(rest);
            field
        });
        let (start, end) = seconds(start).zip(seconds(end)).filter(|(start, end)| start <= end).ok_or_else(|| {
            fault(format!("{} is not `file channel speaker start end words`, with times in seconds and in order; \
                 mend it, or name another --format", excerpt(content)))
        })?;
        let (labels, words) = split_labels(rest);
        let is_scored = !words.split_whitespace().any(|word| word.eq_ignore_ascii_case(IGNORED));
        let utterance = is_scored.then_some(utterances.len());
        segments.push(Segment {
            file: file.to_owned(),
            channel: channel.to_owned(),
            start,
            end,
            utterance,
        });
        if is_scored {
            let mut id = format!("{file}_{channel}_{start}-{end}");
            // Two people may speak over the very same stretch.
            if !ids.insert(id.clone())
                && utterances
                    .last()
                    .is_none_or(|last: &Utterance| last.speaker.as_deref() != Some(speaker))
            {
                id = format!("{id}_{speaker}");
            }
            let mut content = markup::parse(words, optional_words).map_err(fault)?;
            let (text, speaker) = (content.text().to_owned(), Some(speaker.to_owned()));
            let (start_s, end_s) = (Some(start), Some(end));
            content.describe(Word {
                text,
                start_s,
                end_s,
                speaker: speaker.clone(),
                confidence: None,
                is_segment: true,
            });
            let tags = [("file", Some(file)), ("labels", labels)];
            utterances.push(Utterance {
                speaker,
                tags: tags
                    .into_iter()
                    .filter_map(|(name, value)| Some((name.to_owned(), value?.into())))
                    .collect(),
                ..Utterance::new(line, &id, content)
            });
        }
    }
    Ok((utterances, segments))
}

fn split_labels(text: &str) -> (Option<&str>, &str) {
    let (first, rest) = split_field(text);
    match first.strip_prefix('<').and_then(|labels| labels.strip_suffix('>')) {
        Some(labels) => (Some(labels), rest),
        None => (None, text),
    }
}
