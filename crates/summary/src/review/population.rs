//! What is known of the items before anybody listens, and the chances that follow from it.

use crate::judge::all_pairs;

/// The shares of a draw's chance. The first goes by how far the leaders differ. The second keeps
/// the other engines' gaps steady. The third is there because engines can agree and be wrong.
const FOR_LEADERS: f64 = 0.55;
const FOR_ANY_DISPUTE: f64 = 0.25;
pub(super) const FOR_LENGTH: f64 = 0.2;

/// Starting on an item takes about as long as hearing this many words.
const OVERHEAD: f32 = 5.0;

/// The items that may be drawn.
pub struct Population {
    pub(super) engines: usize,
    pub(super) pairs: Vec<(usize, usize)>,
    /// By pair, then by item: the edit distance of the two engines' texts.
    pub(super) distances: Vec<Vec<f32>>,
    /// By item: the length of a usual text.
    pub(super) lengths: Vec<f32>,
    /// By pair: the sum of the distances, and that of their square roots.
    pub(super) totals: Vec<f64>,
    pub(super) roots: Vec<f64>,
    /// By item: the largest part that it holds of any pair's differences.
    disputes: Vec<f32>,
}

/// The errors on an item that a person has checked, or on all that has a reference.
#[derive(Debug, Clone, Default)]
pub struct Observed {
    /// By engine.
    pub errors: Vec<f64>,
    pub length: f64,
}

impl Population {
    /// `items` has each item's length, and its distances in the order of [`all_pairs`].
    pub(super) fn new(engines: usize, items: &[(f32, Vec<f32>)]) -> Self {
        let pairs = all_pairs(engines);
        let of_pair = |pair: usize| Vec::from_iter(items.iter().map(|item| item.1[pair]));
        let distances = Vec::from_iter((0..pairs.len()).map(of_pair));
        let sums = |part: fn(f64) -> f64| {
            Vec::from_iter(distances.iter().map(|all| all.iter().map(|&it| part(it.into())).sum()))
        };
        let (totals, roots, squares): (_, _, Vec<f64>) =
            (sums(|it| it), sums(f64::sqrt), sums(|it| it * it));
        let dispute = |(_, own): &(f32, Vec<f32>)| {
            let parts = own.iter().zip(&squares).map(|(it, all)| it / all.max(1.0).sqrt() as f32);
            parts.fold(0.0, f32::max)
        };
        let disputes = items.iter().map(dispute).collect();
        let lengths = items.iter().map(|item| item.0).collect();
        Self { engines, pairs, distances, lengths, totals, roots, disputes }
    }

    pub fn size(&self) -> usize {
        self.lengths.len()
    }

    pub(super) fn pair(&self, one: usize, other: usize) -> usize {
        let pair = (one.min(other), one.max(other));
        self.pairs.binary_search(&pair).expect("two engines are a pair")
    }

    /// Chances for the items that are not yet drawn. `interest` says, from 0 to 1, how much each
    /// engine is still in the running.
    pub(super) fn urn(&self, interest: &[f64], is_drawn: impl Fn(usize) -> bool) -> Urn {
        // An item's share of a gap varies more than its disputed words would if they were
        // unrelated, and less than if they were one. The best chance is that spread over the root
        // of the item's cost.
        let mut variances = vec![0.0_f32; self.size()];
        for (pair, &(one, other)) in self.pairs.iter().enumerate() {
            let weight = (interest[one] * interest[other] / self.totals[pair].max(1.0)) as f32;
            for (variance, distance) in variances.iter_mut().zip(&self.distances[pair]) {
                *variance += weight * distance * distance.sqrt();
            }
        }
        let weights = |item: usize| {
            let cost = self.lengths[item] + OVERHEAD;
            let weights = [(variances[item] / cost).sqrt(), self.disputes[item], cost];
            (item, weights.map(f64::from))
        };
        let mut left = Vec::from_iter((0..self.size()).filter(|&it| !is_drawn(it)).map(weights));
        let mut scales = [FOR_LEADERS, FOR_ANY_DISPUTE, FOR_LENGTH];
        for (part, scale) in scales.iter_mut().enumerate() {
            let sum: f64 = left.iter().map(|(_, weights)| weights[part]).sum();
            *scale = if sum > 0.0 { *scale / sum } else { 0.0 };
        }
        let mix = |weights: [f64; 3]| weights.iter().zip(scales).map(|(it, by)| it * by).sum();
        Urn(left.drain(..).map(|(item, weights)| (item, mix(weights))).collect())
    }
}

/// The items that are left, with weights above zero.
pub struct Urn(Vec<(usize, f64)>);

impl Urn {
    /// Takes out the item that a uniform number from 0 to 1 falls on, and gives the chance it had.
    pub fn draw(&mut self, uniform: f64) -> Option<(usize, f64)> {
        let total: f64 = self.0.iter().map(|(_, weight)| weight).sum();
        let mut left = uniform * total;
        let falls_on = |&(_, weight): &(usize, f64)| {
            left -= weight;
            left < 0.0
        };
        let place = self.0.iter().position(falls_on).or(self.0.len().checked_sub(1))?;
        let (item, weight) = self.0.swap_remove(place);
        Some((item, weight / total))
    }
}
