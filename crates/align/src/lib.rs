//! Exact edit distance and alignment over symbol sequences.
//!
//! [`Aligner`] aligns two sequences at unit costs in linear memory. Where several alignments tie
//! it gives the one that rapidfuzz gives, and so jiwer, at any length. [`lattice`] does
//! the same for texts that can be read in more than one way.
//!
//! It has kernels of its own because it must settle ties exactly so, and aligning is most of the
//! time that scoring takes.
//!
//! ```
//! let mut aligner = asrmark_align::Aligner::default();
//! let alignment = aligner.align_words("open the gate".split(' '), "open a gate now".split(' '));
//! assert_eq!(alignment.counts(), [1, 0, 1]); // Substitutions, deletions, insertions.
//! ```

mod alignment;
pub mod all_pairs;
pub mod assignment;
mod band;
mod checkpoints;
mod column;
pub mod lattice;
mod limit;
mod long;
mod occurrences;
mod short;
mod symbols;
#[cfg(test)]
mod tests;
mod thread_aligner;
pub mod threads;
pub mod timed;
mod trace;

pub use alignment::{Alignment, EditKind, Run};
pub use symbols::Interner;
pub use thread_aligner::ThreadAligner;

use alignment::Mistake;

/// A word's number from an [`Interner`], or a code point. Tables are indexed by it.
pub type Symbol = u32;

/// Aligns pairs one after another, reusing its buffers.
#[derive(Default)]
pub struct Aligner {
    interner: Interner,
    reference: Vec<Symbol>,
    hypothesis: Vec<Symbol>,
    short: short::ShortAligner,
    mistakes: Vec<Mistake>,
}

impl Aligner {
    /// Aligns the reference and the hypothesis that `fill` writes to two empty lists.
    #[inline]
    pub fn align(
        &mut self,
        fill: impl FnOnce(&mut Vec<Symbol>, &mut Vec<Symbol>),
    ) -> Alignment<'_> {
        self.reference.clear();
        self.hypothesis.clear();
        fill(&mut self.reference, &mut self.hypothesis);
        self.align_filled()
    }

    pub fn align_words<'a>(
        &mut self,
        reference: impl Iterator<Item = &'a str>,
        hypothesis: impl Iterator<Item = &'a str>,
    ) -> Alignment<'_> {
        self.fill_words(reference, hypothesis);
        self.align_filled()
    }

    /// As [`Self::align`], but in a long pair it takes any of the alignments that tie, in half the
    /// time. `None` if they have more than `most` errors.
    #[inline]
    pub fn align_any(
        &mut self,
        most: usize,
        fill: impl FnOnce(&mut Vec<Symbol>, &mut Vec<Symbol>),
    ) -> Option<Alignment<'_>> {
        self.reference.clear();
        self.hypothesis.clear();
        fill(&mut self.reference, &mut self.hypothesis);
        self.align_filled_any(most)
    }

    /// As [`Self::align_any`], for words and with no limit.
    pub fn align_words_any<'a>(
        &mut self,
        reference: impl Iterator<Item = &'a str>,
        hypothesis: impl Iterator<Item = &'a str>,
    ) -> Alignment<'_> {
        self.fill_words(reference, hypothesis);
        self.align_filled_any(usize::MAX).expect("there is no limit")
    }

    fn fill_words<'a>(
        &mut self,
        reference: impl Iterator<Item = &'a str>,
        hypothesis: impl Iterator<Item = &'a str>,
    ) {
        self.interner.clear();
        self.reference.clear();
        self.hypothesis.clear();
        self.reference.extend(reference.map(|word| self.interner.intern(word.as_bytes())));
        // Words that the reference lacks match nothing, so they need not be told apart.
        let unknown = self.interner.count() as Symbol;
        let known = |word: &str| self.interner.find(word.as_bytes()).unwrap_or(unknown);
        self.hypothesis.extend(hypothesis.map(known));
    }

    fn align_filled_any(&mut self, most: usize) -> Option<Alignment<'_>> {
        let pair = trace::Pair::new(&self.reference, &self.hypothesis).trimmed();
        if pair.is_traced_whole(pair.longest()) {
            self.align_filled();
        } else {
            self.mistakes = checkpoints::align(&pair, column::Kernel::fastest(), most)?;
        }
        (self.mistakes.len() <= most).then(|| Alignment::new(&self.mistakes, self.reference.len()))
    }

    fn align_filled(&mut self) -> Alignment<'_> {
        self.mistakes.clear();
        let pair = trace::Pair::new(&self.reference, &self.hypothesis).trimmed();
        if short::fits(&pair) {
            self.short.align(&pair, &mut self.mistakes);
        } else {
            self.mistakes = long::align(&pair, column::Kernel::fastest());
        }
        Alignment::new(&self.mistakes, self.reference.len())
    }
}
