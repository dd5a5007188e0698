//! Which charts a report has, and what goes into each.

use asrmark_summary::{Engine, Report, Summary, TagRow, TagTable};

use super::chart::{Bar, BarGroup, Bars, Drawing, Figure, Plot, Point, Scale, Series};
use super::{live_charts, turn_end_charts};
use crate::content::{
    TIME_PARTS, capitalised, first_on, headline_rate, includes_load, is_live, median_label, metric,
    part_metric, spelt_out, warm_ms,
};
use crate::figures::{SNR_TAG, count, interval, number, percent, round, tag_value, time};

/// More bars than this are hard to read; its table has every value.
const MOST_TAG_VALUES: usize = 12;

pub fn all(Report { summary, details }: &Report) -> Vec<Figure> {
    let mut figures: Vec<Figure> =
        errors_against_speed(summary).or_else(|| errors(summary)).into_iter().collect();
    figures.extend(turn_end_charts::all(summary));
    figures.extend(live_charts::latency_against_calls(summary));
    let (snr, others): (Vec<_>, Vec<_>) =
        summary.by_tag.iter().partition(|table| table.tag == SNR_TAG);
    figures.extend(snr.into_iter().map(|table| errors_against_snr(summary, table)));
    figures.extend(others.into_iter().filter_map(|table| errors_by_tag(summary, table)));
    figures.extend(time_parts(summary));
    figures.extend(cold_and_warm(summary));
    figures.extend(live_charts::timeline(summary, &details.timelines));
    figures
}

pub fn series(summary: &Summary) -> impl Iterator<Item = (Series, &Engine)> + Clone {
    summary.engines.iter().enumerate().map(|(index, engine)| (Series(index), engine))
}

/// A plot with a legend of the engines that have a point in it.
pub fn plot_figure(summary: &Summary, title: String, caption: String, plot: Plot) -> Figure {
    let shown = series(summary)
        .filter(|(series, _)| plot.points.iter().any(|point| point.series == *series));
    let legend = shown.map(|(series, engine)| (series, engine.name.clone())).collect();
    Figure { title, caption, legend, drawing: Drawing::Plot(plot) }
}

fn bar_figure(title: String, caption: String, mut groups: Vec<BarGroup>) -> Option<Figure> {
    groups.retain(|group| !group.bars.is_empty());
    (!groups.is_empty()).then(|| Figure {
        title,
        caption,
        legend: Vec::new(),
        drawing: Drawing::Bars(Bars::new(groups)),
    })
}

/// A y axis with room for the points, their whiskers and a guide.
pub fn up_to(points: &[Point], guide: Option<f64>, label: impl Fn(f64) -> String) -> Scale {
    let tops =
        points.iter().map(|point| point.whisker.map_or(0.0, |ends| ends[1]).max(point.at[1]));
    Scale::from_zero(tops.chain(guide), label)
}

fn rate_title(summary: &Summary) -> String {
    capitalised(spelt_out(summary.ranked_by))
}

pub fn round_percent(rate: f64) -> String {
    round(100.0 * rate) + "%"
}

fn errors_against_speed(summary: &Summary) -> Option<Figure> {
    let boundary =
        summary.boundary.filter(|_| !summary.engines.iter().any(Engine::is_disturbed))?;
    let x_title = match is_live(summary) {
        true => format!("Caller's wait in ms, {}", median_label(summary)),
        false => format!("Real-time factor (total, {boundary} boundary)"),
    };
    let point = |(series, engine): (Series, &Engine)| {
        let at = [engine.slowness(boundary)?, headline_rate(engine)?];
        Some(Point {
            series,
            at,
            whisker: engine.headline()?.ci95,
            hollow: !summary.verdict.pareto_front.contains(&engine.name),
            name: Some(engine.name.clone()),
            description: format!(
                "{}: {} {}; {x_title}: {}",
                engine.name,
                metric(summary),
                percent(at[1]),
                number(at[0])
            ),
        })
    };
    let points: Vec<Point> =
        series(summary).filter(|(_, engine)| engine.rank.is_some()).filter_map(point).collect();
    points.first()?;
    let mut front: Vec<[f64; 2]> =
        points.iter().filter(|point| !point.hollow).map(|point| point.at).collect();
    front.sort_by(|a, b| a[0].total_cmp(&b[0]));

    let x = Scale::fitted(&points.iter().map(|point| point.at[0]).collect::<Vec<_>>(), round);
    let scale = if x.logarithmic { ", log scale" } else { "" };
    let plot = Plot {
        x_title: format!("{x_title}{scale} (lower is faster)"),
        y_title: rate_title(summary),
        x,
        y: up_to(&points, None, round_percent),
        points,
        joined: false,
        guide: front,
    };
    let mut caption = "Down and left is better. A filled mark is an engine that no other beats on both errors and speed.".to_owned();
    if plot.points.iter().any(|point| point.whisker.is_some()) {
        caption += " Upright lines are 95% intervals.";
    }
    if summary.engines.iter().any(|engine| engine.broken_share() > 0.0) {
        caption += " An engine that cuts its caller off, misses turns or loses their last words is never filled.";
    }
    if plot.points.len() < summary.engines.len() {
        caption += " An engine with no rank or no time is left out.";
    }
    Some(plot_figure(summary, "Errors against speed".into(), caption, plot))
}

/// Replaces the chart above where nothing was timed.
fn errors(summary: &Summary) -> Option<Figure> {
    let bar = |(series, engine): (Series, &Engine)| {
        let value = headline_rate(engine)?;
        let ci95 = engine.headline()?.ci95.map(|ends| format!(" ({})", interval(ends)));
        let label = percent(value) + &ci95.unwrap_or_default();
        Some(Bar { series, name: engine.name.clone(), value, label, hollow: engine.rank.is_none() })
    };
    let group = BarGroup { bars: series(summary).filter_map(bar).collect(), ..BarGroup::default() };
    let mut caption = "Shorter is better.".to_owned();
    if group.bars.iter().any(|bar| bar.hollow) {
        caption += " An outline is an engine that is not ranked.";
    }
    bar_figure(format!("{} by engine", rate_title(summary)), caption, vec![group])
}

fn errors_against_snr(summary: &Summary, table: &TagTable) -> Figure {
    let (metric, rate) = part_metric(summary);
    let names: Vec<String> =
        table.values.iter().rev().map(|row| tag_value(SNR_TAG, &row.value)).collect();
    let mut points = Vec::new();
    for (series, engine) in series(summary) {
        for (place, row) in table.values.iter().rev().enumerate() {
            let Some(rate) = rate(&row.engines[series.0]) else { continue };
            let description = format!(
                "{}, signal-to-noise ratio {}: {metric} {}",
                engine.name,
                names[place],
                percent(rate)
            );
            points.push(Point {
                series,
                at: [place as f64, rate],
                description,
                ..Point::default()
            });
        }
    }
    let plot = Plot {
        x: Scale::of_names(names),
        y: up_to(&points, None, round_percent),
        x_title: "Signal-to-noise ratio in decibels".into(),
        y_title: rate_title(summary),
        points,
        joined: true,
        guide: Vec::new(),
    };
    let fewest = table.values.iter().map(|row| row.recordings).min().unwrap_or(0);
    let caption = format!(
        "Noise grows to the right. The smallest step rests on {}.",
        count(fewest, "recording")
    );
    plot_figure(summary, "Errors against noise".into(), caption, plot)
}

fn errors_by_tag(summary: &Summary, table: &TagTable) -> Option<Figure> {
    let (_, rate) = part_metric(summary);
    let group = |row: &TagRow| {
        let bar = |(series, engine): (Series, &Engine)| {
            let value = rate(&row.engines[series.0])?;
            Some(Bar {
                series,
                name: engine.name.clone(),
                value,
                label: percent(value),
                hollow: false,
            })
        };
        BarGroup {
            name: tag_value(&table.tag, &row.value),
            aside: count(row.recordings, "recording")
                + &first_on(summary, row)
                    .map(|it| format!("; first: {}", it.plain()))
                    .unwrap_or_default(),
            bars: series(summary).filter_map(bar).collect(),
        }
    };
    let mut rows: Vec<&TagRow> = table.values.iter().collect();
    let mut caption = "Shorter is better.".to_owned();
    if rows.len() > MOST_TAG_VALUES {
        rows.sort_by_key(|row| std::cmp::Reverse(row.recordings));
        caption += &format!(
            " The {MOST_TAG_VALUES} commonest of {} values; the table below has all.",
            rows.len()
        );
    }
    bar_figure(
        format!("{} by {}", rate_title(summary), table.tag),
        caption,
        rows.into_iter().take(MOST_TAG_VALUES).map(group).collect(),
    )
}

/// A group for each engine, with a bar for each time that it has: name, value, and whether hollow.
fn times_by_engine(
    summary: &Summary,
    times: impl Fn(&Engine) -> Vec<(&'static str, Option<f64>, bool)>,
) -> Vec<BarGroup> {
    let group = |(series, engine): (Series, &Engine)| {
        let bar = |(name, ms, hollow): (&str, Option<f64>, bool)| {
            Some(Bar { series, name: name.into(), value: ms?, label: time(ms?), hollow })
        };
        let aside = if includes_load(engine) { "every call includes load" } else { "" };
        BarGroup {
            name: engine.name.clone(),
            aside: aside.into(),
            bars: times(engine).into_iter().filter_map(bar).collect(),
        }
    };
    series(summary).map(group).collect()
}

fn time_parts(summary: &Summary) -> Option<Figure> {
    let groups = times_by_engine(summary, |engine| {
        let parts = TIME_PARTS
            .iter()
            .map(|(name, part)| (*name, engine.time_parts.as_ref().and_then(part), false));
        parts.filter(|(_, ms, _)| *ms != Some(0.0)).collect()
    });
    let caption = "The parts of a mean call, which add up to its end-to-end time.";
    bar_figure("Where the time goes".into(), caption.into(), groups)
}

fn cold_and_warm(summary: &Summary) -> Option<Figure> {
    summary.engines.iter().find_map(warm_ms)?;
    let groups = times_by_engine(summary, |engine| {
        let Some(cold) = engine.cold else { return Vec::new() };
        vec![
            ("Cold: model load", cold.load_ms, true),
            ("Cold: first call", cold.first_ms, true),
            ("Warm: median call", warm_ms(engine), false),
        ]
    });
    let caption = "Calls are timed at the request boundary. The first call is usually the warm-up, on audio of another length.";
    bar_figure("Starting up, beside later calls".into(), caption.into(), groups)
}
