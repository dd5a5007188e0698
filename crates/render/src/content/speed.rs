//! Times of whole-file calls. Each table holds one boundary, and has the errors beside the speed.

use asrmark_journal::{Boundary, Conditions};
use asrmark_summary::{Engine, Summary, TimeParts, Times};

use super::glossary as means;
use super::{by_engine, headline_rate, is_live, metric};
use crate::document::{Block, TableBuilder};
use crate::evidence::Evidence;
use crate::figures::{bytes, money, number, percent, time};

pub const ONE_RECORDING: &str = "The time for one recording.";

type TimePart = (&'static str, fn(&TimeParts) -> Option<f64>);

/// The parts that add up to a call's end-to-end time, in the order that they happen.
pub const TIME_PARTS: [TimePart; 8] = [
    ("Reading", |parts| Some(parts.prepare_ms)),
    ("Encoding", |parts| Some(parts.encode_ms)),
    ("Client", |parts| Some(parts.client_ms)),
    ("Queue", |parts| parts.engine_queue_ms),
    ("Preparing", |parts| parts.engine_prepare_ms),
    ("Decode", |parts| parts.decode_ms),
    ("Network, other", |parts| parts.remainder_ms),
    ("Undivided request", |parts| parts.remainder_ms.is_none().then_some(parts.request_ms)),
];

/// The engine's times at the boundary that the run declared.
pub fn declared(summary: &Summary, engine: &Engine) -> Option<Times> {
    engine.times(summary.boundary?).copied()
}

pub fn includes_load(engine: &Engine) -> bool {
    engine.setup.as_ref().is_some_and(|setup| setup.times_include_load)
}

pub fn time_mark(engine: &Engine) -> &'static str {
    match (includes_load(engine), engine.is_disturbed()) {
        (true, true) => "†‡",
        (true, false) => "†",
        (false, true) => "‡",
        (false, false) => "",
    }
}

/// What the marks of [`time_mark`] mean.
pub fn marks_note(summary: &Summary) -> String {
    let marked = |engine| {
        includes_load(engine) && engine.median_ms(summary.boundary.unwrap_or_default()).is_some()
    };
    let notes = [
        summary.engines.iter().any(marked).then_some(" † Includes loading the model."),
        (summary.engines.iter().any(Engine::is_disturbed))
            .then_some(" ‡ Disturbed by other work on the machine."),
    ];
    notes.into_iter().flatten().collect()
}

pub fn blocks(summary: &Summary) -> Vec<Block> {
    let Some(declared) = summary.boundary else { return Vec::new() };
    let legend = "RTF, the real-time factor, is processing time over audio time: lower is faster. \
                  RTFx is its inverse: higher is faster. “Total” adds up all files first, and \
                  “mean” gives each file the same weight.";
    let mut blocks = at_boundary(summary, declared, &format!("{legend}{}", marks_note(summary)));
    blocks.extend(throughput(summary));
    blocks.extend(cost(summary));
    blocks
}

pub fn more_figures(summary: &Summary) -> Vec<Block> {
    let Some(declared) = summary.boundary else { return Vec::new() };
    let mut blocks = cold(summary);
    blocks.extend(repeats(summary, declared));
    let all = [Boundary::Decode, Boundary::Request, Boundary::EndToEnd];
    let others = all.into_iter().filter(|boundary| *boundary != declared);
    blocks.extend(others.flat_map(|boundary| at_boundary(summary, boundary, "")));
    blocks.extend(cpu_and_memory(summary));
    blocks
}

/// As [`by_engine`], with the error rate, since speed is never shown without it.
fn with_errors<'a, T>(
    summary: &'a Summary,
    part: impl Fn(&'a Engine) -> Option<T>,
) -> TableBuilder<(&'a Engine, T)> {
    by_engine(summary, part).figures(
        metric(summary),
        "",
        means::of_metric(summary.ranked_by),
        |(engine, _)| headline_rate(engine).map(percent),
    )
}

fn at_boundary(summary: &Summary, boundary: Boundary, note: &str) -> Vec<Block> {
    let whole_files = if is_live(summary) { "Single-file speed" } else { "Speed" };
    with_errors(summary, |engine| engine.times(boundary))
        .figures("Median", "", &means::median(ONE_RECORDING), |(engine, times)| {
            time(times.spread.median_ms) + time_mark(engine)
        })
        .figures("p95", "", &means::percentile(95, ONE_RECORDING), |(_, times)| {
            times.spread.p95_ms.map(time)
        })
        .figures("p99", "", &means::percentile(99, ONE_RECORDING), |(_, times)| {
            times.spread.p99_ms.map(time)
        })
        .figures("Max", "", &means::longest(ONE_RECORDING), |(_, times)| time(times.spread.max_ms))
        .figures("RTF ↓", "total", means::RTF_TOTAL, |(_, times)| number(times.speed.rtf_total.0))
        .figures(
            "RTF ↓",
            "mean",
            "Real-time factor: processing time over audio time, taken for each file and then \
             averaged. Lower is faster.",
            |(_, times)| number(times.speed.rtf_mean.0),
        )
        .figures(
            "RTFx ↑",
            "total",
            "The inverse of the real-time factor: all audio time over all processing time. At \
             4, it works four times as fast as people speak.",
            |(_, times)| number(times.speed.rtfx_total.0),
        )
        .figures(
            "RTFx ↑",
            "mean",
            "The inverse of the real-time factor, taken for each file and then averaged. Higher \
             is faster.",
            |(_, times)| number(times.speed.rtfx_mean.0),
        )
        .titled(
            &format!("{whole_files} at the {boundary} boundary ({})", means::of_boundary(boundary)),
            note,
        )
}

/// The median request, for an engine that stays loaded between calls.
pub fn warm_ms(engine: &Engine) -> Option<f64> {
    let request = engine.timing.as_ref()?.request.filter(|_| !includes_load(engine))?;
    Some(request.spread.median_ms)
}

fn cold(summary: &Summary) -> Vec<Block> {
    by_engine(summary, |engine| engine.cold.filter(|cold| cold.load_ms.or(cold.first_ms).is_some()))
        .figures(
            "Model load",
            "cold",
            "How long the model took to load, before any call.",
            |(_, cold)| cold.load_ms.map(time),
        )
        .figures(
            "First call",
            "cold, request",
            "How long its very first call took, from sending to answer.",
            |(_, cold)| cold.first_ms.map(time),
        )
        .figures(
            "Median call",
            "warm, request",
            &means::median("How long its later calls took, from sending to answer."),
            |(engine, _)| warm_ms(engine).map(time),
        )
        .titled("Cold start", "")
}

fn repeats(summary: &Summary, boundary: Boundary) -> Vec<Block> {
    let boundary = boundary.to_string();
    with_errors(summary, |engine| engine.repeats)
        .figures(
            "Repeats",
            "",
            "How many times a recording was sent again after its first result.",
            |(_, repeats)| repeats.calls.to_string(),
        )
        .figures("Text changed", "", means::TEXT_CHANGED, |(engine, repeats)| {
            Evidence::find("changed", &engine.name).count(repeats.text_changed as u64)
        })
        .figures(
            "Median",
            &boundary,
            &means::median("The time for one repeat."),
            |(engine, repeats)| Some(time(repeats.timing?.spread.median_ms) + time_mark(engine)),
        )
        .figures("RTF total ↓", &boundary, means::RTF_TOTAL, |(_, repeats)| {
            Some(number(repeats.timing?.speed.rtf_total.0))
        })
        .titled("Repeats, which stay out of the ranking", "")
}

/// Whether whole files were sent in any other way than one after another.
pub fn under_load(conditions: &Conditions) -> bool {
    conditions.live.is_none() && !conditions.is_one_at_a_time()
}

pub fn load(conditions: &Conditions) -> String {
    let cap = conditions.concurrency.map_or("any number".into(), |calls| calls.to_string());
    let rate = conditions.rate_per_s.map(|rate| format!(", arriving at {rate} a second"));
    format!("{cap} at a time{}", rate.unwrap_or_default())
}

/// With one call at a time this only repeats the speed.
fn throughput(summary: &Summary) -> Vec<Block> {
    let Some(conditions) = summary.run.as_ref().map(|run| &run.conditions) else {
        return Vec::new();
    };
    let end_to_end =
        |engine: &Engine| Some(time(engine.timing.as_ref()?.end_to_end?.spread.median_ms));
    with_errors(summary, |engine| engine.throughput.filter(|_| under_load(conditions)))
        .figures(
            "Concurrency",
            "",
            "The most requests that were in progress at once.",
            |(_, load)| load.concurrency.map(|calls| calls.to_string()),
        )
        .figures("Offered", "a second", "How many requests were started each second.", |_| {
            conditions.rate_per_s.map(number)
        })
        .figures("Requests", "a second", means::REQUESTS, |(_, load)| number(load.requests_per_s))
        .figures(
            "Audio seconds",
            "a second",
            "How many seconds of audio it got through each second.",
            |(_, load)| number(load.audio_s_per_s),
        )
        .figures(
            "Median",
            "end-to-end",
            &means::median("From reading a file to its text being saved, with any queueing."),
            |(engine, _)| end_to_end(engine),
        )
        .titled("Throughput", "")
}

fn cost(summary: &Summary) -> Vec<Block> {
    with_errors(summary, |engine| engine.cost)
        .figures(
            "This run",
            "",
            "What this run cost, with warm-ups, repeats and failed tries.",
            |(_, cost)| money(cost.run),
        )
        .figures("1,000 hours", "", means::PRICE, |(_, cost)| money(cost.per_1000_hours))
        .titled("Cost, in the currency of price_per_hour", "")
}

fn cpu_and_memory(summary: &Summary) -> Vec<Block> {
    by_engine(summary, |engine| engine.time_parts.filter(|parts| parts.cpu_ms.is_some()))
        .figures(
            "CPU time",
            "mean of a call",
            "The processor time that one call used, over all cores. It is not the time waited.",
            |(_, parts)| parts.cpu_ms.map(time),
        )
        .figures("Peak memory", "", "The most memory that any one call used.", |(_, parts)| {
            parts.peak_memory_bytes.map(bytes)
        })
        .titled("CPU and memory", "")
}
