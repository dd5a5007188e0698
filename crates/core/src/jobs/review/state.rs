//! What the page is told. Each field is listed here, and none names an engine.

use asrmark_render::figures::{self, count};
use asrmark_summary::review::{Clip, Progress};
use serde::Serialize;

#[derive(Serialize)]
pub struct State {
    /// `None` when nothing is left.
    pub item: Option<Item>,
    pub checked: usize,
    pub decided: bool,
    /// Why more listening will not decide, if that is so.
    pub obstacle: Option<String>,
    /// About how many more items will decide, where that can be told.
    pub items_remaining: Option<usize>,
    pub items_unchecked: usize,
    pub has_suspects: bool,
    pub estimate: Option<Estimate>,
    pub report_command: String,
    /// The answer just saved replaced another, from a second tab.
    pub replaced: bool,
}

#[derive(Serialize)]
pub struct Item {
    id: String,
    duration_s: f64,
    language: Option<String>,
    suspect: bool,
    parts: Vec<Part>,
}

/// One reading where all agree. The first is the draft's.
#[derive(Serialize)]
struct Part {
    readings: Vec<String>,
}

#[derive(Serialize)]
pub struct Estimate {
    title: String,
    rates: Vec<Rate>,
    gap: Option<String>,
}

#[derive(Serialize)]
struct Rate {
    rate: f64,
    ci95: Option<[f64; 2]>,
    text: String,
}

impl From<&Clip> for Item {
    fn from(clip: &Clip) -> Self {
        let parts = clip.parts.iter().map(|part| Part { readings: part.readings.clone() });
        Self {
            id: clip.id.clone(),
            duration_s: clip.end_s - clip.start_s,
            language: clip.language.clone(),
            suspect: clip.suspect,
            parts: parts.collect(),
        }
    }
}

impl Estimate {
    pub fn of(progress: &Progress) -> Option<Self> {
        let rates = progress.engines.iter().filter_map(|engine| {
            let (rate, ci95) = (engine.rate?, engine.ci95.filter(has_width));
            let interval = ci95.map(|ci95| format!(" ({})", figures::interval(ci95)));
            Some(Rate { rate, ci95, text: figures::percent(rate) + &interval.unwrap_or_default() })
        });
        let rates = Vec::from_iter(rates);
        let gap = progress.gap.zip(progress.gap_ci95).map(|(gap, ci95)| {
            let points = figures::points(gap).replace('+', "");
            let interval =
                has_width(&ci95).then(|| format!(" ({})", figures::points_interval(ci95)));
            let is_enough = progress.decided || progress.gaps_of_best > 0;
            let is_early = ci95[0] > 0.0 && !is_enough && progress.items < progress.total_items;
            let caution = " Deciding takes more, since a lead can show for a while by chance.";
            format!(
                "The first leads the second by {points} points{}.{}",
                interval.unwrap_or_default(),
                if is_early { caution } else { "" }
            )
        });
        let title =
            format!("{} of {}, best first", progress.metric.name(), count(rates.len(), "engine"));
        (progress.items > 0 && !rates.is_empty()).then_some(Self { title, rates, gap })
    }
}

pub fn obstacle(progress: &Progress) -> Option<String> {
    (progress.gaps_of_best > 0).then(|| {
        format!(
            "Enough is checked, but the best engine has no result for {}, so it cannot be ranked. \
             Repeat the run to fill the gaps, or leave them out with `report --exclude`.",
            count(progress.gaps_of_best, "recording")
        )
    })
}

/// Once everything is checked, a figure is exact.
fn has_width([low, high]: &[f64; 2]) -> bool {
    high - low > 1e-9
}
