//! The figures under `standard`, which stand beside those under `lenient`.

use asrmark_text::compare::{Counts, Scored};

use super::groups::Groups;
use super::ranking::sort_key;
use crate::*;

impl AsWritten {
    /// `None` where nothing was counted.
    pub fn pool(scored: impl Iterator<Item = Scored> + Clone, groups: &Groups) -> Option<Self> {
        let pool = |part: fn(Scored) -> Option<Counts>| {
            let counts = scored.clone().filter_map(part);
            counts.clone().next().map(|_| groups.pool(counts).0)
        };
        let (wer, cer) = (pool(|scored| scored.words), pool(|scored| scored.chars));
        wer.or(cer).map(|_| Self { wer, cer })
    }
}

/// Gives the engines, which are in rank order, their figures as written. Returns the order that
/// those give, if it is another.
pub fn add(
    engines: &mut [Engine],
    scores: &[Vec<RecordingScore>],
    groups: &Groups,
) -> Option<Vec<String>> {
    for (engine, scores) in engines.iter_mut().zip(scores) {
        engine.as_written = AsWritten::pool(scores.iter().map(|score| score.as_written), groups);
    }
    let key = |engine: &Engine| {
        let written = engine.as_written?;
        Some([engine.ranked_by.pick(written.wer, written.cer), written.cer].map(sort_key))
    };
    let mut ranked: Vec<_> = engines.iter().filter(|engine| engine.rank.is_some()).collect();
    ranked.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("rates are never NaN"));
    let differs = !ranked.iter().any(|engine| engine.ranked_by.is_further())
        && !ranked.is_sorted_by_key(|engine| engine.rank);
    differs.then(|| ranked.iter().map(|engine| engine.name.clone()).collect())
}
