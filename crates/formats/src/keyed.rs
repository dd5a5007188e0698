//! Kaldi's `id value` lines, as in `text`, `utt2spk`, `wav.scp` and `segments`.

use std::path::Path;

use foldhash::{HashMap, HashMapExt};

use crate::text::is_direction_mark;
use crate::{Error, Result, excerpt, filled_lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyedLine<'a> {
    pub line: u32,
    pub id: &'a str,
    /// The rest of the line; empty where the id stands alone.
    pub value: &'a str,
}

/// The `id value` lines of `text`, which was read from `path`. A repeated id is an error.
pub fn keyed_lines<'a>(path: &Path, text: &'a str) -> Result<Vec<KeyedLine<'a>>> {
    let lines: Vec<_> = split_keyed(text).collect();
    let mut first_seen = HashMap::with_capacity(lines.len());
    for entry in &lines {
        if let Some(first) = first_seen.insert(entry.id, entry.line) {
            return Err(repeated_id(path, entry.id, first, entry.line));
        }
    }
    Ok(lines)
}

pub(crate) fn split_keyed(text: &str) -> impl Iterator<Item = KeyedLine<'_>> {
    filled_lines(text).map(|(line, content)| {
        let (id, value) = split_field(content.trim_start_matches(is_direction_mark).trim_start());
        KeyedLine { line, id: id.trim_end_matches(is_direction_mark), value }
    })
}

/// The first blank-separated field of a trimmed line, and the rest.
pub(crate) fn split_field(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(first, rest)| (first, rest.trim_start()))
}

pub(crate) fn repeated_id(path: &Path, id: &str, first: u32, line: u32) -> Error {
    Error::at_line(
        path,
        line,
        format!(
            "the id {} is repeated from line {first}; give each recording an id of its own",
            excerpt(id)
        ),
    )
}
