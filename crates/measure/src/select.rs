//! Which recordings a shard or a live stretch takes. The same corpus always gives the same answer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// The shard of each recording, given its length in samples: longest first, each to the shard
/// that holds the least so far.
pub fn shards(lengths: &[u64], count: u32) -> Vec<u32> {
    let mut longest_first: Vec<_> = (0..lengths.len()).collect();
    longest_first.sort_by_key(|&index| Reverse(lengths[index]));
    let mut lightest: BinaryHeap<_> =
        (0..count).take(lengths.len()).map(|shard| Reverse((0, shard))).collect();
    let mut shards = vec![0; lengths.len()];
    for index in longest_first {
        let mut top = lightest.peek_mut().expect("there is at least one shard");
        let Reverse((load, shard)) = &mut *top;
        *load += lengths[index];
        shards[index] = *shard;
    }
    shards
}

/// A random draw of recordings that last `wanted_s` in all, as indices in the corpus's order.
/// Those over `longest_s` are left out, unless there are no others.
pub fn sample(durations_s: &[f64], wanted_s: f64, longest_s: f64, seed: u64) -> Vec<usize> {
    let shortest_s = durations_s.iter().copied().fold(f64::INFINITY, f64::min);
    let longest_s = longest_s.max(shortest_s);
    let mut drawn: Vec<_> =
        (0..durations_s.len()).filter(|&index| durations_s[index] <= longest_s).collect();
    drawn.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let mut total_s = 0.0;
    drawn.retain(|&index| {
        let wanted = total_s < wanted_s;
        total_s += durations_s[index];
        wanted
    });
    drawn.sort_unstable();
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_are_even_by_duration_and_not_by_count() {
        assert_eq!(shards(&[1, 1, 6, 1, 1, 1, 1], 2), [1, 1, 0, 1, 1, 1, 1]);
        assert_eq!(shards(&[5, 5], 1_000), [0, 1]);
    }

    #[test]
    fn a_sample_is_bounded_whatever_the_corpus() {
        let mut durations = vec![5.0; 10_000];
        durations[..5_000].fill(3_600.0);
        let drawn = sample(&durations, 60.0, 30.0, 0);
        assert_eq!(drawn.len(), 12);
        assert!(drawn[0] >= 5_000 && drawn[11] - drawn[0] > 1_000, "{drawn:?}");
        assert_eq!(sample(&[900.0, 700.0], 60.0, 30.0, 0), [1]);
        assert_eq!(sample(&[1.0, 2.0], 60.0, 30.0, 0), [0, 1]);
    }
}
