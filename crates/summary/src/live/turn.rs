//! One turn's waits, from its messages.

use asrmark_journal::{Attempt, Recording, TimedUpdate, Turn, Update};
use foldhash::HashMap;

use super::final_words::{FinalWords, letters};
use crate::spread::ms_between;

/// In a longer recording the wait for final text is also taken at each pause.
const LONG_RECORDING_S: f64 = 60.0;
/// An engine may put the end of the last word a little before the pause as we measure it.
const PAUSE_SLACK_S: f64 = 0.3;

/// A failed turn has no waits. The long lists are `f32`, since a large run has millions of values.
#[derive(Default)]
pub(crate) struct TurnFigures {
    pub level: u32,
    pub audio_start_ns: u64,
    pub audio_end_ns: u64,
    pub lateness_ms: Vec<f32>,
    pub first_text_ms: Option<f64>,
    /// When the engine finished the stream or asrmark hung up, from the start of the audio.
    pub finished_ms: Option<f64>,
    pub words: FinalWords,
    /// Where the engine was to find the end of the turn.
    pub ends: Option<FoundEnds>,
    pub at_pauses_ms: Vec<f64>,
    pub lags_ms: Vec<f32>,
    pub gaps_ms: Vec<f32>,
    /// Partial texts that another update of their segment followed, and those that it took back.
    pub followed_partials: u32,
    pub revised_partials: u32,
}

pub(crate) struct FoundEnds {
    /// Each one's time from the start of the audio, and the last segment that it closes.
    pub ends: Vec<(f64, u32)>,
    pub closed_by_engine: bool,
}

impl TurnFigures {
    pub fn audio_ms(&self) -> f64 {
        ms_between(self.audio_start_ns, self.audio_end_ns)
    }

    pub fn of(attempt: &Attempt, turn: &Turn, updates: &[TimedUpdate], played: &Recording) -> Self {
        let mut figures = Self {
            level: turn.level,
            audio_start_ns: turn.audio_start_ns,
            audio_end_ns: turn.audio_end_ns,
            lateness_ms: turn.lateness_ns.iter().map(|&ns| ns as f32 / 1e6).collect(),
            ..Self::default()
        };
        let Some(text) = attempt.text.as_deref().filter(|_| attempt.ok) else { return figures };
        let finished_ns = attempt.clock.received_ns;
        let wait_ms =
            |from_s: f64, to_ns| (ms_between(turn.audio_start_ns, to_ns) - from_s * 1e3).max(0.0);

        let mut spoken = updates.iter().filter(|(_, update)| !update.text.trim().is_empty());
        let at_the_end = (!text.trim().is_empty()).then_some(finished_ns);
        let first_text_ns = spoken.next().map(|(at_ns, _)| *at_ns).or(at_the_end);
        figures.first_text_ms = first_text_ns.map(|at_ns| wait_ms(0.0, at_ns));
        figures.finished_ms = Some(wait_ms(0.0, finished_ns));
        figures.words = FinalWords::of(updates, turn.audio_start_ns);
        figures.ends = turn.endpointed.as_ref().map(|found| FoundEnds {
            ends: found.ends.iter().map(|end| (wait_ms(0.0, end.at_ns), end.segment)).collect(),
            closed_by_engine: found.closed_by_engine,
        });
        if played.duration_s > LONG_RECORDING_S {
            let finals = finals_at_pauses(turn, updates, &played.pauses_s);
            let waits =
                finals.map(|(pause_s, at_ns)| wait_ms(pause_s, at_ns.unwrap_or(finished_ns)));
            figures.at_pauses_ms = waits.collect();
        }
        figures.follow_changes(updates, wait_ms);
        figures
    }

    fn follow_changes(&mut self, updates: &[TimedUpdate], wait_ms: impl Fn(f64, u64) -> f64) {
        let mut shown: HashMap<u32, &Update> = HashMap::default();
        let mut last_change_ns = None;
        for (at_ns, update) in updates {
            let before = shown.insert(update.segment, update);
            let (old, new) = (before.map_or("", |old| old.text.trim()), update.text.trim());
            if !old.is_empty()
                && before.is_some_and(|old| !old.is_final)
                && (old != new || update.is_final)
            {
                self.followed_partials += 1;
                self.revised_partials += u32::from(!continues(old, new));
            }
            if old == new {
                continue;
            }
            self.lags_ms.extend(update.audio_s.map(|reached_s| wait_ms(reached_s, *at_ns) as f32));
            let previous_ns = last_change_ns.replace(*at_ns).filter(|previous| previous != at_ns);
            self.gaps_ms.extend(previous_ns.map(|previous| ms_between(previous, *at_ns) as f32));
        }
        self.lags_ms.shrink_to_fit();
        self.gaps_ms.shrink_to_fit();
    }
}

/// For each pause, when the first final text came that reaches it. Where the protocol does not
/// tell how far a text reaches, that is the first to come after the pause began.
fn finals_at_pauses<'a>(
    turn: &'a Turn,
    updates: &'a [TimedUpdate],
    pauses_s: &'a [f64],
) -> impl Iterator<Item = (f64, Option<u64>)> + 'a {
    let mut finals = updates
        .iter()
        .filter(|(_, update)| update.is_final && !update.text.trim().is_empty())
        .peekable();
    pauses_s.iter().map(move |&pause_s| {
        let falls_short = |(at_ns, update): &&TimedUpdate| {
            let came_s = ms_between(turn.audio_start_ns, *at_ns) / 1e3;
            update.audio_s.map_or(came_s, |reached_s| reached_s + PAUSE_SLACK_S) < pause_s
        };
        while finals.next_if(falls_short).is_some() {}
        (pause_s, finals.peek().map(|(at_ns, _)| *at_ns))
    })
}

/// Whether `new` only adds to `old`. A change of case or punctuation takes nothing back.
pub(super) fn continues(old: &str, new: &str) -> bool {
    let mut new_letters = letters(new);
    new.starts_with(old) || letters(old).all(|letter| new_letters.next() == Some(letter))
}
