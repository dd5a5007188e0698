//! A run of several corpora: the rates on each, their mean beside the pooled rate, and the tests.

use asrmark_summary::{Pair, Standing, Suite, SuiteCorpus, SuiteRate, Summary};
use asrmark_text::stats::FEWEST_GROUPS;

use super::glossary as means;
use super::tags::certainty;
use super::{capitalised, metric};
use crate::document::{Block, Entry, Table};
use crate::evidence::Evidence;
use crate::figures::{
    count, distinct_percents, interval, p_value, percent, points, points_interval, short_list,
};

const CORPUS: &str =
    "A set of recordings. “Mean” gives each corpus the same weight, and “pooled” each word.";

struct Row<'a> {
    title: Entry,
    recordings: usize,
    evidence: Option<Evidence>,
    standing: &'a Standing,
}

pub fn blocks(summary: &Summary) -> Vec<Block> {
    let Some(suite) = &summary.suite else { return Vec::new() };
    let title = |row: &Row| Entry::new(&row.title.text, &row.title.aside);
    let mut rates = Table::of(rows(summary, suite)).text("Corpus", CORPUS, title).figures(
        "Recordings",
        "",
        means::RECORDINGS,
        |row| {
            (row.recordings > 0)
                .then(|| Entry::from(row.recordings.to_string()).leading_to(row.evidence.clone()))
        },
    );
    for (index, engine) in summary.engines.iter().enumerate() {
        rates = rates.figures(&engine.name, "", &means::rate_of_engine(summary.ranked_by), |row| {
            cell(&row.standing.engines[index], row)
        });
    }
    let tests = Table::of(rows(summary, suite))
        .text("Corpus", CORPUS, |row| row.title.text.clone())
        .text("First", means::FIRST, |row| {
            let Standing { winner, significant, .. } = row.standing;
            nearest(row.standing)?;
            Some(Entry::new(winner.as_ref()?, certainty(*significant)))
        })
        .text("Second", "The engine with the next fewest errors.", |row| {
            Some(nearest(row.standing)?.worse.clone())
        })
        .figures("Gap", "points", means::GAP, |row| nearest(row.standing)?.test.gap().map(points))
        .figures("Gap", "95% interval", means::INTERVAL, |row| {
            nearest(row.standing)?.test.gap_ci95().map(points_interval)
        })
        .figures("p", "", means::P, |row| nearest(row.standing)?.test.p.map(p_value));
    let heading = format!("{} by corpus", capitalised(metric(summary)));
    let mut blocks = rates.titled(&heading, &note(summary, suite));
    blocks.extend(tests.titled(
        "Paired tests by corpus",
        "A lead is real if a paired test tells the first engine from each of the others. Among \
         many corpora, one may show a real lead by luck.",
    ));
    blocks
}

fn rows<'a>(summary: &Summary, suite: &'a Suite) -> Vec<Row<'a>> {
    let row = |corpus: &'a SuiteCorpus| {
        let remark = match corpus.recordings {
            0 => "not transcribed",
            _ if !corpus.in_mean => "nothing to count",
            _ if corpus.ranked_by != summary.ranked_by => corpus.ranked_by.name(),
            _ => "",
        };
        let title = Entry::new(&corpus.name, remark);
        let evidence =
            Some(Evidence::tag(summary, asrmark_types::CORPUS_TAG, &corpus.name.as_str().into()));
        Row { title, recordings: corpus.recordings, evidence, standing: &corpus.standing }
    };
    let (all, counted) = (suite.corpora.iter(), suite.corpora.iter().filter(|it| it.in_mean));
    let of = format!("of {}", counted.clone().count());
    let recordings = |corpus: &SuiteCorpus| corpus.recordings;
    let mean = Row {
        title: Entry::new("Mean", of),
        recordings: counted.map(recordings).sum(),
        evidence: None,
        standing: &suite.mean,
    };
    let pooled = Row {
        title: Entry::new("Pooled", ""),
        recordings: all.clone().map(recordings).sum(),
        evidence: None,
        standing: &suite.pooled,
    };
    all.map(row).chain([mean, pooled]).collect()
}

fn cell(own: &SuiteRate, row: &Row) -> Option<Entry> {
    let rate = percent(own.rate?);
    Some(match own.missing {
        0 => Entry::new(rate, own.ci95.map(interval).unwrap_or_default()),
        all if all >= row.recordings => Entry::new("no result", ""),
        some => Entry::new(rate, format!("{some} missing")),
    })
}

/// The winner's test against the engine with the next lowest rate.
fn nearest(standing: &Standing) -> Option<&Pair> {
    let own = standing.pairs.iter().filter(|pair| Some(&pair.better) == standing.winner.as_ref());
    let gap = |pair: &Pair| pair.test.gap().unwrap_or(f64::INFINITY);
    own.min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

fn note(summary: &Summary, suite: &Suite) -> String {
    let mut note =
        "With 95% intervals. The mean counts each corpus alike, as leaderboards do. The \
                    pooled rate counts each word alike, and ranks."
            .to_owned();
    let few = suite.corpora.iter().filter(|it| it.in_mean && it.groups < FEWEST_GROUPS);
    let few = Vec::from_iter(few.map(|corpus| &corpus.name));
    if !few.is_empty() {
        note += &format!(
            " An interval or a test takes {}, so there is none for {}, nor for the mean.",
            count(FEWEST_GROUPS, &summary.statistics.grouped_by),
            short_list(&few)
        );
    }
    if suite.mean.engines.iter().any(|engine| engine.missing > 0) {
        note += " A missing result counts as deleted words.";
    }
    note
}

/// A sentence for the headline, where the mean over corpora has another winner.
pub fn other_winner(summary: &Summary) -> Option<String> {
    let Suite { mean, pooled, .. } = summary.suite.as_ref().filter(|it| it.winners_differ)?;
    let (first, other) = (mean.winner.as_ref()?, pooled.winner.as_ref()?);
    let rate = |name: &String| mean.engines.iter().find(|engine| engine.name == *name)?.rate;
    let [own, theirs] = distinct_percents([rate(first)?, rate(other)?]);
    let pair = mean.pairs.iter().find(|pair| pair.better == *first && pair.worse == *other)?;
    let how_surely = match pair.test.significant {
        Some(true) => "and that lead is real",
        Some(false) => "though that lead is unproven",
        None => "though that lead cannot be tested",
    };
    Some(format!(
        "The mean over corpora disagrees with the pooled rate: by the mean, {first} is first, \
         {own} against {theirs} for {other}, {how_surely}."
    ))
}
