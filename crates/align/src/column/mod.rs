//! One column of the distance table from the one before, 64 rows to a machine word (Myers, "A
//! fast bit-vector algorithm for approximate string matching", 1999).
//!
//! A column is held as two bit sets: the rows where the distance rises by one from the row above,
//! and those where it falls by one. A long pair spends most of its time on this step.

#[cfg(target_arch = "x86_64")]
mod x86;

/// Rows in a machine word.
pub const BLOCK: usize = 64;
/// Blocks in the widest vector. Tables are padded by this many.
pub const MAX_LANES: usize = 8;

/// Whether `row` is set in the block that holds it.
#[inline(always)]
pub fn bit(block: u64, row: usize) -> bool {
    block >> (row % BLOCK) & 1 != 0
}

/// How the distance changed from the last column, in the row just above a block.
pub struct Carry {
    grew: u64,
    shrank: bool,
}

impl Carry {
    /// Above the first block, each column costs one more insertion.
    pub const TOP: Self = Self { grew: 1, shrank: false };

    /// Moves a block on by one column, whose symbol stands in the rows `equal`.
    #[inline(always)]
    pub fn advance(&mut self, equal: u64, rises: &mut u64, falls: &mut u64) {
        let (sum, overflow) = (equal & *rises).carrying_add(*rises, self.shrank);
        // The carries of that sum are the rows below one that shrank.
        let shrank_above = sum ^ (*rises & !equal);
        let as_diagonal = equal | *falls | shrank_above;
        let grew = *falls | !(as_diagonal | *rises);
        let grew_above = grew << 1 | self.grew;
        *rises = shrank_above | !(as_diagonal | grew_above);
        *falls = grew_above & as_diagonal;
        *self = Self { grew: grew >> 63, shrank: overflow };
    }
}

/// A way to advance a column that this processor can run.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// Columns must be a multiple of this many blocks long.
    pub lanes: usize,
    advance: unsafe fn(&[u64], &mut [u64], &mut [u64]),
}

impl Kernel {
    pub const SCALAR: Self = Self { lanes: 1, advance: advance_scalar };

    /// Slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kernels = std::iter::once(Self::SCALAR);
        #[cfg(target_arch = "x86_64")]
        let kernels = kernels.chain(x86::available());
        kernels
    }

    pub fn fastest() -> Self {
        Self::available().last().unwrap_or(Self::SCALAR)
    }

    #[inline(always)]
    pub fn advance(self, equal: &[u64], rises: &mut [u64], falls: &mut [u64]) {
        // SAFETY: a kernel is made only once its instructions have been detected.
        unsafe { (self.advance)(equal, rises, falls) }
    }
}

fn advance_scalar(equal: &[u64], rises: &mut [u64], falls: &mut [u64]) {
    let mut carry = Carry::TOP;
    for ((&equal, rises), falls) in equal.iter().zip(rises).zip(falls) {
        carry.advance(equal, rises, falls);
    }
}
