//! Exact edit distance and alignment over symbol sequences.
//!
//! [`Aligner`] aligns two sequences at unit costs in linear memory. Where several alignments tie
//! it gives the one that rapidfuzz gives, and so jiwer, at any length. [`lattice`] does
//! the same for texts that can be read in more than one way.

mod alignment;
mod band;
mod column;
pub mod lattice;
mod limit;
mod long;
mod occurrences;
mod short;
mod symbols;
#[cfg(test)]
mod tests;
pub mod threads;
mod trace;

pub use alignment::{Alignment, EditKind, Run};
pub use symbols::Interner;

use alignment::Mistake;

/// A word's number from an [`Interner`], or a code point. Tables are indexed by it.
pub type Symbol = u32;

/// Aligns pairs one after another, reusing its buffers.
#[derive(Default)]
pub struct Aligner {
    short: short::ShortAligner,
    mistakes: Vec<Mistake>,
}

impl Aligner {
    pub fn align(&mut self, reference: &[Symbol], hypothesis: &[Symbol]) -> Alignment<'_> {
        self.mistakes.clear();
        let pair = trace::Pair::new(reference, hypothesis).trimmed();
        if short::fits(&pair) {
            self.short.align(&pair, &mut self.mistakes);
        } else {
            self.mistakes = long::align(&pair, column::Kernel::fastest());
        }
        Alignment::new(&self.mistakes, reference.len())
    }
}
