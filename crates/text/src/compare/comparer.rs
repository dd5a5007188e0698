//! Counting the word and character errors of a pair of normalised texts.

use asrmark_align::EditKind;
use asrmark_align::threads::stop_if_cancelled;
use asrmark_types::append_words;

use super::flexible::Forgiven;
use super::letters::Letters;
use super::plain::count_char_errors;
use super::word_aligner::{WordAligner, is_unjudged};
use super::{Counts, Metrics, OnEdit, Prepared, Scored};
use crate::rules::Rules;

/// Compares normalised texts, reusing its buffers. Keep one for each thread.
pub struct Comparer {
    pub(super) words: WordAligner,
}

impl Comparer {
    pub fn new(rules: &Rules) -> Self {
        let (half_spaces, compounds) = (rules.flexible_half_space(), rules.joins_compounds());
        Self { words: WordAligner::new(Forgiven { half_spaces, compounds }) }
    }

    /// Counts errors. If words are counted, `on_edit` is called for each reference word and each
    /// inserted word, in order: the kind of edit, the reference's word and the hypothesis's. Words
    /// that stand where the reference is unintelligible are `Equal` to an empty word.
    pub fn compare(
        &mut self,
        reference: &Prepared,
        hypothesis: &str,
        metrics: Metrics,
        mut on_edit: impl FnMut(EditKind, &str, &str),
    ) -> Scored {
        self.run(reference, hypothesis, metrics, Some(&mut on_edit))
    }

    /// The same counts as [`Self::compare`], but faster.
    pub fn count(&mut self, reference: &Prepared, hypothesis: &str, metrics: Metrics) -> Scored {
        self.run(reference, hypothesis, metrics, None)
    }

    pub(super) fn run(
        &mut self,
        reference: &Prepared,
        hypothesis: &str,
        metrics: Metrics,
        on_edit: Option<OnEdit>,
    ) -> Scored {
        stop_if_cancelled();
        if reference.pieces.is_empty() {
            return self.one_reading(reference.text(), hypothesis, metrics, on_edit);
        }
        // The words choose the reading, and its characters are counted too.
        let mut on_edit = on_edit.filter(|_| metrics.wer);
        let (mut chosen, mut judged) = (String::new(), String::new());
        let mut choose = |kind, said: &str, heard: &str| {
            append_words(&mut chosen, said);
            append_words(&mut judged, if is_unjudged(kind, said) { "" } else { heard });
            on_edit.iter_mut().for_each(|on_edit| on_edit(kind, said, heard));
        };
        let words =
            self.words.count(reference.text(), &reference.pieces, hypothesis, Some(&mut choose));
        Scored { words: metrics.wer.then_some(words), chars: self.chars(&chosen, &judged, metrics) }
    }

    pub(super) fn one_reading(
        &mut self,
        reference: &str,
        hypothesis: &str,
        metrics: Metrics,
        on_edit: Option<OnEdit>,
    ) -> Scored {
        let words = metrics.wer.then(|| self.words.count(reference, &[], hypothesis, on_edit));
        Scored { words, chars: self.chars(reference, hypothesis, metrics) }
    }

    fn chars(&mut self, reference: &str, hypothesis: &str, metrics: Metrics) -> Option<Counts> {
        let letters = Letters { skip_half_spaces: self.words.forgiven.half_spaces };
        let aligner = &mut self.words.aligner;
        metrics.cer.then(|| count_char_errors(aligner, reference, hypothesis, letters))
    }
}
