//! Choosing how to compare a pair of normalised texts.

use std::cell::RefCell;
use std::iter::once;

use asrmark_align::EditKind;

use super::flexible::{self, Forgiven};
use super::plain::Plain;
use super::reference::append;
use super::scan::half_spaces;
use super::{Counts, Metrics, OnEdit, Piece, Prepared, Scored};
use crate::rules::Rules;

thread_local! {
    /// Buffers that an earlier comparer left, since making them costs more than a short pair does.
    static SPARE: RefCell<Plain> = RefCell::default();
}

/// Compares normalised texts, reusing its buffers. Keep one for each thread.
pub struct Comparer {
    forgiven: Forgiven,
    plain: Plain,
}

impl Comparer {
    pub fn new(rules: &Rules) -> Self {
        let (half_spaces, compounds) = (rules.flexible_half_space(), rules.joins_compounds());
        Self { forgiven: Forgiven { half_spaces, compounds }, plain: SPARE.take() }
    }

    /// Counts errors. If words are counted, `on_edit` is told of each reference word and each
    /// inserted word, in order: the kind of edit, the reference's word and the hypothesis's.
    pub fn compare(
        &mut self,
        reference: &Prepared,
        hypothesis: &str,
        metrics: Metrics,
        mut on_edit: impl FnMut(EditKind, &str, &str),
    ) -> Scored {
        self.run(reference, hypothesis, metrics, Some(&mut on_edit))
    }

    /// The same counts as [`Self::compare`], sooner.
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
        if reference.pieces.is_empty() {
            return self.one_reading(reference.text(), hypothesis, metrics, on_edit);
        }
        // The words choose the reading, and its characters are counted too.
        let mut on_edit = on_edit.filter(|_| metrics.wer);
        let mut chosen = String::new();
        let mut choose = |kind, said: &str, heard: &str| {
            append(&mut chosen, said);
            on_edit.iter_mut().for_each(|on_edit| on_edit(kind, said, heard));
        };
        let stretches = reference.pieces.iter().map(Piece::readings);
        let stretches = stretches.map(|readings| readings.iter().map(String::as_str));
        let words = self.flexible_words(stretches, hypothesis, Some(&mut choose));
        Scored {
            words: metrics.wer.then_some(words),
            chars: self.chars(&chosen, hypothesis, metrics),
        }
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
            false => self.plain.words(reference, hypothesis, on_edit),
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
        let (mut counts, interner) = (Counts::default(), &mut self.plain.interner);
        flexible::align(reference, hypothesis, self.forgiven, interner, |kind, said, heard| {
            counts.record(kind);
            on_edit.iter_mut().for_each(|on_edit| on_edit(kind, said, heard));
        });
        counts
    }

    fn chars(&mut self, reference: &str, hypothesis: &str, metrics: Metrics) -> Option<Counts> {
        metrics.cer.then(|| self.plain.chars(reference, hypothesis, self.forgiven.half_spaces))
    }
}

impl Drop for Comparer {
    fn drop(&mut self) {
        // A thread that is ending has no use for them.
        let _ = SPARE.try_with(|spare| spare.replace(std::mem::take(&mut self.plain)));
    }
}
