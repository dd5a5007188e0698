//! The plain mean of several corpora's pooled rates, in which each corpus counts alike.
//!
//! The corpora are fixed, and the groups within each vary. A group's influence on the mean is the
//! sum of its influences on the corpora that it has recordings in.

use std::collections::BTreeMap;

use super::{Gap, Paired, Pooled, Tally, freedom, rate_interval, root_interval};

/// One system's tallies on one corpus.
#[derive(Clone, Copy, Debug)]
pub struct Stratum<'a> {
    pub tallies: &'a [Tally],
    /// For each tally, its group's number among those of all corpora.
    pub groups: &'a [usize],
}

/// The 95% interval of the mean. `None` unless every corpus has one.
pub fn mean_interval(corpora: &[Stratum]) -> Option<[f64; 2]> {
    let mut sum = Sum::default();
    let mut highest = 0.0;
    for Stratum { tallies, groups } in corpora {
        let pooled = Pooled::new(tallies)?;
        let freedom = freedom(tallies.iter().map(|group| pooled.share(group)));
        let pulls = tallies.iter().map(|group| pooled.pull(group));
        sum.add(pooled.rate, groups.iter().copied().zip(pulls), pooled.reference, freedom);
        highest += rate_interval(tallies)?[1] / corpora.len() as f64;
    }
    let Gap { difference: mean, error, freedom } = sum.mean()?;
    Some(if mean == 0.0 { [0.0, highest] } else { root_interval(mean, error, freedom) })
}

/// Tests whether two systems' means differ. Both list the same corpora and groups in the same order.
pub fn paired_means(first: &[Stratum], second: &[Stratum]) -> Option<Paired> {
    let mut sum = Sum::default();
    for (own, theirs) in first.iter().zip(second) {
        let gap = Gap::between(own.tallies, theirs.tallies)?;
        let (one, other) = (Pooled::new(own.tallies)?, Pooled::new(theirs.tallies)?);
        let pulls =
            own.tallies.iter().zip(theirs.tallies).map(|(a, b)| one.pull(a) - other.pull(b));
        let reference = one.reference.max(other.reference);
        sum.add(gap.difference, own.groups.iter().copied().zip(pulls), reference, gap.freedom);
    }
    let are_same = first.iter().zip(second).all(|(own, theirs)| own.tallies == theirs.tallies);
    Some(sum.mean()?.test(are_same))
}

/// Figures of several corpora, with what their sum's variance needs.
#[derive(Default)]
struct Sum {
    total: f64,
    pulls: BTreeMap<usize, f64>,
    /// Each corpus's variance and degrees of freedom.
    corpora: Vec<(f64, f64)>,
    /// What the corpora's variances were raised by, to be no less than one error's.
    raised_by: f64,
    shares_groups: bool,
}

impl Sum {
    fn add(
        &mut self,
        figure: f64,
        pulls: impl Iterator<Item = (usize, f64)>,
        reference: f64,
        freedom: f64,
    ) {
        let mut variance = 0.0;
        for (group, pull) in pulls {
            self.shares_groups |= self.pulls.contains_key(&group);
            *self.pulls.entry(group).or_default() += pull;
            variance += pull * pull;
        }
        let least = reference.powi(-2);
        self.total += figure;
        self.raised_by += (least - variance).max(0.0);
        self.corpora.push((variance.max(least), freedom));
    }

    /// Welch's degrees of freedom need corpora that vary apart. Where they share groups, the fewest
    /// of any corpus stand.
    fn mean(self) -> Option<Gap> {
        let count = Some(self.corpora.len() as f64).filter(|&count| count > 0.0)?;
        let apart: f64 = self.corpora.iter().map(|(variance, _)| variance).sum();
        let spread: f64 =
            self.corpora.iter().map(|(variance, own)| variance * variance / own).sum();
        let together: f64 = self.pulls.values().map(|pull| pull * pull).sum();
        let fewest = self.corpora.iter().map(|&(_, freedom)| freedom).reduce(f64::min)?;
        Some(Gap {
            difference: self.total / count,
            // Errors in copies that happen to cancel must not make the mean seem surer.
            error: (together + self.raised_by).max(apart).sqrt() / count,
            freedom: if self.shares_groups { fewest } else { apart * apart / spread },
        })
    }
}
