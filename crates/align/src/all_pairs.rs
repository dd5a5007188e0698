//! The distance from each of some sequences to each of some others, without their alignments.

use crate::column::{BLOCK, Kernel};
use crate::occurrences::Occurrences;
use crate::{Symbol, threads};

/// Under this many blocks, a vector is mostly padding.
const MIN_VECTOR_BLOCKS: usize = 4;

/// A row for each of `references`, with a distance for each of `hypotheses`. Every symbol is below
/// `alphabet`.
pub fn distances(
    references: &[&[Symbol]],
    hypotheses: &[&[Symbol]],
    alphabet: usize,
) -> Vec<Vec<usize>> {
    let mut table = vec![vec![0; hypotheses.len()]; references.len()];
    // The longer of a pair gives the rows, since a step takes many rows but only one column.
    for (row, said) in references.iter().enumerate() {
        let rows = Rows::new(said, alphabet);
        for (column, heard) in hypotheses.iter().enumerate() {
            if heard.len() <= said.len() {
                table[row][column] = rows.distance(heard);
            }
        }
    }
    for (column, heard) in hypotheses.iter().enumerate() {
        let rows = Rows::new(heard, alphabet);
        for (row, said) in references.iter().enumerate() {
            if said.len() < heard.len() {
                table[row][column] = rows.distance(said);
            }
        }
    }
    table
}

struct Rows {
    count: usize,
    occurrences: Occurrences,
    kernel: Kernel,
}

impl Rows {
    fn new(symbols: &[Symbol], alphabet: usize) -> Self {
        let is_short = symbols.len().div_ceil(BLOCK) < MIN_VECTOR_BLOCKS;
        let kernel = if is_short { Kernel::SCALAR } else { Kernel::fastest() };
        Self { count: symbols.len(), occurrences: Occurrences::new(symbols, alphabet), kernel }
    }

    /// Sweeps the whole table: most pairs are unrelated, so a band would leave little out.
    fn distance(&self, columns: &[Symbol]) -> usize {
        let blocks = self.count.div_ceil(BLOCK).next_multiple_of(self.kernel.lanes);
        let mut buffer = vec![0; 3 * blocks];
        let (rises, rest) = buffer.split_at_mut(blocks);
        let (falls, zeros) = rest.split_at_mut(blocks);
        rises.fill(!0);
        for columns in columns.chunks(BLOCK * BLOCK) {
            threads::stop_if_cancelled();
            for &symbol in columns {
                let advance = |equal: &[u64]| self.kernel.advance(equal, rises, falls);
                self.occurrences.visit(symbol, 0, zeros, advance);
            }
        }
        let (whole, part) = (self.count / BLOCK, (1 << (self.count % BLOCK)) - 1);
        let ones = |bits: &[u64]| {
            let blocks = bits[..whole].iter().copied().chain(bits.get(whole).map(|it| it & part));
            blocks.map(|block| block.count_ones() as usize).sum::<usize>()
        };
        columns.len() + ones(rises) - ones(falls)
    }
}
