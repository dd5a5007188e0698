//! What a server's `transcript-chunk` events add up to.
//!
//! Version 1.11 of the library says that a chunk replaces the one before, where earlier ones had
//! it appended. An event names the library's version, though, and a server that appends may well
//! run on a new library. So each stream's `transcript` decides for the streams after it.

use std::sync::{Arc, Mutex};

use crate::lock;

/// How many of a stream's first chunks are compared with its transcript.
const SAMPLE_CHUNKS: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Style {
    /// Each chunk is all the text so far.
    Whole,
    /// Each is a piece that brings its own spaces.
    Pieces,
    /// Each is a piece without the space before it.
    Words,
}

impl Style {
    fn add(self, text: &mut String, chunk: &str) {
        match self {
            Style::Whole => text.clear(),
            Style::Words if !text.is_empty() => text.push(' '),
            Style::Words | Style::Pieces => {}
        }
        text.push_str(chunk);
    }
}

pub(super) struct Partials {
    /// Shared by all streams of one engine.
    known: Arc<Mutex<Option<Style>>>,
    sample: Vec<String>,
    text: String,
}

impl Partials {
    pub fn new(known: Arc<Mutex<Option<Style>>>) -> Self {
        Partials { known, sample: Vec::new(), text: String::new() }
    }

    /// Returns the text so far.
    pub fn add(&mut self, chunk: &str, library_version: &str) -> &str {
        let style = lock(&self.known).unwrap_or_else(|| self.guess(chunk, library_version));
        style.add(&mut self.text, chunk);
        if self.sample.len() < SAMPLE_CHUNKS && !chunk.is_empty() {
            self.sample.push(chunk.to_owned());
        }
        &self.text
    }

    fn guess(&self, chunk: &str, library_version: &str) -> Style {
        let numbers = library_version.split('.').map_while(|number| number.parse::<u32>().ok());
        let has_joint =
            self.text.ends_with(' ') || (chunk.starts_with(' ') && !self.text.starts_with(' '));
        if chunk.starts_with(self.text.trim_end()) || (numbers.ge([1, 11]) && !has_joint) {
            Style::Whole
        } else {
            Style::Pieces
        }
    }

    /// Adopts the style under which the first chunks spell out most of `transcript`'s start.
    pub fn learn_from(&self, transcript: &str) {
        if self.sample.len() < 2 {
            return;
        }
        let transcript = comparable(transcript);
        let fits = [Style::Words, Style::Pieces, Style::Whole].into_iter().filter_map(|style| {
            let mut text = String::new();
            self.sample.iter().for_each(|chunk| style.add(&mut text, chunk));
            let text = comparable(&text);
            transcript.starts_with(&text).then_some((text.len(), style))
        });
        if let Some((_, style)) = fits.max_by_key(|&(length, _)| length) {
            *lock(&self.known) = Some(style);
        }
    }
}

/// A transcript often has capitals and punctuation that its chunks lacked.
fn comparable(text: &str) -> String {
    let bare =
        text.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !c.is_whitespace(), "");
    bare.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The last partial text of a first and of a second stream.
    fn two_streams(version: &str, chunks: &[&str]) -> [String; 2] {
        let known = Arc::default();
        [(); 2].map(|()| {
            let mut partials = Partials::new(Arc::clone(&known));
            let last = chunks.iter().map(|chunk| partials.add(chunk, version).to_owned()).last();
            partials.learn_from(" Open the file, please.");
            last.unwrap().trim().to_owned()
        })
    }

    #[test]
    fn either_style_is_read_rightly_whatever_library_the_server_uses() {
        for version in ["", "1.7.0", "1.11.0"] {
            for plain in [
                ["open", " the", " file"],
                ["open ", "the ", "file "],
                ["open", "open the", "open the file"],
            ] {
                assert_eq!(
                    two_streams(version, &plain),
                    ["open the file"; 2],
                    "{version} {plain:?}"
                );
            }
            for unclear in [
                [" open", " the", " file"],
                ["open", "the", "file"],
                ["op", "en the", " file"],
                ["oh", "open a", "open the file"],
            ] {
                assert_eq!(
                    two_streams(version, &unclear)[1],
                    "open the file",
                    "{version} {unclear:?}"
                );
            }
        }
    }
}
