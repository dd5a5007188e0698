//! Terms: how many each engine got, and what it wrote for each one.

use std::cmp::Reverse;

use asrmark_summary::{Summary, TermDetail, TermResult};

use super::by_engine;
use super::glossary as means;
use crate::clean::shorten;
use crate::document::{Block, Cell, Entry, Table};
use crate::evidence::Evidence;

const MOST_TERMS: usize = 500;
const MOST_SPELLINGS: usize = 4;

pub fn blocks(summary: &Summary, terms: &[TermDetail]) -> Vec<Block> {
    let note = "Exact is the term as written; spoken is one of its listed spoken forms; a false alarm is a term where none was said.";

    let mut blocks = by_engine(summary, |engine| engine.terms)
        .figures("Said", "", "How often the listed terms occur in the references.", |(e, terms)| {
            Evidence::find("terms", &e.name).count(terms.total)
        })
        .figures("Exact", "", means::EXACT_TERMS, |(e, terms)| {
            Evidence::find("terms-exact", &e.name).count(terms.exact)
        })
        .figures(
            "Spoken",
            "",
            "How often a term was written as it sounds, in one of its listed spoken forms.",
            |(e, terms)| Evidence::find("terms-spoken", &e.name).count(terms.spoken),
        )
        .figures(
            "Missed",
            "",
            "How often a term was written in no listed form, or not at all.",
            |(e, terms)| Evidence::find("terms-missed", &e.name).count(terms.missed),
        )
        .figures(
            "False alarms",
            "",
            "How often a term was written where it was not said.",
            |(e, terms)| Evidence::find("terms-false", &e.name).count(terms.false_alarms),
        )
        .titled("", note);
    blocks.extend(each_term(summary, terms));
    blocks
}

fn each_term(summary: &Summary, terms: &[TermDetail]) -> Vec<Block> {
    let errors = |result: &TermResult| {
        result.counts.total - result.counts.exact + result.counts.false_alarms
    };
    let mut hardest: Vec<&TermDetail> = terms.iter().collect();
    hardest.sort_by_cached_key(|term| Reverse(term.results.iter().map(errors).sum::<u64>()));
    let mut note = "The hardest terms come first. ✓ marks the exact spelling; the others are shown as the text rules leave them.".to_owned();
    if terms.len() > MOST_TERMS {
        note += &format!(
            " {} easier terms are counted above and not listed.",
            terms.len() - MOST_TERMS
        );
    }
    let mut table = Table::of(hardest.into_iter().take(MOST_TERMS)).text(
        "Term",
        "The term, as it should be written.",
        |term| term.written.clone(),
    );
    for (index, engine) in summary.engines.iter().enumerate() {
        table = table.text(
            &engine.name,
            "What this engine wrote where the term was said, and how many times.",
            |term| wrote(term, &engine.name, &term.results[index]),
        );
    }
    table.titled("What each engine wrote", &note)
}

fn wrote(term: &TermDetail, engine: &str, result: &TermResult) -> Cell {
    let find = |kind| Evidence::find(kind, engine).with("term", &term.written);
    let times = |count: u64| format!("×{count}");
    let mut items = Vec::new();
    if result.counts.exact > 0 {
        items.push(
            Entry::new(format!("✓ {}", term.written), times(result.counts.exact))
                .leading_to(find("terms-exact")),
        );
    }
    let (shown, others) = result.wrote.split_at(result.wrote.len().min(MOST_SPELLINGS));
    for (text, count) in shown {
        items.push(
            Entry::new(
                if text.is_empty() { "(nothing)".into() } else { shorten(text, 60) },
                times(*count),
            )
            .leading_to(find("terms").with("wrote", text)),
        );
    }
    if !others.is_empty() {
        let rest = shown.iter().fold(find("terms"), |rest, (text, _)| rest.with("not", text));
        items.push(
            Entry::new("(other spellings)", times(others.iter().map(|(_, count)| count).sum()))
                .leading_to(rest),
        );
    }
    if result.counts.false_alarms > 0 {
        items.push(
            Entry::new("(false alarm)", times(result.counts.false_alarms))
                .leading_to(find("terms-false")),
        );
    }
    Cell(items)
}
