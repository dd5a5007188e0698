//! Whether words of the hypothesis stand in the place of words of the reference.

use std::cell::OnceCell;
use std::ops::Range;

use crate::compare::{EditKind, Reference, diff};
use crate::phrases::Found;
use crate::rules::{RuleSet, Rules};

/// A pair of normalised texts, aligned only when needed.
pub(super) struct Places<'a> {
    reference: &'a str,
    hypothesis: &'a str,
    shared_words: OnceCell<Vec<SharedWord>>,
}

/// A word that both texts share, as its bytes in each.
struct SharedWord {
    said: Range<usize>,
    heard: Range<usize>,
}

impl<'a> Places<'a> {
    pub fn new(reference: &'a str, hypothesis: &'a str) -> Self {
        Self { reference, hypothesis, shared_words: OnceCell::new() }
    }

    /// How many of the places `said` have one of the places `heard` standing for them, each of
    /// which is used once. Both are in the order of their text.
    pub fn count_in_place(&self, said: &[Found], heard: &[Found]) -> usize {
        let mut unused = heard.iter().peekable();
        let is_answered = |said: &&Found| {
            if unused.peek().is_none() {
                return false;
            }
            let place = self.place_of(said);
            while unused.next_if(|heard| heard.end <= place.start).is_some() {}
            unused.next_if(|heard| heard.start < place.end).is_some()
        };
        said.iter().filter(is_answered).count()
    }

    /// The bytes of the hypothesis between the right words on either side of `said`.
    fn place_of(&self, said: &Found) -> Range<usize> {
        let shared_words = self.shared_words.get_or_init(|| self.align());
        let before = shared_words.partition_point(|shared| shared.said.end <= said.start);
        let after = shared_words.partition_point(|shared| shared.said.start < said.end);
        let start = shared_words[..before].last().map_or(0, |shared| shared.heard.end);
        start..shared_words.get(after).map_or(self.hypothesis.len(), |shared| shared.heard.start)
    }

    fn align(&self) -> Vec<SharedWord> {
        let as_they_are = Rules::new(RuleSet::None, None);
        let next_word = |at: &mut usize, word: &str| {
            let bytes = *at..*at + word.len();
            *at = bytes.end + usize::from(!word.is_empty());
            bytes
        };
        let (mut said, mut heard) = (0, 0);
        let edits = diff(&as_they_are, Reference::Plain(self.reference), self.hypothesis);
        let shared = |edit: crate::compare::Edit| {
            let said = next_word(&mut said, &edit.reference);
            let heard = next_word(&mut heard, &edit.hypothesis);
            (edit.kind == EditKind::Equal).then_some(SharedWord { said, heard })
        };
        edits.into_iter().filter_map(shared).collect()
    }
}
