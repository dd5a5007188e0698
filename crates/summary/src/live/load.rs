//! Pools the turns played with one number of simultaneous calls.

use asrmark_journal::{Level, LiveConditions};

use super::{Played, TurnFigures};
use crate::spread::percentile;
use crate::{Errors, Load, Spread};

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
    let of_turns = |wait: fn(&TurnFigures) -> Option<f64>| {
        Spread::of(all().filter_map(wait).collect(), finished)
    };
    let of_updates = |waits: fn(&TurnFigures) -> &Vec<f32>| {
        Spread::of(all().flat_map(waits).copied().collect(), finished)
    };
    let finals = all().flat_map(|turn| turn.final_ms.iter().chain(&turn.at_pauses_ms));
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
        first_text: of_turns(|turn| turn.first_text_ms),
        final_text: Spread::of(finals.copied().collect(), finished),
        final_from_speech_end: of_turns(|turn| turn.from_speech_end_ms),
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
    let Some(final_ms) = turn.final_ms else { return false };
    let credit_ms = turn.lateness_ms.last().filter(|_| forgive).map_or(0.0, |&ms| f64::from(ms));
    let at_pauses_ms = percentile(&mut turn.at_pauses_ms.clone(), WITHIN_BUDGET_PERCENT);
    let final_ok = |budget| (final_ms - credit_ms).max(at_pauses_ms.unwrap_or(0.0)) <= budget;
    // No text is due where nothing was said.
    let first_ok =
        |budget| turn.first_text_ms.map_or(played.words.reference == 0, |ms| ms <= budget);
    conditions.budget_ms.is_none_or(final_ok)
        && conditions.first_text_budget_ms.is_none_or(first_ok)
}
