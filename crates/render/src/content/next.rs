//! What to do next: the one step that would most firm up the verdict.

use std::path::Path;

use asrmark_summary::{Engine, InputCheck, Summary};
use asrmark_text::stats::FEWEST_GROUPS;

use super::{doubts, is_preliminary, pick, review};
use crate::figures::count;

/// Nothing, where the verdict is as firm as it gets. A command has a line of its own.
///
/// `run` is the run's folder, if it may be named.
pub fn step(summary: &Summary, run: Option<&Path>) -> Option<String> {
    complete(summary)
        .or_else(|| review(summary, run))
        .or_else(|| is_preliminary(summary).then(|| "Run again with --phase final to rank.".into()))
        .or_else(|| add_groups(summary))
        .or_else(|| {
            let is_disturbed = summary.engines.iter().any(Engine::is_disturbed);
            is_disturbed.then(|| "Measure again while the machine is idle.".into())
        })
        .or_else(|| {
            (summary.engines.len() == 1).then(|| "Add an engine to compare it with.".into())
        })
}

fn complete(summary: &Summary) -> Option<String> {
    let any = |has: fn(&Engine) -> bool| summary.engines.iter().any(has);
    let shards = summary.run.as_ref().and_then(|run| run.shards.as_ref());
    let step = if shards.is_some_and(|shards| !shards.missing.is_empty()) {
        "Run the other shards, then report on all their folders together."
    } else if any(|engine| !engine.missing.is_empty()) && summary.run.is_some() {
        "Mend the cause of the missing results and run again with the same --out, which retries \
         only those. If the recordings are at fault, leave them out with `report --exclude FILE`."
    } else if any(|engine| !engine.missing.is_empty()) {
        "Get the missing results or, if those recordings are at fault, leave them out with \
         --exclude FILE."
    } else if any(|engine| engine.input_check == Some(InputCheck::Mismatch)) {
        "Find what changes the audio on its way to the model, then run again with a new --out."
    } else {
        return None;
    };
    Some(step.into())
}

/// The step to take while recordings are not transcribed and their review is not decided.
pub fn review(summary: &Summary, run: Option<&Path>) -> Option<String> {
    let is_done = summary.review.as_ref().is_some_and(|it| it.items_remaining == Some(0));
    let is_decided = review::estimated(summary).is_some_and(|review| review.decided);
    if summary.corpus.untranscribed == 0 || !summary.is_good() || is_done || is_decided {
        return None;
    }
    if summary.run.is_none() {
        return Some(
            "Transcribe the recordings that have no reference, so that they count.".into(),
        );
    }
    let folder = run.map_or("RUN_FOLDER".into(), Path::to_string_lossy);
    let folder = shlex::try_quote(&folder).unwrap_or_default();
    let some = if summary.review.is_some() { "more" } else { "a few" };
    Some(format!("Check {some} short clips by ear:\nasrmark review {folder}"))
}

fn add_groups(summary: &Summary) -> Option<String> {
    pick::rivals(summary).next().filter(|_| review::estimated(summary).is_none())?;
    let statistics = &summary.statistics;
    let more = |number| count(number, &format!("more {}", statistics.grouped_by));
    if statistics.groups < FEWEST_GROUPS {
        let lacking = more(FEWEST_GROUPS - statistics.groups);
        return Some(format!("Add at least {lacking}, so that the lead can be tested."));
    }
    let mut close = summary.verdict.too_close_to_call.iter().flatten();
    if close.any(|name| doubts::is_down_to_numbers(summary, name)) {
        return Some(
            "Have all engines write numbers as the references do, and score again.".into(),
        );
    }
    let lacking = roughly(summary.verdict.groups_needed?.saturating_sub(statistics.groups));
    Some(format!("If the gap is real, about {} like these would show it.", more(lacking)))
}

/// Up to two significant digits, since the figure is no more exact than that.
fn roughly(number: usize) -> usize {
    number.next_multiple_of(10_usize.pow(number.max(10).ilog10() - 1))
}
