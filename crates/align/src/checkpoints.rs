//! Long pairs in one sweep, which keeps a few columns. The path is then traced back from each of
//! them to the one before, within the narrow band that the known end leaves. That is about half
//! the work of [`crate::long`], and as exact, but settles ties in its own way.

use std::ops::Range;

use crate::alignment::{EditKind, Mistake};
use crate::band::Band;
use crate::column::{BLOCK, Kernel, bit};
use crate::limit::{self, Exceeded};
use crate::occurrences::Occurrences;
use crate::symbols::renumbered;
use crate::trace::Pair;

const MOST_CHECKPOINTS: usize = 256;
/// A stretch of so many columns is kept whole.
const KEPT_COLUMNS: usize = 4 * BLOCK;

/// The mistakes of a trimmed pair, last first, unless they number more than `most`.
pub fn align(pair: &Pair, kernel: Kernel, most: usize) -> Option<Vec<Mistake>> {
    let (reference, hypothesis, alphabet) = renumbered(pair.reference, pair.hypothesis);
    let (rows, columns, most) = (reference.len(), hypothesis.len(), most.min(pair.longest()));
    if rows.abs_diff(columns) > most {
        return None;
    }
    let occurrences = Occurrences::new(&reference, alphabet);
    let mut mistakes = limit::search(rows.abs_diff(columns), columns, |limit| {
        let mut tracer = Tracer {
            pair: Pair::new(&reference, &hypothesis),
            occurrences: &occurrences,
            kernel,
            mistakes: Vec::new(),
            kept: Vec::new(),
            kept_columns: Vec::new(),
        };
        match tracer.trace(Band::new(0..rows, columns, limit.min(most)), 0..columns) {
            Ok(Cell { row, .. }) => {
                let deleted = (0..row).rev().map(|at| Mistake { kind: EditKind::Delete, at });
                tracer.mistakes.extend(deleted);
                Ok(Some(tracer.mistakes))
            }
            Err(_) if limit >= most => Ok(None),
            Err(exceeded) => Err(exceeded),
        }
    })?;
    mistakes.iter_mut().for_each(|mistake| mistake.at += pair.offset);
    Some(mistakes)
}

/// Where the path crosses a column, and what it has cost up to there.
struct Cell {
    row: usize,
    cost: usize,
}

struct Tracer<'a> {
    pair: Pair<'a>,
    occurrences: &'a Occurrences,
    kernel: Kernel,
    mistakes: Vec<Mistake>,
    /// The rises and falls of the stretch in hand, and each column's first block and place in them.
    kept: Vec<[u64; 2]>,
    kept_columns: Vec<(usize, Range<usize>)>,
}

impl Tracer<'_> {
    /// Traces from the cell that `band` aims at back to its present column.
    fn trace(&mut self, mut band: Band, columns: Range<usize>) -> Result<Cell, Exceeded> {
        if columns.len() <= KEPT_COLUMNS {
            return self.trace_kept(band, columns);
        }
        let width = columns.len().div_ceil(MOST_CHECKPOINTS).next_multiple_of(KEPT_COLUMNS);
        let mut checkpoints = Vec::new();
        for start in columns.clone().step_by(width) {
            let stretch = start..columns.end.min(start + width);
            checkpoints.push((band.clone(), stretch.clone()));
            band.sweep(&self.pair.hypothesis[stretch], self.occurrences, self.kernel, |_| ())
                .map_err(|Exceeded(done)| Exceeded(start + done))?;
        }
        let (row, cost) = band.last_cell();
        checkpoints.into_iter().try_rfold(Cell { row, cost }, |end, (mut band, stretch)| {
            band.aim(end.row, stretch.len(), end.cost);
            self.trace(band, stretch)
        })
    }

    fn trace_kept(&mut self, mut band: Band, columns: Range<usize>) -> Result<Cell, Exceeded> {
        let Self { kept, kept_columns, mistakes, pair, .. } = self;
        kept.clear();
        kept_columns.clear();
        let mut keep = |band: &Band| {
            kept_columns.push((band.first_block, kept.len()..kept.len() + band.rises.len()));
            kept.extend(band.rises.iter().zip(&band.falls).map(|(&rises, &falls)| [rises, falls]));
        };
        keep(&band);
        let heard = &pair.hypothesis[columns];
        band.sweep(heard, self.occurrences, self.kernel, keep)?;
        let is_set = |side: usize, row: usize, column: usize| {
            let (first_block, place) = &kept_columns[column];
            let block = kept[place.clone()].get(row / BLOCK - first_block);
            block.is_some_and(|block| bit(block[side], row))
        };
        let ((mut row, cost), mut column, before) = (band.last_cell(), heard.len(), mistakes.len());
        while column > 0 {
            let kind = if row > 0 && is_set(0, row - 1, column) {
                EditKind::Delete
            } else if row == 0 || is_set(1, row - 1, column - 1) {
                EditKind::Insert
            } else if pair.reference[row - 1] != heard[column - 1] {
                EditKind::Substitute
            } else {
                EditKind::Equal
            };
            row -= usize::from(kind != EditKind::Insert);
            column -= usize::from(kind != EditKind::Delete);
            if kind != EditKind::Equal {
                mistakes.push(Mistake { kind, at: row });
            }
        }
        Ok(Cell { row, cost: cost - (mistakes.len() - before) })
    }
}
