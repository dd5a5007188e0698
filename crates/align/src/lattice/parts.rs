//! The hypothesis: parts, grouped into words.

use std::ops::Range;

use super::MAX_PARTS;

pub struct Parts {
    /// The number of each part's word.
    pub(super) word_of: Vec<u32>,
    /// How many parts of its word precede each part.
    pub(super) depths: Vec<u8>,
    /// The end of each part that at least two of its word precede.
    deep_ends: Vec<usize>,
}

impl Parts {
    pub fn with_capacity(parts: usize) -> Self {
        let (word_of, depths) = (Vec::with_capacity(parts), Vec::with_capacity(parts));
        Self { word_of, depths, deep_ends: Vec::new() }
    }

    /// Adds a word of one to [`MAX_PARTS`] parts.
    #[inline]
    pub fn push_word(&mut self, parts: usize) {
        assert!((1..=MAX_PARTS).contains(&parts));
        let word = self.word_of.last().map_or(0, |last| last + 1);
        self.deep_ends.extend(self.count() + 3..=self.count() + parts);
        self.word_of.extend(std::iter::repeat_n(word, parts));
        self.depths.extend(0..parts as u8);
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.word_of.len()
    }

    /// Whether a word begins or ends just before this part.
    #[inline]
    pub fn is_word_edge(&self, part: usize) -> bool {
        self.depths.get(part).is_none_or(|&depth| depth == 0)
    }

    /// Where a word that ends before the part `end` may start.
    #[inline]
    pub fn word_starts(&self, end: usize) -> Range<usize> {
        end.checked_sub(1).map_or(0, |last| last - usize::from(self.depths[last]))..end
    }

    /// Where a word that starts with the part `start` may end.
    #[inline]
    pub fn word_ends(&self, start: usize) -> Range<usize> {
        let last = (start + 1..=self.count()).find(|&part| self.is_word_edge(part));
        start + 1..last.unwrap_or(start) + 1
    }

    /// Those of `ends` where a word of three or more parts may end.
    #[inline]
    pub(super) fn deep_ends(&self, ends: Range<usize>) -> &[usize] {
        let rest = &self.deep_ends[self.deep_ends.partition_point(|&end| end < ends.start)..];
        &rest[..rest.partition_point(|&end| end < ends.end)]
    }
}
