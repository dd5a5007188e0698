//! Estimates for the whole corpus, from items that were drawn one by one with known chances.
//!
//! Each draw gives its own estimate of every engine's total errors (Des Raj's): the errors seen
//! before it, a prediction for all other items, and the drawn item's surprise over its chance. The
//! prediction comes from the engines' consensus and from earlier draws alone, so each estimate is
//! unbiased given the earlier ones, however wrong the consensus is.

use asrmark_text::stats::{FEWEST_GROUPS, Paired, critical_value, two_sided_p};

use super::population::{FOR_LENGTH, Observed, Population, Urn};
use crate::judge::LEVEL;

/// An engine's vote in the consensus falls with this power of its errors so far.
const VOTE_POWER: i32 = -3;
/// Until the draws know better, the engines' distances stand in for this many of them.
const PRIOR_DRAWS: f64 = 5.0;
/// A small sample may hold none of the rare items that surprise, so each variance gets one more
/// draw with such a surprise. These scale it for a rate and for a gap.
const UNSEEN_IN_RATE: f64 = 1.3;
const UNSEEN_IN_GAP: f64 = 1.5;
/// Such an item has twice the errors of a usual one, or this share of its words wrong, since few
/// errors seen say nothing of those that all engines make. It has at least one, up to a limit.
const UNSEEN_SHARE_WRONG: f64 = 0.2;
const MOST_UNSEEN_ERRORS: f64 = 4.0;
/// The share of a gap's largest item that may be a surprise while it is not drawn.
const UNSEEN_OF_LARGEST: f64 = 0.35;
/// The stopping rule starts from the variance of this many draws in which every dispute surprises.
const UNSEEN_DRAWS: f64 = 25.0;
/// With fewer, there is no winner and no guess at how many remain.
const FEWEST_TO_DECIDE: usize = 10;
/// How many more draws may be passed over than answered, before the answers give no interval.
const MOST_SKIPPED: usize = 3;
/// Equal engines' rates are summed in different orders, and may differ by less than this.
const ROUNDING: f64 = 1e-12;

/// The recordings that have a reference, which are counted and not estimated.
#[derive(Debug, Clone)]
pub struct Known {
    total: Observed,
    /// By pair: the sum of the squared gaps.
    squares: Vec<f64>,
}

impl Known {
    pub fn of(population: &Population, recordings: &[Observed]) -> Self {
        let sum = |part: &dyn Fn(&Observed) -> f64| recordings.iter().map(part).sum::<f64>();
        let errors = (0..population.engines).map(|engine| sum(&|it| it.errors[engine])).collect();
        let square = |&(a, b): &(usize, usize)| sum(&|it| (it.errors[a] - it.errors[b]).powi(2));
        let total = Observed { errors, length: sum(&|it| it.length) };
        Self { total, squares: population.pairs.iter().map(square).collect() }
    }
}

struct Draw {
    item: usize,
    /// What this draw makes of the whole corpus.
    total: Observed,
    own: Observed,
    chance: f64,
    weight: f64,
}

pub struct Sample<'a> {
    population: &'a Population,
    known: &'a Known,
    /// By engine: whether it may win.
    contends: &'a [bool],
    is_drawn: Vec<bool>,
    /// Those that the estimates rest on.
    draws: Vec<Draw>,
    /// How many of them came before any draw that lacks an answer.
    unbroken: usize,
    /// The draws that lack an answer, and those of them that came before the latest answer.
    skipped: usize,
    passed_over: usize,
    /// The sum over the references and the items answered.
    seen: Observed,
    /// Over the items with no answer: by pair the distances, and the length.
    distances_left: Vec<f64>,
    length_left: f64,
    all_length: f64,
    /// The draws' totals, weighted, and the sum of the weights.
    weighted: Observed,
    weights: f64,
}

impl Observed {
    fn add(&mut self, other: &Self, times: f64) {
        self.errors.iter_mut().zip(&other.errors).for_each(|(own, other)| *own += times * other);
        self.length += times * other.length;
    }
}

impl<'a> Sample<'a> {
    pub fn new(population: &'a Population, known: &'a Known, contends: &'a [bool]) -> Self {
        let all_length = population.lengths.iter().map(|&length| f64::from(length)).sum();
        Self {
            population,
            known,
            contends,
            is_drawn: vec![false; population.size()],
            draws: Vec::new(),
            unbroken: 0,
            skipped: 0,
            passed_over: 0,
            seen: known.total.clone(),
            distances_left: population.totals.clone(),
            length_left: all_length,
            all_length,
            weighted: Observed { errors: vec![0.0; population.engines], length: 0.0 },
            weights: 0.0,
        }
    }

    /// Takes the next draw, with what the person found if they have answered.
    pub fn push(&mut self, item: usize, chance: f64, found: Option<&Observed>) {
        self.is_drawn[item] = true;
        let Some(own) = found else {
            self.skipped += 1;
            return;
        };
        let distances = self.population.distances.iter().map(|all| f64::from(all[item]));
        let (distances, length) = (Vec::from_iter(distances), self.population.lengths[item].into());
        let predict = self.predictor();
        let (predicted, rest) =
            (predict(&distances, length), predict(&self.distances_left, self.length_left));
        self.distances_left.iter_mut().zip(distances).for_each(|(left, own)| *left -= own);
        self.length_left -= length;
        let mut surprise = own.clone();
        surprise.add(&predicted, -1.0);
        let mut total = self.seen.clone();
        total.add(&rest, 1.0);
        // The draws that lack an answer are taken to surprise as this one does.
        total.add(&surprise, 1.0 / chance + self.skipped as f64);
        // A draw's variance falls with the items left, and the last one knows the total.
        let left = (self.population.size() - self.draws.len()) as f64;
        let weight = 1.0 / (left * (left - 1.0)).max(1e-12);
        self.weighted.add(&total, weight);
        self.weights += weight;
        self.seen.add(own, 1.0);
        self.passed_over = self.skipped;
        self.unbroken += usize::from(self.skipped == 0);
        self.draws.push(Draw { item, total, own: own.clone(), chance, weight });
    }

    /// Predicts an engine's errors as its distance from the others, weighted by their votes, and a
    /// share of the length for the errors that all make.
    fn predictor(&self) -> impl Fn(&[f64], f64) -> Observed + use<'a> {
        let population = self.population;
        let guess = self.guess();
        let mut votes = Vec::from_iter(guess.iter().map(|it| it.max(1.0).powi(VOTE_POWER)));
        let all: f64 = votes.iter().sum();
        votes.iter_mut().for_each(|vote| *vote /= all);
        let by_votes = move |votes: &[f64], distances: &[f64]| {
            let mut errors = vec![0.0; population.engines];
            for (&(one, other), distance) in population.pairs.iter().zip(distances) {
                errors[one] += votes[other] * distance;
                errors[other] += votes[one] * distance;
            }
            errors
        };
        let explained = by_votes(&votes, &population.totals);
        let unexplained = |at: usize| guess[at] - self.known.total.errors[at] - explained[at];
        let shared: f64 = (0..votes.len()).map(|at| votes[at] * unexplained(at)).sum();
        let shared = shared.max(0.0) / self.all_length.max(1.0);
        move |distances, length| {
            let errors =
                by_votes(&votes, distances).iter().map(|it| it + shared * length).collect();
            Observed { errors, length }
        }
    }

    /// Each engine's errors, steadied by the consensus. It steers, and is never shown.
    fn guess(&self) -> Vec<f64> {
        let (population, draws) = (self.population, self.draws.len() as f64);
        let guess = |engine: usize| {
            let others = (0..population.engines).filter(|&other| other != engine);
            let mut distances =
                Vec::from_iter(others.map(|it| population.totals[population.pair(engine, it)]));
            distances.sort_by(f64::total_cmp);
            distances.truncate(2);
            let prior = distances.iter().sum::<f64>() / (2 * distances.len()).max(1) as f64;
            let prior = PRIOR_DRAWS * (self.known.total.errors[engine] + prior);
            let mean = (prior + draws * self.errors(engine)) / (PRIOR_DRAWS + draws);
            mean.max(self.seen.errors[engine])
        };
        (0..population.engines).map(guess).collect()
    }

    /// The chances of the next draws, which favour the engines that may still win.
    pub fn urn(&self) -> Urn {
        let guess = self.guess();
        let mut order = Vec::from_iter((0..guess.len()).filter(|&engine| self.contends[engine]));
        order.sort_by(|&a, &b| guess[a].total_cmp(&guess[b]));
        let mut interest = vec![0.0; guess.len()];
        if let [leader, rivals @ ..] = &order[..] {
            let behind = |&rival: &usize| {
                let gap = guess[rival] - guess[*leader];
                let spread = self.gaps(*leader, rival).map(|it| (it - gap).powi(2)).sum::<f64>()
                    + 4.0 * self.population.totals[self.population.pair(*leader, rival)].powi(2);
                gap * (self.draws.len() as f64 + 4.0) / spread.max(1.0).sqrt()
            };
            let behind = Vec::from_iter(rivals.iter().map(behind));
            // A twin of the leader is no rival that listening could settle.
            let nearest = behind.iter().copied().filter(|&it| it > 0.0).reduce(f64::min);
            let nearest = nearest.unwrap_or(0.0);
            for (&rival, z) in rivals.iter().zip(behind) {
                let further = (z * z - nearest * nearest).max(0.0);
                interest[rival] = (-further / 4.0).exp() / (1.0 + (z / nearest.max(1.0)).powi(2));
            }
            interest[*leader] = 1.0;
        }
        self.population.urn(&interest, |item| self.is_drawn[item])
    }

    /// How many answers the estimates rest on.
    pub fn used(&self) -> usize {
        self.draws.len()
    }

    /// How many answers count towards a winner: those before the first draw that lacks one.
    pub fn unbroken(&self) -> usize {
        self.unbroken
    }

    /// An engine's errors on the whole corpus.
    pub fn errors(&self, engine: usize) -> f64 {
        if self.draws.is_empty() { 0.0 } else { self.weighted.errors[engine] / self.weights }
    }

    /// The words of the whole corpus.
    pub fn length(&self) -> Option<f64> {
        let length = (self.weighted.length / self.weights).max(self.seen.length);
        (!self.draws.is_empty() && length > 0.5).then_some(length)
    }

    pub fn rate(&self, engine: usize) -> Option<f64> {
        Some(self.errors(engine).max(0.0) / self.length()?)
    }

    pub fn rate_interval(&self, engine: usize) -> Option<[f64; 2]> {
        let (rate, length) = (self.rate(engine)?, self.length()?);
        let items = self.population.size() as f64;
        let on_items = self.errors(engine) - self.known.total.errors[engine];
        let reach = |errors: f64| {
            let deviation = |it: &Observed| it.errors[engine] - rate * it.length;
            Some(self.reach(deviation, errors * items / FOR_LENGTH, 0.0)? / length)
        };
        let unseen = (2.0 * on_items).max(UNSEEN_SHARE_WRONG * self.all_length) / items;
        let unseen = UNSEEN_IN_RATE * unseen.clamp(1.0, MOST_UNSEEN_ERRORS);
        let (down, up) = (reach(1.0)?, reach(unseen)?);
        // Errors are skewed upwards. This is what an interval of the rate's square root adds, but
        // near zero that would have no end.
        let stretch = (up * up / (4.0 * rate)).min(up / 2.0);
        let least = self.seen.errors[engine] / length;
        Some([(rate - down).max(least.min(rate)), rate + up + stretch])
    }

    /// The rate of `other` less that of `one`.
    pub fn gap(&self, one: usize, other: usize) -> Option<f64> {
        let gap = self.rate(other)? - self.rate(one)?;
        Some(if gap.abs() < ROUNDING { 0.0 } else { gap })
    }

    /// That gap with its interval, and the ordinary `p` that goes with the interval.
    pub fn paired(&self, one: usize, other: usize) -> Option<Paired> {
        let (gap, pair) = (self.gap(one, other)?, self.population.pair(one, other));
        // One item that is not yet drawn may hold much of the gap.
        let left = self.population.distances[pair].iter().zip(&self.is_drawn);
        let largest = left.map(|(&it, &drawn)| if drawn { 0.0 } else { it }).fold(0.0, f32::max);
        let deviation = |it: &Observed| it.errors[other] - it.errors[one] - gap * it.length;
        // A dispute surprises by about its square root, and the more the smaller its chance was.
        let surprise =
            |it: &Draw| f64::from(self.population.distances[pair][it.item]).sqrt() / it.chance;
        let usual = self.population.roots[pair];
        let unseen =
            UNSEEN_IN_GAP * self.draws.iter().map(|it| 0.8 * surprise(it)).fold(usual, f64::max);
        let reach = self.reach(deviation, unseen, UNSEEN_OF_LARGEST * f64::from(largest))?;
        let (reach, freedom) = (reach / self.length()?, self.draws.len().max(2) as f64 - 1.0);
        let t = if gap == 0.0 { 0.0 } else { gap / reach * critical_value(freedom) };
        Some(Paired {
            difference: gap,
            ci95: [gap - reach, gap + reach],
            p: two_sided_p(t, freedom),
        })
    }

    /// Half the width of the 95% interval of a total, from each draw's deviation from it.
    fn reach(&self, deviation: impl Fn(&Observed) -> f64, unseen: f64, lump: f64) -> Option<f64> {
        let count = self.draws.len() as f64;
        let share_left = 1.0 - count / self.population.size() as f64;
        if share_left == 0.0 {
            return Some(0.0);
        }
        let square = |draw: &Draw| (draw.weight / self.weights * deviation(&draw.total)).powi(2);
        let variance = self.draws.iter().map(square).sum::<f64>() * count / (count - 1.0)
            + (unseen / count).powi(2) * share_left
            + lump * lump;
        // Whoever leaves most items blank may have picked the easy ones.
        let is_fair = self.passed_over <= self.draws.len() + MOST_SKIPPED;
        (self.draws.len() >= FEWEST_GROUPS && is_fair)
            .then(|| critical_value(count - 1.0) * variance.sqrt())
    }

    /// What each draw makes of the errors of `other` less those of `one`.
    fn gaps(&self, one: usize, other: usize) -> impl Iterator<Item = f64> {
        self.draws.iter().map(move |draw| draw.total.errors[other] - draw.total.errors[one])
    }

    /// The engines that may win, with the fewest errors first.
    pub fn order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter((0..self.contends.len()).filter(|&at| self.contends[at]));
        order.sort_by(|&a, &b| self.errors(a).total_cmp(&self.errors(b)));
        order
    }

    /// A p-value for "`one` is no better than `other`". It allows for the number of engines, and
    /// holds however often it is looked at.
    pub fn p(&self, one: usize, other: usize) -> f64 {
        let sampling = if self.unbroken == self.population.size() {
            0.0
        } else {
            self.sampling_p(one, other, self.unbroken)
        };
        sampling.max(self.corpus_p(one, other))
    }

    /// Robbins's normal mixture, had `draws` draws gone as the unbroken ones did.
    fn sampling_p(&self, one: usize, other: usize, draws: usize) -> f64 {
        let scale = draws as f64 / self.unbroken as f64;
        let gaps = self.gaps(one, other).take(self.unbroken);
        let (sum, squares) = gaps.fold((0.0, 0.0), |(sum, all), it| (sum + it, all + it * it));
        if self.unbroken < FEWEST_TO_DECIDE || sum <= 0.0 {
            return 1.0;
        }
        let start =
            UNSEEN_DRAWS * self.population.roots[self.population.pair(one, other)].max(1.0).powi(2);
        let variance = scale * squares + start;
        let p = (variance / start).sqrt() * (-(scale * sum).powi(2) / (2.0 * variance)).exp();
        // That is for either direction. Any one engine's lead gets its share of the level.
        (p * self.contenders() / 2.0).min(1.0)
    }

    fn contenders(&self) -> f64 {
        self.contends.iter().filter(|&&contends| contends).count().max(2) as f64
    }

    fn corpus_p(&self, one: usize, other: usize) -> f64 {
        // Half the level is kept back, since the gap is an estimate that is looked at often.
        (self.p_among_equals(one, other) * self.contenders()).min(1.0)
    }

    /// Two equal engines differ a little on any corpus, and a long review would find even that.
    /// So the gap must also be more than the items' gaps would add up to with random signs,
    /// together with the error of its estimate. It is 1 unless `one` leads.
    pub fn p_among_equals(&self, one: usize, other: usize) -> f64 {
        let (mut seen, mut squares) = (self.known.squares[self.population.pair(one, other)], 0.0);
        for draw in &self.draws {
            let square = (draw.own.errors[other] - draw.own.errors[one]).powi(2);
            squares += draw.weight / self.weights * (seen + square / draw.chance);
            seen += square;
        }
        let gap = self.errors(other) - self.errors(one);
        let freedom = self.draws.len().max(FEWEST_TO_DECIDE) as f64;
        let noise = |(own, draw): (f64, &Draw)| (draw.weight / self.weights * (own - gap)).powi(2);
        let noise: f64 = self.gaps(one, other).zip(&self.draws).map(noise).sum();
        two_sided_p(gap.max(0.0) / (squares.max(seen) + noise).max(1.0).sqrt(), freedom)
    }

    /// The engine that is shown to beat every other that may win.
    pub fn winner(&self) -> Option<usize> {
        let order = self.order();
        let (&leader, rivals) = order.split_first()?;
        let is_enough = self.unbroken >= FEWEST_TO_DECIDE.min(self.population.size()).max(1);
        self.length()?;
        (is_enough && rivals.iter().all(|&rival| self.p(leader, rival) < LEVEL)).then_some(leader)
    }

    /// About how many more answers would name a winner, if the gaps seen are the true ones.
    pub fn remaining(&self) -> Option<usize> {
        let (order, all) = (self.order(), self.population.size());
        if self.winner().is_some() || self.used() == all {
            return Some(0);
        }
        let (&leader, rivals) =
            order.split_first().filter(|_| self.unbroken >= FEWEST_TO_DECIDE)?;
        let suffice = |&draws: &usize| {
            let p = |rival| self.sampling_p(leader, rival, draws).max(self.corpus_p(leader, rival));
            rivals.iter().all(|&rival| p(rival) < LEVEL)
        };
        let tries = std::iter::successors(Some(self.used() + 1), |it| Some(it + it.div_ceil(10)));
        Some(tries.take_while(|&draws| draws < all).find(suffice).unwrap_or(all) - self.used())
    }
}
