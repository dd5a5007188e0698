//! Where each symbol stands in a long reference, in memory that grows with its length alone.

use std::ops::Range;

use crate::Symbol;
use crate::column::{BLOCK, MAX_LANES};

/// A symbol that fills at least one row in this many has a bit set; a rarer one has a list.
const MAX_BIT_SETS: usize = 256;

#[derive(Clone)]
enum Place {
    /// Where its bit set starts.
    Bits(usize),
    List(Range<u32>),
}

pub struct Occurrences {
    places: Vec<Place>,
    bits: Vec<u64>,
    lists: Vec<u32>,
}

impl Occurrences {
    /// Every symbol is below `alphabet`.
    pub fn new(reference: &[Symbol], alphabet: usize) -> Self {
        let mut counts = vec![0u32; alphabet];
        reference.iter().for_each(|&symbol| counts[symbol as usize] += 1);
        let stride = reference.len().div_ceil(BLOCK) + MAX_LANES;
        let (mut blocks, mut listed) = (0, 0);
        let place = |&count: &u32| {
            if count as usize * MAX_BIT_SETS >= reference.len() {
                blocks += stride;
                Place::Bits(blocks - stride)
            } else {
                listed += count;
                Place::List(listed - count..listed - count)
            }
        };
        let mut places: Vec<Place> = counts.iter().map(place).collect();
        let (mut bits, mut lists) = (vec![0; blocks], vec![0; listed as usize]);
        for (row, &symbol) in reference.iter().enumerate() {
            match &mut places[symbol as usize] {
                Place::Bits(start) => bits[*start + row / BLOCK] |= 1 << (row % BLOCK),
                Place::List(list) => {
                    lists[list.end as usize] = row as u32;
                    list.end += 1;
                }
            }
        }
        Self { places, bits, lists }
    }

    /// Calls `visit` with the rows that hold `symbol`, in as many blocks from `first` on as `zeros`
    /// has. `zeros` is scratch space for a rare symbol, and is all zero again afterwards.
    #[inline(always)]
    pub fn visit(
        &self,
        symbol: Symbol,
        first: usize,
        zeros: &mut [u64],
        visit: impl FnOnce(&[u64]),
    ) {
        match &self.places[symbol as usize] {
            Place::Bits(start) => visit(&self.bits[start + first..][..zeros.len()]),
            Place::List(list) => {
                let list = &self.lists[list.start as usize..list.end as usize];
                let list = &list[list.partition_point(|&row| (row as usize) < first * BLOCK)..];
                let mut within = 0;
                for &row in list {
                    let Some(block) = zeros.get_mut(row as usize / BLOCK - first) else { break };
                    *block |= 1 << (row as usize % BLOCK);
                    within += 1;
                }
                visit(zeros);
                list[..within].iter().for_each(|&row| zeros[row as usize / BLOCK - first] = 0);
            }
        }
    }
}
