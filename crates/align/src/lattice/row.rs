//! The cost of reaching one node of the reference, for each number of parts taken.
//!
//! A row holds only the columns that are within a limit. Each cost is that of some real path, and
//! it is exact on every cheapest path. A row already allows for insertions, and still does after a
//! deletion or a substitution, so the columns of the next row do not depend on each other. Only a
//! match lowers the costs to its right.

use std::ops::Range;

use super::{MAX_PARTS, Parts};

/// More than any limit, with room to add to it.
const UNREACHED: u32 = u32::MAX / 2;
/// Costs are lowered this many columns at a time. So many always hold the end of a word.
const STRIDE: usize = 2 * MAX_PARTS;

/// The cells that are still of interest.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub last_column: usize,
    pub limit: u32,
}

#[derive(Clone, Default)]
pub struct Row {
    first: usize,
    costs: Vec<u32>,
}

impl Row {
    /// The row of node 0.
    pub fn start(parts: &Parts) -> Self {
        let inserted = parts.word_of.iter().map(|word| word + 1);
        Self { first: 0, costs: std::iter::once(0).chain(inserted).collect() }
    }

    pub fn columns(&self) -> Range<usize> {
        self.first..self.first + self.costs.len()
    }

    #[inline(always)]
    pub fn cost(&self, column: usize) -> u32 {
        self.costs.get(column.wrapping_sub(self.first)).copied().unwrap_or(UNREACHED)
    }

    /// The row after one more word, deleted or substituted.
    #[inline(always)]
    pub fn after_wrong_word(&self, parts: &Parts) -> Self {
        if self.costs.is_empty() {
            return Self::default();
        }
        let columns = self.first..parts.word_ends(self.columns().end - 1).end;
        let cheapest = |column| {
            let starts = parts.word_starts(column).chain([column]);
            starts.fold(UNREACHED, |cheapest, start| self.cost(start).min(cheapest)) + 1
        };
        let mut costs = Vec::with_capacity(columns.len() + STRIDE);
        costs.extend(columns.clone().take(2).map(cheapest));
        // Away from the ends, words of one or two parts are done by vector instructions.
        let depths = parts.depths.get(self.first + 1..).unwrap_or_default();
        costs.extend(self.costs.array_windows().zip(depths).map(|(&[far, near, own], &depth)| {
            own.min(near).min(if depth > 0 { far } else { UNREACHED }) + 1
        }));
        costs.extend(columns.clone().skip(costs.len()).map(cheapest));
        for &column in parts.deep_ends(columns) {
            costs[column - self.first] = cheapest(column);
        }
        Self { first: self.first, costs }
    }

    /// Takes the cheaper of two rows in each column.
    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        if self.costs.is_empty() {
            *self = other;
        } else if !other.costs.is_empty() {
            let own = self.cover(other.columns());
            own.iter_mut().zip(other.costs).for_each(|(own, other)| *own = other.min(*own));
        }
    }

    /// Lowers a cell to `cost`, and those that insertions reach from it.
    #[inline(always)]
    pub fn improve(&mut self, column: usize, cost: u32, parts: &Parts, bounds: Bounds) {
        if cost >= self.cost(column) || cost > bounds.limit || column > bounds.last_column {
            return;
        }
        self.cover(column..column + 1)[0] = cost;
        let words = &parts.word_of[column..bounds.last_column];
        let Some(first_word) = words.first() else { return };
        let inserted = |word: &u32| cost + 1 + (word - first_word);
        let start = column + 1 - self.first;
        let beyond = words.iter().skip(self.costs.len() - start).map(inserted);
        let held = self.costs.len().min(start + words.len());
        self.costs.extend(beyond.take_while(|&cost| cost <= bounds.limit));

        let (strides, rest) = self.costs[start..held].as_chunks_mut::<STRIDE>();
        let done = strides.len() * STRIDE;
        for (cells, words) in strides.iter_mut().zip(words.as_chunks::<STRIDE>().0) {
            let lowered = std::array::from_fn(|at| inserted(&words[at]).min(cells[at]));
            if std::mem::replace(cells, lowered) == lowered {
                return;
            }
        }
        rest.iter_mut()
            .zip(&words[done..])
            .for_each(|(cell, word)| *cell = inserted(word).min(*cell));
    }

    /// Drops the columns at either end that are out of bounds.
    #[inline(always)]
    pub fn trim(&mut self, bounds: Bounds) {
        self.costs.truncate((bounds.last_column + 1).saturating_sub(self.first));
        let is_live = |&cost: &u32| cost <= bounds.limit;
        self.costs.truncate(self.costs.iter().rposition(is_live).map_or(0, |last| last + 1));
        let dead = self.costs.iter().position(is_live).unwrap_or(0);
        // Moving the row costs as much as computing it, so a few cells over the limit may stay.
        if dead > self.costs.len() / 16 {
            self.costs.drain(..dead);
            self.first += dead;
        }
    }

    /// The cells of these columns, added if need be.
    #[inline(always)]
    fn cover(&mut self, columns: Range<usize>) -> &mut [u32] {
        if self.costs.is_empty() {
            self.first = columns.start;
        } else if columns.start < self.first {
            self.costs.splice(..0, std::iter::repeat_n(UNREACHED, self.first - columns.start));
            self.first = columns.start;
        }
        if self.costs.len() < columns.end - self.first {
            self.costs.resize(columns.end - self.first, UNREACHED);
        }
        &mut self.costs[columns.start - self.first..columns.end - self.first]
    }
}
