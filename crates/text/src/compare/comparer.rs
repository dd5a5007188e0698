//! Choosing how to compare a pair of normalised texts.

use std::iter::once;

use asrmark_align::threads::stop_if_cancelled;
use asrmark_align::{EditKind, Interner, ThreadAligner};
use asrmark_types::append_words;

use super::flexible::{self, Forgiven};
use super::letters::Letters;
use super::plain::{count_char_errors, count_word_errors};
use super::scan::half_spaces;
use super::{Counts, Metrics, OnEdit, Piece, Prepared, Scored};
use crate::rules::Rules;

/// Compares normalised texts, reusing its buffers. Keep one for each thread.
pub struct Comparer {
    forgiven: Forgiven,
    aligner: ThreadAligner,
    interner: Interner,
}

impl Comparer {
    pub fn new(rules: &Rules) -> Self {
        let (half_spaces, compounds) = (rules.flexible_half_space(), rules.joins_compounds());
        Self {
            forgiven: Forgiven { half_spaces, compounds },
            aligner: ThreadAligner::take(),
            interner: Interner::default(),
        }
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

    fn run(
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
        let stretches = reference.pieces.iter().map(Piece::readings);
        let stretches = stretches.map(|readings| readings.iter().map(String::as_str));
        let words = self.flexible_words(stretches, hypothesis, Some(&mut choose));
        Scored { words: metrics.wer.then_some(words), chars: self.chars(&chosen, &judged, metrics) }
    }

    pub(super) fn one_reading(
        &mut self,
        reference: &str,
        hypothesis: &str,
        metrics: Metrics,
        on_edit: Option<OnEdit>,
    ) -> Scored {
        let words = metrics.wer.then(|| match self.is_flexible(reference, hypothesis) {
            true => self.flexible_words(once(once(reference)), hypothesis, on_edit),
            false => count_word_errors(&mut self.aligner, reference, hypothesis, on_edit),
        });
        Scored { words, chars: self.chars(reference, hypothesis, metrics) }
    }

    fn is_flexible(&self, reference: &str, hypothesis: &str) -> bool {
        let has_half_space =
            || half_spaces(reference).chain(half_spaces(hypothesis)).next().is_some();
        (self.forgiven.compounds || self.forgiven.half_spaces && has_half_space())
            && reference != hypothesis
    }

    fn flexible_words<'a>(
        &mut self,
        reference: impl Iterator<Item = impl ExactSizeIterator<Item = &'a str>>,
        hypothesis: &str,
        mut on_edit: Option<OnEdit>,
    ) -> Counts {
        let (mut counts, interner) = (Counts::default(), &mut self.interner);
        flexible::align(reference, hypothesis, self.forgiven, interner, |kind, said, heard| {
            if !is_unjudged(kind, said) {
                counts.record(kind);
            }
            on_edit.iter_mut().for_each(|on_edit| on_edit(kind, said, heard));
        });
        counts
    }

    fn chars(&mut self, reference: &str, hypothesis: &str, metrics: Metrics) -> Option<Counts> {
        let letters = Letters { skip_half_spaces: self.forgiven.half_spaces };
        metrics.cer.then(|| count_char_errors(&mut self.aligner, reference, hypothesis, letters))
    }
}

/// Whether an edit is of words that stand where the reference is unintelligible.
fn is_unjudged(kind: EditKind, said: &str) -> bool {
    kind == EditKind::Equal && said.is_empty()
}
