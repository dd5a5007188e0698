//! Long stretches of a reference that got no text, and engines that lose the ends of recordings.

use asrmark_text::compare::EditKind;

use super::flagged;
use crate::{Dropped, Flagged, Item, RecordingScore};

/// In a passage, the deleted words outnumber those that got text by at least this many.
const SHORTEST: u32 = 20;
/// This many right words in a row show that the engine is heard again. Fewer do not, since an
/// alignment scatters the words beside a gap over any like words inside it.
const HEARD_AGAIN: u32 = 6;

/// Finds the passages in one recording's edits.
#[derive(Default)]
pub struct Passages {
    /// The deleted words of the passages that have ended.
    words: u32,
    right_in_a_row: u32,
    open: Stretch,
    /// The open stretch, up to where its excess was greatest.
    best: Stretch,
}

#[derive(Default, Clone, Copy)]
struct Stretch {
    deleted: u32,
    /// Deleted words less words with text.
    excess: u32,
}

impl Passages {
    #[inline]
    pub fn push(&mut self, kind: EditKind) {
        if kind == EditKind::Delete {
            self.open = Stretch { deleted: self.open.deleted + 1, excess: self.open.excess + 1 };
            self.right_in_a_row = 0;
            if self.open.excess > self.best.excess {
                self.best = self.open;
            }
        } else if self.open.excess > 0 {
            self.open.excess -= 1;
            self.right_in_a_row = if kind == EditKind::Equal { self.right_in_a_row + 1 } else { 0 };
            if self.open.excess == 0 || self.right_in_a_row == HEARD_AGAIN {
                self.close();
            }
        }
    }

    fn close(&mut self) {
        let words = self.words + if self.best.excess >= SHORTEST { self.best.deleted } else { 0 };
        *self = Self { words, ..Self::default() };
    }

    /// Both texts are normalised.
    pub fn finish(mut self, reference: &str, hypothesis: &str) -> Dropped {
        // Where the engine only left out the spaces, words are deleted and nothing is lost.
        let letters = |text: &str| text.bytes().filter(|&byte| byte != b' ').count();
        let is_joined = || {
            let words = |text: &str| text.split(' ').count();
            let longer_words =
                letters(hypothesis) * words(reference) > 2 * letters(reference) * words(hypothesis);
            longer_words && 10 * letters(hypothesis) > 8 * letters(reference)
        };
        let at_end = self.open.excess >= SHORTEST && 2 * self.open.excess >= self.open.deleted;
        let at_end = if at_end && !hypothesis.is_empty() { self.best.deleted } else { 0 };
        self.close();
        if self.words == 0 || is_joined() {
            return Dropped::default();
        }
        Dropped { words: self.words, at_end }
    }
}

/// An engine cuts if it loses the end of most recordings from some length on. One recording shows
/// that only if a tenth of it is lost.
pub fn cut_ends(items: &[Item], scores: &[RecordingScore]) -> Option<Flagged> {
    let length = |score: &RecordingScore| score.words.map_or(0, |words| words.reference);
    let is_cut = |score: &RecordingScore| score.dropped.at_end > 0;
    let mut lengths: Vec<_> = scores.iter().filter(|score| is_cut(score)).map(length).collect();
    lengths.sort_unstable();
    let from = *lengths.get(lengths.len() / 2)?;
    let long = scores.iter().filter(|score| length(score) >= from).count();
    let long_and_cut = lengths.iter().filter(|&&length| length >= from).count();
    let ends = flagged(items, scores, is_cut, |score| Some(score.dropped.at_end.into()));
    (2 * long_and_cut > long && (lengths.len() > 1 || 10 * ends.words? >= from)).then_some(ends)
}
