//! Pools the turns played with one number of simultaneous calls.

use asrmark_journal::{Endpointing, Level, LiveConditions};

use super::{Played, TurnFigures, turn_ends};
use crate::spread::percentile;
use crate::{Errors, Load, Spread, WordCounts};

/// The percentage of turns that must be within the budgets.
pub const WITHIN_BUDGET_PERCENT: usize = 95;

pub fn figures(
    calls: u32,
    turns: &[&Played],
    levels: &[&Level],
    conditions: &LiveConditions,
) -> Load {
    let all = || turns.iter().map(|played| played.turn);
    let finished = turns.iter().filter(|played| played.call.result.is_ok()).count();
    let of_updates = |waits: fn(&TurnFigures) -> &Vec<f32>| {
        Spread::of(all().flat_map(waits).copied().collect(), finished)
    };
    let waits = || turns.iter().filter_map(|played| played.wait);
    let at_pauses = all().flat_map(|turn| &turn.at_pauses_ms).copied();
    let finals = waits().filter_map(|wait| wait.final_ms).chain(at_pauses);
    let word_waits = || turns.iter().filter_map(|played| played.word_waits.as_ref());
    let word_waits_ms = Vec::from_iter(word_waits().flat_map(|it| &it.waits_ms).copied());
    let final_words: usize = all().map(|turn| turn.words.words.len()).sum();
    let taken_back: usize = all().map(|turn| turn.words.taken_back).sum();
    let followed: u64 = all().map(|turn| u64::from(turn.followed_partials)).sum();
    let revised: u64 = all().map(|turn| u64::from(turn.revised_partials)).sum();

    let mut lateness: Vec<f32> = all().flat_map(|turn| &turn.lateness_ms).copied().collect();
    let off_pace = percentile(&mut lateness, 95) > Some(f64::from(conditions.chunk_ms) / 2.0);
    let on_time =
        |forgive| turns.iter().filter(|played| within(played, conditions, forgive)).count();
    let (within_budget, forgiven) = (on_time(false), on_time(true));
    let budgeted = conditions.budget_ms.or(conditions.first_text_budget_ms).is_some();
    let enough = |count: usize| count * 100 >= turns.len() * WITHIN_BUDGET_PERCENT;
    Load {
        calls,
        turns: turns.len(),
        failed_turns: turns.len() - finished,
        first_text: Spread::of(all().filter_map(|turn| turn.first_text_ms).collect(), finished),
        final_text: Spread::of(finals.collect(), finished),
        final_from_speech_end: Spread::of(
            turns.iter().flat_map(|it| it.waits_ms()).collect(),
            finished,
        ),
        early_finals: waits().filter(|wait| wait.is_early).count(),
        lost_last_words: waits().filter(|wait| wait.lacks_last_words).count(),
        endpointing: (conditions.endpointing == Endpointing::Server)
            .then(|| turn_ends::pool(turns)),
        words: word_waits().next().map(|_| WordCounts {
            timed: word_waits_ms.len(),
            misheard: word_waits().map(|it| it.misheard).sum(),
            untimed: word_waits().map(|it| it.untimed).sum(),
        }),
        word_latency: Spread::of(word_waits_ms, finished),
        upwr: (final_words > 0).then(|| taken_back as f64 / final_words as f64),
        lag: of_updates(|turn| &turn.lags_ms),
        update_gap: of_updates(|turn| &turn.gaps_ms),
        revision_rate: (followed > 0).then(|| revised as f64 / followed as f64),
        wer: turns
            .iter()
            .filter(|played| played.is_transcribed)
            .map(|played| played.words)
            .reduce(|a, b| a + b)
            .map(Errors::from),
        within_budget: (budgeted && !turns.is_empty())
            .then(|| within_budget as f64 / turns.len() as f64),
        pacing_error: Spread::of(lateness, usize::MAX),
        harness_limited: off_pace || (enough(forgiven) && !enough(within_budget)),
        memory_bytes: levels.iter().filter_map(|level| level.memory_bytes).max(),
        gpu_memory_bytes: levels.iter().filter_map(|level| level.gpu_memory_bytes).max(),
    }
}

/// With `forgive`, the turn is credited with asrmark's lateness in sending its last chunk.
fn within(played: &Played, conditions: &LiveConditions, forgive: bool) -> bool {
    let turn = played.turn;
    let Some(wait) = played.wait else { return false };
    // An engine's voice detection may keep up under a load that its recogniser cannot.
    let final_ms = match (wait.ending, conditions.endpointing) {
        (Some(ending), _) => ending
            .delay_ms
            .zip(wait.last_words_ms)
            .map_or(f64::INFINITY, |(end, text)| end.max(text)),
        (None, Endpointing::Client) => wait.final_ms.unwrap_or(f64::INFINITY),
        // Nothing was said, so there was no turn to end.
        (None, Endpointing::Server) => 0.0,
    };
    let credit_ms = turn.lateness_ms.last().filter(|_| forgive).map_or(0.0, |&ms| f64::from(ms));
    let at_pauses_ms = percentile(&mut turn.at_pauses_ms.clone(), WITHIN_BUDGET_PERCENT);
    let final_ok = |budget| (final_ms - credit_ms).max(at_pauses_ms.unwrap_or(0.0)) <= budget;
    // No text is due where nothing was said.
    let first_ok =
        |budget| turn.first_text_ms.map_or(played.words.reference == 0, |ms| ms <= budget);
    conditions.budget_ms.is_none_or(final_ok)
        && conditions.first_text_budget_ms.is_none_or(first_ok)
}
