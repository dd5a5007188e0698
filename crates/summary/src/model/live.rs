//! Figures of live calls.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Errors, Spread};

/// In a capacity search these are the figures at the capacity found, or else at the fewest calls.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Live {
    #[serde(flatten)]
    pub load: Load,
    pub budget_ms: Option<f64>,
    pub first_text_budget_ms: Option<f64>,
    pub capacity: Option<Capacity>,
    /// Whose times say when each word was spoken, for all engines alike.
    pub word_times: Option<WordTimesSource>,
    /// By the recording's id, the turns that rank.
    #[serde(skip)]
    pub(crate) by_recording: HashMap<String, RecordingTurns>,
}

impl Live {
    /// The load that every engine of the run was given: in a capacity search, one call.
    pub fn common_load(&self) -> &Load {
        let alone = self.capacity.as_ref().and_then(|search| search.levels.first());
        alone.map_or(&self.load, |level| &level.load)
    }

    /// A recording's mean wait for the last words.
    pub(crate) fn wait_ms(&self, id: &str) -> Option<f64> {
        let waits_ms = &self.by_recording.get(id)?.waits_ms;
        (!waits_ms.is_empty()).then(|| waits_ms.iter().sum::<f64>() / waits_ms.len() as f64)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct RecordingTurns {
    pub waits_ms: Vec<f64>,
    /// Under load, each text with the number of turns that gave it. A failed turn's is empty.
    pub texts: HashMap<String, usize>,
    pub incidents: Vec<super::IncidentKind>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct WordTimesSource {
    pub from: TimesFrom,
    pub engine: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TimesFrom {
    Reference,
    Engine,
}

/// What happened with one number of simultaneous calls.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Load {
    pub calls: u32,
    /// In a capacity search, only those played while all calls were active, and any that failed.
    pub turns: usize,
    pub failed_turns: usize,
    /// From the start of the audio to the first text that is not empty.
    pub first_text: Option<Spread>,
    /// From the end of the audio to the message that finishes the turn; in a recording of over a
    /// minute, also from each pause to the next final text.
    #[serde(rename = "final")]
    pub final_text: Option<Spread>,
    /// The caller's wait, which ranks: from the end of the speech to the final text that holds the
    /// last words; in a recording of over a minute, also at each pause.
    pub final_from_speech_end: Option<Spread>,
    /// The turns whose last final words came while the caller was still speaking.
    pub early_finals: usize,
    /// The turns whose final text is empty, or stops short of the end of the reference.
    pub lost_last_words: usize,
    /// With `--endpointing server`.
    pub endpointing: Option<TurnEnds>,
    /// From the end of a word to when it first stood in the text, right and unchanged.
    pub word_latency: Option<Spread>,
    /// The references' words, by whether `word_latency` has them.
    pub words: Option<WordCounts>,
    /// The words that an update took back, over the final words.
    pub upwr: Option<f64>,
    /// How far the text trails the audio, where the protocol tells which audio a text covers.
    pub lag: Option<Spread>,
    /// Between changes of the text.
    pub update_gap: Option<Spread>,
    /// The share of partial texts that the next update took back in part.
    pub revision_rate: Option<f64>,
    /// Of the final texts of all these turns; a failed turn is all deletions.
    pub wer: Option<Errors>,
    /// The share of turns within the budgets, where there are any.
    pub within_budget: Option<f64>,
    /// asrmark's own lateness, over chunks.
    pub pacing_error: Option<Spread>,
    /// asrmark was too late for these figures to be the engine's.
    pub harness_limited: bool,
    pub memory_bytes: Option<u64>,
    pub gpu_memory_bytes: Option<u64>,
}

/// A noise after the speech can pass for speech, so a few early final texts prove nothing.
const TOLERATED_EARLY_FINALS: f64 = 0.05;
/// Every engine misses a last word now and then.
const TOLERATED_LOST_LAST_WORDS: f64 = 0.2;

/// What may go wrong with a live turn.
#[derive(Clone, Copy)]
pub(crate) enum TurnFault {
    CutOff,
    NeverEnded,
    LostLastWords,
    Failed,
}

impl Load {
    pub fn cut_off_turns(&self) -> usize {
        self.endpointing.as_ref().map_or(self.early_finals, |ends| ends.counts.cut_off_turns)
    }

    pub fn missed_turns(&self) -> usize {
        self.endpointing.as_ref().map_or(0, |ends| ends.counts.missed)
    }

    /// Of the turns that did not fail.
    pub(crate) fn share(&self, turns: usize) -> f64 {
        turns as f64 / (self.turns - self.failed_turns).max(1) as f64
    }

    /// What the engine did that makes its waits look short, each with its number of turns.
    pub(crate) fn faults(&self) -> impl Iterator<Item = (TurnFault, usize)> {
        let early = if self.endpointing.is_some() { 0.0 } else { TOLERATED_EARLY_FINALS };
        // With one call, a resume plays a failed turn again.
        let failed = if self.calls > 1 { self.failed_turns } else { 0 };
        let faults = [
            (TurnFault::CutOff, self.cut_off_turns(), early),
            (TurnFault::NeverEnded, self.missed_turns(), 0.0),
            (TurnFault::LostLastWords, self.lost_last_words, TOLERATED_LOST_LAST_WORDS),
            (TurnFault::Failed, failed, 0.0),
        ];
        let faults = faults.into_iter().filter(|&(_, turns, most)| self.share(turns) > most);
        faults.map(|(fault, turns, _)| (fault, turns))
    }

    /// Turns that were cut off, missed, left without their last words or failed under load, as a
    /// share of all. An engine with any is never the fastest.
    pub fn broken_share(&self) -> f64 {
        self.share(self.faults().map(|(_, turns)| turns).sum())
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct WordCounts {
    pub timed: usize,
    /// Wrong or missing in the final text, or in a turn that failed.
    pub misheard: usize,
    /// Heard right, but the source of the times has none for them.
    pub untimed: usize,
}

/// How an engine found the ends of turns.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TurnEnds {
    #[serde(flatten)]
    pub counts: EndCounts,
    /// For each value of the tag `pause_s`, shortest first.
    pub by_pause: Vec<EndsAtPause>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct EndsAtPause {
    pub pause_s: f64,
    #[serde(flatten)]
    pub counts: EndCounts,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct EndCounts {
    /// Those that have speech and did not fail.
    pub turns: usize,
    /// From the end of the speech until the engine ends the turn.
    pub delay: Option<Spread>,
    /// The turns that it did not end after the speech.
    pub missed: usize,
    /// The times that it ended a turn while the caller had more to say.
    pub cut_offs: usize,
    /// The turns with at least one of those.
    pub cut_off_turns: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Capacity {
    /// 0 where one call already fails; `null` where none can be named.
    pub calls: Option<u32>,
    /// One call more was never tried: the search reached `--max-calls`, or was cut short.
    pub at_least: bool,
    pub unnamed_because: Option<String>,
    /// What multiplying single-file speed would have promised: its `rtfx_total`, rounded down.
    pub promised_calls: Option<u32>,
    /// In rising order of calls; stretches with the same number of calls are pooled.
    pub levels: Vec<CapacityLevel>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CapacityLevel {
    #[serde(flatten)]
    pub load: Load,
    /// The level's WER less that of one call on the same recordings.
    pub wer_increase: Option<f64>,
    /// No turn failed, 95% were within the budgets and WER rose by two points at most.
    pub passed: bool,
    pub failed_because: Option<String>,
}
