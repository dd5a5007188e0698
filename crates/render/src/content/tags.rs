//! The verdict and the rates for each value of a tag.

use asrmark_summary::{Summary, TagRow};

use super::glossary as means;
use super::{capitalised, metric};
use crate::document::{Block, Entry, Table};
use crate::evidence::Evidence;
use crate::figures::{interval, percent, tag_value};

pub fn blocks(summary: &Summary) -> Vec<Block> {
    // A suite's corpora have a table of their own.
    let tables = summary
        .by_tag
        .iter()
        .filter(|it| summary.suite.is_none() || it.tag != asrmark_types::CORPUS_TAG);
    let rows = tables.flat_map(|table| table.values.iter().map(|row| (&table.tag, row)));
    let mut table = Table::of(rows)
        .text("Tag", "A label that recordings carry, and one of its values.", |(tag, row)| {
            format!("{tag}: {}", tag_value(tag, &row.value))
        })
        .figures("Recordings", "", means::RECORDINGS, |(tag, row)| {
            Evidence::tag(summary, tag, &row.value).count(row.recordings as u64)
        })
        .text("First", means::FIRST, |(_, row)| first_on(summary, row));
    for (index, engine) in summary.engines.iter().enumerate() {
        table = table.figures(
            &engine.name,
            "",
            &means::rate_of_engine(summary.ranked_by),
            |(tag, row)| {
                let own = Evidence::tag(summary, tag, &row.value).with("engine", &engine.name);
                let errors = row.engines[index].of(summary.ranked_by)?;
                Some(
                    Entry::new(
                        percent(errors.rate?),
                        errors.ci95.map(interval).unwrap_or_default(),
                    )
                    .leading_to(own),
                )
            },
        );
    }
    let note = format!(
        "Each row is judged as if it were the whole corpus. It needs five {}s for intervals and \
         a test.",
        summary.statistics.grouped_by
    );
    table.titled(&format!("{} by tag", capitalised(metric(summary))), &note)
}

/// Who is first on a row's recordings and how surely, where several engines are ranked.
pub fn first_on(summary: &Summary, row: &TagRow) -> Option<Entry> {
    summary.engines.get(1)?.rank?;
    Some(Entry::new(row.winner.as_ref()?, certainty(row.significant)))
}

pub fn certainty(significant: Option<bool>) -> &'static str {
    match significant {
        Some(true) => "real lead",
        Some(false) => "unproven",
        None => "untested",
    }
}
