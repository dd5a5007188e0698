//! NIST's RTTM, which says who spoke when and has no words, and UEM, the regions to score.

use std::path::Path;

use asrmark_types::Word;

use super::sessions::Sessions;
use super::{Utterance, backwards, nist_lines, seconds};
use crate::{Error, Result, excerpt, read_text};

/// RTTM's types of line other than `SPEAKER`.
const OTHER_TYPES: &str = "SPKR-INFO SEGMENT NOSCORE NO_RT_METADATA LEXEME NON-LEX NON-SPEECH \
    FILLER EDIT IP SU CB A/P";

/// A stretch of a recording that a UEM file says to score.
#[derive(Debug, Clone, PartialEq)]
pub struct Region {
    pub recording: String,
    pub line: u32,
    pub start_s: f64,
    pub end_s: f64,
}

pub(super) fn is_rttm(first_line: &str) -> bool {
    (first_line.starts_with("SPEAKER") || first_line.starts_with("SPKR-INFO"))
        && first_line.contains("<NA>")
}

/// Each recording's turns, as words with no text.
pub(super) fn parse_rttm(path: &Path, text: &str) -> Result<Vec<Utterance>> {
    let (mut sessions, mut fields) = (Sessions::default(), Vec::new());
    for (line, content) in rows(text) {
        fields.clear();
        fields.extend(content.split_whitespace());
        let malformed = || {
            let message = format!(
                "{} is not `SPEAKER file channel start duration <NA> <NA> speaker <NA> <NA>`; \
                 mend it, or name another --format",
                excerpt(content)
            );
            Error::at_line(path, line, message)
        };
        match fields[..] {
            [kind, file, _, start, duration, _, _, ref rest @ ..]
                if kind.eq_ignore_ascii_case("SPEAKER") && !rest.is_empty() =>
            {
                let (start_s, length_s) =
                    seconds(start).zip(seconds(duration)).ok_or_else(malformed)?;
                if start_s < 0.0 || length_s < 0.0 {
                    return Err(backwards(path, line, start_s, start_s + length_s));
                }
                // A name may hold spaces, and two fields follow it.
                let speaker = Some(rest[..rest.len().saturating_sub(2).max(1)].join(" "));
                let (start_s, end_s) = (Some(start_s), Some(start_s + length_s));
                let turn = Word { start_s, end_s, speaker, is_segment: true, ..Word::default() };
                sessions.add(file.into(), || line, turn);
            }
            [kind, ..] if OTHER_TYPES.split(' ').any(|it| it.eq_ignore_ascii_case(kind)) => {}
            _ => return Err(malformed()),
        }
    }
    let recordings = sessions.into_utterances();
    if recordings.is_empty() {
        let message = "this RTTM has no turns, which are SPEAKER lines; check that it is complete";
        return Err(Error::at_line(path, 1, message));
    }
    Ok(recordings)
}

/// The `file channel start end` lines of a UEM file, of which there is at least one.
pub fn read_uem(path: &Path, encoding: Option<&str>) -> Result<Vec<Region>> {
    let region = |(line, content): (u32, &str)| {
        let times = match content.split_whitespace().collect::<Vec<_>>()[..] {
            [file, _, start, end] => seconds(start).zip(seconds(end)).map(|times| (file, times)),
            _ => None,
        };
        let (recording, (start_s, end_s)) = times.ok_or_else(|| {
            let message = format!("{} is not `file channel start end`; mend it", excerpt(content));
            Error::at_line(path, line, message)
        })?;
        match 0.0 <= start_s && start_s <= end_s {
            true => Ok(Region { recording: recording.to_owned(), line, start_s, end_s }),
            false => Err(backwards(path, line, start_s, end_s)),
        }
    };
    let regions: Vec<_> = rows(&read_text(path, encoding)?).map(region).collect::<Result<_>>()?;
    match regions.is_empty() {
        true => Err(Error::at_line(path, 1, "this UEM has no regions; check that it is complete")),
        false => Ok(regions),
    }
}

fn rows(text: &str) -> impl Iterator<Item = (u32, &str)> {
    nist_lines(text).filter(|(_, line)| !line.starts_with('#'))
}
