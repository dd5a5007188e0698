//! sclite's trn: `words (id)` on each line.

use std::path::Path;

use super::{Utterance, markup, nist_lines};
use crate::{Error, Result, excerpt};

pub(super) fn parse(path: &Path, text: &str, optional_words: bool) -> Result<Vec<Utterance>> {
    let read = |(line, content): (u32, &str)| {
        let fault = |cause: String| Error::at_line(path, line, cause);
        let (words, id) = split_id(content).ok_or_else(|| {
            fault(format!("{} does not end in an id in parentheses, as trn does; mend it, or name another --format", excerpt(content)))
        })?;
        Ok(Utterance::new(line, id, markup::parse(words, optional_words).map_err(fault)?))
    };
    let mut utterances = nist_lines(text).map(read).collect::<Result<Vec<_>>>()?;
    name_speakers(&mut utterances);
    Ok(utterances)
}

pub(super) fn split_id(line: &str) -> Option<(&str, &str)> {
    let (words, id) = line.strip_suffix(')')?.rsplit_once('(')?;
    Some((words, id.trim())).filter(|(_, id)| !id.is_empty())
}

/// An id starts with its speaker, up to a `-` or `_`. A start that all share, such as `utt_`, is no speaker.
fn name_speakers(utterances: &mut [Utterance]) {
    let speaker = |utterance: &Utterance| {
        utterance.id.split_once(['-', '_']).map(|(speaker, _)| speaker.to_lowercase())
    };
    let Some(speakers) = utterances.iter().map(speaker).collect::<Option<Vec<_>>>() else { return };
    if speakers.iter().any(|speaker| *speaker != speakers[0]) {
        for (utterance, speaker) in utterances.iter_mut().zip(speakers) {
            utterance.speaker = Some(speaker);
        }
    }
}
