//! The figures under `standard`, which stand beside those under `lenient`.

use asrmark_text::compare::{Counts, Scored};

use super::groups::Groups;
use super::ranking::sort_key;
use crate::*;

/// Gives the engines, which are in rank order, their figures as written. Returns the order that
/// those give, if it is another.
pub fn add(
    engines: &mut [Engine],
    scores: &[Vec<RecordingScore>],
    groups: &Groups,
) -> Option<Vec<String>> {
    for (engine, scores) in engines.iter_mut().zip(scores) {
        let pool = |part: fn(Scored) -> Option<Counts>| {
            let mut counts = scores.iter().filter_map(|score| part(score.as_written)).peekable();
            counts.peek().is_some().then(|| groups.pool(counts).0)
        };
        let (wer, cer) = (pool(|scored| scored.words), pool(|scored| scored.chars));
        engine.as_written = wer.or(cer).map(|_| AsWritten { wer, cer });
    }
    let key = |engine: &Engine| {
        let written = engine.as_written?;
        Some([engine.ranked_by.pick(written.wer, written.cer), written.cer].map(sort_key))
    };
    let mut ranked: Vec<_> = engines.iter().filter(|engine| engine.rank.is_some()).collect();
    ranked.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("rates are never NaN"));
    let differs = !ranked.is_sorted_by_key(|engine| engine.rank);
    differs.then(|| ranked.iter().map(|engine| engine.name.clone()).collect())
}
