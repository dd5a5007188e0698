//! UTF-8 to letters with AVX-512.

use std::arch::x86_64::*;

use super::{HALF_SPACE, Symbol};

const LANES: usize = 16;

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl")
}

/// Counts 64 bytes at a time, asking `is_counted` only of characters near the wide spaces.
#[target_feature(enable = "avx512bw,popcnt")]
pub fn count(text: &str, is_counted: impl Fn(char) -> bool) -> usize {
    let mut count = 0;
    for (index, window) in text.as_bytes().chunks(64).enumerate() {
        let present = u64::MAX >> (64 - window.len());
        // SAFETY: the mask covers only bytes of the window, and others are not read.
        let bytes = unsafe { _mm512_maskz_loadu_epi8(present, window.as_ptr().cast()) };
        let all = |byte: u8| _mm512_set1_epi8(byte as i8);
        let within = |first, last: u8| {
            _mm512_cmple_epu8_mask(_mm512_sub_epi8(bytes, all(first)), all(last - first))
        };
        let skipped = within(0x09, 0x0D) | within(0x1C, 0x20) | within(0x80, 0xBF);
        count += (present & !skipped).count_ones() as usize;
        let mut doubtful = within(0xC2, 0xC2) | within(0xE1, 0xE3);
        while doubtful != 0 {
            let at = index * 64 + doubtful.trailing_zeros() as usize;
            count -= usize::from(text[at..].starts_with(|letter| !is_counted(letter)));
            doubtful &= doubtful - 1;
        }
    }
    count
}

/// Decodes sixteen bytes at a time. It gives up, returning false, at a character of four bytes
/// or one that may be whitespace other than a space.
#[target_feature(enable = "avx512bw,avx512vl,popcnt")]
pub fn decode(text: &str, skip_half_spaces: bool, symbols: &mut Vec<Symbol>) -> bool {
    let all = |value: u32| _mm512_set1_epi32(value as i32);
    let within = |lanes, first: u32, last: u32| {
        _mm512_cmple_epu32_mask(_mm512_sub_epi32(lanes, all(first)), all(last - first))
    };
    let present = |at: usize| ((1u32 << text.len().saturating_sub(at).min(LANES)) - 1) as u16;
    let load = |at: usize| {
        // SAFETY: the mask covers only bytes of the text, and others are not read.
        let bytes =
            unsafe { _mm_maskz_loadu_epi8(present(at), text.as_ptr().wrapping_add(at).cast()) };
        _mm512_cvtepu8_epi32(bytes)
    };
    let followed_by = |high, at| {
        _mm512_or_si512(_mm512_slli_epi32::<6>(high), _mm512_and_si512(load(at), all(0x3F)))
    };
    symbols.reserve(text.len() + LANES);
    let (mut kept, mut unusual) = (0, 0);
    for at in (0..text.len()).step_by(LANES) {
        let first = load(at);
        let (mut letters, mut counted) = (first, present(at) & !within(first, 0x20, 0x20));
        unusual |= counted & within(first, 0, 0x1F);
        if within(first, 0x80, 0xFF) != 0 {
            let of_two = followed_by(_mm512_and_si512(first, all(0x1F)), at + 1);
            letters = _mm512_mask_mov_epi32(letters, within(first, 0xC0, 0xDF), of_two);
            letters = _mm512_mask_mov_epi32(
                letters,
                within(first, 0xE0, 0xEF),
                followed_by(of_two, at + 2),
            );
            counted &= !within(first, 0x80, 0xBF);
            let half_spaces = within(letters, HALF_SPACE.into(), HALF_SPACE.into());
            let spaces = within(letters, 0x85, 0xA0)
                | within(letters, 0x1680, 0x1680)
                | within(letters, 0x2000, 0x205F) & !half_spaces
                | within(letters, 0x3000, 0x3000);
            unusual |= counted & spaces | within(first, 0xF0, 0xFF);
            counted &= if skip_half_spaces { !half_spaces } else { !0 };
        }
        let letters = _mm512_maskz_compress_epi32(counted, letters);
        // SAFETY: no more symbols are kept than bytes were read, so this is in the room reserved.
        unsafe { _mm512_storeu_si512(symbols.as_mut_ptr().add(kept).cast(), letters) };
        kept += counted.count_ones() as usize;
    }
    // SAFETY: the first `kept` symbols have just been written.
    unsafe { symbols.set_len(kept) };
    unusual == 0
}
