//! [`Carry::advance`](super::Carry::advance) on 256 and 512 rows at once.
//!
//! Aligning the characters of eleven Earnings-21 calls on one core of an AMD EPYC takes 139 ms
//! without these kernels, 76 ms with AVX2 and 59 ms with AVX-512.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::Kernel;

pub fn available() -> impl Iterator<Item = Kernel> {
    let avx2 = Kernel { lanes: 4, advance: advance_avx2 };
    let avx512 = Kernel { lanes: 8, advance: advance_avx512 };
    let avx2 = is_x86_feature_detected!("avx2").then_some(avx2);
    avx2.into_iter().chain(is_x86_feature_detected!("avx512f").then_some(avx512))
}

/// Joins the lanes' sums into one long sum: which lanes take a carry, given those that overflowed
/// and those that are all ones and so pass a carry on. `carry` comes in and goes out.
#[inline(always)]
fn carried_lanes<const LANES: usize>(overflowed: u32, full: u32, carry: &mut u32) -> u32 {
    let rippled = overflowed * 2 + full + *carry;
    *carry = rippled >> LANES;
    rippled ^ full
}

#[inline(always)]
fn vectors<'a, const LANES: usize>(
    equal: &'a [u64],
    rises: &'a mut [u64],
    falls: &'a mut [u64],
) -> impl Iterator<Item = ((&'a [u64; LANES], &'a mut [u64; LANES]), &'a mut [u64; LANES])> {
    equal.as_chunks().0.iter().zip(rises.as_chunks_mut().0).zip(falls.as_chunks_mut().0)
}

#[target_feature(enable = "avx512f")]
fn advance_avx512(equal: &[u64], rises: &mut [u64], falls: &mut [u64]) {
    // SAFETY: both types are 64 bytes of plain integers.
    let load = |lanes: &[u64; 8]| unsafe { transmute::<[u64; 8], __m512i>(*lanes) };
    // SAFETY: as above.
    let lanes = |vector: __m512i| unsafe { transmute::<__m512i, [u64; 8]>(vector) };
    let ones = _mm512_set1_epi64(-1);
    let nor = |a, b| _mm512_xor_si512(_mm512_or_si512(a, b), ones);
    let (mut carry, mut tops_before) = (0, _mm512_set1_epi64(1));
    for ((equal, new_rises), new_falls) in vectors::<8>(equal, rises, falls) {
        let (equal, rises, falls) = (load(equal), load(new_rises), load(new_falls));
        let sum = _mm512_add_epi64(_mm512_and_si512(equal, rises), rises);
        let overflowed = _mm512_cmplt_epu64_mask(sum, rises).into();
        let full = _mm512_cmpeq_epi64_mask(sum, ones).into();
        let carried = carried_lanes::<8>(overflowed, full, &mut carry);
        let sum = _mm512_mask_sub_epi64(sum, carried as u8, sum, ones);

        let shrank_above = _mm512_xor_si512(sum, _mm512_andnot_si512(equal, rises));
        let as_diagonal = _mm512_or_si512(_mm512_or_si512(equal, falls), shrank_above);
        let grew = _mm512_or_si512(falls, nor(as_diagonal, rises));
        let tops = _mm512_srli_epi64::<63>(grew);
        let tops_above = _mm512_alignr_epi64::<7>(tops, tops_before);
        let grew_above = _mm512_or_si512(_mm512_slli_epi64::<1>(grew), tops_above);
        tops_before = tops;
        *new_rises = lanes(_mm512_or_si512(shrank_above, nor(as_diagonal, grew_above)));
        *new_falls = lanes(_mm512_and_si512(grew_above, as_diagonal));
    }
}

#[target_feature(enable = "avx2")]
fn advance_avx2(equal: &[u64], rises: &mut [u64], falls: &mut [u64]) {
    // SAFETY: both types are 32 bytes of plain integers.
    let load = |lanes: &[u64; 4]| unsafe { transmute::<[u64; 4], __m256i>(*lanes) };
    // SAFETY: as above.
    let lanes = |vector: __m256i| unsafe { transmute::<__m256i, [u64; 4]>(vector) };
    let ones = _mm256_set1_epi64x(-1);
    let nor = |a, b| _mm256_xor_si256(_mm256_or_si256(a, b), ones);
    let top_bits = |vector| _mm256_movemask_pd(_mm256_castsi256_pd(vector)) as u32;
    let (mut carry, mut tops_before) = (0, _mm256_set1_epi64x(1));
    for ((equal, new_rises), new_falls) in vectors::<4>(equal, rises, falls) {
        let (equal, rises, falls) = (load(equal), load(new_rises), load(new_falls));
        let sum = _mm256_add_epi64(_mm256_and_si256(equal, rises), rises);
        let overflowed = top_bits(_mm256_andnot_si256(_mm256_andnot_si256(equal, sum), rises));
        let full = top_bits(_mm256_cmpeq_epi64(sum, ones));
        let carried = carried_lanes::<4>(overflowed, full, &mut carry);
        let sum = _mm256_add_epi64(sum, load(&BITS_AS_LANES[carried as usize % 16]));

        let shrank_above = _mm256_xor_si256(sum, _mm256_andnot_si256(equal, rises));
        let as_diagonal = _mm256_or_si256(_mm256_or_si256(equal, falls), shrank_above);
        let grew = _mm256_or_si256(falls, nor(as_diagonal, rises));
        let tops = _mm256_permute4x64_epi64::<0b10_01_00_11>(_mm256_srli_epi64::<63>(grew));
        let tops_above = _mm256_blend_epi32::<0b11>(tops, tops_before);
        let grew_above = _mm256_or_si256(_mm256_slli_epi64::<1>(grew), tops_above);
        tops_before = tops;
        *new_rises = lanes(_mm256_or_si256(shrank_above, nor(as_diagonal, grew_above)));
        *new_falls = lanes(_mm256_and_si256(grew_above, as_diagonal));
    }
}

static BITS_AS_LANES: [[u64; 4]; 16] = {
    let mut table = [[0; 4]; 16];
    let mut bits = 0;
    while bits < 16 {
        table[bits as usize] = [bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3];
        bits += 1;
    }
    table
};
