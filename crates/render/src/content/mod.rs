//! The sentences and tables of a report, written once for every output. No figure is computed here.

mod cautions;
mod comparison;
mod doubts;
mod glossary;
mod live;
mod method;
mod metrics;
mod next;
mod overview;
mod pick;
mod ranking;
mod review;
mod speed;
mod suite;
mod tags;
mod terms;
mod tradeoff;
mod turn_ends;
mod verdict;
mod worst;

use asrmark_journal::Phase;
use asrmark_summary::{Corpus, Engine, Errors, Metric, Rates, Report, Statistics, Summary};
use asrmark_text::stats::FEWEST_GROUPS;

pub use cautions::lost_unit;
pub use comparison::{comparison, overview as comparison_overview};
pub use glossary::spelt_out;
pub use live::{delay, final_text, median_label};
pub use next::step as next_step;
pub use overview::overview;
pub use speed::{TIME_PARTS, includes_load, warm_ms};
pub use tags::first_on;
pub use turn_ends::{cut_off_share, turn_ends};
pub use worst::{blocks as worst_recordings, confusions, counts, worst_first};

use crate::document::{Section, Table, TableBuilder};
use crate::figures::{count, percent};

/// A report's sections. Any may be empty.
pub struct Sections {
    pub verdict: Section,
    pub ranking: Section,
    pub metrics: Section,
    pub more_figures: Section,
    pub by_tag: Section,
    pub terms: Section,
    pub worst: Section,
    pub method: Section,
}

impl Sections {
    /// `worst` is the number of recordings to show as diffs.
    pub fn of(report: &Report, worst: usize) -> Self {
        let Report { summary, details } = report;
        let section = |title, blocks| Section { title, blocks };
        Sections {
            verdict: section("Verdict", verdict::blocks(summary)),
            ranking: section("Ranking", ranking::blocks(summary)),
            metrics: section("Other kinds of error", metrics::blocks(summary)),
            more_figures: section("More figures", ranking::more_figures(summary)),
            by_tag: section("Rates on parts of the corpus", tags::blocks(summary)),
            terms: section("Terms", terms::blocks(summary, &details.terms)),
            worst: section("Worst recordings", worst::blocks(report, worst)),
            method: section("Method", method::blocks(report)),
        }
    }

    pub fn in_order(self) -> [Section; 8] {
        [
            self.verdict,
            self.ranking,
            self.metrics,
            self.more_figures,
            self.by_tag,
            self.terms,
            self.worst,
            self.method,
        ]
    }
}

pub fn title(summary: &Summary) -> String {
    match summary.corpus.name.as_str() {
        "" => "Speech recognition report".into(),
        name => format!("Speech recognition on {name}"),
    }
}

pub fn is_live(summary: &Summary) -> bool {
    summary.engines.iter().any(|engine| engine.live.is_some())
}

fn is_preliminary(summary: &Summary) -> bool {
    summary.run.as_ref().is_some_and(|run| run.conditions.phase == Phase::Preliminary)
}

/// The name of the rate that ranks.
pub fn metric(summary: &Summary) -> &'static str {
    summary.ranked_by.name()
}

pub fn headline_rate(engine: &Engine) -> Option<f64> {
    engine.headline()?.rate
}

/// The rate to read on part of the corpus, and its name.
pub fn part_metric(summary: &Summary) -> (&'static str, fn(&Rates) -> Option<f64>) {
    let rate: fn(&Rates) -> Option<f64> = match summary.ranked_by {
        Metric::Wer => |rates| rates.wer?.rate,
        Metric::Cer => |rates| rates.cer?.rate,
        _ => |rates| rates.further?.rate,
    };
    (metric(summary), rate)
}

fn rate(errors: Option<Errors>) -> Option<String> {
    errors?.rate.map(percent)
}

fn engine<'a>(summary: &'a Summary, name: &str) -> Option<&'a Engine> {
    summary.engines.iter().find(|engine| engine.name == name)
}

/// A table with a row for each engine that has `part`, which starts with the engine's name.
fn by_engine<'a, T>(
    summary: &'a Summary,
    part: impl Fn(&'a Engine) -> Option<T>,
) -> TableBuilder<(&'a Engine, T)> {
    Table::of(summary.engines.iter().filter_map(|engine| Some((engine, part(engine)?)))).text(
        "Engine",
        glossary::ENGINE,
        |(engine, _)| engine.name.clone(),
    )
}

/// "40 speakers": the groups that the intervals and tests count.
fn groups(statistics: &Statistics) -> String {
    count(statistics.groups, &statistics.grouped_by)
}

/// Why there is no interval and no test, as a clause.
fn why_untested(corpus: &Corpus, statistics: &Statistics, metric: Metric) -> String {
    if metric != Metric::Der && corpus.empty_references == corpus.recordings - corpus.untranscribed
    {
        "every reference is empty".into()
    } else if statistics.groups < FEWEST_GROUPS {
        format!(
            "that takes {}, and the corpus has {}",
            count(FEWEST_GROUPS, &statistics.grouped_by),
            statistics.groups
        )
    } else {
        format!("too few of the {} have {} to compare", groups(statistics), metric.needs())
    }
}

/// A metric's name at the start of a title. Abbreviations such as cpWER keep their spelling.
pub fn capitalised(name: &str) -> String {
    match name.contains(' ') {
        true => name[..1].to_uppercase() + &name[1..],
        false => name.into(),
    }
}

/// A clause or a sentence from elsewhere, with exactly one full stop.
fn sentence(text: impl AsRef<str>) -> String {
    format!("{}.", text.as_ref().trim_end_matches('.'))
}
