//! Long stretches of a reference that got no text, and engines that lose the ends of recordings.

use std::ops::Range;

use asrmark_text::compare::{Comparer, Edit, EditKind, Metrics, Prepared, Reference, Scored};
use asrmark_text::languages::{is_of_unspaced_alphabet, is_unspaced};
use asrmark_text::rules::{RuleSet, Rules};

use super::flagged;
use crate::{Dropped, Flagged, Item, RecordingScore};

/// In a passage, the deleted words outnumber those that got text by at least this many.
const SHORTEST: u32 = 20;
/// This many right words in a row show that the engine is heard again. Fewer do not, since an
/// alignment scatters the words beside a gap over any like words inside it.
const HEARD_AGAIN: u32 = 6;
/// In Thai and its like characters are counted, and both lengths are so many times greater.
const CHARACTERS_PER_WORD: u32 = 4;

/// Finds the passages in one recording's edits.
#[derive(Default)]
pub struct Passages {
    in_characters: bool,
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
    fn length(&self, words: u32) -> u32 {
        if self.in_characters { CHARACTERS_PER_WORD * words } else { words }
    }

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
            if self.open.excess == 0 || self.right_in_a_row == self.length(HEARD_AGAIN) {
                self.close();
            }
        }
    }

    fn close(&mut self) {
        let words = self.words
            + if self.best.excess >= self.length(SHORTEST) { self.best.deleted } else { 0 };
        *self = Self { words, in_characters: self.in_characters, ..Self::default() };
    }

    /// Both texts are normalised. They are aligned once more where many characters are deleted, and
    /// words were not `counted` or are whole phrases.
    pub fn finish(self, reference: &str, hypothesis: &str, counted: Scored) -> Dropped {
        if counted.chars.is_some_and(|chars| chars.deletions >= SHORTEST.into()) {
            let in_characters =
                is_unspaced(reference) && reference.contains(is_of_unspaced_alphabet);
            if in_characters || counted.words.is_none() {
                return Self { in_characters, ..Self::default() }.align(reference, hypothesis);
            }
        }
        self.total(reference, hypothesis)
    }

    fn align(mut self, reference: &str, hypothesis: &str) -> Dropped {
        let [said, heard] = [reference, hypothesis].map(|text| match self.in_characters {
            true => text.chars().filter(|&c| c != ' ').flat_map(|c| [' ', c]).skip(1).collect(),
            false => text.to_owned(),
        });
        let rules = Rules::new(RuleSet::None, None);
        let prepared = Prepared::new(&rules, Reference::Plain(&said));
        Comparer::new(&rules)
            .compare(&prepared, &heard, Metrics::WER, |kind, _, _| self.push(kind));
        self.total(&said, &heard)
    }

    fn total(mut self, reference: &str, hypothesis: &str) -> Dropped {
        // Where the engine only left out the spaces, words are deleted and nothing is lost.
        let letters = |text: &str| text.bytes().filter(|&byte| byte != b' ').count();
        let is_joined = || {
            let words = |text: &str| text.split(' ').count();
            let longer_words =
                letters(hypothesis) * words(reference) > 2 * letters(reference) * words(hypothesis);
            longer_words && 10 * letters(hypothesis) > 8 * letters(reference)
        };
        let at_end =
            self.open.excess >= self.length(SHORTEST) && 2 * self.open.excess >= self.open.deleted;
        let at_end = if at_end && !hypothesis.is_empty() { self.best.deleted } else { 0 };
        self.close();
        if self.words == 0 || is_joined() {
            return Dropped::default();
        }
        Dropped { words: self.words, at_end }
    }
}

/// The edits of each passage, in a recording that has some. Those that were found among characters
/// may be too few words to show here, and then the longest run of errors stands for them.
pub fn places(edits: &[Edit]) -> Vec<Range<usize>> {
    let (mut passages, mut places, mut open) = (Passages::default(), Vec::new(), 0..0);
    let ending = std::iter::repeat_n(EditKind::Equal, HEARD_AGAIN as usize);
    for (at, kind) in edits.iter().map(|edit| edit.kind).chain(ending).enumerate() {
        let (words, excess) = (passages.words, passages.best.excess);
        if passages.open.excess == 0 {
            open = at..at;
        }
        passages.push(kind);
        if passages.best.excess > excess {
            open.end = at + 1;
        }
        places.extend((passages.words > words).then(|| open.clone()));
    }
    if places.is_empty() {
        let runs = edits.split(|edit| edit.kind == EditKind::Equal).scan(0, |at, run| {
            *at += run.len() + 1;
            Some(*at - run.len() - 1..*at - 1)
        });
        places.extend(runs.max_by_key(Range::len));
    }
    places
}

/// An engine cuts if it loses the end of most recordings from some length on. One recording shows
/// that only if a tenth of it is lost.
pub fn cut_ends(items: &[Item], scores: &[RecordingScore]) -> Option<Flagged> {
    let length = |(item, score): (&Item, &RecordingScore)| {
        let counts =
            if is_unspaced(&item.text) { score.chars.or(score.words) } else { score.words };
        counts.map_or_else(|| item.text.split_whitespace().count() as u64, |it| it.reference)
    };
    let is_cut = |score: &RecordingScore| score.dropped.at_end > 0;
    let mut lengths: Vec<_> =
        items.iter().zip(scores).filter(|(_, score)| is_cut(score)).map(length).collect();
    lengths.sort_unstable();
    let from = *lengths.get(lengths.len() / 2)?;
    let long = items.iter().zip(scores).filter(|&pair| length(pair) >= from).count();
    let long_and_cut = lengths.iter().filter(|&&length| length >= from).count();
    let ends = flagged(items, scores, is_cut, |score| Some(score.dropped.at_end.into()));
    (2 * long_and_cut > long && (lengths.len() > 1 || 10 * ends.words? >= from)).then_some(ends)
}
