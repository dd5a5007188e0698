use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, Distribution, LogNormal};

use super::*;

const TRIALS: usize = 4000;

/// Speakers differ in how hard they are, and in how they suit each engine, so the recordings of
/// one speaker are correlated. `size_spread` is that of the logarithm of their recording count.
struct Speakers {
    count: usize,
    size_spread: f64,
}

impl Speakers {
    fn draw(&self, rates: [f64; 2], rng: &mut ChaCha8Rng) -> [Vec<Tally>; 2] {
        let around_one = |spread: f64| LogNormal::new(-spread * spread / 2.0, spread).unwrap();
        let mut engines = [Vec::new(), Vec::new()];
        for _ in 0..self.count {
            let recordings = (10.0 * around_one(self.size_spread).sample(rng)).ceil() as u64;
            let words: u64 = (0..recordings).map(|_| rng.random_range(5..30)).sum();
            let hardness = around_one(0.4).sample(rng);
            for (engine, rate) in engines.iter_mut().zip(rates) {
                let rate = (rate * hardness * around_one(0.3).sample(rng)).min(1.0);
                let errors = Binomial::new(words, rate).unwrap().sample(rng);
                engine.push(Tally { errors: errors as f64, reference: words as f64 });
            }
        }
        engines
    }

    fn share_of_trials(&self, rates: [f64; 2], holds: impl Fn(&[Tally], &[Tally]) -> bool) -> f64 {
        let mut rng = ChaCha8Rng::seed_from_u64(25);
        let trials = (0..TRIALS).map(|_| self.draw(rates, &mut rng));
        trials.filter(|[first, second]| holds(first, second)).count() as f64 / TRIALS as f64
    }
}

fn designs() -> impl Iterator<Item = Speakers> {
    [10, 40]
        .into_iter()
        .flat_map(|count| [0.0, 1.0].map(|size_spread| Speakers { count, size_spread }))
}

fn tallies(errors: &[u32], reference: f64) -> Vec<Tally> {
    errors.iter().map(|&errors| Tally { errors: errors.into(), reference }).collect()
}

#[test]
fn equal_engines_are_told_apart_about_one_time_in_twenty() {
    for speakers in designs() {
        let level = speakers.share_of_trials([0.1; 2], |a, b| paired(a, b).unwrap().p < 0.05);
        let Speakers { count, size_spread } = speakers;
        println!("{count} groups, size spread {size_spread}: significant in {level}");
        assert!((0.03..0.062).contains(&level));
    }
}

#[test]
fn a_real_lead_is_found() {
    let speakers = Speakers { count: 40, size_spread: 0.0 };
    assert!(
        speakers.share_of_trials([0.1, 0.15], |a, b| paired(a, b).unwrap().ci95[1] < 0.0) > 0.95
    );
}

/// Each pilot is too close to call and sees about the true gap. A fresh corpus of the size that it
/// asks for is then drawn and tested.
#[test]
fn the_groups_needed_show_the_gap_about_four_times_in_five() {
    const PILOTS: usize = 300;
    let (rates, mut rng) = ([0.11, 0.1], ChaCha8Rng::seed_from_u64(12));
    for pilot in designs() {
        let mut found = Vec::new();
        while found.len() < PILOTS {
            let [first, second] = pilot.draw(rates, &mut rng);
            let seen = paired(&first, &second).unwrap();
            if seen.p >= 0.05 && (0.009..0.011).contains(&seen.difference) {
                let count = groups_needed(&first, &second, 0.05).unwrap();
                let [first, second] = Speakers { count, ..pilot }.draw(rates, &mut rng);
                found.push(paired(&first, &second).unwrap().ci95[0] > 0.0);
            }
        }
        let share = found.iter().filter(|&&found| found).count() as f64 / PILOTS as f64;
        println!("{} groups, size spread {}: shown in {share}", pilot.count, pilot.size_spread);
        assert!((0.65..0.9).contains(&share));
    }
}

#[test]
fn no_count_of_groups_shows_a_gap_of_nothing() {
    let (first, second) = (tallies(&[1, 2, 3, 4, 5], 10.0), tallies(&[5, 4, 3, 2, 1], 10.0));
    assert_eq!(groups_needed(&first, &second, 0.05), None);
}

#[test]
fn intervals_cover_the_true_rate() {
    for speakers in designs() {
        let coverage = speakers.share_of_trials([0.1; 2], |groups, _| {
            let [low, high] = rate_interval(groups).unwrap();
            (low..high).contains(&0.1)
        });
        println!(
            "{} groups, size spread {}: covered in {coverage}",
            speakers.count, speakers.size_spread
        );
        assert!((0.925..0.975).contains(&coverage));
    }
}

#[test]
fn the_interval_leaves_out_zero_exactly_when_p_is_small() {
    let speakers = Speakers { count: 7, size_spread: 1.0 };
    let agreeing = speakers.share_of_trials([0.1, 0.16], |first, second| {
        let Paired { ci95: [low, high], p, .. } = paired(first, second).unwrap();
        (p < 0.05) == (low > 0.0 || high < 0.0)
    });
    assert_eq!(agreeing, 1.0);
}

/// The percentile interval of a statistic over groups drawn with replacement.
fn bootstrap(groups: usize, statistic: impl Fn(&[usize]) -> f64, rng: &mut ChaCha8Rng) -> [f64; 2] {
    let mut resample = || (0..groups).map(|_| rng.random_range(0..groups)).collect::<Vec<_>>();
    let mut values: Vec<f64> = (0..TRIALS).map(|_| statistic(&resample())).collect();
    values.sort_by(f64::total_cmp);
    [values[TRIALS / 40], values[TRIALS - TRIALS / 40]]
}

#[test]
fn the_closed_form_agrees_with_resampling_groups() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let rate = |groups: &[Tally], drawn: &[usize]| {
        let sum = |field: fn(Tally) -> f64| drawn.iter().map(|&at| field(groups[at])).sum::<f64>();
        sum(|group| group.errors) / sum(|group| group.reference)
    };
    let assert_close = |ours: [f64; 2], resampled: [f64; 2]| {
        let margin = (resampled[1] - resampled[0]) * 0.1;
        let close = (0..2).all(|end| (ours[end] - resampled[end]).abs() < margin);
        assert!(close, "{ours:?} against {resampled:?}");
    };
    for count in [40, 300] {
        let [a, b] = Speakers { count, size_spread: 0.4 }.draw([0.1, 0.12], &mut rng);
        assert_close(
            rate_interval(&a).unwrap(),
            bootstrap(count, |drawn| rate(&a, drawn), &mut rng),
        );
        let resampled = bootstrap(count, |drawn| rate(&a, drawn) - rate(&b, drawn), &mut rng);
        assert_close(paired(&a, &b).unwrap().ci95, resampled);
    }
}

#[test]
fn with_equal_groups_it_is_the_paired_t_test() {
    // The differences 1 to 5 have mean 3 and standard error 0.707, so t is 4.243 on 4 degrees.
    let test =
        paired(&tallies(&[11, 22, 33, 44, 55], 100.0), &tallies(&[10, 20, 30, 40, 50], 100.0));
    let Paired { difference, ci95, p } = test.unwrap();
    assert!((difference - 0.03).abs() < 1e-12);
    assert!((p - 0.013_236).abs() < 1e-6, "{p}");
    assert!((ci95[0] - 0.010_368).abs() < 1e-6, "{ci95:?}");
}

#[test]
fn below_five_groups_there_is_no_interval() {
    let four = tallies(&[1, 2, 3, 4], 10.0);
    assert_eq!((rate_interval(&four), paired(&four, &four)), (None, None));
    assert_eq!(rate_interval(&tallies(&[1; 6], 0.0)), None);
}

#[test]
fn groups_that_agree_exactly_give_no_certainty() {
    let (perfect, one_each) = (tallies(&[0; 10], 10.0), tallies(&[1; 10], 10.0));
    assert!((0.03..0.04).contains(&rate_interval(&perfect).unwrap()[1]));
    assert!((1e-9..0.001).contains(&paired(&one_each, &perfect).unwrap().p));
    // Clopper and Pearson's limit for six wrong of six.
    let [low, high] = rate_interval(&tallies(&[1; 6], 1.0)).unwrap();
    assert!((low - 0.5407).abs() < 1e-4 && high == 1.0);
    assert_eq!(paired(&one_each, &one_each).unwrap().p, 1.0);
}

#[test]
fn a_great_many_groups_keep_their_precision() {
    let errors = |every: u32| (0..200_000).map(|at| u32::from(at % every == 0)).collect::<Vec<_>>();
    let test = paired(&tallies(&errors(100), 10.0), &tallies(&errors(103), 10.0)).unwrap();
    let error = (test.ci95[1] - test.difference) / 1.959_976;
    let normal_p = libm::erfc(test.difference / error / 2_f64.sqrt());
    assert!((test.p - normal_p).abs() < 1e-4, "{} against {normal_p}", test.p);
}

#[test]
fn holm_steps_down_and_never_falls() {
    assert_eq!(holm(&[0.04, 0.01, 0.03, 0.6]), [0.09, 0.04, 0.09, 0.6]);
    assert_eq!(holm(&[0.7, 0.8]), [1.0, 1.0]);
}

/// Three corpora of unlike sizes and rates. The third is the first again if `has_copy`.
fn share_of_suites(has_copy: bool, holds: impl Fn(&[Stratum], &[Stratum]) -> bool) -> f64 {
    let mut rng = ChaCha8Rng::seed_from_u64(25);
    let numbers = Vec::from_iter(0..60);
    let trial = |_: &usize| {
        let mut corpora = [(10, 0.3), (40, 0.06), (10, 0.3)]
            .map(|(count, rate)| Speakers { count, size_spread: 0.5 }.draw([rate; 2], &mut rng));
        let mut groups = [&numbers[..10], &numbers[10..50], &numbers[50..]];
        if has_copy {
            (corpora[2], groups[2]) = (corpora[0].clone(), groups[0]);
        }
        let [first, second] = [0, 1].map(|engine| {
            [0, 1, 2].map(|at| Stratum { tallies: &corpora[at][engine], groups: groups[at] })
        });
        holds(&first, &second)
    };
    (0..TRIALS).filter(trial).count() as f64 / TRIALS as f64
}

#[test]
fn equal_means_are_told_apart_about_one_time_in_twenty() {
    for has_copy in [false, true] {
        let alarms = share_of_suites(has_copy, |a, b| paired_means(a, b).unwrap().p < 0.05);
        assert!((0.025..0.065).contains(&alarms), "{has_copy}: {alarms}");
    }
}

#[test]
fn the_interval_of_a_mean_covers_it() {
    for has_copy in [false, true] {
        let covered = share_of_suites(has_copy, |first, _| {
            mean_interval(first).is_some_and(|[low, high]| (low..=high).contains(&0.22))
        });
        assert!((0.925..0.975).contains(&covered), "{has_copy}: {covered}");
    }
}
