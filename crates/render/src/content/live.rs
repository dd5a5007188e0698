//! Live calls: how soon the text comes, and how many calls an engine holds.

use asrmark_summary::{
    Capacity, CapacityLevel, Engine, Load, Metric, Spread, Summary, WordTimesSource,
};

use super::glossary as means;
use super::{by_engine, rate, sentence, turn_ends};
use crate::document::{Block, Entry, Table};
use crate::evidence::Evidence;
use crate::figures::{bytes, count, percent, time};

const WORD_LATENCY: &str =
    "From the end of a word until it stands in the text, right and for good.";
const UPDATE_GAP: &str = "The time between one change of the text and the next.";
const PACING: &str = "How late asrmark itself was in sending audio. It should be near zero.";

pub fn blocks(summary: &Summary) -> Vec<Block> {
    let mut blocks = latency(summary);
    blocks.extend(turn_ends::blocks(summary));
    blocks.extend(words(summary));
    blocks.extend(updates(summary));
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
        .figures("Calls", "", means::CALLS, |(_, load)| load.calls.to_string())
        .figures("Turns", "", means::TURNS, |(_, load)| load.turns.to_string())
        .figures("Failed", "", means::FAILED_TURNS, |(engine, load)| {
            // The page holds the failures of every load together.
            let is_all = load.failed_turns > 0 && engine.failed_attempts == Some(load.failed_turns);
            Entry::from(load.failed_turns.to_string()).leading_to(is_all.then(|| Evidence::find("failures", &engine.name)))
        })
        .figures("WER", "", means::of_metric(Metric::Wer), |(_, load)| rate(load.wer))
        .figures("Wait", "median", &means::median(means::WAIT), |(_, load)| median(load.final_from_speech_end))
        .figures("Wait", "p95", &means::percentile(95, means::WAIT), |(_, load)| p95(load.final_from_speech_end))
        .figures("Wait", "max", &means::longest(means::WAIT), |(_, load)| max(load.final_from_speech_end))
        .figures("First", "median", &means::median(means::FIRST_TEXT), |(_, load)| median(load.first_text))
        .figures("First", "p95", &means::percentile(95, means::FIRST_TEXT), |(_, load)| p95(load.first_text))
        .figures("First", "max", &means::longest(means::FIRST_TEXT), |(_, load)| max(load.first_text))
        .figures("Within", "budget", means::WITHIN_BUDGET, |(_, load)| load.within_budget.map(percent))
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
    } + " UPWR, the unstable partial word ratio, is the words taken back over the final words.";
    by_engine(summary, load)
        .figures("Word latency", "median", &means::median(WORD_LATENCY), |(_, load)| {
            median(load.word_latency)
        })
        .figures("Word latency", "p95", &means::percentile(95, WORD_LATENCY), |(_, load)| {
            p95(load.word_latency)
        })
        .figures("Word latency", "max", &means::longest(WORD_LATENCY), |(_, load)| {
            max(load.word_latency)
        })
        .figures("Words", "timed", "Words whose latency could be measured.", |(_, load)| {
            Some(load.words?.timed.to_string())
        })
        .figures(
            "Words",
            "misheard",
            "Words that were wrong or missing, and so have no latency.",
            |(_, load)| Some(load.words?.misheard.to_string()),
        )
        .figures(
            "Words",
            "untimed",
            "Words that were heard right, but whose time of speaking is not known.",
            |(_, load)| Some(load.words?.untimed.to_string()),
        )
        .figures(
            "UPWR",
            "",
            "Unstable partial word ratio: words that were shown and then taken back, over the \
             final words. Lower is steadier.",
            |(_, load)| load.upwr.map(percent),
        )
        .titled("Word by word", &note)
}

fn updates(summary: &Summary) -> Vec<Block> {
    let mut note = "Pacing error is asrmark's own lateness in sending audio.".to_owned();
    if summary.engines.iter().filter_map(load).any(|load| final_text(load).is_some()) {
        note += " Final runs from the end of the audio to the message that finishes the turn.";
    }
    by_engine(summary, load)
        .figures("Final", "median", &means::median(means::FINAL), |(_, load)| {
            median(final_text(load))
        })
        .figures("Final", "p95", &means::percentile(95, means::FINAL), |(_, load)| {
            p95(final_text(load))
        })
        .figures("Final", "max", &means::longest(means::FINAL), |(_, load)| max(final_text(load)))
        .figures(
            "Text trails by",
            "median",
            &means::median("How far the text lags behind the audio that was sent."),
            |(_, load)| median(load.lag),
        )
        .figures("Update gap", "median", &means::median(UPDATE_GAP), |(_, load)| {
            median(load.update_gap)
        })
        .figures("Update gap", "max", &means::longest(UPDATE_GAP), |(_, load)| max(load.update_gap))
        .figures(
            "Partials",
            "taken back",
            "The share of interim texts that the next one partly took back.",
            |(_, load)| load.revision_rate.map(percent),
        )
        .figures("Pacing error", "p99", &means::percentile(99, PACING), |(_, load)| {
            load.pacing_error?.p99_ms.map(time)
        })
        .figures("Pacing error", "max", &means::longest(PACING), |(_, load)| max(load.pacing_error))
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
        .figures("Calls", "", means::CALLS, |level| level.load.calls.to_string())
        .figures("Turns", "", means::TURNS, |level| level.load.turns.to_string())
        .figures("Failed", "", means::FAILED_TURNS, |level| level.load.failed_turns.to_string())
        .figures("WER", "", means::of_metric(Metric::Wer), |level| rate(level.load.wer))
        .figures("First", "median", &means::median(means::FIRST_TEXT), |level| {
            median(level.load.first_text)
        })
        .figures("Wait", "median", &means::median(means::WAIT), |level| {
            median(level.load.final_from_speech_end)
        })
        .figures("Final", "median", &means::median(means::FINAL), |level| {
            median(final_text(&level.load))
        })
        .figures("Final", "p95", &means::percentile(95, means::FINAL), |level| {
            p95(final_text(&level.load))
        })
        .figures("Final", "max", &means::longest(means::FINAL), |level| {
            max(final_text(&level.load))
        })
        .figures("End of turn", "median", &means::median(means::TURN_END), |level| {
            median(delay(&level.load))
        })
        .figures("End of turn", "max", &means::longest(means::TURN_END), |level| {
            max(delay(&level.load))
        })
        .figures("Missed", "", means::MISSED_TURNS, |level| {
            Some(level.load.endpointing.as_ref()?.counts.missed.to_string())
        })
        .figures("Within", "budget", means::WITHIN_BUDGET, |level| {
            level.load.within_budget.map(percent)
        })
        .figures("Memory", "", "The most memory that the engine used under this load.", |level| {
            level.load.memory_bytes.map(bytes)
        })
        .figures(
            "GPU",
            "memory",
            "The most memory that it used on the graphics card (GPU).",
            |level| level.load.gpu_memory_bytes.map(bytes),
        )
        .figures(
            "Held",
            "",
            "Whether it coped: no turn failed, 95% were within the budget, and its word error \
             rate rose by two points at most.",
            |level| if level.passed { "yes" } else { "no" },
        )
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
