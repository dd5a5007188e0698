//! The verdict on each corpus of a suite, on their plain mean, and on all pooled.

use std::collections::BTreeMap;

use asrmark_text::compare::{Counts, Metrics};
use asrmark_text::stats::{Stratum, Tally, mean_interval, paired_means};

use super::parts::Parts;
use super::ranking::beats_despite_gaps;
use super::significance::{LEVEL, adjusted, all_pairs, difference_of};
use super::units::Units;
use super::{numbers, tags};
use crate::*;

/// `None` unless the items are of a suite. The summary must be complete but for this.
pub fn judge(parts: &Parts, summary: &Summary) -> Option<Suite> {
    parts.items.first()?.corpus()?;
    let rows = &summary.by_tag.iter().find(|table| table.tag == tags::CORPUS)?.values;
    let places = tags::by_corpus(parts.items);
    let corpus = |(row, indices): (&TagRow, &Vec<usize>)| corpus(parts, summary, row, indices);
    let corpora = Vec::from_iter(rows.iter().zip(&places).map(corpus));
    let counted = Vec::from_iter(corpora.iter().zip(&places).filter(|(corpus, _)| corpus.in_mean));
    let (mean, pooled) = (mean(parts, summary.ranked_by, &counted), pooled(summary));
    let winners = mean.winner.as_ref().zip(pooled.winner.as_ref());
    let winners_differ = winners.is_some_and(|(by_mean, by_pool)| by_mean != by_pool);
    Some(Suite { corpora, mean, pooled, winners_differ })
}

fn corpus(parts: &Parts, summary: &Summary, row: &TagRow, indices: &[usize]) -> SuiteCorpus {
    let rate = |(engine, rates): (usize, &Rates)| {
        let errors = rates.of(summary.ranked_by);
        SuiteRate {
            name: rates.name.clone(),
            rate: errors.and_then(|errors| errors.rate),
            ci95: errors.and_then(|errors| errors.ci95),
            missing: parts.missing(engine, indices),
        }
    };
    let engines = Vec::from_iter(row.engines.iter().enumerate().map(rate));
    let texts = indices.iter().map(|&item| parts.items[item].text.as_str());
    let is_unspaced = Units::of(texts, Metrics::WER).is_mostly_unspaced;
    let in_mean = engines.iter().all(|engine| engine.rate.is_some());
    SuiteCorpus {
        name: tags::label(&row.value).unwrap_or_default().into(),
        recordings: row.recordings,
        untranscribed: 0,
        groups: row.groups,
        ranked_by: match summary.ranked_by {
            Metric::Wer if is_unspaced => Metric::Cer,
            metric => metric,
        },
        in_mean,
        standing: Standing {
            engines,
            winner: row.winner.clone(),
            significant: row.significant,
            pairs: row.pairs.clone(),
        },
    }
}

fn pooled(summary: &Summary) -> Standing {
    let rate = |engine: &Engine| SuiteRate {
        name: engine.name.clone(),
        rate: engine.headline().and_then(|errors| errors.rate),
        ci95: engine.headline().and_then(|errors| errors.ci95),
        missing: engine.missing.len(),
    };
    let is_contested = summary.winner.is_some() && !summary.pairs.is_empty();
    let close = summary.verdict.too_close_to_call.as_ref().filter(|_| is_contested);
    Standing {
        engines: summary.engines.iter().map(rate).collect(),
        winner: summary.winner.clone(),
        significant: close.map(Vec::is_empty),
        pairs: summary.pairs.clone(),
    }
}

/// One kind of count on the corpora of the mean.
struct Tallies {
    /// By corpus, the numbers that its groups have in the whole suite.
    groups: Vec<Vec<usize>>,
    /// By engine, then by corpus.
    by_engine: Vec<Vec<(Errors, Vec<Tally>)>>,
}

impl Tallies {
    fn of(
        parts: &Parts,
        corpora: &[&Vec<usize>],
        counts: fn(&RecordingScore) -> Option<Counts>,
    ) -> Self {
        let within = Vec::from_iter(corpora.iter().map(|indices| parts.groups.within(indices)));
        let of_engine = |scores: &Vec<RecordingScore>| {
            let count = |&item: &usize| counts(&scores[item]).unwrap_or_default();
            let corpora = corpora.iter().zip(&within);
            corpora.map(|(indices, groups)| groups.pool(indices.iter().map(count))).collect()
        };
        Self {
            groups: corpora.iter().map(|indices| parts.groups.numbers_of(indices)).collect(),
            by_engine: parts.scores.iter().map(of_engine).collect(),
        }
    }

    fn strata(&self, engine: usize) -> Vec<Stratum<'_>> {
        let corpora = self.by_engine[engine].iter().zip(&self.groups);
        corpora.map(|((_, tallies), groups)| Stratum { tallies, groups }).collect()
    }

    fn mean(&self, engine: usize) -> Option<f64> {
        let sum: Option<f64> = self.by_engine[engine].iter().map(|(errors, _)| errors.rate).sum();
        Some(sum? / self.groups.len() as f64).filter(|_| !self.groups.is_empty())
    }

    /// Each pair's second less its first.
    fn tests(&self, pairs: &[(usize, usize)]) -> Vec<Option<asrmark_text::stats::Paired>> {
        let test = |&(a, b): &(usize, usize)| paired_means(&self.strata(b), &self.strata(a));
        adjusted(pairs.iter().map(test).collect())
    }
}

fn mean(parts: &Parts, metric: Metric, counted: &[(&SuiteCorpus, &Vec<usize>)]) -> Standing {
    let corpora = Vec::from_iter(counted.iter().map(|&(_, indices)| indices));
    let tallies = Tallies::of(parts, &corpora, RecordingScore::ranking);
    let rate = |(at, engine): (usize, &Engine)| SuiteRate {
        name: engine.name.clone(),
        rate: tallies.mean(at),
        ci95: mean_interval(&tallies.strata(at)),
        missing: counted.iter().map(|(corpus, _)| corpus.standing.engines[at].missing).sum(),
    };
    let engines = Vec::from_iter(parts.engines.iter().enumerate().map(rate));

    // Means that differ only by rounding tie, and the ranking's order stands.
    let key = |at: usize| (engines[at].rate.unwrap_or_default() * 1e12).round();
    let may_win = |&at: &usize| parts.engines[at].rank.is_some() && engines[at].rate.is_some();
    let mut order = Vec::from_iter((0..engines.len()).filter(may_win));
    order.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
    let places = all_pairs(order.len()).into_iter().map(|(a, b)| (order[a], order[b]));
    let places = Vec::from_iter(places);

    let forgiven = Tallies::of(parts, &corpora, numbers::forgiven).tests(&places);
    let tests = tallies.tests(&places).into_iter().zip(forgiven);
    let pair = |(&(better, worse), (test, forgiven)): (&(usize, usize), _)| {
        let forgiven: Option<asrmark_text::stats::Paired> = forgiven;
        let (better, worse) = (&engines[better], &engines[worse]);
        let mut test = difference_of(metric, better.rate, worse.rate, test);
        test.discount_numbers(!forgiven.is_some_and(|it| it.difference > 0.0 && it.p < LEVEL));
        Pair { better: better.name.clone(), worse: worse.name.clone(), test }
    };
    let pairs = Vec::from_iter(places.iter().zip(tests).map(pair));
    let is_unbeaten =
        |&best: &usize| beats_despite_gaps(parts.engines, best, |at| [key(at), 0.0]).is_none();
    let winner = order.first().copied().filter(is_unbeaten).map(|at| engines[at].name.clone());
    Standing { significant: super::parts::is_real_lead(&winner, &pairs), winner, pairs, engines }
}

/// Counts the recordings with no reference, which were not judged, and lists corpora of only those.
pub fn add_untranscribed(summary: &mut Summary, items: &[Item]) {
    let Some(suite) = &mut summary.suite else { return };
    let mut counts = BTreeMap::<_, usize>::new();
    for name in items.iter().filter(|item| item.untranscribed).filter_map(Item::corpus) {
        *counts.entry(name).or_default() += 1;
    }
    for corpus in &mut suite.corpora {
        corpus.untranscribed = counts.remove(corpus.name.as_str()).unwrap_or(0);
    }
    let unrated =
        |it: &Engine| SuiteRate { name: it.name.clone(), rate: None, ci95: None, missing: 0 };
    suite.corpora.extend(counts.into_iter().map(|(name, untranscribed)| SuiteCorpus {
        name: name.into(),
        recordings: 0,
        untranscribed,
        groups: 0,
        ranked_by: summary.ranked_by,
        in_mean: false,
        standing: Standing {
            engines: summary.engines.iter().map(unrated).collect(),
            ..Standing::default()
        },
    }));
}
