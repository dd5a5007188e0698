//! Audio that sounds the same and has other bytes throughout, so that no cache knows it.

use bytes::Bytes;
use sha2::{Digest, Sha256};

use crate::Pcm;

/// One 64-bit random number covers this many bytes, a bit for each sample.
const BLOCK_BYTES: usize = 128;
const LOWEST_BITS: u64 = 0x0001_0001_0001_0001;

/// Flips the lowest bit of a random half of the samples, which is noise at -93 dBFS. Two variants
/// agree on `n` samples once in 2^n, so they differ in every chunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant(u64);

impl Variant {
    /// The same name gives the same variant, on every platform and in every release.
    pub fn named(name: &str) -> Self {
        let digest = Sha256::digest(name);
        Self(u64::from_le_bytes(*digest.first_chunk().expect("a digest has 32 bytes")))
    }

    pub fn of(self, pcm: &Pcm) -> Pcm {
        let mut samples = pcm.samples().to_vec();
        self.apply(0, bytemuck::cast_slice_mut(&mut samples));
        Pcm::new(samples, pcm.rate())
    }

    /// Varies a part of bare 16-bit samples that begins `offset` bytes into the recording.
    pub fn of_chunk(self, offset: usize, chunk: impl Into<Vec<u8>>) -> Bytes {
        let mut chunk = chunk.into();
        self.apply(offset, &mut chunk);
        chunk.into()
    }

    fn apply(self, mut offset: usize, mut bytes: &mut [u8]) {
        while !bytes.is_empty() {
            let bits = self.random_bits(offset / BLOCK_BYTES);
            let mask: [u64; BLOCK_BYTES / 8] = std::array::from_fn(|at| (bits >> at) & LOWEST_BITS);
            let mask = &bytemuck::bytes_of(&mask)[offset % BLOCK_BYTES..];
            let (block, rest) = bytes.split_at_mut(mask.len().min(bytes.len()));
            block.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
            (offset, bytes) = (offset + block.len(), rest);
        }
    }

    /// SplitMix64, which gives any of its numbers without those before it.
    fn random_bits(self, block: usize) -> u64 {
        let mut bits = self.0.wrapping_add((block as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_sample_moves_by_more_than_one_and_chunks_add_up_to_the_whole() {
        let pcm = Pcm::from_samples((i16::MIN..=i16::MAX).collect());
        let (variant, mut chunked) = (Variant::named("a"), pcm.as_ref().to_vec());
        let whole = variant.of(&pcm);
        let moves = pcm.samples().iter().zip(whole.samples()).map(|(a, b)| a.abs_diff(*b));
        assert_eq!(moves.max(), Some(1));
        for (number, chunk) in chunked.chunks_mut(330).enumerate() {
            variant.apply(number * 330, chunk);
        }
        assert!(chunked == whole.as_ref());
    }

    #[test]
    fn no_ten_milliseconds_of_telephone_silence_come_twice() {
        let silence = Pcm::new(vec![0; 8000], 8000);
        let mut seen = HashSet::from([vec![0; 80]]);
        for number in 0..500 {
            let varied = Variant::named(&number.to_string()).of(&silence);
            assert!(varied.samples().chunks(80).all(|chunk| seen.insert(chunk.to_vec())));
        }
    }
}
