//! The charts of server endpointing: delay against cut-offs, and cut-offs against pauses.

use asrmark_summary::{EndCounts, Engine, Summary};

use super::chart::{Figure, Plot, Point, Scale, Series};
use super::charts::{plot_figure, round_percent, series};
use crate::content::{cut_off_share, turn_ends};
use crate::figures::{percent, round, time};

pub fn all(summary: &Summary) -> Vec<Figure> {
    [against_delay(summary), against_pause(summary)].into_iter().flatten().collect()
}

fn point(series: Series, x: f64, counts: &EndCounts, what: String) -> Option<Point> {
    let share = cut_off_share(counts)?;
    Some(Point {
        series,
        at: [x, share],
        whisker: None,
        hollow: counts.missed > 0,
        name: None,
        description: format!("{what}: {} of turns cut off", percent(share)),
    })
}

fn plot(points: Vec<Point>, x_title: &str, joined: bool) -> Option<Plot> {
    points.first()?;
    let axis = |axis: usize| points.iter().map(move |point| point.at[axis]);
    Some(Plot {
        x: Scale::from_zero(axis(0), round),
        y: Scale::from_zero(axis(1).chain([0.1]), round_percent),
        x_title: x_title.into(),
        y_title: "Turns cut off".into(),
        points,
        joined,
        guide: Vec::new(),
    })
}

fn against_delay(summary: &Summary) -> Option<Figure> {
    let of_engine = |(series, engine): (Series, &Engine)| {
        let counts = &turn_ends(engine)?.counts;
        let delay_ms = counts.delay?.median_ms;
        let point = point(series, delay_ms, counts, format!("{}, {}", engine.name, time(delay_ms)));
        Some(Point { name: Some(engine.name.clone()), ..point? })
    };
    let points = series(summary).filter_map(of_engine).collect();
    let plot = plot(points, "Delay until the turn is ended, median in ms", false)?;
    let caption = "Down and left is better. Hollow marks are engines that missed some turns.";
    Some(plot_figure(summary, "Delay against cut-offs".into(), caption.into(), plot))
}

fn against_pause(summary: &Summary) -> Option<Figure> {
    let mut points = Vec::new();
    for (series, engine) in series(summary) {
        for at in turn_ends(engine).into_iter().flat_map(|ends| &ends.by_pause) {
            let what = format!("{}, a pause of {} s", engine.name, round(at.pause_s));
            points.extend(point(series, at.pause_s, &at.counts, what));
        }
    }
    let plot = plot(points, "Thinking pause, s", true)?;
    let caption = "A line rises where the pause is longer than the engine will wait.";
    Some(plot_figure(summary, "Cut-offs against pauses".into(), caption.into(), plot))
}
