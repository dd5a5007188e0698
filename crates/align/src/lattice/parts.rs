//! The hypothesis: parts, grouped into words.

use std::ops::Range;

use super::MAX_PARTS;

pub struct Parts {
    /// The number of each part's word.
    pub(super) word_of: Vec<u32>,
    /// The most parts that any word has.
    pub(super) longest_word: usize,
}

impl Parts {
    #[inline]
    pub fn with_capacity(parts: usize) -> Self {
        Self { word_of: Vec::with_capacity(parts), longest_word: 0 }
    }

    /// Adds a word of one to [`MAX_PARTS`] parts.
    #[inline]
    pub fn push_word(&mut self, parts: usize) {
        assert!((1..=MAX_PARTS).contains(&parts));
        let word = self.word_of.last().map_or(0, |last| last + 1);
        self.word_of.extend(std::iter::repeat_n(word, parts));
        self.longest_word = self.longest_word.max(parts);
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.word_of.len()
    }

    /// Whether a word begins or ends just before this part.
    #[inline]
    pub fn is_word_edge(&self, part: usize) -> bool {
        part == 0 || self.word_of.get(part) != Some(&self.word_of[part - 1])
    }

    /// Where a word that ends before the part `end` may start.
    #[inline]
    pub fn word_starts(&self, end: usize) -> Range<usize> {
        (0..end).rfind(|&part| self.is_word_edge(part)).unwrap_or(end)..end
    }

    /// Where a word that starts with the part `start` may end.
    #[inline]
    pub fn word_ends(&self, start: usize) -> Range<usize> {
        let last = (start + 1..=self.count()).find(|&part| self.is_word_edge(part));
        start + 1..last.unwrap_or(start) + 1
    }
}
