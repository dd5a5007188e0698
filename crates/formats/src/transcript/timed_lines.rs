//! Text whose lines begin with times: saved console output, Whisper's TSV, TIMIT, and HTK's or
//! Audacity's labels.

use std::borrow::Cow;
use std::path::Path;

use super::cues::{Cue, Line};
use super::headings;
use crate::file_names::extension;
use crate::keyed::split_field;
use crate::{filled_lines, parse_clock_time};

/// How the lines begin that whisper.cpp and Whisper print beside a transcript.
const LOG_STARTS: [&str; 10] = [
    "whisper_",
    "ggml_",
    "system_info:",
    "main:",
    "output_",
    "load_backend:",
    "Detecting language",
    "Detected language",
    "warnings.warn(",
    ">>Performing ",
];
/// No recording is shorter, in samples, whereas speech may begin with two smaller numbers.
const FEWEST_SAMPLES: f64 = 4000.0;

/// No log is longer, above the first of its segments.
const LINES_SEARCHED: usize = 1000;

#[derive(Default)]
pub(super) struct TimedLines {
    pub cues: Vec<Cue>,
    /// Whether lines were left out as a program's log.
    pub has_log: bool,
    /// Whether some lines have neither times nor the look of a log.
    pub has_plain_lines: bool,
}

/// `None` for any other text.
pub(super) fn parse(path: &Path, text: &str) -> Option<TimedLines> {
    let cues = || whisper_tsv(text).or_else(|| labels(path, text));
    console(text).or_else(|| Some(TimedLines { cues: cues()?, ..TimedLines::default() }))
}

/// As [`parse`], for a file that may be one recording, whose times may head several lines each.
pub(super) fn of_recording(path: &Path, text: &str) -> Option<TimedLines> {
    parse(path, text).or_else(|| {
        Some(TimedLines {
            cues: headings::cues(text).or_else(|| numbered_speakers(text))?,
            ..TimedLines::default()
        })
    })
}

/// The text of WhisperX, and of whisper.cpp's `--diarize`, has a segment on each line, with its
/// speaker and no times.
fn numbered_speakers(text: &str) -> Option<Vec<Cue>> {
    let cue = |(_, line)| Cue { lines: vec![Line::plain(line)], ..Cue::default() };
    let (_, first) = filled_lines(text).next()?;
    let has_speaker = first.starts_with("[SPEAKER_") || first.starts_with("(speaker ");
    has_speaker.then(|| filled_lines(text).map(cue).collect())
}

pub(super) fn is_whisper_tsv(text: &str) -> bool {
    text.starts_with("start\tend\ttext\n") && whisper_tsv(text).is_some()
}

fn whisper_tsv(text: &str) -> Option<Vec<Cue>> {
    let cue = |(_, line)| {
        let (start, rest) = split_field(line);
        let (end, said) = split_field(rest);
        let [start_s, end_s] =
            [start, end].map(|ms| Some(f64::from(ms.parse::<u32>().ok()?) / 1e3));
        let mut cue =
            Cue { start_s: Some(start_s?), end_s: Some(end_s?.max(start_s?)), ..Cue::default() };
        cue.push(Line::plain(said));
        Some(cue)
    };
    filled_lines(text.strip_prefix("start\tend\ttext\n")?).map(cue).collect()
}

fn console(text: &str) -> Option<TimedLines> {
    let lines = || filled_lines(text).map(|(_, line)| without_colours(line));
    let has_times = lines().take(LINES_SEARCHED).any(|line| split_times(&line).is_some());
    if !has_times && !lines().take(LINES_SEARCHED).any(|line| line.starts_with("whisper_init_")) {
        return None;
    }
    let cues = Vec::from_iter((!has_times).then(Cue::default));
    let mut timed = TimedLines { cues, ..TimedLines::default() };
    for line in lines() {
        if let Some((mut cue, said)) = split_times(&line) {
            cue.push(Line::plain(said));
            timed.cues.push(cue);
            continue;
        }
        let is_log = LOG_STARTS.iter().any(|start| line.starts_with(start))
            || line.contains("Warning: ") && line.contains(".py:")
            || line.contains("%|");
        timed.has_plain_lines |= !is_log && has_times;
        match timed.cues.last_mut().filter(|_| !is_log) {
            Some(cue) => cue.push(Line::plain(&line)),
            None => timed.has_log = true,
        }
    }
    Some(timed)
}

/// whisper.cpp's `--print-colors` puts a terminal's code before each token.
fn without_colours(line: &str) -> Cow<'_, str> {
    let Some((start, rest)) = line.split_once("\u{1b}[") else { return line.into() };
    let texts =
        rest.split("\u{1b}[").map(|part| part.split_once('m').map_or(part, |(_, text)| text));
    [start].into_iter().chain(texts).collect::<String>().into()
}

/// `[00:00.000 --> 00:02.000] text`, or faster-whisper's `[0.00s -> 2.00s] text`.
fn split_times(line: &str) -> Option<(Cue, &str)> {
    let line = line.strip_prefix("Transcript: ").unwrap_or(line);
    let (times, said) = line.strip_prefix('[')?.split_once(']')?;
    let (start, end) = times.split_once("->")?;
    let seconds = |time: &str| {
        let time = time.trim_matches(|c: char| c.is_whitespace() || c == '-' || c == 's');
        parse_clock_time(time).or_else(|| super::seconds(time))
    };
    let (start_s, end_s) = (seconds(start)?, seconds(end)?);
    let end_s = Some(end_s).filter(|end_s| *end_s >= start_s);
    Some((Cue { start_s: Some(start_s), end_s, ..Cue::default() }, said))
}

/// `start end text` on every line: in seconds between tabs, or as whole numbers, which are TIMIT's
/// samples at 16 kHz or, in a `.lab`, HTK's units of 100 ns.
fn labels(path: &Path, text: &str) -> Option<Vec<Cue>> {
    let per_second = if extension(path) == "lab" { 1e7 } else { 16_000.0 };
    let cue = |(_, line): (u32, &str)| {
        let (start, rest) = split_field(line);
        let (end, said) = split_field(rest);
        let is_whole = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
        let [from, to] = [super::seconds(start)?, super::seconds(end)?];
        let unit = match is_whole(start) && is_whole(end) {
            true if said.contains(char::is_alphabetic) && (to >= FEWEST_SAMPLES || from > 0.0) => {
                per_second
            }
            false if line[start.len()..].starts_with('\t') && !is_whole(start) => 1.0,
            _ => return None,
        };
        let (start_s, end_s) = (Some(from / unit), Some(to / unit));
        let mut cue = Cue { start_s, end_s, ..Cue::default() };
        cue.push(Line::plain(said));
        (from <= to).then_some((cue, from, to, unit))
    };
    let rows: Vec<_> = filled_lines(text).map(cue).collect::<Option<_>>()?;
    let (&(_, first, _, unit), &(_, _, last, _)) = rows.first().zip(rows.last())?;
    let are_times = unit == 1.0
        || last >= FEWEST_SAMPLES
            && (first == 0.0 || rows.len() > 1 && rows.is_sorted_by_key(|row| row.1));
    let is_word = rows.len() > 1 && unit != 1.0;
    are_times.then(|| rows.into_iter().map(|(cue, ..)| Cue { is_word, ..cue }).collect())
}
