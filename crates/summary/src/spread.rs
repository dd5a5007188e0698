//! Medians, maxima and the tails that a sample is large enough for.

use crate::Spread;

const P95_NEEDS: usize = 60;
const P99_NEEDS: usize = 300;

/// Milliseconds from one instant to a later one.
pub fn ms_between(from_ns: u64, to_ns: u64) -> f64 {
    to_ns.saturating_sub(from_ns) as f64 / 1e6
}

/// The nearest-rank percentile, which is always a value that was measured.
pub fn percentile<T: Copy + Into<f64>>(values: &mut [T], percent: usize) -> Option<f64> {
    let rank = (values.len() * percent).div_ceil(100).checked_sub(1)?;
    Some(nth(values, rank))
}

fn nth<T: Copy + Into<f64>>(values: &mut [T], index: usize) -> f64 {
    (*values.select_nth_unstable_by(index, |a, b| (*a).into().total_cmp(&(*b).into())).1).into()
}

impl Spread {
    /// `distinct` counts the recordings or turns behind the values: many values from a few of
    /// those still have no tail.
    pub(crate) fn of<T: Copy + Into<f64>>(mut values_ms: Vec<T>, distinct: usize) -> Option<Self> {
        let values = &mut values_ms[..];
        let (count, last) = (values.len(), values.len().checked_sub(1)?);
        let distinct = distinct.min(count);
        Some(Self {
            median_ms: f64::midpoint(nth(values, last / 2), nth(values, count / 2)),
            max_ms: nth(values, last),
            p95_ms: percentile(values, 95).filter(|_| distinct >= P95_NEEDS),
            p99_ms: percentile(values, 99).filter(|_| distinct >= P99_NEEDS),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(count: u32) -> Spread {
        Spread::of((1..=count).rev().collect(), count as usize).unwrap()
    }

    #[test]
    fn a_small_sample_has_a_median_and_a_maximum_but_no_tail() {
        assert_eq!(spread(4), Spread { median_ms: 2.5, max_ms: 4.0, p95_ms: None, p99_ms: None });
        assert_eq!(spread(59).p95_ms, None);
        assert_eq!((spread(60).p95_ms, spread(299).p99_ms), (Some(57.0), None));
        assert_eq!(spread(300).p99_ms, Some(297.0));
    }

    #[test]
    fn repeats_of_a_few_recordings_earn_no_tail() {
        assert_eq!(Spread::of(vec![1.0; 600], 10).unwrap().p95_ms, None);
    }
}
