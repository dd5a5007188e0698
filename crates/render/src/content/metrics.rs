//! The metrics beyond WER and CER: one table of all, and what each has to add.

use std::collections::BTreeMap;

use asrmark_summary::{Engine, Lack, Metric, MetricVerdict, Pair, Spread, Summary, WordTimes};
use asrmark_text::metrics::Mark;

use super::tags::certainty;
use super::{Depth, by_engine, groups, sentence};
use crate::clean::shorten;
use crate::document::{Block, Cell, Entry, Table};
use crate::evidence::Evidence;
use crate::figures::{interval, p_value, percent, points, points_interval, round, time};

/// With more metrics than this, a terminal has no room for their intervals.
const MOST_INTERVALS_IN_BRIEF: usize = 3;
const MOST_EXAMPLES: usize = 8;

pub fn blocks(summary: &Summary, depth: Depth) -> Vec<Block> {
    let mut blocks = table(summary, depth);
    blocks.extend(details(summary, depth));
    if depth == Depth::Full {
        blocks.extend(pairs(summary));
    }
    blocks
}

/// A terminal shows only those of the metric that ranks, and the classes.
fn details(summary: &Summary, depth: Depth) -> Vec<Block> {
    let is_shown = |&metric: &Metric| depth == Depth::Full || metric == summary.ranked_by;
    let metrics = summary.metrics.iter().map(|verdict| verdict.metric).filter(is_shown);
    let own = metrics.flat_map(|metric| match metric {
        Metric::Numbers => numbers(summary, depth),
        Metric::Punctuation => marks(summary),
        Metric::Times => word_times(summary),
        Metric::Der => der(summary),
        _ => Vec::new(),
    });
    own.chain(classes(summary, depth)).collect()
}

/// A column's title and its second line.
pub fn title(metric: Metric, collar_s: Option<f64>) -> [String; 2] {
    let [title, qualifier] = match metric {
        Metric::Numbers => ["Numbers", "errors"],
        Metric::Punctuation => ["Punctuation", "PER"],
        Metric::Case => ["Case", "errors"],
        Metric::Times => ["Word times", "mean error"],
        _ => [metric.name(), ""],
    };
    let collar = collar_s.map(|seconds| format!("collar ±{} s", round(seconds)));
    [title.into(), collar.unwrap_or(qualifier.into())]
}

pub fn ranking_title(summary: &Summary) -> [String; 2] {
    let verdict = summary.metrics.iter().find(|verdict| verdict.metric == summary.ranked_by);
    title(summary.ranked_by, verdict.and_then(|verdict| verdict.collar_s))
}

/// What a rate is, as a clause.
pub fn meaning(metric: Metric) -> &'static str {
    match metric {
        Metric::Wer => "WER is errors per word",
        Metric::Cer => "CER is errors per character",
        Metric::Numbers => "Number errors are wrong, missing and invented numbers, over those said",
        Metric::Punctuation => {
            "PER is wrong, missing and extra marks, over those and the right ones"
        }
        Metric::Case => "Case errors are words in another case, over those heard right",
        Metric::Times => "Word time error is a share of one second: 5% is 50 ms",
        Metric::Cpwer => "cpWER is WER with each word under its speaker",
        Metric::Tcpwer => "tcpWER is WER with each word under its speaker and near its time",
        Metric::Der => "DER is missed, added and misattributed speech, over the speech time",
    }
}

/// What stands in a table in place of a figure.
pub fn lack(metric: Metric, lack: Lack) -> &'static str {
    match (lack, metric) {
        (Lack::TooFewWords, _) => "too few words",
        (Lack::Absent, Metric::Punctuation | Metric::Case) => "writes none",
        (Lack::Absent, Metric::Times) => "no times",
        (Lack::Absent, Metric::Cpwer) => "no speakers",
        (Lack::Absent, _) => "no timed speakers",
    }
}

/// Those that do not rank.
fn apart(summary: &Summary) -> impl Iterator<Item = &MetricVerdict> + Clone {
    summary.metrics.iter().filter(|verdict| verdict.metric != summary.ranked_by)
}

fn table(summary: &Summary, depth: Depth) -> Vec<Block> {
    let has_room = depth == Depth::Full || apart(summary).count() <= MOST_INTERVALS_IN_BRIEF;
    let mut table = by_engine(summary, Some);
    for &MetricVerdict { metric, collar_s, .. } in apart(summary) {
        let [title, qualifier] = title(metric, collar_s);
        table = table.figures(&title, &qualifier, |(engine, _)| {
            if let Some(lacking) = engine.lack(metric) {
                return Some(Entry::new(lack(metric, lacking.because), ""));
            }
            let errors = engine.errors(metric)?;
            let ci95 = errors.ci95.filter(|_| has_room).map(interval);
            let own = (metric == Metric::Numbers && errors.errors > 0)
                .then(|| Evidence::find("number-errors", &engine.name));
            Some(Entry::new(percent(errors.rate?), ci95.unwrap_or_default()).leading_to(own))
        });
        if metric == Metric::Numbers {
            table = table.figures("Numbers", "invented", |(engine, _)| {
                Some(
                    Evidence::find("numbers-invented", &engine.name)
                        .count(engine.numbers.as_ref()?.invented),
                )
            });
        }
        if metric == Metric::Times {
            table = table.figures("Median error", "start, end", |(engine, _)| {
                let WordTimes { start, end, .. } = engine.word_times?;
                Some(format!("{}, {}", time(start?.median_ms), time(end?.median_ms)))
            });
        }
    }
    let best = |verdict: &MetricVerdict| {
        let [title, _] = title(verdict.metric, None);
        Some(format!("{title}: {} ({})", verdict.best.as_ref()?, certainty(verdict.significant)))
    };
    let best = Vec::from_iter(apart(summary).filter_map(best));
    let mut note =
        vec!["Lower is better. These rank only if --metrics names one alone.".to_owned()];
    note.extend((!best.is_empty()).then(|| format!("Best at each: {}.", best.join("; "))));
    let is_explained = |it: &&MetricVerdict| depth == Depth::Full || it.metric == Metric::Times;
    note.extend(apart(summary).filter(is_explained).map(|it| sentence(meaning(it.metric))));
    table.titled(if depth == Depth::Brief { "Beyond WER" } else { "" }, &note.join(" "))
}

fn pairs(summary: &Summary) -> Vec<Block> {
    let is_shown = |verdict: &MetricVerdict, pair: &Pair| {
        pair.test.p.is_some() && pair.better == verdict.pairs[0].better
    };
    let rows = apart(summary).flat_map(|it| it.pairs.iter().map(move |pair| (it, pair)));
    let note = format!(
        "The best engine against each other one, paired over {}; p is Holm-adjusted for all of a \
         metric's pairs.",
        groups(&summary.statistics)
    );
    Table::of(rows.filter(|(verdict, pair)| is_shown(verdict, pair)))
        .text("Metric", |(verdict, _)| title(verdict.metric, None)[0].clone())
        .text("Ahead", |(_, pair)| pair.better.clone())
        .text("Behind", |(_, pair)| pair.worse.clone())
        .figures("Gap", "points", |(_, pair)| pair.test.gap().map(points))
        .figures("95% interval", "", |(_, pair)| pair.test.gap_ci95().map(points_interval))
        .figures("p", "", |(_, pair)| pair.test.p.map(p_value))
        .text("Real?", |(_, pair)| {
            pair.test.significant.map(|real| if real { "yes" } else { "unproven" })
        })
        .titled("Are these gaps real?", &note)
}

fn numbers(summary: &Summary, depth: Depth) -> Vec<Block> {
    by_engine(summary, |engine| engine.numbers.as_ref())
        .figures("Said", "", |(e, numbers)| Evidence::find("numbers", &e.name).count(numbers.total))
        .figures("Right", "", |(e, numbers)| {
            Evidence::find("numbers-right", &e.name).count(numbers.right)
        })
        .figures("Wrong", "", |(e, numbers)| {
            Evidence::find("numbers-wrong", &e.name).count(numbers.errors.substitutions)
        })
        .figures("Missing", "", |(e, numbers)| {
            Evidence::find("numbers-missing", &e.name).count(numbers.errors.deletions)
        })
        .figures("Invented", "", |(e, numbers)| {
            Evidence::find("numbers-invented", &e.name).count(numbers.invented)
        })
        .text("First errors: reference → written (∅ is none)", |(engine, numbers)| {
            let shown = if depth == Depth::Full { MOST_EXAMPLES } else { 0 };
            let examples = numbers.examples.iter().take(shown).map(|it| {
                let change = super::worst::replacement(&it.reference, &it.hypothesis);
                let own = Evidence::find("number-errors", &engine.name)
                    .with("said", &it.reference)
                    .with("wrote", &it.hypothesis);
                Entry::new(change, shorten(&it.recording, 40))
                    .leading_to(own.with("recording", &it.recording))
            });
            Cell(examples.collect())
        })
        .titled("Numbers", "Each is judged whole and by value, in words or in digits.")
}

fn marks(summary: &Summary) -> Vec<Block> {
    let names = ["Comma", "Full stop", "Question", "Exclamation", "Colon", "Semicolon"];
    let mut table = by_engine(summary, |engine| engine.punctuation.as_ref());
    for (mark, name) in Mark::ALL.into_iter().zip(names) {
        table = table.figures(name, "", |(_, punctuation)| {
            let figures = punctuation.marks.iter().find(|figures| figures.mark == mark)?;
            let [precision, recall] = [figures.precision, figures.recall]
                .map(|share| Cell::from(share.map(percent)).plain());
            Some(format!("{precision} / {recall}"))
        });
    }
    table.titled(
        "Each mark's precision / recall",
        "Precision is the share of the engine's marks that are right, and recall the share of \
         the references' marks that it wrote.",
    )
}

fn word_times(summary: &Summary) -> Vec<Block> {
    let median = |spread: Option<Spread>| spread.map(|spread| time(spread.median_ms));
    let p95 = |spread: Option<Spread>| spread?.p95_ms.map(time);
    by_engine(summary, |engine| engine.word_times)
        .figures("Start", "median", |(_, times)| median(times.start))
        .figures("Start", "p95", |(_, times)| p95(times.start))
        .figures("End", "median", |(_, times)| median(times.end))
        .figures("End", "p95", |(_, times)| p95(times.end))
        .figures("Words", "matched", |(_, times)| format!("{}/{}", times.matched, times.words))
        .titled("Errors in word times", "They are taken on the words that were heard right.")
}

fn der(summary: &Summary) -> Vec<Block> {
    let mut table = by_engine(summary, |engine| engine.der);
    for (at, title) in ["Missed", "False alarm", "Confusion"].into_iter().enumerate() {
        table = table.figures(title, "", |(_, der)| {
            let seconds = [der.missed_s, der.false_alarm_s, der.confusion_s][at];
            (der.reference_s > 0.0).then(|| percent(seconds / der.reference_s))
        });
    }
    let note = format!(
        "Each is a share of the references' speech time. Overlapped speech is scored, and pauses \
         under {} s between one speaker's single words count as speech.",
        asrmark_text::metrics::speakers::BRIDGED_PAUSE_S
    );
    table.titled("The parts of DER", &note)
}

fn classes(summary: &Summary, depth: Depth) -> Vec<Block> {
    const MOST_IN_BRIEF: usize = 8;
    let mut words = BTreeMap::new();
    for own in summary.engines.iter().rev().flat_map(|engine| &engine.wer_by_class) {
        words.insert(&own.class, own.errors.reference);
    }
    let mut classes = Vec::from_iter(words);
    classes.sort_by_key(|&(_, words)| std::cmp::Reverse(words));
    let mut note = "A word may be in several classes.".to_owned();
    if depth == Depth::Brief && classes.len() > MOST_IN_BRIEF {
        note += &format!(" These are the largest of {}; --json has them all.", classes.len());
        classes.truncate(MOST_IN_BRIEF);
    }
    let rate = |engine: &Engine, class: &str| {
        let errors = engine.wer_by_class.iter().find(|own| own.class == class)?.errors;
        let ci95 = errors.ci95.filter(|_| depth == Depth::Full).map(interval);
        Some(Entry::new(percent(errors.rate?), ci95.unwrap_or_default()))
    };
    let mut table = Table::of(classes)
        .text("Class", |(class, _)| shorten(class, 40).into_owned())
        .figures("Words", "", |(_, words)| words.to_string());
    for engine in &summary.engines {
        table = table.figures(&engine.name, "", |(class, _)| rate(engine, class));
    }
    table.titled("WER by class of entity", &note)
}
