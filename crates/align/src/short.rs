//! Short pairs, such as utterances. A column fits in a few registers, and nothing is allocated,
//! whereas [`crate::long`] builds tables for each pair.

use crate::alignment::Mistake;
use crate::column::{BLOCK, Carry, bit};
use crate::trace::Pair;

const MAX_BLOCKS: usize = 4;

pub fn fits(pair: &Pair) -> bool {
    pair.hypothesis.is_empty()
        || pair.reference.len() <= MAX_BLOCKS * BLOCK && pair.is_traced_whole(pair.longest())
}

#[derive(Default)]
pub struct ShortAligner {
    /// For each symbol, the rows that hold it. All zero between pairs.
    rows_of: Vec<[u64; MAX_BLOCKS]>,
    /// For each column and block, the rises and the falls.
    columns: Vec<[u64; 2]>,
}

impl ShortAligner {
    pub fn align(&mut self, pair: &Pair, mistakes: &mut Vec<Mistake>) {
        if pair.reference.is_empty() || pair.hypothesis.is_empty() {
            return pair.trace(|_, _| true, |_, _| false, mistakes);
        }
        let largest = pair.reference.iter().fold(0, |a, &b| a.max(b)) as usize;
        if largest + 1 >= self.rows_of.len() {
            self.rows_of = vec![[0; MAX_BLOCKS]; (largest + 2).next_power_of_two()];
        }
        match pair.reference.len().div_ceil(BLOCK) {
            1 => self.align_blocks::<1>(pair, mistakes),
            2 => self.align_blocks::<2>(pair, mistakes),
            3 => self.align_blocks::<3>(pair, mistakes),
            _ => self.align_blocks::<MAX_BLOCKS>(pair, mistakes),
        }
    }

    fn align_blocks<const BLOCKS: usize>(&mut self, pair: &Pair, mistakes: &mut Vec<Mistake>) {
        let block_of = |row: usize| if BLOCKS == 1 { 0 } else { row / BLOCK };
        for (row, &symbol) in pair.reference.iter().enumerate() {
            self.rows_of[symbol as usize][block_of(row)] |= 1 << (row % BLOCK);
        }
        let needed = (pair.hypothesis.len() + 1) * BLOCKS;
        if self.columns.len() < needed {
            self.columns.resize(needed, [0; 2]);
        }
        let (columns, _) = self.columns[..needed].as_chunks_mut::<BLOCKS>();
        let absent = self.rows_of.len() - 1;
        let mut column = [[!0, 0]; BLOCKS];
        columns[0] = column;
        for (&symbol, kept) in pair.hypothesis.iter().zip(&mut columns[1..]) {
            let equal = &self.rows_of[(symbol as usize).min(absent)];
            let mut carry = Carry::TOP;
            for ([rises, falls], &equal) in column.iter_mut().zip(equal) {
                carry.advance(equal, rises, falls);
            }
            *kept = column;
        }
        for &symbol in pair.reference {
            self.rows_of[symbol as usize][..BLOCKS].fill(0);
        }
        pair.trace(
            |row, column| bit(columns[column][block_of(row)][0], row),
            |row, column| bit(columns[column][block_of(row)][1], row),
            mistakes,
        );
    }
}
