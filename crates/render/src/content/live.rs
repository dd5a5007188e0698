//! Live calls: how soon the text comes, and how many calls an engine holds.

use asrmark_summary::{Capacity, CapacityLevel, Engine, Load, Spread, Summary};

use super::{Depth, by_engine, rate, sentence};
use crate::document::{Block, Entry, Table};
use crate::figures::{bytes, count, percent, time};

pub fn blocks(summary: &Summary, depth: Depth) -> Vec<Block> {
    let mut blocks = latency(summary);
    blocks.extend(updates(summary, depth));
    blocks.extend(summary.engines.iter().flat_map(capacity));
    blocks
}

/// What an engine's one live time is. A capacity search gives every engine only its first level.
pub fn median_label(summary: &Summary) -> &'static str {
    let searched = summary.engines.iter().any(|engine| capacity_of(engine).is_some());
    if searched { "median, 1 call" } else { "median" }
}

fn load(engine: &Engine) -> Option<&Load> {
    Some(&engine.live.as_ref()?.load).filter(|load| load.turns > 0)
}

fn median(spread: Option<Spread>) -> Option<String> {
    Some(time(spread?.median_ms))
}

fn p95(spread: Option<Spread>) -> Option<String> {
    spread?.p95_ms.map(time)
}

fn max(spread: Option<Spread>) -> Option<String> {
    Some(time(spread?.max_ms))
}

fn latency(summary: &Summary) -> Vec<Block> {
    by_engine(summary, load)
        .figures("Calls", "", |(_, load)| load.calls.to_string())
        .figures("Turns", "", |(_, load)| load.turns.to_string())
        .figures("Failed", "", |(_, load)| load.failed_turns.to_string())
        .figures("WER", "", |(_, load)| rate(load.wer))
        .figures("First", "median", |(_, load)| median(load.first_text))
        .figures("First", "p95", |(_, load)| p95(load.first_text))
        .figures("First", "max", |(_, load)| max(load.first_text))
        .figures("Final", "median", |(_, load)| median(load.final_text))
        .figures("Final", "p95", |(_, load)| p95(load.final_text))
        .figures("Final", "max", |(_, load)| max(load.final_text))
        .figures("Within", "budget", |(_, load)| load.within_budget.map(percent))
        .titled(
            "Live latency",
            "First is the wait for any text, from the start of a turn's audio; final is from its end.",
        )
}

fn updates(summary: &Summary, depth: Depth) -> Vec<Block> {
    let full = depth == Depth::Full;
    by_engine(summary, load)
        .figures("Final after speech", "median", |(_, load)| median(load.final_from_speech_end))
        .figures("Text trails by", "median", |(_, load)| median(load.lag))
        .figures("Update gap", "median", |(_, load)| median(load.update_gap))
        .figures("Update gap", "max", |(_, load)| max(load.update_gap).filter(|_| full))
        .figures("Partials", "taken back", |(_, load)| load.revision_rate.map(percent))
        .figures("Pacing error", "p99", |(_, load)| {
            load.pacing_error?.p99_ms.map(time).filter(|_| full)
        })
        .figures("Pacing error", "max", |(_, load)| max(load.pacing_error))
        .titled(
            "How the text arrives",
            "Pacing error is the harness's own lateness in sending audio.",
        )
}

pub fn capacity_of(engine: &Engine) -> Option<&Capacity> {
    engine.live.as_ref()?.capacity.as_ref()
}

pub fn held(capacity: &Capacity) -> Option<String> {
    let at_least = if capacity.at_least { "at least " } else { "" };
    Some(format!("{at_least}{}", count(capacity.calls? as usize, "call")))
}

pub fn capacity_highlight(engine: &Engine) -> Option<(String, Entry)> {
    let capacity = capacity_of(engine)?;
    let promised = capacity
        .promised_calls
        .map(|calls| format!("single-file speed would have promised {calls}"));
    let held = held(capacity).unwrap_or("none can be named".into());
    Some((format!("Capacity of {}", engine.name), Entry::new(held, promised.unwrap_or_default())))
}

fn capacity(engine: &Engine) -> Vec<Block> {
    let Some(capacity) = capacity_of(engine) else {
        return Vec::new();
    };
    let heading = format!(
        "Capacity of {}: {}",
        engine.name,
        held(capacity).unwrap_or("none can be named".into())
    );
    let mut blocks = Table::of(&capacity.levels)
        .figures("Calls", "", |level| level.load.calls.to_string())
        .figures("Turns", "", |level| level.load.turns.to_string())
        .figures("Failed", "", |level| level.load.failed_turns.to_string())
        .figures("WER", "", |level| rate(level.load.wer))
        .figures("First", "median", |level| median(level.load.first_text))
        .figures("Final", "median", |level| median(level.load.final_text))
        .figures("Final", "p95", |level| p95(level.load.final_text))
        .figures("Final", "max", |level| max(level.load.final_text))
        .figures("Within", "budget", |level| level.load.within_budget.map(percent))
        .figures("Memory", "", |level| level.load.memory_bytes.map(bytes))
        .figures("GPU", "memory", |level| level.load.gpu_memory_bytes.map(bytes))
        .figures("Held", "", |level| if level.passed { "yes" } else { "no" })
        .best(|level| Some(level.load.calls) == capacity.calls)
        .titled(&heading, "");
    let unnamed = capacity
        .unnamed_because
        .iter()
        .map(|why| format!("No capacity is named for {}: {why}", engine.name));
    blocks.extend(
        capacity.levels.iter().filter_map(why_failed).chain(unnamed).map(sentence).map(Block::Note),
    );
    blocks
}

fn why_failed(level: &CapacityLevel) -> Option<String> {
    Some(format!(
        "At {}: {}",
        count(level.load.calls as usize, "call"),
        level.failed_because.as_ref()?
    ))
}
