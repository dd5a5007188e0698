//! The result of aligning a pair.

use std::iter;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What became of a reference word, or where a hypothesis word came from.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum EditKind {
    Equal,
    Substitute,
    Delete,
    Insert,
}

impl EditKind {
    /// How many reference and hypothesis symbols one such edit covers.
    fn widths(self) -> (usize, usize) {
        (usize::from(self != Self::Insert), usize::from(self != Self::Delete))
    }
}

/// An edit other than `Equal`, and the place in the reference where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    pub kind: EditKind,
    pub at: usize,
}

/// Neighbouring edits of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub kind: EditKind,
    pub reference: Range<usize>,
    pub hypothesis: Range<usize>,
}

/// A cheapest way to turn a reference into a hypothesis.
#[derive(Clone, Copy, Debug)]
pub struct Alignment<'a> {
    /// Last first, as tracing back finds them.
    mistakes: &'a [Mistake],
    reference_len: usize,
}

impl<'a> Alignment<'a> {
    pub(crate) fn new(mistakes: &'a [Mistake], reference_len: usize) -> Self {
        Self { mistakes, reference_len }
    }

    pub fn reference_len(&self) -> usize {
        self.reference_len
    }

    /// The numbers of substitutions, deletions and insertions.
    pub fn counts(&self) -> [u64; 3] {
        let kinds = [EditKind::Substitute, EditKind::Delete, EditKind::Insert];
        self.mistakes.iter().fold([0; 3], |counts, mistake| {
            std::array::from_fn(|index| counts[index] + u64::from(mistake.kind == kinds[index]))
        })
    }

    /// The longest runs that together cover both sequences, in order.
    pub fn runs(self) -> impl Iterator<Item = Run> + 'a {
        let mut mistakes = self.mistakes.iter().rev().peekable();
        let (mut row, mut column) = (0, 0);
        iter::from_fn(move || {
            let start = (row, column);
            let next = mistakes.peek().map_or(self.reference_len, |m| m.at);
            let kind = if next > row { EditKind::Equal } else { mistakes.peek()?.kind };
            column += next - row;
            row = next;
            while mistakes.next_if(|m| m.kind == kind && m.at == row).is_some() {
                row += kind.widths().0;
                column += kind.widths().1;
            }
            Some(Run { kind, reference: start.0..row, hypothesis: start.1..column })
        })
    }
}
