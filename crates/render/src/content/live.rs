//! Live calls: how soon the text comes, and how many calls an engine holds.

use asrmark_summary::{Capacity, CapacityLevel, Engine, Load, Spread, Summary, WordTimesSource};

use super::{Depth, by_engine, rate, sentence, turn_ends};
use crate::document::{Block, Entry, Table};
use crate::figures::{bytes, count, percent, time};

pub fn blocks(summary: &Summary, depth: Depth) -> Vec<Block> {
    let mut blocks = latency(summary);
    blocks.extend(turn_ends::blocks(summary));
    blocks.extend(words(summary));
    blocks.extend(updates(summary, depth));
    blocks.extend(summary.engines.iter().flat_map(capacity));
    blocks
}

/// What an engine's one live time is. A capacity search gives every engine only its first level.
pub fn median_label(summary: &Summary) -> &'static str {
    let searched = summary.engines.iter().any(|engine| capacity_of(engine).is_some());
    if searched { "median, 1 call" } else { "median" }
}

pub fn ranking_note(summary: &Summary) -> String {
    let Some(live) = summary.engines.iter().find_map(|engine| engine.live.as_ref()) else {
        return String::new();
    };
    let mut note = " The caller's wait runs from the end of the speech to the final text that \
                    holds the last words."
        .to_owned();
    if live.capacity.is_none() && live.load.calls > 1 {
        note += " Errors are counted over all turns; a recording's text is that of its first.";
    }
    note
}

/// Where the engine ends the turn, the end of the audio is no event.
pub fn final_text(load: &Load) -> Option<Spread> {
    load.final_text.filter(|_| load.endpointing.is_none())
}

pub fn delay(load: &Load) -> Option<Spread> {
    load.endpointing.as_ref()?.counts.delay
}

fn load(engine: &Engine) -> Option<&Load> {
    Some(&engine.live.as_ref()?.load).filter(|load| load.turns > 0)
}

pub fn median(spread: Option<Spread>) -> Option<String> {
    Some(time(spread?.median_ms))
}

pub fn p95(spread: Option<Spread>) -> Option<String> {
    spread?.p95_ms.map(time)
}

pub fn max(spread: Option<Spread>) -> Option<String> {
    Some(time(spread?.max_ms))
}

fn latency(summary: &Summary) -> Vec<Block> {
    by_engine(summary, load)
        .figures("Calls", "", |(_, load)| load.calls.to_string())
        .figures("Turns", "", |(_, load)| load.turns.to_string())
        .figures("Failed", "", |(_, load)| load.failed_turns.to_string())
        .figures("WER", "", |(_, load)| rate(load.wer))
        .figures("Wait", "median", |(_, load)| median(load.final_from_speech_end))
        .figures("Wait", "p95", |(_, load)| p95(load.final_from_speech_end))
        .figures("Wait", "max", |(_, load)| max(load.final_from_speech_end))
        .figures("First", "median", |(_, load)| median(load.first_text))
        .figures("First", "p95", |(_, load)| p95(load.first_text))
        .figures("First", "max", |(_, load)| max(load.first_text))
        .figures("Within", "budget", |(_, load)| load.within_budget.map(percent))
        .titled(
            "Live latency",
            "Wait is the caller's, from the end of the speech. First is the wait for any text, from \
             the start of a turn's audio.",
        )
}

fn words(summary: &Summary) -> Vec<Block> {
    let source =
        summary.engines.iter().find_map(|engine| engine.live.as_ref()?.word_times.as_ref());
    let note = match source {
        Some(WordTimesSource { engine, .. }) => format!(
            "Word latency runs from the end of a word until it stands in the text, right and \
             unchanged. When each was spoken is taken from {}.",
            engine.as_deref().unwrap_or("the references")
        ),
        None => {
            "Word latency needs the times of words, from the references or from one engine.".into()
        }
    } + " UPWR is the words taken back, over the final words.";
    by_engine(summary, load)
        .figures("Word latency", "median", |(_, load)| median(load.word_latency))
        .figures("Word latency", "p95", |(_, load)| p95(load.word_latency))
        .figures("Word latency", "max", |(_, load)| max(load.word_latency))
        .figures("Words", "timed", |(_, load)| Some(load.words?.timed.to_string()))
        .figures("Words", "misheard", |(_, load)| Some(load.words?.misheard.to_string()))
        .figures("Words", "untimed", |(_, load)| Some(load.words?.untimed.to_string()))
        .figures("UPWR", "", |(_, load)| load.upwr.map(percent))
        .titled("Word by word", &note)
}

fn updates(summary: &Summary, depth: Depth) -> Vec<Block> {
    let full = depth == Depth::Full;
    let mut note = "Pacing error is the harness's own lateness in sending audio.".to_owned();
    if summary.engines.iter().filter_map(load).any(|load| final_text(load).is_some()) {
        note += " Final runs from the end of the audio to the message that finishes the turn.";
    }
    by_engine(summary, load)
        .figures("Final", "median", |(_, load)| median(final_text(load)))
        .figures("Final", "p95", |(_, load)| p95(final_text(load)))
        .figures("Final", "max", |(_, load)| max(final_text(load)))
        .figures("Text trails by", "median", |(_, load)| median(load.lag))
        .figures("Update gap", "median", |(_, load)| median(load.update_gap))
        .figures("Update gap", "max", |(_, load)| max(load.update_gap).filter(|_| full))
        .figures("Partials", "taken back", |(_, load)| load.revision_rate.map(percent))
        .figures("Pacing error", "p99", |(_, load)| {
            load.pacing_error?.p99_ms.map(time).filter(|_| full)
        })
        .figures("Pacing error", "max", |(_, load)| max(load.pacing_error))
        .titled("How the text arrives", &note)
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
    let disturbed = if engine.is_disturbed() { ", while other work disturbed it" } else { "" };
    let held = held(capacity).unwrap_or("none can be named".into()) + disturbed;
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
        .figures("Wait", "median", |level| median(level.load.final_from_speech_end))
        .figures("Final", "median", |level| median(final_text(&level.load)))
        .figures("Final", "p95", |level| p95(final_text(&level.load)))
        .figures("Final", "max", |level| max(final_text(&level.load)))
        .figures("End of turn", "median", |level| median(delay(&level.load)))
        .figures("End of turn", "max", |level| max(delay(&level.load)))
        .figures("Missed", "", |level| {
            Some(level.load.endpointing.as_ref()?.counts.missed.to_string())
        })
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
