//! SRT and WebVTT, as the words of all their cues.

use std::path::Path;

use super::cues::{self, Cue, Line, is_time};
use super::{BadTimes, Content, Format};
use crate::text::trim;
use crate::{Error, Result, excerpt, parse_clock_time};

/// What the current line belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Block {
    None,
    Cue,
    /// WebVTT's header, comments, styles and regions.
    Unspoken,
}

pub(super) fn parse(
    path: &Path,
    text: &str,
    format: Format,
    bad_times: &mut BadTimes,
) -> Result<Content> {
    let mut cues: Vec<Cue> = Vec::new();
    let mut block = Block::None;
    let mut after_blank = true;
    let mut lines = (1..).zip(text.lines().map(trim)).peekable();
    while let Some((number, line)) = lines.next() {
        let before_timing = lines.peek().is_some_and(|(_, next)| timing(next).is_some());
        let is_counter = line.chars().all(char::is_numeric);
        let is_cue_name = before_timing
            && ((after_blank && format == Format::Vtt)
                || (is_counter && (after_blank || format == Format::Srt)));
        let fault =
            |cause: &str| Err(Error::at_line(path, number, format!("{} {cause}", excerpt(line))));
        if let Some([start_s, end_s]) = timing(line) {
            let end_s = bad_times.end(path, number, [start_s, end_s]);
            cues.push(Cue { start_s, end_s, ..Cue::default() });
            block = Block::Cue;
        } else if line.is_empty() {
            block = if block == Block::Unspoken { Block::None } else { block };
        } else if format == Format::Vtt && after_blank && opens_unspoken(line) {
            block = Block::Unspoken;
        } else if is_cue_name || block == Block::Unspoken {
        } else if is_broken_timing(line) {
            return fault(
                "is not a cue's timing; write it as 00:00:01,000 --> 00:00:02,000 (with points in WebVTT)",
            );
        } else if block == Block::None {
            return fault(
                "stands outside any cue; put a timing line above it, or name another --format",
            );
        } else if let Some(cue) = cues.last_mut() {
            cue.push(Line::styled(line));
        }
        after_blank = line.is_empty();
    }
    cues::remove_repeats(&mut cues);
    Ok(cues::content(cues))
}

fn opens_unspoken(line: &str) -> bool {
    matches!(line.split_whitespace().next(), Some("WEBVTT" | "NOTE" | "STYLE" | "REGION"))
}

pub(super) fn is_timing(line: &str) -> bool {
    timing(line).is_some()
}

/// A cue's start and end, if the line is a timing.
fn timing(line: &str) -> Option<[Option<f64>; 2]> {
    let (start, rest) = line.split_once("-->")?;
    let times = [start.trim(), rest.split_whitespace().next()?];
    times.into_iter().all(is_time).then(|| times.map(parse_clock_time))
}

/// A line that opens with a time to the millisecond is no speech.
fn is_broken_timing(line: &str) -> bool {
    let first = line.split([' ', '-']).next().unwrap_or_default();
    is_time(first) && first.rsplit_once([',', '.']).is_some_and(|(_, fraction)| fraction.len() == 3)
}
