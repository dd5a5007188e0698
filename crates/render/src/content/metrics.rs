//! The metrics beyond WER and CER: one table of all, and what each has to add.

use std::collections::BTreeMap;

use asrmark_summary::{Engine, Lack, Metric, MetricVerdict, Pair, Spread, Summary, WordTimes};
use asrmark_text::metrics::Mark;
use asrmark_types::message::listed;

use super::glossary as means;
use super::tags::certainty;
use super::{by_engine, groups};
use crate::clean::shorten;
use crate::document::{Block, Cell, Entry, Table};
use crate::evidence::Evidence;
use crate::figures::{interval, p_value, percent, points, points_interval, round, time};

const MOST_EXAMPLES: usize = 8;
const INVENTED: &str = "Numbers that were written where none was said.";
const START: &str = "How far off the start of a word is.";
const END: &str = "How far off the end of a word is.";

pub fn blocks(summary: &Summary) -> Vec<Block> {
    let mut blocks = table(summary);
    blocks.extend(details(summary));
    blocks.extend(pairs(summary));
    blocks
}

fn details(summary: &Summary) -> Vec<Block> {
    let metrics = summary.metrics.iter().map(|verdict| verdict.metric);
    let own = metrics.flat_map(|metric| match metric {
        Metric::Numbers => numbers(summary),
        Metric::Punctuation => marks(summary),
        Metric::Times => word_times(summary),
        Metric::Der => der(summary),
        _ => Vec::new(),
    });
    own.chain(classes(summary)).collect()
}

/// A column's title and its second line.
pub fn title(metric: Metric, collar_s: Option<f64>) -> [String; 2] {
    let [title, qualifier] = match metric {
        Metric::Numbers => ["Numbers", "errors"],
        Metric::Punctuation => ["Punctuation", "errors"],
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

fn table(summary: &Summary) -> Vec<Block> {
    let mut table = by_engine(summary, Some);
    for &MetricVerdict { metric, collar_s, .. } in apart(summary) {
        let [title, qualifier] = title(metric, collar_s);
        table = table.figures(&title, &qualifier, means::of_metric(metric), |(engine, _)| {
            if let Some(lacking) = engine.lack(metric) {
                return Some(Entry::new(lack(metric, lacking.because), ""));
            }
            let errors = engine.errors(metric)?;
            let ci95 = errors.ci95.map(interval);
            let own = (metric == Metric::Numbers && errors.errors > 0)
                .then(|| Evidence::find("number-errors", &engine.name));
            Some(Entry::new(percent(errors.rate?), ci95.unwrap_or_default()).leading_to(own))
        });
        if metric == Metric::Numbers {
            table = table.figures("Numbers", "invented", INVENTED, |(engine, _)| {
                Some(
                    Evidence::find("numbers-invented", &engine.name)
                        .count(engine.numbers.as_ref()?.invented),
                )
            });
        }
        if metric == Metric::Times {
            table = table.figures(
                "Median error",
                "start, end",
                "How far off the start and the end of a typical word are.",
                |(engine, _)| {
                    let WordTimes { start, end, .. } = engine.word_times?;
                    Some(format!("{}, {}", time(start?.median_ms), time(end?.median_ms)))
                },
            );
        }
    }
    let best = best_at_each(summary, |_| true);
    let mut note = vec![
        "Lower is better, and a range is a 95% interval. These decide the ranking only if \
              --metrics names one alone."
            .to_owned(),
    ];
    note.extend((!best.is_empty()).then(|| format!("Best at each: {}.", best.join("; "))));
    let names = Vec::from_iter(apart(summary).map(|it| means::spelt_out(it.metric)));
    note.insert(0, format!("The table gives the {}.", listed(&names, "and the")));
    table.titled("", &note.join(" "))
}

/// The best engine at each metric that `is_shown` and does not rank, and how surely.
pub fn best_at_each(summary: &Summary, is_shown: impl Fn(Metric) -> bool) -> Vec<String> {
    let best = |verdict: &MetricVerdict| {
        let [title, _] = title(verdict.metric, None);
        Some(format!("{title}: {} ({})", verdict.best.as_ref()?, certainty(verdict.significant)))
    };
    apart(summary).filter(|verdict| is_shown(verdict.metric)).filter_map(best).collect()
}

fn pairs(summary: &Summary) -> Vec<Block> {
    let is_shown = |verdict: &MetricVerdict, pair: &Pair| {
        pair.test.p.is_some() && pair.better == verdict.pairs[0].better
    };
    let rows = apart(summary).flat_map(|it| it.pairs.iter().map(move |pair| (it, pair)));
    let note = format!(
        "The best engine against each other one, on the same {}. Holm's method raises p to allow \
         for all of a metric's pairs.",
        groups(&summary.statistics)
    );
    Table::of(rows.filter(|(verdict, pair)| is_shown(verdict, pair)))
        .text("Metric", means::METRIC, |(verdict, _)| title(verdict.metric, None)[0].clone())
        .text("Ahead", means::AHEAD, |(_, pair)| pair.better.clone())
        .text("Behind", means::BEHIND, |(_, pair)| pair.worse.clone())
        .figures("Gap", "points", means::GAP, |(_, pair)| pair.test.gap().map(points))
        .figures("95% interval", "", means::INTERVAL, |(_, pair)| {
            pair.test.gap_ci95().map(points_interval)
        })
        .figures("p", "", means::P, |(_, pair)| pair.test.p.map(p_value))
        .text("Real?", means::REAL, |(_, pair)| {
            pair.test.significant.map(|real| if real { "yes" } else { "unproven" })
        })
        .titled("Are these gaps real?", &note)
}

fn numbers(summary: &Summary) -> Vec<Block> {
    by_engine(summary, |engine| engine.numbers.as_ref())
        .figures("Said", "", "How many numbers the references hold.", |(e, numbers)| {
            Evidence::find("numbers", &e.name).count(numbers.total)
        })
        .figures("Right", "", "Numbers written with the right value.", |(e, numbers)| {
            Evidence::find("numbers-right", &e.name).count(numbers.right)
        })
        .figures("Wrong", "", "Numbers written with another value.", |(e, numbers)| {
            Evidence::find("numbers-wrong", &e.name).count(numbers.errors.substitutions)
        })
        .figures("Missing", "", "Numbers for which no number was written.", |(e, numbers)| {
            Evidence::find("numbers-missing", &e.name).count(numbers.errors.deletions)
        })
        .figures("Invented", "", INVENTED, |(e, numbers)| {
            Evidence::find("numbers-invented", &e.name).count(numbers.invented)
        })
        .text(
            "First errors: reference → written (∅ is none)",
            "The first few errors, each with its recording.",
            |(engine, numbers)| {
                let examples = numbers.examples.iter().take(MOST_EXAMPLES).map(|it| {
                    let change = super::worst::replacement(&it.reference, &it.hypothesis);
                    let own = Evidence::find("number-errors", &engine.name)
                        .with("said", &it.reference)
                        .with("wrote", &it.hypothesis);
                    Entry::new(change, shorten(&it.recording, 40))
                        .leading_to(own.with("recording", &it.recording))
                });
                Cell(examples.collect())
            },
        )
        .titled("Numbers", "Each is judged whole and by value, in words or in digits.")
}

fn marks(summary: &Summary) -> Vec<Block> {
    let names = ["Comma", "Full stop", "Question", "Exclamation", "Colon", "Semicolon"];
    let mut table = by_engine(summary, |engine| engine.punctuation.as_ref());
    for (mark, name) in Mark::ALL.into_iter().zip(names) {
        table = table.figures(
            name,
            "",
            "Precision, then recall: how many of the engine's marks of this kind are right, and \
             how many of the references' it wrote. Higher is better.",
            |(_, punctuation)| {
                let figures = punctuation.marks.iter().find(|figures| figures.mark == mark)?;
                let [precision, recall] = [figures.precision, figures.recall]
                    .map(|share| Cell::from(share.map(percent)).plain());
                Some(format!("{precision} / {recall}"))
            },
        );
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
        .figures("Start", "median", &means::median(START), |(_, times)| median(times.start))
        .figures("Start", "p95", &means::percentile(95, START), |(_, times)| p95(times.start))
        .figures("End", "median", &means::median(END), |(_, times)| median(times.end))
        .figures("End", "p95", &means::percentile(95, END), |(_, times)| p95(times.end))
        .figures(
            "Words",
            "matched",
            "Words that were heard right and so could be timed, of all words.",
            |(_, times)| format!("{}/{}", times.matched, times.words),
        )
        .titled("Errors in word times", "They are taken on the words that were heard right.")
}

fn der(summary: &Summary) -> Vec<Block> {
    let mut table = by_engine(summary, |engine| engine.der);
    let parts = [
        ("Missed", "Speech for which the engine names no speaker."),
        ("False alarm", "Time for which the engine names a speaker who is not there."),
        ("Confusion", "Speech that the engine gives to the wrong speaker."),
    ];
    for (at, (title, meaning)) in parts.into_iter().enumerate() {
        table = table.figures(title, "", meaning, |(_, der)| {
            let seconds = [der.missed_s, der.false_alarm_s, der.confusion_s][at];
            (der.reference_s > 0.0).then(|| percent(seconds / der.reference_s))
        });
    }
    let note = format!(
        "Each is a share of the references' speech time. Overlapped speech is scored, and pauses \
         under {} s between one speaker's single words count as speech.",
        asrmark_text::metrics::speakers::BRIDGED_PAUSE_S
    );
    table.titled("The parts of the diarisation error rate (DER)", &note)
}

fn classes(summary: &Summary) -> Vec<Block> {
    let mut words = BTreeMap::new();
    for own in summary.engines.iter().rev().flat_map(|engine| &engine.wer_by_class) {
        words.insert(&own.class, own.errors.reference);
    }
    let mut classes = Vec::from_iter(words);
    classes.sort_by_key(|&(_, words)| std::cmp::Reverse(words));
    let rate = |engine: &Engine, class: &str| {
        let errors = engine.wer_by_class.iter().find(|own| own.class == class)?.errors;
        let ci95 = errors.ci95.map(interval);
        let own = (errors.errors > 0)
            .then(|| Evidence::find("entities", &engine.name).with("said", class));
        Some(Entry::new(percent(errors.rate?), ci95.unwrap_or_default()).leading_to(own))
    };
    let mut table = Table::of(classes)
        .text(
            "Class",
            "A kind of word that the references mark, such as a name or a date.",
            |(class, _)| shorten(class, 40).into_owned(),
        )
        .figures(
            "Words",
            "",
            "How many words of the references are of this class.",
            |(_, words)| words.to_string(),
        );
    for engine in &summary.engines {
        table =
            table.figures(&engine.name, "", &means::rate_of_engine(Metric::Wer), |(class, _)| {
                rate(engine, class)
            });
    }
    table.titled("Word error rate by class of word", "A word may be in several classes.")
}
