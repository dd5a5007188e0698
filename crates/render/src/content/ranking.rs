//! The ranking, and the tables of errors that explain it.

use asrmark_summary::{Engine, Errors, InputCheck, Metric, Summary};

use super::{Depth, by_engine, cautions, groups, live, metric, metrics, rate, speed, why_untested};
use crate::document::{Block, Entry, NOT_MEASURED, Table};
use crate::evidence::Evidence;
use crate::figures::{count, interval, number, p_value, points, points_interval, time};

/// Past this many pairs, or where a run's times need the room, a terminal shows only the winner's.
const MOST_PAIRS_IN_BRIEF: usize = 15;

pub fn blocks(summary: &Summary, depth: Depth) -> Vec<Block> {
    let mut blocks = table(summary, depth);
    blocks.extend(cautions::findings(summary));
    blocks.extend(super::suite::blocks(summary));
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
    blocks.extend(super::review::suspects(summary, depth));
    blocks
}

pub fn table(summary: &Summary, depth: Depth) -> Vec<Block> {
    let boundary = summary.boundary.map(|boundary| boundary.to_string()).unwrap_or_default();
    let times =
        |engine: &Engine| speed::declared(summary, engine).filter(|_| engine.live.is_none());
    let ci95 = |errors: Option<Errors>| errors?.ci95.map(interval);
    let by_characters = summary.ranked_by == Metric::Cer;
    let as_written = |engine: &Engine| engine.as_written.filter(|_| summary.forgives_style());
    let further = |engine: &Engine| engine.further.get(&summary.ranked_by).copied();
    let [title, qualifier] = metrics::ranking_title(summary);
    let table = Table::of(&summary.engines)
        .figures("#", "", |e| e.rank.map_or(NOT_MEASURED.into(), |rank| rank.to_string()))
        .text("Engine", |e| e.name.clone())
        .figures(&title, &qualifier, |e| rate(further(e)))
        .figures(&title, "95% interval", |e| ci95(further(e)))
        .figures("WER", "", |e| rate(e.wer))
        .figures("WER", "95% interval", |e| ci95(e.wer).filter(|_| !by_characters))
        .figures("CER", "", |e| rate(e.cer))
        .figures("CER", "95% interval", |e| ci95(e.cer).filter(|_| by_characters))
        .figures("WER", "as written", |e| rate(as_written(e)?.wer).filter(|_| !by_characters))
        .figures("CER", "as written", |e| {
            rate(as_written(e)?.cer).filter(|_| by_characters || depth == Depth::Full)
        })
        .figures("Errors", "", |e| {
            e.headline()
                .filter(|all| all.rate.is_none())
                .map(|all| Evidence::find("errors", &e.name).count(all.errors))
        })
        .figures("Disagreement", "", |e| {
            e.disagreement.filter(|_| summary.is_unscored()).map(crate::figures::percent)
        })
        .figures("Covered", "", |e| {
            Entry::from(format!("{}/{}", e.covered, summary.corpus.recordings))
                .leading_to(cautions::missing(e))
        })
        .figures("Failed", "attempts", |e| {
            Some(Evidence::find("failures", &e.name).count(e.failed_attempts? as u64))
        })
        .text("Input", |e| e.input_check.map(input_check))
        .figures("Median", &boundary, |e| {
            times(e)
                .filter(|_| depth == Depth::Full)
                .map(|t| time(t.spread.median_ms) + speed::time_mark(e))
        })
        .figures("RTF total ↓", &boundary, |e| {
            times(e).map(|t| number(t.speed.rtf_total.0) + speed::time_mark(e))
        })
        .figures("Caller's wait", live::median_label(summary), |e| {
            e.live
                .as_ref()
                .and(e.median_ms(summary.boundary?))
                .map(|ms| time(ms) + speed::time_mark(e))
        })
        .best(|engine| summary.winner.as_ref() == Some(&engine.name));
    let mut note = errors_note(summary);
    if summary.engines.iter().any(|engine| times(engine).is_some()) {
        note += " RTF total is all processing time over all audio time: lower is faster.";
    }
    note += &live::ranking_note(summary);
    note += &speed::marks_note(summary);
    table.titled("", &note)
}

fn errors_note(summary: &Summary) -> String {
    if summary.is_unscored() {
        let is_shown = summary.engines.iter().any(|engine| engine.disagreement.is_some());
        return if is_shown { super::review::DISAGREEMENT } else { "Errors need references." }
            .into();
    }
    let any = |has: fn(&Engine) -> bool| summary.engines.iter().any(has);
    let meaning = match (any(|e| rate(e.wer).is_some()), any(|e| rate(e.cer).is_some())) {
        _ if summary.ranked_by.is_further() => metrics::meaning(summary.ranked_by),
        (true, true) => "WER and CER are errors per word and per character, pooled",
        (true, false) => "WER is errors per word, pooled",
        (false, true) => "CER is errors per character, pooled",
        (false, false) => "Empty references give no rate, so errors are counted",
    };
    let mut note = match summary.ranked_by {
        Metric::Der => format!("{meaning}."),
        _ => format!("{meaning}, under the rules {}.", summary.rules),
    };
    if summary.forgives_style() && any(|engine| engine.as_written.is_some()) {
        note +=
            " As written, under the standard rules, style counts too, such as numbers in words.";
    }
    if any(|engine| !engine.missing.is_empty()) {
        note += " A recording with no result counts as all deletions.";
    }
    // With several engines, the verdict has already said this.
    if summary.pairs.is_empty()
        && !any(|e| e.headline().is_some_and(|all| all.ci95.is_some() || all.rate.is_none()))
    {
        note += &format!(
            " There is no interval: {}.",
            why_untested(&summary.corpus, &summary.statistics, summary.ranked_by)
        );
    }
    note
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
    let all = if common.engines.len() < summary.engines.len() {
        "these engines all"
    } else {
        "every engine"
    };
    Table::of(&common.engines)
        .text("Engine", |rates| rates.name.clone())
        .figures(&metrics::ranking_title(summary)[0], "", |rates| rate(rates.further))
        .figures("WER", "", |rates| rate(rates.wer))
        .figures("CER", "", |rates| rate(rates.cer))
        .titled(&format!("On the {recordings} that {all} completed (not a ranking)"), "")
}

fn error_kinds(summary: &Summary) -> Vec<Block> {
    let unit = summary.ranked_by.pick("Word", "Character");
    by_engine(summary, |engine| engine.headline().filter(|_| !summary.ranked_by.is_further()))
        .figures("Errors", "", |(e, errors)| Evidence::find("errors", &e.name).count(errors.errors))
        .figures("Substitutions", "", |(e, errors)| {
            Evidence::find("substitutions", &e.name).count(errors.substitutions)
        })
        .figures("Deletions", "", |(e, errors)| {
            Evidence::find("deletions", &e.name).count(errors.deletions)
        })
        .figures("Insertions", "", |(e, errors)| {
            Evidence::find("insertions", &e.name).count(errors.insertions)
        })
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
    let crowded = summary.run.is_some() || tested.len() > MOST_PAIRS_IN_BRIEF;
    let winner_only = depth == Depth::Brief && crowded;
    let mut note = format!(
        "Paired over {}; p is Holm-adjusted for {}, and the intervals are not.",
        groups(&summary.statistics),
        count(tested.len(), "pair")
    );
    if super::review::estimated(summary).is_some() {
        note = format!(
            "Estimated from {}. p allows for the engines compared and for looking after every \
             item, and the intervals do not.",
            groups(&summary.statistics)
        );
    }
    if winner_only {
        note += " --json has them all.";
    }
    Table::of(tested.iter().filter(|pair| !winner_only || pair.better == summary.engines[0].name))
        .text("Ahead", |pair| pair.better.clone())
        .text("Behind", |pair| pair.worse.clone())
        .figures(&format!("{} gap", super::capitalised(metric(summary))), "points", |pair| {
            pair.test.gap().map(points)
        })
        .figures("95% interval", "", |pair| pair.test.gap_ci95().map(points_interval))
        .figures("p", "", |pair| pair.test.p.map(p_value))
        .text("Real?", |pair| {
            pair.test.significant.map(|real| if real { "yes" } else { "unproven" })
        })
        .titled("Is each gap real?", &note)
}
