//! A ranking on one screen: the verdict, one table and the cautions.

use asrmark_summary::{Engine, Metric, Report, Summary, TagRow, TagTable};
use asrmark_text::languages::LANGUAGE_TAG;
use asrmark_types::CORPUS_TAG;

use super::glossary as means;
use super::tags::first_on;
use super::{cautions, live, metrics, pick, rate, speed, turn_ends, verdict};
use crate::document::{NOT_MEASURED, Overview, Table, TableBuilder};
use crate::figures::{interval, money, number, percent, short_list, tag_value, time};

type Columns<'a> = TableBuilder<&'a Engine>;

pub fn overview(Report { summary, details }: &Report) -> Overview {
    let ranking = summary.ranked_by;
    let columns = || Table::of(&summary.engines);
    let asked = &details.asked;
    let is_asked = |metric: &Metric| asked.choice.names(*metric);
    let others = [Metric::Wer, Metric::Cer].into_iter().chain(Metric::FURTHER);
    let (named, unnamed): (Vec<_>, Vec<_>) = others.filter(|it| *it != ranking).partition(is_asked);
    let add_metric = |table, metric| metric_column(table, summary, metric);
    let table = named.into_iter().fold(errors(columns(), summary), add_metric);
    let table = speed_and_price(terms(table), summary);

    let is_shown = |table: &&TagTable| {
        asked.group_by.contains(&table.tag) || [CORPUS_TAG, LANGUAGE_TAG].contains(&&*table.tag)
    };
    let tags = summary.by_tag.iter().filter(is_shown);
    let unshown = summary.by_tag.iter().filter(|it| !is_shown(it));
    let mut cautions = Vec::from_iter(cautions::other_winners(summary, unshown));
    cautions.extend(cautions::in_short(summary, &details.failures));
    let gaps = summary.engines.iter().any(|engine| !engine.missing.is_empty());
    let covered = columns().figures("Covered", "", means::COVERED, |engine| {
        (gaps || summary.is_unscored())
            .then(|| format!("{}/{}", engine.covered, summary.corpus.recordings))
    });
    let mut extras = vec![covered];
    extras.extend(tags.clone().map(|table| tag_columns(summary, table)));
    let wanted = unnamed.into_iter().filter(|it| it.is_of_speakers() || !it.is_further());
    extras.extend(wanted.rev().map(|metric| add_metric(columns(), metric)));

    let mut lines = Vec::from_iter(tags.filter_map(|table| tag_line(summary, table)));
    lines.extend(suite_mean(summary).filter(|_| summary.winner.is_some()));
    lines.extend(best_at_others(summary, |metric| is_asked(&metric) || metric.is_of_speakers()));
    lines.extend(super::ranking::no_interval(summary));
    lines.extend(Some(speed::marks_note(summary).trim().to_owned()).filter(|it| !it.is_empty()));

    Overview {
        verdict: verdict::answer(summary),
        scope: verdict::scope(summary),
        reasons: Vec::new(),
        table: table.build(),
        extras: extras.into_iter().map(TableBuilder::build).collect(),
        lines,
        cautions,
    }
}

fn errors<'a>(table: Columns<'a>, summary: &Summary) -> Columns<'a> {
    let ranking = summary.ranked_by;
    let table = table
        .figures("#", "", means::RANK, |e| e.rank.map_or(NOT_MEASURED.into(), |it| it.to_string()))
        .text("Engine", means::ENGINE, |e| e.name.clone());
    metric_column(table, summary, ranking)
        .figures("95%", "interval", means::INTERVAL, |e| e.headline()?.ci95.map(interval))
        .figures("As", "written", means::AS_WRITTEN, |e| {
            let own = e.as_written.filter(|_| summary.forgives_style())?;
            rate(ranking.pick_any(own.wer, own.cer, None))
        })
        .in_legend()
        .figures("Errors", "", means::ERRORS_ON_SILENCE, |e| {
            e.headline().filter(|all| all.rate.is_none()).map(|all| all.errors.to_string())
        })
        .figures("Disagreement", "", means::DISAGREEMENT, |e| {
            e.disagreement.filter(|_| summary.is_unscored()).map(percent)
        })
        .in_legend()
}

fn metric_column<'a>(table: Columns<'a>, summary: &Summary, metric: Metric) -> Columns<'a> {
    let verdict = summary.metrics.iter().find(|verdict| verdict.metric == metric);
    let [title, qualifier] = metrics::title(metric, verdict.and_then(|it| it.collar_s));
    table
        .figures(&title, &qualifier, means::of_metric(metric), |engine| match engine.lack(metric) {
            Some(lacking) => Some(metrics::lack(metric, lacking.because).into()),
            None => rate(engine.errors(metric).copied()),
        })
        .in_legend()
}

fn terms(table: Columns) -> Columns {
    table.figures("Terms", "exact", means::EXACT_TERMS, |engine| {
        engine.terms.map(|terms| format!("{}/{}", terms.exact, terms.total))
    })
}

fn speed_and_price<'a>(table: Columns<'a>, summary: &Summary) -> Columns<'a> {
    let Some(run) = &summary.run else { return table };
    let boundary = run.conditions.boundary;
    let marked = |engine: &Engine, figure: String| figure + speed::time_mark(engine);
    let ends = |engine: &'a Engine| Some(turn_ends(engine)?.counts);
    let is_loaded = speed::under_load(&run.conditions);
    table
        .figures("RTF total", &boundary.to_string(), means::RTF_TOTAL, |e| {
            let times = e.times(boundary).filter(|_| e.live.is_none())?;
            Some(marked(e, number(times.speed.rtf_total.0)))
        })
        .in_legend()
        .figures("Requests", "a second", means::REQUESTS, |e| {
            e.throughput.filter(|_| is_loaded).map(|load| number(load.requests_per_s))
        })
        .figures("Repeats", "changed", means::TEXT_CHANGED, |e| {
            e.repeats.map(|repeats| format!("{}/{}", repeats.text_changed, repeats.calls))
        })
        .figures("Wait", live::median_label(summary), means::WAIT, |e| {
            e.live.as_ref().and(e.median_ms(boundary)).map(|ms| marked(e, time(ms)))
        })
        .in_legend()
        .figures("Capacity", "", means::CAPACITY, |e| {
            Some(live::held(live::capacity_of(e)?).unwrap_or("not named".into()))
        })
        .in_legend()
        .figures("Within", "budget", means::WITHIN_BUDGET, |e| {
            e.live.as_ref()?.load.within_budget.map(percent)
        })
        .figures("First text", "median", means::FIRST_TEXT, |e| {
            let live = e.live.as_ref().filter(|live| live.first_text_budget_ms.is_some())?;
            live::median(live.load.first_text)
        })
        .figures("Turn end", "median", means::TURN_END, |e| live::median(ends(e)?.delay))
        .in_legend()
        .figures("Turns", "cut off", means::CUT_OFF, |e| {
            super::cut_off_share(&ends(e)?).map(percent)
        })
        .figures("Price", "1,000 h", means::PRICE, |e| e.cost.map(|it| money(it.per_1000_hours)))
}

/// The rate on each value of a tag.
fn tag_columns<'a>(summary: &'a Summary, tag: &TagTable) -> Columns<'a> {
    let (ranking, name) = (summary.ranked_by, super::metric(summary));
    tag.values.iter().fold(Table::of(&summary.engines), |table, row| {
        table.figures(name, &tag_value(&tag.tag, &row.value), means::of_metric(ranking), |engine| {
            rate(row.engines.iter().find(|rates| rates.name == engine.name)?.of(ranking))
        })
    })
}

/// Who is first on each value of a tag. Those on which the winner is not come first.
fn tag_line(summary: &Summary, tag: &TagTable) -> Option<String> {
    let mut rows = Vec::from_iter(&tag.values);
    rows.sort_by_key(|row| (row.winner == summary.winner, row.significant != Some(true)));
    let part = |row: &TagRow| {
        let best = row.winner.as_ref()?;
        let own = row.engines.iter().find(|rates| rates.name == *best)?.of(summary.ranked_by);
        let surely = first_on(summary, row).map(|first| format!(", {}", first.aside));
        let value = tag_value(&tag.tag, &row.value);
        Some(format!("{value} ({best} {}{})", rate(own)?, surely.unwrap_or_default()))
    };
    let parts = Vec::from_iter(rows.into_iter().filter_map(part));
    (!parts.is_empty()).then(|| format!("First by {}: {}.", tag.tag, short_list(&parts)))
}

/// Who is best at terms, and at each metric that `is_shown` and does not rank.
fn best_at_others(summary: &Summary, is_shown: impl Fn(Metric) -> bool) -> Option<String> {
    let terms = &summary.verdict.best_at_terms;
    let terms = (!terms.is_empty()).then(|| format!("Terms: {}", short_list(terms)));
    let best = Vec::from_iter(metrics::best_at_each(summary, is_shown).into_iter().chain(terms));
    let has_rivals = summary.winner.is_some() && pick::rivals(summary).next().is_some();
    (has_rivals && !best.is_empty()).then(|| format!("Best at each: {}.", best.join("; ")))
}

fn suite_mean(summary: &Summary) -> Option<String> {
    let engines = summary.suite.as_ref()?.mean.engines.iter();
    let each = engines.filter_map(|own| Some(format!("{} {}", own.name, percent(own.rate?))));
    let each = Vec::from_iter(each);
    (!each.is_empty()).then(|| format!("Mean over corpora, each alike: {}.", each.join(", ")))
}
