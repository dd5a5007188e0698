//! Which levels of a capacity search passed, and the capacity that follows from them.

use std::collections::BTreeMap;

use asrmark_journal::{Boundary, Level, LiveConditions};
use foldhash::HashMap;

use super::Played;
use super::load::{self, WITHIN_BUDGET_PERCENT};
use crate::measured::EngineLog;
use crate::{Capacity, CapacityLevel, Times};
use asrmark_types::message::{count, points};

/// The turns on which a reported capacity must rest.
pub const CONFIRMING_TURNS: usize = 60;
/// On fewer turns than this, one stall of the machine can make asrmark seem the limit.
const FEWEST_TURNS_TO_BLAME_PACING: usize = 15;
const MOST_WER_INCREASE: f64 = 0.02;
/// Keeps a figure that is exactly at its limit from failing by rounding.
const ROUNDING: f64 = 1e-9;

pub fn find(played: &[Played], log: &EngineLog, conditions: &LiveConditions) -> Capacity {
    let level_of: HashMap<_, _> =
        log.levels.iter().map(|(start, level)| ((*start, level.level), level)).collect();
    let mut by_calls: BTreeMap<u32, (Vec<&Level>, Vec<&Played>)> = BTreeMap::new();
    for (_, level) in &log.levels {
        by_calls.entry(level.calls).or_default().0.push(level);
    }
    let mut alone: HashMap<usize, (f64, f64)> = HashMap::default();
    for each in played {
        // A stretch that was cut short has no level record, and counts for nothing.
        let Some(level) = level_of.get(&(each.call.start, each.turn.level)) else { continue };
        let while_full = level.full_from_ns <= each.turn.audio_start_ns
            && each.turn.audio_end_ns <= level.full_until_ns;
        if while_full || each.call.result.is_err() {
            by_calls.entry(level.calls).or_default().1.push(each);
        }
        if level.calls == 1 && each.call.result.is_ok() {
            let (errors, turns) = alone.entry(each.recording).or_default();
            *errors += each.words.errors() as f64;
            *turns += 1.0;
        }
    }
    let levels: Vec<_> = (by_calls.into_iter())
        .map(|(calls, (levels, turns))| {
            judge(load::figures(calls, &turns, &levels, conditions), wer_increase(&turns, &alone))
        })
        .collect();
    let named = name(&levels);
    let first_failed = levels.iter().find(|level| !level.passed);
    let first_failed = first_failed.filter(|level| !level.is_near_miss()).map(|it| it.load.calls);
    let next_is_untried = |&calls: &u32| first_failed != calls.checked_add(1);
    Capacity {
        calls: named.as_ref().ok().copied(),
        at_least: named.as_ref().is_ok_and(next_is_untried),
        unnamed_because: named.err(),
        promised_calls: promised_calls(log),
        levels,
    }
}

/// `alone` holds each recording's errors and turns with one call.
fn wer_increase(turns: &[&Played], alone: &HashMap<usize, (f64, f64)>) -> Option<f64> {
    let (mut added, mut words) = (0.0, 0);
    for turn in turns {
        if let Some((errors, plays)) = alone.get(&turn.recording) {
            added += turn.words.errors() as f64 - errors / plays;
            words += turn.words.reference;
        }
    }
    (words > 0).then(|| added / words as f64)
}

fn judge(load: crate::Load, wer_increase: Option<f64>) -> CapacityLevel {
    let needed = WITHIN_BUDGET_PERCENT as f64 / 100.0;
    let failed_because = if load.failed_turns > 0 {
        Some(format!("{} failed", count(load.failed_turns, "turn")))
    } else if load.turns == 0 {
        Some("no turn was played while all calls were active".into())
    } else if load.harness_limited {
        Some("the harness could not keep the pace".into())
    } else if let Some(share) = load.within_budget.filter(|share| share + ROUNDING < needed) {
        Some(format!("only {:.1}% of turns were within the budget", share * 100.0))
    } else {
        let too_high = wer_increase.filter(|increase| increase - ROUNDING > MOST_WER_INCREASE);
        too_high.map(|increase| format!("WER is {} above one call's", points(increase)))
    };
    CapacityLevel { load, wer_increase, passed: failed_because.is_none(), failed_because }
}

impl CapacityLevel {
    /// It failed on few turns, and would pass if the rest of the confirming turns were flawless.
    pub fn is_near_miss(&self) -> bool {
        let Self { load, wer_increase, passed, .. } = self;
        let weight = load.turns as f64 / CONFIRMING_TURNS as f64;
        let late = 1.0 - load.within_budget.unwrap_or(1.0);
        let decided_at =
            if load.harness_limited { FEWEST_TURNS_TO_BLAME_PACING } else { CONFIRMING_TURNS };
        !passed
            && load.failed_turns == 0
            && (1..decided_at).contains(&load.turns)
            && late * weight - ROUNDING <= 1.0 - WITHIN_BUDGET_PERCENT as f64 / 100.0
            && wer_increase.unwrap_or(0.0) * weight - ROUNDING <= MOST_WER_INCREASE
    }
}

/// The most calls that passed on enough turns, with no failure at fewer calls.
fn name(levels: &[CapacityLevel]) -> Result<u32, String> {
    let passed = levels.iter().take_while(|level| level.passed).count();
    let (passed, failed) = levels.split_at(passed);
    match failed.first().filter(|level| !level.is_near_miss()).map(|level| &level.load) {
        Some(load) if load.harness_limited => {
            return Err(format!(
                "the harness was the limit at {}",
                count(load.calls as usize, "call")
            ));
        }
        Some(load) if load.calls == 1 && load.turns > 0 => return Ok(0),
        _ => {}
    }
    match passed.last() {
        Some(level) if level.load.turns >= CONFIRMING_TURNS => Ok(level.load.calls),
        _ => Err(format!(
            "the search ended before a level was confirmed on {CONFIRMING_TURNS} turns"
        )),
    }
}

fn promised_calls(log: &EngineLog) -> Option<u32> {
    let whole_files: Vec<_> =
        log.attempts(false).map(|(_, call)| call).filter(|call| call.result.is_ok()).collect();
    Some(Times::of(&whole_files, Boundary::Request, whole_files.len())?.speed.rtfx_total.0 as u32)
}
