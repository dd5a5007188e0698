//! Error counts. They add, and a rate is made only from a sum.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use asrmark_align::{Alignment, EditKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Errors in words or in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub substitutions: u64,
    pub deletions: u64,
    pub insertions: u64,
    /// The length of the reference.
    pub reference: u64,
}

impl Counts {
    pub fn errors(&self) -> u64 {
        self.substitutions + self.deletions + self.insertions
    }

    /// Errors over the reference's length. It can exceed 1, and there is none over no reference.
    pub fn rate(&self) -> Option<f64> {
        (self.reference > 0).then(|| self.errors() as f64 / self.reference as f64)
    }

    pub(super) fn of(alignment: Alignment, reference: usize) -> Self {
        let [substitutions, deletions, insertions] = alignment.counts();
        Self { substitutions, deletions, insertions, reference: reference as u64 }
    }

    pub(super) fn record(&mut self, kind: EditKind) {
        self.substitutions += u64::from(kind == EditKind::Substitute);
        self.deletions += u64::from(kind == EditKind::Delete);
        self.insertions += u64::from(kind == EditKind::Insert);
        self.reference += u64::from(kind != EditKind::Insert);
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.substitutions += other.substitutions;
        self.deletions += other.deletions;
        self.insertions += other.insertions;
        self.reference += other.reference;
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}

/// Which error rates to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metrics {
    pub wer: bool,
    pub cer: bool,
}

impl Metrics {
    pub const BOTH: Self = Self { wer: true, cer: true };
    pub const WER: Self = Self { wer: true, cer: false };
    pub const CER: Self = Self { wer: false, cer: true };
}

impl Default for Metrics {
    fn default() -> Self {
        Self::BOTH
    }
}

/// One pair's counts, for the metrics that were asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scored {
    pub words: Option<Counts>,
    pub chars: Option<Counts>,
}
