//! Who is best on a further metric, and how surely.

use crate::judge::{all_pairs, difference, paired_tests, sort_key};
use crate::*;

/// The engines are in rank order, and `counts` in theirs.
pub fn verdict(
    counts: &MetricCounts,
    engines: &[Engine],
    groups: &Groups,
    choice: &MetricChoice,
) -> MetricVerdict {
    let metric = counts.metric;
    let ranked = engines.iter().enumerate().filter(|(_, engine)| engine.rank.is_some());
    let mut rivals = Vec::from_iter(ranked.filter_map(|(at, it)| Some((it, counts.of(at)?))));
    let key = |engine: &Engine| sort_key(engine.errors(metric).copied());
    rivals.sort_by(|a, b| key(a.0).total_cmp(&key(b.0)));
    let tallies = Vec::from_iter(rivals.iter().map(|it| groups.pool(it.1.iter().copied()).1));

    let places = all_pairs(rivals.len());
    let sides = Vec::from_iter(places.iter().map(|&(a, b)| (&*tallies[b], &*tallies[a])));
    let pair = |(&(better, worse), test): (&(usize, usize), _)| {
        let (better, worse) = (rivals[better].0, rivals[worse].0);
        let test = difference(metric, better, worse, test);
        Pair { better: better.name.clone(), worse: worse.name.clone(), test }
    };
    let pairs = Vec::from_iter(places.iter().zip(paired_tests(&sides)).map(pair));
    let best = match rivals[..] {
        [(first, _), (second, _), ..] if key(first) < key(second) => Some(first.name.clone()),
        _ => None,
    };
    let with_best = pairs.iter().take(rivals.len().saturating_sub(1));
    let significant = with_best.map(|it| it.test.significant).reduce(|a, b| Some(a? & b?));
    let collar_s = choice.collar_s(metric);
    MetricVerdict { metric, collar_s, best, significant: significant.flatten(), pairs }
}

/// Why a metric that was asked for by name has no figure.
pub fn notes(choice: &MetricChoice, summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    let is_apart = |&metric: &Metric| choice.names(metric) && metric != summary.ranked_by;
    for metric in Metric::FURTHER.into_iter().filter(is_apart) {
        if summary.metrics.iter().all(|verdict| verdict.metric != metric) {
            let (name, needs) = (metric.name(), metric.needs());
            notes.push(format!("There is no {name}: the references have no {needs}."));
        }
        let lacking = |engine: &Engine| Some(format!("{} {}.", engine.name, engine.lack(metric)?));
        notes.extend(summary.engines.iter().filter_map(lacking));
    }
    notes.dedup();
    notes
}
