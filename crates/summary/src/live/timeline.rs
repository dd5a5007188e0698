//! Picks one turn to show message by message.

use asrmark_journal::{Attempt, Recording, Turn};

use crate::Timeline;
use crate::measured::EngineLog;
use crate::spread::ms_between;
use asrmark_journal::TimedUpdate;

/// Engines begin on the same recordings, so a few of each are enough to find one that all played.
const CANDIDATES: usize = 8;

pub(crate) fn offer_timeline(
    kept: &mut Vec<Timeline>,
    attempt: &Attempt,
    turn: &Turn,
    updates: Vec<TimedUpdate>,
    played: &Recording,
) {
    if !attempt.ok || kept.len() >= CANDIDATES || kept.iter().any(|own| own.recording == played.id)
    {
        return;
    }
    let since_start = |at_ns| ms_between(turn.audio_start_ns, at_ns);
    kept.push(Timeline {
        engine: attempt.engine.clone(),
        recording: played.id.clone(),
        audio_ms: since_start(turn.audio_end_ns),
        speech_end_ms: played.speech_end_s.map(|seconds| seconds * 1e3),
        finished_ms: since_start(attempt.clock.received_ns),
        updates: updates.into_iter().map(|(at_ns, update)| (since_start(at_ns), update)).collect(),
    });
}

/// The earliest recording that the most engines completed, as each of them played it.
pub(crate) fn shared_timeline(engines: &[EngineLog]) -> Vec<Timeline> {
    let plays_of = |recording: &str| -> Vec<Timeline> {
        let play = |log: &EngineLog| {
            let timeline = log.timelines.iter().find(|timeline| timeline.recording == recording)?;
            Some(Timeline { engine: log.record.name.clone(), ..timeline.clone() })
        };
        engines.iter().filter_map(play).collect()
    };
    let candidates = engines.iter().flat_map(|log| &log.timelines);
    candidates
        .rev()
        .map(|timeline| plays_of(&timeline.recording))
        .max_by_key(Vec::len)
        .unwrap_or_default()
}
