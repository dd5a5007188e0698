//! Comparing a hypothesis with its reference: counts and diffs, from one alignment.

mod batch;
mod comparer;
mod compounds;
mod counts;
mod cuts;
mod flexible;
mod letters;
mod neighbours;
mod plain;
mod reference;
pub(crate) mod scan;
mod scorer;
#[cfg(test)]
mod tests;
mod word_aligner;

pub use asrmark_align::EditKind;
pub use batch::score_pairs;
pub use comparer::Comparer;
pub use counts::{Counts, Metrics, Scored};
pub use reference::{Piece, Prepared, Reference};
use schemars::JsonSchema;
pub use scorer::{BothPrepared, BothRules, Scorer};
use serde::{Deserialize, Serialize};

use crate::rules::Rules;

/// The longest text that is compared as one: some five million English words. Readers refuse more.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// Is called with each edit's kind, reference word and hypothesis words, in order.
type OnEdit<'a> = &'a mut dyn FnMut(EditKind, &str, &str);

/// One step of an alignment. The side that it lacks is empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    pub kind: EditKind,
    pub reference: String,
    pub hypothesis: String,
}

/// The normalised words of a pair, aligned as they are counted.
pub fn diff(rules: &Rules, reference: Reference, hypothesis: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let (reference, hypothesis) = Prepared::with_hypothesis(rules, reference, hypothesis);
    Comparer::new(rules).compare(&reference, &hypothesis, Metrics::WER, |kind, said, heard| {
        edits.push(Edit { kind, reference: said.into(), hypothesis: heard.into() });
    });
    edits
}

impl Prepared {
    pub(crate) fn has_alternatives(&self) -> bool {
        !self.pieces.is_empty()
    }
}
