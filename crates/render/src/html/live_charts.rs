//! The charts of a live run: latency against calls, and one turn's texts as they came.

use asrmark_summary::{Engine, Live, Load, Spread, Summary};

use super::chart::{Drawing, Figure, Moment, Plot, Point, Scale, Series, Timeline, Track};
use super::charts::{plot_figure, series, up_to};
use crate::clean::shorten;
use crate::content::{delay, final_text};
use crate::figures::{count, round, time};

/// More lines than this for one engine would push the next off the screen.
const MOST_MOMENTS: usize = 12;
const LONGEST_TEXT: usize = 200;

pub fn latency_against_calls(summary: &Summary) -> Vec<Figure> {
    // The budget is for the end of the turn where the engine finds it, and else for the final text.
    let figures = [
        latency(summary, "Caller's wait", |load| load.final_from_speech_end, |_| None),
        latency(summary, "End of turn", delay, |live| live.budget_ms),
        latency(summary, "Final text", final_text, |live| live.budget_ms),
        latency(summary, "First text", |load| load.first_text, |live| live.first_text_budget_ms),
    ];
    figures.into_iter().flatten().collect()
}

/// Each load that the engine was measured under, and whether it held there.
fn loads(engine: &Engine) -> Vec<(&Load, bool)> {
    match &engine.live {
        Some(Live { capacity: Some(capacity), .. }) => {
            capacity.levels.iter().map(|level| (&level.load, level.passed)).collect()
        }
        Some(live) => vec![(&live.load, true)],
        None => Vec::new(),
    }
}

fn latency(
    summary: &Summary,
    name: &str,
    spread: fn(&Load) -> Option<Spread>,
    budget: fn(&Live) -> Option<f64>,
) -> Option<Figure> {
    let mut calls: Vec<u32> =
        summary.engines.iter().flat_map(loads).map(|(load, _)| load.calls).collect();
    calls.sort_unstable();
    calls.dedup();
    let point = |series: Series, engine: &Engine, (load, held): (&Load, bool)| {
        let spread = spread(load)?;
        // Engines at the same load stand a little apart, so that none hides another's line.
        let aside = 0.3 * ((series.0 as f64 + 0.5) / summary.engines.len() as f64 - 0.5);
        Some(Point {
            series,
            at: [calls.binary_search(&load.calls).ok()? as f64 + aside, spread.median_ms],
            whisker: Some([spread.median_ms, spread.p95_ms.unwrap_or(spread.max_ms)]),
            hollow: !held,
            name: None,
            description: format!(
                "{}, {}: median {}",
                engine.name,
                count(load.calls as usize, "call"),
                time(spread.median_ms)
            ),
        })
    };
    let points: Vec<Point> = series(summary)
        .flat_map(|(series, engine)| {
            loads(engine).into_iter().filter_map(move |load| point(series, engine, load))
        })
        .collect();
    points.first()?;

    let budget = summary.engines.iter().find_map(|engine| budget(engine.live.as_ref()?));
    let mut caption =
        "Marks are medians; lines rise to the 95th percentile, or below 60 turns to the longest."
            .to_owned();
    caption.extend(budget.map(|ms| format!(" The dashed line is the budget, {}.", time(ms))));
    if points.iter().any(|point| point.hollow) {
        caption += " Hollow marks are levels that did not hold.";
    }
    let plot = Plot {
        x: Scale::of_names(calls.iter().map(u32::to_string).collect()),
        y: up_to(&points, budget, round),
        x_title: "Simultaneous calls, each level tried".into(),
        y_title: format!("{name}, ms"),
        guide: budget.map_or(Vec::new(), |ms| vec![[f64::MIN, ms], [f64::MAX, ms]]),
        points,
        joined: true,
    };
    Some(plot_figure(summary, format!("{name} against calls"), caption, plot))
}

pub fn timeline(summary: &Summary, turns: &[asrmark_summary::Timeline]) -> Option<Figure> {
    let first = turns.first()?;
    let track = |(series, engine): (Series, &Engine)| {
        let turn = turns.iter().find(|turn| turn.engine == engine.name)?;
        Some(Track {
            series,
            name: engine.name.clone(),
            audio_s: turn.audio_ms / 1000.0,
            moments: moments(turn),
        })
    };
    Some(Figure {
        title: "One turn's texts as they came".into(),
        caption: format!(
            "Recording {}. The shaded band is its {} of audio. Hollow marks are partial texts; up to {MOST_MOMENTS} are shown.",
            shorten(&first.recording, 80),
            time(first.audio_ms)
        ),
        legend: Vec::new(),
        drawing: Drawing::Timeline(Timeline::new(series(summary).filter_map(track).collect())),
    })
}

/// The changes of the text, thinned evenly with the first and the last kept, and the turn's end.
fn moments(turn: &asrmark_summary::Timeline) -> Vec<Moment> {
    let mut changes: Vec<_> =
        turn.updates.iter().filter(|(_, update)| !update.text.trim().is_empty()).collect();
    changes.dedup_by_key(|(_, update)| (&update.text, update.is_final));
    let shown = changes.len().min(MOST_MOMENTS);
    let mut moments: Vec<Moment> = (0..shown)
        .map(|n| changes[n * (changes.len() - 1) / (shown - 1).max(1)])
        .map(|(at_ms, update)| Moment {
            at_s: at_ms / 1000.0,
            text: ending(&update.text),
            remark: if update.is_final { "(final)" } else { "" },
        })
        .collect();
    moments.push(Moment {
        at_s: turn.finished_ms / 1000.0,
        text: String::new(),
        remark: "(turn finished)",
    });
    moments
}

/// A partial text grows at its end, so that is the part to keep.
fn ending(text: &str) -> String {
    match text.char_indices().nth_back(LONGEST_TEXT) {
        Some((start, _)) => format!("…{}", &text[start..]),
        None => text.into(),
    }
}
