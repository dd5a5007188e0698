//! Which changes fail the gate.

use asrmark_types::message::points;

use crate::judge::LEVEL;
use crate::*;

/// The rise that fails unless the user sets another, even where too few groups allow a test.
pub const DEFAULT_MAX_INCREASE: f64 = 0.01;
/// Keeps a change that is exactly at its threshold from failing by rounding.
const ROUNDING: f64 = 1e-12;

/// Adds the reasons for which `change` is past the thresholds.
pub fn apply(
    thresholds: Thresholds,
    metric: Metric,
    change: &mut EngineChange,
    unchecked: &mut Vec<Error>,
) -> Result<(), Error> {
    let (Some(base), Some(new)) = (&change.base, &change.new) else { return Ok(()) };
    let (most, name) = (thresholds.max_wer_increase, metric.name());
    let overall = excess(most, change.change(metric), change.p);
    change.regressions.extend(overall.map(|rise| format!("{name} {rise}.")));
    let in_parts = Vec::from_iter(change.parts().filter_map(|(place, part)| {
        Some(format!("In {place}, {name} {}.", excess(most, part.change, part.p)?))
    }));
    change.regressions.extend(in_parts);
    let live = super::live::regressions(change, thresholds, unchecked);
    change.regressions.extend(live);

    let Some(most) = thresholds.max_slowdown.filter(|_| base.covered > 0) else { return Ok(()) };
    if base.median_ms.is_none() {
        return Err(Error::NoBaseTimes(change.name.clone()));
    }
    let regression = match change.slowdown.filter(|_| new.median_ms.is_some()) {
        None => Some("It has no times at the declared boundary any more.".into()),
        Some(slowdown) => {
            surely_fails("--max-slowdown", slowdown > most + ROUNDING, change, unchecked).then(
                || format!("It takes {slowdown:.2} times as long, more than the {most} allowed."),
            )
        }
    };
    change.regressions.extend(regression);
    Ok(())
}

/// The same for the further metrics that are gated though they do not rank.
pub fn apply_further(thresholds: Thresholds, choice: &MetricChoice, change: &mut EngineChange) {
    for own in change.metrics.iter_mut().filter(|own| choice.also_gates(own.metric)) {
        own.also_gated = true;
        let (metric, rise) = (own.metric, excess(thresholds.max_wer_increase, own.change, own.p));
        change.regressions.extend(rise.map(|rise| format!("{} {rise}.", metric.name())));
        if let (None, Some(because)) = (own.base_lacks, own.new_lacks) {
            change.regressions.push(format!("It now {}.", Lacking { metric, because }));
        }
    }
}

/// Whether a limit on speed `fails` for sure. Other work only ever slows an engine, so it can feign
/// a failure in the new run, or a pass in the base run; either is added to `unchecked`.
pub(super) fn surely_fails(
    what: &'static str,
    fails: bool,
    change: &EngineChange,
    unchecked: &mut Vec<Error>,
) -> bool {
    let (run, side) = if fails { ("new", &change.new) } else { ("base", &change.base) };
    let is_doubtful = side.as_ref().is_some_and(|side| side.disturbed);
    unchecked.extend(is_doubtful.then(|| Error::Disturbed {
        what,
        engine: change.name.clone(),
        run,
    }));
    fails && !is_doubtful
}

/// Why a rise fails, if it does. A rise that the user allowed passes even if it is significant.
fn excess(allowed: Option<f64>, rise: Option<f64>, p: Option<f64>) -> Option<String> {
    let (rise, most) = (rise.filter(|&rise| rise > 0.0)?, allowed.unwrap_or(DEFAULT_MAX_INCREASE));
    let why = match p.filter(|&p| allowed.is_none() && p < LEVEL) {
        Some(..0.001) => "which is significant (p < 0.001)".into(),
        Some(p) => format!("which is significant (p = {p:.3})"),
        None if rise > most + ROUNDING => format!("more than the {} allowed", points(most)),
        None => return None,
    };
    Some(format!("rose by {}, {why}", points(rise)))
}
