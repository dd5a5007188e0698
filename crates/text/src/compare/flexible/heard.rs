//! The hypothesis, cut into parts at its spaces and half-spaces.

use std::ops::Range;

use asrmark_align::lattice::{MAX_PARTS, Parts};

use super::{Forgiven, may_join};
use crate::compare::scan::{offset_in, pieces, words_with_half_spaces};

pub struct Heard<'a> {
    text: &'a str,
    pub parts: Parts,
    /// Where each part stands in `text`.
    places: Vec<Range<usize>>,
    /// The text without spaces and half-spaces.
    letters: String,
    /// Where each part starts in `letters`, and where the last ends.
    edges: Vec<usize>,
}

impl<'a> Heard<'a> {
    pub fn new(text: &'a str, forgiven: Forgiven) -> Self {
        let expected = text.len() / 4;
        let mut heard = Self {
            text,
            parts: Parts::with_capacity(expected),
            places: Vec::with_capacity(expected),
            letters: String::with_capacity(text.len()),
            edges: Vec::with_capacity(expected),
        };
        heard.edges.push(0);
        for (word, half_spaces) in words_with_half_spaces(text, forgiven.half_spaces) {
            let parts = half_spaces + 1;
            if parts == 1 {
                heard.push_part(word, [word]);
            } else if parts <= MAX_PARTS {
                pieces(word).for_each(|part| heard.push_part(part, [part]));
            } else {
                heard.push_part(word, pieces(word));
            }
            heard.parts.push_word(if parts <= MAX_PARTS { parts } else { 1 });
        }
        heard
    }

    fn push_part(&mut self, written: &str, letters: impl IntoIterator<Item = &'a str>) {
        let start = offset_in(self.text, written);
        self.places.push(start..start + written.len());
        self.letters.extend(letters);
        self.edges.push(self.letters.len());
    }

    pub fn letters(&self, parts: Range<usize>) -> &str {
        &self.letters[self.edges[parts.start]..self.edges[parts.end]]
    }

    /// Whether a compound may be joined at the space before this part.
    pub fn may_join_before(&self, part: usize) -> bool {
        may_join(&self.text[..self.places[part - 1].end], &self.text[self.places[part].start..])
    }

    pub fn written(&self, parts: Range<usize>) -> &'a str {
        match &self.places[parts] {
            [] => "",
            [first, .., last] | [first @ last] => &self.text[first.start..last.end],
        }
    }
}
