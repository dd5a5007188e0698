//! Files whose first characters show their format, whatever they are called. Read as plain text,
//! their markup would be scored as speech.

use std::path::Path;

use super::{Format, nist_lines, subtitles, textgrid, timed_lines, turns};
use crate::{Error, Result, TableKind, excerpt};

/// What [`shown_by`] says, where the `stated` format would read the file as plain text or ids.
pub(super) fn settle(
    path: &Path,
    stated: Option<Format>,
    text: &str,
) -> Result<Option<(Format, &'static str)>> {
    match stated {
        None | Some(Format::Whole | Format::Lines | Format::Kaldi) => shown_by(path, text),
        Some(Format::Table(TableKind::Separated)) if timed_lines::is_whisper_tsv(text) => {
            Ok(Some((Format::Whole, "it has the columns of Whisper's TSV")))
        }
        Some(_) => Ok(None),
    }
}

/// The format and the evidence for it, or an error for markup that is not read.
pub(super) fn shown_by(path: &Path, text: &str) -> Result<Option<(Format, &'static str)>> {
    let mut lines = nist_lines(text);
    let Some((line, first)) = lines.next() else { return Ok(None) };
    let opens_cue = subtitles::is_timing(first)
        || first.chars().all(char::is_numeric)
            && lines.next().is_some_and(|(_, second)| subtitles::is_timing(second));
    let text = text.trim();
    Ok(if is_json(text) {
        Some((Format::Table(TableKind::Json), "it is JSON"))
    } else if textgrid::is_textgrid(first) {
        Some((Format::TextGrid, "it starts as Praat's files do"))
    } else if first.starts_with("WEBVTT") {
        Some((Format::Vtt, "it starts with WEBVTT"))
    } else if opens_cue {
        Some((Format::Srt, "it starts with a cue's timing"))
    } else if turns::is_rttm(first) {
        Some((Format::Rttm, "it starts with a speaker's turn"))
    } else if is_xml(text) || first.starts_with("{\\rtf") || first == "[Script Info]" {
        let message = format!(
            "{} starts markup that is not read, and would be scored as speech; save the \
             transcript as plain text, SRT or WebVTT",
            excerpt(first)
        );
        return Err(Error::at_line(path, line, message));
    } else {
        None
    })
}

/// With JSON that is cut short, or that Python printed with its own quotes.
fn is_json(text: &str) -> bool {
    let opens_object = |text: &str| {
        let key = text.strip_prefix('{').and_then(|it| it.trim_start().strip_prefix(['"', '\'']));
        key.and_then(|key| key.split_once(['"', '\'']))
            .is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
    };
    match text.strip_prefix('[').map(str::trim_start) {
        Some(list) if list.starts_with('"') => serde_json::from_str::<Vec<String>>(text).is_ok(),
        Some(list) => opens_object(list),
        None => opens_object(text) || text == "{}",
    }
}

/// `<unk>` and `<s> words </s>` are no XML.
fn is_xml(text: &str) -> bool {
    let Some((tag, _)) = text.strip_prefix('<').and_then(|rest| rest.split_once('>')) else {
        return false;
    };
    let name = tag.split_whitespace().next().unwrap_or_default();
    let closes_at_end = text.ends_with(&format!("</{name}>"));
    let is_root = text.matches(&format!("</{name}>")).count() == 1;
    ["?xml", "!doctype", "html"].iter().any(|start| name.eq_ignore_ascii_case(start))
        || closes_at_end && (tag.contains("=\"") || is_root && text.matches("</").count() > 1)
}
