//! Long pairs in linear memory: find where a cheapest path crosses the middle column, and align
//! the two sides apart (Hirschberg, "A linear space algorithm for computing maximal common
//! subsequences", 1975).

use std::ops::Range;
use std::sync::OnceLock;

use crate::Symbol;
use crate::alignment::Mistake;
use crate::band::Band;
use crate::column::{BLOCK, Kernel, bit};
use crate::limit::{self, Exceeded};
use crate::occurrences::Occurrences;
use crate::symbols::renumbered;
use crate::trace::Pair;

/// Bands with fewer cells are not worth handing to another thread. Small texts never have so many.
const MIN_SHARED_CELLS: usize = 1 << 26;

/// The mistakes of a trimmed pair, last first.
pub fn align(pair: &Pair, kernel: Kernel) -> Vec<Mistake> {
    let (reference, hypothesis, alphabet) = renumbered(pair.reference, pair.hypothesis);
    let forward = Occurrences::new(&reference, alphabet);
    let backward = OnceLock::new();
    let table = Table { reference: &reference, alphabet, forward, backward, kernel };
    let mut mistakes = table.align(&Pair::new(&reference, &hypothesis), None);
    mistakes.iter_mut().for_each(|mistake| mistake.at += pair.offset);
    mistakes
}

struct Table<'a> {
    reference: &'a [Symbol],
    alphabet: usize,
    forward: Occurrences,
    /// Of the reversed reference.
    backward: OnceLock<Occurrences>,
    kernel: Kernel,
}

/// Where a cheapest path crosses the middle column, and what it costs on either side.
struct Crossing {
    row: usize,
    before: usize,
    after: usize,
}

impl Table<'_> {
    fn align(&self, pair: &Pair, distance: Option<usize>) -> Vec<Mistake> {
        let pair = &pair.trimmed();
        if pair.is_traced_whole(distance.unwrap_or(pair.longest())) {
            return within_some_limit(pair, distance, |limit| self.trace(pair, limit));
        }
        let crossing = within_some_limit(pair, distance, |limit| self.cross(pair, limit));
        let (first, second) = pair.split_at(crossing.row, pair.hypothesis.len() / 2);
        let (mut mistakes, earlier) = both(
            band_cells(pair, crossing.before + crossing.after),
            || self.align(&second, Some(crossing.after)),
            || self.align(&first, Some(crossing.before)),
        );
        mistakes.extend(earlier);
        mistakes
    }

    /// Keeps every column of the band, and traces back through them.
    fn trace(&self, pair: &Pair, limit: usize) -> Result<Vec<Mistake>, Exceeded> {
        let mut kept: Vec<[u64; 2]> = Vec::new();
        let mut columns: Vec<(usize, Range<usize>)> = vec![(0, 0..0)];
        let mut band = Band::new(rows(pair), pair.hypothesis.len(), limit);
        band.sweep(pair.hypothesis, &self.forward, self.kernel, |band| {
            columns.push((band.first_block, kept.len()..kept.len() + band.rises.len()));
            kept.extend(band.rises.iter().zip(&band.falls).map(|(&rises, &falls)| [rises, falls]));
        })?;
        let is_set = |side: usize, row: usize, column: usize| {
            let (row, (first_block, place)) = (pair.offset + row, &columns[column]);
            let block = kept[place.clone()].get(row / BLOCK - first_block);
            block.is_some_and(|block| bit(block[side], row))
        };
        let mut mistakes = Vec::new();
        pair.trace(|r, c| is_set(0, r, c), |r, c| is_set(1, r, c), &mut mistakes);
        Ok(mistakes)
    }

    /// The first of the cheapest crossings.
    fn cross(&self, pair: &Pair, limit: usize) -> Result<Crossing, Exceeded> {
        let (columns, length) = (pair.hypothesis.len(), self.reference.len());
        let (left, right) = pair.hypothesis.split_at(columns / 2);
        let half = |rows, symbols: &[Symbol], occurrences| {
            let mut band = Band::new(rows, columns, limit);
            band.sweep(symbols, occurrences, self.kernel, |_| ()).map(|()| band.distances())
        };
        let backward = self.backward.get_or_init(|| self.reversed_occurrences());
        let flipped = length - rows(pair).end..length - pair.offset;
        let (before, after) = both(
            band_cells(pair, limit),
            || half(rows(pair), left, &self.forward),
            || half(flipped, &reversed(right), backward),
        );
        let ((rows_before, before), (rows_after, after)) = (before?, after?);
        let crossings = rows_before.zip(before).filter_map(|(row, before)| {
            let after = *after.get((length - row).checked_sub(rows_after.start)?)?;
            Some(Crossing { row: row - pair.offset, before, after })
        });
        let cost = |crossing: &Crossing| crossing.before + crossing.after;
        match crossings.min_by_key(cost) {
            Some(best) if cost(&best) <= limit => Ok(best),
            best => Err(Exceeded(columns * limit / best.as_ref().map_or(2 * limit, cost))),
        }
    }

    fn reversed_occurrences(&self) -> Occurrences {
        Occurrences::new(&reversed(self.reference), self.alphabet)
    }
}

/// Runs `attempt` under the known distance, or else under rising limits until one is enough.
fn within_some_limit<T>(
    pair: &Pair,
    distance: Option<usize>,
    attempt: impl Fn(usize) -> Result<T, Exceeded>,
) -> T {
    let floor = pair.reference.len().abs_diff(pair.hypothesis.len());
    limit::search(floor, pair.hypothesis.len(), |limit| {
        attempt(distance.unwrap_or(limit.min(pair.longest())))
    })
}

fn rows(pair: &Pair) -> Range<usize> {
    pair.offset..pair.offset + pair.reference.len()
}

fn band_cells(pair: &Pair, limit: usize) -> usize {
    pair.hypothesis.len() * pair.reference.len().min(limit)
}

fn reversed(symbols: &[Symbol]) -> Vec<Symbol> {
    symbols.iter().rev().copied().collect()
}

fn both<T: Send>(
    cells: usize,
    a: impl FnOnce() -> T + Send,
    b: impl FnOnce() -> T + Send,
) -> (T, T) {
    if cells < MIN_SHARED_CELLS { (a(), b()) } else { rayon::join(a, b) }
}
