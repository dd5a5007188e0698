//! The metrics beyond WER and CER.
//!
//! Each is one function from [`Inputs`] to counts for each system and recording, which also sets
//! its own field of each engine. Pooling, tests, ranking and showing are the same for all.

mod aligned;
mod classes;
mod numbers;
pub mod speakers;
mod style;
mod times;
mod verdicts;

use asrmark_text::compare::Counts;
use asrmark_text::languages::RulesByText;

pub use self::aligned::{Found, Plan};
pub use self::verdicts::{notes, verdict};
use crate::*;

/// What a metric is judged from.
pub struct Inputs<'a> {
    pub transcripts: &'a Transcripts,
    /// The rules that rank.
    pub rules: &'a RulesByText,
    pub units: &'a Units,
    pub groups: &'a Groups,
    pub choice: &'a MetricChoice,
}

/// For each system, its counts on every item. They are all zero on an item that is not judged.
type BySystem = Vec<Result<Vec<Counts>, Lack>>;

impl Inputs<'_> {
    fn pool(&self, counts: &[Counts]) -> Errors {
        self.groups.pool(counts.iter().copied()).0
    }
}

/// Judges every metric that is wanted and that the references support. `found` is what the pass
/// over the aligned words gathered for each system.
pub fn judge(
    inputs: &Inputs,
    plan: &Plan,
    mut found: Vec<Found>,
    engines: &mut [Engine],
) -> Vec<MetricCounts> {
    classes::judge(inputs, &found, engines);
    let count = |metric| {
        let by_engine = match metric {
            Metric::Numbers => numbers::judge(inputs, plan, &mut found, engines),
            Metric::Punctuation => style::punctuation(inputs, plan, &mut found, engines),
            Metric::Case => style::case(inputs, plan, &mut found, engines),
            Metric::Times => times::judge(inputs, plan.lenient(), engines),
            _ => speakers::judge(inputs, metric, engines),
        }?;
        for (engine, counts) in engines.iter_mut().zip(&by_engine) {
            match counts {
                Ok(counts) => drop(engine.further.insert(metric, inputs.pool(counts))),
                &Err(because) => engine.lacks.push(Lacking { metric, because }),
            }
        }
        Some(MetricCounts { metric, by_engine })
    };
    Metric::FURTHER.into_iter().filter(|&it| inputs.choice.wants(it)).filter_map(count).collect()
}

/// Hands the ranking to a further metric where it is chosen alone. Returns the metric that ranks.
pub fn choose_ranking(
    inputs: &Inputs,
    counted: &[MetricCounts],
    engines: &mut [Engine],
    scores: &mut [Vec<RecordingScore>],
) -> Result<Metric, Error> {
    let find = |metric| counted.iter().find(|counts| counts.metric == metric);
    let Some(metric) = inputs.choice.alone() else { return Ok(inputs.units.ranked_by) };
    let ranking = find(metric).ok_or(Error::Unsupported(metric))?;
    for (at, (engine, scores)) in engines.iter_mut().zip(scores).enumerate() {
        engine.ranked_by = ranking.metric;
        if let Some(lacking) = engine.lack(ranking.metric) {
            engine.leave_unranked(format!("it {lacking}"));
        }
        for (item, score) in scores.iter_mut().enumerate() {
            score.ranked_by = ranking.metric;
            score.further = ranking.of(at).map(|counts| counts[item]);
        }
    }
    Ok(ranking.metric)
}

/// A metric that is taken on the words heard right would flatter a system that wrote only the
/// first few. `matched` has each system's count of them.
fn has_too_few(matched: u64, all: impl Iterator<Item = u64>) -> bool {
    2 * matched < all.max().unwrap_or(0)
}
