//! One line of a cue: its text, and what its tags say.

use crate::parse_clock_time;

#[derive(Debug, Default)]
pub(in crate::transcript) struct Line {
    pub(super) text: String,
    /// Where the speech begins, after any label.
    pub(super) start: usize,
    pub(super) label: Option<String>,
    /// Each with its place in the text.
    pub(super) marks: Vec<(usize, Mark)>,
}

#[derive(Debug)]
pub(super) enum Mark {
    Time(f64),
    Voice(String),
    /// The start of styling that may show which word is being said.
    Highlight,
}

impl Line {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// A line of SRT or WebVTT.
    pub fn styled(written: &str) -> Self {
        let mut line = Self::default();
        for (part, tag) in split_at_styling(written) {
            line.text += &unescape(part);
            let (name, rest) = tag.split_once(' ').unwrap_or((tag, ""));
            let mark = match name.split('.').next() {
                Some("v") if !rest.is_empty() => Some(Mark::Voice(unescape(rest.trim()))),
                Some("u" | "b" | "font") => Some(Mark::Highlight),
                _ => parse_clock_time(tag).map(Mark::Time),
            };
            line.marks.extend(mark.map(|mark| (line.text.len(), mark)));
        }
        // Broadcast captions mark a change of speaker so.
        if let Some(rest) = line.text.trim_start().strip_prefix(">>") {
            line.start = line.text.len() - rest.trim_start_matches('>').len();
        }
        line
    }

    pub fn said(&self) -> &str {
        self.text[self.start..].trim()
    }

    pub(super) fn has_times(&self) -> bool {
        self.marks.iter().any(|(_, mark)| matches!(mark, Mark::Time(_)))
    }
}

pub(in crate::transcript) fn is_time(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(':')
        && text.chars().all(|c| c.is_ascii_digit() || ":,.".contains(c))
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
