//! Carries a position from one form of a text to another: raw, normalised, or a side of a diff.

use std::ops::Range;

use asrmark_align::ThreadAligner;
use asrmark_text::compare::{Edit, EditKind};
use asrmark_text::rules::Normalized;

/// Chinese and Japanese have no spaces, so each of their characters and marks ends a word.
pub fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{3001}'..='\u{9fff}' | '！' | '，' | '？')
}

pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(ends_word).map(str::trim_end).filter(|word| !word.is_empty())
}

/// A text's words, each with its position: a byte, or the index of an edit.
#[derive(Clone)]
pub struct Words<'a> {
    pub words: Vec<&'a str>,
    pub at: Vec<usize>,
    end: usize,
}

impl<'a> Words<'a> {
    pub fn new(words: impl Iterator<Item = (&'a str, usize)>, end: usize) -> Self {
        let (words, at) = words.unzip();
        Self { words, at, end }
    }

    pub fn of_text(text: &'a str) -> Self {
        let byte = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        Self::new(split(text).map(|word| (word, byte(word))), text.len())
    }

    /// Normalised words, at the bytes of the `raw` text that they were made of.
    pub fn of_normalized(normalized: &'a Normalized, raw: &str) -> Self {
        let starts = normalized.spans.iter().map(|span| span.start);
        Self::new(normalized.text.split_whitespace().zip(starts), raw.len())
    }

    pub fn said(edits: &'a [Edit]) -> Self {
        Self::of_side(edits, |edit| &edit.reference)
    }

    pub fn heard(edits: &'a [Edit]) -> Self {
        Self::of_side(edits, |edit| &edit.hypothesis)
    }

    fn of_side(edits: &'a [Edit], side: fn(&Edit) -> &str) -> Self {
        let words = |(at, edit)| split(side(edit)).map(move |word| (word, at));
        Self::new(edits.iter().enumerate().flat_map(words), edits.len())
    }

    /// Pairs these words with those of another form, by aligning the two.
    pub fn onto(self, other: Words) -> Carried {
        if self.words == other.words {
            return Carried { from: self.at, to: other.at, end: other.end };
        }
        let (mut aligner, mut to) = (ThreadAligner::take(), Vec::new());
        let at = |word: usize| other.at.get(word).copied().unwrap_or(other.end);
        let aligned = aligner.align_words_any(self.words.into_iter(), other.words.iter().copied());
        for run in aligned.runs() {
            match run.kind {
                EditKind::Insert => {}
                EditKind::Delete => to.extend(run.reference.map(|_| at(run.hypothesis.start))),
                _ => to.extend(run.hypothesis.map(at)),
            }
        }
        Carried { from: self.at, to, end: other.end }
    }
}

/// Each word's position in both forms.
pub struct Carried {
    from: Vec<usize>,
    to: Vec<usize>,
    end: usize,
}

impl Carried {
    /// Where the first word at or after `position` stands in the other form.
    pub fn start(&self, position: usize) -> usize {
        let word = self.from.partition_point(|&at| at < position);
        self.to.get(word).copied().unwrap_or(self.end)
    }

    /// The edits of the words in `range`: one at least, if the diff has any.
    pub fn range(&self, range: Range<usize>) -> Range<usize> {
        let edit = |before: usize| {
            let word = self.from.partition_point(|&at| at < before).saturating_sub(1);
            self.to.get(word).copied().unwrap_or(0).min(self.end.saturating_sub(1))
        };
        let first = edit(range.start + 1);
        first..edit(range.end).max(first) + 1
    }
}
