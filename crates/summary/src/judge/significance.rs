//! Intervals for each engine, and whether the differences between them are real.

use asrmark_text::stats::{Paired, Tally, groups_needed, holm, paired};
use rayon::prelude::*;

use super::groups::Groups;
use super::numbers;
use crate::*;

pub const LEVEL: f64 = 0.05;

/// Tests each pair as its first less its second, with `p` adjusted for all those tested.
pub fn paired_tests(pairs: &[(&[Tally], &[Tally])]) -> Vec<Option<Paired>> {
    adjusted(pairs.par_iter().map(|(first, second)| paired(first, second)).collect())
}

/// Adjusts each `p` for all the tests.
pub fn adjusted(mut tests: Vec<Option<Paired>>) -> Vec<Option<Paired>> {
    let adjusted = holm(&tests.iter().flatten().map(|test| test.p).collect::<Vec<_>>());
    for (test, p) in tests.iter_mut().flatten().zip(adjusted) {
        test.p = p;
    }
    tests
}

/// Every pair of `count` places, the earlier first.
pub fn all_pairs(count: usize) -> Vec<(usize, usize)> {
    (0..count).flat_map(|first| (first + 1..count).map(move |second| (first, second))).collect()
}

/// Gives the engines, which are in rank order, their intervals and their tests against the winner.
pub fn test(
    engines: &mut [Engine],
    scores: &[Vec<RecordingScore>],
    groups: &Groups,
    verdict: &mut Verdict,
) -> Vec<Pair> {
    let tallies: Vec<_> = (engines.par_iter_mut().zip(scores))
        .map(|(engine, scores)| {
            let (words, chars);
            (engine.wer, words) =
                engine.wer.map(|_| groups.pool(scores.iter().filter_map(|it| it.words))).unzip();
            (engine.cer, chars) =
                engine.cer.map(|_| groups.pool(scores.iter().filter_map(|it| it.chars))).unzip();
            // An engine that gave nothing is wrong on every word, whatever the sample.
            for errors in [&mut engine.wer, &mut engine.cer].into_iter().flatten() {
                if errors.deletions == errors.reference && errors.insertions == 0 {
                    errors.ci95 = errors.ci95.and(Some([1.0; 2]));
                }
            }
            let further = engine.ranked_by.is_further();
            let further = further.then(|| groups.pool(scores.iter().filter_map(|it| it.further)).1);
            engine.ranked_by.pick_any(words, chars, further).unwrap_or_default()
        })
        .collect();

    let ranked = engines.iter().filter(|engine| engine.rank.is_some()).count();
    let places = all_pairs(ranked);
    let sides: Vec<_> =
        places.iter().map(|&(better, worse)| (&*tallies[worse], &*tallies[better])).collect();
    let mut pairs: Vec<_> = (places.iter().zip(paired_tests(&sides)))
        .map(|(&(better, worse), test)| Pair {
            better: engines[better].name.clone(),
            worse: engines[worse].name.clone(),
            test: difference(engines[0].ranked_by, &engines[better], &engines[worse], test),
        })
        .collect();
    let explained = numbers::could_explain(&places, |engine| scores[engine].iter(), groups);
    for (Pair { test, .. }, explained) in pairs.iter_mut().zip(explained) {
        test.discount_numbers(explained);
    }

    let with_winner = &pairs[..ranked.saturating_sub(1)];
    for (engine, pair) in engines.iter_mut().skip(1).zip(with_winner) {
        engine.versus_winner = Some(pair.test);
    }
    if with_winner.iter().all(|pair| pair.test.significant.is_some()) {
        let close = with_winner.iter().filter(|pair| pair.test.significant == Some(false));
        verdict.too_close_to_call = Some(close.map(|pair| pair.worse.clone()).collect());
        // More groups would not tell style from hearing.
        verdict.groups_needed = needed_to_settle(&pairs, &sides, with_winner.len())
            .filter(|_| !with_winner.iter().any(|pair| pair.test.numbers_could_explain));
    }
    pairs
}

/// The groups that would settle the hardest of the first `with_winner` pairs.
fn needed_to_settle(
    pairs: &[Pair],
    sides: &[(&[Tally], &[Tally])],
    with_winner: usize,
) -> Option<usize> {
    let needed = |pair: usize, level| groups_needed(sides[pair].0, sides[pair].1, level);
    let unsettled: Vec<_> = (0..pairs.len())
        .filter(|&pair| pairs[pair].test.significant == Some(false))
        .map(|pair| (needed(pair, LEVEL).unwrap_or(usize::MAX), pair))
        .collect();
    let (most, hardest) = unsettled.iter().filter(|(_, pair)| *pair < with_winner).max()?;
    // By then Holm's method shares the level only with the pairs that are harder still.
    let sharing = unsettled.iter().filter(|(groups, _)| groups >= most).count();
    needed(*hardest, LEVEL / sharing as f64)
}

pub fn difference(
    metric: Metric,
    better: &Engine,
    worse: &Engine,
    test: Option<Paired>,
) -> Difference {
    let rate = |engine: &Engine| engine.errors(metric)?.rate;
    difference_of(metric, rate(better), rate(worse), test)
}

/// The same for two rates.
pub fn difference_of(
    metric: Metric,
    better: Option<f64>,
    worse: Option<f64>,
    test: Option<Paired>,
) -> Difference {
    let gap = worse.zip(better).map(|(worse, better)| worse - better);
    let (ci95, p) = test.map(|test| (test.ci95, test.p)).unzip();
    let tested = Difference { p, significant: p.map(|p| p < LEVEL), ..Difference::default() };
    match metric {
        Metric::Wer => Difference { wer_difference: gap, wer_difference_ci95: ci95, ..tested },
        Metric::Cer => Difference { cer_difference: gap, cer_difference_ci95: ci95, ..tested },
        _ => Difference { difference: gap, difference_ci95: ci95, ..tested },
    }
}
