//! The part of a column that a path of bounded cost can cross (Ukkonen, "Algorithms for
//! approximate string matching", 1985).
//!
//! A cell is live if its distance, plus the difference of the lengths still to align, is within
//! the limit. Live cells are exact. The others hold the cost of some real path, so never too little.

use std::ops::Range;

use crate::column::{BLOCK, Kernel};
use crate::limit::Exceeded;
use crate::occurrences::Occurrences;
use crate::{Symbol, threads};

/// Under this many blocks, carrying between a vector's lanes takes longer than the work it saves.
const MIN_VECTOR_BLOCKS: usize = 7;

#[derive(Clone)]
pub struct Band {
    /// The stretch of the reference; the cell in row `r` has taken the symbols before `r`.
    rows: Range<usize>,
    columns_left: usize,
    limit: usize,
    pub first_block: usize,
    /// The distance in the row above the first block.
    top: usize,
    pub rises: Vec<u64>,
    pub falls: Vec<u64>,
}

impl Band {
    /// The column before the first of `columns`.
    pub fn new(rows: Range<usize>, columns: usize, limit: usize) -> Self {
        // Rows of the first block that precede the stretch cost more the further off they are,
        // so no path gains by starting there.
        let top = rows.start % BLOCK;
        let before = (1 << top) - 1;
        let first_block = rows.start / BLOCK;
        let (rises, falls) = (vec![!before], vec![before]);
        Self { rows, columns_left: columns, limit, first_block, top, rises, falls }
    }

    /// Narrows the band to the paths that reach `row`, `columns` further on, within `limit`.
    pub fn aim(&mut self, row: usize, columns: usize, limit: usize) {
        self.rows = self.rows.start.max(self.first_block * BLOCK)..row;
        (self.columns_left, self.limit) = (columns, limit);
    }

    /// The last row, and its distance in this column.
    pub fn last_cell(&self) -> (usize, usize) {
        (self.rows.end, self.distance(self.rows.end))
    }

    /// Advances through `symbols`, calling `keep` with each new column.
    pub fn sweep(
        &mut self,
        symbols: &[Symbol],
        occurrences: &Occurrences,
        vector: Kernel,
        mut keep: impl FnMut(&Self),
    ) -> Result<(), Exceeded> {
        let mut zeros = Vec::new();
        for (index, symbols) in symbols.chunks(BLOCK).enumerate() {
            threads::stop_if_cancelled();
            self.check(index * BLOCK)?;
            let blocks = self.move_to_live_rows();
            let kernel = if blocks < MIN_VECTOR_BLOCKS { Kernel::SCALAR } else { vector };
            let blocks = blocks.next_multiple_of(kernel.lanes);
            self.rises.resize(blocks, !0);
            self.falls.resize(blocks, 0);
            zeros.resize(blocks, 0);
            for &symbol in symbols {
                occurrences.visit(symbol, self.first_block, &mut zeros, |equal| {
                    kernel.advance(equal, &mut self.rises, &mut self.falls);
                });
                keep(self);
            }
            self.top += symbols.len();
            self.columns_left -= symbols.len();
        }
        self.check(symbols.len())
    }

    /// The rows of the stretch that the band holds, and the distance in each.
    pub fn distances(&self) -> (Range<usize>, Vec<usize>) {
        let start = self.rows.start.max(self.first_block * BLOCK);
        let end = self.rows.end.min((self.first_block + self.rises.len()) * BLOCK);
        let mut distances = vec![self.distance(start)];
        let mut distance = distances[0];
        distances.extend((start..end).map(|row| {
            distance = self.after(distance, row / BLOCK - self.first_block, 1 << (row % BLOCK));
            distance
        }));
        (start..end + 1, distances)
    }

    /// Fails if no cell is live. If any is, the one nearest the last cell's diagonal is.
    fn check(&self, columns_done: usize) -> Result<(), Exceeded> {
        let row = self.goal_row().max(self.rows.start);
        if self.is_live(row, self.distance(row)) { Ok(()) } else { Err(Exceeded(columns_done)) }
    }

    /// Drops the top blocks that have no live cell, and returns how many the next `BLOCK` columns need.
    fn move_to_live_rows(&mut self) -> usize {
        let (goal, mut distance) = (self.goal_row(), self.top);
        let (mut dropped, mut blocks) = (0, 0);
        loop {
            distance = self.after(distance, blocks, !0);
            blocks += 1;
            let row = (self.first_block + blocks) * BLOCK;
            if row >= self.rows.end {
                break;
            }
            if self.is_live(row, distance) {
                continue;
            }
            if row > goal {
                // The live rows end here, and reach at most one further with each column.
                blocks += 1;
                break;
            }
            (dropped, self.top) = (blocks, distance);
        }
        self.first_block += dropped;
        self.rises.drain(..dropped);
        self.falls.drain(..dropped);
        blocks - dropped
    }

    /// Where the last cell's diagonal crosses this column.
    fn goal_row(&self) -> usize {
        self.rows.end.saturating_sub(self.columns_left)
    }

    fn is_live(&self, row: usize, distance: usize) -> bool {
        distance + (row + self.columns_left).abs_diff(self.rows.end) <= self.limit
    }

    fn distance(&self, row: usize) -> usize {
        let blocks = row / BLOCK - self.first_block;
        let above = (0..blocks).fold(self.top, |distance, block| self.after(distance, block, !0));
        self.after(above, blocks, (1 << (row % BLOCK)) - 1)
    }

    /// A distance carried through some rows of a block. Below the band, each row is a deletion.
    fn after(&self, distance: usize, block: usize, rows: u64) -> usize {
        let rises = self.rises.get(block).unwrap_or(&!0) & rows;
        let falls = self.falls.get(block).unwrap_or(&0) & rows;
        distance + rises.count_ones() as usize - falls.count_ones() as usize
    }
}
