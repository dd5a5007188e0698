//! SRT and WebVTT, as the words of all their cues.

use std::path::Path;

use asrmark_types::Word;

use super::{Content, Format};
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

pub(super) fn parse(path: &Path, text: &str, format: Format) -> Result<Content> {
    let mut spoken = Content::default();
    // The times and the speaker of the text that comes next.
    let mut cue = Word::default();
    let mut block = Block::None;
    let mut after_blank = true;
    // Automatic captions with timed words scroll: a cue shows the line before it again, untimed.
    let rolls = text.contains("><c>");
    let mut last_said = String::new();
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
            cue = Word { start_s, end_s, ..Word::default() };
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
        } else {
            let parts = split_at_styling(line);
            let said = unescape(&String::from_iter(parts.iter().map(|(text, _)| *text)));
            let said = said.trim().to_owned();
            if !(rolls && said == last_said && !line.contains("<c>")) {
                spoken.push_words(&said);
                describe(&parts, &mut cue, &mut spoken);
            }
            last_said = said;
        }
        after_blank = line.is_empty();
    }
    Ok(spoken)
}

fn opens_unspoken(line: &str) -> bool {
    matches!(line.split_whitespace().next(), Some("WEBVTT" | "NOTE" | "STYLE" | "REGION"))
}

fn is_time(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(':')
        && text.chars().all(|c| c.is_ascii_digit() || ":,.".contains(c))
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

/// Adds a line as one stretch, or as several where a time or a voice stands inside it.
fn describe(parts: &[(&str, &str)], cue: &mut Word, spoken: &mut Content) {
    let mut text = String::new();
    for (index, &(part, tag)) in parts.iter().enumerate() {
        text += part;
        let time_s = parse_clock_time(tag);
        let voice = tag.split_once(' ').filter(|(name, _)| name.split('.').next() == Some("v"));
        if time_s.is_some() || voice.is_some() || index + 1 == parts.len() {
            let text = unescape(&std::mem::take(&mut text)).trim().to_owned();
            spoken.describe(Word { text, end_s: time_s.or(cue.end_s), ..cue.clone() });
            cue.start_s = time_s.or(cue.start_s);
            cue.speaker = voice.map(|(_, name)| unescape(name.trim())).or(cue.speaker.take());
        }
    }
}

/// Each piece of text, with the inside of the tag that ends it: styling, a voice, a time or an
/// `{\an8}` code. Ruby readings are dropped. Other brackets, as in `<unk>`, are text.
fn split_at_styling(line: &str) -> Vec<(&str, &str)> {
    const TAGS: [&str; 11] = ["b", "i", "u", "s", "c", "v", "br", "font", "lang", "ruby", "rt"];
    let (mut parts, mut in_reading, mut start) = (Vec::new(), false, 0);
    for (open, sign) in line
        .match_indices(['<', '{'])
        .filter(|&(at, sign)| sign == "<" || line[at + 1..].starts_with('\\'))
    {
        let inside = line[open + 1..].split(['<', '>', '{', '}']).next().unwrap_or_default();
        let close = open + 1 + inside.len();
        let name =
            inside.trim_matches('/').split([' ', '.']).next().unwrap_or_default().to_lowercase();
        let is_styling = sign == "{" || TAGS.contains(&name.as_str()) || is_time(inside);
        if is_styling && line[close..].starts_with(['>', '}']) {
            parts.push((if in_reading { "" } else { &line[start..open] }, inside));
            parts.extend((name == "br").then_some((" ", "")));
            in_reading = name == "rt" && !inside.starts_with('/');
            start = close + 1;
        }
    }
    parts.push((&line[start..], ""));
    parts
}

fn unescape(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (sign, rest) = part
            .split_once(';')
            .and_then(|(name, rest)| Some((entity(name)?, rest)))
            .unwrap_or(('&', part));
        plain.push(sign);
        plain.push_str(rest);
    }
    plain
}

fn entity(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        "nbsp" => Some(' '),
        "zwnj" => Some('\u{200c}'),
        "lrm" => Some('\u{200e}'),
        "rlm" => Some('\u{200f}'),
        _ => {
            let code = name.strip_prefix('#')?;
            let (digits, radix) = code.strip_prefix(['x', 'X']).map_or((code, 10), |hex| (hex, 16));
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)
        }
    }
}
