//! Which changes in a live run fail the gate, beside its errors and the caller's wait.

use asrmark_types::message::count;

use super::limits::surely_fails;
use crate::live::WITHIN_BUDGET_PERCENT;
use crate::*;

/// The fall in capacity that fails unless the user sets another.
pub const DEFAULT_MAX_CAPACITY_DROP: f64 = 0.1;
/// The rise in the share of turns that are cut off or never ended which fails.
const MOST_BROKEN_TURNS_INCREASE: f64 = 0.05;
/// Keeps a change that is exactly at its threshold from failing by rounding.
const ROUNDING: f64 = 1e-9;

pub fn regressions(
    change: &EngineChange,
    thresholds: Thresholds,
    unchecked: &mut Vec<Error>,
) -> Vec<String> {
    let sides = [&change.base, &change.new].map(|side| side.as_ref()?.live.as_ref());
    let [Some(base), Some(new)] = sides else { return Vec::new() };
    let most_drop = thresholds.max_capacity_drop.unwrap_or(DEFAULT_MAX_CAPACITY_DROP);
    let loads = [base.common_load(), new.common_load()];
    let mut slowed = vec![match base.capacity.as_ref().zip(new.capacity.as_ref()) {
        Some((base, new)) => ("the capacity", fewer_calls(base, new, most_drop)),
        None => ("the budget", out_of_budget(loads)),
    }];
    // A budget that the new run holds has passed, whatever disturbed the base.
    let is_missed = new.load.within_budget.is_some_and(|share| !holds(share));
    slowed.retain(|_| base.capacity.is_some() || (base.load.within_budget.is_some() && is_missed));
    if let Some(most) = thresholds.max_slowdown {
        let first_text = slower(loads, "first text", most, |load| load.first_text);
        let end =
            slower(loads, "end of a turn", most, |load| load.endpointing.as_ref()?.counts.delay);
        slowed.extend([first_text, end].map(|why| ("--max-slowdown", why)));
    }
    let sure = |(what, why): (_, Option<String>)| {
        surely_fails(what, why.is_some(), change, unchecked).then_some(why)?
    };
    (slowed.into_iter().filter_map(sure))
        .chain(more_broken(loads, "cuts its caller off in", Load::cut_off_turns))
        .chain(more_broken(loads, "never ends", Load::missed_turns))
        .collect()
}

pub fn ungated_capacity(change: &EngineChange) -> Option<String> {
    let why = change.base.as_ref()?.live.as_ref()?.capacity.as_ref()?.unnamed_because.as_ref()?;
    Some(format!("The capacity of {} is not gated: in the base run, {why}.", change.name))
}

fn fewer_calls(base: &Capacity, new: &Capacity, most_drop: f64) -> Option<String> {
    let before = base.calls.filter(|&calls| calls > 0)?;
    let was = count(before as usize, "call");
    let Some(after) = new.calls else {
        let why = new.unnamed_because.as_deref().unwrap_or_default();
        return Some(format!("It held {was}, and now no capacity is named: {why}."));
    };
    let unfinished = if new.at_least { " The new search is not finished." } else { "" };
    (1.0 - f64::from(after) / f64::from(before) > most_drop + ROUNDING).then(|| {
        format!(
            "Its capacity fell from {was} to {after}, more than the {:.0}% allowed.{unfinished}",
            100.0 * most_drop
        )
    })
}

fn holds(within_budget: f64) -> bool {
    100.0 * within_budget + ROUNDING >= WITHIN_BUDGET_PERCENT as f64
}

fn out_of_budget(loads: [&Load; 2]) -> Option<String> {
    let [base, new] = [loads[0].within_budget?, loads[1].within_budget?];
    (holds(base) && !holds(new)).then(|| {
        let [base, new] = [base, new].map(|share| 100.0 * share);
        format!("Only {new:.1}% of its turns are within the budget, from {base:.1}%.")
    })
}

fn more_broken(loads: [&Load; 2], does: &str, turns: fn(&Load) -> usize) -> Option<String> {
    let [base, new] = loads.map(|load| load.share(turns(load)));
    (new - base > MOST_BROKEN_TURNS_INCREASE + ROUNDING)
        .then(|| format!("It {does} {:.1}% of the turns, from {:.1}%.", 100.0 * new, 100.0 * base))
}

fn slower(
    loads: [&Load; 2],
    what: &str,
    most: f64,
    wait: fn(&Load) -> Option<Spread>,
) -> Option<String> {
    let ratio = wait(loads[1])?.median_ms / wait(loads[0])?.median_ms;
    (ratio.is_finite() && ratio > most + ROUNDING).then(|| {
        format!("The {what} takes {ratio:.2} times as long, more than the {most} allowed.")
    })
}
