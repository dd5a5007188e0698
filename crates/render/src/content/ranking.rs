//! The ranking, and the tables of errors that stand behind it.

use asrmark_summary::{Engine, Errors, InputCheck, Summary};

use super::{Depth, by_engine, cautions, groups, live, metric, part_metric, rate, speed};
use crate::document::{Block, NOT_MEASURED, Table};
use crate::figures::{
    count, interval, number, p_value, percent, points, points_interval, tag_value, time,
};

/// Past this many pairs, a terminal shows only the winner's.
const MOST_PAIRS_AT_A_GLANCE: usize = 15;

pub fn blocks(summary: &Summary, depth: Depth) -> Vec<Block> {
    let mut blocks = table(summary, depth);
    blocks.extend(cautions::findings(summary));
    blocks.extend(common(summary));
    blocks.extend(live::blocks(summary, depth));
    blocks.extend(speed::blocks(summary));
    blocks
}

/// What fewer readers need. A terminal has room for the kinds of error only where nothing was timed.
pub fn more_figures(summary: &Summary, depth: Depth) -> Vec<Block> {
    let mut blocks = pairs(summary, depth);
    if depth == Depth::Full || summary.run.is_none() {
        blocks.extend(error_kinds(summary));
    }
    blocks.extend(speed::more_figures(summary, depth));
    blocks
}

pub fn table(summary: &Summary, depth: Depth) -> Vec<Block> {
    let boundary = summary.boundary.map(|boundary| boundary.to_string()).unwrap_or_default();
    let times =
        |engine: &Engine| speed::declared(summary, engine).filter(|_| engine.live.is_none());
    let ci95 = |errors: Option<Errors>| errors?.ci95.map(interval);
    let table = Table::of(&summary.engines)
        .figures("#", "", |e| e.rank.map_or(NOT_MEASURED.into(), |rank| rank.to_string()))
        .text("Engine", |e| e.name.clone())
        .figures("WER", "", |e| rate(e.wer))
        .figures("WER", "95% interval", |e| ci95(e.wer))
        .figures("CER", "", |e| rate(e.cer))
        .figures("CER", "95% interval", |e| ci95(e.cer).filter(|_| part_metric(summary).0 == "CER"))
        .figures("Covered", "", |e| format!("{}/{}", e.covered, summary.corpus.recordings))
        .figures("Failed", "attempts", |e| e.failed_attempts.map(|failed| failed.to_string()))
        .text("Input", |e| e.input_check.map(input_check))
        .figures("Median", &boundary, |e| {
            times(e)
                .filter(|_| depth == Depth::Full)
                .map(|t| time(t.spread.median_ms) + speed::load_mark(e))
        })
        .figures("RTF total ↓", &boundary, |e| {
            times(e).map(|t| number(t.speed.rtf_total.0) + speed::load_mark(e))
        })
        .figures("Final text", live::median_label(summary), |e| {
            e.live.as_ref().and(e.median_ms(summary.boundary?)).map(time)
        })
        .best(|engine| engine.rank == Some(1));

    let mut note = format!(
        "WER and CER are errors per word and per character, pooled, under the rules {}.",
        summary.rules
    );
    if summary.engines.iter().any(|engine| times(engine).is_some()) {
        note += " RTF total is all processing time over all audio time: lower is faster.";
        note += speed::load_note(summary);
    }
    table.titled("", &note)
}

fn input_check(check: InputCheck) -> &'static str {
    match check {
        InputCheck::Verified => "verified",
        InputCheck::Mismatch => "mismatch",
        InputCheck::Unverified => "unverified",
    }
}

fn common(summary: &Summary) -> Vec<Block> {
    let Some(common) = &summary.common else { return Vec::new() };
    let recordings = count(common.recordings, "recording");
    Table::of(&common.engines)
        .text("Engine", |rates| rates.name.clone())
        .figures("WER", "", |rates| rate(rates.wer))
        .figures("CER", "", |rates| rate(rates.cer))
        .titled(&format!("On the {recordings} that every engine completed (not a ranking)"), "")
}

fn error_kinds(summary: &Summary) -> Vec<Block> {
    let unit = if metric(summary) == "WER" { "Word" } else { "Character" };
    by_engine(summary, Engine::headline)
        .figures("Errors", "", |(_, errors)| errors.errors.to_string())
        .figures("Substitutions", "", |(_, errors)| errors.substitutions.to_string())
        .figures("Deletions", "", |(_, errors)| errors.deletions.to_string())
        .figures("Insertions", "", |(_, errors)| errors.insertions.to_string())
        .figures(&format!("Reference {}s", unit.to_lowercase()), "", |(_, errors)| {
            errors.reference.to_string()
        })
        .titled(&format!("{unit} errors by kind"), "")
}

fn pairs(summary: &Summary, depth: Depth) -> Vec<Block> {
    let tested: Vec<_> =
        summary.pairs.iter().filter(|pair| pair.test.significant.is_some()).collect();
    // The verdict already gives the one test of two engines.
    if tested.len() < 2 {
        return Vec::new();
    }
    let winner_only = depth == Depth::Glance && tested.len() > MOST_PAIRS_AT_A_GLANCE;
    let mut note = format!(
        "Paired over {}; p is Holm-adjusted for {}, and the intervals are not.",
        groups(&summary.statistics),
        count(tested.len(), "pair")
    );
    if winner_only {
        note += " --json has them all.";
    }
    Table::of(
        tested.iter().filter(|pair| !winner_only || Some(&pair.better) == summary.winner.as_ref()),
    )
    .text("Ahead", |pair| pair.better.clone())
    .text("Behind", |pair| pair.worse.clone())
    .figures(&format!("{} gap", metric(summary)), "points", |pair| pair.test.gap().map(points))
    .figures("95% interval", "", |pair| pair.test.gap_ci95().map(points_interval))
    .figures("p", "", |pair| pair.test.p.map(p_value))
    .text("Real?", |pair| pair.test.significant.map(|real| if real { "yes" } else { "unproven" }))
    .titled("Is each gap real?", &note)
}

pub fn by_tag(summary: &Summary) -> Vec<Block> {
    let (metric, rate) = part_metric(summary);
    let rows =
        summary.by_tag.iter().flat_map(|table| table.values.iter().map(|row| (&table.tag, row)));
    let mut table = Table::of(rows)
        .text("Tag", |(tag, row)| format!("{tag}: {}", tag_value(tag, &row.value)))
        .figures("Recordings", "", |(_, row)| row.recordings.to_string());
    for (index, engine) in summary.engines.iter().enumerate() {
        table = table.figures(&engine.name, "", |(_, row)| rate(&row.engines[index]).map(percent));
    }
    table.titled(&format!("{metric} by tag"), "")
}
