//! The choice among equally cheap alignments.
//!
//! The distance table has a row for each reference symbol and a column for each hypothesis
//! symbol. Common ends are taken as equal, the start first. Tracing back from the last cell then
//! prefers a deletion, a substitution, an insertion and a match, in that order.

use crate::Symbol;
use crate::alignment::{EditKind, Mistake};

/// A stretch of the reference and the stretch of the hypothesis to align it with.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub reference: &'a [Symbol],
    pub hypothesis: &'a [Symbol],
    /// Where this stretch starts in the whole reference.
    pub offset: usize,
}

impl<'a> Pair<'a> {
    pub fn new(reference: &'a [Symbol], hypothesis: &'a [Symbol]) -> Self {
        Self { reference, hypothesis, offset: 0 }
    }

    /// The pair without its common start and end.
    pub fn trimmed(&self) -> Self {
        let start = self.reference.iter().zip(self.hypothesis).take_while(|(r, h)| r == h).count();
        let rest = self.split_at(start, start).1;
        let ends = rest.reference.iter().rev().zip(rest.hypothesis.iter().rev());
        let end = ends.take_while(|(r, h)| r == h).count();
        rest.split_at(rest.reference.len() - end, rest.hypothesis.len() - end).0
    }

    pub fn split_at(&self, row: usize, column: usize) -> (Self, Self) {
        let (upper, lower) = self.reference.split_at(row);
        let (left, right) = self.hypothesis.split_at(column);
        (
            Self { reference: upper, hypothesis: left, offset: self.offset },
            Self { reference: lower, hypothesis: right, offset: self.offset + row },
        )
    }

    /// The greatest distance that sequences of these lengths can have.
    pub fn longest(&self) -> usize {
        self.reference.len().max(self.hypothesis.len())
    }

    /// Whether the table is traced whole rather than cut in two. Cutting settles ties, so these
    /// bounds are rapidfuzz's.
    pub fn is_traced_whole(&self, max_distance: usize) -> bool {
        let (rows, columns) = (self.reference.len(), self.hypothesis.len());
        rows <= 64 || columns < 10 || rows.min(2 * max_distance + 1) * columns < 1 << 22
    }

    /// Appends the pair's mistakes, last first. Given the index of a reference symbol and a
    /// column, `rises` and `falls` say how the distance changes on taking that symbol.
    #[inline(always)]
    pub fn trace(
        &self,
        rises: impl Fn(usize, usize) -> bool,
        falls: impl Fn(usize, usize) -> bool,
        mistakes: &mut Vec<Mistake>,
    ) {
        let mut note = |kind, row| mistakes.push(Mistake { kind, at: self.offset + row });
        let (mut row, mut column) = (self.reference.len(), self.hypothesis.len());
        while row > 0 && column > 0 {
            if rises(row - 1, column) {
                row -= 1;
                note(EditKind::Delete, row);
                continue;
            }
            column -= 1;
            if falls(row - 1, column) {
                note(EditKind::Insert, row);
                continue;
            }
            row -= 1;
            if self.reference[row] != self.hypothesis[column] {
                note(EditKind::Substitute, row);
            }
        }
        (0..row).rev().for_each(|row| note(EditKind::Delete, row));
        (0..column).for_each(|_| note(EditKind::Insert, 0));
    }
}
