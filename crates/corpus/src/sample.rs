//! `--sample`: a seeded draw that depends only on how many recordings there are.

use std::collections::BinaryHeap;

use crate::{Corpus, ImportOptions};

/// A sample is the recordings of the lowest rank, so a larger one holds every smaller one, and a
/// stream can be sampled without knowing its length. This is SplitMix64, whose values never change.
pub fn sample_rank(seed: u64, index: u64) -> u64 {
    let mix = |mut x: u64| {
        x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        x ^ (x >> 31)
    };
    mix(mix(seed).wrapping_add((index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)))
}

/// Leaves only the sample, unless the source's reader has drawn it.
pub(crate) fn keep_sample(corpus: &mut Corpus, options: &ImportOptions) {
    let count = corpus.recordings.len() as u64;
    let Some(size) = options.sample.filter(|&size| size < count && corpus.sampled_from.is_none())
    else {
        return;
    };
    let (mut drawn, mut indices) =
        (draw(count, size, options.sample_seed).into_iter().peekable(), 0..);
    corpus.recordings.retain(|_| drawn.next_if_eq(&indices.next().unwrap_or(0)).is_some());
    corpus.sampled_from = Some(count);
}

/// Up to `size` of the numbers below `count`, rising.
pub(crate) fn draw(count: u64, size: u64, seed: u64) -> Vec<u64> {
    let mut lowest = BinaryHeap::new();
    for ranked in (0..count).map(|index| (sample_rank(seed, index), index)) {
        if (lowest.len() as u64) < size {
            lowest.push(ranked);
        } else if let Some(mut highest) = lowest.peek_mut().filter(|highest| **highest > ranked) {
            *highest = ranked;
        }
    }
    let mut drawn = Vec::from_iter(lowest.into_iter().map(|(_, index)| index));
    drawn.sort_unstable();
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_is_as_likely_and_a_larger_sample_holds_a_smaller() {
        let mut times = [0; 20];
        (0..4000).flat_map(|seed| draw(20, 5, seed)).for_each(|index| times[index as usize] += 1);
        assert!(times.iter().all(|times| (900..1100).contains(times)), "{times:?}");
        assert!(draw(1000, 10, 7).iter().all(|index| draw(1000, 11, 7).contains(index)));
        assert_eq!(draw(3, 10, 7), [0, 1, 2]);
    }

    #[test]
    fn ranks_are_the_published_values_so_that_stored_runs_resume() {
        assert_eq!(
            [0, 1].map(|at| sample_rank(0, at)),
            [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]
        );
    }
}
