//! Intervals and paired tests for pooled error rates, over groups of recordings.
//!
//! Groups are the unit that varies. The closed form is the cluster-robust t test with Bell and
//! McCaffrey's corrections for few and unequal clusters, known as CR2.

mod mean;
mod student;
#[cfg(test)]
mod tests;

pub use mean::{Stratum, mean_interval, paired_means};
pub use student::{critical_value, two_sided_p};

/// With fewer groups than this there is no interval and no test.
pub const FEWEST_GROUPS: usize = 5;

/// The mean count at which seeing no error has a chance of 2.5%: -ln 0.025.
const UNSEEN_ERRORS: f64 = 3.688_879_454_113_936;

/// The normal quantile at 0.8.
const FOUR_IN_FIVE: f64 = 0.8416;

/// One group's sums.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub errors: f64,
    pub reference: f64,
}

/// How two systems' pooled rates differ on the same groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paired {
    /// The first rate minus the second.
    pub difference: f64,
    /// It leaves out zero exactly when `p` is below 0.05.
    pub ci95: [f64; 2],
    /// Two-sided, and not yet adjusted for other pairs.
    pub p: f64,
}

/// The method's name, to stand beside the figures.
pub fn method(groups: usize) -> &'static str {
    if groups < FEWEST_GROUPS { "none: fewer than five groups" } else { "cluster-robust t (CR2)" }
}

/// The 95% interval of the pooled rate.
pub fn rate_interval(groups: &[Tally]) -> Option<[f64; 2]> {
    let pooled = Pooled::new(groups)?;
    if pooled.rate == 0.0 {
        return Some([0.0, UNSEEN_ERRORS / pooled.reference]);
    }
    // The rate at which seeing nothing right has a chance of 2.5%.
    if groups.iter().all(|group| group.errors == group.reference) {
        return Some([(-UNSEEN_ERRORS / pooled.reference).exp(), 1.0]);
    }
    let error = standard_error(groups.iter().map(|group| pooled.pull(group)), pooled.reference);
    let freedom = freedom(groups.iter().map(|group| pooled.share(group)));
    Some(root_interval(pooled.rate, error, freedom))
}

/// Errors are skewed, and the square root of their rate much less so.
fn root_interval(rate: f64, error: f64, freedom: f64) -> [f64; 2] {
    let root = rate.sqrt();
    let reach = student::critical_value(freedom) * error / (2.0 * root);
    [(root - reach).max(0.0).powi(2), (root + reach).powi(2)]
}

/// Tests whether two systems differ. Both list the same groups in the same order; their reference
/// lengths may differ, as they do where references have alternatives.
pub fn paired(first: &[Tally], second: &[Tally]) -> Option<Paired> {
    Some(Gap::between(first, second)?.test(first == second))
}

/// How many groups like these, in all, would give [`paired`] a `p` below `level` about four times in
/// five, if the gap seen is the true one. `None` where there is no gap or no test.
pub fn groups_needed(first: &[Tally], second: &[Tally], level: f64) -> Option<usize> {
    const MOST: usize = 1 << 30;
    let Gap { difference, error, freedom } = Gap::between(first, second)?;
    // Few groups usually understate the spread, so its upper 80% limit is taken, by Wilson and
    // Hilferty's form of the chi-squared quantile.
    let ninth = 2.0 / (9.0 * freedom);
    let error = error / (1.0 - ninth - FOUR_IN_FIVE * ninth.sqrt()).powf(1.5);
    let suffice = |groups: usize| {
        let growth = groups as f64 / first.len() as f64;
        let t = difference.abs() / error * growth.sqrt() - FOUR_IN_FIVE;
        t > 0.0 && student::two_sided_p(t, (freedom + 1.0) * growth - 1.0) < level
    };
    let mut too_few = first.len();
    let mut enough = std::iter::successors(Some(2 * too_few), |groups| Some(2 * groups))
        .take_while(|&groups| groups <= MOST)
        .find(|&groups| suffice(groups))?;
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        *(if suffice(middle) { &mut enough } else { &mut too_few }) = middle;
    }
    Some(enough)
}

/// Holm's adjustment of the p-values of all pairs compared, in the order given.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut floor: f64 = 0.0;
    for (rank, &index) in order.iter().enumerate() {
        floor = floor.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = floor.min(1.0);
    }
    adjusted
}

/// The difference of two pooled rates, with its standard error and degrees of freedom.
struct Gap {
    difference: f64,
    error: f64,
    freedom: f64,
}

impl Gap {
    /// `are_same` says that both systems have the same counts in every group.
    fn test(self, are_same: bool) -> Paired {
        let Self { difference, error, freedom } = self;
        if are_same {
            return Paired { difference: 0.0, ci95: [0.0; 2], p: 1.0 };
        }
        let reach = student::critical_value(freedom) * error;
        let p = student::two_sided_p(difference / error, freedom);
        Paired { difference, ci95: [difference - reach, difference + reach], p }
    }

    fn between(first: &[Tally], second: &[Tally]) -> Option<Self> {
        assert_eq!(first.len(), second.len(), "a paired test needs the same groups on both sides");
        let (one, other) = (Pooled::new(first)?, Pooled::new(second)?);
        let groups = || first.iter().zip(second);
        let pulls = groups().map(|(a, b)| one.pull(a) - other.pull(b));
        Some(Self {
            difference: one.rate - other.rate,
            error: standard_error(pulls, one.reference.max(other.reference)),
            freedom: freedom(groups().map(|(a, b)| (one.share(a) + other.share(b)) / 2.0)),
        })
    }
}

struct Pooled {
    rate: f64,
    reference: f64,
}

impl Pooled {
    /// `None` for too few groups with anything to judge, or where one group holds all the words.
    fn new(groups: &[Tally]) -> Option<Self> {
        let reference: f64 = groups.iter().map(|group| group.reference).sum();
        let errors: f64 = groups.iter().map(|group| group.errors).sum();
        let is_spread = groups.iter().all(|group| group.reference < reference);
        let pooled = Self { rate: errors / reference, reference };
        let informative = groups.iter().filter(|group| group.reference > 0.0).count();
        (informative >= FEWEST_GROUPS && is_spread).then_some(pooled)
    }

    fn share(&self, group: &Tally) -> f64 {
        group.reference / self.reference
    }

    /// A group's influence on the pooled rate. A large group moves that rate towards its own, which
    /// shrinks its residual; the divisor corrects for that.
    fn pull(&self, group: &Tally) -> f64 {
        let excess = group.errors - self.rate * group.reference;
        excess / (self.reference * (self.reference - group.reference)).sqrt()
    }
}

/// Never less than one error, so that groups that happen to agree exactly do not give a zero variance.
fn standard_error(pulls: impl Iterator<Item = f64>, reference: f64) -> f64 {
    pulls.map(|pull| pull * pull).sum::<f64>().sqrt().max(1.0 / reference)
}

/// Satterthwaite's degrees of freedom for groups with these shares of the words: one less than
/// their count if they are equal, and fewer the more some outweigh the others.
fn freedom(shares: impl Iterator<Item = f64>) -> f64 {
    // Each product of two groups' terms, summed with no subtraction that could cancel.
    let (mut own, mut crossed, mut earlier) = (0.0, 0.0, 0.0);
    for share in shares {
        let term = share * share / (1.0 - share);
        own += share * share;
        crossed += 2.0 * term * earlier;
        earlier += term;
    }
    (1.0 / (own + crossed)).max(1.0)
}
