//! How soon an engine ends a turn, against how often it does so too soon.

use asrmark_summary::{EndCounts, Engine, Summary, TurnEnds};

use super::by_engine;
use super::glossary as means;
use super::live::{max, median, p95};
use crate::document::{Block, Table};
use crate::evidence::Evidence;
use crate::figures::{percent, round};

/// In a capacity search, with the one call that every engine was given.
pub fn turn_ends(engine: &Engine) -> Option<&TurnEnds> {
    engine.live.as_ref()?.common_load().endpointing.as_ref().filter(|ends| ends.counts.turns > 0)
}

pub fn cut_off_share(counts: &EndCounts) -> Option<f64> {
    (counts.turns > 0).then(|| counts.cut_off_turns as f64 / counts.turns as f64)
}

fn at_pause(kind: &str, engine: &Engine, pause_s: f64) -> Evidence {
    Evidence::find(kind, &engine.name).with("tag.pause_s", &pause_s.to_string())
}

pub fn blocks(summary: &Summary) -> Vec<Block> {
    let mut blocks = by_engine(summary, |engine| Some(&turn_ends(engine)?.counts))
        .figures("Turns", "", means::TURNS, |(_, ends)| ends.turns.to_string())
        .figures("Delay", "median", &means::median(means::TURN_END), |(_, ends)| median(ends.delay))
        .figures("Delay", "p95", &means::percentile(95, means::TURN_END), |(_, ends)| p95(ends.delay))
        .figures("Delay", "max", &means::longest(means::TURN_END), |(_, ends)| max(ends.delay))
        .figures("Missed", "", means::MISSED_TURNS, |(engine, ends)| Evidence::find("missed-turns", &engine.name).count(ends.missed as u64))
        .figures("Cut-offs", "", "How often it ended a turn while the caller had more to say. One turn can have \
             several.", |(engine, ends)| Evidence::find("cut-offs", &engine.name).count(ends.cut_offs as u64))
        .figures("Turns", "cut off", means::CUT_OFF, |(_, ends)| cut_off_share(ends).map(percent))
        .titled(
            "Finding the end of a turn",
            "Delay runs from the end of the speech until the engine ends the turn. A missed turn was \
             never ended; a cut-off is an end while the caller had more to say.",
        );
    let mut rows = Vec::new();
    for engine in &summary.engines {
        let pauses = turn_ends(engine).into_iter().flat_map(|ends| &ends.by_pause);
        rows.extend(pauses.map(|at| (engine, at.pause_s, &at.counts)));
    }
    blocks.extend(
        Table::of(rows)
            .text("Engine", means::ENGINE, |(engine, ..)| engine.name.clone())
            .figures(
                "Pause",
                "",
                "How long the caller stopped to think in the middle of the turn.",
                |(_, pause_s, _)| format!("{} s", round(*pause_s)),
            )
            .figures("Turns", "", means::TURNS, |(.., ends)| ends.turns.to_string())
            .figures("Delay", "median", &means::median(means::TURN_END), |(.., ends)| {
                median(ends.delay)
            })
            .figures("Missed", "", means::MISSED_TURNS, |(engine, pause_s, ends)| {
                at_pause("missed-turns", engine, *pause_s).count(ends.missed as u64)
            })
            .figures(
                "Cut-offs",
                "",
                "How often it ended a turn while the caller had more to say. One turn can have \
             several.",
                |(engine, pause_s, ends)| {
                    at_pause("cut-offs", engine, *pause_s).count(ends.cut_offs as u64)
                },
            )
            .figures("Turns", "cut off", means::CUT_OFF, |(.., ends)| {
                cut_off_share(ends).map(percent)
            })
            .titled("By the length of a thinking pause", ""),
    );
    blocks
}
